"""The annotations of a column, or of the notes that refer to some rows."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from heptascore import arrays
from heptascore.arrays import BoolArray, IntArray, StringArray
from heptascore.reading.annotation.parser import Annotation, TextKind, parse_annotations
from heptascore.reading.annotation.vocabulary import Cue, Topic
from heptascore.reading.dictionary_column import DictionaryColumn
from heptascore.rules.contests import Contest


@dataclass(frozen=True)
class AnnotatedColumn:
    """A column in which every cell without an annotation is blank."""

    cells: DictionaryColumn
    annotations: Mapping[str, Sequence[Annotation]]  # by text
    role: str  # of the column; or "name", "remark", "heading", "section", "footnote", or "note" for one about all rows
    event_code: str = ""  # the event that the cells are beside, if any
    column_index: int | None = None  # in the table, unless the text is from a name, a heading or a note

    def match(self, predicate: Callable[[Annotation], object]) -> BoolArray:
        """Return a mask of the rows that have an annotation for which `predicate` is true."""
        return self.cells.match(lambda text: any(map(predicate, self.annotations.get(text, ()))))

    def iter_annotations(self, predicate: Callable[[Annotation], object]) -> Iterator[tuple[Annotation, BoolArray]]:
        """Yield each distinct annotation for which `predicate` is true, and a mask of its rows."""
        annotations = (each for text in self.cells.texts for each in self.annotations.get(text, ()))
        for annotation in dict.fromkeys(filter(predicate, annotations)):
            yield annotation, self.match(annotation.__eq__)

    def get_event_codes(self, annotation: Annotation) -> tuple[str, ...]:
        """Return the events that `annotation` names, or else the one that its cell is beside, or none."""
        if annotation.event_codes or not self.event_code or Cue.CONTEST in annotation.cues:
            return annotation.event_codes
        return (self.event_code,)

    def select_topics(self, topics: Collection[Topic]) -> AnnotatedColumn:
        annotations = {
            text: [each for each in found if each.topic in topics] for text, found in self.annotations.items()
        }
        return replace(self, annotations=annotations)

    def take(self, rows: IntArray) -> AnnotatedColumn:
        return replace(self, cells=self.cells.take(rows))


def create_sparse_column(heading: str, row_numbers: IntArray, rows: IntArray, texts: StringArray) -> DictionaryColumn:
    """Return a column that has `texts` in `rows`, and is blank elsewhere."""
    text_codes, distinct_texts = arrays.dictionary_encode(texts)
    codes = np.zeros(len(row_numbers), np.int32)
    codes[rows] = text_codes + 1
    return DictionaryColumn(heading, codes, ["", *arrays.to_string_list(distinct_texts)], row_numbers)


def annotate_cells(
    cells: DictionaryColumn, kind: TextKind, role: str, contest: Contest | None, event_code: str = ""
) -> list[AnnotatedColumn]:
    """Return a list with the annotations of `cells`, which is empty if they have none."""
    annotations = {text: found for text in cells.texts if text and (found := parse_annotations(text, kind, contest))}
    if not annotations:
        return []
    cells = cells.map_texts(lambda text: text if text in annotations else "")
    return [AnnotatedColumn(cells, annotations, role, event_code)]


def match_annotations(
    columns: Sequence[AnnotatedColumn], predicate: Callable[[Annotation], object], row_count: int
) -> BoolArray:
    """Return a mask of the rows that have an annotation for which `predicate` is true, in any of `columns`."""
    has_match = np.zeros(row_count, bool)
    for column in columns:
        has_match |= column.match(predicate)
    return has_match
