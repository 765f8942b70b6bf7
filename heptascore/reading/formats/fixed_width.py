"""Text whose cells are aligned, or only separated, by spaces."""

import re
from itertools import zip_longest

import numpy as np

from heptascore import arrays, limits
from heptascore.reading.normalization.header_rows import is_subheader
from heptascore.reading.raw_table import RawTable
from heptascore.rules.mark_parser import parse_status

_QUOTED_TEXT_OR_WORD = re.compile(r'"([^"]*)"(?!\S)|(\S+)')
_NUMBER = re.compile(r"""(?<!\S)[+-]?\d[\d.,:'"]*[hwm]?(?:[eE][+-]?\d+)?(?!\S)""")
_DECIMAL = re.compile(r"\d[.,:]\d")
_WIDE_GAP = re.compile(r" {2,}")
_SEPARATOR_LINE = re.compile(r"[\s=_+─-]*|```\w*")
_FOOTNOTE_PREFIXES = ("*", "†", "#")

# The start and end offsets of a column in a line.
type _Span = tuple[int, int]


def read_fixed_width_text(label: str, data: bytes) -> list[RawTable]:
    """Return one table with a row for each line of `data` that is not blank or a separator."""
    text = data.decode()
    limits.enforce_limit(label, text.count("\n"), limits.MAX_ROWS, "rows")
    row_numbers = []
    lines = []
    for row_number, line in enumerate(text.split("\n"), 1):
        if not _SEPARATOR_LINE.fullmatch(line):
            row_numbers.append(row_number)
            lines.append(line.rstrip())
    rows = _split_lines(label, lines)
    row_widths = np.array([len(row) for row in rows], np.int32)
    limits.enforce_shape(label, len(rows), int(row_widths.max(initial=0)))
    columns = [arrays.to_string_array(column) for column in zip_longest(*rows, fillvalue="")]
    return [RawTable(label, columns, np.array(row_numbers, np.int32), widths=row_widths)]


def _split_lines(label: str, lines: list[str]) -> list[list[str]]:
    """Return the cells of each line. The table starts at the header above the first data line."""
    first_data_index = next((index for index, line in enumerate(lines) if _is_data_line(line)), 0)
    has_subheader = first_data_index > 1 and is_subheader(lines[first_data_index - 1].split())
    header_line_count = 2 if has_subheader else 1
    header_index = max(first_data_index - header_line_count, 0)
    # Titles and footnotes are not aligned with the columns.
    table_lines = [
        line
        for index, line in enumerate(lines[header_index:], header_index)
        if index <= first_data_index or _is_table_line(line)
    ]
    spans = _find_column_spans(label, table_lines)
    rows = []
    for index, line in enumerate(lines):
        if index < header_index and not _is_data_line(line):
            rows.append([line.strip()])
        elif spans is None:
            is_header = index == header_index and first_data_index > 0
            rows.append(_split_at_spaces(line, is_header=is_header))
        else:
            rows.append(_split_at_spans(line, spans))
    return rows


def _is_data_line(line: str) -> bool:
    numbers = _NUMBER.findall(line)
    decimal_count = sum(bool(_DECIMAL.search(number)) for number in numbers)
    return decimal_count > 1 or len(numbers) > len(line.split()) / 2 or (decimal_count == 1 and "  " in line.strip())


def _is_table_line(line: str) -> bool:
    if line.lstrip().startswith(_FOOTNOTE_PREFIXES):
        return False
    return _is_data_line(line) or len(_WIDE_GAP.findall(line.strip())) > 1


def _find_column_spans(label: str, lines: list[str]) -> list[_Span] | None:
    """Return the spans between the offsets at which every line has a space, or None if `lines` are not aligned.

    `lines` starts with the header. Splitting by offset keeps an empty cell in its column.
    """
    if not any("  " in line for line in lines) or '"' in lines[0]:
        return None
    limits.enforce_limit(label, len(lines) * max(map(len, lines)), limits.MAX_FILE_BYTES, "characters")
    is_non_space = np.array(lines).view(np.uint32).reshape(len(lines), -1) > ord(" ")
    edges = np.flatnonzero(np.diff(is_non_space.any(axis=0), prepend=False, append=False))
    spans: list[_Span] = []
    for start, end in edges.reshape(-1, 2).tolist():
        if spans and start - spans[-1][1] == 1:
            # A single space may be inside a name or a heading. It separates columns only if both are complete.
            previous_start, previous_end = spans[-1]
            has_heading_and_data = is_non_space[0, start:end].any() and is_non_space[1:, start:end].any()
            previous_has_data = is_non_space[1:, previous_start:previous_end].any()
            if not (has_heading_and_data and previous_has_data):
                spans[-1] = (previous_start, end)
                continue
        spans.append((start, end))
    if len(spans) < 2:
        return None
    data_cells = {line[start:end].strip() for line in lines[1:] for start, end in spans}
    return None if any(map(_has_multiple_numbers, data_cells)) else spans


def _has_multiple_numbers(cell: str) -> bool:
    return len(_NUMBER.findall(cell)) > 1


def _split_at_spans(line: str, spans: list[_Span]) -> list[str]:
    """Return the cells at `spans`. If that would split or drop a word, split at wide gaps instead."""
    cells = [line[start:end].strip() for start, end in spans]
    has_all_words = " ".join(cells).split() == line.split()
    return cells if has_all_words else _WIDE_GAP.split(line.strip())


def _split_at_spaces(line: str, *, is_header: bool) -> list[str]:
    """Return the cells between wide gaps if there are enough, or else the words, with each name as one cell."""
    gap_separated_cells = _WIDE_GAP.split(line.strip())
    if len(gap_separated_cells) > 2 and not any(map(_has_multiple_numbers, gap_separated_cells)):
        return gap_separated_cells
    cells: list[str] = []
    previous_is_name = False
    for quoted_text, word in _QUOTED_TEXT_OR_WORD.findall(line):
        is_name = not is_header and bool(word) and not _NUMBER.fullmatch(word) and parse_status(word) is None
        if is_name and previous_is_name:
            cells[-1] += f" {word}"
        else:
            cells.append(word or quoted_text)
        previous_is_name = is_name
    return cells
