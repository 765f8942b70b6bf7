"""Hy-Tek's layout for a meet: a section for each event, and a section with the totals of each combined event."""

import re
from functools import partial

from heptascore.reading.formats.hytek.result_lines import ResultLine, SectionHeader, parse_result_line
from heptascore.reading.formats.hytek.titles import Title, parse_title
from heptascore.reading.formats.hytek.tokens import PLACE, build_line_error, format_guest_cell
from heptascore.reading.formats.table_builder import TableBuilder
from heptascore.reading.headers import DECIMAL
from heptascore.reading.joining.athletes import match_athletes
from heptascore.reading.joining.final_lists import select_final_lists
from heptascore.reading.joining.section_groups import group_sections
from heptascore.reading.joining.sections import Entry, Section
from heptascore.reading.joining.titles import extract_event
from heptascore.reading.labels import starts_with_digit
from heptascore.text import quote_text

_HEADER_LINE = re.compile(r" *(?:Name|Athlete) .* Finals\b")
_SEPARATOR_LINE = re.compile(r" *={10,} *")
_EVENT_NUMBER = re.compile(r" *Event +\d")
# A title may start with a number too, but has no columns.
_RESULT_START = re.compile(rf"{PLACE.pattern}.*\S {{2,}}\S")
_EXHIBITION = "exhibition"
_DATE_OR_RECORD = re.compile(r"\d/\d+/\d|: +\S? *\d[\d:]*\.\d")
_RESULT_WITHOUT_PLACE = re.compile(r" *[^\W\d]\S* .*\d\.\d\dm? .* \d{3,4} *$")
# Records may stand between a title and its header.
_MAX_TITLE_DISTANCE = 6


def read_event_sections(label: str, lines: list[str]) -> list[TableBuilder] | None:
    """Return each combined event in file order, or None if `lines` has no sections. Open events are skipped."""
    if not any(map(_HEADER_LINE.match, lines)):
        return None
    result_lists = _parse_sections(label, lines)
    if not result_lists and not any(map(_SEPARATOR_LINE.fullmatch, lines)):
        return None
    titles = [results[0].title for results in result_lists]
    sections = [_build_section(label, index, results) for index, results in enumerate(result_lists)]
    return [_build_contest(label, group, titles) for group in group_sections(sections)]


def _parse_sections(label: str, lines: list[str]) -> list[list[ResultLine]]:
    """Return the results of each section whose title names a combined event."""
    numbered_lines = [(row_number, line) for row_number, line in enumerate(lines, 1) if line.strip()]
    sections: list[list[ResultLine]] = []
    title: Title | None = None
    header: SectionHeader | None = None
    is_after_title = False
    for index, (row_number, line) in enumerate(numbered_lines):
        if _HEADER_LINE.match(line):
            header = SectionHeader(line)
        elif line.lstrip().startswith("Points "):  # the header of a summary
            header = None
        elif _is_title_line(line, numbered_lines[index + 1 : index + 1 + _MAX_TITLE_DISTANCE]):
            new_title = parse_title(line)
            if new_title != title:
                header = None
            title = new_title
            is_after_title = True
        elif title is None or header is None:
            continue
        elif (place_match := PLACE.match(line)) and place_match.end(1) <= header.tokens[0].start + 2:
            # After a page break, the title is repeated and the places continue.
            is_new_ranking = is_after_title and place_match[1] == "1"
            if not sections or sections[-1][0].title != title or is_new_ranking:
                sections.append([])
            sections[-1].append(parse_result_line(row_number, line, place_match, title, header))
            is_after_title = False
        elif place_match and _RESULT_WITHOUT_PLACE.match(line, place_match.end()):
            raise build_line_error(label, row_number, line, "has a result, but is not aligned with the header")
        elif title.event_code and _RESULT_WITHOUT_PLACE.match(line):
            raise build_line_error(label, row_number, line, "has a mark and points, but no place")
    return sections


def _is_title_line(line: str, following_lines: list[tuple[int, str]]) -> bool:
    if line.lstrip().startswith("...."):
        return True
    # A result, a record or the second line of a header may also precede a separator.
    if not following_lines or _RESULT_START.match(line) or _DATE_OR_RECORD.search(line):
        return False
    if _SEPARATOR_LINE.fullmatch(following_lines[0][1]):
        return True
    # A typeset printout has no separators.
    if DECIMAL.search(line) or not any(_HEADER_LINE.match(text) for _, text in following_lines):
        return False
    return bool(parse_title(line) or _EVENT_NUMBER.match(line) or extract_event(line.split())[0])


def _build_section(label: str, index: int, results: list[ResultLine]) -> Section:
    empty_results = [result for result in results if not result.mark]
    if 0 < len(empty_results) < len(results):
        raise build_line_error(label, empty_results[0].row_number, empty_results[0].text, "has no result")
    title = results[0].title
    sex, contest_size = title.contest_key
    categories = {"sex": sex, "contest": contest_size, "division": title.division_words}
    has_points = any(result.points for result in results)
    return Section(
        name=" ".join(filter(None, [title.name, title.event_code])),
        index=index,
        categories={kind: value for kind, value in categories.items() if value},
        event_codes=(title.event_code,) if title.event_code else (),
        entries=[_build_entry(result, has_points=has_points) for result in results],
        has_points=has_points,
        part_key=title._replace(name="") if title.is_pool and title.event_code else None,
    )


def _build_entry(result: ResultLine, *, has_points: bool) -> Entry:
    create_entry = partial(Entry, result.row_number, result.athlete, result.bib, result.club)
    guest = format_guest_cell(result.is_exhibition)
    code = result.title.event_code
    if not code:
        standing_cells = {"place": result.place, "total": result.mark, "guest": guest}
        return create_entry(standing_cells=standing_cells)
    # Where others have points, a blank means 0.
    points = result.points or ("0" if has_points and not result.is_exhibition else "")
    cells = {code: result.mark, f"{code} points": points, f"{code} wind": result.wind, _EXHIBITION: guest}
    return create_entry(marks={code: result.mark}, cells=cells)


def _build_contest(label: str, sections: list[Section], titles: list[Title]) -> TableBuilder:
    """Return the rows of one competition. `titles` has the title of each section of the printout, by index."""
    title_section = next((section for section in sections if not section.event_codes), sections[0])
    builder = TableBuilder(label, titles[title_section.index].name)
    for section in sorted(sections, key=lambda section: titles[section.index].event_number):
        builder.events |= dict.fromkeys(section.event_codes)
    final_lists = select_final_lists(sections)
    for athlete in match_athletes(f"{label}, {quote_text(builder.title)}", sections, final_lists):
        cells = athlete.merge_cells(final_lists)
        if not final_lists:
            # Without standings, an athlete is a guest if every mark is an exhibition.
            entries = [entry for code, (_, entry) in athlete.marks.items() if starts_with_digit(entry.marks[code])]
            cells["guest"] = format_guest_cell(bool(entries) and all(entry.cells[_EXHIBITION] for entry in entries))
        row_number = athlete.entries[0][1].row_number
        builder.add_athlete(row_number, athlete=athlete.name, club=athlete.club, bib=athlete.bib, **cells)
    return builder
