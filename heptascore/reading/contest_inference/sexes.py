"""What each group's cells or title say about its sex, and the contests that this rules out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from heptascore.arrays import IntArray
from heptascore.diagnostics.diagnostic import Diagnostic, DiagnosticType, Severity
from heptascore.diagnostics.phrases import Phrase
from heptascore.reading.classification.sex_evidence import SEXES, SexEvidenceColumn
from heptascore.reading.contest_inference.candidates import CUSTOM_CONTEST_HINT
from heptascore.reading.contest_inference.event_lists import EventList
from heptascore.reading.contest_inference.substitutes import suggest_points_columns
from heptascore.reading.extraction.raw_results import RawResults
from heptascore.rules.categories import find_sex_in_text
from heptascore.rules.contest_matching import find_contests_with_events
from heptascore.rules.contests import Contest, ContestSelector, load_table_events

WRONG_SEX = DiagnosticType(
    "wrong_sex",
    Severity.FATAL,
    "{source} has events of the {contest.name}, which is for {contest.table}. But {evidence}, and {cause}.",
    hint=f"{{points_hint}}{{override}}{{fitted_hint}}To score {{sex}} in these events, {CUSTOM_CONTEST_HINT}.",
)
BOTH_SEXES = DiagnosticType(
    "both_sexes",
    Severity.FATAL,
    "{source} has both men and women, who are scored on different tables: {evidence}.",
    hint="Correct the one that is wrong.",
)


class SexEvidence(NamedTuple):
    sex: str
    description: Phrase
    is_from_title: bool  # a title may be wrong, so a contest that the user names overrides it


class _CellEvidence(NamedTuple):
    column: SexEvidenceColumn
    sex: str
    first_athletes: IntArray  # for each group, the first competitor whose cell gives this sex, or -1


@dataclass(frozen=True)
class GroupSexes:
    results: RawResults
    cell_evidence: Sequence[_CellEvidence]

    @property
    def key(self) -> IntArray:
        """For each group, a bit for each sex that its cells give."""
        key = np.zeros(len(self.results.groups), int)
        for evidence in self.cell_evidence:
            key |= (evidence.first_athletes >= 0) << SEXES.index(evidence.sex)
        return key

    def describe(self, events: EventList, group_id: int) -> list[SexEvidence]:
        """Return the first evidence for each sex in one group. The title counts only if no cell gives a sex."""
        evidence_by_sex: dict[str, SexEvidence] = {}
        for column, sex, first_athletes in self.cell_evidence:
            athlete = int(first_athletes[group_id])
            if athlete >= 0 and sex not in evidence_by_sex:
                evidence_by_sex[sex] = SexEvidence(sex, self._describe_cell(column, athlete), is_from_title=False)
        if evidence_by_sex:
            return list(evidence_by_sex.values())
        title_sex = find_sex_in_text(events.title)
        if title_sex is None:
            return []
        description = Phrase("its title is {title:quoted}", title=events.title)
        return [SexEvidence(title_sex, description, is_from_title=not find_sex_in_text(events.context.label))]

    def _describe_cell(self, column: SexEvidenceColumn, athlete: int) -> Phrase:
        cell = column.cells.get_text(athlete)
        if column.is_event_name:
            return Phrase("an event is called {cell:quoted}", cell=cell)
        return Phrase(
            "{athlete} (row {row}) has {cell:quoted} for {column}",
            athlete=str(self.results.names[athlete]),
            row=int(column.cells.row_numbers[athlete]),
            cell=cell,
            column=column.cells.heading,
        )


def find_group_sexes(results: RawResults) -> GroupSexes:
    cell_evidence = []
    for column in results.sex_evidence:
        is_relevant = column.is_event_name | results.has_marks
        for sex_code, sex in enumerate(SEXES):
            if sex:
                first_athletes = results.group_index.find_first((column.sex_codes == sex_code) & is_relevant)
                cell_evidence.append(_CellEvidence(column, sex, first_athletes))
    return GroupSexes(results, cell_evidence)


def select_athletes_of_sex(results: RawResults, sex: str | None) -> RawResults:
    """Return `results` without the athletes of the other sex, if the cells give `sex` for any athlete."""
    sex_codes: IntArray = np.zeros(len(results), np.int8)
    for evidence in results.sex_evidence:
        sex_codes = np.where(sex_codes, sex_codes, evidence.sex_codes)
    has_sex = sex_codes == SEXES.index(sex)
    if sex is None or not has_sex.any():
        return results
    return results.take(np.flatnonzero(has_sex | (sex_codes == 0)))


def find_sex_conflict(events: EventList, candidates: list[Contest], evidence: list[SexEvidence]) -> Diagnostic | None:
    """Return the error for a sex that no candidate is for, or for evidence of both sexes."""
    for sex, description, is_from_title in evidence:
        if any(contest.table == sex for contest in candidates):
            continue
        contest = candidates[0]
        missing_codes = [
            event.code for event in events.match_events(contest) if event.code not in load_table_events(sex)
        ]
        cause = "the {sex}'s table has no {codes}" if missing_codes else "no {sex}'s contest has them"
        override = "If the title is wrong, use {option.contest:{key}}. " if is_from_title else ""
        return WRONG_SEX.create(
            source=events.source,
            contest=contest,
            sex=sex,
            evidence=description,
            cause=Phrase(cause, sex=sex, codes=missing_codes),
            points_hint=suggest_points_columns(events, sex) or "",
            override=Phrase(override, key=contest.key),
            fitted_hint=_suggest_fitted_contest(events, sex),
        )
    if len(evidence) > 1:
        return BOTH_SEXES.create(source=events.source, evidence=[item.description for item in evidence])
    return None


def _suggest_fitted_contest(events: EventList, sex: str) -> Phrase:
    """Return the sentence that names the contest of `sex` with these events that only the `contest` option selects."""
    for contest in find_contests_with_events(events.filled_codes, ContestSelector.OPTION):
        if contest.table == sex:
            return Phrase("For the {contest.name}, give {option.contest:{contest.key}} as well. ", contest=contest)
    return Phrase("")
