"""Read the rows above the header."""

import re
from collections.abc import Sequence

import numpy as np

from heptascore import arrays
from heptascore.diagnostics.collector import DiagnosticCollector
from heptascore.diagnostics.diagnostic import SAME_AS_MESSAGE, DiagnosticType, Severity
from heptascore.reading.headers import DECIMAL, ColumnSpec, HeaderResolver, find_mark_columns, find_role_columns
from heptascore.reading.labels import has_contact_details, is_note, is_reference_label, is_summary_label
from heptascore.reading.normalization.header_rows import find_split_headings
from heptascore.reading.normalization.normalized_table import TitleLine
from heptascore.reading.normalization.reshaping import are_plausible_in_any_contest
from heptascore.reading.raw_table import RawTable
from heptascore.reading.skipped_rows import define_skipped_rows_type, record_skipped_rows
from heptascore.rules.mark_parser import parse_status

TITLE_ROWS = define_skipped_rows_type("title_rows", Severity.DETAIL, "titles")
MARKS_ABOVE_HEADER = DiagnosticType(
    "marks_above_header",
    Severity.ERROR,
    "has marks, but is above the header row.",
    hint="Move the row below the header, or delete it.",
    published=SAME_AS_MESSAGE,
)


def create_title_line(row: Sequence[str]) -> TitleLine:
    """Return the line for a non-empty `row`. Only the first line of its first cell can be the title."""
    cells = list(filter(None, row))
    text = " ".join(cells)
    title = cells[0].splitlines()[0].strip()
    is_private = is_note(title.partition(":")[0]) or has_contact_details(title)
    return TitleLine(text, "" if is_private else title)


def parse_preamble(
    preamble: RawTable, specs: Sequence[ColumnSpec], resolver: HeaderResolver, collector: DiagnosticCollector
) -> list[TitleLine]:
    """Return the title lines of `preamble`, which holds the header and the rows above it.

    A row of marks is an error, because it may be an athlete whom a sort has moved above the header.
    """
    rows = preamble.to_rows()
    header_index = max((index for index, row in enumerate(rows) if resolver.score_header_row(row)), default=len(rows))
    has_marks = np.zeros(len(rows), bool)
    has_marks[:header_index] = [_is_athlete_row(row, specs, resolver) for row in rows[:header_index]]
    names = arrays.to_string_array(next((cell for cell in row if re.search(r"[^\W\d]", cell)), "") for row in rows)
    collector.add_cell_errors(preamble.build_row_errors(names, has_marks, MARKS_ABOVE_HEADER.create()))

    title_rows = [index for index in range(header_index) if any(rows[index]) and not has_marks[index]]
    record_skipped_rows(collector, TITLE_ROWS, preamble, np.array(title_rows, int))
    title_lines = []
    for index in title_rows:
        line = create_title_line(rows[index])
        is_above_header = index + 1 == header_index < len(rows)
        is_part_of_header = is_above_header and find_split_headings(rows[index], rows[header_index])
        title_lines.append(TitleLine(line.text) if is_part_of_header else line)
    return title_lines


def _is_athlete_row(row: Sequence[str], specs: Sequence[ColumnSpec], resolver: HeaderResolver) -> bool:
    first_cell = next(filter(None, row), "")
    if is_summary_label(first_cell) or is_reference_label(first_cell):
        return False
    if any(DECIMAL.match(row[column]) for column in find_role_columns(specs, "mark")):
        return True
    marks = [
        (row[column], event_name.code)
        for column, event_name in find_mark_columns(specs).items()
        if parse_status(row[column]) is None
    ]
    return sum(are_plausible_in_any_contest([text], code, resolver) for text, code in marks) > len(marks) / 2
