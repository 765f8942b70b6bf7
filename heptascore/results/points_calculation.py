"""The calculation of one mark's points, step by step, as text."""

from heptascore.errors import HeptascoreError
from heptascore.rules.events import Event, EventKind, LookupTableEvent
from heptascore.rules.marks import OPEN_AGE_FACTOR, Mark, Status, format_hundredths, format_mark

EMPTY_MARK_MESSAGE = "An empty mark has no points. Give a mark, or NM for none."
_FORMULAS = {EventKind.TRACK: "a * (b - T)^c", EventKind.JUMP: "a * (M - b)^c", EventKind.THROW: "a * (D - b)^c"}
_FORMULA_UNITS = {EventKind.TRACK: "s", EventKind.JUMP: "cm", EventKind.THROW: "m"}
_DECIMAL_PLACES = 4


def format_points_calculation(event: Event, mark: Mark, age_factor: int) -> str:
    """Return the lines that derive `mark.points`. `age_factor` is scaled so that `OPEN_AGE_FACTOR` means 1."""
    if mark.status is Status.EMPTY:
        raise HeptascoreError(EMPTY_MARK_MESSAGE)
    if mark.status is not Status.VALID:
        return f"{mark.status.name} scores 0 points."
    lines = [f"{event.name.capitalize()}: {format_mark(event, mark)}", *_format_adjustments(event, mark, age_factor)]
    if isinstance(event, LookupTableEvent):
        lines.append(_format_table_lookup(event, mark))
    else:
        lines.extend(_format_formula_steps(event, mark))
    return "\n".join(lines)


def _format_adjustments(event: Event, mark: Mark, age_factor: int) -> list[str]:
    """Return a line for the hand-time correction and one for age grading, where they apply."""
    lines = []
    if mark.is_hand_timed:
        corrected_time = format_hundredths(event, mark.hundredths + event.hand_correction)
        lines.append(
            f"A hand time, rounded up to the tenth, gains {event.hand_correction / 100:.2f} s: {corrected_time}"
        )
    if age_factor != OPEN_AGE_FACTOR:
        graded_mark = format_hundredths(event, mark.scored_hundredths)
        lines.append(f"Times the age factor {age_factor / OPEN_AGE_FACTOR:.4f}, and rounded: {graded_mark}")
    return lines


def _format_table_lookup(event: LookupTableEvent, mark: Mark) -> str:
    table_entry = event.find_threshold(mark.scored_hundredths)
    if table_entry is None:
        return f"It is below the table: {mark.points} points."
    return f"Its line in the table is {format_hundredths(event, table_entry[0])}: {mark.points} points."


def _format_formula_steps(event: Event, mark: Mark) -> list[str]:
    mark_value = f"{mark.scored_hundredths / event.hundredths_per_unit:.10g}"
    subtraction = f"{event.b:.10g} - {mark_value}" if event.is_race else f"{mark_value} - {event.b:.10g}"
    lines = [
        f"points = {_FORMULAS[event.kind]}, with the mark as {mark_value} {_FORMULA_UNITS[event.kind]}",
        f"       = {event.a:.10g} * ({subtraction})^{event.c:.10g}",
    ]
    margin = event.compute_margin(mark.scored_hundredths)
    if not margin:
        return [*lines, "The mark is at or worse than b: 0 points."]
    # Truncated instead of rounded, so that 999.99996 is never displayed as 1000.
    scale = 10**_DECIMAL_PLACES
    truncated_points = int(event.compute_unrounded_points(mark.scored_hundredths) * scale) / scale
    return [
        *lines,
        f"       = {event.a:.10g} * {margin:.10g}^{event.c:.10g}",
        f"       = {max(truncated_points, mark.points):.{_DECIMAL_PLACES}f}",
        f"Dropping the fraction: {mark.points}",
    ]
