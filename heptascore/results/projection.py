"""The result of `project`: the expected totals, and the totals if every athlete equals her personal bests."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, override

import numpy as np

from heptascore import arrays
from heptascore.analysis.performance_counts import UNKNOWN_COUNT
from heptascore.analysis.personal_best_projection import PersonalBestProjection
from heptascore.analysis.total_forecast import has_forecast
from heptascore.arrays import BoolArray, IntArray
from heptascore.competition.ranks import Ranks
from heptascore.competition.standings import AthleteState
from heptascore.diagnostics.diagnostic import SAME_AS_MESSAGE, Diagnostic, DiagnosticType, Severity
from heptascore.diagnostics.phrases import ItemList, Phrase
from heptascore.output.document import DocumentHeader
from heptascore.output.table import Column, Table, build_integer_column, build_number_column, build_text_column
from heptascore.reading.loaded_competitions import LoadedCompetitions
from heptascore.results.base import CompetitionResult
from heptascore.results.columns import (
    add_detail_subcolumns,
    build_event_mark_column,
    build_identity_columns,
    build_stage_fields,
    build_status_column,
    format_athlete_names,
    sort_partial_totals_last,
)
from heptascore.results.data_diagnostics import collect_data_diagnostics
from heptascore.results.messages import Message, ResultBlock
from heptascore.results.personal_bests import collect_bests_diagnostics
from heptascore.text import HYPOTHETICAL_LABEL, capitalize_first, format_list, join_sentences

ATHLETES_MISSING_FROM_BESTS = DiagnosticType(
    "athletes_missing_from_bests",
    Severity.WARNING,
    "Missing from {source}{namesake_clause}, and so not projected or placed: {athletes}.",
    hint="Add their personal bests there, under the same names.",
    published="Missing from the personal bests{namesake_clause}, and so not projected or placed: {athletes}.",
)
INCOMPLETE_BESTS = DiagnosticType(
    "incomplete_bests",
    Severity.WARNING,
    "Not projected or placed, because a personal best is missing: {athletes}.",
    published=SAME_AS_MESSAGE,
)

_MARK_SOURCES = ("real", "best", "what-if")
_MAX_LISTED_ATHLETES = 12
_MAX_LISTED_EVENTS = 20
_FEW_PERFORMANCES_LABELS = {1: "one earlier performance", 2: "two earlier performances"}
_FORECAST_DESCRIPTION = (
    "The expected total is a forecast from an athlete's personal bests and marks so far, and 4 final totals in 5 fall "
    "within its range. It assumes a mark in every remaining event. The forecast was fitted to bests set in earlier "
    "combined events; bests set in single events are often better."
)


@dataclass(frozen=True, eq=False, repr=False)
class ProjectionResult(CompetitionResult):
    projection: PersonalBestProjection
    bests: LoadedCompetitions

    @property
    @override
    def header(self) -> DocumentHeader:
        header = super().header.with_file(self.bests.document.name)
        warnings = [f"A forecast, and {HYPOTHETICAL_LABEL}.", *header.warnings]
        return replace(header, is_hypothetical=True, warnings=warnings)

    @cached_property
    def _is_unprojected(self) -> BoolArray:
        """Whether each athlete has a complete result so far, but lacks a personal best in a remaining event."""
        is_complete_so_far = self.projection.current.state == AthleteState.OK
        return np.asarray(is_complete_so_far & (self.projection.projected.state == AthleteState.INCOMPLETE))

    @override
    def build_rows(self) -> Table:
        current = self.projection.current
        projected = self.projection.projected
        columns = build_identity_columns(projected)
        for event_index in range(len(projected.competition.event_results)):
            columns += self._build_event_columns(event_index)
        expected_totals, lower_bounds, upper_bounds = self.projection.expected_totals.T
        counts = self.projection.performance_counts
        columns += [
            build_number_column("total_so_far", "So far", current.total, missing=~current.has_total),
            build_number_column("total", "Total at bests", projected.total, missing=~projected.has_every_entry),
            build_integer_column("expected_total", "Expected total", expected_totals),
            build_integer_column("expected_low", "Expected low", lower_bounds),
            build_integer_column("expected_high", "Expected high", upper_bounds),
            build_number_column(
                "earlier_performances", "Earlier performances", counts, missing=counts == UNKNOWN_COUNT
            ),
            build_status_column(projected),
        ]
        title = f"{capitalize_first(current.competition.contest.name)}: projected totals and places"
        return Table(title, columns, projected.order, current.competition.row_numbers)

    def _build_event_columns(self, event_index: int) -> list[Column]:
        """Return the mark, points and source columns of one event."""
        results = self.projection.projected.competition.event_results[event_index]
        code = results.event.code
        source_codes = np.full(len(results.codes), _MARK_SOURCES.index("real"), np.int8)
        source_codes[self.projection.is_from_bests[event_index]] = _MARK_SOURCES.index("best")
        source_codes[self.projection.current.get_what_if_athletes(event_index)] = _MARK_SOURCES.index("what-if")
        sources = arrays.create_dictionary_array(source_codes, _MARK_SOURCES, ~results.has_entry)
        return [
            build_event_mark_column(self.projection.projected, event_index),
            build_number_column(f"{code}_points", f"{code} points", results.points, missing=~results.has_entry),
            build_text_column(f"{code}_source", f"{code} source", sources),
        ]

    @override
    def get_leading_paragraphs(self) -> Sequence[Message]:
        paragraphs: list[Message] = [self._format_assumptions()]
        unmatched_athletes = self.projection.unmatched_athletes
        if len(unmatched_athletes):
            paragraphs.append(self._describe_unmatched_athletes(unmatched_athletes))
        athletes_with_incomplete_bests = np.setdiff1d(np.flatnonzero(self._is_unprojected), unmatched_athletes)
        if len(athletes_with_incomplete_bests):
            paragraphs.append(self._describe_incomplete_bests(athletes_with_incomplete_bests))
        return paragraphs

    def _describe_unmatched_athletes(self, athletes: IntArray) -> Diagnostic:
        competition = self.projection.current.competition
        has_namesakes = self.bests.competition.has_namesake.any() or competition.has_namesake.any()
        names = [competition.get_name(athlete) for athlete in athletes[:_MAX_LISTED_ATHLETES].tolist()]
        return ATHLETES_MISSING_FROM_BESTS.create(
            source=self.bests.competition.source_label,
            namesake_clause=Phrase(
                " or not distinguishable from an athlete with the same name" if has_namesakes else ""
            ),
            athletes=ItemList(names, total_count=len(athletes), max_count=_MAX_LISTED_ATHLETES),
        )

    def _describe_incomplete_bests(self, athletes: IntArray) -> Diagnostic:
        projected_results = self.projection.projected.counted_results
        items = []
        for athlete in athletes[:_MAX_LISTED_ATHLETES].tolist():
            missing_codes = [results.event.code for results in projected_results if not results.has_entry[athlete]]
            name = self.projection.current.competition.get_name(athlete)
            items.append(Phrase("{name} ({events})", name=name, events=", ".join(missing_codes)))
        return INCOMPLETE_BESTS.create(
            athletes=ItemList(items, total_count=len(athletes), max_count=_MAX_LISTED_ATHLETES)
        )

    def _format_assumptions(self) -> str:
        competition = self.standings.competition
        remaining_codes = format_list(
            (results.event.code for results in self.standings.remaining_results), max_count=_MAX_LISTED_EVENTS
        )
        bests_assumption = (
            f"The total at bests assumes that every athlete equals a personal best in {remaining_codes}, "
            "which is optimistic for most."
        )
        if not has_forecast(competition.contest):
            return f"{bests_assumption} Expected totals are available for the heptathlon and decathlon only."
        sentences = [_FORECAST_DESCRIPTION, *self._format_few_performances(), bests_assumption]
        projected = self.projection.projected
        expected_totals = self.projection.expected_totals[:, 0]
        if (expected_totals > projected.total).any():
            sentences.append("Where the expected total is higher, similar athletes have tended to beat their bests.")
        out_of_range_athletes = np.flatnonzero(projected.has_every_entry & np.isnan(expected_totals))
        if len(out_of_range_athletes):
            sentences.append(
                f"There is no expected total for {format_athlete_names(competition, out_of_range_athletes)}, "
                "whose level is far outside that of the athletes that the forecast was fitted to."
            )
        return join_sentences(*sentences)

    def _format_few_performances(self) -> list[str]:
        """Return sentences that name the athletes whose forecast rests on one or two performances, if there are any."""
        projection = self.projection
        is_forecast = projection.is_from_bests.any(axis=0) & ~np.isnan(projection.expected_totals[:, 0])
        sentences = []
        for performance_count, label in _FEW_PERFORMANCES_LABELS.items():
            athletes = np.flatnonzero(is_forecast & (projection.performance_counts == performance_count))
            if len(athletes):
                names = format_athlete_names(self.standings.competition, athletes)
                sentences.append(f"The forecast is based on only {label} for {names}.")
        if sentences:
            sentences.append("It allows for the improvement that is usual so early in a career.")
        return sentences

    @override
    def build_blocks(self, top: int | None, *, is_plain_text: bool = False) -> list[ResultBlock]:
        """Return the blocks with the assumptions last, because the header already says that this is a forecast."""
        assumptions, *other_blocks = super().build_blocks(top, is_plain_text=is_plain_text)
        return [*other_blocks, assumptions]

    @override
    def build_document_table(self, rows: Table) -> Table:
        """Return `rows` with the expected total first. If every placed athlete has one, it determines the places."""
        projected = self.projection.projected
        expected_totals = self.projection.expected_totals[:, 0]
        detailed_rows = add_detail_subcolumns(self._replace_status_column(rows), projected)
        place_column = detailed_rows["place"]
        order = rows.order
        if not np.isnan(expected_totals[projected.is_placed]).any():
            places = Ranks(np.where(projected.is_placed, expected_totals, -1).astype(int)).min_rank
            place_column = build_number_column("place", "Pl", places, missing=~projected.is_placed)
            # `rows` may be truncated in another order, so all the rows are sorted before they are truncated again.
            all_row_indices = self.rows.row_indices
            order = all_row_indices[np.argsort(places[all_row_indices], kind="stable")][: len(rows)]

        columns = [place_column, detailed_rows["athlete"]]
        if not np.isnan(expected_totals).all():
            columns.append(self._build_expected_total_column(rows))
        columns += [
            sort_partial_totals_last(rows["total_so_far"], self.projection.current),
            *self._build_remaining_event_columns(rows),
            replace(rows["total"], key="at_bests", heading="At bests"),
        ]
        return replace(rows, columns=columns, order=order)

    def _replace_status_column(self, rows: Table) -> Table:
        """Return `rows` with the status "not projected", instead of "incomplete", for a missing personal best."""
        labels = [*(state.name.lower() for state in AthleteState), "not projected"]
        codes = np.where(self._is_unprojected, labels.index("not projected"), self.projection.projected.state)
        status_column = build_text_column("status", "Status", arrays.create_dictionary_array(codes, labels))
        return replace(rows, columns=[*rows.drop_columns("status").columns, status_column])

    def _build_expected_total_column(self, rows: Table) -> Column:
        """Return the expected totals, each with its interval below it unless that has no width."""
        _, lower_bounds, upper_bounds = self.projection.expected_totals.T
        has_interval = lower_bounds < upper_bounds
        intervals = arrays.join_strings(
            rows["expected_low"].format_values(), "–", rows["expected_high"].format_values()
        )
        interval_column = Column("range", "Range", arrays.take(intervals, np.arange(len(intervals)), ~has_interval))
        return replace(rows["expected_total"], key="total", heading="Expected").with_subcolumns(interval_column)

    def _build_remaining_event_columns(self, rows: Table) -> list[Column]:
        """Return the marks of each remaining event, with the points below and a label on each personal best."""
        columns = []
        for event_index, code in enumerate(self.standings.competition.contest.codes):
            if event_index in self.standings.counted_event_indices:
                continue
            is_best = self.projection.is_from_bests[event_index]
            labels = arrays.create_dictionary_array(is_best.view(np.int8), ("", "best"), ~is_best)
            source_column = Column(f"{code}_source", "Source", labels)
            columns.append(rows[code].with_subcolumns(rows[f"{code}_points"], source_column))
        return columns

    @override
    def build_json_fields(self) -> dict[str, Any]:
        current = self.projection.current
        unmatched_names = arrays.take(current.competition.names, self.projection.unmatched_athletes).to_pylist()
        return {"missing_from_bests": unmatched_names, **build_stage_fields(current)}

    @override
    def get_diagnostics(self) -> Sequence[Message]:
        return [*collect_data_diagnostics(self.loaded, include_stage=False), *collect_bests_diagnostics(self.bests)]
