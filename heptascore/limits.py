"""Size limits, which are checked before the memory is allocated. docs/input.md lists them."""

from heptascore.errors import HeptascoreError

MAX_FILE_BYTES = 250_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_PAGE_BYTES = 50_000_000
# Longer text must be a table.
MAX_FREE_TEXT_BYTES = 5_000_000
MAX_PDF_PAGES = 1_000
# For a contest file or a lookup table.
MAX_SETTINGS_BYTES = 100_000
MAX_ROWS = 2_000_000
# Objects and lists at any depth, which can be counted without parsing.
MAX_JSON_CONTAINERS = 2_000_000
MAX_COLUMNS = 5_000
MAX_CELLS = 50_000_000
# A worksheet's used range may exceed `MAX_SPARSE_CELLS` only if it is stored in `MIN_BYTES_PER_CELL` or more per cell.
MAX_SPARSE_CELLS = 3_000_000
MIN_BYTES_PER_CELL = 5
MAX_ROWS_TIMES_RESAMPLES = 100_000_000
MAX_RESAMPLES = 1_000_000
# The exact `nonnegative` method searches every subset of the events, so its time is exponential in their number.
MAX_EVENTS = 14
# The browser application opens a larger meet read-only.
MAX_SHEET_ROWS = 500
MAX_SHEETS = 40


def enforce_limit(source_label: str, size: int, limit: int, unit: str) -> None:
    """Raise `HeptascoreError` if `size` exceeds `limit`. `source_label` and the plural `unit` are for the message."""
    if size > limit:
        raise HeptascoreError(
            f"{source_label} is too large: over the limit of {limit:,} {unit}. Cut it down to the part you need."
        )


def enforce_shape(source_label: str, row_count: int, column_count: int) -> None:
    """Raise `HeptascoreError` if a table has too many rows, columns or cells."""
    enforce_limit(source_label, row_count, MAX_ROWS, "rows")
    enforce_limit(source_label, column_count, MAX_COLUMNS, "columns")
    enforce_limit(source_label, row_count * column_count, MAX_CELLS, "cells")
