"""The chart of one athlete's totals by date."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from functools import partial
from typing import NamedTuple

import numpy as np
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.ticker import MaxNLocator

from heptascore.analysis.athlete_history import Performance, parse_performance_dates
from heptascore.output.plots.canvas import Canvas, ChartLayout
from heptascore.output.plots.figure import Chart
from heptascore.output.plots.style import LIGHT_GREY, PALETTE, truncate_label
from heptascore.text import HYPOTHETICAL_LABEL, capitalize_first, format_count, format_list, join_sentences

_MIN_TOTAL_COUNT = 2
_SERIES_MARKERS = "osD^v"
_MAX_SERIES_NAME_LENGTH = 32
_MIN_DATE_PADDING = np.timedelta64(3, "D")
_MIN_TOTAL_PADDING = 20
_LEGEND_ROW_HEIGHT_INCHES = 0.2


class _DatedTotal(NamedTuple):
    day: date
    total: int


def build_season_chart(performances: Sequence[Performance]) -> Chart | None:
    """Return a chart with a series for each contest, or None without the dates or two complete totals."""
    dates = parse_performance_dates(performances)
    if dates is None:
        return None
    totals_by_series: dict[str, list[_DatedTotal]] = defaultdict(list)
    for performance, day in zip(performances, dates, strict=True):
        if performance.is_complete:
            total = int(performance.loaded.standings.total[performance.athlete])
            totals_by_series[_format_series_name(performance)].append(_DatedTotal(day, total))
    total_count = sum(map(len, totals_by_series.values()))
    if total_count < _MIN_TOTAL_COUNT:
        return None
    labels = [
        f"{truncate_label(name, _MAX_SERIES_NAME_LENGTH)}: best {max(point.total for point in totals)}"
        for name, totals in totals_by_series.items()
    ]
    note = _build_note(performances, len(performances) - total_count)
    return Chart(
        f"Line chart of {total_count} totals by date. {'; '.join(labels)}.",
        partial(_draw_totals, list(map(sorted, totals_by_series.values())), labels, note),
    )


def _format_series_name(performance: Performance) -> str:
    """Return a name that only comparable totals share."""
    competition = performance.loaded.competition
    name = capitalize_first(competition.contest.name)
    if cancelled_events := competition.contest.cancelled_events:
        name += f" without {format_list(event.code for _, event in cancelled_events)}"
    return name if competition.age_groups is None else f"{name}, age-graded"


def _build_note(performances: Sequence[Performance], omitted_count: int) -> str:
    sentences = []
    if omitted_count:
        sentences.append(f"Not shown: {format_count(omitted_count, 'performance')} without a complete total.")
    if any(loaded.is_hypothetical for loaded, _ in performances):
        sentences.append(f"This is hypothetical, and {HYPOTHETICAL_LABEL}.")
    return join_sentences(*sentences)


def _draw_totals(series: list[list[_DatedTotal]], labels: list[str], note: str, canvas: Canvas) -> None:
    top_margin = 0.45 + _LEGEND_ROW_HEIGHT_INCHES * len(series)
    axes = canvas.create_axes(
        ChartLayout(
            title="Totals by date",
            note=note,
            plot_height=2.2,
            left_margin=0.6,
            right_margin=0.25,
            top_margin=top_margin,
        )
    )
    for index, (points, label) in enumerate(zip(series, labels, strict=True)):
        axes.plot(
            np.array([point.day for point in points], "datetime64[D]"),
            [point.total for point in points],
            color=PALETTE[index % len(PALETTE)],
            marker=_SERIES_MARKERS[index % len(_SERIES_MARKERS)],
            markersize=5,
            label=label,
        )
    days = np.array([point.day for points in series for point in points], "datetime64[D]")
    totals = np.array([point.total for points in series for point in points])
    date_padding = max(np.ptp(days) // 20, _MIN_DATE_PADDING)
    total_padding = max(np.ptp(totals) / 10, _MIN_TOTAL_PADDING)
    axes.set(
        xlim=(days.min() - date_padding, days.max() + date_padding),
        ylim=(totals.min() - total_padding, totals.max() + total_padding),
    )
    locator = AutoDateLocator(minticks=2, maxticks=6)  # type: ignore[no-untyped-call]
    axes.xaxis.set_major_locator(locator)
    axes.xaxis.set_major_formatter(ConciseDateFormatter(locator))  # type: ignore[no-untyped-call]
    axes.yaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    axes.grid(axis="y", color=LIGHT_GREY, linewidth=0.6)
    axes.legend(loc="lower left", bbox_to_anchor=(-0.15, 1), frameon=False, borderaxespad=0.2, labelspacing=0.3)
