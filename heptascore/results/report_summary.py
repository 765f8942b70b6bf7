"""The headlines that open a report, with errors in the data first. All their text is published."""

from typing import NamedTuple

import numpy as np

from heptascore.analysis.outlier_marks import OutlierMark
from heptascore.analysis.rank_decomposition import decompose_ranks
from heptascore.analysis.rankings import Rankings
from heptascore.analysis.resampling import AXIS_CHANGE_DEGREES, ResamplingResult
from heptascore.arrays import FloatArray, IntArray
from heptascore.competition.standings import Standings
from heptascore.results import comparison_text
from heptascore.results.check import CheckResult
from heptascore.results.columns import format_athlete_names
from heptascore.results.event_variance import describe_event_variance
from heptascore.results.finding_text import format_outlier_mark, format_repeated_marks
from heptascore.results.fit_diagnostics import collect_fit_diagnostics
from heptascore.results.messages import format_published_message, format_published_messages
from heptascore.results.move_text import describe_pca_leader, describe_rank_change, describe_winners, get_leader_verb
from heptascore.text import format_count, join_sentences

_MAX_RANK_CHANGE_CANDIDATES = 10


class Headline(NamedTuple):
    opening: str  # shown in bold
    text: str
    is_warning: bool = False


def build_opening_headlines(check: CheckResult, rankings: Rankings | None) -> list[Headline]:
    """Return any errors in the data, and who is first in each ranking."""
    headlines = [_build_data_headline(check), _build_leader_headline(check.standings)]
    leaders = np.flatnonzero(check.standings.place == 1)
    if rankings:
        headlines.append(_build_pca_leader_headline(rankings))
        leaders = np.union1d(leaders, rankings.pca_leaders)
    headlines.append(_build_outlier_headline(check, leaders))
    return [headline for headline in headlines if headline]


def build_method_headlines(
    check: CheckResult, rankings: Rankings, resampling: ResamplingResult | None
) -> list[Headline]:
    headlines = [
        _build_method_headline(rankings),
        _build_fit_headline(rankings),
        _build_agreement_headline(rankings),
        _build_stability_headline(rankings, resampling),
        _build_rank_change_headline(check, rankings),
        _build_event_variance_headline(rankings),
    ]
    return [headline for headline in headlines if headline]


def build_group_headlines(check: CheckResult, rankings: Rankings | None) -> list[Headline]:
    """Return the shorter list of headlines for one competition among several."""
    headlines = []
    if rankings:
        headlines = [_build_agreement_headline(rankings), _build_rank_change_headline(check, rankings)]
    return [*build_opening_headlines(check, rankings), *filter(None, headlines)]


def _build_pca_leader_headline(rankings: Rankings) -> Headline:
    if rankings.has_recorded_totals:
        return Headline("Compared with the file's own totals.", describe_winners(rankings))
    opening = "First place changes." if rankings.has_winner_change else "First place does not change."
    return Headline(opening, describe_pca_leader(rankings))


def _build_outlier_headline(check: CheckResult, athletes: IntArray) -> Headline | None:
    """Return a warning about an outlier of a possible leader, or of `athletes`, whom other headlines put first."""
    sentences = [
        f"{check.standings.competition.get_name(finding.athlete)}, "
        f"{format_outlier_mark(check.standings, finding.athlete, finding.outlier.event_index, finding.outlier)}"
        for finding in check.findings
        if finding.outlier and (finding.athlete in athletes or _is_first_if_corrected(check.standings, finding.outlier))
    ]
    if not sentences:
        return None
    return Headline("First place depends on a mark that may be wrong.", join_sentences(*sentences), is_warning=True)


def _is_first_if_corrected(standings: Standings, outlier: OutlierMark) -> bool:
    """Return whether the athlete would be first with the mark that was probably intended, or with her average."""
    if not standings.is_placed[outlier.athlete] or outlier.event_index not in standings.counted_event_indices:
        return False
    likely_points = outlier.likely_mark.points if outlier.likely_mark else outlier.mean_other_points or 0
    gain = likely_points - standings.competition.event_results[outlier.event_index].points[outlier.athlete]
    return bool(standings.total[outlier.athlete] + gain >= standings.total[standings.order[0]])


def _build_fit_headline(rankings: Rankings) -> Headline | None:
    sentences = format_published_messages(collect_fit_diagnostics(rankings))
    return Headline("About the fit.", join_sentences(*sentences)) if sentences else None


def _build_data_headline(check: CheckResult) -> Headline | None:
    recorded_totals = check.standings.competition.recorded_total
    if recorded_totals is not None and check.standings.has_total_mismatch.any():
        return Headline("The data have errors.", _describe_total_mismatches(check, recorded_totals), is_warning=True)
    if not len(check.rows):
        return None
    (first_finding,) = check.rows.take_first(1).to_published().to_records()
    subject = first_finding["athlete"] or "A row"
    text = f"A check found {format_count(len(check.rows), 'problem')}. {subject}: {first_finding['message']}"
    return Headline("The data may have errors.", text, is_warning=True)


def _describe_total_mismatches(check: CheckResult, recorded_totals: FloatArray) -> str:
    standings = check.standings
    competition = standings.competition
    athletes = np.flatnonzero(standings.has_total_mismatch)
    differences = np.abs(recorded_totals - standings.total)[athletes]
    worst_athlete = int(athletes[differences.argmax()])
    example = (
        f"{competition.get_name(worst_athlete)} is recorded with {recorded_totals[worst_athlete]:.0f}, "
        f"while the marks in the file give {standings.total[worst_athlete]}"
    )
    if len(athletes) > 1:
        example = f"The largest difference: {example}"
    for finding in check.findings:
        if finding.kind == "repeat" and finding.athlete == worst_athlete:
            example += f"; that row repeats {format_repeated_marks(standings, finding)}"
    return (
        f"For {len(athletes):,} of {format_count(len(competition), 'athlete')} the marks do not add up to the "
        "recorded total. This page computes totals from the marks. A total with a * differs from the recorded one, "
        f"and the places near it may differ too. {example}."
    )


def _build_leader_headline(standings: Standings) -> Headline | None:
    competition = standings.competition
    leaders = np.flatnonzero(standings.place == 1)
    if not len(leaders):
        return None
    has_mismatch = standings.has_total_mismatch[leaders].any()
    verb = get_leader_verb(standings, leaders)
    total = int(standings.total[leaders[0]])
    subject = "The total so far" if standings.remaining_results else "The total"
    asterisk = "*" if has_mismatch else ""
    text = f"{subject} is {total}{asterisk} points"
    if standings.is_placed.sum() > len(leaders):
        runner_up = int(standings.order[len(leaders)])
        text += f", {_describe_margin(standings, total, runner_up)}"
    return Headline(f"{format_athlete_names(competition, leaders)} {verb}.", f"{text}.")


def _describe_margin(standings: Standings, leading_total: int, runner_up: int) -> str:
    name = standings.competition.get_name(runner_up)
    margin = leading_total - standings.total[runner_up]
    if not margin:
        return f"ahead of {name} on the tie-break"
    asterisk = "*" if standings.has_total_mismatch[runner_up] else ""
    return f"{margin}{asterisk} ahead of {name}"


def _build_method_headline(rankings: Rankings) -> Headline:
    text = format_published_message(comparison_text.build_method_diagnostics(rankings)[0])
    if rankings.chosen.weighting.penalised:
        return Headline("PC1 rewards some worse marks.", text, is_warning=True)
    return Headline("The second ranking.", text)


def _build_agreement_headline(rankings: Rankings) -> Headline | None:
    method = rankings.method
    spearman = rankings.chosen.agreement.spearman
    if np.isnan(spearman):
        return None
    text = (
        f"The order on {comparison_text.SCORE_NAMES[method]} has a Spearman rank correlation of "
        f"{comparison_text.format_coefficient(spearman)} with the order on points, where 1 means the same order"
    )
    if method != "equal" and "equal" in rankings.available_methods:
        equal_weight_spearman = comparison_text.format_coefficient(rankings.get_agreement("equal").spearman)
        text += f"; with equal weights for all events it is {equal_weight_spearman}"
    text += "."
    if (rankings.official_rank != rankings.totals.min_rank).any():
        text += " Equal totals count as tied in that figure, although the tie-break separates them."
    if rankings.has_recorded_totals:
        text += " The order on points uses the file's own totals, not those computed from the marks."

    if not rankings.rank_change.any():
        has_unranked = len(rankings.ranked_athletes) < rankings.standings.is_placed.sum()
        scope = " for the athletes with every mark" if has_unranked else ""
        return Headline(f"The two rankings are the same{scope}.", text)
    if comparison_text.is_weak_agreement(rankings, method):
        return Headline("The two rankings disagree.", text)
    if rankings.has_winner_change:
        return Headline("The two rankings largely agree, but not on first place.", text)
    return Headline("The two rankings largely agree.", text)


def _build_stability_headline(rankings: Rankings, resampling: ResamplingResult | None) -> Headline | None:
    """Return a headline only if the ranking depends on a PC1 that was fitted to a field."""
    if rankings.method not in ("pc1", "nonnegative") or resampling is None:
        return None
    changed_fraction = f"{resampling.axis_change_share:.1%}" if resampling.axis_change_share else "none"
    text = (
        f"PC1 was refitted on {resampling.resample_count:,} random resamples of the athletes. "
        f"Its direction changed by more than {AXIS_CHANGE_DEGREES} degrees in {changed_fraction} of them."
    )
    if resampling.is_stable:
        return Headline("PC1 is stable.", text)
    return Headline("PC1 is not stable.", text, is_warning=True)


def _build_rank_change_headline(check: CheckResult, rankings: Rankings) -> Headline | None:
    """Return the largest change of rank, ignoring athletes whose total or marks may be wrong."""
    candidates = rankings.find_largest_moves(_MAX_RANK_CHANGE_CANDIDATES)
    is_suspect = rankings.standings.has_total_mismatch.copy()
    is_suspect[[finding.athlete for finding in check.findings if finding.outlier]] = True
    valid_candidates = [index for index in candidates if not is_suspect[rankings.ranked_athletes[index]]]
    if not valid_candidates or rankings.has_recorded_totals or np.isnan(rankings.chosen.agreement.pearson):
        return None
    is_largest = valid_candidates[0] == candidates[0]
    scope = "" if is_largest else ", excluding athletes whose marks or totals may be wrong"
    opening = f"The largest change of rank{scope}."
    (decomposition,) = decompose_ranks(rankings, valid_candidates[:1])
    return Headline(opening, format_published_message(describe_rank_change(decomposition)))


def _build_event_variance_headline(rankings: Rankings) -> Headline | None:
    if len(rankings.events) < 2 or len(rankings.ranked_athletes) < 2:
        return None
    return Headline("Which events separate the athletes.", format_published_message(describe_event_variance(rankings)))
