"""Diagnose why a file holds no competition table."""

import re
from collections.abc import Sequence

from heptascore.diagnostics.diagnostic import Diagnostic, DiagnosticType, Severity
from heptascore.diagnostics.phrases import ItemList
from heptascore.options import TableOptions
from heptascore.reading.classification.value_heuristics import are_plausible_marks
from heptascore.reading.headers import DECIMAL, SEARCH_ROWS
from heptascore.reading.raw_table import RawTable
from heptascore.rules.contests import load_built_in_contests
from heptascore.rules.event_aliases import parse_event_name

_EXAMPLE_NAMES = "athlete,100mH,HJ,SP,200m,LJ,JT,800m"
_MIN_MARK_COUNT = 3
_MIN_EVENT_ROW_COUNT = 4
_MARK = re.compile(rf"{DECIMAL.pattern} ?[ms]?")
_POINTS = re.compile(r"\d{3,4} ?(pts)?")
_NO_EVENT_COLUMNS_MESSAGE = "{source} has no marks: no columns are named for events. Its headers are {headings:quoted}."
_NO_EVENT_COLUMNS_HINT = "If a column does hold marks, name its event with {option.map:HEADER=EVENT}."


def _define_type(code: str, message: str, hint: str) -> DiagnosticType:
    return DiagnosticType(code, Severity.FATAL, message, hint, is_other_data=True)


NO_VISIBLE_SHEET = _define_type(
    "no_visible_sheet", "The workbook has no visible sheet.", "Name one with {option.sheet}."
)
EMPTY_TABLE = _define_type("empty_table", "{source} is empty.", "Save the results in it, and try again.")
NAMES_WITHOUT_EVENTS = _define_type(
    "names_without_events", "{option.names} names no events.", f"Use names such as {_EXAMPLE_NAMES}."
)
NO_HEADER_ROW = _define_type(
    "no_header_row",
    "{source} has no header row: its table starts with {cells:quoted}.",
    "Name the columns, as with {option.names:{names}}. Text without a header is read only if each "
    "athlete's marks add up, on the official tables, to a total beside them.",
)
UNMAPPED_EVENT_ROWS = _define_type(
    "event_rows_without_header",
    "{source} has no marks under a known header, but its rows are events.",
    "If a column holds their marks, use {option.map:HEADER=event} and {option.map:HEADER=mark}.",
)
NO_EVENT_COLUMNS = _define_type("no_event_columns", _NO_EVENT_COLUMNS_MESSAGE, _NO_EVENT_COLUMNS_HINT)
TOTALS_WITHOUT_EVENT_COLUMNS = _define_type(
    "totals_without_event_columns",
    f"{_NO_EVENT_COLUMNS_MESSAGE} It seems to hold points or totals, which cannot be scored without the marks.",
    _NO_EVENT_COLUMNS_HINT,
)


def diagnose_missing_table(tables: Sequence[RawTable], options: TableOptions) -> Diagnostic:
    """Return why none of `tables` holds a competition, judged by the table that has the widest leading row."""
    if not tables:
        return NO_VISIBLE_SHEET.create()
    leading_rows = [_read_leading_rows(table) for table in tables]
    widths = [max(map(len, rows), default=0) for rows in leading_rows]
    max_width = max(widths)
    table = tables[widths.index(max_width)]
    # The tables of one web page can share a label.
    rows = [
        row
        for other, other_rows in zip(tables, leading_rows, strict=True)
        if other.label == table.label
        for row in other_rows
    ]
    if not max_width:
        return EMPTY_TABLE.create(source=table.label)
    if options.get("names"):
        return NAMES_WITHOUT_EVENTS.create()
    first_row = next(row for row in rows if 2 * len(row) > max_width)
    if any(map(_MARK.fullmatch, first_row)) or sum(map(str.isdigit, first_row)) > len(first_row) / 2:
        cells = ItemList(first_row, max_count=3)
        return NO_HEADER_ROW.create(source=table.label, cells=cells, names=_suggest_column_names(table))
    if sum(parse_event_name(row[0]) is not None for row in rows if row) >= _MIN_EVENT_ROW_COUNT:
        return UNMAPPED_EVENT_ROWS.create(source=table.label)
    last_row = [row for table_rows in leading_rows for row in table_rows][-1]
    diagnostic_type = TOTALS_WITHOUT_EVENT_COLUMNS if any(map(_POINTS.fullmatch, last_row)) else NO_EVENT_COLUMNS
    return diagnostic_type.create(source=table.label, headings=first_row)


def has_marks_without_header(table: RawTable) -> bool:
    """Return whether the first wide row of `table` holds marks."""
    if table.header:
        return False
    first_row = next((row for row in _read_leading_rows(table) if len(row) > _MIN_MARK_COUNT), [])
    mark_count = sum(bool(_MARK.fullmatch(cell)) for cell in first_row)
    return mark_count >= _MIN_MARK_COUNT and parse_event_name(first_row[0]) is None


def _read_leading_rows(table: RawTable) -> list[list[str]]:
    """Return the filled cells of the header, or of each of the first rows if `table` has no header."""
    rows = [list(table.header)] if table.header else table.take(slice(SEARCH_ROWS)).to_rows()
    return [list(filter(None, row)) for row in rows]


def _suggest_column_names(table: RawTable) -> str:
    """Return a value for the `names` option, inferred from the first row that has a decimal number."""
    rows = table.take(slice(SEARCH_ROWS)).to_rows()
    row = next((row for row in rows if any(map(DECIMAL.search, row))), [])
    has_event_cell = any(parse_event_name(cell) for cell in row if not DECIMAL.match(cell) and not cell.isdigit())
    marks = [cell for cell in row if DECIMAL.match(cell)]
    mark_names = iter(["mark"] if has_event_cell else _suggest_event_codes(marks))
    names: list[str] = []
    for cell in row:
        if DECIMAL.match(cell):
            names.append(next(mark_names, "ignore"))
            continue
        role = "athlete" if cell[:1].isalpha() else "ignore"
        if has_event_cell and parse_event_name(cell):
            role = "event"
        names.append("ignore" if role in names else role)
    return ",".join(names) or _EXAMPLE_NAMES


def _suggest_event_codes(marks: Sequence[str]) -> Sequence[str]:
    """Return the codes of the first contest in which `marks`, in order, are plausible; or else placeholders."""
    for contest in load_built_in_contests():
        pairs = zip(marks, contest.events, strict=False)
        if len(contest.events) >= len(marks) and all(are_plausible_marks([mark], event) for mark, event in pairs):
            return contest.codes
    return ["EVENT"] * len(marks)
