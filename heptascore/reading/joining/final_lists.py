"""Find the final list of a competition among its running standings, its records and its tables of a day."""

from collections import defaultdict
from collections.abc import Sequence

from heptascore.reading.joining.sections import Section


def select_final_lists(sections: Sequence[Section]) -> list[Section]:
    """Return the latest standings among the `sections` of one competition, which may be in several lists."""
    event_sections = [section for section in sections if section.event_codes]
    event_count = len({code for section in event_sections for code in section.event_codes})
    candidates = [
        section
        for section in sections
        if section.max_total
        and (not section.event_codes or section.event_codes == event_sections[-1].event_codes)
        and (section.counted_event_count is None or section.counted_event_count >= event_count)
    ]
    field_size = _count_athletes(event_sections or sections)
    final_lists = []
    listed_keys: set[str] = set()
    # A short list with high totals is one of records or medals.
    for section in sorted(
        candidates, key=lambda each: (2 * len(each.entries) <= field_size, -each.max_total, -each.index)
    ):
        keys = {entry.full_key for entry in section.entries}
        if 2 * len(keys & listed_keys) < len(keys):
            final_lists.append(section)
            listed_keys |= keys
    return final_lists if 2 * sum(len(each.entries) for each in final_lists) > field_size else []


def _count_athletes(sections: Sequence[Section]) -> int:
    """Return the number of athletes in the largest event. Each event may truncate the same names differently."""
    keys_by_events: defaultdict[tuple[str, ...], set[str]] = defaultdict(set)
    for section in sections:
        keys_by_events[section.event_codes].update(entry.full_key for entry in section.entries)
    return max(map(len, keys_by_events.values()), default=0)
