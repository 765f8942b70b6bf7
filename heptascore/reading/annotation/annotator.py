"""The entry point of annotation: read every text cell, heading, title and footnote of a table."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa

from heptascore import arrays
from heptascore.arrays import BoolArray, StringArray
from heptascore.reading.annotation.clauses import parse_clauses
from heptascore.reading.annotation.columns import AnnotatedColumn, annotate_cells, create_sparse_column
from heptascore.reading.annotation.comments import annotate_comments
from heptascore.reading.annotation.footnotes import annotate_footnotes
from heptascore.reading.annotation.notes import find_notes
from heptascore.reading.annotation.parser import TextKind
from heptascore.reading.annotation.reference_rows import classify_reference_rows
from heptascore.reading.annotation.unofficial import annotate_unofficial_rows
from heptascore.reading.annotation.vocabulary import Cue, Topic, build_keyword_pattern, load_words
from heptascore.reading.classification.classifier import ClassifiedTable
from heptascore.reading.classification.row_kinds import RowKind, find_athlete_rows
from heptascore.reading.dictionary_column import DictionaryColumn
from heptascore.reading.headers import split_heading_words
from heptascore.reading.labels import has_statement, is_false_text, is_true_text
from heptascore.rules.contests import Contest
from heptascore.text import normalize_key

_LABEL_ROLES = ("club", "country", "meet", "event", "sex")
_REMARK_ROLES = (None, "row_name", "age_group", "bib", "place", "total", "points", "mark", "status", "timing")


def annotate_table(table: ClassifiedTable, contest: Contest | None) -> ClassifiedTable:
    """Return `table` with its annotations, and with the kinds of the rows that they show to be no results."""
    if table.body.meet_sheet:
        return replace(table, annotations=list(_annotate_columns(table, contest)))
    notes = find_notes(table)
    row_kinds = table.row_kinds.copy()
    note_rows = np.array([note.row for note in notes if note.row >= 0], int)
    row_kinds[note_rows[find_athlete_rows(row_kinds[note_rows])]] = RowKind.NOTE
    table = replace(table, row_kinds=row_kinds)
    columns = [
        *_annotate_columns(table, contest),
        *_annotate_headings(table, contest),
        *_annotate_timing_flags(table, contest),
        *annotate_comments(table, contest),
        *annotate_footnotes(table, notes, contest),
    ]
    table = replace(table, annotations=[*columns, *annotate_unofficial_rows(table, columns)])
    return replace(table, row_kinds=classify_reference_rows(table))


def _annotate_columns(table: ClassifiedTable, contest: Contest | None) -> Iterator[AnnotatedColumn]:
    body = table.body
    columns = [column for column in range(len(body.columns)) if _is_annotated_column(table, column)]
    texts = [table.names, *(arrays.fill_null(arrays.cast_to_string(body.columns[column]), "") for column in columns)]
    # One search over all columns compiles the pattern once.
    all_texts = pa.concat_arrays(texts)
    has_keyword = arrays.match_rare_regex(all_texts, build_keyword_pattern(all_texts)).reshape(len(texts), -1)
    has_keyword = has_keyword & (find_athlete_rows(table.row_kinds) | (table.row_kinds == RowKind.SUMMARY))
    if has_keyword[0].any():
        yield from annotate_cells(
            _select_cells(table, "name", table.names, has_keyword[0]), TextKind.NAME, "name", contest
        )
    for column, values, mask in zip(columns, texts[1:], has_keyword[1:], strict=True):
        if not mask.any():
            continue
        spec = table.schema.column_specs[column]
        cells = _select_cells(table, body.get_heading(column), values, mask).map_texts(str.strip)
        heading_words = split_heading_words(cells.heading)
        if any(Cue.IRRELEVANT in clause.cues for clause in parse_clauses(cells.heading, contest)):
            continue
        if _has_letter_codes(body.encode_column(column), spec.role, heading_words):
            cells = cells.map_texts(lambda text: text if len(text) > 1 else "")
        is_label = spec.role in _LABEL_ROLES or heading_words & load_words("code_headings")
        kind = TextKind.LABEL if is_label else TextKind.REMARK
        event_code = _find_heading_event(table, column, contest)
        for annotated in annotate_cells(cells, kind, spec.role or "remark", contest, event_code):
            yield replace(annotated, column_index=column)


def _is_annotated_column(table: ClassifiedTable, column: int) -> bool:
    schema = table.schema
    spec = schema.column_specs[column]
    if column in (*schema.name_columns, *schema.mark_columns) or not isinstance(
        table.body.columns[column], StringArray
    ):
        return False
    if spec.event_name:
        return spec.event_name.aspect == "status"
    return spec.role in (*_LABEL_ROLES, *_REMARK_ROLES)


def _select_cells(table: ClassifiedTable, heading: str, values: StringArray, mask: BoolArray) -> DictionaryColumn:
    rows = np.flatnonzero(mask)
    return create_sparse_column(heading, table.body.row_numbers, rows, arrays.take(values, rows))


def _has_letter_codes(cells: DictionaryColumn, role: str | None, heading_words: set[str]) -> bool:
    """Return whether a single letter is a medal, a pool or a sex, as G is beside B, and not short for a keyword."""
    if role in ("status", "timing"):
        return False
    is_unknown_column = role is None and heading_words and heading_words.isdisjoint(load_words("remark_headings"))
    letter_count = sum(len(text) == 1 and text.isalpha() for text in cells.texts)
    return bool(is_unknown_column) or letter_count > 1 or len(cells.texts) == 1


def _find_heading_event(table: ClassifiedTable, column: int, contest: Contest | None) -> str:
    """Return the event of a column such as `HJ status` or `200m notes`, or ""."""
    if event_name := table.schema.column_specs[column].event_name:
        return event_name.code
    codes = [code for clause in parse_clauses(table.body.get_heading(column), contest) for code in clause.event_codes]
    return codes[0] if len(codes) == 1 else ""


def _annotate_headings(table: ClassifiedTable, contest: Contest | None) -> Iterator[AnnotatedColumn]:
    """Yield the annotations of headings such as `200m (hand)`, and of flags under one such as `Non-scorer`."""
    body = table.body
    for column, heading in enumerate(body.header or ()):
        spec = table.schema.column_specs[column]
        has_marks = column in (*table.schema.result_columns, *table.schema.mark_columns)
        if (has_marks or not spec.is_known) and has_statement(heading):
            applies = body.encode_column(column).match(bool if has_marks else is_true_text)
            cells = DictionaryColumn("heading", applies.astype(np.int8), ["", heading], body.row_numbers)
            event_code = spec.event_name.code if spec.event_name else ""
            topics = [Topic.HAND_TIMING] if has_marks else [Topic.HAND_TIMING, Topic.GUEST, Topic.DNF, Topic.DNS]
            for annotated in annotate_cells(cells, TextKind.REMARK, "heading", contest, event_code):
                yield annotated.select_topics(topics)


def _annotate_timing_flags(table: ClassifiedTable, contest: Contest | None) -> Iterator[AnnotatedColumn]:
    """Yield hand timing for the rows that have `no` under a heading such as `FAT`, for fully automatic timing."""
    for column, heading in enumerate(table.body.header or ()):
        if normalize_key(heading) in load_words("electronic_timing_headings"):
            cells = table.body.encode_column(column).map_texts(lambda text: "hand timed" if is_false_text(text) else "")
            yield from annotate_cells(cells, TextKind.REMARK, "timing", contest)
