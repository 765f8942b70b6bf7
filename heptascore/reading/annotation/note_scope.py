"""Find the rows that a note's label selects, as `1981` does in `1981: all times hand timed`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from heptascore.arrays import BoolArray
from heptascore.reading.annotation.clauses import parse_clauses
from heptascore.reading.annotation.note_labels import find_note_labels, remove_label_phrases, split_label_words
from heptascore.reading.classification.classifier import ClassifiedTable
from heptascore.reading.dictionary_column import DictionaryColumn

_LABEL_ROLES = ("meet", "date", "age_group")
_YEAR = re.compile(r"(?:19|20)\d\d")


class NoteScope(NamedTuple):
    is_in_scope: BoolArray  # for each row
    text: str  # the note without a phrase such as `in 1981`, which `is_in_scope` accounts for


def find_note_scope(table: ClassifiedTable, text: str) -> NoteScope:
    """Return the rows of the meets, years, classes or sections that the labels in `text` name; or else all rows."""
    is_in_scope = np.ones(len(table), bool)
    labels = find_note_labels(text)
    if not labels:
        return NoteScope(is_in_scope, text)
    columns = _get_label_columns(table)
    known_labels = [label for label in labels if _is_known_label(label, columns, table.has_marks)]
    label_words = frozenset[str]().union(*known_labels)
    for cells in columns:
        is_named, matched_words = _match_label(cells, table.has_marks, label_words)
        if matched_words:
            is_in_scope &= is_named
    return NoteScope(is_in_scope, remove_label_phrases(text, label_words))


def _get_label_columns(table: ClassifiedTable) -> list[DictionaryColumn]:
    indices = dict.fromkeys([*table.key_columns, *table.schema.get_role_columns(*_LABEL_ROLES)])
    columns = list(map(table.body.encode_column, indices))
    if table.section_labels:
        first_label = table.title_lines[-1].text if table.title_lines else ""
        texts = list(map(_remove_statements, [first_label, *map(", ".join, table.section_labels)]))
        columns.append(DictionaryColumn("section", table.section_ids, texts, table.body.row_numbers))
    return columns


def _remove_statements(text: str) -> str:
    """Return `text` without its clauses such as `(hand timed)`."""
    return " ".join(clause.text for clause in parse_clauses(text, None) if not clause.keywords)


def _is_known_label(label: frozenset[str], columns: Sequence[DictionaryColumn], has_marks: BoolArray) -> bool:
    """Return whether each word of `label` refers to one of `columns`."""
    return label <= {word for cells in columns for word in _match_label(cells, has_marks, label)[1]}


def _match_label(
    cells: DictionaryColumn, has_marks: BoolArray, label_words: frozenset[str]
) -> tuple[BoolArray, set[str]]:
    """Return a mask of the rows whose cell `label_words` names, and the words that refer to this column.

    A year refers to any column that has years, even if no row is of that year.
    """
    words_by_text = {text: split_label_words(text) for text in cells.take(np.flatnonzero(has_marks)).texts}
    named_texts = {text for text, words in words_by_text.items() if words and words <= label_words}
    matched_words = {word for text in named_texts for word in words_by_text[text]}
    years = set(filter(_YEAR.fullmatch, label_words - matched_words))
    if years and any(map(_YEAR.search, words_by_text)):
        named_texts |= {text for text, words in words_by_text.items() if words & years}
        matched_words |= years
    return cells.match(named_texts.__contains__), matched_words
