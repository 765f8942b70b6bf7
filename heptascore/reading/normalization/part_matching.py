"""Decide which tables of one source are parts of one competition, such as its pools."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from heptascore.diagnostics.diagnostic import DiagnosticType, Severity
from heptascore.diagnostics.errors import DiagnosticError
from heptascore.diagnostics.phrases import Phrase
from heptascore.reading.headers import find_mark_columns, find_role_columns
from heptascore.reading.labels import is_reference_label, is_section_label, is_summary_label, is_unplaced_label
from heptascore.reading.normalization.normalized_table import NormalizedTable
from heptascore.reading.normalization.visible_rows import RowSummary, summarize_rows
from heptascore.reading.raw_table import TableContext
from heptascore.text import normalize_key
lazy from heptascore.reading.joining.titles import (
    PART_LABEL,
    Categories,
    are_categories_compatible,
    is_meet_label,
    parse_categories,
    remove_part_label,
)

UNJOINABLE_PARTS = DiagnosticType(
    "unjoinable_parts",
    Severity.FATAL,
    "{names:quoted} are named as parts of one competition, but cannot be joined: {reason}.",
    hint="Put all rows in one table, rename them if they are separate competitions, or choose one with {option.sheet}.",
)

_OTHER_EDITION = re.compile(r"(?i)\b(?:last (?:year|season)|previous|past|former|all[ -]time|vorjahr)")
_FOOTNOTE_SYMBOLS = ("*", "†", "‡")
_CATEGORY_ROLES = ("age_group", "sex", "meet")


@dataclass
class _Candidate:
    """A table, and the evidence of which competition it belongs to."""

    table: NormalizedTable
    context: TableContext

    @cached_property
    def heading_key(self) -> tuple[str, ...]:
        return tuple(filter(None, (normalize_key(remove_part_label(text)) for text in self.context.headings)))

    @cached_property
    def has_part_label(self) -> bool:
        return any(map(PART_LABEL.search, [*self.context.headings, self.context.preceding_text]))

    @cached_property
    def categories(self) -> Categories:
        """The sex, the class, the contest and the year, as far as the text above the table names them."""
        titles = [line.text for line in self.table.title_lines]
        return parse_categories([*self.context.headings, self.context.preceding_text, *titles])

    @cached_property
    def rows(self) -> list[RowSummary]:
        return list(summarize_rows(self.table).values())

    @cached_property
    def athlete_names(self) -> dict[str, str]:
        """The names in the rows with marks, by comparison key."""
        names = {row.name for row in self.rows if row.has_marks and row.name}
        return {
            normalize_key(name): name for name in names if not is_summary_label(name) and not is_reference_label(name)
        }

    @cached_property
    def remarks(self) -> list[str]:
        """The labels and notes between and below the rows."""
        indices = np.flatnonzero([not row.has_marks for row in self.rows])
        rows = [list(dict.fromkeys(filter(None, cells))) for cells in self.table.body.read_rows(indices)]
        texts = [" ".join(cells) for cells in rows if len(cells) == 1 or "".join(cells).startswith(_FOOTNOTE_SYMBOLS)]
        return [*texts, *filter(None, self.table.repeated_headers.values())]

    def get_role_texts(self, role: str) -> set[str]:
        columns = find_role_columns(self.table.column_specs, role)
        return {text for column in columns for text in self.table.body.encode_column(column).texts if text}


def group_table_parts(tables: Sequence[NormalizedTable]) -> list[list[NormalizedTable]]:
    """Return the tables of each competition. Raise `DiagnosticError` for named parts that cannot be joined."""
    groups: list[list[_Candidate]] = []
    groups_by_key: dict[tuple[str, ...], list[list[_Candidate]]] = {}
    for table in tables:
        body = table.body
        candidate = _Candidate(table, body.context or TableContext(()))
        is_written_by_heptascore = table.is_export or (body.meet_title and not body.is_from_web_page)
        if body.context is None or is_written_by_heptascore:
            groups.append([candidate])
            continue
        earlier_groups = groups_by_key.setdefault(candidate.heading_key, [])
        # A table without a label can continue only the table before it.
        searched_groups = earlier_groups if candidate.has_part_label else earlier_groups[-1:]
        if group := next((each for each in reversed(searched_groups) if _is_part_of(candidate, each)), None):
            group.append(candidate)
        else:
            groups.append([candidate])
            earlier_groups.append(groups[-1])
    return [[candidate.table for candidate in group] for group in groups]


def _is_part_of(candidate: _Candidate, group: list[_Candidate]) -> bool:
    first = group[0]
    if not are_categories_compatible(first.categories, candidate.categories):
        return False
    is_labeled = candidate.has_part_label and first.has_part_label
    if not is_labeled and not _is_continuation(candidate, group[-1]):
        return False
    reason = next(filter(None, (_find_conflict(candidate, part, first) for part in group)), None)
    if reason and is_labeled:
        names = [part.table.body.name for part in (*group, candidate)]
        raise DiagnosticError(UNJOINABLE_PARTS.create(names=names, reason=reason))
    return reason is None


def _is_continuation(candidate: _Candidate, previous: _Candidate) -> bool:
    """Return whether `candidate` has the header of `previous`, continues its places, and has its class and meet."""
    if candidate.table.body.header != previous.table.body.header:
        return False
    if not (candidate.context.is_displayed and previous.context.is_displayed):
        return False
    label = candidate.context.preceding_text
    if is_unplaced_label(label) or is_reference_label(label) or _OTHER_EDITION.search(label):
        return False
    meet_labels = {remove_part_label(each.context.preceding_text) for each in (candidate, previous)}
    if len(meet_labels) > 1 and all(map(is_meet_label, meet_labels)):
        return False
    for role in _CATEGORY_ROLES:
        texts = candidate.get_role_texts(role)
        if texts and texts.isdisjoint(previous.get_role_texts(role)):
            return False
    places = _parse_places(candidate)
    previous_places = _parse_places(previous)
    return not places or not previous_places or min(places) > min(previous_places)


def _parse_places(candidate: _Candidate) -> list[int]:
    return [int(match[0]) for text in candidate.get_role_texts("place") if (match := re.search(r"\d{1,6}", text))]


def _find_conflict(candidate: _Candidate, part: _Candidate, first: _Candidate) -> Phrase | None:
    """Return why the rows of `candidate` cannot follow those of `part`, or None. `first` is the first part."""
    if kinds := sorted(candidate.categories.keys() - first.categories.keys() - {"contest", "year"}):
        return Phrase("only one of them names a {kind}", kind=kinds[0])
    if _get_event_codes(candidate) != _get_event_codes(part):
        return Phrase("they have different events")
    if keys := sorted(candidate.athlete_names.keys() & part.athlete_names.keys()):
        return Phrase("{athlete} is in more than one of them", athlete=part.athlete_names[keys[0]])
    # A label applies to all rows below it, which would include those of the next part.
    labels = [text for text in part.remarks if is_section_label(text) or is_reference_label(text)]
    labels += [text for text in candidate.remarks if is_section_label(text) and not is_unplaced_label(text)]
    if labels:
        return Phrase("one has a section {label:quoted}, which would include the rows of the next", label=labels[0])
    for symbol in _FOOTNOTE_SYMBOLS:
        footnotes = [{text for text in each.remarks if text.startswith(symbol)} for each in (candidate, part)]
        if all(footnotes) and footnotes[0] != footnotes[1]:
            return Phrase("they have different footnotes for {symbol}", symbol=symbol)
    return None


def _get_event_codes(candidate: _Candidate) -> set[str]:
    return {event_name.code for event_name in find_mark_columns(candidate.table.column_specs).values()}
