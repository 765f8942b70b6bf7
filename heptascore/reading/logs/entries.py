"""Extract one athlete's entries from the tables of a log, and check that they are of one person."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from heptascore import arrays
from heptascore.arrays import IntArray
from heptascore.diagnostics.collector import DiagnosticCollector
from heptascore.diagnostics.diagnostic import DiagnosticType, Severity
from heptascore.diagnostics.errors import DiagnosticError
from heptascore.options import ReadOptions
from heptascore.reading.classification.sex_evidence import SEXES
from heptascore.reading.extraction.extractor import extract_results
from heptascore.reading.extraction.raw_results import RawResults
from heptascore.reading.grouping.partitioning import SourceTable, TableSelection
from heptascore.reading.headers import HeaderResolver
from heptascore.reading.logs.athlete_rows import PERSON_ROLES, build_name_keys
from heptascore.reading.logs.split_contests import merge_split_contests
from heptascore.rules.categories import find_sex_in_text
from heptascore.rules.event_aliases import HURDLES, is_hurdles

LOG_NAMESAKES = DiagnosticType(
    "log_namesakes",
    Severity.FATAL,
    "{source} has more than one athlete called {athlete}: {values:quoted}.",
    hint="Choose one with {option.where:COLUMN=VALUE}, or rename the other.",
)
HURDLES_WITHOUT_LENGTH = DiagnosticType(
    "hurdles_without_length",
    Severity.FATAL,
    "{source} has {column:quoted} with no length in row {row}, so it is unknown which hurdles race the mark is from.",
    hint="Write the length, as in 100mH or 60mH. "
    "If all such marks are from the same distance, name it, as with {option.map:{column}=100mH}.",
)


@dataclass(frozen=True)
class AthleteEntries:
    """One athlete's entries in one table."""

    source_table: SourceTable
    results: RawResults  # an item for each of her entries
    log_codes: set[str]  # the events in which any athlete of the table has a filled cell

    @cached_property
    def entry_codes(self) -> list[set[str]]:
        """The events with a filled cell, for each entry."""
        return _find_entry_codes(self.results)

    def find_sexes(self) -> set[str]:
        """Return the sexes that her cells give, or else those of her groups' labels or titles."""
        results = self.results
        sexes = {SEXES[code] for evidence in results.sex_evidence for code in evidence.sex_codes.tolist()}
        if not any(sexes):
            for group_id in np.unique(results.group_ids).tolist():
                title, label = results.groups[group_id]
                sexes.add(find_sex_in_text(label) or find_sex_in_text(f"{title} {results.table.name}"))
        return set(filter(None, sexes))

    def take_as_group(self, indices: IntArray) -> RawResults:
        """Return the entries at `indices` as the only group, with a new collector that has their diagnostics."""
        results = self.results.take(indices)
        group_ids = {None, *results.group_ids.tolist()}
        collector = results.collector
        diagnostics = [each.with_group(None) for each in collector.diagnostics if each.group in group_ids]
        return replace(
            results,
            group_ids=np.zeros_like(results.group_ids),
            groups=[results.groups[results.group_ids[0]]],
            source_row_group_ids=np.zeros_like(results.source_row_group_ids),
            collector=DiagnosticCollector(diagnostics, list(collector.cell_errors), list(collector.cell_warnings)),
        )


def extract_athlete_entries(
    selection: TableSelection, name_key: str, resolver: HeaderResolver, options: ReadOptions
) -> AthleteEntries | None:
    """Return the entries in `selection` whose name has `name_key`, or None if there are none."""
    grouped = selection.table.grouped
    if name_key not in build_name_keys(grouped.table.names):
        return None
    table = replace(grouped.table, schema=replace(grouped.table.schema, is_log=True))
    results = extract_results(replace(grouped, table=table), resolver, options)
    has_name = np.array([key == name_key for key in build_name_keys(results.names)], bool)
    indices = np.flatnonzero(has_name & np.isin(results.group_ids, selection.group_ids))
    if not len(indices):
        return None
    log_codes = {code for code, columns in results.events.items() if columns.is_filled.any()}
    results = results.take(indices)
    _reject_hurdles_without_length(results)
    _reject_namesakes(results)
    if not table.schema.is_long:
        results = merge_split_contests(results, _find_entry_codes(results))
    return AthleteEntries(selection.table, results, log_codes)


def find_athlete_sex(entries_by_table: Sequence[AthleteEntries]) -> str | None:
    """Return the sex that any of the tables gives. Raise `DiagnosticError` if they give both."""
    sexes = sorted({sex for entries in entries_by_table for sex in entries.find_sexes()})
    if len(sexes) > 1:
        raise _build_namesake_error(entries_by_table[0].results, sexes)
    return sexes[0] if sexes else None


def _find_entry_codes(results: RawResults) -> list[set[str]]:
    events = results.events
    return [{code for code in events if events[code].is_filled[index]} for index in range(len(results))]


def _reject_hurdles_without_length(results: RawResults) -> None:
    """Raise `DiagnosticError` for a mark in plain `Hurdles`, unless that is a wide table's only hurdles column."""
    columns = results.events.get(HURDLES)
    if columns is None or not columns.is_filled.any():
        return
    if results.has_event_headings and sum(map(is_hurdles, results.events)) == 1:
        return
    row = int(columns.attempts[0].marks.row_numbers[columns.is_filled.argmax()])
    raise DiagnosticError(HURDLES_WITHOUT_LENGTH.create(source=results.table.label, column=columns.heading, row=row))


def _reject_namesakes(results: RawResults) -> None:
    """Raise `DiagnosticError` if the entries of one occasion differ in their section, club, country or class."""
    occasion_columns = list(filter(None, map(results.get_column, ("meet", "date"))))
    value_lists = [[results.groups[group_id].label for group_id in results.group_ids.tolist()]]
    for cells in filter(None, map(results.get_column, PERSON_ROLES)):
        value_lists.append(arrays.to_string_list(cells.decode()))
    for values in value_lists:
        values_by_occasion: dict[tuple[str, ...], dict[str, str]] = defaultdict(dict)
        for index, value in enumerate(values):
            if value:
                occasion = tuple(cells.get_text(index) for cells in occasion_columns)
                values_by_occasion[occasion][value.casefold()] = value
        for distinct_values in values_by_occasion.values():
            if len(distinct_values) > 1:
                raise _build_namesake_error(results, list(distinct_values.values()))


def _build_namesake_error(results: RawResults, values: list[str]) -> DiagnosticError:
    return DiagnosticError(
        LOG_NAMESAKES.create(source=results.table.label, athlete=str(results.names[0]), values=values)
    )
