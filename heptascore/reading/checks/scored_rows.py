"""Notices about rows that are scored, though the user may not expect it: hidden rows, and several meets or classes."""

import numpy as np

from heptascore.competition.model import Competition
from heptascore.diagnostics.diagnostic import SAME_AS_MESSAGE, DiagnosticType, Severity
from heptascore.diagnostics.phrases import Phrase
from heptascore.reading.extraction.raw_results import RawResults

HIDDEN_ROWS = DiagnosticType(
    "hidden_rows", Severity.WARNING, "Hidden rows are scored like the rest: {athletes}.", published=SAME_AS_MESSAGE
)
POOLED_MEETS = DiagnosticType(
    "pooled_meets",
    Severity.WARNING,
    "The rows have {meet_count:count value} of {column:quoted} and are ranked together.",
    hint="To score each by itself, use {option.by:{column}}; to select one, {option.where:{column}={first_meet}}.",
    published=SAME_AS_MESSAGE,
)
POOLED_CLASSES = DiagnosticType(
    "pooled_classes",
    Severity.WARNING,
    "The classes are ranked together, and each athlete also has a place within her class.",
    hint="To score each by itself, use {option.by:{column}}.",
    published=SAME_AS_MESSAGE,
)


def report_hidden_rows(results: RawResults) -> None:
    table = results.table
    if not table.filtered_rows:
        return
    is_hidden = np.isin(table.row_numbers, list(table.filtered_rows))
    for group_id, indices in results.group_index.split_flagged(is_hidden).items():
        athletes = [
            Phrase("{name} (row {row})", name=str(results.names[index]), row=int(table.row_numbers[index]))
            for index in indices.tolist()
        ]
        results.collector.add(HIDDEN_ROWS.create(group=group_id, athletes=athletes))


def report_pooled_rows(results: RawResults, competition: Competition) -> None:
    if "meet" in results.roles:
        heading = results.table.get_heading(results.roles["meet"])
        meet_counts = competition.meet_counts
        first_athletes = competition.group_index.find_first(competition.has_meet)
        for group_id in np.flatnonzero(meet_counts > 1).tolist():
            first_meet = str(competition.details["meet"][int(first_athletes[group_id])])
            results.collector.add(
                POOLED_MEETS.create(
                    group=group_id, column=heading, meet_count=int(meet_counts[group_id]), first_meet=first_meet
                )
            )
    if "age_group" in results.roles:
        diagnostic = POOLED_CLASSES.create(column=results.table.get_heading(results.roles["age_group"]))
        results.collector.add_to_groups(np.flatnonzero(competition.has_multiple_classes), diagnostic)
