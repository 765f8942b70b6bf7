"""Decide which groups the `masters` option grades. The other classes of a championship are scored as without it."""

from typing import NamedTuple

import numpy as np

from heptascore.arrays import BoolArray, IntArray
from heptascore.diagnostics.diagnostic import DiagnosticType, Severity
from heptascore.options import ScoringOptions
from heptascore.reading.ages import NO_AGE, compute_age_groups
from heptascore.reading.dictionary_column import match_any_column
from heptascore.reading.extraction.raw_results import RawResults
from heptascore.reading.grouping.groups import GroupContext
from heptascore.rules.categories import has_level_code, has_level_name, is_masters_level, is_youth
from heptascore.rules.masters import OPEN_GROUP

UNGRADED_CLASS = DiagnosticType(
    "ungraded_class",
    Severity.WARNING,
    "Scored without age factors, as it is not a masters class.",
    hint="If it is one, give each athlete's age group, such as W40.",
    published="Scored without age factors.",
)


class AgeGrading(NamedTuple):
    """Each array has an item for each group of a table."""

    is_graded: BoolArray
    has_ages: BoolArray  # at least one athlete's age group is known


def decide_age_grading(results: RawResults, options: ScoringOptions, *, is_only_group: bool) -> AgeGrading:
    """Return which groups have, or may have, masters. Such a group is rejected later unless it has every age."""
    groups = results.group_index
    age_groups = compute_age_groups(results, options)
    has_ages = groups.has_any(age_groups != NO_AGE)
    is_graded = groups.has_any(age_groups != OPEN_GROUP)
    if not is_only_group:
        is_open_class = is_graded & ~_find_masters_classes(results, age_groups)
        results.collector.add_to_groups(np.flatnonzero(is_open_class), UNGRADED_CLASS.create())
        is_graded &= ~is_open_class
    return AgeGrading(is_graded, has_ages)


def find_groups_with_masters(results: RawResults, options: ScoringOptions) -> BoolArray:
    """Return for each group whether a title, a class, an age or a date of birth suggests masters."""
    groups = results.group_index
    age_groups = compute_age_groups(results, options)
    is_named_masters, is_named_open = _classify_levels(results)
    has_masters = is_named_masters | groups.has_any(age_groups > OPEN_GROUP)
    if "born" in results.roles:
        has_masters |= groups.has_any(age_groups == NO_AGE) & ~is_named_open
    return has_masters


def _find_masters_classes(results: RawResults, age_groups: IntArray) -> BoolArray:
    """Return for each group whether it is named for masters, or has an athlete who is or may be one."""
    groups = results.group_index
    is_master = age_groups > OPEN_GROUP
    lacks_age = age_groups == NO_AGE
    age_columns = filter(None, map(results.get_column, ("age", "born")))
    is_age_expected = match_any_column(age_columns, bool, len(results)) | groups.broadcast(groups.has_any(~lacks_age))
    may_have_masters = groups.has_any(is_master | (lacks_age & is_age_expected))
    is_named_masters, is_named_open = _classify_levels(results)
    # A few athletes of masters age do not make a senior class a masters class.
    is_open_class = is_named_open & (2 * groups.count(is_master) < groups.sizes)
    return is_named_masters | (may_have_masters & ~is_open_class)


def _classify_levels(results: RawResults) -> tuple[BoolArray, BoolArray]:
    """Return for each group whether it is named for masters, and whether for another level, such as seniors.

    Of its label, its table's name and its title, the first that names a level decides. A class cell can name masters.
    Within one of those, the line nearest to the results decides.
    """

    def find_level_text(context: GroupContext) -> str:
        texts = (context.label, results.table.name, context.title)
        text = next(filter(_has_level, texts), "")
        for line in results.title_lines:
            if _has_level(inner_text := text.removeprefix(line).strip()):
                text = inner_text
        return text

    level_texts = {context: find_level_text(context) for context in set(results.groups)}
    masters_contexts = {context for context, text in level_texts.items() if is_masters_level(text)}
    has_level = np.array([bool(level_texts[context]) for context in results.groups])
    is_named_masters = np.array([context in masters_contexts for context in results.groups])
    if classes := results.get_column("age_group"):
        is_named_masters |= results.group_index.has_any(classes.match(is_masters_level))
    return is_named_masters, has_level & ~is_named_masters


def _has_level(text: str) -> bool:
    return has_level_name(text) or has_level_code(text) or is_masters_level(text) or is_youth(text)
