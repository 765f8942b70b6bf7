"""Markdown, from paragraphs and tables. tabulate draws the tables."""

import re
from collections.abc import Iterator
from itertools import chain, islice

lazy from tabulate import tabulate

from heptascore.output.batches import TABULATE_BATCH_ROW_COUNT, ByteChunks, split_into_batches
from heptascore.output.document import Document
from heptascore.output.escaping import MARKDOWN
from heptascore.output.table import Table
from heptascore.output.text_tables import TextColumn, iter_text_columns

# A column with a longer cell is not padded, since every row would grow to that length.
_MAX_PADDED_CELL_LENGTH = 100
_HEADER_LINE_COUNT = 2


def render_markdown(document: Document) -> ByteChunks:
    """Yield `document` in UTF-8."""
    header = document.header
    yield f"# {MARKDOWN(header.title)}\n".encode()
    tables = (block for block in document.blocks if isinstance(block, Table))
    batch_columns = iter_text_columns(chain.from_iterable(map(_split_table, tables)))
    for block in (header.summary, *document.blocks, header.footer):
        if isinstance(block, Table):
            yield f"\n**{MARKDOWN(block.title)}**\n\n".encode()
            yield from _iter_table_chunks(islice(batch_columns, len(_split_table(block))))
        elif block:
            yield f"\n{_escape_paragraph(block)}\n".encode()


def _escape_paragraph(text: str) -> str:
    """Escape `text`, including a leading name that would be parsed as a list item."""
    return re.sub(r"^(\d*)([-+=.)])", r"\1\\\2", MARKDOWN(text))


def _split_table(table: Table) -> list[Table]:
    """Return at least one batch. Each has its own column widths, which do not affect the rendered table."""
    return list(split_into_batches(table, TABULATE_BATCH_ROW_COUNT)) or [table]


def _iter_table_chunks(batches: Iterator[list[TextColumn]]) -> Iterator[bytes]:
    """Yield the `batches` of one table, with the header only once."""
    yield _format_table(next(batches)).encode()
    for columns in batches:
        body = _format_table(columns).split("\n", _HEADER_LINE_COUNT)[-1]
        yield body.encode()


def _format_table(columns: list[TextColumn]) -> str:
    cells_by_column = [_format_cells(column) for column in columns]
    text = tabulate(
        zip(*cells_by_column, strict=True),
        headers=[MARKDOWN(column.heading) for column in columns],
        tablefmt="pipe",
        colalign=list(map(_choose_alignment, columns, cells_by_column, strict=True)),
        disable_numparse=True,
    )
    return text + "\n"


def _choose_alignment(column: TextColumn, cells: list[str]) -> str | None:
    if column.is_right_aligned:
        return "right"
    if max(map(len, cells), default=0) > _MAX_PADDED_CELL_LENGTH:
        return None
    return "left"


def _format_cells(column: TextColumn) -> list[str]:
    """Return the escaped cells. A Markdown cell has one line, so its sub-lines follow in parentheses."""
    cells = []
    for text, *sub_lines in zip(*column.cell_lines, strict=True):
        details = ", ".join(filter(None, sub_lines))
        cells.append(f"{text} ({details})" if details else text)
    # Most columns have nothing to escape, and one test of the whole column shows that.
    column_text = " ".join(cells)
    return cells if MARKDOWN(column_text) == column_text else list(map(MARKDOWN, cells))
