"""Parse one athlete's line in a section of a Hy-Tek printout."""

import re
from functools import partial
from typing import NamedTuple

from heptascore.reading.formats.hytek.titles import Title
from heptascore.reading.formats.hytek.tokens import (
    IMPERIAL_MARK,
    MARK,
    TOTAL,
    Token,
    find_nearest_token,
    has_exhibition_prefix,
    tokenize_line,
)

_CLASS_YEAR = r"(?:FR|SO|JR|SR|GR|Fr|So|Jr|Sr|RS|[MW]?\d{1,4})"
_LEADING_CLASS_YEAR = re.compile(rf"^{_CLASS_YEAR}(?: +|$)")
_TRAILING_CLASS_YEAR = re.compile(rf" +{_CLASS_YEAR} *$")
_COLUMN_GAP = re.compile(r" {2,}")
_WIND = re.compile(r"[+-]?\d+\.\d|NWI")
_BIB = re.compile(r"#? *(\d+) +")


class SectionHeader:
    """The header line of a section, with the offsets of its columns."""

    def __init__(self, line: str) -> None:
        self.tokens = tokenize_line(line)
        self.headings = {token.text: token for token in self.tokens}
        self.round_headings = self._find_headings("Seed", "Prelims", "Finals")
        self.club_start = next((heading.start for heading in self._find_headings("School", "Team", "Club")), None)
        self.has_class_year = bool(self._find_headings("Year", "Yr", "Age"))

    def _find_headings(self, *texts: str) -> list[Token]:
        return [self.headings[text] for text in texts if text in self.headings]


class ResultLine(NamedTuple):
    row_number: int
    text: str
    title: Title
    place: str
    athlete: str
    club: str
    bib: str
    mark: str = ""  # the total, in a section of totals
    points: str = ""
    wind: str = ""
    is_exhibition: bool = False


def parse_result_line(
    row_number: int, line: str, place_match: re.Match[str], title: Title, header: SectionHeader
) -> ResultLine:
    """Return the fields of `line`. `place_match` is its match of `PLACE`; `title` and `header` are its section's."""
    headings = header.headings
    round_headings = header.round_headings
    name_start = place_match.end()
    club_start = header.club_start or name_start + 1
    if title.event_code:
        result_pattern = MARK
        tokens = tokenize_line(line, name_start + 1)
    else:
        result_pattern = TOTAL
        tokens = tokenize_line(line, club_start)  # a class year precedes the club, and may match `TOTAL`
    result_tokens = [
        token
        for token in tokens
        if (result_pattern.fullmatch(token.text) or IMPERIAL_MARK.fullmatch(token.text))
        and (token.end > round_headings[0].start or not _is_part_of_name(token, line, club_start))
    ]
    athlete_text = line[: result_tokens[0].start] if result_tokens else line
    athlete, club, bib = _parse_athlete_fields(athlete_text, name_start, club_start, header)
    create_result = partial(ResultLine, row_number, line, title, place_match[1].strip("-"), athlete, club, bib)
    final_tokens = [token for token in result_tokens if find_nearest_token(token, round_headings).text == "Finals"]
    if not final_tokens:
        return create_result()

    # A metric mark has priority over an imperial one, and team points follow the total.
    candidates = [token for token in final_tokens if not IMPERIAL_MARK.fullmatch(token.text)] or final_tokens
    mark_token = candidates[0] if title.event_code else find_nearest_token(headings["Finals"], candidates)
    mark_match = result_pattern.fullmatch(mark_token.text)
    is_exhibition = has_exhibition_prefix(mark_match)
    trailing_tokens = [token for token in tokens if token.start > mark_token.start]
    points = ""
    if title.event_code and "Points" in headings:
        points = _find_points(trailing_tokens, header.tokens)
    wind = ""
    if "Wind" in headings:
        wind = next((token.text for token in trailing_tokens if _WIND.fullmatch(token.text)), "")
    mark = mark_match["mark"] if mark_match else mark_token.text
    return create_result(mark=mark, points=points, wind=wind, is_exhibition=is_exhibition)


def _is_part_of_name(token: Token, line: str, club_start: int) -> bool:
    """Return whether a `token` that looks like a result belongs to a name, as in "Team 360" or "Concord NH"."""
    return token.start == club_start or bool(re.search(r"\S $", line[: token.start]))


def _find_points(trailing_tokens: list[Token], header: list[Token]) -> str:
    """Return the last integer that cannot be a heat number. Columns extracted from a PDF may be misaligned."""
    for token in reversed(trailing_tokens):
        if token.text.isdigit() and (len(token.text) > 1 or find_nearest_token(token, header).text == "Points"):
            return token.text
    return ""


def _parse_athlete_fields(text: str, name_start: int, club_start: int, header: SectionHeader) -> tuple[str, str, str]:
    """Return the name, the club and the bib in `text`, which is a line up to its first result."""
    bib = ""
    if bib_match := _BIB.match(text, name_start):
        bib = bib_match[1]
        name_start = bib_match.end()
    name, *club_parts = _COLUMN_GAP.split(text[name_start:].strip())
    # A name that fills its column has no gap after it.
    if name_start + len(name) > club_start > name_start + 1:
        name = text[name_start:club_start]
        club_parts = [text[club_start:]]
    club = " ".join(club_parts).strip()
    name_end = name_start + len(name)
    if header.has_class_year:
        if text[name_end : club_start - 1].strip():
            club = _LEADING_CLASS_YEAR.sub("", club)
        elif name_end > club_start - 3:
            name = _TRAILING_CLASS_YEAR.sub("", name)
    return name.strip(), club, bib
