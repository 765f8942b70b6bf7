"""Decide what the columns of a block hold, by its header and its cells."""

import re
import statistics
from collections.abc import Iterator, Sequence
from functools import lru_cache

from heptascore.reading.athlete_names import find_name_columns
from heptascore.reading.extraction.row_statuses import FLAG_COLUMNS
from heptascore.reading.headers import DECIMAL, assign_roles, find_role_columns, load_keywords, split_heading_words
from heptascore.reading.labels import (
    has_statement,
    is_reference_label,
    is_status_word,
    is_summary_label,
    starts_with_digit,
)
from heptascore.reading.normalization.table_blocks import Block, is_number_heading
from heptascore.reading.recorded_figures import parse_integer
from heptascore.rules.event_aliases import ParsedEventName, is_race
from heptascore.rules.series import VERTICAL_JUMPS

NAME_ROLES = ("athlete", "first_name", "last_name")
# Smaller numbers under `Points` are those of a team match, and smaller totals may be marks in centimetres.
MIN_EVENT_POINTS = 30
_MIN_TOTAL_BELOW_EVENT = 900
_CLEARED_HEIGHT = re.compile(r"(?i)[x -]*o")
_ATTEMPT_RECORD = re.compile(r"(?i)[xo–—\s-]*[rp]?")


# Each event's block repeats the same names.
_is_summary_name = lru_cache(maxsize=1 << 16)(is_summary_label)


def _iter_athlete_rows(block: Block) -> Iterator[tuple[int, list[str]]]:
    """Yield the numbered rows of `block`, except records and summaries, which have a label up to the name column."""
    specs = block.column_specs
    name_column = min(find_role_columns(specs, *NAME_ROLES), default=0)
    number_columns = find_role_columns(specs, "place", "bib")
    label_columns = [column for column in range(name_column + 1) if specs[column].role != "country"]
    for row_number, cells in block.rows:
        if _is_summary_name(cells[name_column]):
            continue
        has_number = any(cells[column].isdigit() for column in number_columns)
        labels = (cells[column] for column in label_columns if cells[column][:1].isalpha())
        if has_number or not any(map(is_reference_label, labels)):
            yield row_number, cells


class BlockColumns:
    """The columns of `block`. `rows` and `row_numbers` are those of its athletes."""

    def __init__(self, block: Block) -> None:
        self.block = block
        numbered_rows = list(_iter_athlete_rows(block))
        self.row_numbers = [row_number for row_number, _ in numbered_rows]
        self.rows = [cells for _, cells in numbered_rows]
        self.roles = assign_roles(self.block.column_specs)
        self.decimal_columns = [] if block.event_codes else self._find_decimal_columns()
        if "best" in self.roles:
            self.roles.setdefault("mark", self.roles["best"])
        if len(self.decimal_columns) == 1 and not any(map(starts_with_digit, block.header)):
            self.roles.setdefault("mark", self.decimal_columns[0])
        name_parts = [self.roles[role] for role in ("first_name", "last_name") if role in self.roles]
        self.name_columns = [self.roles["athlete"]] if "athlete" in self.roles and len(name_parts) != 1 else name_parts
        if len(name_parts) == 1 or self.block.event_codes:
            self.name_columns = find_name_columns(self.block.table.body, self.block.column_specs)

    def _find_decimal_columns(self) -> list[int]:
        """Return the columns that could hold marks, by their cells, unless their headings name something else."""
        return [
            column
            for column in find_role_columns(self.block.column_specs, None, "mark")
            if not split_heading_words(self.block.header[column]) & (load_keywords("not_marks") - {"height"})
            and 2 * sum(bool(DECIMAL.match(cells[column])) for cells in self.rows) > len(self.rows)
        ]

    def get_bib(self, cells: Sequence[str], *, is_entry_list: bool) -> str:
        """Return the bib. A column such as `No` holds bibs only where they are needed to find the names."""
        bib = self.get_cell(cells, "bib")
        if "bib" not in self.roles and (is_entry_list or not self.name_columns):
            pairs = zip(self.block.header, cells, strict=True)
            bib = next((cell for heading, cell in pairs if is_number_heading(heading)), "")
        return bib.removesuffix(".0")

    def get_cell(self, cells: Sequence[str], role: str) -> str:
        return cells[self.roles[role]] if role in self.roles else ""

    def get_name(self, cells: Sequence[str]) -> str:
        return " ".join(word for column in self.name_columns for word in cells[column].split())

    def parse_integers(self, column: int | None) -> list[float]:
        """Return the integers in `column`, or an empty list unless most of its numbers are integers."""
        texts = [] if column is None else [cells[column] for cells in self.rows if starts_with_digit(cells[column])]
        numbers_by_text = {text: parse_integer(text) for text in set(texts) if not DECIMAL.fullmatch(text)}
        numbers = [number for text in texts if (number := numbers_by_text.get(text)) is not None]
        return numbers if 2 * len(numbers) > len(texts) else []

    def find_total_column(self, *, is_below_event: bool = False) -> int | None:
        for role in ("total", "mark", "points"):
            numbers = self.parse_integers(self.roles.get(role))
            min_total = _MIN_TOTAL_BELOW_EVENT if is_below_event and role == "mark" else MIN_EVENT_POINTS
            if numbers and statistics.median_high(numbers) >= min_total:
                return self.roles[role]
        return None

    def find_attempt_columns(self, event_name: ParsedEventName) -> list[int]:
        if is_race(event_name.code) or event_name.code in VERTICAL_JUMPS:
            return []
        return find_role_columns(self.block.column_specs, "attempt")

    def _find_height_columns(self, event_name: ParsedEventName) -> list[int]:
        if event_name.code not in VERTICAL_JUMPS:
            return []
        return [column for column, heading in enumerate(self.block.header) if starts_with_digit(heading)]

    def has_event_marks(self, event_name: ParsedEventName) -> bool:
        return "mark" in self.roles or bool(
            self.find_attempt_columns(event_name) or self._find_height_columns(event_name)
        )

    def get_mark(self, cells: Sequence[str], event_name: ParsedEventName) -> str:
        """Return the stated mark, or else the last height that was cleared."""
        if "mark" in self.roles:
            return self.get_cell(cells, "mark")
        tried_columns = [column for column in self._find_height_columns(event_name) if cells[column].strip("-–— ")]
        heights = [self.block.header[column] for column in tried_columns if _CLEARED_HEIGHT.fullmatch(cells[column])]
        return heights[-1] if heights else "NH" * bool(tried_columns)

    def split_text_columns(self) -> tuple[list[int], list[int]]:
        """Return the columns of words that have a status or a statement, and the other columns of words."""
        note_columns = []
        other_columns = []
        for column in find_role_columns(self.block.column_specs, None, "status", "timing"):
            texts = {cells[column] for cells in self.rows} - {""}
            if column in self.name_columns or all(
                starts_with_digit(each) or _ATTEMPT_RECORD.fullmatch(each) for each in texts
            ):
                continue
            if any(is_status_word(text) or has_statement(text) for text in texts):
                note_columns.append(column)
            elif self.block.header[column][:1].isalpha():
                other_columns.append(column)
        return note_columns, other_columns

    def get_notes(self, cells: Sequence[str], note_columns: Sequence[int]) -> str:
        """Return the label above this row and its notes, except those that repeat its total."""
        totals = [self.get_cell(cells, role) for role in ("total", "mark", "points")]
        notes = [self.block.status_label, *(cells[column] for column in note_columns)]
        return "; ".join(note for note in notes if note and note not in totals)

    def get_event_status(self, cells: Sequence[str], note_columns: Sequence[int], heading_note: str) -> str:
        """Return the status that replaces the mark in this row, or else the row's notes."""
        for role, is_annulled, status in FLAG_COLUMNS:
            if role in self.roles and is_annulled(cells[self.roles[role]]):
                return status
        texts = [
            self.block.status_label,
            heading_note,
            self.get_cell(cells, "place"),
            *(cells[column] for column in note_columns),
        ]
        return _select_status(tuple(text for text in texts if not text.isdigit()))


@lru_cache(maxsize=1024)
def _select_status(texts: tuple[str, ...]) -> str:
    """Return the first of `texts` that is a status, or else all that are notes, joined."""
    notes = [text for text in dict.fromkeys(texts) if text[:1].isalpha() or has_statement(text)]
    return next(filter(is_status_word, notes), "; ".join(notes))
