"""Narrow each group's candidate contests to one, by one preference after another."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from heptascore.arrays import BoolArray, IntArray
from heptascore.competition.groups import partition_by_keys
from heptascore.diagnostics.diagnostic import DiagnosticType, Severity
from heptascore.diagnostics.phrases import Phrase
from heptascore.reading.contest_inference.candidates import CUSTOM_CONTEST_HINT, create_contest_option
from heptascore.reading.contest_inference.event_lists import EventList
from heptascore.reading.contest_inference.mark_evidence import MarkEvidence
from heptascore.rules.contests import Contest
from heptascore.rules.event_aliases import HURDLES, parse_contest_sizes

# As a reason: each group has its own wording, which names the cell or the title that gives its sex.
SEX_REASON = "sex"

AMBIGUOUS_CONTEST = DiagnosticType(
    "ambiguous_contest",
    Severity.FATAL,
    "{source} has {events}, which fit several contests that score differently.",
    hint="Choose with {contest_option}.{hurdles_hint}",
)


class Selection(NamedTuple):
    """Some groups, and the contests that are left for them."""

    group_ids: IntArray
    contests: list[Contest]
    reasons: tuple[str, ...] = ()  # the preferences that decided between contests that score differently


type _Preference = Callable[[Contest], bool | BoolArray]


def select_contests(
    events: EventList, candidates: list[Contest], sex: str | None, evidence: MarkEvidence
) -> list[Selection]:
    """Return the groups with their contests, best first. Groups that stay ambiguous are rejected and left out."""
    title_sizes = parse_contest_sizes(events.title)
    selections = [Selection(events.group_ids, candidates)]

    def narrow_candidates(preference: _Preference, reason: str | None = None) -> None:
        selections[:] = [part for each in selections for part in _apply_preference(events, each, preference, reason)]

    def is_start_of(contest: Contest, codes: list[str]) -> bool:
        return set(codes) == set(contest.codes[: len(codes)])

    narrow_candidates(lambda contest: contest.table == sex, SEX_REASON)
    narrow_candidates(lambda contest: len(contest.events) in title_sizes, "its title says so")
    narrow_candidates(lambda contest: len(events.match_events(contest)) == len(contest.events))
    narrow_candidates(
        lambda contest: evidence.are_marks_possible(events, contest), "its marks are possible in that contest"
    )

    decided = [selection for selection in selections if _is_decided(events, selection)]
    selections[:] = [selection for selection in selections if not _is_decided(events, selection)]
    narrow_candidates(lambda contest: evidence.is_confirmed(events, contest), "its totals match that table")
    for selection in selections:
        if _is_decided(events, selection):
            decided.append(selection)
        else:
            _reject_ambiguous(events, selection)

    # The contests that are left give the same points, and differ only in the events to come.
    selections[:] = decided
    narrow_candidates(lambda contest: set(events.match_events(contest)) == set(contest.events[: len(events.codes)]))
    narrow_candidates(
        lambda contest: is_start_of(contest, [event.code for event in events.get_populated_events(contest)])
    )
    return selections


def _apply_preference(
    events: EventList, selection: Selection, preference: _Preference, reason: str | None
) -> Iterator[Selection]:
    """Yield the groups with their preferred contests. A preference that no contest satisfies changes nothing."""
    if len(selection.contests) == 1:
        yield selection
        return
    group_count = len(events.results.groups)
    flags = [np.broadcast_to(preference(contest), group_count) for contest in selection.contests]
    for group_ids in partition_by_keys(selection.group_ids, flags):
        preferred = [contest for contest, flag in zip(selection.contests, flags, strict=True) if flag[group_ids[0]]]
        reasons = selection.reasons
        if reason and 0 < len(preferred) < len(selection.contests) and not _is_decided(events, selection):
            reasons = (*reasons, reason)
        yield Selection(group_ids, preferred or selection.contests, reasons)


def _is_decided(events: EventList, selection: Selection) -> bool:
    """Return whether the contests that are left all give the same points."""
    return len({tuple(events.get_populated_events(contest)) for contest in selection.contests}) == 1


def _reject_ambiguous(events: EventList, selection: Selection) -> None:
    hurdles_hint = f" If the hurdles are of another length, {CUSTOM_CONTEST_HINT}." if HURDLES in events.codes else ""
    diagnostic = AMBIGUOUS_CONTEST.create(
        source=events.source,
        events=events.list_names(),
        contest_option=create_contest_option(selection.contests),
        hurdles_hint=Phrase(hurdles_hint),
    )
    events.results.collector.add_to_groups(selection.group_ids, diagnostic)
