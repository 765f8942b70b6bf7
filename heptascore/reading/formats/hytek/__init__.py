"""Hy-Tek Meet Manager printouts: a summary of each combined event, or a meet with a section for each event."""

import re

from heptascore import limits
from heptascore.diagnostics.diagnostic import DiagnosticType, Severity
from heptascore.errors import HeptascoreError
from heptascore.reading.raw_table import RawTable
from heptascore.rules.event_aliases import parse_contest_sizes
from heptascore.text import format_list, quote_text
lazy from heptascore.reading.formats.hytek.event_sections import read_event_sections
lazy from heptascore.reading.formats.hytek.summary import read_summaries
lazy from heptascore.reading.formats.table_builder import TableBuilder

CONTESTS_WITHOUT_MARKS = DiagnosticType(
    "contests_without_marks",
    Severity.WARNING,
    "Left out, because the printout has only totals and no marks: {titles:quoted}.",
    published="Left out {contest_count:count combined event} with totals but no marks.",
)

_PRINTOUT_SIGNATURE = re.compile(
    rb"(?m)^[ \t]*(?:Name|Athlete) [^\n,;]* Finals\b|\(\d{1,4}\) +(?:\d+ +)?\(\d{1,4}\)|^ +Points +\d+m?H? +[A-Z]{2} "
)
_MEET_TITLE = re.compile(r" *(\S.{0,200} - \d+/\d+/\d+(?: to [\d/]+)?) *")
_PAGE_HEADER_START = re.compile(r"(?i)hy-tek|meet manager|\blicensed?\b")
_PAGE_HEADER_END = re.compile(r" *Results\b")
_SIGNATURE_SEARCH_BYTES = 200_000
_MAX_PAGE_HEADER_LINE_COUNT = 7


def read_hytek_printout(label: str, data: bytes) -> list[RawTable] | None:
    """Return a table for each combined event that has marks, or None if `data` is not a Hy-Tek printout."""
    if not _PRINTOUT_SIGNATURE.search(data[:_SIGNATURE_SEARCH_BYTES].replace("\xa0".encode(), b" ")):
        return None
    limits.enforce_limit(label, len(data), limits.MAX_PAGE_BYTES, "bytes of printout")
    lines = data.decode().replace("\xa0", " ").replace("\f", "").expandtabs().split("\n")
    meet_title = _find_meet_title(lines)
    _clear_page_headers(lines)
    summary_contests = read_summaries(label, lines)
    section_contests = read_event_sections(label, lines)
    if not summary_contests and section_contests is None:
        return None
    # A printout may have one contest in both layouts.
    contests = [
        contest
        for contest in section_contests or ()
        if not any(_is_same_contest(contest, summary) for summary in summary_contests)
    ]
    return _build_tables(label, meet_title, contests + summary_contests)


def _build_tables(label: str, meet_title: str, contests: list[TableBuilder]) -> list[RawTable]:
    """Return the tables of the `contests` that have marks. The first has a diagnostic that lists the others."""
    contests_with_marks = [contest for contest in contests if contest.events]
    skipped_titles = [contest.title for contest in contests if not contest.events]
    if not contests_with_marks:
        cause = "no combined event"
        if skipped_titles:
            cause = f"totals but no marks for {format_list(map(quote_text, skipped_titles))}"
        raise HeptascoreError(f"{label} is a Hy-Tek printout with {cause}. Ask the meet for the results of each event.")
    diagnostics = []
    if skipped_titles:
        diagnostics.append(CONTESTS_WITHOUT_MARKS.create(titles=skipped_titles, contest_count=len(skipped_titles)))
    first_contest, *other_contests = contests_with_marks
    first_table = first_contest.build_table(meet_title, tuple(diagnostics))
    return [first_table, *(contest.build_table(meet_title) for contest in other_contests)]


def _find_meet_title(lines: list[str]) -> str:
    for line in lines[: 2 * _MAX_PAGE_HEADER_LINE_COUNT]:
        if match := _MEET_TITLE.fullmatch(line):
            return match[1]
    return ""


def _clear_page_headers(lines: list[str]) -> None:
    """Replace each page header in `lines` with empty lines, which preserves the row numbers.

    A page header may occur anywhere, and extends from the licence line to the word "Results".
    """
    for start, line in enumerate(lines):
        if _PAGE_HEADER_START.search(line):
            candidates = lines[start : start + _MAX_PAGE_HEADER_LINE_COUNT]
            line_count = next((count for count, text in enumerate(candidates, 1) if _PAGE_HEADER_END.match(text)), 1)
            lines[start : start + line_count] = [""] * line_count


def _is_same_contest(section_contest: TableBuilder, summary_contest: TableBuilder) -> bool:
    section_words = _collect_name_words(section_contest)
    has_same_athletes = 2 * len(section_words & _collect_name_words(summary_contest)) > len(section_words)
    has_same_size = parse_contest_sizes(section_contest.title) == parse_contest_sizes(summary_contest.title)
    return has_same_athletes and has_same_size


def _collect_name_words(contest: TableBuilder) -> set[str]:
    return {word for row in contest.rows for word in re.findall(r"\w+", row.cells["athlete"])}
