"""Load an event that is scored from a CSV file of marks and points, as youth events often are."""

import csv
from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import pairwise
from pathlib import Path

from heptascore import limits
from heptascore.files import read_bytes
from heptascore.rules.events import Event, EventKind, LookupTableEvent, Threshold
from heptascore.rules.mark_parser import MarkError, parse_mark
from heptascore.rules.marks import Status, format_hundredths
from heptascore.text import normalize_key, quote_text

# Coefficients with which `parse_mark` rejects no mark as impossible, for parsing the marks of the table itself.
_PERMISSIVE_A = 1e-6
_PERMISSIVE_B = {EventKind.TRACK: 5000, EventKind.JUMP: 0, EventKind.THROW: 0}
_MAX_POINTS_DIGITS = 5


def load_lookup_table_event(event: Event, path: Path) -> LookupTableEvent:
    """Return `event` scored from the CSV file at `path`, or raise `ValueError` if the table is invalid."""
    permissive_event = replace(event, a=_PERMISSIVE_A, b=_PERMISSIVE_B[event.kind])
    thresholds = sorted(
        _read_thresholds(permissive_event, path),
        key=lambda threshold: (event.direction * threshold.hundredths, threshold.points),
    )
    _validate_thresholds(thresholds, event, path)

    worst = thresholds[0]
    best = thresholds[-1]
    mark_range = abs(best.hundredths - worst.hundredths)
    linear_event = replace(
        event,
        a=best.points * event.hundredths_per_unit / mark_range,
        b=worst.hundredths / event.hundredths_per_unit,
        # A mark more than 20% better than the best threshold is a typing error.
        max_points=int(best.points * (1 + best.hundredths / 5 / mark_range)),
    )
    return LookupTableEvent(**asdict(linear_event), thresholds=tuple(thresholds))


def _validate_thresholds(thresholds: Sequence[Threshold], event: Event, path: Path) -> None:
    """Raise `ValueError` unless the points increase over `thresholds`, which are sorted from worst to best."""
    if len(thresholds) < 2:
        raise ValueError(f"{path.name} needs at least two marks with their points")
    for worse, better in pairwise(thresholds):
        if better.points < worse.points:
            raise ValueError(
                f"{path.name} gives {format_hundredths(event, better.hundredths)} fewer points than the weaker "
                f"{format_hundredths(event, worse.hundredths)}"
            )
    if thresholds[-1].hundredths == thresholds[0].hundredths or not thresholds[-1].points:
        raise ValueError(f"{path.name} needs two different marks, and a mark that scores points")


def _read_thresholds(event: Event, path: Path) -> set[Threshold]:
    lines = read_bytes(path, limits.MAX_SETTINGS_BYTES).decode("utf-8-sig").splitlines()
    try:
        header_line = lines[0] if lines else ""
        delimiter = csv.Sniffer().sniff(header_line, ",;\t").delimiter
        header, *rows = csv.reader(lines, delimiter=delimiter)
        column_names = [normalize_key(name) for name in header]
        mark_index = column_names.index("mark")
        points_index = column_names.index("points")
    except csv.Error, ValueError:
        raise ValueError(f"{path.name} needs the headings mark and points") from None

    thresholds = set()
    for row_number, row in enumerate(rows, start=2):
        mark_text = _get_cell(row, mark_index)
        points_text = _get_cell(row, points_index)
        try:
            mark = parse_mark(mark_text, event)
        except MarkError as error:
            raise ValueError(f"{path.name}, row {row_number}: {quote_text(mark_text)} {error}") from None
        if mark.status is Status.EMPTY:
            continue  # printed tables list every score, including those that no mark gives
        has_valid_points = points_text.isdecimal() and len(points_text) <= _MAX_POINTS_DIGITS
        has_extra_cells = any(row[len(header) :])
        if mark.status is not Status.VALID or not has_valid_points or has_extra_cells:
            raise ValueError(f"{path.name}, row {row_number} needs one mark and a whole number of points")
        thresholds.add(Threshold(mark.hundredths, int(points_text)))
    return thresholds


def _get_cell(row: Sequence[str], column_index: int) -> str:
    return row[column_index].strip() if column_index < len(row) else ""
