"""Sentences about who is first in each ranking, and why an athlete's two ranks differ. Each may be published."""

import numpy as np

from heptascore.analysis.rank_decomposition import EventGaps, FieldScale, RankDecomposition
from heptascore.analysis.rankings import Rankings
from heptascore.arrays import IntArray
from heptascore.competition.standings import Standings
from heptascore.results.columns import format_athlete_names
from heptascore.results.comparison_text import (
    SCORE_NAMES,
    describe_mark_adjustment,
    format_official_place,
    get_ranking_label,
)
from heptascore.rules.marks import format_hundredths, format_mark
from heptascore.text import format_count, format_ordinal, join_sentences

_MAX_NAMED_RIVALS = 3


def get_leader_verb(standings: Standings, leaders: IntArray) -> str:
    """Return "wins", or what is true instead if the result is provisional, hypothetical or no whole competition."""
    competition = standings.competition
    is_partial = standings.is_provisional or competition.is_list or competition.is_extract
    verb = "lead" if is_partial or standings.has_total_mismatch[leaders].any() else "win"
    if standings.what_ifs:
        verb = f"would {verb}"
    elif len(leaders) == 1:
        verb += "s"
    if competition.is_extract:
        return f"{verb} the selected rows"
    return f"{verb} the list" if competition.is_list else verb


def describe_winners(rankings: Rankings) -> str:
    """Return who is first on points and in the PCA ranking, and the main cause of any difference."""
    leaders = rankings.points_leaders
    names = format_athlete_names(rankings.standings.competition, leaders)
    return f"{names} {get_leader_verb(rankings.standings, leaders)} on points. {describe_pca_leader(rankings)}"


def describe_pca_leader(rankings: Rankings) -> str:
    """Return the sentences of `describe_winners` that follow the first."""
    competition = rankings.standings.competition
    subject = f"The {get_ranking_label(rankings.method)} ranking, which weighs the same marks in another way,"
    pca_leaders = rankings.pca_leaders
    pca_names = format_athlete_names(competition, pca_leaders)
    if np.array_equal(pca_leaders, rankings.points_leaders):
        return f"{subject} also puts {pca_names} first."
    if not rankings.has_winner_change:
        return f"{subject} puts {pca_names} first."
    leader_indices = np.flatnonzero(np.isin(rankings.ranked_athletes, rankings.points_leaders))
    if not len(leader_indices):
        names = format_athlete_names(competition, rankings.points_leaders)
        return f"{subject} needs a mark in every event, so it leaves out {names} and puts {pca_names} first."
    leader_index = int(leader_indices[0])
    pca_rank = format_ordinal(rankings.chosen.ranks.min_rank[leader_index])
    opening = f"{subject} puts {pca_names} first instead, and {rankings.get_name(leader_index)} {pca_rank}."
    if rankings.has_recorded_totals or np.isnan(rankings.chosen.agreement.pearson):
        return opening
    pca_leader_index = int(rankings.chosen.ranks.min_rank.argmin())
    rivals = leader_indices[:1]
    score_name = f"the {get_ranking_label(rankings.method)} score"
    gaps = FieldScale(rankings).compute_gaps(pca_leader_index, rivals)
    cause = _describe_rival_gap(rankings, pca_leader_index, rivals, gaps, int(gaps.terms.argmax()), score_name)
    return join_sentences(opening, f"The main cause is {cause}.")


def describe_rank_change(decomposition: RankDecomposition) -> str:
    """Return the athlete's two ranks, and the event that does most against the rivals whose order changes."""
    rankings = decomposition.rankings
    ranked_index = decomposition.ranked_index
    name = rankings.get_name(ranked_index)
    place = format_official_place(rankings, ranked_index)
    pca_rank = format_ordinal(decomposition.pca_rank)
    score_name = SCORE_NAMES[rankings.method]
    if decomposition.rival_gaps is None:
        ranks = (
            f"{place} in both rankings" if place == pca_rank else f"{place} on points and {pca_rank} on {score_name}"
        )
        return f"{name} is {ranks}. The total and the score differ most in {_describe_field_gap(decomposition)}."
    verb = "rises" if decomposition.direction > 0 else "falls"
    distance = format_count(abs(decomposition.official_rank - decomposition.pca_rank), "place")
    cause = _describe_rival_gap(
        rankings,
        ranked_index,
        decomposition.rivals,
        decomposition.rival_gaps,
        decomposition.main_event_index,
        score_name,
    )
    official_rank = format_ordinal(decomposition.official_rank)
    move = f"{name} {verb} {distance}, from {official_rank} on points to {pca_rank} on {score_name}"
    if place != official_rank:
        overall_place = format_ordinal(rankings.places[rankings.ranked_athletes[ranked_index]])
        move = f"{name} is {overall_place} overall. Among the athletes with every mark, {move}"
    return f"{move}. The main cause is {cause}."


def _describe_rival_gap(
    rankings: Rankings, ranked_index: int, rivals: IntArray, gaps: EventGaps, event_index: int, score_name: str
) -> str:
    """Return a clause with the marks of the athlete and of `rivals` in one event, and how the score treats the gap."""
    event = rankings.events[event_index]
    competition = rankings.standings.competition
    mark = _format_scored_mark(rankings, ranked_index, event_index)
    if len(rivals) == 1:
        rival_marks = (
            f"{_format_scored_mark(rankings, int(rivals[0]), event_index)} for {rankings.get_name(int(rivals[0]))}"
        )
    else:
        mean_mark = format_hundredths(event, round(rankings.marks[rivals, event_index].mean()))
        names = format_athlete_names(competition, rankings.ranked_athletes[rivals], max_count=_MAX_NAMED_RIVALS)
        rival_marks = f"an average of {mean_mark} for {names}"
    if event in rankings.chosen.weighting.penalised:
        effect = f"{score_name} penalises the better mark"
    else:
        effect = (
            f"that gap counts for {_compare_magnitudes(gaps, event_index)} in {score_name} than in the points total"
        )
    return f"the {event.name}: {mark} for {rankings.get_name(ranked_index)} against {rival_marks}, and {effect}"


def _describe_field_gap(decomposition: RankDecomposition) -> str:
    """Return a clause with the mark in the main event, its distance from the mean, and how the score treats it."""
    rankings = decomposition.rankings
    event_index = decomposition.main_event_index
    event = rankings.events[event_index]
    mark = _format_scored_mark(rankings, decomposition.ranked_index, event_index)
    standardized_mark = decomposition.standardized_marks[event_index]
    is_better = standardized_mark > 0
    score_name = SCORE_NAMES[rankings.method]
    if event in rankings.chosen.weighting.penalised:
        effect = f"{score_name} {'penalises' if is_better else 'rewards'} that mark"
    else:
        degree = _compare_magnitudes(decomposition.field_gaps, event_index)
        effect = f"that counts for {degree} in {score_name} than in the points total"
    distance = f"{abs(standardized_mark):.1f} standard deviations {'better' if is_better else 'worse'} than average"
    return f"the {event.name}: {mark} is {distance}, and {effect}"


def _compare_magnitudes(gaps: EventGaps, event_index: int) -> str:
    return "more" if abs(gaps.scores[event_index]) > abs(gaps.totals[event_index]) else "less"


def _format_scored_mark(rankings: Rankings, ranked_index: int, event_index: int) -> str:
    """Return the recorded mark, with the one that is scored if that differs."""
    results = rankings.standings.counted_results[event_index]
    mark = results[rankings.ranked_athletes[ranked_index]]
    text = format_mark(results.event, mark)
    if mark.scored_hundredths == mark.hundredths:
        return text
    adjusted_text = format_hundredths(results.event, mark.scored_hundredths)
    return f"{text} ({adjusted_text} when {describe_mark_adjustment(rankings.standings)})"
