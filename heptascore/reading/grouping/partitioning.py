"""Name the groups of all sources, and select them by name, as in `--where group=NAME`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from heptascore.arrays import IntArray
from heptascore.diagnostics.collector import DiagnosticCollector
from heptascore.diagnostics.diagnostic import DiagnosticType, Severity
from heptascore.diagnostics.errors import DiagnosticError
from heptascore.diagnostics.phrases import ItemList
from heptascore.options import ReadOptions
from heptascore.reading.dictionary_column import DictionaryColumn
from heptascore.reading.grouping.filters import Condition, evaluate_conditions
from heptascore.reading.grouping.groups import GroupedTable
from heptascore.reading.headers import HeaderResolver
from heptascore.reading.normalization.normalized_table import GROUP, NormalizedTable
from heptascore.reading.sources import SourceDocument
from heptascore.text import normalize_key, quote_text

UNKNOWN_GROUP = DiagnosticType(
    "unknown_group", Severity.FATAL, "There is no group {conditions}. The groups are {names:quoted}."
)


class SourceTable(NamedTuple):
    document: SourceDocument
    name: str  # its file and its sheet, as far as they distinguish it from other tables
    grouped: GroupedTable
    options: ReadOptions
    resolver: HeaderResolver


class TableSelection(NamedTuple):
    """The selected groups of one table."""

    table: SourceTable
    group_ids: IntArray  # in the table
    indices: IntArray  # among the selected groups of all tables


def build_file_names(documents: Sequence[SourceDocument]) -> list[str]:
    """Return the shortest distinct name for each document, or "" for an only one.

    A group's name is published, so it never has a directory. Files of one name are numbered.
    """
    if len(documents) == 1:
        return [""]
    paths = [PurePath(document.name or f"Table {number}") for number, document in enumerate(documents, 1)]
    stems = [path.stem for path in paths]
    base_names = [path.name for path in paths]
    return _add_duplicate_numbers(base_names if len(set(base_names)) > len(set(stems)) else stems)


def build_table_name(file_name: str, table: NormalizedTable, table_count: int) -> str:
    """Return the prefix of the names of the groups in `table`, which is one of `table_count` in its file."""
    sheet_name = table.body.name if table_count > 1 and not table.is_export else ""
    return _join_name_parts(file_name, sheet_name)


def split_conditions(
    conditions: Sequence[Condition], table: NormalizedTable
) -> tuple[list[Condition], list[Condition]]:
    """Return the conditions on the rows of `table`, and those on the names of groups."""
    name_conditions = [condition for condition in conditions if _is_name_condition(condition, table)]
    return [condition for condition in conditions if condition not in name_conditions], name_conditions


def select_groups(
    tables: Sequence[SourceTable], name_conditions: Sequence[Condition]
) -> tuple[list[str], list[TableSelection]]:
    """Return the distinct names of the groups that meet `name_conditions`, and those groups by table."""
    names = _add_duplicate_numbers(name for table in tables for name in _build_group_names(table))
    selected_indices = _match_names(names, name_conditions)
    selections = []
    start = 0
    for table in tables:
        stop = start + table.grouped.groups.group_count
        indices = np.arange(*np.searchsorted(selected_indices, [start, stop]))
        if len(indices):
            selections.append(TableSelection(table, selected_indices[indices] - start, indices))
        start = stop
    return [names[index] for index in selected_indices.tolist()], selections


def split_by_group_options(selection: TableSelection, names: Sequence[str]) -> Iterator[TableSelection]:
    """Yield a selection for each group that has options of its own, and one for the others.

    `names` has the name of each of `selection.indices`.
    """
    table, group_ids, indices = selection
    group_options = table.document.group_options
    has_options = np.zeros(len(indices), bool)
    for position, index in enumerate(indices.tolist()):
        if own_options := group_options.get(names[index]):
            has_options[position] = True
            # What the later stages find under one set of options must not be reported under another.
            classified = replace(table.grouped.table, collector=DiagnosticCollector())
            classified.collector.extend(table.grouped.table.collector)
            grouped = replace(table.grouped, table=classified)
            own_table = table._replace(grouped=grouped, options=table.options | own_options)
            yield TableSelection(own_table, group_ids[[position]], indices[[position]])
    if not has_options.all():
        yield TableSelection(table, group_ids[~has_options], indices[~has_options])


def _join_name_parts(*parts: str) -> str:
    return ", ".join(filter(None, parts))


def _add_duplicate_numbers(names: Iterable[str]) -> list[str]:
    counts: Counter[str] = Counter()
    distinct_names = []
    for name in names:
        counts[name] += 1
        distinct_names.append(name if counts[name] == 1 else f"{name} ({counts[name]})")
    return distinct_names


def _build_group_names(table: SourceTable) -> list[str]:
    default_name = table.grouped.table.body.name or PurePath(table.document.name or "Table").stem
    return [_join_name_parts(table.name, name) or default_name for name in table.grouped.group_names]


def _is_name_condition(condition: Condition, table: NormalizedTable) -> bool:
    """Return whether `condition` is on `group`, unless a column of pools has that heading and holds its value."""
    if normalize_key(condition.column) != GROUP:
        return False
    if table.is_export:
        return True
    body = table.body
    if condition.sign == "!=":
        condition = condition._replace(sign="=")
    columns = [column for column, heading in enumerate(body.header or ()) if normalize_key(heading) == GROUP]
    return not any(any(evaluate_conditions(body.encode_column(column), [condition], body.label)) for column in columns)


def _match_names(names: list[str], conditions: Sequence[Condition]) -> IntArray:
    """Return the indices of the names that meet `conditions`. Each condition must also match a name by itself."""
    indices = np.arange(len(names))
    cells = DictionaryColumn(GROUP, indices, names, indices + 1)
    condition_sets = [[condition] for condition in conditions]
    for condition_set in [*condition_sets, list(conditions)]:
        is_match = evaluate_conditions(cells, condition_set, "the groups")
        if not any(is_match):
            descriptions = list(map(str, condition_set))
            if condition_set[0].sign == "=":
                descriptions[0] = quote_text(condition_set[0].value)
            raise DiagnosticError(UNKNOWN_GROUP.create(conditions=descriptions, names=ItemList(names, max_count=30)))
    return np.flatnonzero(is_match)
