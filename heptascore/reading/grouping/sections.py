"""Name the sections of a table from its title and its section labels, which may be nested."""

import re
from collections.abc import Sequence

from heptascore.reading.labels import is_note, is_section_label, strip_part_suffix
from heptascore.reading.normalization.normalized_table import TitleLine
from heptascore.rules.categories import find_sex_in_text, has_level_name
from heptascore.rules.event_aliases import parse_contest_sizes
from heptascore.text import casefold_and_strip_accents


def build_section_names(title_lines: Sequence[TitleLine], section_labels: Sequence[Sequence[str]]) -> list[str]:
    """Return the name of the section that the title begins, and of the one that each item of `section_labels` does."""
    stacks = [[strip_part_suffix(line.text) for line in title_lines if not is_note(line.text)]]
    for labels in section_labels:
        stacks.append(_push_section_labels(stacks[-1], list(map(strip_part_suffix, labels))))
    # A line that applies to every section is in no name, unless it gives a sex, an age or a contest.
    common_lines = {text for text in stacks[0] if not is_section_label(text) and all(text in stack for stack in stacks)}
    return [" ".join(text for text in stack if text not in common_lines) for stack in stacks]


def _push_section_labels(stack: list[str], labels: list[str]) -> list[str]:
    """Return the labels that apply after `labels`, outermost first.

    Labels nest, as `U17` does in `Women`. A new label replaces the nearest one of its category, and those nested in it.
    """
    keys = set(map(casefold_and_strip_accents, stack))
    if all(casefold_and_strip_accents(label) in keys for label in labels):
        # A page repeats its title.
        return stack
    categories = _find_label_categories(labels[0])
    default_depth = max(len(stack) - len(labels), 0)
    depths = [*range(default_depth, -1, -1), *range(default_depth + 1, len(stack))] if stack else []
    for depth in depths:
        if categories & _find_label_categories(stack[depth]):
            return [*stack[:depth], *labels]
    if categories == {"level"} and any(map(is_section_label, stack)):
        return [*stack, *labels]
    return [*stack[:default_depth], *labels]


def _find_label_categories(label: str) -> set[str]:
    categories = set()
    if find_sex_in_text(label):
        categories.add("sex")
    if has_level_name(label) or re.search(r"\b[MW]\d\d\b", label):
        categories.add("level")
    if parse_contest_sizes(label):
        categories.add("contest")
    return categories or {"other"}
