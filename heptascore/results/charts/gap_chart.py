"""The chart of each contender's gap to the leader after each event."""

import textwrap

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from heptascore.analysis.lead_history import LeadHistory
from heptascore.arrays import FloatArray
from heptascore.competition.standings import AthleteState
from heptascore.diagnostics.diagnostic import SAME_AS_MESSAGE, DiagnosticType, Severity
from heptascore.diagnostics.errors import DiagnosticError
from heptascore.output.plots.canvas import Canvas, ChartLayout, HitRegion
from heptascore.output.plots.figure import Chart
from heptascore.output.plots.labels import spread_label_centers
from heptascore.output.plots.name_abbreviation import abbreviate_names
from heptascore.output.plots.style import GREY, LIGHT_GREY, PALETTE, measure_widest_inches, truncate_label
from heptascore.reading.loaded_competitions import LoadedCompetitions
from heptascore.results.lead_text import describe_lead_scope
from heptascore.text import join_sentences, replace_control_characters, truncate_text

NO_LEAD_CONTEST = DiagnosticType(
    "no_lead_contest",
    Severity.WARNING,
    "Gaps to the leader need one competition, with a finished event and at least two athletes who have a place.",
    published=SAME_AS_MESSAGE,
)

_LINE_COLORS = (*PALETTE, GREY)
_LINE_MARKERS = "osD^vPph"
_MAX_TITLE_LENGTH = 120
_MAX_EVENT_CODE_LENGTH = 10
_LABEL_CHARACTERS_PER_INCH = 4
# The axis ends at this multiple of the median line's largest gap, so that one failed event does not flatten the rest.
_MAX_GAP_RATIO = 2.5
_MIN_AXIS_POINTS = 10
# Lengths are in inches.
_MIN_PLOT_HEIGHT = 2.9
_LEFT_MARGIN = 0.5
_CONNECTOR_WIDTH = 0.22
_TEXT_LINE_HEIGHT = 0.16
_TEXT_PADDING = 0.05


def build_gap_chart(loaded: LoadedCompetitions, history: LeadHistory, title: str | None = None) -> Chart:
    """Return the chart for one group. Raise `DiagnosticError` if it has no contest for the lead."""
    if not history.is_contested.all():
        raise DiagnosticError(NO_LEAD_CONTEST.create())
    if not title:
        title = f"{loaded.group_name}: points behind the leader" if loaded.group_name else "Points behind the leader"
    plot = _GapPlot(loaded, history, truncate_text(replace_control_characters(title), _MAX_TITLE_LENGTH))
    return Chart(f"Line chart of the points behind the leader after each event: {'; '.join(plot.labels)}.", plot.draw)


class _GapPlot:
    """The x coordinate is the stage index, and the labels are in the right margin."""

    def __init__(self, loaded: LoadedCompetitions, history: LeadHistory, title: str) -> None:
        self.loaded = loaded
        self.history = history
        self.title = title
        self.athletes = history.select_contenders(len(_LINE_COLORS))
        # An athlete who loses her place never regains it, so each line is a prefix of the stages.
        self.lines = [gaps[~np.isnan(gaps)] for gaps in history.gaps.T[self.athletes]]
        self.row_numbers = history.standings.competition.row_numbers[self.athletes].tolist()
        self.labels = self._build_labels()
        largest_gaps = [line.max() for line in self.lines if line.any()] or [0]
        self.max_gap = max(min(max(largest_gaps), _MAX_GAP_RATIO * float(np.median(largest_gaps))), _MIN_AXIS_POINTS)

    def _build_labels(self) -> list[str]:
        standings = self.history.standings
        names = abbreviate_names(list(map(standings.competition.get_name, self.athletes)), self.row_numbers)
        labels = []
        for name, athlete, line in zip(names, self.athletes, self.lines, strict=True):
            if not standings.is_placed[athlete]:
                suffix = " (DNF)" if standings.state[athlete] == AthleteState.ABANDONED else " (incomplete)"
            else:
                suffix = f" \N{MINUS SIGN}{line[-1]:.0f}" if line[-1] else ""
            asterisk = "*" if standings.has_total_mismatch[athlete] else ""
            labels.append(f"{name}{suffix}{asterisk}")
        return labels

    def _build_note(self) -> str:
        standings = self.history.standings
        sentences = describe_lead_scope(self.loaded, self.history)
        athlete_count = int(self.history.stages[0].is_placed.sum())
        if len(self.athletes) < athlete_count:
            sentences.append(f"The contenders: {len(self.athletes)} of {athlete_count} athletes.")
        if standings.is_provisional:
            sentences.append("Provisional standings.")
        if any(len(line) < len(self.history.stages) for line in self.lines):
            sentences.append("A cross ends the line of an athlete with no place after it.")
        if any(line.max() > self.max_gap for line in self.lines):
            sentences.append("The largest gaps run off the chart.")
        if standings.has_total_mismatch[self.athletes].any():
            sentences.append("* From the marks; the file's own total differs.")
        return join_sentences(*sentences)

    def draw(self, canvas: Canvas) -> None:
        wrapped_labels = [textwrap.wrap(label, int(canvas.width * _LABEL_CHARACTERS_PER_INCH)) for label in self.labels]
        label_heights = np.array([len(lines) * _TEXT_LINE_HEIGHT + _TEXT_PADDING for lines in wrapped_labels])
        label_width = measure_widest_inches(["", *(line for lines in wrapped_labels for line in lines)])
        right_margin = _CONNECTOR_WIDTH + label_width + 2 * _TEXT_PADDING
        plot_width = canvas.width - _LEFT_MARGIN - right_margin
        plot_height = max(_MIN_PLOT_HEIGHT, float(label_heights.sum()))

        codes = [truncate_label(event.code, _MAX_EVENT_CODE_LENGTH) for event in self.history.standings.events]
        code_width = measure_widest_inches(codes)
        has_vertical_codes = code_width + _TEXT_PADDING > plot_width / len(codes)
        layout = ChartLayout(
            title=self.title,
            note=self._build_note(),
            plot_height=plot_height,
            left_margin=_LEFT_MARGIN,
            right_margin=right_margin,
            bottom_margin=0.25 + (code_width if has_vertical_codes else _TEXT_LINE_HEIGHT),
        )
        axes = canvas.create_axes(layout)
        axes.set(xlim=(-0.3, len(codes) - 0.85), ylim=(1.04 * self.max_gap, -0.04 * self.max_gap))
        axes.set_xticks(range(len(codes)), codes, rotation=90 if has_vertical_codes else 0)
        axes.yaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
        axes.grid(axis="y", color=LIGHT_GREY, linewidth=0.6)
        axes.set_axisbelow(True)
        self._draw_lines(axes)

        left, right = axes.get_xlim()
        bottom, top = axes.get_ylim()
        label_x = right + _CONNECTOR_WIDTH * (right - left) / plot_width
        # `fmin` puts the label of an athlete without a place, whose gap is NaN, at the bottom.
        anchors = np.fmin(self.history.gaps[-1, self.athletes], bottom)
        label_ys = spread_label_centers(anchors, label_heights * (bottom - top) / plot_height, top, bottom)
        self._draw_labels(axes, ["\n".join(lines) for lines in wrapped_labels], anchors, label_x, label_ys)
        for row_number, line in zip(self.row_numbers, self.lines, strict=True):
            canvas.hit_regions.append(HitRegion(row_number, axes, list(enumerate(np.minimum(line, bottom)))))
        label_end_x = label_x + label_width * (right - left) / plot_width
        for row_number, label_y in zip(self.row_numbers, label_ys, strict=True):
            canvas.hit_regions.append(HitRegion(row_number, axes, [(label_x, label_y), (label_end_x, label_y)]))

    def _draw_lines(self, axes: Axes) -> None:
        # In reverse, so that the line of a better place is on top.
        for index, line in reversed(list(enumerate(self.lines))):
            color = _LINE_COLORS[index]
            axes.plot(line, color=color, marker=_LINE_MARKERS[index], markersize=3.5, linewidth=1.5)
            if len(line) < len(self.history.stages):
                axes.plot(len(line) - 1, line[-1], "x", color=color, markersize=9, markeredgewidth=2, zorder=3)

    def _draw_labels(
        self, axes: Axes, texts: list[str], anchors: FloatArray, label_x: float, label_ys: FloatArray
    ) -> None:
        """Draw each of `texts` after its line's marker, with a dotted connector if the line reaches the last stage."""
        stage_count = len(self.history.stages)
        for index, text in enumerate(texts):
            color = _LINE_COLORS[index]
            label_y = label_ys[index]
            if len(self.lines[index]) == stage_count:
                axes.plot(
                    [stage_count - 1, label_x],
                    [anchors[index], label_y],
                    ":",
                    color=color,
                    linewidth=0.9,
                    clip_on=False,
                )
            axes.plot(label_x, label_y, color=color, marker=_LINE_MARKERS[index], markersize=5, clip_on=False)
            axes.annotate(
                text, (label_x, label_y), (5, 0), textcoords="offset points", va="center", annotation_clip=False
            )
