"""The rows that show both rankings side by side."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from heptascore import arrays
from heptascore.analysis.group_rankings import GroupRankings
from heptascore.arrays import IntArray
from heptascore.choices import Method, SortOrder
from heptascore.competition.standings import AthleteState, Standings
from heptascore.output.table import Column, Table, build_number_column, build_text_column
from heptascore.results.columns import (
    build_adjusted_mark_columns,
    build_identity_columns,
    build_status_column,
    build_total_columns,
    get_points_rank_heading,
)
from heptascore.results.comparison_text import get_common_ranking_label
from heptascore.rules.marks import Status
from heptascore.text import capitalize_first

_RANK_HEADINGS = {
    "pc1": "PC1 rank",
    "nonnegative": "Nonneg. rank",
    "equal": "Equal rank",
    "reference": "Reference rank",
}
_SCORE_HEADINGS = {"pc1": "PC1 score", "equal": "Equal score"}
_REASON_KEY = "no_pca_rank_because"
_STATUS_LABELS = {Status.EMPTY: "no entry", Status.UNREADABLE: "unreadable mark"}


def get_rankings_subject(group_rankings: GroupRankings) -> str:
    """Return the subject of the table's title."""
    points_ranking = "official" if group_rankings.standings.competition.contest.is_official else "points"
    return f"{points_ranking} and {get_common_ranking_label(group_rankings.distinct_methods)} rankings"


def build_method_headings(methods: Set[Method]) -> dict[str, str]:
    """Return the headings that depend on the `methods` in use, by column key."""
    label = get_common_ranking_label(methods)
    score_heading = capitalize_first(f"{label} score")
    rank_heading = capitalize_first(f"{label} rank")
    if len(methods) == 1:
        (method,) = methods
        score_heading = _SCORE_HEADINGS.get(method, score_heading)
        rank_heading = _RANK_HEADINGS[method]
    return {
        "pca_score": score_heading,
        "pca_rank": rank_heading,
        "pca_leader": capitalize_first(f"{label} leader"),
        _REASON_KEY: f"No {label} rank",
    }


def get_adjusted_mark_keys(standings: Standings) -> list[str]:
    return [f"{results.event.code}_adjusted" for results in standings.adjusted_results]


def build_ranking_rows(
    title: str, group_rankings: GroupRankings, sort: SortOrder, extra_columns: Sequence[Column]
) -> Table:
    """Return a row for each athlete, ranked or not. `extra_columns` go between the ranks and the status."""
    standings = group_rankings.standings
    headings = build_method_headings(group_rankings.distinct_methods)
    columns = [
        *build_identity_columns(standings),
        *build_total_columns(standings),
        *_build_rank_columns(group_rankings, headings),
        *extra_columns,
        build_status_column(standings),
    ]
    pca_ranks = group_rankings.rank_columns.pca.ranks
    if np.count_nonzero(pca_ranks) < len(standings.competition):
        columns.append(_build_reason_column(standings, pca_ranks, headings[_REASON_KEY]))
    columns += build_adjusted_mark_columns(standings)
    return Table(title, columns, group_rankings.rank_columns.get_row_order(sort), standings.competition.row_numbers)


def build_method_rank_column(standings: Standings, method: Method, ranks: IntArray) -> Column:
    return _build_ranked_column(standings, ranks, f"{method}_rank", _RANK_HEADINGS[method], ranks)


def _build_ranked_column(
    standings: Standings, ranks: IntArray, key: str, heading: str, values: NDArray[Any], format_spec: str = ""
) -> Column:
    """Return a column for all athletes from the `values` of the complete ones, with no value where `ranks` is 0."""
    athlete_count = len(standings.competition)
    has_value = arrays.scatter_values(athlete_count, standings.complete_athletes, ranks > 0)
    all_values = arrays.scatter_values(athlete_count, standings.complete_athletes, values)
    return build_number_column(key, heading, all_values, format_spec, ~has_value)


def _build_rank_columns(group_rankings: GroupRankings, headings: Mapping[str, str]) -> list[Column]:
    standings = group_rankings.standings
    rank_columns = group_rankings.rank_columns
    pca = rank_columns.pca
    official_heading = get_points_rank_heading(standings)
    columns = [
        _build_ranked_column(standings, pca.ranks, "official_rank", official_heading, rank_columns.official_rank),
        _build_ranked_column(standings, pca.ranks, "pca_score", headings["pca_score"], pca.scores, ".2f"),
        _build_ranked_column(standings, pca.ranks, "pca_rank", headings["pca_rank"], pca.ranks),
        _build_ranked_column(standings, pca.ranks, "rank_change", "Change", rank_columns.rank_change, "+d"),
    ]
    if pc1 := group_rankings.unused_pc1:
        pc1_name = "Own PC1" if "reference" in group_rankings.methods else "PC1"
        columns += [
            _build_ranked_column(standings, pc1.ranks, "pc1_score", f"{pc1_name} score", pc1.scores, ".2f"),
            _build_ranked_column(standings, pc1.ranks, "pc1_rank", f"{pc1_name} rank", pc1.ranks),
        ]
    return columns


def _build_reason_column(standings: Standings, pca_ranks: IntArray, heading: str) -> Column:
    """Return why each athlete has no PCA rank. A reason that is assigned later overrides the earlier ones."""
    event_results = standings.competition.event_results
    # The code of a status in an event is event_index * len(Status) + status.
    labels = [
        f"{_STATUS_LABELS.get(status, status.name)} in {results.event.code}"
        for results in event_results
        for status in Status
    ]
    codes = np.full(len(standings.competition), -1)
    for event_index in reversed(standings.counted_event_indices):
        results = event_results[event_index]
        codes = np.where(results.is_valid, codes, event_index * len(Status) + results.status.astype(int))
    for event_index in reversed(range(len(event_results))):
        codes[event_results[event_index].status == Status.DNS] = event_index * len(Status) + Status.DNS
    codes[standings.complete_athletes[pca_ranks == 0]] = len(labels)
    labels.append("too few athletes")
    for state in (AthleteState.GUEST, AthleteState.DISQUALIFIED):
        codes[standings.state == state] = len(labels)
        labels.append(state.name.lower())
    reasons = arrays.create_dictionary_array(codes.clip(min=0), labels, codes < 0)
    return build_text_column(_REASON_KEY, heading, reasons)


def build_compact_rows(rows: Table, standings: Standings) -> Table:
    """Return `rows` for a terminal: without details or status, and with the reason and the recorded total as a note."""
    competition = standings.competition
    athletes = rows.row_indices
    rows = rows.apply_order()
    notes = rows[_REASON_KEY].to_strings() if _REASON_KEY in rows else [""] * len(rows)
    if "recorded_total" in rows:
        recorded_totals = rows["recorded_total"].to_strings()
        for row_index in np.flatnonzero(standings.has_total_mismatch[athletes]).tolist():
            notes[row_index] = f"* file: {recorded_totals[row_index]} {notes[row_index]}".strip()
    visible_rows = rows.drop_columns("status", _REASON_KEY, "recorded_total", "class_place", *competition.details)
    names = arrays.take(competition.distinct_names, athletes)
    columns = [replace(column, values=names) if column.key == "athlete" else column for column in visible_rows.columns]
    if any(notes):
        columns.append(build_text_column("note", "Note", notes))
    return Table(rows.title, columns)
