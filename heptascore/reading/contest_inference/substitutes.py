"""The contests that a list of events fits if a race without a table takes its points from the file."""

from collections.abc import Collection

from heptascore.diagnostics.phrases import Phrase
from heptascore.reading.contest_inference.event_lists import EventList
from heptascore.rules.contest_matching import has_events, is_whole_contest
from heptascore.rules.contests import Contest, ContestSelector, load_built_in_contests
from heptascore.rules.event_aliases import get_contest_event, has_table, is_hurdles, parse_contest_sizes
from heptascore.rules.substitute_races import find_substitute_codes, has_indoor_sprint, substitute_races


def build_substituted_contest(
    events: EventList, contest: Contest, codes_with_points: Collection[str]
) -> Contest | None:
    """Return the variant of `contest` for those of `codes_with_points` that it has no table for, or None."""
    substitute_codes = find_substitute_codes(contest, codes_with_points)
    if not substitute_codes or not any(get_contest_event(contest, code) for code in events.codes):
        return None
    return substitute_races(contest, substitute_codes, events.filled_codes)


def find_substituted_contests(events: EventList, sex: str | None, codes_with_points: Collection[str]) -> list[Contest]:
    """Return the variants of built-in contests that have every event with a mark, best first."""
    known_codes = [code for code in events.filled_codes if has_table(code)]
    # Without event headings, a table may list the other events of the meet too.
    has_other_events = not events.results.has_event_headings and len(known_codes) < len(events.filled_codes)
    if not codes_with_points or (has_other_events and is_whole_contest(known_codes)):
        return []
    title_sizes = parse_contest_sizes(events.title)
    titled_contests = [
        each for each in load_built_in_contests(ContestSelector.TITLE) if len(each.events) in title_sizes
    ]
    originals: dict[Contest, Contest] = {}
    for contest in (*load_built_in_contests(), *titled_contests):
        variant = build_substituted_contest(events, contest, codes_with_points)
        if variant and sex in (None, contest.table) and has_events(variant, events.filled_codes):
            originals[variant] = contest
    variants = sorted(originals, key=lambda each: has_indoor_sprint(each) != has_indoor_sprint(originals[each]))

    # Groups that share a header leave each other's columns empty.
    whole_variants = [variant for variant in variants if len(variant.events) == len(events.filled_codes)]
    if whole_variants and len(events.results.groups) > 1:
        return whole_variants
    listed_codes = [code for code in events.codes if has_table(code) and not is_hurdles(code)]
    return [variant for variant in variants if has_events(variant, listed_codes)] or variants


def find_codes_without_points(events: EventList, sex: str | None) -> list[str]:
    """Return the races whose points the file must still give for its events to be a contest."""
    variants = find_substituted_contests(events, sex, events.filled_codes)
    codes = min((variant.recorded_points_codes for variant in variants), key=len, default=())
    return [code for code in codes if code not in events.codes_with_points]


def suggest_points_columns(events: EventList, sex: str | None) -> Phrase | None:
    """Return the sentence that asks for the points of the races without a table, or None if those would not do."""
    missing_codes = find_codes_without_points(events, sex)
    if not missing_codes:
        return None
    return format_points_hint(missing_codes, has_event_headings=events.results.has_event_headings)


def format_points_hint(codes: list[str], *, has_event_headings: bool) -> Phrase:
    if not has_event_headings:
        return Phrase('Give the {codes} points from your own tables, in a column headed "points". ', codes=codes)
    return Phrase(
        "Give the points from your own tables, in {columns} headed {headings:quoted}. ",
        columns="a column" if len(codes) == 1 else "columns",
        headings=[f"{code} points" for code in codes],
    )
