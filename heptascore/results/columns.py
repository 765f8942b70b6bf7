"""Columns and phrases that several results share."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from heptascore import arrays
from heptascore.arrays import BoolArray, IntArray
from heptascore.competition.model import OCCASION_DETAILS, Competition
from heptascore.competition.standings import AthleteState, Standings
from heptascore.output.table import Column, Table, build_integer_column, build_number_column, build_text_column
from heptascore.rules.events import Event
from heptascore.rules.marks import Mark, format_mark
from heptascore.text import capitalize_first, format_list, format_ordinal

TOTALS_NOTE = "Totals come from the marks. Where the file's own total differs, it is shown too, with a *."
_MAX_LISTED_EVENTS = 20
_POSTED_STATUSES = {"ok": "", "abandoned": "DNF"}


def format_event_names(events: Iterable[Event]) -> str:
    names = (
        f"the {event.name}" if event.name == event.code else f"the {event.name} ({event.code})" for event in events
    )
    return format_list(names, max_count=_MAX_LISTED_EVENTS)


def format_athlete_names(competition: Competition, athletes: IntArray, max_count: int = 12) -> str:
    return format_list(map(competition.get_name, athletes), total_count=len(athletes), max_count=max_count)


def format_stage_title(standings: Standings, subject: str) -> str:
    """Return a title such as `Heptathlon: provisional standings after 200m (4 of 7 events)`."""
    contest = standings.competition.contest
    counted_events = standings.events
    if standings.is_unfinished:
        subject = f"provisional {subject}"
    title = f"{capitalize_first(contest.name)}: {subject}"
    if standings.remaining_results:
        if counted_events:
            title += f" after {counted_events[-1].code}"
        title += f" ({len(counted_events)} of {len(contest.events)} events)"
    if standings.competition.age_groups is not None:
        title += ", age-graded"
    if standings.what_ifs:
        title += ", what-if"
    return title


def add_group_name(group_name: str, title: str) -> str:
    return f"{group_name}. {title}" if group_name else title


def get_points_rank_heading(standings: Standings) -> str:
    return "Official rank" if standings.competition.contest.is_official else "Points rank"


def build_stage_fields(standings: Standings) -> dict[str, Any]:
    """Return the JSON members that describe the contest and its stage."""
    competition = standings.competition
    return {
        "contest": competition.contest.key,
        "provisional": standings.is_provisional,
        "events_counted": [event.code for event in standings.events],
        "awaiting": arrays.take(competition.names, standings.awaited_athletes).to_pylist(),
    }


def build_identity_columns(standings: Standings) -> list[Column]:
    """Return the place, the name and the details of each athlete."""
    competition = standings.competition
    columns = [
        build_number_column("place", "Place", standings.place, missing=~standings.is_placed),
        build_text_column("athlete", "Athlete", competition.names),
    ]
    for key, values in competition.details.items():
        column = build_text_column(key, capitalize_first(key.replace("_", " ")), values)
        columns.append(replace(column, is_private=key in competition.private_details))
        if key == "age_group" and (places := standings.class_place) is not None:
            columns.append(build_number_column("class_place", "Class place", places, missing=places == 0))
    return columns


def build_total_columns(standings: Standings) -> list[Column]:
    """Return the totals, and the recorded totals of each group in which any of them differs."""
    competition = standings.competition
    total_column = build_number_column("total", "Total", standings.total, missing=~standings.has_total)
    columns = [sort_partial_totals_last(total_column, standings)]
    if competition.recorded_total is not None and standings.has_total_mismatch.any():
        group_has_mismatch = np.bincount(competition.group_ids, standings.has_total_mismatch) > 0
        recorded_totals = np.where(group_has_mismatch[competition.group_ids], competition.recorded_total, np.nan)
        columns.append(build_integer_column("recorded_total", "Total in file", recorded_totals))
    return columns


def sort_partial_totals_last(total_column: Column, standings: Standings) -> Column:
    """Return `total_column` without a sort key for each athlete who lacks an entry or is disqualified."""
    return replace(total_column, sort_keys=_mask_column(total_column, standings.has_every_entry).values)


def build_status_column(standings: Standings) -> Column:
    state_names = (state.name.lower() for state in AthleteState)
    return build_text_column("status", "Status", arrays.create_dictionary_array(standings.state, state_names))


def to_posted_status_column(status_column: Column) -> Column:
    """Return `status_column` as a results sheet words it: `ok` is missing, and `abandoned` is `DNF`."""
    codes, statuses = arrays.dictionary_encode(status_column.values)
    labels = [_POSTED_STATUSES.get(status, status) for status in arrays.to_string_list(statuses)]
    is_missing = np.array([not label for label in labels], bool)[codes]
    return replace(status_column, values=arrays.create_dictionary_array(codes, labels, is_missing))


def build_event_mark_column(standings: Standings, event_index: int) -> Column:
    results = standings.competition.event_results[event_index]
    event = results.event
    column = build_mark_column(event.code, event.code, [(event, mark) for mark in results.marks], results.codes)
    if what_if_athletes := standings.get_what_if_athletes(event_index):
        return add_what_if_labels(column, np.isin(np.arange(len(standings.competition)), what_if_athletes))
    return column


def add_what_if_labels(mark_column: Column, is_what_if: BoolArray) -> Column:
    """Return `mark_column` with a highlighted label in each row that `is_what_if` flags."""
    labels = arrays.create_dictionary_array(np.zeros(len(is_what_if), np.int8), ["what-if"], ~is_what_if)
    return mark_column.with_subcolumns(Column(f"{mark_column.key}_source", "Source", labels, is_highlighted=True))


def build_mark_column(
    key: str, heading: str, marks: Sequence[tuple[Event, Mark | None]], codes: IntArray | None = None
) -> Column:
    """Return a column with a row for each item of `codes`, which index `marks`; by default, one for each mark."""
    if codes is None:
        codes = np.arange(len(marks))
    texts = [format_mark(event, mark) if mark else "" for event, mark in marks]
    is_missing = np.array([not text for text in texts], bool)[codes]
    return Column(
        key,
        heading,
        arrays.create_dictionary_array(codes, texts, is_missing),
        is_right_aligned=True,
        marks={text: mark for text, (_, mark) in zip(texts, marks, strict=True) if text and mark},
        is_lower_better=all(event.is_race for event, _ in marks),
    )


def build_adjusted_mark_columns(standings: Standings) -> list[Column]:
    """Return the scored marks, in seconds and metres, of each event in which they differ from the recorded ones."""
    columns = []
    for results in standings.adjusted_results:
        code = results.event.code
        marks = results.scored_hundredths / 100
        columns.append(build_number_column(f"{code}_adjusted", f"{code} adjusted", marks, ".2f", ~results.is_valid))
    return columns


def to_ordinal_column(place_column: Column, template: str = "{}") -> Column:
    """Return `place_column` with values such as `2nd`, which a document shows within `template`."""
    codes, places = arrays.dictionary_encode(place_column.values)
    ordinals = (format_ordinal(int(place or 0)) for place in arrays.to_string_list(places))
    values = arrays.create_dictionary_array(codes, ordinals, place_column.is_missing)
    return replace(place_column, values=values, template=template)


def add_detail_subcolumns(rows: Table, standings: Standings) -> Table:
    """Return `rows` for a document: details and status below the name, any recorded total below the total."""
    replacements = {
        "place": replace(rows["place"], heading="Pl"),
        "athlete": rows["athlete"].with_subcolumns(*_build_name_subcolumns(rows, standings)),
    }
    if "recorded_total" in rows:
        recorded_totals = _mask_column(rows["recorded_total"], standings.has_total_mismatch)
        replacements["total"] = rows["total"].with_subcolumns(
            replace(recorded_totals, key="file_total", template="*{}")
        )
    moved_keys = (*standings.competition.details, "class_place", "status", "no_pca_rank_because", "recorded_total")
    table = rows.drop_columns(*moved_keys)
    return replace(table, columns=[replacements.get(column.key, column) for column in table.columns])


def _build_name_subcolumns(rows: Table, standings: Standings) -> list[Column]:
    competition = standings.competition
    subcolumns = []
    for key in competition.details:
        is_occasion = key in OCCASION_DETAILS
        is_shared_occasion = is_occasion and not has_varying_detail(competition, key).any()
        if key not in competition.private_details and not is_shared_occasion:
            # A bare number needs its key beside it, as in `bib 12`.
            is_numeric = not is_occasion and has_numeric_detail(competition, key).all()
            subcolumns.append(replace(rows[key], template=f"{key} {{}}" if is_numeric else "{}"))
        if key == "age_group" and "class_place" in rows:
            subcolumns.append(to_ordinal_column(rows["class_place"], "{} in class"))
    subcolumns.append(to_posted_status_column(rows["status"]))
    if "no_pca_rank_because" in rows:
        reasons = _mask_column(rows["no_pca_rank_because"], standings.state < AthleteState.GUEST)
        subcolumns.append(replace(reasons, template="not ranked: {}"))
    return subcolumns


def has_varying_detail(competition: Competition, key: str) -> BoolArray:
    """Return for each group whether its athletes differ in the detail `key`."""
    codes, _ = arrays.dictionary_encode(competition.details[key])
    return competition.group_index.count_distinct(codes, np.ones(len(codes), bool)) > 1


def has_numeric_detail(competition: Competition, key: str) -> BoolArray:
    """Return for each group whether all its values of the detail `key` are numbers or blank."""
    return ~competition.group_index.has_any(~arrays.match_regex(competition.details[key], r"^[\d.,]*$"))


def _mask_column(column: Column, is_kept: BoolArray) -> Column:
    """Return `column` with a missing value in each row that `is_kept` does not flag."""
    return replace(column, values=arrays.take(column.values, np.arange(len(is_kept)), ~is_kept))
