"""Choose the contest of a log's season, and the contest of each of its entries."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from heptascore.diagnostics.diagnostic import DiagnosticType, Severity
from heptascore.diagnostics.errors import DiagnosticError
from heptascore.reading.contest_inference.candidates import create_contest_option
from heptascore.rules.contests import Contest, load_built_in_contests, load_contest
from heptascore.rules.event_aliases import get_contest_event

# The contests that single events count toward, in order of precedence.
_DEFAULT_CONTEST_KEYS = ("heptathlon", "decathlon", "indoor-pentathlon", "indoor-heptathlon")
_TABLE_BY_HURDLES_CODE = {"100mH": "women", "110mH": "men"}

UNKNOWN_LOG_SEX = DiagnosticType(
    "unknown_log_sex",
    Severity.FATAL,
    "{source} does not say whether {athlete} is scored on the women's table or the men's.",
    hint="Add a column headed sex, or use {contest_option}.",
)


class SeasonEvidence(NamedTuple):
    source_label: str
    athlete_name: str
    sex: str | None  # as a cell or a title gives it
    entry_codes: Sequence[set[str]]  # the events of each of her entries
    log_codes: set[str]  # the events of all athletes


def choose_season_contest(evidence: SeasonEvidence, requested: Sequence[Contest]) -> Contest:
    """Return the contest that has the most of the athlete's events.

    The candidates are the `requested` contests, or else those that she has completed and the default ones.
    """
    if len(requested) == 1:
        return requested[0]
    completed = [
        contest
        for contest in load_built_in_contests()
        if any(
            _is_entry_of_contest(codes, contest, _load_default_contests(contest.table))
            for codes in evidence.entry_codes
        )
    ]
    table = evidence.sex or _infer_table(evidence, completed)
    candidates = [contest for contest in requested if contest.table in (table, None)]
    candidates = candidates or [*(each for each in completed if each.table == table), *_load_default_contests(table)]
    all_codes = set[str]().union(*evidence.entry_codes)
    return max(candidates, key=lambda contest: len(select_contest_codes(contest, all_codes)))


def choose_entry_contest(codes: set[str], season_contest: Contest) -> Contest:
    """Return the contest of which `codes` are a whole performance, or else `season_contest`."""
    if has_every_event(season_contest, codes):
        return season_contest
    contests = [
        contest
        for contest in load_built_in_contests()
        if contest.table == season_contest.table and _is_entry_of_contest(codes, contest, [season_contest])
    ]
    return contests[0] if contests else season_contest


def select_contest_codes(contest: Contest, codes: Collection[str]) -> set[str]:
    return {code for code in codes if get_contest_event(contest, code)}


def has_every_event(contest: Contest, codes: Collection[str]) -> bool:
    return {get_contest_event(contest, code) for code in codes}.issuperset(contest.events)


def _is_entry_of_contest(codes: set[str], contest: Contest, other_contests: Sequence[Contest]) -> bool:
    """Return whether `codes` have every event of `contest`, and no further event of any of `other_contests`."""
    extra_codes = codes - select_contest_codes(contest, codes)
    has_other_events = any(select_contest_codes(other, extra_codes) for other in other_contests)
    return has_every_event(contest, codes) and not has_other_events


def _load_default_contests(table: str | None) -> list[Contest]:
    return [contest for contest in map(load_contest, _DEFAULT_CONTEST_KEYS) if contest.table == table]


def _infer_table(evidence: SeasonEvidence, completed: Sequence[Contest]) -> str | None:
    """Return the table of her `completed` contests, or else of her outdoor hurdles, or else of the whole log's."""
    athlete_codes = set[str]().union(*evidence.entry_codes)
    table_sets: list[set[str | None]] = [{contest.table for contest in completed}]
    for codes in (athlete_codes, evidence.log_codes):
        table_sets.append({table for code, table in _TABLE_BY_HURDLES_CODE.items() if code in codes})
    for tables in table_sets:
        if len(tables) == 1:
            return tables.pop()
    contests = [_load_default_contests(table)[0] for table in _TABLE_BY_HURDLES_CODE.values()]
    raise DiagnosticError(
        UNKNOWN_LOG_SEX.create(
            source=evidence.source_label, athlete=evidence.athlete_name, contest_option=create_contest_option(contests)
        )
    )
