"""Sentences that summarise the comparison of several groups. Each may be published."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from heptascore.analysis.stack_rankings import RankingSettings
from heptascore.arrays import FloatArray
from heptascore.choices import Method
from heptascore.results.comparison_text import PC1_DEFINITION, SCORE_NAMES, SHARED_MARKS_CAVEAT, format_coefficient
from heptascore.text import format_count, format_list, join_sentences


def describe_group_methods(methods: Sequence[Method | None], penalising_count: int, settings: RankingSettings) -> str:
    """Return how many groups use each of `methods`. In `penalising_count` groups, the score penalises an event."""
    method_counts = Counter(methods)
    unranked_count = method_counts.pop(None, 0)
    sentences = []
    if method_counts:
        usage = format_list(
            f"{SCORE_NAMES[method]} in {format_count(count, 'group')}"
            for method, count in method_counts.items()
            if method
        )
        sentences += [PC1_DEFINITION, f"The second ranking is by {usage}."]
    if settings.use_recorded_totals:
        sentences.append("The first ranking is by the file's own totals.")
    if (
        settings.get_requested_method(has_exclusion=False) is None
        and settings.has_other_groups
        and "reference" in method_counts
    ):
        sentences.append(
            "Reference PC1 scores are comparable between groups with the same contest and finished events."
        )
    if penalising_count:
        sentences.append(f"In {format_count(penalising_count, 'group')}, a better mark in some event lowers the score.")
    if unranked_count:
        sentences.append(
            f"There is no second ranking in {format_count(unranked_count, 'group')}: "
            "too few placed athletes have a mark in every event, or their marks are all the same."
        )
    return join_sentences(*sentences)


def describe_agreement_range(spearman: FloatArray, group_names: Sequence[str]) -> str | None:
    """Return the range and the median of the groups' `spearman` coefficients, or None if all are NaN."""
    defined_count = np.count_nonzero(~np.isnan(spearman))
    if not defined_count:
        return None

    def format_group_value(group_id: np.intp) -> str:
        return f"{format_coefficient(spearman[group_id])} ({group_names[int(group_id)]})"

    minimum = format_group_value(np.nanargmin(spearman))
    if defined_count == 1:
        return f"Spearman's correlation with the totals is {minimum}."
    maximum = format_group_value(np.nanargmax(spearman))
    median = format_coefficient(np.nanmedian(spearman))
    predicate = f"ranges from {minimum} to {maximum}, with a median of {median}"
    if minimum == maximum:
        predicate = f"is {median} in each group that has one"
    return f"Spearman's correlation with the totals {predicate}. {SHARED_MARKS_CAVEAT}"


def describe_winner_changes(changed_count: int, compared_count: int, *, is_extract: bool) -> str | None:
    if not compared_count:
        return None
    subject = "First place among the selected rows" if is_extract else "The winner"
    groups = format_count(compared_count, "group")
    return f"{subject} differs between the two rankings in {changed_count or 'none'} of the {groups} compared."
