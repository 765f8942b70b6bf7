"""Match each note with the rows that it is about: by its symbol, by the athletes that it names, or by its position."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from heptascore import arrays
from heptascore.arrays import BoolArray, StringArray
from heptascore.reading.annotation.clauses import parse_clauses
from heptascore.reading.annotation.columns import AnnotatedColumn, annotate_cells, create_sparse_column
from heptascore.reading.annotation.note_scope import find_note_scope
from heptascore.reading.annotation.notes import AMBIGUOUS_SYMBOLS, OUTSIDE_TABLE, Note
from heptascore.reading.annotation.parser import TextKind, is_plain_label, parse_annotations
from heptascore.reading.annotation.vocabulary import REFERENCE_TOPICS, Cue, Topic
from heptascore.reading.classification.classifier import ClassifiedTable
from heptascore.reading.dictionary_column import DictionaryColumn, match_any_column
from heptascore.reading.labels import split_words
from heptascore.rules.contests import Contest
from heptascore.text import casefold_and_strip_accents

_STATEMENT_TOPICS = [topic for topic in Topic if topic not in (*REFERENCE_TOPICS, Topic.UNOFFICIAL)]
# Seltec's sign for a hand time, which its printouts do not explain.
_STARRED_TENTHS = re.compile(r"[\d:]*\d[.,]\d ?\*(?!\*)")


def annotate_footnotes(
    table: ClassifiedTable, notes: Sequence[Note], contest: Contest | None
) -> Iterator[AnnotatedColumn]:
    symbols = dict.fromkeys(note.symbol for note in notes if note.symbol)
    unmatched_notes = [note for note in notes if not note.symbol]
    for symbol in symbols:
        footnotes = [note for note in notes if note.symbol == symbol]
        references = [each for each in _find_references(table, symbol) if each[1].any()]
        for event_code, has_symbol in references:
            cells = _build_footnote_cells(table, footnotes, has_symbol)
            yield from annotate_cells(cells, TextKind.REMARK, "footnote", contest, event_code)
        if not references:
            unmatched_notes += footnotes
    if "*" not in symbols:
        for event_code, marks in _iter_mark_columns(table):
            if (is_starred := marks.match(_STARRED_TENTHS.match)).any():
                cells = _repeat_text(table, "hand timed", is_starred)
                yield from annotate_cells(cells, TextKind.REMARK, "footnote", contest, event_code)
    for note in unmatched_notes:
        yield from _annotate_statement(table, note, contest)


def _iter_mark_columns(table: ClassifiedTable) -> Iterator[tuple[str, DictionaryColumn]]:
    """Yield each column of marks with its event, which is "" in a long table."""
    for column in table.schema.mark_columns:
        yield "", table.body.encode_column(column)
    for column, event_name in table.schema.result_columns.items():
        yield event_name.code, table.body.encode_column(column)


def _find_references(table: ClassifiedTable, symbol: str) -> Iterator[tuple[str, BoolArray]]:
    """Yield a mask of the rows that have `symbol` in each column of marks, and one for all other columns."""
    if symbol.isalpha():
        yield "", _find_letter_references(table, symbol)
        return
    pattern = _build_reference_pattern(symbol)
    for event_code, marks in _iter_mark_columns(table):
        yield event_code, marks.match(re.compile(pattern).search)
    has_symbol = np.zeros(len(table), bool)
    for column, values in enumerate(table.body.columns):
        is_marks = column in table.schema.mark_columns or column in table.schema.event_columns
        if isinstance(values, StringArray) and not is_marks:
            has_symbol |= arrays.match_rare_regex(arrays.fill_null(values, ""), pattern)
    yield "", has_symbol & table.has_marks


def _build_reference_pattern(symbol: str) -> str:
    """Return the pattern of a cell that refers to `symbol`, and not to a longer run of its character."""
    escaped = re.escape(symbol)
    first = re.escape(symbol[0])
    if symbol[0] not in AMBIGUOUS_SYMBOLS:
        return rf"(?:^|[^{first}]){escaped}(?:$|[^{re.escape(symbol[-1])}])"
    # It is beside no digit, and not between two words.
    return rf"^{escaped}(?:$|[^\d{first}])|[^\d {first}]{escaped}(?:$|[ ,()])| {escaped}(?:$|,| \()"


def _find_letter_references(table: ClassifiedTable, letter: str) -> BoolArray:
    """Return a mask of the rows that have `letter` before or after the name, or as the place."""
    pattern = rf"^{letter}(?:$|[ -])| {letter}$|\({letter}\)"
    if letter.islower():
        pattern += rf"|^{letter}[A-Z]"
    places = map(table.body.encode_column, table.schema.get_role_columns("place"))
    has_letter = arrays.match_rare_regex(table.names, pattern) | match_any_column(places, letter.__eq__, len(table))
    return has_letter & table.has_marks


def _build_footnote_cells(table: ClassifiedTable, footnotes: Sequence[Note], has_symbol: BoolArray) -> DictionaryColumn:
    """Return, for each row of `has_symbol`, the next of `footnotes` below it, or else the last."""
    rows = np.flatnonzero(has_symbol)
    indices = np.searchsorted([note.row for note in footnotes], rows).clip(max=len(footnotes) - 1)
    texts = arrays.to_string_array(_remove_names(note.text, _find_names(table, note.text)) for note in footnotes)
    return create_sparse_column("note", table.body.row_numbers, rows, arrays.take(texts, indices))


def _repeat_text(table: ClassifiedTable, text: str, mask: BoolArray) -> DictionaryColumn:
    return DictionaryColumn("note", mask.astype(np.int8), ["", text], table.body.row_numbers)


def _annotate_statement(table: ClassifiedTable, note: Note, contest: Contest | None) -> Iterator[AnnotatedColumn]:
    """Yield the annotations of a note that no symbol refers to."""
    topics = {each.topic for each in parse_annotations(note.text, TextKind.REMARK, contest)} & set(_STATEMENT_TOPICS)
    if not topics:
        return
    text = note.text
    if text == table.body.name and is_plain_label(text, Topic.GUEST):
        yield from annotate_cells(_repeat_text(table, text, table.has_marks), TextKind.REMARK, "section", contest)
        return
    # A title may have the name of a club or of an athlete's namesake, and still be about every time.
    is_title = note.row == OUTSIDE_TABLE and topics == {Topic.HAND_TIMING}
    names = [] if is_title else _find_names(table, text)
    is_subject = np.zeros(len(table), bool)
    if names:
        is_subject = arrays.match_rare_regex(table.names, f"^(?:{'|'.join(map(re.escape, names))})$")
        # With the names left in, a note is not plain.
        if len(names) == 1 or (len(topics) == 1 and all(split_words(name) <= split_words(text) for name in names)):
            text = _remove_names(text, names)
    elif not is_title:
        is_subject = _find_unnamed_subjects(table, text)
    scope = find_note_scope(table, text)
    if (is_subject & scope.is_in_scope).any():
        is_subject &= scope.is_in_scope
        text = scope.text
    if is_subject.any():
        for column in annotate_cells(_repeat_text(table, text, is_subject), TextKind.REMARK, "footnote", contest):
            # A message quotes the note as it is written.
            quoted = replace(
                column,
                cells=_repeat_text(table, note.text, is_subject),
                annotations={note.text: column.annotations[text]},
            )
            yield quoted.select_topics(_STATEMENT_TOPICS)
    elif not note.symbol or "all" in split_words(text):
        is_in_section = np.ones(len(table), bool) if note.section_id is None else table.section_ids == note.section_id
        cells = _repeat_text(table, scope.text, is_in_section & scope.is_in_scope)
        for column in annotate_cells(cells, TextKind.REMARK, "note", contest):
            yield column.select_topics([Topic.HAND_TIMING])


def _find_names(table: ClassifiedTable, text: str) -> list[str]:
    """Return the athletes' names that `text` has in full, or else those of which it has a capitalized word."""
    words = [word for clause in parse_clauses(text, None) for word in clause.other_words]
    words = [word for word in words if len(word) > 2 and word[0].isupper()]
    if not words:
        return []
    rows = np.flatnonzero(arrays.match_rare_regex(table.names, f"(?i){'|'.join(words)}") & table.has_marks)
    name_words = split_words(" ".join(words))
    names = dict.fromkeys(arrays.to_string_list(arrays.take(table.names, rows)))
    full_names = [name for name in names if split_words(name) <= split_words(text)]
    return full_names or [name for name in names if split_words(name) & name_words]


def _remove_names(text: str, names: Sequence[str]) -> str:
    name_words = split_words(" ".join(names))
    text = re.sub(r"\b[A-Z]\. ", "", text) if names else text
    remainder = re.sub(
        r"[^\W\d_]+", lambda match: "" if casefold_and_strip_accents(match[0]) in name_words else match[0], text
    )
    return " ".join(remainder.split()).strip(" ,:-")


def _find_unnamed_subjects(table: ClassifiedTable, text: str) -> BoolArray:
    """Return a mask of the rows whose club or bib is in `text`, or of the first athlete if it refers to formatting."""
    is_subject = np.zeros(len(table), bool)
    for column in table.schema.get_role_columns("club", "bib"):
        cells = table.body.encode_column(column)
        is_subject |= cells.match(
            lambda cell: cell and cell in text and re.search(rf"(?<![\w.]){re.escape(cell)}\b(?![.,]\d)", text)
        )
    if any(Cue.FORMATTING in clause.cues for clause in parse_clauses(text, None)):
        is_subject[table.has_marks.argmax()] = True
    return is_subject & table.has_marks
