"""Convert text with strike-through and superscripts to the plain text that it means."""

import re
from collections.abc import Sequence
from typing import NamedTuple

# These patterns match the end of the text before a superscript.
_WHOLE_NUMBER = re.compile(r"(?<![\w.,:'])(?:\d{1,3}|\d{1,2}[:']\d\d)$")
_THREE_DIGITS = re.compile(r"\d{3}$")
_DECIMAL_SEPARATOR = re.compile(r"(?<![\d.,:'])\d+(?:[:.']\d\d)?[.,]$")
_UNIT_SEPARATOR = re.compile(r"""(?<![\w.,:'])\d{1,2}(?:[:']\d\d)?(?:[ms"”″]|'')$""")

_DIGITS = re.compile(r"\d{1,3}")
_DECIMALS = re.compile(r"[.,]\d+[a-z]?")
# Hand timing, wind assistance, a unit, or the ending of an ordinal.
_NUMBER_SUFFIX = re.compile(r"(?i)ht?|w|m|st|nd|rd|th|er|re|ère|ème|[ºª°]")
_FOOTNOTE_SYMBOLS = re.compile(r"[\[(]?([*†‡§]+)[\])]?")
_FOOTNOTE_REFERENCE = re.compile(r"\[.*\]|,? ?\(?(?:\d+|[a-z])(?:, ?(?:\d+|[a-z]))*\)?|[A-Z]|,")


class TextRun(NamedTuple):
    text: str
    is_struck: bool = False
    is_superscript: bool = False


def join_visible_runs(runs: Sequence[TextRun]) -> str:
    """Return the text of `runs` without those that are struck out."""
    text = ""
    for run in runs:
        if not run.is_struck:
            text += convert_superscript(text, run.text) if run.is_superscript else run.text
    return text.strip()


def convert_superscript(preceding_text: str, superscript: str) -> str:
    """Return the plain text to append to `preceding_text` for `superscript`. A footnote reference gives "".

    Digits that may be either decimals or a footnote reference get a caret, as in `13^60`, which is not a valid mark.
    """
    text = superscript.strip()
    if match := _FOOTNOTE_SYMBOLS.fullmatch(text):
        return match[1]
    if _DIGITS.match(text) and _DECIMAL_SEPARATOR.search(preceding_text):
        return text
    if _DIGITS.fullmatch(text) and _UNIT_SEPARATOR.search(preceding_text):
        if len(text) == 2:
            return text
        # A heading such as 60m may have a footnote reference.
        return "" if preceding_text.endswith("m") else f"^{text}"
    if _WHOLE_NUMBER.search(preceding_text):
        if _DECIMALS.fullmatch(text):
            return text
        # Three digits with a one-digit superscript are points or centimetres with a footnote reference.
        is_footnote = len(text) == 1 and _THREE_DIGITS.search(preceding_text)
        if _DIGITS.fullmatch(text) and not is_footnote:
            return f"^{text}"
    if preceding_text.rstrip()[-1:].isdigit() and _NUMBER_SUFFIX.fullmatch(text):
        return text
    if not text or _FOOTNOTE_REFERENCE.fullmatch(text):
        return " " if superscript[-1:].isspace() else ""
    return f" {superscript}"
