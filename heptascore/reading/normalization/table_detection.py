"""Find the competition table in one sheet: its title, its header, and a spec for each column."""

import re
from dataclasses import replace

from heptascore.diagnostics.collector import DiagnosticCollector
from heptascore.options import TableOptions
from heptascore.reading.annotation.parser import is_plain_label
from heptascore.reading.annotation.vocabulary import Topic
from heptascore.reading.dictionary_column import match_any_column
from heptascore.reading.headers import SEARCH_ROWS, ColumnSpec, HeaderResolver, find_mark_columns, find_role_columns
from heptascore.reading.labels import is_false_text, is_true_text
from heptascore.reading.normalization.column_association import associate_auxiliary_columns
from heptascore.reading.normalization.composite_cells import split_composite_cells
from heptascore.reading.normalization.header_rows import extract_header
from heptascore.reading.normalization.normalized_table import NormalizedTable
from heptascore.reading.normalization.preamble import create_title_line, parse_preamble
from heptascore.reading.normalization.repeated_headers import merge_repeated_headers, split_corner_label
from heptascore.reading.normalization.reshaping import add_card_name_column, transpose_table
from heptascore.reading.raw_table import RawTable
from heptascore.text import GENERATOR_LABEL, HYPOTHETICAL_LABEL, normalize_key

_UNAMBIGUOUS_THROWS = ("SP", "DT", "JT")
_THROWS = ("HT", "WT", *_UNAMBIGUOUS_THROWS)
_FULL_DATE = re.compile(r"\d{1,4}([-/. ])\w{1,3}\1\d{2,4}")
_AGE_GROUP = re.compile(r"(?i)[mwf]?u\d\d[mwfgb]?|[mwf]\d[05]|s[mw]")


def detect_table(sheet: RawTable, options: TableOptions, resolver: HeaderResolver) -> NormalizedTable | None:
    """Return the competition table in `sheet`, or None if it has no header for one."""
    body = extract_header(sheet, options, lambda rows: _find_header_row(rows, resolver))
    if body is None:
        return None
    header = body.header or ()
    specs = associate_auxiliary_columns(body, resolver.resolve_header(header))
    if not resolver.score_header_row(header) and not find_mark_columns(specs):
        return None
    collector = DiagnosticCollector()
    title_lines = parse_preamble(sheet.take(slice(len(sheet) - len(body))), specs, resolver, collector)
    if any(GENERATOR_LABEL in line.text for line in title_lines):
        # A heading that heptascore wrote is not evidence: it may quote a filter, or any title that the user chose.
        is_hypothetical = body.is_hypothetical or HYPOTHETICAL_LABEL in title_lines[-1].text
        body = replace(body, meet_title=title_lines[0].text, is_hypothetical=is_hypothetical)
        title_lines = []
    table = NormalizedTable(body, specs, title_lines, collector)
    if sheet.header is None:
        table = merge_repeated_headers(_move_corner_label_to_title(table, resolver), resolver)
    if len(find_mark_columns(table.column_specs)) > 1:
        table = split_composite_cells(table, resolver)
    else:
        table = add_card_name_column(table, resolver)
    table = _detect_age_group_column(table)
    has_hammer_throw = resolver.contest is not None and "HT" in resolver.contest.codes
    return table if has_hammer_throw else _ignore_body_measurements(table)


def detect_transposed_table(sheet: RawTable, options: TableOptions, resolver: HeaderResolver) -> NormalizedTable | None:
    """Return the competition table in `sheet` if it has a row for each event and a column for each athlete."""
    transposition = transpose_table(sheet, resolver)
    if transposition is None:
        return None
    transposed_sheet, title_rows = transposition
    table = detect_table(transposed_sheet, options, resolver)
    return table and replace(table, title_lines=[create_title_line(row) for row in title_rows])


def _find_header_row(rows: list[list[str]], resolver: HeaderResolver) -> int | None:
    scores = [resolver.score_header_row(row) for row in rows]
    best_score = max(scores, default=0)
    # A repeated header may score slightly higher than the first one, and choosing it would drop the rows above it.
    return next((index for index, score in enumerate(scores) if 2 * score > best_score), None)


def _move_corner_label_to_title(table: NormalizedTable, resolver: HeaderResolver) -> NormalizedTable:
    label, header = split_corner_label(table.body.header or (), resolver)
    if not label:
        return table
    title_lines = [*table.title_lines, create_title_line([label])]
    return replace(table, body=replace(table.body, header=header), title_lines=title_lines)


def _detect_age_group_column(table: NormalizedTable) -> NormalizedTable:
    """Return `table` with the first unknown column of values such as U15G as its age group, if it has none.

    Dates under a heading such as `Age group` are dates of birth, which are private. Flags under `a.K.` mark guests.
    """
    specs = list(table.column_specs)
    sample = table.body.take(slice(SEARCH_ROWS))
    for column in find_role_columns(specs, "age_group"):
        cells = sample.encode_column(column)
        if any(map(_FULL_DATE.match, cells.sample)):
            specs[column] = ColumnSpec(role="born")
        elif is_plain_label(cells.heading, Topic.GUEST) and all(
            is_true_text(text) or is_false_text(text) for text in cells.sample
        ):
            specs[column] = ColumnSpec(role="guest")
    if find_role_columns(specs, "age_group"):
        return replace(table, column_specs=specs)
    for column in find_role_columns(specs, None):
        texts = sample.encode_column(column).sample
        if texts and all(map(_AGE_GROUP.fullmatch, texts)):
            specs[column] = ColumnSpec(role="age_group")
            break
    return replace(table, column_specs=specs)


def _ignore_body_measurements(table: NormalizedTable) -> NormalizedTable:
    """Return `table` with `Ht` and `Wt` ignored, as height and weight, unless an athlete with one only throws."""
    body = table.body
    events = find_mark_columns(table.column_specs)
    ambiguous_columns = [column for column in events if normalize_key(body.get_heading(column)) in ("ht", "wt")]
    other_columns = [column for column, event in events.items() if event.code not in _THROWS]
    if not ambiguous_columns or not other_columns:
        return table
    throw_columns = [column for column, event in events.items() if event.code in _UNAMBIGUOUS_THROWS]
    has_throw = match_any_column(map(body.encode_column, throw_columns), bool, len(body))
    has_other_event = match_any_column(map(body.encode_column, other_columns), bool, len(body))
    specs = list(table.column_specs)
    for column in ambiguous_columns:
        if not (has_throw & ~has_other_event & ~body.encode_column(column).is_blank).any():
            specs[column] = ColumnSpec(role="ignore")
    return replace(table, column_specs=specs)
