"""Divide a table's rows into competitions: by section, by the `by` option, by sex and by contest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from heptascore.arrays import IntArray
from heptascore.diagnostics.diagnostic import DiagnosticType, Severity
from heptascore.diagnostics.errors import DiagnosticError
from heptascore.reading.annotation.note_scope import find_note_scope
from heptascore.reading.classification.classifier import ClassifiedTable
from heptascore.reading.classification.row_details import find_non_personal_names
from heptascore.reading.classification.row_kinds import RowKind
from heptascore.reading.dictionary_column import DictionaryColumn
from heptascore.reading.grouping.contest_keys import ContestKeyBuilder
from heptascore.reading.grouping.filters import Condition, evaluate_row_filter
from heptascore.reading.grouping.group_keys import GroupKeyBuilder, combine_keys, normalize_label
from heptascore.reading.grouping.group_row_kinds import read_subsection_labels, refine_row_kinds
from heptascore.reading.grouping.sections import build_section_names
from heptascore.reading.headers import HeaderResolver, find_role_columns
from heptascore.reading.labels import is_section_label, strip_part_suffix
from heptascore.reading.row_groups import RowGroups
from heptascore.reading.skipped_rows import define_skipped_rows_type, record_skipped_rows
from heptascore.rules.cancellation import split_at_cancellation
from heptascore.rules.categories import (
    find_sex_in_text,
    has_level_name,
    is_masters_level,
    is_youth,
    remove_category_codes,
)
from heptascore.rules.event_aliases import parse_contest_sizes

_MAX_CLASS_LABEL_WORD_COUNT = 4  # as in `U17 Women Indoor Pentathlon`
_NAME_ROLES = ("athlete", "first_name", "last_name", "club")

NO_ATHLETES = DiagnosticType(
    "no_athletes", Severity.FATAL, "{source} has a header but no athletes.", hint="Add a row for each."
)
SECTION_LABEL_ROWS = define_skipped_rows_type("section_label_rows", Severity.DETAIL, "section labels")


class GroupContext(NamedTuple):
    """The text around one group's rows, which may name its sex, age or contest."""

    title: str  # the lines above the header that apply to this group
    label: str  # the part of its section label or `by` values that names a sex, age or contest


@dataclass(frozen=True)
class GroupedTable:
    table: ClassifiedTable  # the selected rows, with their final kinds, and without section labels
    groups: RowGroups
    group_names: list[str]  # "" for an only group that nothing names
    contexts: list[GroupContext]
    subsections: DictionaryColumn | None  # the label such as `Guests` above each row
    title: str  # the only text above the header that may be published


def group_rows(table: ClassifiedTable, conditions: Sequence[Condition], resolver: HeaderResolver) -> GroupedTable:
    """Return the rows that meet `conditions`, with the group of each. A table of bests is one group."""
    is_label = table.row_kinds == RowKind.SECTION_LABEL
    selected_rows = _select_rows(table, conditions)
    record_skipped_rows(table.collector, SECTION_LABEL_ROWS, table.body, np.flatnonzero(is_label))
    table = table.take(selected_rows)
    if not len(table):
        raise DiagnosticError(NO_ATHLETES.create(source=table.body.label))

    builder = GroupKeyBuilder(table, resolver)
    explicit_keys = []
    first_section_name = ""
    if table.section_labels:
        section_names = build_section_names(table.title_lines, table.section_labels)
        first_section_name = section_names[0]
        explicit_keys.append(builder.build_section_key(section_names))
    evidence_keys = list(explicit_keys)
    for column in table.key_columns:
        explicit_keys.append(builder.build_column_key(column))
        # The name of an athlete or a club is not evidence, even if it is Guy Man.
        if table.schema.column_specs[column].role not in _NAME_ROLES:
            evidence_keys.append(explicit_keys[-1])
    inferred_keys = [] if table.schema.is_bests else _infer_keys(builder, explicit_keys)
    groups = combine_keys([*explicit_keys, *inferred_keys], len(table))

    names = _build_group_names(groups, explicit_keys, inferred_keys)
    labels = _join_group_texts([_get_group_texts(groups, _filter_evidence(table, key)) for key in evidence_keys], " ")
    group_titles, title = _select_titles(table, names, first_section_name)
    contexts = list(map(GroupContext, group_titles, labels or [""] * groups.group_count, strict=True))
    if not table.schema.is_long:
        table = replace(table, has_non_personal_name=find_non_personal_names(table, groups))
    subsections = read_subsection_labels(table, groups)
    if not table.body.meet_sheet:
        table = replace(table, row_kinds=refine_row_kinds(table, groups, subsections))
    return GroupedTable(table, groups, names, contexts, subsections, title)


def _select_rows(table: ClassifiedTable, conditions: Sequence[Condition]) -> IntArray:
    """Return the rows that meet `conditions`, and the subsection labels and cancellations about them."""
    is_selected = table.row_kinds != RowKind.SECTION_LABEL
    if conditions:
        is_selected &= evaluate_row_filter(table.body, conditions)
        sections = RowGroups(table.section_ids, len(table.section_labels) + 1)
        is_selected |= (table.row_kinds == RowKind.SUBSECTION_LABEL) & sections.broadcast_any(is_selected)
        note_rows = np.flatnonzero((table.row_kinds == RowKind.NOTE) & sections.broadcast_any(is_selected))
        has_results = is_selected & table.has_marks
        for row, cells in zip(note_rows.tolist(), table.body.read_rows(note_rows), strict=True):
            text = ", ".join(filter(None, cells))
            if split_at_cancellation(text):
                is_selected[row] |= (find_note_scope(table, text).is_in_scope & has_results).any()
    return np.flatnonzero(is_selected)


def _infer_keys(builder: GroupKeyBuilder, explicit_keys: Sequence[DictionaryColumn]) -> list[DictionaryColumn]:
    keys = []
    if sex_key := builder.build_sex_key():
        keys.append(sex_key)
    if len(builder.resolver.contests) != 1 and (
        contest_key := ContestKeyBuilder(builder, [*explicit_keys, *keys]).build_key()
    ):
        keys.append(contest_key)
    return keys


def _get_group_texts(groups: RowGroups, key: DictionaryColumn) -> list[str]:
    return [key.texts[code] for code in key.codes[groups.first_rows].tolist()]


def _join_group_texts(parts: Sequence[Sequence[str]], separator: str) -> list[str]:
    return [separator.join(filter(None, texts)) for texts in zip(*parts, strict=True)]


def _build_group_names(
    groups: RowGroups, explicit_keys: Sequence[DictionaryColumn], inferred_keys: Sequence[DictionaryColumn]
) -> list[str]:
    """Return the name of each group. An inferred sex or contest is in a name only if it distinguishes two groups."""
    if not explicit_keys and not inferred_keys:
        return [""]
    parts = [_get_group_texts(groups, key) for key in explicit_keys]
    outer_keys = [key.take(groups.first_rows) for key in explicit_keys]
    for key in inferred_keys:
        group_key = key.take(groups.first_rows)
        outer_groups = combine_keys(outer_keys, groups.group_count)
        is_split = outer_groups.count_distinct(group_key.codes, np.ones(groups.group_count, bool)) > 1
        is_redundant = ~is_split[outer_groups.ids]
        name_part = group_key.fill_where("", is_redundant)
        parts.append([name_part.texts[code] for code in name_part.codes.tolist()])
        outer_keys.append(group_key)
    return _join_group_texts(parts, ", ")


def _filter_evidence(table: ClassifiedTable, key: DictionaryColumn) -> DictionaryColumn:
    """Return `key` with only the texts that name a sex, a contest or a class.

    The name of a meet, as a whole text or as a part of an exported group's name, is no evidence by a code such as m10.
    """
    key = key.map_texts(_filter_evidence_text)
    if not any(key.texts):
        return key
    meet_columns = map(table.body.encode_column, find_role_columns(table.schema.column_specs, "meet", "date"))
    meet_names = {normalize_label(text) for cells in meet_columns for text in cells.texts}

    def remove_meet_codes(text: str) -> str:
        parts = [text] if text in meet_names else text.split(", ")
        return ", ".join(remove_category_codes(part) if part in meet_names else part for part in parts)

    return key.map_texts(remove_meet_codes).map_texts(_filter_evidence_text)


def _filter_evidence_text(text: str) -> str:
    tests = (find_sex_in_text, parse_contest_sizes, is_youth, has_level_name, is_masters_level)
    return text if text and not text.isdigit() and any(test(text) for test in tests) else ""


def _select_titles(
    table: ClassifiedTable, group_names: Sequence[str], first_section_name: str
) -> tuple[list[str], str]:
    """Return the title lines that apply to each group, joined; and the title of the whole table.

    That title is the first line, and any later one that only names a class or a contest.
    The label of the first section is among the lines above the header, and does not apply to the other sections.
    """
    parts = []
    titles: list[str] = []
    for line in table.title_lines:
        label = strip_part_suffix(line.text)
        if label in first_section_name:
            texts = [line.text if label in name else "" for name in group_names]
        else:
            texts = [line.text] * len(group_names)
        parts.append(texts)
        is_class_label = is_section_label(line.title) and len(line.title.split()) <= _MAX_CLASS_LABEL_WORD_COUNT
        if line.title and all(texts) and (not titles or is_class_label):
            titles.append(line.title)
    return _join_group_texts(parts, " ") or [""] * len(group_names), ", ".join(titles)
