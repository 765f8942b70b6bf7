"""Classify the columns and rows of a whole table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from heptascore import arrays
from heptascore.arrays import BoolArray, IntArray, StringArray
from heptascore.diagnostics.collector import DiagnosticCollector
from heptascore.options import ScoringOptions, to_value_list
from heptascore.reading.annotation.columns import AnnotatedColumn
from heptascore.reading.athlete_names import read_names
from heptascore.reading.classification.row_kinds import RowKind, find_athlete_rows
from heptascore.reading.classification.rows import classify_row_without_marks, find_summary_names
from heptascore.reading.classification.schema import TableSchema, infer_schema
from heptascore.reading.classification.section_labels import SectionLabels, find_section_labels
from heptascore.reading.classification.sex_evidence import SexEvidenceColumn, read_sex_evidence
from heptascore.reading.dictionary_column import match_any_column
from heptascore.reading.headers import HeaderResolver, find_column
from heptascore.reading.labels import is_mark_or_status, is_summary_label
from heptascore.reading.normalization.normalized_table import NormalizedTable, TitleLine
from heptascore.reading.raw_table import RawTable
from heptascore.reading.row_groups import RowGroups


@dataclass(frozen=True)
class ClassifiedTable:
    """Each array has an item for each row of `body`."""

    body: RawTable
    schema: TableSchema
    names: StringArray
    row_kinds: IntArray  # values of `RowKind`
    has_marks: BoolArray  # the row has a mark or a status, valid or not
    has_summary_hint: BoolArray  # its name, such as `Max`, may be that of a summary row or of an athlete
    has_non_personal_name: BoolArray  # all false until grouping, because it depends on the size of the group
    sex_evidence: list[SexEvidenceColumn]
    section_ids: IntArray  # 0 above the first section label
    section_labels: list[list[str]]  # the labels that begin each section after section 0
    key_columns: list[int]  # the columns whose values each make a group
    title_lines: list[TitleLine]
    collector: DiagnosticCollector
    annotations: Sequence[AnnotatedColumn] = ()  # the next stage adds these

    def __len__(self) -> int:
        return len(self.body)

    def take(self, rows: IntArray) -> ClassifiedTable:
        """Return the rows at these ascending indices."""
        if len(rows) == len(self):
            return self
        return replace(
            self,
            body=self.body.take(rows),
            names=arrays.take(self.names, rows),
            row_kinds=self.row_kinds[rows],
            has_marks=self.has_marks[rows],
            has_summary_hint=self.has_summary_hint[rows],
            has_non_personal_name=self.has_non_personal_name[rows],
            sex_evidence=[evidence.take(rows) for evidence in self.sex_evidence],
            section_ids=self.section_ids[rows],
            annotations=[column.take(rows) for column in self.annotations],
        )


def classify_table(
    table: NormalizedTable, options: ScoringOptions, resolver: HeaderResolver, *, is_bests: bool = False
) -> ClassifiedTable:
    """Return the schema of `table` and the kind of each row, as far as it does not depend on the row's group.

    With `is_bests`, the table is one of personal bests, which has neither sections nor key columns.
    """
    body = table.body
    key_columns = []
    kept_columns = []
    if not is_bests:
        key_columns = [0] if table.is_export else []
        key_columns += [find_column(body, name) for name in to_value_list(options.get("by"))]
        kept_columns = [find_column(body, name) for name in to_value_list(options.get("keep"))]
    schema = infer_schema(table, [*key_columns, *kept_columns], is_bests=is_bests)

    is_empty = body.find_empty_rows()
    labels = SectionLabels([], {}) if is_bests or body.meet_sheet else find_section_labels(table, schema, is_empty)
    start_rows = list(labels.labels_by_start_row)
    section_sizes = np.diff([0, *start_rows, len(body)])
    sections = RowGroups(np.arange(len(section_sizes), dtype=np.int32).repeat(section_sizes), len(section_sizes))
    row_kinds: IntArray = np.full(len(body), RowKind.ATHLETE, np.int8)
    row_kinds[is_empty] = RowKind.EMPTY
    row_kinds[labels.label_rows] = RowKind.SECTION_LABEL

    if schema.is_long:
        names = _read_long_names(body, schema, row_kinds, sections)
        mark_cells = map(body.encode_column, schema.mark_columns)
        has_marks = match_any_column(mark_cells, bool, len(body))
    else:
        names = _read_wide_names(body, schema)
        mark_cells = map(body.encode_column, schema.result_columns)
        has_marks = match_any_column(mark_cells, is_mark_or_status, len(body))
    has_summary_hint = np.zeros(len(body), bool)
    if not schema.is_long and not body.meet_sheet:
        is_summary, has_summary_hint = find_summary_names(names, has_marks & find_athlete_rows(row_kinds))
        row_kinds[is_summary | _find_subtotal_rows(body, schema, names, has_summary_hint)] = RowKind.SUMMARY
        row_kinds = _classify_rows_without_marks(body, schema, names, row_kinds, has_marks, sections)
    return ClassifiedTable(
        body=body,
        schema=schema,
        names=names,
        row_kinds=row_kinds,
        has_marks=has_marks,
        has_summary_hint=has_summary_hint,
        has_non_personal_name=np.zeros(len(body), bool),
        sex_evidence=read_sex_evidence(body, schema, resolver),
        section_ids=sections.ids,
        section_labels=list(labels.labels_by_start_row.values()),
        key_columns=list(dict.fromkeys(key_columns)),
        title_lines=list(table.title_lines),
        collector=table.collector,
    )


def _find_subtotal_rows(body: RawTable, schema: TableSchema, names: StringArray, is_candidate: BoolArray) -> BoolArray:
    """Return those rows of `is_candidate` that have no name, and a label such as `2021 Average` to the left of it."""
    if not is_candidate.any():
        return is_candidate
    rows = np.flatnonzero(is_candidate & arrays.is_blank(names))
    name_column = min(schema.name_columns, default=0)
    has_label = [any(map(is_summary_label, filter(None, cells[:name_column]))) for cells in body.read_rows(rows)]
    return arrays.scatter_values(len(body), rows, np.array(has_label, bool))


def _read_wide_names(body: RawTable, schema: TableSchema) -> StringArray:
    if schema.name_columns:
        return read_names(body, schema.name_columns)
    return arrays.join_strings("Row ", arrays.cast_to_string(arrays.to_arrow(body.row_numbers)))


def _read_long_names(body: RawTable, schema: TableSchema, row_kinds: IntArray, sections: RowGroups) -> StringArray:
    """Return the names, forward-filled in each section that gives a name only in an athlete's first row."""
    names = read_names(body, schema.name_columns)
    is_blank = arrays.is_blank(names)
    is_sparse = sections.count(is_blank) > sections.sizes / 2
    if not is_sparse.any():
        return names
    # An empty row ends an athlete's rows, and a section label is not a name.
    follows_label = np.roll(row_kinds == RowKind.SECTION_LABEL, 1)
    is_missing = is_blank & is_sparse[sections.ids] & (row_kinds != RowKind.EMPTY) & ~follows_label
    return arrays.take(names, sections.find_fill_indices(is_missing))


def _classify_rows_without_marks(
    body: RawTable,
    schema: TableSchema,
    names: StringArray,
    row_kinds: IntArray,
    has_marks: BoolArray,
    sections: RowGroups,
) -> IntArray:
    """Return `row_kinds` with a kind for each row without marks that is still an `ATHLETE`."""
    rows = np.flatnonzero(~has_marks & (row_kinds == RowKind.ATHLETE))
    if not len(rows):
        return row_kinds
    last_athlete_rows = sections.find_last(has_marks & find_athlete_rows(row_kinds))
    is_above_marks = (rows < last_athlete_rows[sections.ids[rows]]).tolist()
    place_column = schema.roles.get("place") if body.has_checksum else None
    row_names = arrays.to_string_list(arrays.take(names, rows))
    row_kinds = row_kinds.copy()
    for index, cells in enumerate(body.read_rows(rows)):
        place = None if place_column is None else cells[place_column]
        row_kinds[rows[index]] = classify_row_without_marks(
            cells, row_names[index], place=place, is_above_marks=is_above_marks[index]
        )
    return row_kinds
