"""JSON and JSON Lines that contain a list of rows."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any
lazy import json

from heptascore import arrays, limits
from heptascore.cell_values import format_cell_value
from heptascore.errors import HeptascoreError
from heptascore.reading.formats.dataframes import build_table_from_columns
from heptascore.reading.formats.opentrack import read_opentrack
from heptascore.reading.labels import is_instruction
from heptascore.reading.raw_table import RawTable

_EXAMPLE_JSON = '[{"athlete": "Ana", "HJ": 1.80}]'
_MAX_NOTE_COUNT = 100
_RECORD_END = re.compile(r"\}(?=[ \t]*\n\s*\S)")


def read_json_rows(label: str, data: bytes) -> list[RawTable] | None:
    """Return the tables in `data`, or None if it is not JSON. Nested objects are flattened into columns."""
    if not re.match(rb"""\s*(\[\s*[\[{\]]|\{\s*["}])""", data):
        return None
    object_count = data.count(b"{")
    _enforce_size(label, data, object_count)
    try:
        document = _parse_json(label, data.decode(), object_count)
        if tables := read_opentrack(label, document):
            return tables
        records = [_flatten_record(record) for record in _find_records(label, document)]
    except json.JSONDecodeError as error:
        raise HeptascoreError(f"{label} is not valid JSON: {error}.") from None
    except RecursionError:
        raise HeptascoreError(
            f"{label} is nested too deeply to be a table. It must hold one list of rows, such as {_EXAMPLE_JSON}."
        ) from None
    header = list(dict.fromkeys(key for record in records for key in record))
    limits.enforce_shape(label, len(records), len(header))
    columns = [arrays.to_string_array([format_cell_value(record.get(key)) for record in records]) for key in header]
    return [replace(build_table_from_columns(label, header, columns), notes=_read_notes(document))]


def _read_notes(document: object) -> tuple[str, ...]:
    """Return the texts beside the list of rows, such as a title, and the key of each true member."""
    # The notices in JSON that heptascore wrote describe marks that already show their effect.
    if not isinstance(document, dict) or "notices" in document or all(map(_is_column, document.values())):
        return ()
    notes = []
    for key, value in _iter_leaf_items(document):
        items = value[:_MAX_NOTE_COUNT] if isinstance(value, list) else [key if value is True else value]
        notes += [item for item in items if isinstance(item, str) and not is_instruction(item)]
    return tuple(notes)


def _enforce_size(label: str, data: bytes, object_count: int) -> None:
    """Check the limits by counting punctuation, because parsing takes ten times the memory of `data`."""
    limits.enforce_limit(label, object_count + data.count(b"["), limits.MAX_JSON_CONTAINERS, "JSON objects and lists")
    limits.enforce_limit(label, data.count(b","), limits.MAX_CELLS, "cells")
    mean_key_count = data.count(b'":') // max(object_count, 1)
    limits.enforce_limit(label, mean_key_count, limits.MAX_COLUMNS, "columns")


def _parse_json(label: str, text: str, object_count: int) -> object:
    """Return the value of `text`. Numbers remain strings, so no digit is lost in a conversion to float."""
    is_json_lines = re.match(r"\s*\{.*\}[ \t]*\n\s*\{", text)
    if is_json_lines:
        # The line breaks stay, so that a syntax error has the line number of the file.
        text = f"[{_RECORD_END.sub(r'\g<0>,', text)}]"
    keys: set[str] = set()

    def enforce_key_limit(json_object: dict[str, Any]) -> dict[str, Any]:
        if not keys.issuperset(json_object):
            keys.update(json_object)
            limits.enforce_shape(label, object_count, len(keys))
        return json_object

    return json.loads(text, parse_float=str, parse_int=str, object_hook=enforce_key_limit)


def _find_records(label: str, document: object) -> list[dict[str, Any]]:
    """Return the rows: `document`, its `athletes` member, its transposed columns, or its only list of objects."""
    if not isinstance(document, dict):
        candidates = [document]
    elif "athletes" in document:
        candidates = [document["athletes"]]
    elif len(document) > 1 and all(map(_is_column, document.values())):
        candidates = [_transpose_columns(document)]
    else:
        candidates = list(document.values())
    record_lists = [value for value in candidates if isinstance(value, list) and set(map(type, value)) == {dict}]
    if len(record_lists) != 1:
        raise HeptascoreError(
            f"{label} is JSON that is empty or nested, so it is not a table. "
            f"It must hold one list of rows, such as {_EXAMPLE_JSON}."
        )
    return record_lists[0]


def _is_column(value: object) -> bool:
    cells = value.values() if isinstance(value, dict) else value
    return isinstance(cells, Collection) and not isinstance(cells, str) and not {dict, list} & set(map(type, cells))


def _transpose_columns(columns: dict[str, Any]) -> list[dict[str, Any]]:
    """Return the rows of `columns`. Each is a list, or an object by row name as pandas writes it by default."""
    records: dict[object, dict[str, Any]] = {}
    for heading, cells in columns.items():
        has_row_names = isinstance(cells, dict)
        for key, cell in cells.items() if has_row_names else enumerate(cells):
            records.setdefault(key, {"": key} if has_row_names else {})[heading] = cell
    return list(records.values())


def _flatten_record(record: dict[str, Any]) -> dict[str, Any]:
    has_nested_object = dict in map(type, record.values())
    return dict(_iter_leaf_items(record)) if has_nested_object else record


def _iter_leaf_items(record: dict[str, Any], key_prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _iter_leaf_items(value, f"{key_prefix}{key} ")
        else:
            yield key_prefix + key, value
