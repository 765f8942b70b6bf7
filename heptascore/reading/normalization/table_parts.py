"""Join the tables that are parts of one competition."""

from collections.abc import Sequence
from dataclasses import replace

from heptascore.diagnostics.collector import DiagnosticCollector
from heptascore.diagnostics.diagnostic import SAME_AS_MESSAGE, DiagnosticType, Severity
from heptascore.diagnostics.phrases import ItemList, Phrase
from heptascore.reading.normalization.normalized_table import NormalizedTable, TitleLine
from heptascore.reading.normalization.part_matching import group_table_parts
from heptascore.reading.normalization.repeated_headers import merge_blocks
from heptascore.text import format_list
lazy from heptascore.reading.annotation.part_notes import find_parts_without_timing_note
lazy from heptascore.reading.joining.titles import remove_part_label

JOINED_PARTS = DiagnosticType(
    "joined_parts",
    Severity.WARNING,
    "Scored as one competition: {parts}.",
    hint="If they are separate competitions, give each its own heading, or choose one with {option.sheet}.",
    published=SAME_AS_MESSAGE,
)


def join_table_parts(tables: Sequence[NormalizedTable]) -> list[NormalizedTable]:
    """Return one table for each competition in `tables`."""
    return [parts[0] if len(parts) == 1 else _join_parts(parts) for parts in group_table_parts(tables)]


def _join_parts(parts: list[NormalizedTable]) -> NormalizedTable:
    """Return the rows of `parts` as one table.

    Row numbers must be unique, so each part adds a multiple of a power of ten: row 203 is row 3 of the third part. The
    label of the table and a notice state the offsets.
    """
    last_row_number = max(int(part.body.row_numbers.max(initial=0)) for part in parts)
    stride = 10 ** (len(str(last_row_number)) + 1)
    parts = [_offset_row_numbers(part, index * stride) for index, part in enumerate(parts)]
    descriptions = [_describe_part(parts, index, index * stride) for index in range(len(parts))]
    collector = DiagnosticCollector()
    collector.add(JOINED_PARTS.create(group=0, parts=ItemList(descriptions, max_count=len(parts))))
    for part in parts:
        collector.extend(part.collector)
    body, column_specs = merge_blocks([part.body for part in parts], [list(part.column_specs) for part in parts])
    body = replace(
        body,
        label=format_list([body.label, *map(str, descriptions[1:])], max_count=len(parts)),
        name=_build_joined_name(parts),
        notes=tuple(dict.fromkeys(note for part in parts for note in part.body.notes)),
        part_start_numbers=tuple(index * stride for index in range(len(parts))),
        parts_without_timing_note=find_parts_without_timing_note(parts),
        filtered_rows=frozenset(number for part in parts for number in part.body.filtered_rows),
        comments=tuple(comment for part in parts for comment in part.body.comments),
    )
    title_lines = [
        TitleLine(remove_part_label(line.text), remove_part_label(line.title))
        for part in parts
        for line in part.title_lines
    ]
    repeated_headers = {number: label for part in parts for number, label in part.repeated_headers.items()}
    distinct_title_lines = [line for line in dict.fromkeys(title_lines) if line.text]
    return NormalizedTable(body, column_specs, distinct_title_lines, collector, repeated_headers)


def _offset_row_numbers(table: NormalizedTable, offset: int) -> NormalizedTable:
    body = replace(
        table.body,
        row_numbers=table.body.row_numbers + offset,
        filtered_rows=frozenset(number + offset for number in table.body.filtered_rows),
        comments=tuple((number + offset, text) for number, text in table.body.comments),
    )
    collector = replace(
        table.collector,
        cell_errors=[replace(each, row_numbers=each.row_numbers + offset) for each in table.collector.cell_errors],
        cell_warnings=[replace(each, row_numbers=each.row_numbers + offset) for each in table.collector.cell_warnings],
    )
    repeated_headers = {number + offset: label for number, label in table.repeated_headers.items()}
    return replace(table, body=body, collector=collector, repeated_headers=repeated_headers)


def _describe_part(parts: list[NormalizedTable], index: int, offset: int) -> Phrase:
    name = parts[index].body.name
    if index == 0:
        return Phrase("{name:quoted}", name=name)
    if name == parts[0].body.name:
        return Phrase("table {number} under it (its rows are numbered from {row})", number=index + 1, row=offset + 1)
    return Phrase("{name:quoted} (its rows are numbered from {row})", name=name, row=offset + 1)


def _build_joined_name(parts: list[NormalizedTable]) -> str:
    """Return the name that `parts` share, or else the nearest heading above them, or else a list of their names."""
    body = parts[0].body
    headings = body.context.headings if body.context else ()
    shared_names = filter(None, map(remove_part_label, [body.name, *reversed(headings)]))
    # Without the last word, the B of "Pool B" would be read as boys after a class in the title.
    return next(shared_names, "") or f"{format_list(part.body.name for part in parts)} joined"
