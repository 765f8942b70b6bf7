"""A LaTeX fragment for `\\input`. Its tables fit an article's page, and its layout needs no package."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, zip_longest

from heptascore.output.batches import ByteChunks
from heptascore.output.document import Document
from heptascore.output.escaping import LATEX
from heptascore.output.panels import split_into_panels
from heptascore.output.table import Table
from heptascore.output.text_tables import TextColumn, iter_text_columns

# Character sets, each with the comment for a document that it covers. The first that matches is used.
# DejaVu is scaled to the width of TeX's default font.
_PREAMBLE_COMMENTS = (
    ("[ -~¡£§©°±´¿-ÏÑ-Ýß-ïñ-ýĆćČčŁłŃńŒœŘřŚśŠšŹ-ž–—‘’“”…]", "Needs no package."),
    ("[ -~¡-ĥĨ-ķĹ-ľŁ-ňŊ-ťŨ-žȘ-ț–—‘’“”„…]", r"Preamble: \usepackage[T1]{fontenc}"),
    (
        "[^⺀-힣]",
        r"Compile with lualatex or xelatex. Preamble: \usepackage{fontspec}\setmainfont{DejaVu Serif}[Scale=0.85]",
    ),
    (".", r"Compile with lualatex or xelatex. Preamble: \usepackage{fontspec}\setmainfont{Noto Sans CJK SC}"),
)
# In points: the text area of the standard article class, less a heading.
_PAGE_WIDTH = 345
_PAGE_HEIGHT = 430
# The font sizes to try, each with the points in its em. TeX's smaller fonts are relatively wider.
_EM_POINTS_BY_FONT_SIZE = {10: 9.3, 9: 8.5, 8: 7.7, 7: 7.1, 6: 6.5}
_MIN_FONT_SIZE = min(_EM_POINTS_BY_FONT_SIZE)
_LINE_SPACING = 1.25
# Other widths are in ems.
_CHARACTER_WIDTH = 0.6
_CELL_PADDING = 0.3  # on each side
_MIN_WRAP_WIDTH = 7
_NARROW_CHARACTER = re.compile(r"[.:, il()]")
_WIDE_CHARACTER = re.compile("[A-Zmw%+А-Я⺀-힣]")
_TEXT_CACHE_SIZE = 16_384


def render_latex(document: Document) -> ByteChunks:
    """Yield `document` in UTF-8, after a comment that states the packages and the engine that it needs."""
    header = document.header
    parts = [f"\\noindent{{\\large\\bfseries {LATEX(header.title)}\\par}}\\smallskip\n\n"]
    table_columns = iter_text_columns(block for block in document.blocks if isinstance(block, Table))
    for block in (header.summary, *document.blocks):
        if isinstance(block, Table):
            parts += _format_table(block.title, next(table_columns))
        elif block:
            parts.append(f"\\noindent {LATEX(block)}\\par\\medskip\n\n")
    parts.append(f"\\noindent{{\\footnotesize {LATEX(header.footer)}\\par}}\n")
    body = "".join(parts)
    yield f"% {_choose_preamble_comment(body)}\n{{\\raggedright\n{body}}}\n".encode()


def _choose_preamble_comment(body: str) -> str:
    characters = "".join(set(body) - {"\n"})
    return next(comment for pattern, comment in _PREAMBLE_COMMENTS if re.fullmatch(f"{pattern}*", characters))


class _LatexColumn:
    """A column's text and its widths in ems. Only a left-aligned column wraps, and never within a word."""

    def __init__(self, column: TextColumn) -> None:
        self.is_right_aligned = column.is_right_aligned
        self.cells = list(zip(*column.cell_lines, strict=True))
        self.heading_lines = column.heading.split() if column.is_right_aligned else [column.heading]
        texts = set(chain(self.heading_lines, *column.cell_lines))
        self.unwrapped_text_width = max(map(_estimate_text_width, texts))
        min_text_width = self.unwrapped_text_width
        if not self.is_right_aligned:
            word_width = max((_estimate_text_width(word) for text in texts for word in text.split()), default=0)
            min_text_width = min(min_text_width, max(word_width, _MIN_WRAP_WIDTH))
        # The least width, with padding.
        self.width = 2 * _CELL_PADDING + min_text_width


@lru_cache(_TEXT_CACHE_SIZE)
def _estimate_text_width(text: str) -> float:
    narrow_count = len(_NARROW_CHARACTER.findall(text))
    wide_count = len(_WIDE_CHARACTER.findall(text))
    return _CHARACTER_WIDTH * (len(text) - narrow_count / 2 + wide_count / 2)


def _format_table(title: str, table_columns: Sequence[TextColumn]) -> Iterator[str]:
    """Yield a table in the largest font that fits. Columns that do not fit in the smallest go in further tables."""
    max_panel_width = _PAGE_WIDTH / _EM_POINTS_BY_FONT_SIZE[_MIN_FONT_SIZE]
    for columns in split_into_panels(list(map(_LatexColumn, table_columns)), max_panel_width):
        font_size = _choose_font_size(columns)
        text_widths = _allocate_text_widths(columns, _PAGE_WIDTH / _EM_POINTS_BY_FONT_SIZE[font_size])
        yield from _format_pages(title, columns, text_widths, font_size)


def _choose_font_size(columns: list[_LatexColumn]) -> int:
    min_width = sum(column.width for column in columns)
    for font_size, em_points in _EM_POINTS_BY_FONT_SIZE.items():
        if min_width * em_points <= _PAGE_WIDTH:
            return font_size
    return _MIN_FONT_SIZE


def _allocate_text_widths(columns: list[_LatexColumn], page_width: float) -> list[float]:
    """Return each column's text width. Spare width is divided in proportion to what each needs to avoid wrapping."""
    min_width = sum(column.width for column in columns)
    unwrapped_width = sum(column.unwrapped_text_width + 2 * _CELL_PADDING for column in columns)
    spare_width = max(page_width - min_width, 0)
    fraction = min(spare_width / max(unwrapped_width - min_width, _CHARACTER_WIDTH), 1)
    return [
        (column.width - 2 * _CELL_PADDING) * (1 - fraction) + column.unwrapped_text_width * fraction
        for column in columns
    ]


def _format_pages(title: str, columns: list[_LatexColumn], text_widths: list[float], font_size: int) -> Iterator[str]:
    """Yield a `tabular` for each page, so that every page has the headings."""
    column_specs = "".join(
        "r" if column.is_right_aligned else f"p{{{width * _EM_POINTS_BY_FONT_SIZE[font_size]:.1f}pt}}"
        for column, width in zip(columns, text_widths, strict=True)
    )
    header_line_count = max(len(column.heading_lines) for column in columns)
    header_cells = [[""] * (header_line_count - len(column.heading_lines)) + column.heading_lines for column in columns]
    header_row = _format_row(columns, header_cells)
    for page_index, rows in enumerate(_split_into_pages(columns, text_widths, font_size, header_line_count)):
        title_suffix = ", continued" if page_index else ""
        yield (
            f"\\noindent\\textbf{{{LATEX(title)}{title_suffix}}}\\par\\nopagebreak\\smallskip\n"
            f"{{\\fontsize{{{font_size}}}{{{font_size * _LINE_SPACING:g}}}\\selectfont"
            f"\\setlength{{\\tabcolsep}}{{{_CELL_PADDING * font_size:g}pt}}%\n"
            f"\\noindent\\begin{{tabular}}{{{column_specs}}}\n\\hline\n{header_row}\\hline\n{''.join(rows)}\\hline\n"
            "\\end{tabular}\\par}\\medskip\n\n"
        )


def _split_into_pages(
    columns: list[_LatexColumn], text_widths: list[float], font_size: int, header_line_count: int
) -> Iterator[list[str]]:
    """Yield the formatted rows of each page. A table without rows has one empty page."""
    rows: list[str] = []
    body_line_count = 0
    for cells in zip(*(column.cells for column in columns), strict=True):
        row_line_count = _count_printed_lines(cells, text_widths)
        required_height = (header_line_count + body_line_count + row_line_count) * font_size * _LINE_SPACING
        if body_line_count and required_height > _PAGE_HEIGHT:
            yield rows
            rows = []
            body_line_count = 0
        rows.append(_format_row(columns, cells))
        body_line_count += row_line_count
    yield rows


def _count_printed_lines(cells: Sequence[Sequence[str]], text_widths: list[float]) -> int:
    """Return the estimated height of a row in lines, after wrapping."""
    line_count = 0
    for texts in zip_longest(*cells, fillvalue=""):
        # The tolerance keeps a text that exactly fills its column on one line.
        line_count += max(
            math.ceil(_estimate_text_width(text) / width - 0.01) for text, width in zip(texts, text_widths, strict=True)
        )
    return line_count


def _format_row(columns: list[_LatexColumn], cells: Sequence[Sequence[str]]) -> str:
    """Return one `tabular` row for each line of `cells` that is not blank."""
    alignments = [column.is_right_aligned for column in columns]
    lines = []
    for texts in filter(any, zip_longest(*cells, fillvalue="")):
        # `\raggedright` redefines the `\\` that would end the row.
        lines.append(" & ".join(map(_format_cell, texts, alignments, strict=True)) + " \\tabularnewline\n")
    return "".join(lines)


@lru_cache(_TEXT_CACHE_SIZE)
def _format_cell(text: str, is_right_aligned: bool) -> str:
    if is_right_aligned or not text:
        return LATEX(text)
    return f"\\raggedright {LATEX(text)}"
