"""Find the built-in contests that include a given set of events."""

from collections.abc import Collection

from heptascore.rules.contests import Contest, ContestSelector, load_built_in_contests
from heptascore.rules.event_aliases import get_contest_event, is_same_event


def has_events(contest: Contest, codes: Collection[str]) -> bool:
    return all(get_contest_event(contest, code) for code in codes)


def find_contests_with_events(
    codes: Collection[str], selector: ContestSelector = ContestSelector.EVENTS
) -> list[Contest]:
    return [contest for contest in load_built_in_contests(selector) if has_events(contest, codes)]


def is_whole_contest(codes: Collection[str]) -> bool:
    """Return whether these are exactly the events of a built-in contest."""
    return any(len(contest.events) == len(codes) for contest in find_contests_with_events(codes))


def are_first_events(codes: Collection[str], contest: Contest) -> bool:
    """Return whether `contest` starts with the events `codes`, in any order and with hurdles of any length."""
    first_codes = contest.codes[: len(codes)]
    is_each_listed = all(any(is_same_event(code, first_code) for code in codes) for first_code in first_codes)
    return is_each_listed and len(first_codes) == len(codes)
