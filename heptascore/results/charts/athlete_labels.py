"""The athletes that a ranking chart shows, their labels, and the note about them.

Every `athletes` parameter holds indices into `Rankings.ranked_athletes`.
"""

from heptascore.analysis.rankings import Rankings
from heptascore.arrays import BoolArray, IntArray
from heptascore.output.plots.name_abbreviation import abbreviate_names
from heptascore.text import join_sentences

# In a chart with one row for each athlete.
ATHLETE_ROW_HEIGHT_INCHES = 0.19
_MAX_ATHLETE_ROW_COUNT = 32


def select_leading_athletes(rankings: Rankings) -> IntArray:
    """Return the athletes in a chart with one row for each, in official order."""
    return rankings.official_order[:_MAX_ATHLETE_ROW_COUNT]


def get_row_numbers(rankings: Rankings, athletes: IntArray) -> list[int]:
    """Return the rows of `athletes` in the source file."""
    return list(rankings.standings.competition.row_numbers[rankings.ranked_athletes[athletes]].tolist())


def build_athlete_labels(rankings: Rankings, athletes: IntArray) -> list[str]:
    """Return abbreviated names, with an asterisk where the computed total differs from the recorded one."""
    names = abbreviate_names([rankings.get_name(athlete) for athlete in athletes], get_row_numbers(rankings, athletes))
    mismatches = _get_total_mismatches(rankings, athletes)
    return [f"{name}*" if has_mismatch else name for name, has_mismatch in zip(names, mismatches, strict=True)]


def describe_truncation(rankings: Rankings, athletes: IntArray) -> str:
    """Return the note that only the leading `athletes` are shown, or an empty string if all are."""
    ranked_count = len(rankings.ranked_athletes)
    if len(athletes) == ranked_count:
        return ""
    return f"The leading {len(athletes)} of {ranked_count:,} on points."


def describe_data_warnings(rankings: Rankings, athletes: IntArray) -> str:
    """Return the warnings that a chart of `athletes` needs when it is shown without its report."""
    standings = rankings.standings
    sentences = []
    if len(rankings.ranked_athletes) < standings.is_placed.sum():
        sentences.append("Athletes who lack a mark are not ranked.")
    if standings.is_unfinished:
        sentences.append("Provisional standings.")
    if standings.what_ifs:
        sentences.append("A what-if, and not the real result.")
    if _get_total_mismatches(rankings, athletes).any():
        sentences.append("* Total from the marks, which differs from the recorded result.")
    return join_sentences(*sentences)


def _get_total_mismatches(rankings: Rankings, athletes: IntArray) -> BoolArray:
    return rankings.standings.has_total_mismatch[rankings.ranked_athletes[athletes]]
