"""Format rows in batches: a long table in parts, to bound memory and use every core, and short tables together."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from heptascore import arrays
from heptascore.arrays import StringArray
from heptascore.output.table import Table
from heptascore.threads import THREAD_COUNT, map_with_prefetch

type ByteChunks = Iterator[bytes | memoryview]
type RowFormatter = Callable[[Table], StringArray]  # returns a text for each row

# tabulate holds several copies of each cell, so it is given this many rows at a time.
TABULATE_BATCH_ROW_COUNT = 2_000
_ARROW_BATCH_ROW_COUNT = 25_000


def split_into_batches(table: Table, row_count: int) -> Iterator[Table]:
    """Yield consecutive slices of `table`, each of at most `row_count` rows."""
    for start in range(0, len(table), row_count):
        yield table.slice_rows(start, start + row_count)


def map_table_slices[Result](
    function: Callable[[Sequence[Table]], Iterable[Result]], tables: Sequence[Table]
) -> Iterator[Result]:
    """Yield a result for each of `tables`, in order.

    `function` receives all the tables that share their stored rows, as those from `Table.split_rows` do, and returns
    a result for each. That saves calls to Arrow, each of which costs far more than the cells of a short table.
    """
    storage_keys = [(id(table.columns), id(table.source_rows)) for table in tables]
    slices_by_key = defaultdict(list)
    for key, table in zip(storage_keys, tables, strict=True):
        slices_by_key[key].append(table)
    results_by_key = {}
    for key in storage_keys:
        if key not in results_by_key:
            results_by_key[key] = iter(function(slices_by_key[key]))
        yield next(results_by_key[key])


def format_in_batches(table: Table, format_rows: RowFormatter) -> Iterator[memoryview]:
    """Return an iterator over the bytes of the texts that `format_rows` returns for each batch of `table`, in order."""
    return map(arrays.get_string_bytes, _iter_formatted_batches(table, format_rows))


def _iter_formatted_batches(table: Table, format_rows: RowFormatter) -> Iterator[StringArray]:
    def format_batch(batch: Table) -> StringArray:
        return format_rows(batch.apply_order())

    batches = split_into_batches(table, _ARROW_BATCH_ROW_COUNT)
    return map_with_prefetch(format_batch, batches, len(table), prefetch_count=2 * THREAD_COUNT)


class RowReader:
    """The formatted rows of a table, which are read in order and in any number at a time."""

    def __init__(self, table: Table, format_rows: RowFormatter) -> None:
        self._batches = _iter_formatted_batches(table, format_rows)
        self._unread_rows = arrays.to_string_array([])

    def read_rows(self, row_count: int) -> ByteChunks:
        """Yield the bytes of the next `row_count` rows."""
        while row_count:
            if not len(self._unread_rows):
                self._unread_rows = next(self._batches)
            rows = self._unread_rows[:row_count]
            self._unread_rows = self._unread_rows[len(rows) :]
            row_count -= len(rows)
            yield arrays.get_string_bytes(rows)


def join_rows(columns: list[StringArray], *, prefix: str = "", separator: str = "", suffix: str) -> StringArray:
    """Return the text of every row: `prefix`, its cells in `columns` joined by `separator`, and `suffix`."""
    columns = columns.copy()
    if prefix:
        columns[0] = arrays.join_strings(prefix, columns[0])
    columns[-1] = arrays.join_strings(columns[-1], suffix)
    return arrays.join_strings(*columns, separator=separator)
