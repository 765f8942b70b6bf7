"""Collect the notes of a table: its titles, its section labels, and the rows of text among or below its results."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from heptascore import arrays
from heptascore.reading.annotation.clauses import parse_clauses
from heptascore.reading.annotation.parser import is_plain_label
from heptascore.reading.annotation.vocabulary import Topic, build_keyword_pattern
from heptascore.reading.classification.classifier import ClassifiedTable
from heptascore.reading.classification.row_kinds import RowKind
from heptascore.reading.labels import is_personal_name, is_section_label

OUTSIDE_TABLE = -1
_MIN_SENTENCE_WORD_COUNT = 3
_SYMBOL = r"[*†‡§^]+|[¹²³⁴-⁹]+|\(\w\)|\[\w\]"
# These have other uses, as in `Day 1 + 2`, `W35+` and `#12`.
AMBIGUOUS_SYMBOLS = "#+°"
_AMBIGUOUS_SYMBOL = rf"[{AMBIGUOUS_SYMBOLS}]+"
_ANY_SYMBOL = rf"{_SYMBOL}|{_AMBIGUOUS_SYMBOL}"
_FOOTNOTE_START = re.compile(
    rf"""(?:^|(?<=[\s;,:]))
    ({_SYMBOL} | (?:^|(?<=[;,:.]\ )){_AMBIGUOUS_SYMBOL} | {_AMBIGUOUS_SYMBOL}(?=\ ?=))
    [ =:)-]*(?=[^\W\d]|\d+\ ?m)""",
    re.VERBOSE,
)
# The footnotes that do not start with their symbol: `(* = guest)`, `(*) guest` and `Guests are marked *`.
_EMBEDDED_FOOTNOTES = (
    re.compile(rf"[(\[](?P<symbol>{_ANY_SYMBOL})[ =:-]*(?P<text>[^\W\d][^()\[\]]*)[)\]]"),
    re.compile(rf"\((?P<symbol>[*†‡§^{AMBIGUOUS_SYMBOLS}]+)\)[ =:-]*(?P<text>[^\W\d][^;]*)"),
    re.compile(
        r"(?i)(?:^|(?<=[.;(])|(?<=[.;] ))(?P<text>\w[^.;()]*?) (?:(?:are |is )?(?:marked|shown|indicated|denoted)|=)"
        rf"(?: with| by)?(?: an?)?(?: asterisk)? \(?(?P<symbol>{_ANY_SYMBOL})\)?(?=$|[.;])"
    ),
)
# As in `x = exhibition`. Any other capital letter may be an initial.
_LETTER_LEGEND = re.compile(r"(?:^|(?<=[,;] )|(?<=\())(?P<symbol>[a-zX]) ?= ?(?P<text>[^,;()]+)")
# As in `h = hand timed`, which explains a notation and states nothing.
LEGEND = re.compile(
    r"(?:^|(?<=[,;] ))[^\s=]{1,4} ?=[^,;]*|^ht?[ :-]+hand.*|\bhand[^.;]{0,50} (?:with|by)(?: an?)? \W?h\b[^.;]*",
    re.IGNORECASE,
)
_NOTE_KINDS = (RowKind.ATHLETE, RowKind.NAME_ONLY, RowKind.NOTE, RowKind.SECTION_LABEL)


class Note(NamedTuple):
    row: int  # an index into the table, or `OUTSIDE_TABLE`
    symbol: str  # such as *, or "" for a note without one
    text: str
    section_id: int | None  # the section that it is about, or None for the whole table


def find_notes(table: ClassifiedTable) -> list[Note]:
    """Return the notes that have a symbol or a keyword, in file order."""
    notes: list[Note] = []
    for text in (table.body.name, *table.body.notes):
        notes += _split_note(OUTSIDE_TABLE, text, None)
    for line in table.title_lines:
        is_first_label = table.section_labels and is_section_label(line.text)
        notes += _split_note(OUTSIDE_TABLE, line.text, 0 if is_first_label else None)
    rows = np.flatnonzero(~table.has_marks & np.isin(table.row_kinds, _NOTE_KINDS))
    if not len(rows):
        return notes
    body = table.body.take(rows)
    texts = arrays.join_strings(*map(body.get_text_column, range(len(body.columns))), separator=", ")
    rows = rows[arrays.match_regex(texts, f"{build_keyword_pattern(texts)}|{_SYMBOL}")]
    last_mark_row = np.flatnonzero(table.has_marks).max(initial=0)
    for row, cells in zip(rows.tolist(), table.body.read_rows(rows), strict=True):
        text = ", ".join(dict.fromkeys(filter(None, cells)))
        if not _is_athlete_without_marks(table, row, text):
            notes += _split_note(row, text, None if row > last_mark_row else int(table.section_ids[row]))
    return notes


def _is_athlete_without_marks(table: ClassifiedTable, row: int, text: str) -> bool:
    """Return whether the row is an entry such as `Ana Ruiz (guest)`, and not a note on an athlete who has marks."""
    if table.row_kinds[row] in (RowKind.NOTE, RowKind.SECTION_LABEL) or _FOOTNOTE_START.match(text):
        return False
    name = str(table.names[row])
    if name and name != text:
        # It has other cells, as an athlete's row does. A sentence in a delimited file is split at its commas too.
        return table.schema.is_long or not (text.startswith(name) and _is_statement(name))
    if not name or _is_statement(name):
        return False
    clauses = parse_clauses(name, None)
    pattern = "(?i)" + re.escape(clauses[0].text if clauses else name)
    return not (arrays.match_rare_regex(table.names, pattern) & table.has_marks).any()


def _is_statement(text: str) -> bool:
    clauses = parse_clauses(text, None)
    if not clauses or is_personal_name(clauses[0].text):
        return False
    return bool(clauses[0].keywords) or len(clauses[0].text.split()) >= _MIN_SENTENCE_WORD_COUNT


def _split_note(row: int, text: str, section_id: int | None) -> Iterator[Note]:
    """Yield a note for each sentence before the first symbol of `text`, and one for each symbol."""
    text = " ".join(text.split())
    for match in _LETTER_LEGEND.finditer(text):
        if is_plain_label(match["text"], Topic.GUEST):
            yield Note(row, match["symbol"], match["text"].strip(), section_id)
    for pattern in _EMBEDDED_FOOTNOTES:
        for match in pattern.finditer(text):
            yield from _split_note(row, f"{match['symbol']} {match['text']}", section_id)
        text = pattern.sub("", text)
    leading_text, *parts = _FOOTNOTE_START.split(text)
    for sentence in re.split(r";|(?<=\w{3})\. ", LEGEND.sub("", leading_text)):
        if sentence.strip():
            yield Note(row, "", sentence.strip(), section_id)
    for symbol, footnote in zip(parts[::2], parts[1::2], strict=True):
        yield Note(row, symbol, footnote.strip(" ,;"), section_id)
