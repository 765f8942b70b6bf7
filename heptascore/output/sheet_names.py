"""Convert arbitrary text to worksheet names that a spreadsheet accepts."""

import re
from collections.abc import Iterable

from heptascore.text import replace_control_characters

# In UTF-16 code units: a character above U+FFFF, such as an emoji, counts as two.
_MAX_NAME_LENGTH = 31
# Excel rejects these characters in a name, and decodes `_x0041_` as the letter A.
_FORBIDDEN_CHARACTER = re.compile(r"[\[\]:*?/\\']|_(?=x[0-9A-Fa-f]{4}_)")
# Excel reserves this name for its change log.
_EXCEL_RESERVED_NAME = "History"
_DEFAULT_NAME = "Group"


def build_sheet_names(labels: Iterable[str], reserved_names: Iterable[str] = ()) -> list[str]:
    """Return a valid name for each of `labels`.

    Ignoring case, the names differ from each other and from `reserved_names`: a duplicate gets a numeric suffix.
    """
    used_keys = set(map(_normalize_case, (_EXCEL_RESERVED_NAME, *reserved_names)))
    names = []
    for label in labels:
        stem = _FORBIDDEN_CHARACTER.sub(" ", replace_control_characters(label)).strip() or _DEFAULT_NAME
        name = _truncate_utf16(stem, _MAX_NAME_LENGTH)
        suffix_number = 1
        while _normalize_case(name) in used_keys:
            suffix_number += 1
            suffix = f" {suffix_number}"
            name = _truncate_utf16(stem, _MAX_NAME_LENGTH - len(suffix)) + suffix
        used_keys.add(_normalize_case(name))
        names.append(name)
    return names


def _normalize_case(name: str) -> str:
    """Return a key that is equal for names with the same lowercase or uppercase form."""
    return name.lower().upper()


def _truncate_utf16(text: str, max_length: int) -> str:
    """Return `text` in at most `max_length` UTF-16 code units, with an ellipsis if it is truncated."""
    encoded = text.encode("utf-16-le")
    if len(encoded) <= 2 * max_length:
        return text
    # "ignore" drops the first half of a surrogate pair that the slice splits.
    return encoded[: 2 * (max_length - 1)].decode("utf-16-le", "ignore") + "…"
