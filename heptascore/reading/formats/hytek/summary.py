"""Hy-Tek's summary layout.

Each athlete has a line of marks, lines of imperial marks and wind readings, and a line of points in parentheses.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from heptascore.reading.formats.hytek.titles import Title, parse_title
from heptascore.reading.formats.hytek.tokens import (
    IMPERIAL_MARK,
    MARK,
    PLACE,
    TOTAL,
    Token,
    build_line_error,
    find_nearest_token,
    format_guest_cell,
    has_exhibition_prefix,
    tokenize_line,
)
from heptascore.reading.formats.table_builder import CellsByHeading, TableBuilder
from heptascore.rules.event_aliases import parse_event_name

_POINTS = re.compile(r"\((\d{1,4})\)")
_WIND = re.compile(r"\(?(?:w:?([+-]?\d+\.\d)|([+-]?\d+\.\d))\)?")
_SUBTOTAL_HEADING = re.compile(r"(?i)day ?\d")
_IGNORED_LINE = re.compile(r"^\W*$|^ *Results\b")
_END_OF_SUMMARY = re.compile(r" *(?:={4}|Team (?:Scores|Rank))")
_MIN_EVENT_COUNT = 3
_DEFAULT_TITLE = Title((), frozenset(), "Combined event", None, False, 0)


@dataclass
class _AthleteBlock:
    """The lines of one athlete. The first has the marks, and the last has the points if `has_points` is set."""

    row_number: int
    title: Title
    event_headings: list[Token]
    lines: list[str]
    has_points: bool = False

    @property
    def detail_lines(self) -> list[str]:
        """The lines between the marks and the points."""
        return self.lines[1:-1] if self.has_points else self.lines[1:]


def read_summaries(label: str, lines: list[str]) -> list[TableBuilder]:
    """Return each summarized contest. A new one starts where the title changes or the places restart at 1."""
    contests: list[TableBuilder] = []
    previous_title = _DEFAULT_TITLE
    for block in _iter_athlete_blocks(label, lines):
        if not block.has_points and not _find_trailing_marks(block.lines[0]):
            continue
        if not contests or not block.title.is_same_competition(previous_title) or _is_new_ranking(contests[-1], block):
            contests.append(TableBuilder(label, block.title.name))
        _add_block(contests[-1], block)
        previous_title = block.title
    return contests


def _is_new_ranking(contest: TableBuilder, block: _AthleteBlock) -> bool:
    return block.lines[0].split()[0] == "1" and contest.rows[-1].cells["place"] != "1"


def _parse_event_headings(line: str) -> list[Token]:
    """Return the event headings of a header line, or an empty list for any other line."""
    if not line.lstrip().startswith("Points "):
        return []
    line_without_subtotals = _SUBTOTAL_HEADING.sub(lambda match: " " * len(match[0]), line)
    headings = tokenize_line(line_without_subtotals)[1:]
    event_count = sum(bool(parse_event_name(heading.text)) for heading in headings)
    return headings if event_count >= _MIN_EVENT_COUNT else []


def _iter_athlete_blocks(label: str, lines: list[str]) -> Iterator[_AthleteBlock]:
    title = _DEFAULT_TITLE
    event_headings: list[Token] = []
    block: _AthleteBlock | None = None
    for row_number, line in enumerate(lines, 1):
        has_place = bool(PLACE.match(line))
        is_points_line = bool(event_headings and not has_place and _POINTS.search(line))
        if new_headings := _parse_event_headings(line):
            event_headings = new_headings
        elif _IGNORED_LINE.search(line):
            continue
        elif not has_place and (new_title := parse_title(line)):
            if not new_title.is_same_competition(title):
                event_headings = []
            title = new_title
        elif not event_headings:
            continue
        elif _END_OF_SUMMARY.match(line):
            event_headings = []
        elif not is_points_line and (has_place or _has_name_and_marks(line)):
            if block:
                yield block
            block = _AthleteBlock(row_number, title, event_headings, [line])
        elif block and not block.has_points:
            block.lines.append(line)
            block.has_points = is_points_line
        elif is_points_line or len(_find_metric_marks(line)) > 1:
            raise build_line_error(label, row_number, line, "belongs to no athlete")
    if block:
        yield block


def _find_trailing_marks(line: str) -> list[Token]:
    tokens = tokenize_line(line)
    start = len(tokens)
    while start and MARK.fullmatch(tokens[start - 1].text):
        start -= 1
    return tokens[start:]


def _find_metric_marks(line: str) -> list[Token]:
    return [token for token in _find_trailing_marks(line) if not _is_detail(token.text)]


def _is_detail(text: str) -> bool:
    """Return whether `text` can stand on a club's line: it is a wind reading or an imperial mark."""
    return bool(IMPERIAL_MARK.fullmatch(text) or _WIND.fullmatch(text)) or text == "NWI"


def _has_name_and_marks(line: str) -> bool:
    """Return whether `line` starts an athlete without a place."""
    return len(_find_metric_marks(line)) > 1 and bool(line[: _find_trailing_marks(line)[0].start].strip())


def _assign_to_events(tokens: list[Token], event_headings: list[Token]) -> dict[str, str] | None:
    """Return the text of each token by event, or None if two tokens belong to one event.

    Tokens are assigned in order if there is one for each event, and otherwise by their offsets.
    """
    if len(tokens) == len(event_headings):
        token_headings = event_headings
    else:
        token_headings = [find_nearest_token(token, event_headings) for token in tokens]
    texts_by_event = {heading.text: token.text for heading, token in zip(token_headings, tokens, strict=True)}
    return texts_by_event if len(texts_by_event) == len(tokens) else None


def _add_block(builder: TableBuilder, block: _AthleteBlock) -> None:
    marks_line = block.lines[0]
    points_line = block.lines[-1] if block.has_points else ""
    mark_tokens = _find_trailing_marks(marks_line)
    points_tokens = [Token(match[1], *match.span()) for match in _POINTS.finditer(points_line)]
    marks = _assign_to_events(mark_tokens, block.event_headings)
    points = _assign_to_events(points_tokens, block.event_headings)
    if marks is None or points is None or (not marks and set(points.values()) - {"0"}):
        cause = "does not line up with the events above it"
        raise build_line_error(builder.source_label, block.row_number, marks_line, cause)
    if not points and any(text[-1:].isdigit() or text.endswith("m") for text in marks.values()):
        raise build_line_error(builder.source_label, block.row_number, marks_line, "has no line of points below it")
    athlete_text = marks_line[: mark_tokens[0].start] if mark_tokens else marks_line
    # Without a line of points, the total ends the line after the club's.
    total_text = points_line[: points_tokens[0].start] if points_tokens else "".join(block.detail_lines[1:2])
    cells = _add_athlete(builder, block, athlete_text, total_text)
    _add_results(builder, cells, block, marks, points)


def _add_athlete(builder: TableBuilder, block: _AthleteBlock, athlete_text: str, total_text: str) -> CellsByHeading:
    """Add a row, and return its cells. `athlete_text` has the place, name and bib; `total_text` ends with the total."""
    place_match = PLACE.match(block.lines[0])
    name = athlete_text[place_match.end() :] if place_match else athlete_text
    bib_match = re.search(r"# *(\d+)", name)
    total_words = re.sub(r"Team Points: *[\d.]+", "", total_text).split()
    total_match = TOTAL.fullmatch(total_words[-1]) if total_words else None
    return builder.add_athlete(
        block.row_number,
        place=place_match[1].strip("-") if place_match else "",
        athlete=re.sub(r"# *\d+| (?:FR|SO|JR|SR)(?= |$)", "", name),
        bib=bib_match[1] if bib_match else "",
        club=_parse_club(block.detail_lines[0]) if block.detail_lines else "",
        guest=format_guest_cell(has_exhibition_prefix(total_match)),
        total=total_match["mark"] if total_match else "",
    )


def _add_results(
    builder: TableBuilder,
    cells: CellsByHeading,
    block: _AthleteBlock,
    marks_by_event: dict[str, str],
    points_by_event: dict[str, str],
) -> None:
    wind_tokens = [token for line in block.detail_lines for token in tokenize_line(line) if _WIND.fullmatch(token.text)]
    winds_by_event = {find_nearest_token(token, block.event_headings).text: token.text for token in wind_tokens}
    for heading in block.event_headings:
        event = heading.text
        wind = winds_by_event.get(event, "")
        if mark_match := MARK.fullmatch(marks_by_event.get(event, "")):
            mark = mark_match["mark"]
            wind = mark_match["wind"] or wind
        else:
            # A blank with 0 points is a failure or an event that has not started, which is what a typed 0 means.
            mark = "0" if points_by_event.get(event) == "0" else ""
        points = points_by_event.get(event, "0" if mark else "")
        builder.add_result(cells, event, mark=mark, points=points, wind=wind)


def _parse_club(line: str) -> str:
    words = re.split(r" {2,}", line.strip())[0].split()
    return " ".join(word for word in words if not _is_detail(word))
