"""Complete the results from an entry list, which may be the only source of the names, classes or ages."""

from collections.abc import Sequence
from dataclasses import replace

from heptascore.reading.joining.sections import Entry, Section, select_fullest_name


def apply_entry_lists(sections: Sequence[Section]) -> list[Section]:
    """Return the sections that have events or totals, with the details that the other sections give."""
    result_sections = [section for section in sections if section.has_results]
    entries_by_key = _index_entries([entry for each in sections if not each.has_results for entry in each.entries])
    if not entries_by_key:
        return result_sections
    return [
        replace(section, entries=[_complete_entry(each, entries_by_key.get(each.full_key)) for each in section.entries])
        for section in result_sections
    ]


def _index_entries(entries: Sequence[Entry]) -> dict[str, Entry | None]:
    """Return the entries by bib and by name. A key that two athletes have gives None."""
    entries_by_key: dict[str, Entry | None] = {}
    for entry in entries:
        for key in {entry.bib, entry.full_key} - {""}:
            first = entries_by_key.setdefault(key, entry)
            if first and (first.full_key, first.bib, first.club) != (entry.full_key, entry.bib, entry.club):
                entries_by_key[key] = None
    return entries_by_key


def _complete_entry(entry: Entry, listed: Entry | None) -> Entry:
    if listed is None or (entry.bib and listed.bib and entry.bib != listed.bib):
        return entry
    missing_cells = {heading: text for heading, text in listed.cells.items() if not entry.cells.get(heading)}
    return replace(entry, name=select_fullest_name([entry.name, listed.name]), cells={**entry.cells, **missing_cells})
