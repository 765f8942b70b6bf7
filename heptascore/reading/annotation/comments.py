"""Read the comments on a workbook's cells. A printout does not show them, so none counts as plain."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np

from heptascore import arrays
from heptascore.reading.annotation.columns import AnnotatedColumn, annotate_cells, create_sparse_column
from heptascore.reading.annotation.notes import LEGEND
from heptascore.reading.annotation.parser import TextKind
from heptascore.reading.annotation.vocabulary import STATUS_TOPICS, Topic
from heptascore.reading.classification.classifier import ClassifiedTable
from heptascore.reading.classification.row_kinds import find_athlete_rows
from heptascore.reading.dictionary_column import DictionaryColumn
from heptascore.reading.labels import is_instruction
from heptascore.rules.contests import Contest

_ATHLETE_TOPICS = (Topic.GUEST, Topic.UNOFFICIAL, Topic.HAND_TIMING, *STATUS_TOPICS)


def annotate_comments(table: ClassifiedTable, contest: Contest | None) -> Iterator[AnnotatedColumn]:
    """Yield the annotations of the comments in athletes' rows, and the hand timing of those on headings and titles."""
    if not table.body.comments:
        return
    lines_by_row_number = defaultdict[int, list[str]](list)
    for row_number, text in table.body.comments:
        lines_by_row_number[row_number] += filter(None, map(str.strip, text.splitlines()))
    row_numbers = table.body.row_numbers
    rows = np.flatnonzero(np.isin(row_numbers, list(lines_by_row_number)) & find_athlete_rows(table.row_kinds))
    texts = arrays.to_string_array(["; ".join(lines_by_row_number[number]) for number in row_numbers[rows].tolist()])
    cells = create_sparse_column("comment", row_numbers, rows, texts)
    yield from _annotate_as_unclear(cells, "remark", _ATHLETE_TOPICS, contest)

    other_row_numbers = lines_by_row_number.keys() - row_numbers[rows].tolist() - table.body.hidden_rows
    other_lines = (line for number in sorted(other_row_numbers) for line in lines_by_row_number[number])
    for line in dict.fromkeys(other_lines):
        if not is_instruction(line):
            cells = DictionaryColumn("comment", np.ones(len(table), np.int8), ["", LEGEND.sub("", line)], row_numbers)
            yield from _annotate_as_unclear(cells, "note", [Topic.HAND_TIMING], contest)


def _annotate_as_unclear(
    cells: DictionaryColumn, role: str, topics: Collection[Topic], contest: Contest | None
) -> Iterator[AnnotatedColumn]:
    for column in annotate_cells(cells, TextKind.REMARK, role, contest):
        annotations = {
            text: [each._replace(is_plain=False) for each in found if each.topic in topics]
            for text, found in column.annotations.items()
        }
        yield replace(column, annotations=annotations)
