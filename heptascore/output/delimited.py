"""CSV and TSV, with numbers at full precision under the column keys."""

from heptascore import arrays
from heptascore.arrays import StringArray
from heptascore.output.batches import ByteChunks, format_in_batches, join_rows
from heptascore.output.escaping import create_delimited_escaper
from heptascore.output.table import Column, Table


def render_delimited(table: Table, delimiter: str) -> ByteChunks:
    """Yield a header line and one line for each row of `table`, in UTF-8."""
    escaper = create_delimited_escaper(delimiter)

    def format_cells(column: Column) -> StringArray:
        return escaper.escape_column(column.values) if column.is_text else arrays.cast_to_string(column.values)

    def format_rows(batch: Table) -> StringArray:
        return join_rows(list(map(format_cells, batch.columns)), separator=delimiter, suffix="\n")

    header = delimiter.join(escaper(column.key) for column in table.columns)
    yield f"{header}\n".encode()
    yield from format_in_batches(table, format_rows)
