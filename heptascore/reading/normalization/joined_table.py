"""Build one table, with a row for each athlete, from the sections of a competition."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from heptascore import arrays, limits
from heptascore.diagnostics.diagnostic import DiagnosticType, Severity
from heptascore.diagnostics.errors import DiagnosticError
from heptascore.reading.checks.missing_table import diagnose_missing_table
from heptascore.reading.headers import HeaderResolver
from heptascore.reading.joining.athletes import JoinedAthlete, match_athletes
from heptascore.reading.joining.final_lists import select_final_lists
from heptascore.reading.joining.sections import Section
from heptascore.reading.joining.titles import STANDINGS_LABEL, parse_categories, remove_part_label
from heptascore.reading.labels import has_statement
from heptascore.reading.normalization.normalized_table import NormalizedTable, TitleLine
from heptascore.reading.normalization.table_blocks import Block, find_event_in_heading
from heptascore.reading.normalization.table_detection import detect_table
from heptascore.reading.raw_table import RawTable
from heptascore.text import format_list

_ABOVE_HEADER = 0  # a row number

JOINED_EVENTS = DiagnosticType(
    "joined_events", Severity.DETAIL, "These results were joined by athlete into one competition: {names:quoted}."
)

type _Blocks = Mapping[Section, Block]


def build_joined_table(group_blocks: _Blocks, resolver: HeaderResolver) -> NormalizedTable:
    """Return the table for the sections of one competition, which are in file order."""
    final_lists = select_final_lists(list(group_blocks))
    blocks = {
        section: block for section, block in group_blocks.items() if section.event_codes or section in final_lists
    }
    first_block = next(block for section, block in blocks.items() if section.event_codes)
    first_body = first_block.table.body
    sources = list(dict.fromkeys(block.table for block in blocks.values()))
    section_names = list(dict.fromkeys(section.name for section in blocks))

    athletes = match_athletes(first_body.label, list(blocks), final_lists)
    athletes_by_row = _assign_row_numbers(athletes, blocks, first_block.table)
    rows = [_build_row(athlete, final_lists) for athlete in athletes_by_row.values()]
    header = _select_headings(rows, resolver)
    limits.enforce_shape(first_body.label, len(rows), len(header))
    body = RawTable(
        first_body.label + (" (joined with the other events)" if len(sources) > 1 else ""),
        [arrays.to_string_array(row.get(heading, "") for row in rows) for heading in header],
        np.array(list(athletes_by_row), np.int32),
        tuple(header),
        name=_build_name(blocks, resolver)
        or format_list(dict.fromkeys(code for each in blocks for code in each.event_codes)),
        meet_title=first_body.meet_title,
        notes=_collect_notes(blocks, resolver),
        filtered_rows=frozenset(
            row_number
            for row_number, athlete in athletes_by_row.items()
            if any(entry.row_number in blocks[section].table.body.filtered_rows for section, entry in athlete.entries)
        ),
        comments=_move_comments(athletes_by_row, blocks, sources),
        is_from_web_page=first_body.is_from_web_page,
        joined_headings=tuple(
            dict.fromkeys(text for block in blocks.values() for text in (*block.header, *block.headings))
        ),
        has_checksum=first_body.has_checksum or any(each.has_points or not each.event_codes for each in blocks),
    )
    table = detect_table(body, {}, resolver)
    if table is None:
        raise DiagnosticError(diagnose_missing_table([body], {}))
    table.collector.add(JOINED_EVENTS.create(group=0, names=section_names))
    for source in sources:
        table.collector.extend(source.collector)
    return replace(table, title_lines=_select_title_lines(first_block, resolver))


def _assign_row_numbers(
    athletes: Sequence[JoinedAthlete], blocks: _Blocks, table: NormalizedTable
) -> dict[int, JoinedAthlete]:
    """Return the athletes by their first row number in `table`. Those who are not in it follow the others."""
    athletes_by_row = {}
    other_athletes = []
    for athlete in athletes:
        row_numbers = [entry.row_number for section, entry in athlete.entries if blocks[section].table is table]
        if row_numbers:
            athletes_by_row[row_numbers[0]] = athlete
        else:
            other_athletes.append(athlete)
    next_row_number = int(table.body.row_numbers.max()) + 1
    return dict(sorted(athletes_by_row.items())) | dict(enumerate(other_athletes, next_row_number))


def _build_row(athlete: JoinedAthlete, final_lists: Sequence[Section]) -> dict[str, str]:
    row = {"athlete": athlete.name}
    if len({str(section.categories) for section in final_lists}) > 1:
        # Classes that shared their events each have a final list.
        list_name = next((section.name for section, _ in athlete.entries if section in final_lists), "")
        row["class"] = STANDINGS_LABEL.sub("", list_name).strip(" ,:–—-")
    return row | athlete.merge_cells(final_lists)


def _select_headings(rows: Sequence[dict[str, str]], resolver: HeaderResolver) -> list[str]:
    """Return the headings that have a cell or name an event's marks."""
    filled_headings = {heading for row in rows for heading, text in row.items() if text}
    headings = dict.fromkeys(heading for row in rows for heading in row)
    return [heading for heading in headings if heading in filled_headings or resolver.resolve_heading(heading).is_mark]


def _move_comments(
    athletes_by_row: Mapping[int, JoinedAthlete], blocks: _Blocks, sources: Sequence[NormalizedTable]
) -> tuple[tuple[int, str], ...]:
    """Return the comments of `sources`, each in its athlete's row."""
    joined_rows = {
        (blocks[section].table, entry.row_number): row_number
        for row_number, athlete in athletes_by_row.items()
        for section, entry in athlete.entries
    }
    return tuple(
        (joined_rows.get((source, row_number), _ABOVE_HEADER), text)
        for source in sources
        for row_number, text in source.body.comments
    )


def _build_name(blocks: _Blocks, resolver: HeaderResolver) -> str:
    """Return the headings, without their events, that give the competition's sex, class and contest."""
    names: list[str] = []
    kinds = {"year"}
    for section, block in sorted(blocks.items(), key=lambda item: not item[0].event_codes):
        if not section.event_codes:
            # A list of totals may be that of one class.
            kinds.add("class")
        for heading in reversed(block.headings):
            text = remove_part_label(find_event_in_heading(heading, resolver)[1])
            if has_statement(text):
                # The name is read as a note on all events.
                text = " ".join(word for word in text.split() if parse_categories([word]))
            if new_kinds := parse_categories([text]).keys() - kinds:
                names.insert(0, text)
                kinds |= new_kinds
    return ", ".join(names)


def _select_title_lines(block: Block, resolver: HeaderResolver) -> list[TitleLine]:
    body = block.table.body
    if not block.table.is_list:
        return [line for line in block.table.title_lines if not has_statement(line.text)]
    titles = [] if body.is_from_web_page else block.headings[len(body.context.headings) if body.context else 0 :]
    return [TitleLine(text, text) for text in titles[:1] if not find_event_in_heading(text, resolver)[0]]


def _collect_notes(blocks: _Blocks, resolver: HeaderResolver) -> tuple[str, ...]:
    """Return the notes and headings on guests, timing or a status. One of only some sections gets their events."""
    texts_by_section = {}
    for section, block in blocks.items():
        titles = [line.text for line in block.table.title_lines]
        texts = dict.fromkeys([*block.table.body.notes, *titles, *block.headings, *block.notes])
        # The heading of a list has been applied to its rows.
        texts_by_section[section] = [text for text in texts if has_statement(text) and text not in section.name]
    notes = []
    for section, section_texts in texts_by_section.items():
        for text in section_texts:
            is_general = all(text in others for others in texts_by_section.values()) or not text[0].isalnum()
            needs_event = not is_general and not find_event_in_heading(text, resolver)[0]
            notes += [f"{code} {text}" for code in section.event_codes if needs_event] or [text]
    return tuple(dict.fromkeys(notes))
