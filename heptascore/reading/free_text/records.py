"""Find the athlete of each series of marks: her place, name and details, and the titles above her."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from heptascore.reading.free_text.lines import Line, split_into_lines
from heptascore.reading.free_text.series import Series, is_name_word
from heptascore.reading.free_text.tokens import Kind, Token
from heptascore.reading.headers import get_heading_role
from heptascore.reading.labels import has_statement, is_reference_label, is_section_label, is_unplaced_label
from heptascore.rules.event_aliases import parse_event_name

# The text that a browser copies for the picture of a medal.
_MEDAL_DESCRIPTION = re.compile(r"(?i)(?<=[123](?:st|nd|rd)) place, \w+ medalist(?:\(s\))?")
# A name is at most this many lines of words above the marks.
_MAX_NAME_DISTANCE = 4
_MIN_TOTAL = 100


@dataclass
class Record:
    series: Series
    row_number: int
    name: str = ""
    place: int | None = None  # or a bib, in a list without places
    bib: str = ""
    details: list[str] = field(default_factory=list)  # such as a club or a country
    remarks: list[str] = field(default_factory=list)  # statuses and statements
    numbers: list[int] = field(default_factory=list)  # the other integers between her name and the next one
    winds: list[Token] = field(default_factory=list)
    preceding_lines: list[Line] = field(default_factory=list)  # titles and headers since the previous record

    label: str = ""  # such as `Guest` or `World record`, before the name
    first_line: str = ""
    following_lines: list[Line] = field(default_factory=list)  # up to the next record

    def add_tokens(self, tokens: Sequence[Token]) -> None:
        self.numbers += [token.value for token in tokens if token.kind is Kind.INTEGER]
        self.winds += [token for token in tokens if token.kind is Kind.WIND]


def remove_medal_descriptions(text: str) -> str:
    return _MEDAL_DESCRIPTION.sub("", text)


def build_records(tokens: list[Token], lines: list[str], all_series: list[Series]) -> tuple[list[Record], list[Line]]:
    """Return a record for each series, except overall statuses, and the lines after the last record."""
    all_series = list(_drop_overall_statuses(tokens, all_series))
    bounds = [0, *(index for series in all_series for index in (series.start, series.stop)), len(tokens)]
    gaps = [split_into_lines(tokens[start:stop], lines) for start, stop in zip(bounds[::2], bounds[1::2], strict=True)]
    distances = Counter(
        distance
        for series, gap in zip(all_series, gaps, strict=False)
        if series.order and (distance := _find_placed_name_distance(gap))
    )
    usual_distance = max(distances, key=distances.__getitem__, default=None)

    records: list[Record] = []
    for series, gap in zip(all_series, gaps, strict=False):
        start = _find_record_start(gap, usual_distance)
        record = _create_record(series, gap[start:], tokens)
        preceding_lines = gap[:start]
        record.preceding_lines = _add_trailing_lines(records[-1], preceding_lines) if records else preceding_lines
        if records and record.place is None and record.row_number == records[-1].series.results[-1].line_index + 1:
            # One label stands before all the records of its line.
            record.label = record.label or records[-1].label
        record.remarks += filter(None, [record.label])
        records.append(record)
    return records, _add_trailing_lines(records[-1], gaps[-1])


def _drop_overall_statuses(tokens: list[Token], all_series: list[Series]) -> Iterator[Series]:
    """Yield the series, without a lone status that stands on another series' line as its place or its total."""
    for index, series in enumerate(all_series):
        if len(series.results) == 1 and series.results[0].kind is Kind.STATUS:
            line_index = series.results[0].line_index
            ends_previous = index > 0 and all_series[index - 1].results[-1].line_index == line_index
            is_first_word = not any(
                token.line_index == line_index and token.kind is Kind.WORD
                for token in tokens[max(series.start - 2, 0) : series.start]
            )
            following = all_series[index + 1] if index + 1 < len(all_series) else None
            precedes_marks = following is not None and not any(map(is_name_word, tokens[series.stop : following.start]))
            has_no_name = not any(map(is_name_word, tokens[all_series[index - 1].stop if index else 0 : series.start]))
            if (ends_previous and has_no_name) or is_first_word or precedes_marks:
                continue
        yield series


def _get_name_line_indices(gap: list[Line]) -> list[int]:
    """Return the indices of the lines that could have the name, nearest to the marks first."""
    return [index for index in reversed(range(len(gap))) if gap[index].has_name][:_MAX_NAME_DISTANCE]


def _find_placed_name_distance(gap: list[Line]) -> int | None:
    """Return the 1-based distance from the marks to the nearest line of words that has a place before it."""
    for distance, index in enumerate(_get_name_line_indices(gap), 1):
        if gap[index].leading_numbers or _has_only_place(gap, index - 1):
            return distance
    return None


def _has_only_place(gap: list[Line], index: int) -> bool:
    if index < 0 or len(gap[index].text.split()) != 1 or len(gap[index].tokens) != 1:
        return False
    [token] = gap[index].tokens
    return token.kind is Kind.STATUS or (token.kind is Kind.INTEGER and (0 < token.value < 100 or len(token.text) < 3))


def _find_record_start(gap: list[Line], usual_distance: int | None) -> int:
    """Return the index of the line in `gap` with which the next record starts."""
    indices = _get_name_line_indices(gap)
    if not indices:
        return len(gap)
    if usual_distance is None:
        # Without places, a name has two different words, unlike most countries and flags.
        index = next((each for each in indices if len(set(gap[each].cells[0].split())) > 1), indices[0])
    else:
        index = indices[min(usual_distance, len(indices)) - 1]
    while not gap[index].leading_numbers and _has_only_place(gap, index - 1):
        index -= 1
    return index


def _create_record(series: Series, lines: list[Line], tokens: list[Token]) -> Record:
    first_token = lines[0].tokens[0] if lines else series.results[0]
    record = Record(series, first_token.line_index + 1)
    leading_numbers = lines[0].leading_numbers if lines else []
    leading_numbers = [number for number in leading_numbers if number != series.total]
    if leading_numbers:
        record.place = leading_numbers[0]
        record.bib = "".join(map(str, leading_numbers[1:2]))
    leading_tokens = [token for line in lines for token in line.tokens]
    record.add_tokens([*leading_tokens, *tokens[series.start : series.stop]])
    del record.numbers[: len(leading_numbers)]
    record.remarks += [token.text for token in leading_tokens if token.kind is Kind.STATUS]
    if lines:
        record.first_line = lines[0].text
        record.remarks += _find_footnote_symbols(lines[0])

    cells = [cell for line in lines for cell in line.cells]
    if len(cells) > 1 and (is_unplaced_label(cells[0]) or _is_record_label(cells[0], record)):
        record.label = cells.pop(0)
    record.remarks += [cell for index, cell in enumerate(cells) if cell == "G" or (index and has_statement(cell))]
    cells = [cell for cell in cells if cell not in record.remarks and not _is_heading(cell)]
    # A flag or a country's code may precede the name.
    name_index = next((index for index, cell in enumerate(cells) if " " in cell or not cell.isupper()), 0)
    name_count = 2 if all(map(_is_name_part, cells[name_index : name_index + 2])) else 1
    record.name = " ".join(cells[name_index : name_index + name_count])
    record.details = cells[:name_index] + cells[name_index + name_count :]
    return record


def _is_record_label(text: str, record: Record) -> bool:
    return record.place is None and is_reference_label(text)


def _is_heading(text: str) -> bool:
    """Return whether `text` names a figure, as `points` and `Hurdles` do."""
    return get_heading_role(text) in ("points", "total") or bool(parse_event_name(text))


def _is_name_part(text: str) -> bool:
    return " " not in text and text[0].isupper() and not text.isupper()


def _find_footnote_symbols(line: Line) -> list[str]:
    start = line.tokens[0].start
    return re.findall(r"[*†‡§]+", line.text[max(start - 2, 0) : line.tokens[-1].end + 2])


def _add_trailing_lines(record: Record, lines: list[Line]) -> list[Line]:
    """Add the lines that continue `record` to it, and return the others."""
    record.following_lines = lines
    last_line_index = record.series.results[-1].line_index
    for index, line in enumerate(lines):
        line_index = line.tokens[0].line_index
        is_same_line = line_index == last_line_index and index == 0
        has_figures = any(token.kind in (Kind.WIND, Kind.IMPERIAL, Kind.INTEGER) for token in line.tokens)
        is_title = line.is_header or any(map(is_section_label, line.cells))
        if not is_same_line and (not has_figures or is_title or is_next_placed(line, record.place)):
            return lines[index:]
        record.add_tokens(line.tokens)
        record.remarks += [token.text for token in line.tokens if token.kind is Kind.STATUS]
        record.remarks += [cell for cell in line.cells if cell == "G" or has_statement(cell)]
        if line_index == last_line_index + 1 and line.tokens[0].kind is Kind.WORD and line.has_name:
            record.details += [cell for cell in line.cells[:1] if not get_heading_role(cell.split()[-1])]
    return []


def is_next_placed(line: Line, place: int | None) -> bool:
    """Return whether `line` has the place after `place`, a name and a total."""
    if place is None or line.leading_numbers[:1] != [place + 1] or not line.has_name:
        return False
    return any(token.kind is Kind.INTEGER and token.value >= _MIN_TOTAL for token in line.tokens[1:])


def identify_bibs(records: Sequence[Record]) -> None:
    """If most records have a place and a bib, change the `place` of each record without a bib to its `bib`."""
    if 2 * sum(bool(record.bib) for record in records) >= sum(bool(record.series.order) for record in records) > 0:
        for record in records:
            if not record.bib and record.place is not None:
                record.bib = str(record.place)
                record.place = None


def has_places(records: Sequence[Record]) -> bool:
    """Return whether the numbers before the names are places, which ascend in small steps, and not bibs."""
    numbers = [record.place for record in records if record.place is not None]
    step_flags = [0 <= later - earlier <= 2 for earlier, later in pairwise(numbers)]
    return bool(numbers) and min(numbers) < 100 and 2 * sum(step_flags) >= len(step_flags)
