"""Classify the rows whose marks are not results: records, standards, personal bests and targets.

The same label, such as `PB` or `Meeting record`, may name the row or praise its result. Its column, its other words and
the other rows decide.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from heptascore import arrays
from heptascore.arrays import BoolArray, IntArray
from heptascore.reading.annotation.clauses import find_topic
from heptascore.reading.annotation.columns import AnnotatedColumn, match_annotations
from heptascore.reading.annotation.parser import Annotation
from heptascore.reading.annotation.vocabulary import REFERENCE_TOPICS, Cue, Topic, load_words
from heptascore.reading.classification.classifier import ClassifiedTable
from heptascore.reading.classification.row_details import find_missing_details, has_any_detail
from heptascore.reading.classification.row_kinds import RowKind, find_athlete_rows
from heptascore.reading.dictionary_column import match_any_column
from heptascore.reading.headers import SEARCH_ROWS
from heptascore.reading.labels import (
    is_personal_name,
    is_reference_label,
    is_result_label,
    split_words,
    starts_with_digit,
)
from heptascore.reading.row_groups import RowGroups
from heptascore.text import normalize_key

_MAX_INITIALS_LENGTH = 3
# After a name, these are more likely to label the record than to say that it fell.
_MAJOR_RECORDS = ("wr", "er")
_PROPER_NAME_ROLES = ("club", "country", "age_group", "meet")
_NAME_SUFFIX = r" ?[(\[*†‡].*| [-–] .*| (?:pb|sb|pr|target|(?:personal|season(?:.?s)?) best)$"
# No club, class or meet is called by one of these alone, and no remark on a result is a target.
_ROW_LABEL_KEYWORDS = ("record", "rekord", "cbp", "benchmark", "target")


def is_reference_annotation(annotation: Annotation) -> bool:
    """Return whether `annotation` could label a whole row. One that names an event, or says `new`, praises a mark."""
    is_praise = annotation.event_codes or Cue.ACHIEVEMENT in annotation.cues
    return annotation.topic in REFERENCE_TOPICS and not is_praise


def classify_reference_rows(table: ClassifiedTable) -> IntArray:
    """Return the row kinds with `REFERENCE`, `PERSONAL_BEST` and `POSSIBLE_REFERENCE` assigned."""
    is_candidate = table.has_marks & (find_athlete_rows(table.row_kinds) | (table.row_kinds == RowKind.SUMMARY))
    columns = [column for column in table.annotations if not column.event_code]
    is_labelled = match_annotations(columns, is_reference_annotation, len(table)) & is_candidate
    # In a long table of bests, the rows that are labelled as bests are the data.
    if not is_labelled.any() or (table.schema.is_long and table.schema.is_bests):
        return table.row_kinds
    evidence = _Evidence(table, is_candidate, is_labelled)
    column_kinds = [evidence.classify_rows(column) for column in columns]
    row_kinds = table.row_kinds.copy()
    # In ascending order of precedence.
    for kind in (RowKind.POSSIBLE_REFERENCE, RowKind.PERSONAL_BEST, RowKind.REFERENCE):
        has_kind = np.logical_or.reduce([kinds == kind for kinds in column_kinds]) & is_labelled
        row_kinds[has_kind & ((kind is not RowKind.POSSIBLE_REFERENCE) | (row_kinds != RowKind.SUMMARY))] = kind
    return row_kinds


@dataclass(frozen=True)
class _Evidence:
    """Each mask has an item for each row of `table`."""

    table: ClassifiedTable
    is_candidate: BoolArray
    is_labelled: BoolArray

    def classify_rows(self, column: AnnotatedColumn) -> IntArray:
        """Return the kind that each row has by its cell of `column` alone."""
        kinds = np.full(len(self.table), RowKind.ATHLETE, np.int8)
        if not column.match(is_reference_annotation).any():
            return kinds
        has_twin = self._find_twins(column)
        for annotation, mask in column.iter_annotations(is_reference_annotation):
            if column.role != "name" and mask[self.is_candidate].all():
                # It describes the table, and sets no row apart.
                continue
            if column.role == "name":
                is_reference, is_possible = self._evaluate_name(annotation, column, has_twin)
            else:
                is_reference, is_possible = self._evaluate_cell(annotation, column, has_twin)
            kinds[mask & is_possible & (kinds == RowKind.ATHLETE)] = RowKind.POSSIBLE_REFERENCE
            kinds[mask & is_reference] = RowKind.REFERENCE
            if annotation.is_plain and self._is_row_type_column(column):
                kinds[mask] = RowKind.PERSONAL_BEST if annotation.topic is Topic.BEST else RowKind.REFERENCE
        return kinds

    def _evaluate_name(
        self, annotation: Annotation, column: AnnotatedColumn, has_twin: BoolArray
    ) -> tuple[BoolArray, BoolArray]:
        """Return masks of the rows that `annotation` in a name makes a reference, and of those that it may."""
        cells = column.cells
        if annotation.is_plain and annotation.is_leading:
            is_name = cells.match(_is_initials) & self._are_names_initials
            is_surname = cells.match(lambda text: normalize_key(text) in load_words("surnames"))
            is_surname &= has_any_detail(self.table)
            # With a place or a bib, `Junior Best` may be an athlete.
            is_ambiguous = cells.match(_ends_with_surname) & self._is_competitor & ~is_surname
            return ~is_name & ~is_surname & ~is_ambiguous, (is_surname & ~self._is_competitor) | is_ambiguous
        is_reference = has_twin & (annotation.is_plain | cells.match(lambda text: len(split_words(text)) > 2))
        is_dated = Cue.PAST in annotation.cues
        has_strong_keyword = annotation.keyword.endswith((*_ROW_LABEL_KEYWORDS, "standard"))
        if annotation.is_plain:
            is_dated_record = (
                is_dated and (has_strong_keyword or annotation.is_abbreviation) and annotation.topic is Topic.RECORD
            )
            is_possible = self._find_possible_references(annotation, has_twin, is_left_of_name=False)
            is_possible |= ~self._is_competitor & (annotation.keyword in _MAJOR_RECORDS)
            return is_reference | is_dated_record, is_possible
        # The keyword is among the words of a name, as in `Amy Record` and `Last year's winner Jo Fox`.
        is_label = cells.match(lambda text: not is_personal_name(text)) & (has_strong_keyword or is_dated)
        is_label |= cells.match(lambda text: _starts_with_record_keyword(text, annotation))
        return is_reference, (is_label & ~self._is_competitor) | (has_strong_keyword & ~has_any_detail(self.table))

    def _evaluate_cell(
        self, annotation: Annotation, column: AnnotatedColumn, has_twin: BoolArray
    ) -> tuple[BoolArray, BoolArray]:
        """Return what `_evaluate_name` does, for any other cell."""
        is_reference = np.zeros(len(self.table), bool)
        if column.role in _PROPER_NAME_ROLES:
            if not annotation.is_plain:
                return is_reference, is_reference
            # In `Target Track Club`, the keyword is part of a name.
            is_label = ~self._is_competitor & column.cells.match(lambda text: _remove_keywords(text) != text)
            if annotation.keyword.endswith(_ROW_LABEL_KEYWORDS) and annotation.is_leading:
                is_reference = is_label
            return is_reference, (is_label & (Cue.PAST in annotation.cues) & (column.role != "meet")) | has_twin
        if annotation.is_plain and column.role in ("bib", "place"):
            is_reference = column.cells.match(lambda text: not starts_with_digit(text) and is_reference_label(text))
        elif annotation.is_plain and annotation.topic is Topic.TARGET:
            is_reference = has_twin
        first_name_column = min(self.table.schema.name_columns, default=0)
        is_left_of_name = column.column_index is not None and column.column_index < first_name_column
        return is_reference, self._find_possible_references(annotation, has_twin, is_left_of_name=is_left_of_name)

    def _find_possible_references(
        self, annotation: Annotation, has_twin: BoolArray, *, is_left_of_name: bool
    ) -> BoolArray:
        """Return a mask of the rows in which `annotation`, as a remark, may label the row."""
        is_possible = np.full(
            len(self.table), Cue.PAST in annotation.cues and (annotation.is_plain or annotation.topic is Topic.RECORD)
        )
        if annotation.is_plain and annotation.topic is not Topic.BEST:
            is_record = annotation.keyword.endswith(("record", "rekord", "best"))
            is_bare_target = annotation.topic is Topic.TARGET and not annotation.has_number
            is_possible |= is_record or is_bare_target or is_left_of_name
            is_possible |= find_missing_details(self.table, self._sections, self.is_labelled)
        if self.table.schema.is_long:
            # A remark on one of an athlete's marks does not label her.
            athletes = RowGroups.from_codes(self._name_codes)
            is_possible &= ~athletes.broadcast_any(self.is_candidate & ~self.is_labelled)
        return (is_possible & ~self._is_competitor) | (has_twin & annotation.is_plain)

    def _is_row_type_column(self, column: AnnotatedColumn) -> bool:
        if column.column_index is None:
            return False
        texts = self.table.body.encode_column(column.column_index).sample
        return any(map(is_result_label, texts))

    @cached_property
    def _sections(self) -> RowGroups:
        return RowGroups(self.table.section_ids, len(self.table.section_labels) + 1)

    @cached_property
    def _is_competitor(self) -> BoolArray:
        """Whether the row has a numbered place or bib."""
        columns = map(self.table.body.encode_column, self.table.schema.get_role_columns("place", "bib"))
        return match_any_column(columns, starts_with_digit, len(self.table))

    @cached_property
    def _are_names_initials(self) -> bool:
        names = arrays.to_string_list(self.table.names[:SEARCH_ROWS])
        return sum(map(_is_initials, names)) > len(names) / 2

    @cached_property
    def _name_codes(self) -> IntArray:
        """A code for each name, which is the same for `Mia Berg`, `Mia Berg (PB)` and `Mia Berg PB`."""
        names = pc.replace_substring_regex(arrays.normalize_names(self.table.names), _NAME_SUFFIX, "")
        return arrays.dictionary_encode(names)[0]

    def _find_twins(self, column: AnnotatedColumn) -> BoolArray:
        """Return a mask of the rows whose athlete has a row that `column` does not label, in the same meet if any."""
        table = self.table
        columns = table.schema.get_role_columns("event", "attempt") if table.schema.is_long else []
        athletes = RowGroups.from_codes(
            self._name_codes, table.section_ids, *(table.body.encode_column(each).codes for each in columns)
        )
        occasion_columns = [*table.schema.get_role_columns("meet", "date"), *table.key_columns]
        occasions = list(map(table.body.encode_column, occasion_columns))
        performances = RowGroups.from_codes(athletes.ids, *(cells.codes for cells in occasions))
        has_label = column.match(_is_row_label)
        name_columns = [each for each in table.annotations if each.role == "name"]
        is_result = self.is_candidate & ~has_label & ~match_annotations(name_columns, _is_row_label, len(table))
        has_no_occasion = np.logical_and.reduce([has_label, *(cells.is_blank for cells in occasions)])
        return has_label & (
            performances.broadcast_any(is_result) | (has_no_occasion & athletes.broadcast_any(is_result))
        )


def _is_row_label(annotation: Annotation) -> bool:
    """Return whether `annotation` could label a row, and is not merely a surname."""
    return is_reference_annotation(annotation) and (
        annotation.is_plain or annotation.keyword not in load_words("surnames")
    )


def _starts_with_record_keyword(name: str, annotation: Annotation) -> bool:
    """Return whether `name` is like `Minima France` or `WR Jo Fox`, and unlike `Record Amy` or `Or Cohen`."""
    first_word, *other_words = name.split() or [""]
    if annotation.topic is not Topic.RECORD or normalize_key(first_word) != annotation.keyword:
        return False
    if annotation.is_abbreviation:
        return first_word.isupper() and len(other_words) > 1
    return annotation.keyword not in load_words("surnames")


def _ends_with_surname(name: str) -> bool:
    """Return whether `name` is two capitalized words, of which the second is a surname in the vocabulary."""
    words = name.split()
    return len(words) == 2 and name.istitle() and normalize_key(words[1]) in load_words("surnames")


def _is_initials(name: str) -> bool:
    return len(name) <= _MAX_INITIALS_LENGTH and name.isupper()


def _remove_keywords(name: str) -> str:
    """Return `name` without the keywords and numbers at its end."""
    words = name.split()
    while words and (not (key := normalize_key(words[-1])) or find_topic(key) or key.isdigit()):
        words.pop()
    return " ".join(words).rstrip(",:")
