"""Extract the results of all groups of a table, whatever its layout."""

from dataclasses import replace
from functools import partial

import numpy as np

from heptascore.arrays import IntArray
from heptascore.diagnostics.diagnostic import SAME_AS_MESSAGE, DiagnosticType, Severity
from heptascore.options import ScoringOptions
from heptascore.reading.annotation.columns import AnnotatedColumn, annotate_cells
from heptascore.reading.annotation.parser import TextKind
from heptascore.reading.classification.classifier import ClassifiedTable
from heptascore.reading.extraction.athlete_status import find_disqualified, find_guests, report_invalid_places
from heptascore.reading.extraction.cancellation_notes import apply_cancellation_notes
from heptascore.reading.extraction.contest_filter import find_contest_filter
from heptascore.reading.extraction.hand_timing import apply_hand_timing
from heptascore.reading.extraction.raw_results import RawResults
from heptascore.reading.extraction.wide_layout import extract_wide_cells
from heptascore.reading.grouping.groups import GroupedTable
from heptascore.reading.headers import SEARCH_ROWS, HeaderResolver
lazy from heptascore.reading.extraction.long_layout import extract_long_cells

INFERRED_NAME_COLUMN = DiagnosticType(
    "inferred_name_column",
    Severity.WARNING,
    "Names are taken from {column:quoted}.",
    hint="To take another column, use {option.map:HEADER=athlete}.",
    published=SAME_AS_MESSAGE,
)


def extract_results(grouped: GroupedTable, resolver: HeaderResolver, options: ScoringOptions) -> RawResults:
    """Return one row for each athlete. Invalid cells, and groups that cannot be read, go to the table's collector."""
    table = grouped.table
    is_long = table.schema.is_long
    _report_inferred_name_column(table)
    cells = extract_long_cells(grouped, resolver) if is_long else extract_wide_cells(grouped, resolver)
    athletes = table.take(cells.athlete_rows)
    column_sex_evidence = [evidence for evidence in athletes.sex_evidence if not evidence.is_event_name]
    results = RawResults(
        table=athletes.body,
        column_specs=table.schema.column_specs,
        roles=table.schema.roles,
        names=athletes.names,
        events=cells.events,
        recorded_total=cells.recorded_total,
        recorded_place=cells.recorded_place,
        unmapped_columns=cells.unmapped_columns,
        unmapped_events=cells.unmapped_events,
        annotations=[*cells.annotations, *_annotate_subsections(grouped, cells.athlete_rows)],
        sex_evidence=[*column_sex_evidence, *cells.event_sex_evidence],
        is_guest=np.zeros(len(athletes), bool),
        is_disqualified=np.zeros(len(athletes), bool),
        group_ids=grouped.groups.ids[cells.athlete_rows],
        groups=grouped.contexts,
        title=grouped.title,
        title_lines=[line.text for line in table.title_lines],
        notes=_read_notes(table),
        layout_description="one row per athlete and event" if is_long else "one row per athlete",
        has_event_headings=not is_long,
        source_row_numbers=table.body.row_numbers,
        source_row_group_ids=grouped.groups.ids,
        find_contest_filter=partial(find_contest_filter, grouped, cells.event_row_masks),
        collector=table.collector,
    )
    results = apply_cancellation_notes(results, grouped, resolver.contest)
    results = apply_hand_timing(results, resolver.contest, is_declared=bool(options.get("hand_timed")))
    is_guest, is_unclear = find_guests(results)
    if is_unclear.any():
        events = {code: replace(each, is_invalid=each.is_invalid | is_unclear) for code, each in results.events.items()}
        results = replace(results, events=events)
    report_invalid_places(results)
    return replace(results, is_guest=is_guest, is_disqualified=find_disqualified(results, is_long=is_long))


def _read_notes(table: ClassifiedTable) -> list[str]:
    rows = np.flatnonzero(~table.has_marks)[:SEARCH_ROWS]
    return [*table.body.notes, *map(" ".join, table.body.read_rows(rows))]


def _annotate_subsections(grouped: GroupedTable, athlete_rows: IntArray) -> list[AnnotatedColumn]:
    """Return the annotations of the labels, such as `Guests`, over some rows within a group."""
    if grouped.subsections is None:
        return []
    return annotate_cells(grouped.subsections.take(athlete_rows), TextKind.REMARK, "section", None)


def _report_inferred_name_column(table: ClassifiedTable) -> None:
    header = table.body.header or ()
    for column in table.schema.name_columns:
        if header[column] and not table.schema.column_specs[column].role:
            table.collector.add(INFERRED_NAME_COLUMN.create(column=header[column]))
