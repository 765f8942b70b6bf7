"""The sentence for each finding of `check`. It names only athletes, bibs, marks and scores, so it may be published."""

from heptascore.analysis.discrepancy_causes import Cause
from heptascore.analysis.findings import Finding
from heptascore.analysis.outlier_marks import OutlierMark
from heptascore.competition.standings import Standings
from heptascore.rules.marks import format_mark
from heptascore.rules.typos import HUNDREDTHS_PER_MINUTE
from heptascore.text import format_count, format_list, format_ordinal


def format_finding(standings: Standings, finding: Finding) -> str:
    if finding.event_index is None:
        text = _format_row_finding(standings, finding)
    else:
        text = _format_cell_finding(standings, finding, finding.event_index)
    if finding.cause:
        text += f" {_format_cause(standings, finding.cause, finding.athlete)}"
    return text


def format_repeated_marks(standings: Standings, finding: Finding) -> str:
    """Return a phrase such as `6 of the 7 marks of Fleming, row 9 (100mH, ...)` for a finding of a repeated row."""
    athlete = finding.athlete
    original_athlete = finding.original or 0
    counted_results = standings.counted_results
    repeated_codes = [
        results.event.code
        for results in counted_results
        if results.is_valid[athlete]
        and results[athlete].scored_hundredths == results[original_athlete].scored_hundredths
    ]
    original = _format_original_athlete(standings, finding)
    return f"{len(repeated_codes)} of the {len(counted_results)} marks of {original} ({', '.join(repeated_codes)})"


def format_outlier_mark(standings: Standings, athlete: int, event_index: int, outlier: OutlierMark | None) -> str:
    """Return the sentences about an outlier. `outlier` is None if the intended mark was not searched for."""
    results = standings.competition.event_results[event_index]
    event = results.event
    mark = results[athlete]
    mark_text = format_mark(event, mark)
    if event.is_race and mark.hundredths >= HUNDREDTHS_PER_MINUTE:
        # The error may be in how the seconds were typed.
        mark_text += f" ({mark.hundredths / 100:.2f} s)"
    statement = f"{event.code}: {mark_text} scores {format_count(mark.points, 'point')}"
    if outlier is None:
        return f"{statement}, far out of line with the other events."
    if outlier.mean_other_points is not None:
        statement += f", against an average of {outlier.mean_other_points:.0f} in the other events"
    if not outlier.likely_mark:
        suggestion = "Is it right?"
    elif outlier.is_implied:
        suggestion = f"The file's total points to about {format_mark(event, outlier.likely_mark)}."
    else:
        suggestion = f"Was {format_mark(event, outlier.likely_mark)} meant?"
    return f"{statement}. {suggestion} It is scored as written."


def _format_row_finding(standings: Standings, finding: Finding) -> str:
    competition = standings.competition
    athlete = finding.athlete
    match finding.kind:
        case "total" if competition.recorded_total is not None:
            recorded_total = competition.recorded_total[athlete]
            return f"The file's total is {recorded_total:.0f}, but the marks give {standings.total[athlete]}."
        case "place" if competition.recorded_place is not None:
            recorded_place = format_ordinal(int(competition.recorded_place[athlete]))
            computed_place = format_ordinal(int(standings.place[athlete]))
            return f"The file's place is {recorded_place}, but the marks give {computed_place}."
        case "repeat":
            return f"Repeats {format_repeated_marks(standings, finding)}."
        case "bib":
            bib = competition.details["bib"][athlete]
            return f"Bib {bib} is also that of {_format_original_athlete(standings, finding)}."
        case "name":
            return f"May be {_format_original_athlete(standings, finding)}, spelt another way."
        case _:
            return "Has no marks at all. Enter them, or DNS."


def _format_cell_finding(standings: Standings, finding: Finding, event_index: int) -> str:
    results = standings.competition.event_results[event_index]
    code = results.event.code
    mark = results[finding.athlete]
    mark_text = format_mark(results.event, mark)
    match finding.kind:
        case "points":
            recorded_points = results.get_recorded_points(finding.athlete)
            return f"{code}: the file gives {recorded_points} points, but {mark_text} scores {mark.points}."
        case "out_of_line":
            return format_outlier_mark(standings, finding.athlete, event_index, finding.outlier)
        case "timing":
            timing = "a hand" if mark.is_hand_timed else "an electronic"
            other_timing = "electronic" if mark.is_hand_timed else "by hand"
            return (
                f"{code}: {mark_text} is {timing} time, and others are {other_timing}. "
                "All times in one event must use the same timing system."
            )
        case "after_dns":
            return f"{code}: {mark_text} comes after a DNS, which ends an athlete's competition. Was NM or DNF meant?"
        case _:
            return f"{code} is empty. Enter the mark, or NM, DNF, DQ or DNS."


def _format_cause(standings: Standings, cause: Cause, athlete: int) -> str:
    if cause.neighbour is not None:
        neighbour_name = standings.competition.get_name(cause.neighbour)
        return f"Possibly copied from a neighbour: it is also the total of {neighbour_name}."
    corrections = []
    for results, corrected_mark in cause.corrections:
        event = results.event
        recorded_mark = results[athlete]
        corrections.append(f"{event.code} {format_mark(event, corrected_mark)} for {format_mark(event, recorded_mark)}")
    match cause.kind:
        case "hand timing":
            return f"Possibly hand timing: {format_list(corrections)} would explain it."
        case "minute":
            return f"Possibly a time a minute out: {format_list(corrections)} would explain it."
        case "punctuation":
            return f"Possibly a misplaced point or colon: {format_list(corrections)} would explain it."
        case "recorded digit":
            return "Possibly one wrong or swapped digit in the file's figure."
        case _:
            alternatives = format_list(corrections, conjunction="or")
            return f"Possibly one wrong or swapped digit: {alternatives} would explain it."


def _format_original_athlete(standings: Standings, finding: Finding) -> str:
    competition = standings.competition
    original_athlete = finding.original or 0
    return f"{competition.get_name(original_athlete)}, row {competition.row_numbers[original_athlete]}"
