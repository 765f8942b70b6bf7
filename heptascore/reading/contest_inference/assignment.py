"""The entry point of contest inference."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from heptascore.arrays import BoolArray, IntArray
from heptascore.diagnostics.collector import DiagnosticCollector
from heptascore.diagnostics.diagnostic import Diagnostic, DiagnosticType, Severity
from heptascore.diagnostics.phrases import Phrase
from heptascore.options import ScoringOptions
from heptascore.reading.contest_inference.candidates import create_contest_option, find_candidates
from heptascore.reading.contest_inference.conflicts import reject_conflicts
from heptascore.reading.contest_inference.event_lists import EventList, iter_event_lists
from heptascore.reading.contest_inference.mark_evidence import MarkEvidence
from heptascore.reading.contest_inference.preconditions import reject_non_marks
from heptascore.reading.contest_inference.requested_contests import AMBIGUOUS_REQUEST, find_fitting_contests
from heptascore.reading.contest_inference.selection import SEX_REASON, Selection, select_contests
from heptascore.reading.contest_inference.sexes import GroupSexes, find_group_sexes, find_sex_conflict
from heptascore.reading.contest_inference.substitutes import build_substituted_contest, find_substituted_contests
from heptascore.reading.extraction.raw_results import RawResults
from heptascore.rules.contest_matching import find_contests_with_events
from heptascore.rules.contests import Contest
from heptascore.rules.event_aliases import OUTDOOR_HURDLES_CODES, get_contest_event
from heptascore.rules.events import Event

CONTEST_CHOSEN = DiagnosticType(
    "contest_chosen",
    Severity.DETAIL,
    "Read as the {contest.name}{table}, because {reasons}. It has {layout}.",
    published="Read as the {contest.name}{table}.",
)
UNKNOWN_SEX = DiagnosticType(
    "unknown_sex",
    Severity.FATAL,
    "{source} does not say whether its athletes are girls or boys, who are scored on different tables.",
    hint="Write Girls or Boys in a title above the header, or add a column headed sex, or use {contest_option}.",
)


class ContestAssignment(NamedTuple):
    """Groups that have the same contest, with its events in the same columns."""

    group_ids: IntArray
    contest: Contest
    event_codes: dict[Event, str]  # each listed event's key in `RawResults.events`, in the order of the contest
    other_codes: list[str]  # events with marks that are no part of the contest
    is_requested: bool  # the user named the contest


def assign_contests(
    results: RawResults,
    group_ids: IntArray,
    requested: Sequence[Contest],
    options: ScoringOptions,
    *,
    may_mix_contests: bool,
) -> list[ContestAssignment]:
    """Return the contests of `group_ids`, and reject the groups that have none.

    With `may_mix_contests`, a group that is plainly another contest than the only one `requested` is assigned that
    contest. Of several, a group takes the one that fits it.
    """
    reject_non_marks(results)
    sexes = find_group_sexes(results)
    inference = _Inference(sexes, MarkEvidence(results, options))
    assignments: list[ContestAssignment] = []
    for events in iter_event_lists(results, group_ids, sexes.key):
        with results.collector.reject_on_error(events.group_ids):
            if len(requested) != 1:
                assignments += inference.choose_or_infer(events, requested)
                continue
            others = inference.infer_other_contests(events, requested[0]) if may_mix_contests else []
            assignments += others
            other_ids = [group_id for other in others for group_id in other.group_ids.tolist()]
            remaining_ids = np.setdiff1d(events.group_ids, other_ids)
            if len(remaining_ids):
                assignments += inference.accept_requested(replace(events, group_ids=remaining_ids), requested[0])
    return _merge_equal_assignments(assignments)


@dataclass(frozen=True)
class _Inference:
    sexes: GroupSexes
    evidence: MarkEvidence

    def choose_or_infer(self, events: EventList, requested: Sequence[Contest]) -> list[ContestAssignment]:
        """Return the assignments of the one of `requested` that fits, or if none does, of an inferred contest."""
        sex = self._get_sex(events)
        contests = find_fitting_contests(events, requested, sex)
        if not contests:
            return self.infer(events)
        assignments = []
        for selection in select_contests(events, contests, sex, self.evidence):
            if len(selection.contests) == 1:
                assignments += self.accept_requested(
                    replace(events, group_ids=selection.group_ids), selection.contests[0]
                )
                continue
            keys = [contest.key for contest in selection.contests]
            diagnostic = AMBIGUOUS_REQUEST.create(source=events.source, events=events.list_names(), keys=keys)
            events.results.collector.add_to_groups(selection.group_ids, diagnostic)
        return assignments

    def infer(self, events: EventList) -> list[ContestAssignment]:
        sex = self._get_sex(events)
        variants = find_substituted_contests(events, sex, events.codes_with_points)
        is_substituted = self._find_substituted_groups(events, variants, sex)
        assignments: list[ContestAssignment] = []
        for part in events.partition(is_substituted):
            with events.results.collector.reject_on_error(part.group_ids):
                if is_substituted[part.group_ids[0]]:
                    assignments += self._select_variant(part, variants, sex)
                else:
                    assignments += self._select(part, find_candidates(part, sex, self.evidence), sex)
        return assignments

    def accept_requested(self, events: EventList, contest: Contest) -> list[ContestAssignment]:
        """Return the assignments of a contest that the user named. Only the athletes' sex can contradict it."""
        if not contest.files:
            self._reject_sex_conflicts(events, [contest], is_title_trusted=False)
        variant = build_substituted_contest(events, contest, events.codes_with_points)
        is_substituted = ~self._find_masters_hurdlers([variant]) if variant else self._create_flags(False)
        assignments = []
        for part in events.partition(is_substituted):
            part_contest = variant if variant and is_substituted[part.group_ids[0]] else contest
            diagnostic = _create_explanation(part, part_contest, Phrase("that contest was requested"))
            events.results.collector.add_to_groups(part.group_ids, diagnostic)
            assignments.append(_create_assignment(part, part.group_ids, part_contest, is_requested=True))
        return assignments

    def infer_other_contests(self, events: EventList, requested: Contest) -> list[ContestAssignment]:
        """Return the assignments of the groups that are plainly not `requested`. No group is rejected here."""
        collector = DiagnosticCollector()
        inferred: list[ContestAssignment] = []
        with collector.reject_on_error(events.group_ids):
            inferred += self.infer(replace(events, results=replace(events.results, collector=collector)))
        rejected_ids = [each.group for each in collector.diagnostics if each.severity is Severity.FATAL]
        assignments = [
            assignment._replace(group_ids=np.setdiff1d(assignment.group_ids, np.array(rejected_ids, int)))
            for assignment in inferred
            if _is_other_contest(events, assignment.contest, requested)
        ]
        assigned_ids = {group_id for assignment in assignments for group_id in assignment.group_ids.tolist()}
        events.results.collector.diagnostics += (each for each in collector.diagnostics if each.group in assigned_ids)
        return [assignment for assignment in assignments if len(assignment.group_ids)]

    def _get_sex(self, events: EventList) -> str | None:
        sex_evidence = self.sexes.describe(events, int(events.group_ids[0]))
        return sex_evidence[0].sex if sex_evidence else None

    def _create_flags(self, value: bool) -> BoolArray:
        return np.full(len(self.evidence.results.groups), value)

    def _find_confirmed_groups(self, events: EventList, contests: list[Contest]) -> BoolArray:
        return np.any([self.evidence.is_confirmed(events, contest) for contest in contests], axis=0)

    def _find_substituted_groups(self, events: EventList, variants: list[Contest], sex: str | None) -> BoolArray:
        """Return for each group whether it takes one of `variants`, and not a contest that has all its tables."""
        if not variants:
            return self._create_flags(False)
        is_substituted = self._create_flags(True)
        # The 100mH are the women's hurdles, and a race without a table for boys.
        if contests := [each for each in find_contests_with_events(events.filled_codes) if sex in (None, each.table)]:
            is_substituted = self._find_confirmed_groups(events, variants)
            if not is_substituted[events.group_ids].any():
                return is_substituted
            is_substituted &= ~self._find_confirmed_groups(events, contests)
        return is_substituted & ~self._find_masters_hurdlers(variants)

    def _find_masters_hurdlers(self, variants: list[Contest]) -> BoolArray:
        """Return for each group whether its substitute is a masters race, whose recorded points are age-graded."""
        codes = {code for variant in variants for code in variant.recorded_points_codes}
        return self._create_flags(False) if codes.isdisjoint(OUTDOOR_HURDLES_CODES) else self.evidence.has_masters

    def _select_variant(self, events: EventList, variants: list[Contest], sex: str | None) -> list[ContestAssignment]:
        """Select among `variants`. Girls and boys may have the same events, so those alone do not give the table."""
        if sex is None:
            is_confirmed = self._find_confirmed_groups(events, variants)[events.group_ids]
            whole_variants = [each for each in variants if len(events.match_events(each)) == len(each.events)]
            diagnostic = UNKNOWN_SEX.create(
                source=events.source, contest_option=create_contest_option(whole_variants or variants)
            )
            events.results.collector.add_to_groups(events.group_ids[~is_confirmed], diagnostic)
            events = replace(events, group_ids=events.group_ids[is_confirmed])
        return self._select(events, variants, sex) if len(events.group_ids) else []

    def _select(self, events: EventList, candidates: list[Contest], sex: str | None) -> list[ContestAssignment]:
        if self._reject_sex_conflicts(events, candidates, is_title_trusted=True):
            return []
        assignments = []
        for selection in select_contests(events, candidates, sex, self.evidence):
            contest = selection.contests[0]
            reject_conflicts(events, selection.group_ids, contest, self.evidence, has_sex=sex is not None)
            self._explain_selection(events, selection)
            assignments.append(_create_assignment(events, selection.group_ids, contest, is_requested=False))
        return assignments

    def _reject_sex_conflicts(self, events: EventList, candidates: list[Contest], *, is_title_trusted: bool) -> bool:
        """Return whether the groups were rejected. They give the same sexes, so either all conflict or none does."""
        for group_id in events.group_ids.tolist():
            evidence = [
                each for each in self.sexes.describe(events, group_id) if is_title_trusted or not each.is_from_title
            ]
            conflict = find_sex_conflict(events, candidates, evidence)
            if conflict is None:
                return False
            events.results.collector.add(conflict.with_group(group_id))
        return True

    def _explain_selection(self, events: EventList, selection: Selection) -> None:
        reasons = ["{sex_evidence}" if reason == SEX_REASON else reason for reason in selection.reasons]
        template = "; and ".join(["its events are {events}", *reasons])
        event_names = events.list_names()
        if SEX_REASON not in selection.reasons:
            diagnostic = _create_explanation(events, selection.contests[0], Phrase(template, events=event_names))
            events.results.collector.add_to_groups(selection.group_ids, diagnostic)
            return
        for group_id in selection.group_ids.tolist():
            sex_evidence = self.sexes.describe(events, group_id)[0].description
            phrase = Phrase(template, events=event_names, sex_evidence=sex_evidence)
            diagnostic = _create_explanation(events, selection.contests[0], phrase)
            events.results.collector.add(diagnostic.with_group(group_id))


def _create_explanation(events: EventList, contest: Contest, reasons: Phrase) -> Diagnostic:
    table = f", on the {contest.table}'s table" if contest.table else ""
    return CONTEST_CHOSEN.create(
        contest=contest, table=table, reasons=reasons, layout=events.results.layout_description
    )


def _create_assignment(
    events: EventList, group_ids: IntArray, contest: Contest, *, is_requested: bool
) -> ContestAssignment:
    other_codes = [code for code in events.filled_codes if not get_contest_event(contest, code)]
    return ContestAssignment(group_ids, contest, events.match_in_contest_order(contest), other_codes, is_requested)


def _is_other_contest(events: EventList, inferred: Contest, requested: Contest) -> bool:
    filled_codes = {event.code for event, code in events.match_events(inferred).items() if code in events.filled_codes}
    has_other_events = bool(filled_codes - set(requested.codes))
    if requested.files:
        # A contest file may be a built-in contest without some of its events.
        return has_other_events and bool(set(requested.codes) - set(inferred.codes))
    return has_other_events or inferred.table != requested.table


def _merge_equal_assignments(assignments: list[ContestAssignment]) -> list[ContestAssignment]:
    equal_assignments: dict[object, list[ContestAssignment]] = {}
    for assignment in assignments:
        event_codes = tuple(assignment.event_codes.values())
        key = (assignment.contest, event_codes, tuple(assignment.other_codes), assignment.is_requested)
        equal_assignments.setdefault(key, []).append(assignment)
    return [
        equal[0]._replace(group_ids=np.sort(np.concatenate([assignment.group_ids for assignment in equal])))
        for equal in equal_assignments.values()
    ]
