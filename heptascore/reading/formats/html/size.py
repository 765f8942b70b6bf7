"""Check the size of a page by its markup, because the tree of a large page takes seconds and a gigabyte to build."""

import re

from heptascore import limits

MAX_SPAN = 1000
_COLUMN_SPAN = re.compile(rb"""colspan\s*=\s*["']?\s*(\d{1,6})""")


def enforce_page_limits(label: str, data: bytes) -> None:
    """Raise `HeptascoreError` if the page in `data` or one of its tables is too large."""
    limits.enforce_limit(label, len(data), limits.MAX_PAGE_BYTES, "bytes of HTML")
    markup = data.lower().replace(b"<th>", b"<td>").replace(b"<th ", b"<td ")
    limits.enforce_limit(label, markup.count(b"<tr"), limits.MAX_ROWS, "rows")
    cell_count = 0
    for table in markup.split(b"<table")[1:]:
        rows = table.partition(b"</table")[0].split(b"<tr")[1:]
        column_count = max((row.count(b"<td") for row in rows), default=0)
        limits.enforce_shape(label, len(rows), column_count)
        for row in filter(_COLUMN_SPAN.search, rows):
            spanned_count = sum(min(int(span), MAX_SPAN) - 1 for span in _COLUMN_SPAN.findall(row))
            column_count = max(column_count, row.count(b"<td") + spanned_count)
            limits.enforce_shape(label, len(rows), column_count)
        cell_count += len(rows) * column_count
        limits.enforce_limit(label, cell_count, limits.MAX_CELLS, "cells")
