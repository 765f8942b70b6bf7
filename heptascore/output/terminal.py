"""Paragraphs and tables that fit 100 terminal columns.

tabulate pads and aligns the cells. This module decides where text wraps and which columns share a panel.
"""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import batched, chain, zip_longest

from tabulate import SEPARATING_LINE, DataRow, Line, TableFormat, tabulate
from wcwidth import ljust, rjust, wcswidth, wrap

from heptascore.output.batches import TABULATE_BATCH_ROW_COUNT
from heptascore.output.panels import split_into_panels
from heptascore.output.table import Block, Table
from heptascore.output.text_tables import TextColumn, iter_text_columns
from heptascore.text import replace_control_characters

WIDTH = 100
_COLUMN_GAP = "  "
# A column's width includes the gap after it, which the last column does not print.
_MAX_PANEL_WIDTH = WIDTH + len(_COLUMN_GAP)
_MIN_WRAP_WIDTH = 16
# tabulate's "simple" format, without the rules that it draws above and below a table that has no `headers`.
_TABLE_FORMAT = TableFormat(
    lineabove=None,
    linebelowheader=Line("", "-", _COLUMN_GAP, ""),
    linebetweenrows=None,
    linebelow=None,
    headerrow=None,
    datarow=DataRow("", _COLUMN_GAP, ""),
    padding=0,
    with_header_hide=None,
)


class _TerminalColumn:
    """A column's text and the width at which it wraps.

    Control characters are replaced, so tabulate never receives an ANSI code, a line break or `SEPARATING_LINE`.
    """

    def __init__(self, column: TextColumn) -> None:
        self.is_right_aligned = column.is_right_aligned
        self._lines = [
            [text if text.isprintable() else replace_control_characters(text) for text in line]
            for line in column.cell_lines
        ]
        self._max_cell_width = max(map(wcswidth, chain.from_iterable(self._lines)), default=0)
        self._heading_lines = [replace_control_characters(column.heading)]
        if self.is_right_aligned:
            self._heading_lines = _split_heading(self._heading_lines[0], self._max_cell_width)
        self.text_width = max(self._max_cell_width, *map(wcswidth, self._heading_lines))

    @property
    def width(self) -> int:
        return self.text_width + len(_COLUMN_GAP)

    def get_heading_lines(self) -> list[str]:
        """Return the heading at `text_width`, which sets the same column width in every batch."""
        justify = rjust if self.is_right_aligned else ljust
        return [justify(line, self.text_width) for line in self._wrap_lines(self._heading_lines)]

    def iter_cells(self) -> Iterator[Sequence[str]]:
        """Return an iterator over the rows' cells, each as its lines of text."""
        cells = zip(*self._lines, strict=True)
        if self._max_cell_width <= self.text_width:
            return cells
        return map(self._wrap_lines, cells)

    def _wrap_lines(self, lines: Sequence[str]) -> list[str]:
        wrapped_lines = []
        for line in lines:
            if wcswidth(line) <= self.text_width:
                wrapped_lines.append(line)
            else:
                wrapped_lines += _wrap_text(line, self.text_width)
        return wrapped_lines


def render_text(blocks: Sequence[Block]) -> str:
    """Return the paragraphs and tables in `blocks`, separated by blank lines."""
    table_columns = iter_text_columns(block for block in blocks if isinstance(block, Table))
    sections = []
    for block in blocks:
        if isinstance(block, str):
            sections.append(_format_paragraph(block))
        else:
            sections.append(_format_paragraph(block.title))
            sections += map(_format_panel, _build_panels(next(table_columns)))
    return "\n\n".join(filter(None, sections)) + "\n"


def _wrap_text(text: str, width: int) -> list[str]:
    """Wrap `text` at `width` terminal columns.

    tabulate's `maxcolwidths` is not used: it converts the text "False" to "True", and drops a cell's blank lines.
    """
    if text.isascii():
        # The same result as wcwidth's, in less time.
        return textwrap.wrap(text, width, break_on_hyphens=False)
    return wrap(text, width, break_on_hyphens=False)


def _format_paragraph(text: str) -> str:
    return "\n".join(_wrap_text(replace_control_characters(text), WIDTH))


def _split_heading(heading: str, cell_width: int) -> list[str]:
    """Return `heading` on two lines if it has several words and is wider than `cell_width`."""
    words = heading.split()
    if len(words) < 2:
        return [heading]
    *first_lines, last_line = _wrap_text(heading, max(cell_width, 1, *map(wcswidth, words)))
    if not first_lines:
        return [last_line]
    return [" ".join(first_lines), last_line]


def _build_panels(table_columns: Sequence[TextColumn]) -> Iterator[list[_TerminalColumn]]:
    """Narrow the widest text columns until the table fits, then split it if it is still too wide."""
    columns = list(map(_TerminalColumn, table_columns))
    text_columns = [column for column in columns if not column.is_right_aligned]
    while text_columns and sum(column.width for column in columns) > _MAX_PANEL_WIDTH:
        widest = max(text_columns, key=lambda column: column.text_width)
        if widest.text_width <= _MIN_WRAP_WIDTH:
            break
        widest.text_width = min(widest.text_width - 1, WIDTH - len(_COLUMN_GAP))
    return split_into_panels(columns, _MAX_PANEL_WIDTH)


def _format_panel(columns: list[_TerminalColumn]) -> str:
    # The headings are passed as rows, because tabulate widens each of its `headers` by two spaces.
    reversed_headings = [reversed(column.get_heading_lines()) for column in columns]
    heading_rows = list(zip_longest(*reversed_headings, fillvalue=""))[::-1]
    alignments = ["right" if column.is_right_aligned else "left" for column in columns]

    def format_lines(rows: Sequence[Sequence[str]]) -> list[str]:
        text = tabulate(
            [*heading_rows, SEPARATING_LINE, *rows],
            tablefmt=_TABLE_FORMAT,
            colalign=alignments,
            disable_numparse=True,
            preserve_whitespace=True,
        )
        return text.split("\n")

    batches = batched(_iter_body_rows(columns), TABULATE_BATCH_ROW_COUNT, strict=False)
    lines = format_lines(next(batches, ()))
    header_line_count = len(heading_rows) + 1
    for batch in batches:
        lines += format_lines(batch)[header_line_count:]
    return "\n".join(lines)


def _iter_body_rows(columns: list[_TerminalColumn]) -> Iterator[Sequence[str]]:
    """Yield one row for each printed line, omitting a line that is blank in every column."""
    for cells in zip(*(column.iter_cells() for column in columns), strict=True):
        yield from filter(any, zip_longest(*cells, fillvalue=""))
