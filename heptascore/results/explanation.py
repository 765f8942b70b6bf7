"""The result of `explain`: each event's contribution to the difference between one athlete's two ranks."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, override

lazy import pandas as pd

from heptascore import arrays
from heptascore.analysis.rank_decomposition import RankDecomposition
from heptascore.analysis.rankings import Rankings
from heptascore.output.table import Table, build_number_column, build_text_column
from heptascore.results.base import CompetitionResult
from heptascore.results.columns import build_mark_column, format_athlete_names
from heptascore.results.comparison_text import build_method_diagnostics, get_ranking_label
from heptascore.results.data_diagnostics import collect_data_diagnostics
from heptascore.results.event_variance import build_event_variance_table, describe_event_variance
from heptascore.results.fit_diagnostics import collect_fit_diagnostics
from heptascore.results.messages import Message, ResultBlock
from heptascore.results.move_text import describe_rank_change


@dataclass(frozen=True, eq=False, repr=False)
class ExplanationResult(CompetitionResult):
    """The reasons why the two rankings differ about one athlete."""

    decomposition: RankDecomposition
    rows_key = "terms"
    publishes_diagnostics = True

    @property
    def rankings(self) -> Rankings:
        return self.decomposition.rankings

    @property
    def terms(self) -> pd.Series[float]:
        """A term for each event, in standard deviations of the field. They sum to `difference`."""
        return self.to_indexed_frame(self.rows)["term"]

    @property
    def difference(self) -> float:
        """The athlete's standardised PCA score minus the standardised total."""
        return float(self.decomposition.field_gaps.terms.sum())

    @property
    def main_event(self) -> str:
        """The code of the event that `sentence` names."""
        return self.rankings.events[self.decomposition.main_event_index].code

    @property
    def sentence(self) -> str:
        return describe_rank_change(self.decomposition)

    @override
    def build_rows(self) -> Table:
        decomposition = self.decomposition
        ranked_index = decomposition.ranked_index
        athlete = int(self.rankings.ranked_athletes[ranked_index])
        event_marks = [(results.event, results[athlete]) for results in self.standings.counted_results]
        columns = [
            build_text_column("event", "Event", (event.code for event, _ in event_marks)),
            build_mark_column("mark", "Mark", event_marks),
        ]
        if self.standings.adjusted_results:
            heading = "Corrected" if self.standings.competition.age_groups is None else "Age-graded"
            adjusted_marks = self.rankings.marks[ranked_index] / 100
            columns.append(build_number_column("adjusted_mark", heading, adjusted_marks, ".2f"))
        columns += [
            build_number_column("points", "Points", [mark.points for _, mark in event_marks]),
            build_number_column("standardised_mark", "Against the field", decomposition.standardized_marks, "+.2f"),
            build_number_column("official", "Part of total", decomposition.field_gaps.totals, "+.3f"),
            build_number_column("pca", "Part of score", decomposition.field_gaps.scores, "+.3f"),
            build_number_column("term", "Difference", decomposition.field_gaps.terms, "+.3f"),
        ]
        if rival_gaps := decomposition.rival_gaps:
            columns.append(build_number_column("rival_term", "Against the rivals", rival_gaps.terms, "+.3f"))
        name = self.rankings.get_name(ranked_index)
        return Table(
            f"{name}: each event's part of the total and the score, in standard deviations of the field", columns
        )

    @override
    def get_leading_paragraphs(self) -> Sequence[Message]:
        # A second paragraph would describe the alternative ranks, which this result does not show.
        return build_method_diagnostics(self.rankings)[:1]

    @override
    def get_trailing_blocks(self) -> list[ResultBlock]:
        decomposition = self.decomposition
        label = get_ranking_label(self.rankings.method)
        name = self.rankings.get_name(decomposition.ranked_index)
        summary = (
            f"Over all events, the total is {decomposition.field_gaps.totals.sum():+.3f} and the {label} score "
            f"{decomposition.field_gaps.scores.sum():+.3f} standard deviations from the field's mean, "
            f"a difference of {self.difference:+.3f}."
        )
        if decomposition.rival_gaps:
            summary += f" The rivals in the last column are the athletes whose order relative to {name} changes."
        blocks: list[ResultBlock] = [summary, self.sentence]
        for verb, direction in (("passes", 1), ("falls behind", -1)):
            rivals = self.rankings.ranked_athletes[decomposition.find_overtaken(direction)]
            if len(rivals):
                rival_names = format_athlete_names(self.standings.competition, rivals)
                blocks.append(f"In the {label} ranking, {name} {verb} {rival_names}.")
        return [*blocks, build_event_variance_table(self.rankings), describe_event_variance(self.rankings)]

    @override
    def build_json_fields(self) -> dict[str, Any]:
        decomposition = self.decomposition
        ranked_names = arrays.take(self.standings.competition.names, self.rankings.ranked_athletes)
        return {
            "athlete": self.rankings.get_name(decomposition.ranked_index),
            "method": self.rankings.method,
            "official_rank": decomposition.official_rank,
            "pca_rank": decomposition.pca_rank,
            "standardised_total": float(decomposition.field_gaps.totals.sum()),
            "standardised_score": float(decomposition.field_gaps.scores.sum()),
            "difference": self.difference,
            "main_event": self.main_event,
            "passes": arrays.take(ranked_names, decomposition.find_overtaken(1)).to_pylist(),
            "falls_behind": arrays.take(ranked_names, decomposition.find_overtaken(-1)).to_pylist(),
            "sentence": self.sentence,
            "evenness": build_event_variance_table(self.rankings).to_records(),
        }

    @override
    def build_sheets(self) -> dict[str, Table]:
        return {"Terms": self.rows, "Evenness": build_event_variance_table(self.rankings), **self.build_notes_sheet()}

    @override
    def get_diagnostics(self) -> Sequence[Message]:
        return [*collect_data_diagnostics(self.loaded), *collect_fit_diagnostics(self.rankings)]
