"""Merge blocks of rows that each have a header into one table."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa

from heptascore import arrays
from heptascore.arrays import IntArray, StringArray
from heptascore.diagnostics.diagnostic import Severity
from heptascore.reading.dictionary_column import match_any_column
from heptascore.reading.headers import DECIMAL, ColumnSpec, HeaderResolver, find_mark_columns, find_role_columns
from heptascore.reading.labels import is_section_label
from heptascore.reading.normalization.column_association import associate_auxiliary_columns
from heptascore.reading.normalization.header_rows import merge_header_rows
from heptascore.reading.normalization.normalized_table import NormalizedTable
from heptascore.reading.raw_table import RawTable
from heptascore.reading.skipped_rows import define_skipped_rows_type, record_skipped_rows
from heptascore.rules.mark_parser import parse_status
from heptascore.text import normalize_key
from heptascore.threads import map_in_parallel

REPEATED_HEADER_ROWS = define_skipped_rows_type("repeated_header_rows", Severity.DETAIL, "repeated headers")


@dataclass
class _MergedColumn:
    heading: str
    spec: ColumnSpec
    values: dict[int, StringArray] = field(default_factory=dict)  # by block index


def split_corner_label(header: tuple[str, ...], resolver: HeaderResolver) -> tuple[str, tuple[str, ...]]:
    """Return the section label in the first cell of `header`, or "", and the header without it."""
    if header:
        text = header[0]
        is_heading = resolver.resolve_heading(text).is_known or resolver.apply_mapping(text) != text
        if not is_heading and is_section_label(text):
            return text, ("", *header[1:])
    return "", header


def merge_repeated_headers(table: NormalizedTable, resolver: HeaderResolver) -> NormalizedTable:
    """Return `table` without its repeated headers, with each block's cells in the columns that its header names."""
    header_rows = _find_repeated_headers(table, resolver)
    if not header_rows:
        return table
    record_skipped_rows(table.collector, REPEATED_HEADER_ROWS, table.body, np.array(header_rows))
    blocks, labels = _split_blocks(table.body, header_rows, resolver)
    block_specs = [associate_auxiliary_columns(block, resolver.resolve_header(block.header or ())) for block in blocks]
    if len(blocks) == 1:
        return replace(table, body=blocks[0], column_specs=block_specs[0], repeated_headers=labels)
    body, specs = merge_blocks(blocks, block_specs)
    codes_by_row: dict[int, tuple[str, ...]] = {}
    for block, each in zip(blocks, block_specs, strict=True):
        codes = tuple(dict.fromkeys(event_name.code for event_name in find_mark_columns(each).values()))
        codes_by_row |= dict.fromkeys(block.row_numbers.tolist(), codes)
    return replace(table, body=body, column_specs=specs, repeated_headers=labels, event_codes_by_row=codes_by_row)


def _find_repeated_headers(table: NormalizedTable, resolver: HeaderResolver) -> list[int]:
    """Return the indices of the header rows. Only rows with a heading in a column of marks are scored."""

    def is_heading(text: str) -> bool:
        if not text or DECIMAL.match(text) or text.isdigit() or parse_status(text):
            return False
        return resolver.resolve_heading(text).is_known

    body = table.body
    columns = list(find_mark_columns(table.column_specs)) or find_role_columns(table.column_specs, "mark")
    cells = map_in_parallel(body.encode_column, columns, len(body))
    candidates = np.flatnonzero(match_any_column(cells, is_heading, len(body)))
    rows = body.read_rows(candidates)
    return [index for index, row in zip(candidates.tolist(), rows, strict=True) if resolver.score_header_row(row)]


def _split_blocks(
    body: RawTable, header_rows: list[int], resolver: HeaderResolver
) -> tuple[list[RawTable], dict[int, str]]:
    """Return a table for each distinct header, and the corner label of each repeated header by row number."""
    first_header = body.header or ()
    row_ranges: dict[tuple[str, ...], list[IntArray]] = defaultdict(list)
    labels = {}
    header = first_header
    start = 0
    for header_row in header_rows:
        row_ranges[header].append(np.arange(start, header_row))
        header, header_height = merge_header_rows(body.take(slice(header_row, header_row + 2)).to_rows(), 0)
        label, header = split_corner_label(header, resolver)
        labels[int(body.row_numbers[header_row])] = label
        # A page may repeat only the upper of two header rows.
        if all(original.startswith(repeated) for original, repeated in zip(first_header, header, strict=True)):
            header = first_header
        start = header_row + header_height
    row_ranges[header].append(np.arange(start, len(body)))
    blocks = [replace(body.take(np.concatenate(ranges)), header=header) for header, ranges in row_ranges.items()]
    return blocks, labels


def merge_blocks(blocks: list[RawTable], block_specs: list[list[ColumnSpec]]) -> tuple[RawTable, list[ColumnSpec]]:
    """Return one table in file order, in which equivalent columns of the blocks are one column, and its specs."""
    merged_columns: dict[tuple[object, int], _MergedColumn] = {}
    for block_index, (block, specs) in enumerate(zip(blocks, block_specs, strict=True)):
        key_counts: Counter[object] = Counter()
        for heading, spec, values in zip(block.header or (), specs, block.columns, strict=True):
            key = spec.event_name._replace(table=None) if spec.event_name else spec.role or normalize_key(heading)
            key_counts[key] += 1
            merged_column = merged_columns.setdefault((key, key_counts[key]), _MergedColumn(heading, spec))
            merged_column.values[block_index] = arrays.cast_to_string(values)
    blank_columns = [arrays.create_blank_array(len(block)) for block in blocks]
    columns = [
        pa.concat_arrays([column.values.get(index, blank) for index, blank in enumerate(blank_columns)])
        for column in merged_columns.values()
    ]
    header = tuple(column.heading for column in merged_columns.values())
    row_numbers = np.concatenate([block.row_numbers for block in blocks])
    body = replace(blocks[0], columns=columns, row_numbers=row_numbers, header=header, widths=None, header_width=None)
    return body.take(np.argsort(row_numbers)), [column.spec for column in merged_columns.values()]
