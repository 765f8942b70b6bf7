"""Decide which sections are one competition: they have the same athletes, and no two marks for one event."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from heptascore.reading.joining.sections import Section
from heptascore.reading.joining.titles import Categories, are_categories_compatible
from heptascore.rules.contest_matching import find_contests_with_events
from heptascore.rules.event_aliases import has_table, is_race

# If this many events of a competition are titled with its contest, one that is not is an open event.
_MIN_TITLED_EVENT_COUNT = 2


@dataclass(eq=False)
class _Group:
    sections: list[Section] = field(default_factory=list)  # the first has the best evidence of a combined event
    categories: Categories = field(default_factory=dict)
    athlete_keys: set[str] = field(default_factory=set)
    mark_digits: dict[tuple[str, str], str] = field(default_factory=dict)

    def add(self, section: Section) -> None:
        self.sections.append(section)
        if section.event_codes or len(self.sections) == 1:
            # Classes that share their events have a list of totals each.
            self.categories = section.categories | self.categories
        self.athlete_keys.update(entry.full_key for entry in section.entries)
        self.mark_digits |= section.mark_digits

    def get_sort_key(self, section: Section) -> tuple[int, bool, bool, int]:
        """Return a sort key that puts the group nearest to `section` in the file first.

        Ties go to a group of several events, then to one without totals, and then to the earlier one.
        """
        distance = min(abs(each.index - section.index) for each in self.sections)
        is_single_event = len({code for each in self.sections for code in each.event_codes}) == 1
        has_totals = any(not each.event_codes for each in self.sections)
        return distance, is_single_event, has_totals, min(each.index for each in self.sections)


def group_sections(sections: Iterable[Section]) -> list[list[Section]]:
    """Return the sections of each competition or open event, in file order."""
    groups: dict[_Group, None] = {}
    groups_by_athlete = defaultdict[str, dict[_Group, None]](dict)
    parts_by_section = _merge_parts(sections)
    for section in sorted(parts_by_section, key=_get_priority):
        shared_counts = Counter(
            group
            for entry in section.entries
            for group in groups_by_athlete[entry.short_key] | groups_by_athlete[entry.full_key]
        )
        group = _Group()
        absorbed_groups: list[_Group] = []
        for other in sorted(shared_counts.keys() & groups.keys(), key=lambda each: each.get_sort_key(section)):
            # Heats without labels are separate groups, until a section has the athletes of them all.
            is_disjoint = group.athlete_keys.isdisjoint(other.athlete_keys)
            is_compatible = are_categories_compatible(group.categories, other.categories)
            if not (is_disjoint and is_compatible and _can_join(section, other, shared_counts[other])):
                continue
            if group.sections:
                absorbed_groups.append(other)
            else:
                group = other
        new_sections = [each for other in absorbed_groups for each in other.sections]
        for other in absorbed_groups:
            del groups[other]
        for each in (*new_sections, section):
            group.add(each)
            for key in {key for entry in each.entries for key in entry.keys if key}:
                groups_by_athlete[key][group] = None
        groups[group] = None
    ordered_groups = [
        sorted((part for each in group.sections for part in parts_by_section[each]), key=lambda part: part.index)
        for group in groups
    ]
    return sorted(ordered_groups, key=lambda group: group[0].index)


def _get_priority(section: Section) -> tuple[bool, bool, bool, int]:
    """Return a sort key that puts the plain events of a contest first, and lists of totals last."""
    return not section.event_codes, not section.names_contest, not section.has_points, section.index


def _merge_parts(sections: Iterable[Section]) -> dict[Section, list[Section]]:
    """Return one section for the heats or pools of each event that have no athlete in common, with those parts."""
    part_lists: list[list[Section]] = []
    open_lists: dict[Hashable, tuple[list[Section], set[str]]] = {}
    for section in sections:
        keys = {entry.full_key for entry in section.entries}
        parts, listed_keys = open_lists.get(section.part_key, ([], keys))
        if parts and keys.isdisjoint(listed_keys):
            parts.append(section)
            listed_keys |= keys
            continue
        part_lists.append([section])
        if section.part_key is not None:
            open_lists[section.part_key] = (part_lists[-1], keys)
    return {
        replace(parts[0], entries=[entry for part in parts for entry in part.entries]): parts for parts in part_lists
    }


def _can_join(section: Section, group: _Group, shared_count: int) -> bool:
    is_most_of_section = 2 * shared_count > len(section.entries)
    is_most_of_group = 2 * shared_count > len(group.athlete_keys)
    if not (is_most_of_section or is_most_of_group):
        return False
    if not are_categories_compatible(group.categories, section.categories):
        return False
    if section.event_codes and _is_open_event(section, group, is_same_field=is_most_of_section and is_most_of_group):
        return False
    are_equal = [
        digits == group.mark_digits[key] for key, digits in section.mark_digits.items() if key in group.mark_digits
    ]
    return 2 * sum(are_equal) >= len(are_equal)


def _is_open_event(section: Section, group: _Group, *, is_same_field: bool) -> bool:
    """Return whether `section` is an open event: it lacks the contest title or the points that `group` has."""
    first_section = group.sections[0]
    if section.names_contest > first_section.names_contest or section.has_points:
        return False
    if not section.names_contest and sum(each.names_contest for each in group.sections) >= _MIN_TITLED_EVENT_COUNT:
        return True
    if section.names_contest == first_section.names_contest and not first_section.has_points:
        return False
    return not is_same_field or not _fit_one_contest(section, group.sections)


def _fit_one_contest(section: Section, other_sections: Sequence[Section]) -> bool:
    # A race without a table may stand in for one of the contest.
    other_codes = [code for each in other_sections for code in each.event_codes if has_table(code) or not is_race(code)]
    return bool(find_contests_with_events({*other_codes, *section.event_codes}))
