"""Normalize strings for comparison, and format values for messages."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice

# Control codes, line separators and bidirectional overrides, which can alter the display of a terminal or a page.
CONTROL_CHARACTERS = "[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]"
# Saved pages and workbooks contain these labels, and `reading` detects them when such a file is an input.
GENERATOR_LABEL = "Made with heptascore"
HYPOTHETICAL_LABEL = "not the real result"

# Python decodes a command-line byte that is not valid UTF-8 as an unpaired surrogate.
_UNPRINTABLE_PATTERN = re.compile(f"{CONTROL_CHARACTERS}|[\ud800-\udfff]")
_NON_ALPHANUMERIC_PATTERN = re.compile(r"[\W_]+")
_MAX_QUOTE_LENGTH = 50
# Letters with a stroke, ligatures and apostrophes, which NFKD normalization does not decompose.
_ASCII_EQUIVALENTS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th", "’": "'", "‘": "'"}
)
_ORDINAL_SUFFIXES = {1: "st", 2: "nd", 3: "rd"}


def replace_control_characters(text: str) -> str:
    """Return `text` with U+FFFD for each control character and each unpaired surrogate."""
    return _UNPRINTABLE_PATTERN.sub("\ufffd", text)


@lru_cache(maxsize=4096)
def casefold_and_strip_accents(text: str) -> str:
    """Return `text` in lower case, without accents or repeated whitespace: `Zoë  O’Neil` gives `zoe o'neil`."""
    if not text.isascii():
        decomposed = unicodedata.normalize("NFKD", text).casefold().translate(_ASCII_EQUIVALENTS)
        text = "".join(character for character in decomposed if not unicodedata.combining(character))
    return " ".join(text.lower().split())


@lru_cache(maxsize=4096)
def normalize_key(text: str) -> str:
    """Return only the letters and digits of `casefold_and_strip_accents(text)`: `High.Jump` gives `highjump`."""
    return _NON_ALPHANUMERIC_PATTERN.sub("", casefold_and_strip_accents(text))


def truncate_text(text: str, max_length: int) -> str:
    """Return at most `max_length` characters of `text`, the last of which is an ellipsis if it is truncated."""
    return text if len(text) <= max_length else text[: max_length - 1] + "…"


def quote_text(text: str) -> str:
    """Return `text` in quotation marks for a message, truncated and without control characters."""
    return f'"{replace_control_characters(truncate_text(text, _MAX_QUOTE_LENGTH))}"'


def capitalize_first(text: str) -> str:
    """Return `text` with its first character in upper case. Unlike `str.capitalize`, this keeps the others."""
    return text[:1].upper() + text[1:]


def join_sentences(*sentences: str | None) -> str:
    """Return the `sentences` that are not empty or None, separated by spaces."""
    return " ".join(filter(None, sentences))


def format_count(count: int, noun: str) -> str:
    """Return `1 row` or `2,000 rows`. `noun` must have a regular plural."""
    plural_suffix = "" if count == 1 else "s"
    return f"{count:,} {noun}{plural_suffix}"


def format_ordinal(number: int) -> str:
    """Return `1st`, `12th` or `23rd`."""
    suffix = "th" if number % 100 in (11, 12, 13) else _ORDINAL_SUFFIXES.get(number % 10, "th")
    return f"{number:,}{suffix}"


def format_list(
    items: Iterable[str], *, max_count: int = 12, total_count: int | None = None, conjunction: str = "and"
) -> str:
    """Return `a, b and c`, or `a, b and 5 more` if there are more than `max_count` items.

    If `total_count`, the length of `items`, is given, only the listed items are consumed.
    """
    if total_count is None:
        items = list(items)
        total_count = len(items)
    listed_items = list(islice(items, max_count))
    if total_count > len(listed_items):
        listed_items.append(f"{total_count - len(listed_items):,} more")
    if not listed_items:
        return ""
    leading_items = ", ".join(listed_items[:-1])
    return f" {conjunction} ".join(filter(None, [leading_items, listed_items[-1]]))
