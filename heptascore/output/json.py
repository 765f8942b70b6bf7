"""JSON, with numbers at full precision under the column keys."""

import math
from typing import Any

import numpy as np

from heptascore import arrays
from heptascore.arrays import StringArray
from heptascore.output.batches import ByteChunks, format_in_batches, join_rows
from heptascore.output.escaping import JSON, encode_json
from heptascore.output.table import Column, Table


def render_json(fields: dict[str, Any]) -> ByteChunks:
    """Yield `fields` as one object, in UTF-8. A `Table` value becomes an array with one row object on each line."""
    for index, (key, value) in enumerate(fields.items()):
        separator = "{" if index == 0 else ","
        yield f"{separator}\n  {encode_json(key)}: ".encode()
        if isinstance(value, Table):
            yield from _render_array(value)
        else:
            text = encode_json(_replace_non_finite(value), indent=2)
            yield text.replace("\n", "\n  ").encode()
    yield b"\n}\n"


def _render_array(table: Table) -> ByteChunks:
    yield b"["
    for batch_index, chunk in enumerate(format_in_batches(table, _format_rows)):
        # Every row starts with a comma, which the first one must not have.
        yield chunk[1:] if batch_index == 0 else chunk
    yield b"\n  ]"


def _format_rows(batch: Table) -> StringArray:
    members = [arrays.join_strings(f"{encode_json(column.key)}: ", _format_values(column)) for column in batch.columns]
    return join_rows(members, prefix=",\n    {", separator=", ", suffix="}")


def _format_values(column: Column) -> StringArray:
    """Return each value of `column` as a JSON literal."""
    if column.is_text:
        literals = arrays.join_strings('"', JSON.escape_column(column.values), '"')
    else:
        literals = arrays.cast_to_string(column.values)
    nullable_literals = arrays.take(literals, np.arange(len(literals)), column.is_missing)
    return arrays.fill_null(nullable_literals, "null")


def _replace_non_finite(value: Any) -> Any:
    """Return `value` with None for each NaN or infinity in it, since JSON has neither."""
    if isinstance(value, dict):
        return {key: _replace_non_finite(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_replace_non_finite(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value
