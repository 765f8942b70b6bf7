"""Separate a table's header, which may span two or three rows, from its body."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from heptascore import arrays
from heptascore.diagnostics.diagnostic import DiagnosticType, Severity
from heptascore.diagnostics.errors import DiagnosticError
from heptascore.options import TableOptions, split_comma_separated
from heptascore.reading.headers import SEARCH_ROWS, get_heading_role
from heptascore.reading.labels import starts_with_digit
from heptascore.reading.raw_table import RawTable
from heptascore.rules.event_aliases import parse_attempt_number, parse_event_name

_UNIT = re.compile(r"[(\[]?(?:c?m|s|secs?|seconds|met(?:re|er)s|min|m+:ss?(?:\.\w+)?|min:sec|m/s|units?)[)\]]?")
# Below a merged event heading, each of these units denotes a separate column with this suffix.
_UNIT_SUFFIXES = {"m/s": "wind", "sec": "sec", "secs": "sec", "s": "sec"}
_ORDINAL = re.compile(r"[1-6](st|nd|rd|th|\. ?[a-z])")
_ATTEMPT_NUMBERS = re.compile(r"(1\.?,2\.?(,[3-6]\.?)*,?)+")

WRONG_NAME_COUNT = DiagnosticType(
    "wrong_name_count",
    Severity.FATAL,
    "{option.names} gives {name_count:count name}, but {source} has {column_count:count column}.",
)


def extract_header(
    table: RawTable, options: TableOptions, find_header_row: Callable[[list[list[str]]], int | None]
) -> RawTable | None:
    """Return the rows below the header, with `header` set; or None if `table` has no header.

    `find_header_row` takes the leading rows, and returns the index of the header or None.
    """
    if names := split_comma_separated(options.get("names") or None):
        return _apply_column_names(table, names)
    if table.header is not None:
        return None if find_header_row([list(table.header)]) is None else table
    rows = table.take(slice(SEARCH_ROWS)).to_rows()
    header_index = find_header_row(rows)
    if header_index is None:
        return None
    header, body_start = merge_header_rows(rows, header_index)
    header_width = None if table.widths is None else int(table.widths[header_index])
    body = replace(table.take(slice(body_start, None)), header=header, header_width=header_width)
    return _insert_row_name_heading(body)


def merge_header_rows(rows: list[list[str]], header_index: int) -> tuple[tuple[str, ...], int]:
    """Return the headings of a row merged with those above and below it, and the index of the first body row."""
    header = [" ".join(cell.split()) for cell in rows[header_index]]
    if header_index:
        header = _merge_superheader(rows[header_index - 1], header)
    next_index = header_index + 1
    if next_index < len(rows) and _is_header_continuation(header, rows[next_index]):
        return tuple(_merge_subheader(header, rows[next_index])), next_index + 1
    return tuple(header), next_index


def is_subheader(row: Sequence[str]) -> bool:
    """Return whether `row` holds units, or words such as `Mark`, `Wind`, `Points` and `1st` for each event."""
    cells = [cell.lower() for cell in row if cell]
    numbers = ",".join(cell for cell in cells if starts_with_digit(cell) and not _ORDINAL.match(cell))
    if numbers and not _ATTEMPT_NUMBERS.fullmatch(numbers):
        return False
    known_cells = [cell for cell in cells if _is_subheading(cell)]
    if numbers:
        return len(known_cells) == len(cells)
    # In a row of marks, x is a foul.
    return sum(cell != "x" for cell in known_cells) > max(len(cells) / 2, 1)


def find_split_headings(upper_row: Sequence[str], lower_row: Sequence[str]) -> dict[int, str]:
    """Return, by column index, each heading whose words in two rows together name a role, as `Birth` over `Date`."""
    headings: dict[int, str] = {}
    spanning_text = ""
    for column, (upper, lower) in enumerate(zip(upper_row, lower_row, strict=True)):
        spanning_text = upper or spanning_text
        if not spanning_text or not lower:
            continue
        for heading in (f"{spanning_text} {lower}", f"{lower} {spanning_text}"):
            role = get_heading_role(heading)
            # A title also spans the columns to its right, so only a date of birth is inferred from a merged cell.
            is_supported = role == "born" or (role is not None and bool(upper))
            # `Event` in the first cell begins a line such as `Event, Heptathlon`.
            is_title = role == "event" and column == 0
            if is_supported and not is_title:
                headings.setdefault(column, heading)
    return headings


def _choose_heading(heading: str, split_heading: str | None) -> str:
    """Return `split_heading` if it names another role than `heading` does, and otherwise `heading`."""
    if split_heading and get_heading_role(split_heading) != get_heading_role(heading):
        return split_heading
    return heading


def _is_subheading(text: str) -> bool:
    return bool(_UNIT.fullmatch(text) or get_heading_role(text) or parse_event_name(f"LJ {text}"))


def _is_header_continuation(header: list[str], row: list[str]) -> bool:
    has_numbers = any(map(starts_with_digit, row))
    # 1, 2 and 3 number attempts only if the header has an event. Otherwise they are data.
    if is_subheader(row) and (any(map(parse_event_name, header)) or not has_numbers):
        return True
    split_headings = {} if has_numbers else find_split_headings(header, row)
    return any(_choose_heading(header[column], heading) == heading for column, heading in split_headings.items())


def _apply_column_names(table: RawTable, names: list[str]) -> RawTable:
    columns = range(len(table.columns))
    filled_columns = [column for column in columns if not arrays.is_blank(table.get_text_column(column)).all()]
    width = max(filled_columns, default=-1) + 1
    if not width <= len(names) <= len(table.columns):
        raise DiagnosticError(WRONG_NAME_COUNT.create(name_count=len(names), source=table.label, column_count=width))
    return replace(table, columns=table.columns[: len(names)], header=tuple(names), widths=None)


def _merge_superheader(upper_row: list[str], header: list[str]) -> list[str]:
    """Return `header` completed from the row above it.

    A cell that is merged over both rows has its text in the upper one. A cell such as `Personal bests` qualifies each
    event up to the next filled cell.
    """
    split_headings = find_split_headings(upper_row, header)
    merged_header = []
    suffix = ""
    for column, (upper, lower) in enumerate(zip(upper_row, header, strict=True)):
        if upper and column:
            suffix = _parse_event_suffix(upper)
        if suffix and parse_event_name(lower):
            merged_header.append(f"{lower} {suffix}")
        elif lower or not get_heading_role(upper):
            merged_header.append(_choose_heading(lower, split_headings.get(column)))
        else:
            merged_header.append(upper)
    return merged_header


def _parse_event_suffix(text: str) -> str:
    """Return "PB" or "points" if the heading `text` denotes such columns, and otherwise ""."""
    event_names = [parse_event_name(f"HJ {word.removesuffix('s')}") for word in re.findall(r"\w+", text.lower())]
    if any(event_name and event_name.best == "personal" for event_name in event_names):
        return "PB"
    if event_names and all(event_name and event_name.aspect == "points" for event_name in event_names):
        return "points"
    return ""


def _merge_subheader(header: list[str], lower_row: list[str]) -> list[str]:
    split_headings = find_split_headings(header, lower_row)
    merged_header = []
    event = ""
    for column, (upper, lower) in enumerate(zip(header, lower_row, strict=True)):
        if upper:
            event = upper if parse_event_name(upper) else ""
        if not event:
            merged_header.append(_choose_heading(upper or lower, split_headings.get(column)))
        elif lower and not _UNIT.fullmatch(lower.lower()):
            role = get_heading_role(lower)
            aspect = role if role in ("mark", "points", "wind", "place") else lower
            merged_header.append(f"{event} {parse_attempt_number(lower) or aspect}")
        elif not upper and lower.lower() in _UNIT_SUFFIXES:
            merged_header.append(f"{event} {_UNIT_SUFFIXES[lower.lower()]}")
        else:
            merged_header.append(upper or lower)
    return merged_header


def _insert_row_name_heading(table: RawTable) -> RawTable:
    """Return `table` with an empty first heading if its header is one cell short, as R's `write.table` writes it."""
    column_count = len(table.columns)
    if table.widths is None or table.header is None or table.header_width != column_count - 1:
        return table
    is_last_column_sparse = table.encode_column(column_count - 1).is_blank.mean() > 0.5
    if is_last_column_sparse or (table.widths == table.header_width).any() or not table.header[0]:
        return table
    first_column = table.take(slice(SEARCH_ROWS)).encode_column(0)
    if get_heading_role(table.header[0]) and not all(text.isdigit() for text in first_column.texts):
        return table
    return replace(table, header=("", *table.header[:-1]), header_width=column_count)
