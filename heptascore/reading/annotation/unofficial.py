"""Read `unofficial`, which may mean a guest beside some athletes, and a provisional result beside all."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from heptascore.arrays import BoolArray
from heptascore.reading.annotation.columns import AnnotatedColumn
from heptascore.reading.annotation.parser import Annotation
from heptascore.reading.annotation.vocabulary import Topic, load_words
from heptascore.reading.classification.classifier import ClassifiedTable
from heptascore.reading.classification.row_kinds import find_athlete_rows
from heptascore.reading.headers import find_role_columns
from heptascore.reading.row_groups import RowGroups
from heptascore.text import normalize_key


def annotate_unofficial_rows(table: ClassifiedTable, columns: Sequence[AnnotatedColumn]) -> Iterator[AnnotatedColumn]:
    """Yield an unclear guest annotation for each `unofficial` in `columns` that sets an athlete apart."""
    for column in columns:
        if column.event_code:
            continue
        for annotation, is_unofficial in column.iter_annotations(_is_about_athlete):
            if _has_official_cells(table, column):
                continue
            cells = column.cells.fill_where("", ~(is_unofficial & _find_mixed_rows(table, column)))
            guest = annotation._replace(topic=Topic.GUEST, is_plain=False)
            yield replace(column, cells=cells, annotations={text: [guest] for text in cells.texts if text})


def _is_about_athlete(annotation: Annotation) -> bool:
    return annotation.topic is Topic.UNOFFICIAL and not annotation.event_codes


def _has_official_cells(table: ClassifiedTable, column: AnnotatedColumn) -> bool:
    """Return whether the column also has a word such as `official`, and so says which results are confirmed."""
    if column.column_index is None:
        return False
    texts = table.body.encode_column(column.column_index).texts
    return not load_words("official_labels").isdisjoint(map(normalize_key, texts))


def _find_mixed_rows(table: ClassifiedTable, column: AnnotatedColumn) -> BoolArray:
    """Return a mask of the rows whose competition, or event in a long table, has a result that is not unofficial."""
    key_columns = [*table.key_columns, *table.schema.get_role_columns("meet", "sex")]
    key_columns += find_role_columns(table.schema.column_specs, "event")
    groups = RowGroups.from_codes(table.section_ids, *(table.body.encode_column(each).codes for each in key_columns))
    is_result = table.has_marks & find_athlete_rows(table.row_kinds)
    return np.asarray(groups.broadcast_any(is_result & ~column.match(_is_about_athlete)))
