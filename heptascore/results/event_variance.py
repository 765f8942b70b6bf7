"""Each event's share of the variance of the totals: how evenly the scoring tables weigh the events."""

import numpy as np

from heptascore.analysis.event_variance import EventSpread, measure_event_spread
from heptascore.analysis.rankings import Rankings
from heptascore.analysis.stack_rankings import StackRankings
from heptascore.output.table import Column, Table, build_number_column, build_text_column
from heptascore.text import join_sentences

EVENT_VARIANCE_TITLE = "Each event's share of the variance of the totals, with 95% intervals"
_NEGATIVE_SHARE_NOTE = "A negative share means that athletes with higher totals tend to do worse in that event."


def build_event_variance_table(rankings: Rankings) -> Table:
    return build_stack_variance_table(rankings.stack, measure_event_spread(rankings.stack))


def build_stack_variance_table(stack: StackRankings, spread: EventSpread) -> Table:
    """Return a row for each event of each group in `stack`, group by group."""
    shape = spread.mean_points.shape
    weights = np.broadcast_to(stack.chosen.weighting.weights, shape)
    columns = [
        *build_spread_columns(spread),
        build_number_column("pca_weight", "Score weight", weights.flatten(), ".3f"),
    ]
    if stack.has_unused_pc1.any():
        pc1_weights = np.where(stack.has_unused_pc1[..., None], stack.get_ranking("pc1").weighting.weights, np.nan)
        columns.append(build_number_column("pc1_weight", "Own PC1 weight", pc1_weights.ravel(), ".3f"))
    return Table(EVENT_VARIANCE_TITLE, columns)


def build_spread_columns(spread: EventSpread) -> list[Column]:
    low_shares, high_shares = spread.share_intervals
    codes = [event.code for event in spread.events] * (low_shares.size // len(spread.events))
    return [
        build_text_column("event", "Event", codes),
        build_number_column("mean_points", "Mean points", spread.mean_points.ravel(), ".0f"),
        build_number_column("points_sd", "Spread (SD)", spread.points_standard_deviation.ravel(), ".1f"),
        build_number_column("variance_share", "Share of total's variance", spread.variance_share.ravel(), ".1%"),
        build_number_column("variance_share_low", "From", low_shares.ravel(), ".1%"),
        build_number_column("variance_share_high", "To", high_shares.ravel(), ".1%"),
        build_number_column("points_per_sd", "Points for one SD", spread.points_per_standard_deviation.ravel(), ".1f"),
    ]


def describe_event_variance(rankings: Rankings) -> str:
    return describe_event_spread(measure_event_spread(rankings.stack), "this field")


def describe_event_spread(spread: EventSpread, subject: str) -> str:
    """Return which events separate `subject` most and least. An event is named only if it clearly does."""
    shares = spread.variance_share
    if np.isnan(shares).any():
        return "All totals are equal, so there is no variance to divide among the events."
    low_shares, high_shares = spread.share_intervals

    def format_share(index: int) -> str:
        return f"{shares[index]:.0%} (95% interval {low_shares[index]:.0%} to {high_shares[index]:.0%})"

    if (index := spread.find_clear_extreme(1)) is not None:
        name = spread.events[index].name
        largest = f"The {name} does most to separate {subject}, with {format_share(index)} of the totals' variance."
    else:
        largest = (
            f"No single event clearly does most to separate {subject}. The events' shares of the totals' variance "
            f"range from {shares.min():.0%} to {shares.max():.0%}, but with {spread.athlete_count:,} athletes, which "
            "one is largest could be due to chance."
        )
    index = spread.find_clear_extreme(-1)
    return join_sentences(
        largest,
        None if index is None else f"The {spread.events[index].name} does least, with {format_share(index)}.",
        f"Equal shares would be {1 / len(shares):.0%} each.",
        _NEGATIVE_SHARE_NOTE if shares.min() < 0 else None,
    )
