"""Find the parts of a note that may limit it to a meet, a year or a class, and select the notes of one table."""

import re
from collections.abc import Iterable
from functools import lru_cache

from heptascore.reading.annotation.clauses import parse_clauses
from heptascore.reading.annotation.parser import MAX_TEXT_LENGTH
from heptascore.reading.annotation.vocabulary import load_words
from heptascore.reading.labels import has_statement
from heptascore.rules.cancellation import split_at_cancellation
from heptascore.text import casefold_and_strip_accents

_PREPOSITIONAL_LABEL = re.compile(r" (?:in|at|for)(?: the)?(?: [A-Z\d][\w'-]*)+")


def split_label_words(text: str) -> frozenset[str]:
    """Return the words and numbers of `text`, without case, accents or fillers."""
    return frozenset(re.findall(r"[^\W_]+", casefold_and_strip_accents(text))) - load_words("fillers")


@lru_cache(maxsize=4096)
def find_note_labels(text: str) -> tuple[frozenset[str], ...]:
    """Return the words of each possible label: a clause such as `1981:`, or a phrase such as `at the York Open`."""
    clauses = parse_clauses(text[:MAX_TEXT_LENGTH], None)
    texts = [clause.text for clause in clauses if not clause.keywords] if len(clauses) > 1 else []
    return tuple(filter(None, map(split_label_words, [*texts, *_PREPOSITIONAL_LABEL.findall(text)])))


def remove_label_phrases(text: str, label_words: frozenset[str]) -> str:
    """Return `text` without each phrase such as `in 1981` that consists of `label_words`."""

    def replace_phrase(match: re.Match[str]) -> str:
        words = split_label_words(match[0])
        return "" if words and words <= label_words else match[0]

    return _PREPOSITIONAL_LABEL.sub(replace_phrase, text)


class TableNoteSelector:
    """Selects, among the notes that the tables of one source share, those about one table."""

    def __init__(self, table_names: Iterable[str]) -> None:
        self._name_words = set(map(split_label_words, table_names))

    def select_notes(self, notes: Iterable[str], table_name: str) -> tuple[str, ...]:
        """Return `notes` without those whose first label names another table, and not `table_name`."""
        own_words = split_label_words(table_name)
        selected_notes = []
        for note in notes:
            label = _find_leading_label(note)
            if label and label <= own_words:
                selected_notes.append(remove_label_phrases(note, own_words))
            elif not label or not any(label <= words for words in self._name_words):
                selected_notes.append(note)
        return tuple(selected_notes)


def _find_leading_label(note: str) -> frozenset[str] | None:
    """Return the first label of a statement or a cancellation. A footnote has none, because its symbol selects rows."""
    if not note[:1].isalnum() or not (has_statement(note) or split_at_cancellation(note)):
        return None
    return next(iter(find_note_labels(note)), None)
