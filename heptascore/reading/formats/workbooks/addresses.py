"""Parse and format cell addresses in A1 notation."""

import string
from functools import lru_cache

from heptascore import limits
from heptascore.reading.formats.workbooks.worksheet_metadata import CellRange


def parse_range(reference: str) -> CellRange:
    """Return the cells of a `reference` such as "A1:C3" or "A1"."""
    addresses = reference.replace("$", "").split(":")
    first_row, first_column = parse_address(addresses[0])
    last_row, last_column = parse_address(addresses[-1])
    return CellRange(range(first_row, last_row + 1), range(first_column, last_column + 1))


def parse_address(address: str) -> tuple[int, int]:
    """Return the row number and the column number of an `address` such as "B3"."""
    letters = address.rstrip(string.digits)
    return int(address.removeprefix(letters)), parse_column_letters(letters)


def format_column_letters(column_number: int) -> str:
    """Return A for 1, and AA for 27."""
    letters = ""
    while column_number > 0:
        column_number, letter_index = divmod(column_number - 1, len(string.ascii_uppercase))
        letters = string.ascii_uppercase[letter_index] + letters
    return letters


@lru_cache(maxsize=limits.MAX_COLUMNS)
def parse_column_letters(letters: str) -> int:
    """Return the column number: 1 for A, 27 for AA."""
    column_number = 0
    for letter in letters.upper():
        column_number = column_number * len(string.ascii_uppercase) + string.ascii_uppercase.index(letter) + 1
    return column_number
