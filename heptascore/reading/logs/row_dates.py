"""Find the date of any source row of a performance, whose `date` detail is only that of its first row."""

import numpy as np

from heptascore import arrays
from heptascore.dates import parse_date_candidates
from heptascore.reading.loaded_competitions import LoadedCompetitions
from heptascore.reading.raw_table import read_detail_column


def find_row_date(loaded: LoadedCompetitions, first_row_number: int, first_date: str, row_number: int) -> str:
    """Return the date of `row_number`, from the source column that has `first_date` in `first_row_number`.

    An empty cell has the last date above it. Without such a column, as for a date in a heading, return `first_date`.
    """
    if row_number == first_row_number or not first_date:
        return first_date
    for table in loaded.document.tables:
        if table.label != loaded.athlete_table.label or row_number not in table.row_numbers:
            continue
        first_row = table.take(np.flatnonzero(table.row_numbers == first_row_number))
        for column in range(len(table.columns)):
            if first_date in arrays.to_string_list(read_detail_column(first_row, column)):
                rows = np.flatnonzero((table.row_numbers <= row_number) & ~table.encode_column(column).is_blank)
                texts = arrays.to_string_list(read_detail_column(table.take(rows[-1:]), column))
                return next(filter(parse_date_candidates, texts), first_date)
    return first_date
