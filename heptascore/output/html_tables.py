"""A table as HTML, with the classes and measurements that the style sheet needs to fit it to any width."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate, pairwise
from urllib.parse import quote

import numpy as np

from heptascore import arrays
from heptascore.arrays import StringArray
from heptascore.output.batches import ByteChunks, RowReader, join_rows, map_table_slices
from heptascore.output.escaping import HTML
from heptascore.output.html_widths import MAX_STICKY_COLUMN_COUNT, MIN_WRAP_WIDTH, format_table_style, measure_min_width
from heptascore.output.panels import count_label_columns
from heptascore.output.sort_keys import add_date_sort_keys
from heptascore.output.table import Column, Table

_WIDTH_SAMPLE_ROW_COUNT = 200


def render_tables(tables: Sequence[Table], *, caption: bool = True) -> Iterator[ByteChunks]:
    """Yield the UTF-8 chunks of each of `tables`. The caller must exhaust each table's chunks before the next one's.

    On a narrow screen each row wraps: its labels and total are on the first line, and its other cells are below.
    """
    return map_table_slices(partial(_render_slices, caption=caption), tables)


def _render_slices(slices: Sequence[Table], *, caption: bool) -> list[ByteChunks]:
    """Return the chunks of each of `slices`, which are tables with the same stored rows."""
    table, leading_count = _move_total_after_labels(slices[0])
    sample_orders = [each.row_indices[:_WIDTH_SAMPLE_ROW_COUNT] for each in slices]
    sample_columns = replace(table, order=np.concatenate(sample_orders)).apply_order().columns
    sample_bounds = list(pairwise(accumulate(map(len, sample_orders), initial=0)))
    widths_by_column = [_measure_slice_widths(column, sample_bounds) for column in sample_columns]

    class_attributes = []
    wrapped_indices = []
    for index, (column, widths) in enumerate(zip(sample_columns, widths_by_column, strict=True)):
        is_leading = index < leading_count
        is_long_text = not is_leading and not column.is_right_aligned and max(widths) >= MIN_WRAP_WIDTH
        class_attributes.append(_format_classes(column, is_leading=is_leading, is_long_text=is_long_text))
        if not is_leading and not is_long_text:
            wrapped_indices.append(index)
    container_class = "sheet wide" if len(sample_columns) > MAX_STICKY_COLUMN_COUNT else "sheet"
    header_cells = "".join(map(_format_header_cell, sample_columns, class_attributes, strict=True))

    all_rows = replace(
        table,
        columns=list(map(add_date_sort_keys, table.columns, sample_columns, strict=True)),
        order=np.concatenate([each.row_indices for each in slices]),
    )
    row_reader = RowReader(all_rows, lambda batch: _format_rows(batch, class_attributes))

    def render_slice(table_slice: Table, widths: Sequence[float]) -> ByteChunks:
        yield f'<div class="{container_class}" style="{format_table_style(widths, wrapped_indices)}">'.encode()
        yield _format_table_start(table_slice, header_cells, caption=caption).encode()
        yield from row_reader.read_rows(len(table_slice))
        yield b"</tbody>\n</table></div>\n"

    return list(map(render_slice, slices, zip(*widths_by_column, strict=True), strict=True))


def _measure_slice_widths(column: Column, row_bounds: Sequence[tuple[int, int]]) -> list[float]:
    """Return the least width of `column` within each (start, stop) of `row_bounds`."""
    cell_lines = column.to_cell_lines()
    return [measure_min_width(column, [line[start:stop] for line in cell_lines]) for start, stop in row_bounds]


def _format_table_start(table: Table, header_cells: str, *, caption: bool) -> str:
    """Return the markup that precedes the first row of `table`."""
    group_attribute = f' data-group="{HTML(table.group)}"' if table.group else ""
    caption_element = f"<caption>{HTML(table.title)}</caption>" if caption else ""
    # The style sheet prints this in the table's header, which is repeated on every sheet of paper.
    if printed_title := table.title if caption else table.group:
        header_cells = header_cells.replace("<th ", f'<th data-title="{HTML(printed_title)}" ', 1)
    return f"<table{group_attribute}>{caption_element}\n<thead><tr>{header_cells}</tr></thead>\n<tbody>\n"


def _move_total_after_labels(table: Table) -> tuple[Table, int]:
    """Return `table` with its total beside the name, and the number of columns on the first line of a wrapped row."""
    label_count = count_label_columns(column.is_right_aligned for column in table.columns)
    if "total" not in table or table.columns[label_count - 1].key not in ("athlete", "club"):
        return table, label_count
    columns = list(table.drop_columns("total").columns)
    columns.insert(label_count, table["total"])
    return replace(table, columns=columns), label_count + 1


def _format_classes(column: Column, *, is_leading: bool, is_long_text: bool) -> str:
    classes = []
    if column.is_right_aligned:
        classes.append("n")
    if is_leading:
        classes.append("lead")
    if is_long_text:
        classes.append("long")
    if column.key == "total":
        classes.append("total")
    return " ".join(classes)


def _format_header_cell(column: Column, classes: str) -> str:
    keys = " ".join(quote(member.key) for member in (column, *column.subcolumns))
    best_end = "low" if column.is_lower_better or not column.is_right_aligned else "high"
    return f'<th scope="col" class="{classes}" data-keys="{keys}" data-best="{best_end}">{HTML(column.heading)}</th>'


def _format_rows(batch: Table, class_attributes: list[str]) -> StringArray:
    cells = list(map(_format_cells, batch.columns, class_attributes, strict=True))
    if batch.source_rows is None or "athlete" not in batch:
        return join_rows(cells, prefix="<tr>", suffix="</tr>\n")
    row_numbers = arrays.cast_to_string(arrays.to_arrow(batch.source_rows))
    return join_rows([row_numbers, arrays.join_strings('">', *cells)], prefix='<tr data-who="', suffix="</tr>\n")


def _format_cells(column: Column, classes: str) -> StringArray:
    if column.key == "athlete":
        tag_prefix = f'<th scope="row" class="{classes}"'
        end_tag = "</th>"
    else:
        tag_prefix = f'<td class="{classes}"'
        end_tag = "</td>"
    parts: list[StringArray | str]
    if column.sort_keys is None:
        parts = [f"{tag_prefix}>"]
    else:
        parts = [f'{tag_prefix} data-sort="', arrays.cast_to_string(column.sort_keys), '">']
    parts.append(HTML.escape_column(column.format_values()))
    # Below a number each subcolumn has its own line. Below a text they share one.
    separator = "<br>" if column.is_right_aligned else " "
    if column.subcolumns and not column.is_right_aligned:
        parts.append("<br>")
    for subcolumn in column.subcolumns:
        parts += [separator, *_format_subcolumn(subcolumn)]
    return arrays.join_strings(*parts, end_tag)


def _format_subcolumn(subcolumn: Column) -> list[StringArray | str]:
    """Return the parts of a `<small>` element, in which `<data>` separates the value from its template's text.

    A missing value also has an element, since the HTML reader identifies a subcolumn by its index.
    """
    prefix, _, suffix = map(HTML, subcolumn.template.partition("{}"))
    texts = HTML.escape_column(subcolumn.format_values())
    if prefix or suffix:
        texts = arrays.join_strings(f"{prefix}<data>", texts, f"</data>{suffix}")
    start_tag = '<small class="alert">' if subcolumn.is_highlighted else "<small>"
    return [start_tag, arrays.take(texts, np.arange(len(texts)), subcolumn.is_missing), "</small>"]
