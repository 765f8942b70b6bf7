"""Divide a table into blocks: runs of rows that have one header and the same headings above them."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from heptascore.diagnostics.collector import DiagnosticCollector
from heptascore.reading.headers import (
    DECIMAL,
    SEARCH_ROWS,
    ColumnSpec,
    HeaderResolver,
    find_mark_columns,
    get_heading_role,
)
from heptascore.reading.joining.titles import PART_LABEL, STANDINGS_LABEL, extract_event
from heptascore.reading.labels import (
    has_statement,
    is_note,
    is_personal_name,
    is_section_label,
    is_unplaced_label,
    starts_with_digit,
)
from heptascore.reading.normalization.normalized_table import NormalizedTable
from heptascore.reading.normalization.preamble import create_title_line
from heptascore.reading.raw_table import RawTable
from heptascore.rules.event_aliases import ParsedEventName

_IDENTITY_ROLES = {"athlete", "last_name", "bib"}
# A longer text before a table is prose or a menu, and not its heading.
_MAX_HEADING_WORD_COUNT = 10
_SENTENCE_END = re.compile(r"[a-z\d]{2}\.(?:\[\w+\])*$")
_CLASS_LEVEL, _EVENT_LEVEL, _PART_LEVEL = range(3)


@dataclass
class Block:
    table: NormalizedTable
    header: Sequence[str]
    column_specs: Sequence[ColumnSpec]
    headings: tuple[str, ...]  # outermost first
    event_codes: tuple[str, ...]  # those that the header names
    status_label: str = ""  # such as `Guests`
    rows: list[tuple[int, list[str]]] = field(default_factory=list)  # each with its row number
    notes: list[str] = field(default_factory=list)


def detect_list_table(sheet: RawTable, resolver: HeaderResolver) -> NormalizedTable | None:
    """Return all of `sheet` if it has a header with athletes and no events: one event's results, totals or entries."""
    rows = [] if sheet.header is not None else sheet.take(slice(SEARCH_ROWS)).to_rows()
    specs = next(filter(None, (_resolve_list_header(row, resolver) for row in rows)), None)
    return NormalizedTable(sheet, specs, [], DiagnosticCollector()) if specs else None


def _resolve_list_header(row: Sequence[str], resolver: HeaderResolver) -> list[ColumnSpec] | None:
    # Most rows are data, and resolving a heading is slow.
    if not row or starts_with_digit(row[0]):
        return None
    if not any(
        resolver.apply_mapping(cell) != cell or get_heading_role(cell) in _IDENTITY_ROLES or is_number_heading(cell)
        for cell in row
    ):
        return None
    specs = resolver.resolve_header(row)
    # An event in a list's header, such as the height 1.00 or the attempt `1st`, is a coincidence.
    specs = [ColumnSpec() if spec.event_name else spec for spec in specs]
    has_identity = any(spec.role in _IDENTITY_ROLES for spec in specs) or any(map(is_number_heading, row))
    known_count = sum(spec.is_known or is_number_heading(cell) for spec, cell in zip(specs, row, strict=True))
    starts_with_names = specs[0].role == "athlete" and sum(map(bool, row)) > 1
    return specs if starts_with_names or (has_identity and known_count > 1) else None


def is_number_heading(text: str) -> bool:
    """Return whether `text` is such as `No`, which may head bibs or only number the rows."""
    return text.lower().rstrip(".") in ("no", "nr", "num", "number", "#")


def find_event_in_heading(text: str, resolver: HeaderResolver) -> tuple[ParsedEventName | None, str]:
    """Return the event that `text` names, or None, and the rest of `text`."""
    words = re.sub(r"_|\[\w{1,4}\]", " ", text).split()
    if len(words) > 2 * _MAX_HEADING_WORD_COUNT:
        return None, text
    event_name, other_words = extract_event(words, lambda name: resolver.resolve_heading(name).event_name)
    return event_name, " ".join(other_words).strip(" ,:–—-") if event_name else text


def _is_prose(text: str) -> bool:
    word_count = len(text.split())
    return word_count > 2 * _MAX_HEADING_WORD_COUNT or (
        word_count > _MAX_HEADING_WORD_COUNT / 2 and bool(_SENTENCE_END.search(text))
    )


def split_into_blocks(table: NormalizedTable, resolver: HeaderResolver) -> list[Block]:
    """Return the blocks of a table of marks, or of the result of `detect_list_table`."""
    splitter = _Splitter(table, resolver, table.body.header or (), table.column_specs)
    rows = zip(table.body.row_numbers.tolist(), table.body.to_rows(), strict=True)
    filled_rows = [(row_number, cells) for row_number, cells in rows if any(cells)]
    for index, (row_number, cells) in enumerate(filled_rows):
        next_cells = filled_rows[index + 1][1] if index + 1 < len(filled_rows) else []
        splitter.add_row(row_number, cells, next_cells)
    return splitter.blocks


@dataclass
class _Splitter:
    table: NormalizedTable
    resolver: HeaderResolver
    header: Sequence[str]
    column_specs: Sequence[ColumnSpec]
    blocks: list[Block] = field(default_factory=list)
    titles: list[str] = field(default_factory=list)  # the lines above the first header that are not labels
    labels: dict[int, str] = field(default_factory=dict)  # by level
    status_label: str = ""
    notes: list[str] = field(default_factory=list)  # of the current event
    is_block_open: bool = False
    is_event_label_used: bool = False  # a block has been opened under it
    repeated_header_count: int = 0

    def add_row(self, row_number: int, cells: list[str], next_cells: list[str]) -> None:
        self._apply_repeated_headers(row_number)
        is_list = self.table.is_list
        texts = list(dict.fromkeys(filter(None, cells)))
        if is_list and (specs := _resolve_list_header(cells, self.resolver)):
            self.header = cells
            self.column_specs = specs
            self.is_block_open = False
        elif not self.header:
            title = create_title_line(texts).title
            if not self._add_label(title) and not _is_prose(title):
                self.titles.append(title)
            self.notes.append(" ".join(texts))
        elif len(texts) == 1 or (is_list and self._is_above_header(texts, next_cells)):
            is_title = is_list and bool(_resolve_list_header(next_cells, self.resolver))
            self._add_text_row(row_number, cells, is_title=is_title)
        else:
            self._append_row(row_number, cells)

    def _add_text_row(self, row_number: int, cells: list[str], *, is_title: bool) -> None:
        """Add a label, a note, or an athlete without marks. With `is_title`, the row is directly above a header."""
        text = next(filter(None, cells))
        if is_title:
            self.is_block_open = False
        if self._add_label(text):
            return
        if is_title and self.is_event_label_used:
            # An unknown event must not take the name of the one before it.
            self._set_label(_EVENT_LEVEL, "" if _is_prose(text) or is_note(text) else text)
        if is_note(text) or has_statement(text) or _is_prose(text):
            self.notes.append(text)
        elif not is_title and is_personal_name(text):
            self._append_row(row_number, cells)

    def _is_above_header(self, texts: list[str], next_cells: list[str]) -> bool:
        """Return whether a row of several cells is a title, such as an event beside its date."""
        if any(map(DECIMAL.fullmatch, texts)) or not _resolve_list_header(next_cells, self.resolver):
            return False
        return self._classify_label(texts[0]) == _EVENT_LEVEL and not texts[0].isdigit()

    def _apply_repeated_headers(self, row_number: int) -> None:
        passed_count = bisect_left(self._repeated_header_rows, row_number)
        for header_row in self._repeated_header_rows[self.repeated_header_count : passed_count]:
            self.is_block_open = False
            self._add_label(self.table.repeated_headers[header_row])
        self.repeated_header_count = passed_count

    @cached_property
    def _repeated_header_rows(self) -> list[int]:
        return sorted(self.table.repeated_headers)

    def _classify_label(self, text: str) -> int | None:
        if _is_prose(text):
            return None
        if find_event_in_heading(text, self.resolver)[0] or STANDINGS_LABEL.search(text):
            # `200m hand timed` below a list is a note.
            return None if has_statement(text) and self.is_block_open else _EVENT_LEVEL
        if is_section_label(text):
            return _CLASS_LEVEL
        return _PART_LEVEL if PART_LABEL.search(text) else None

    def _add_label(self, text: str) -> bool:
        """Return whether `text` is a label."""
        if text[:1].isalnum() and is_unplaced_label(text):
            self.status_label = text
            self.is_block_open = False
            return True
        level = self._classify_label(text) if text else None
        if level is not None:
            self._set_label(level, text)
        return level is not None

    def _set_label(self, level: int, text: str) -> None:
        if level == _CLASS_LEVEL and not self.header:
            self.titles += filter(None, [self.labels.get(level)])
        # Classes may be within an event as well as around it, so a label replaces only those of its level and parts.
        self.labels = {key: label for key, label in self.labels.items() if key not in (level, _PART_LEVEL)}
        self.labels[level] = text
        if level == _EVENT_LEVEL:
            self.notes = [] if self.blocks else self.notes
            self.is_event_label_used = False
        self.status_label = ""
        self.is_block_open = False

    def _append_row(self, row_number: int, cells: list[str]) -> None:
        if not self.is_block_open:
            all_codes = tuple(dict.fromkeys(each.code for each in find_mark_columns(self.column_specs).values()))
            event_codes = self.table.event_codes_by_row.get(row_number, all_codes)
            headings = tuple(filter(None, [*self._outer_headings, *self.titles, *self.labels.values()]))
            block = Block(self.table, self.header, self.column_specs, headings, event_codes, self.status_label)
            block.notes = self.notes
            self.blocks.append(block)
            self.is_block_open = True
            self.is_event_label_used = True
        self.blocks[-1].rows.append((row_number, cells))

    @cached_property
    def _outer_headings(self) -> list[str]:
        context = self.table.body.context
        headings = list(context.headings) if context else []
        if context and len(context.preceding_text.split()) <= _MAX_HEADING_WORD_COUNT:
            headings.append(context.preceding_text)
        return [*headings, *(line.title for line in self.table.title_lines)]
