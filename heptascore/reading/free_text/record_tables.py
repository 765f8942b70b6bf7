"""Build the table of one competition's records."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from heptascore.reading.formats.table_builder import CellsByHeading, TableBuilder
from heptascore.reading.free_text.record_checks import assign_events, get_contest_status
from heptascore.reading.free_text.records import Record, has_places
from heptascore.reading.free_text.series import EventOrder
from heptascore.reading.free_text.tokens import Kind
from heptascore.reading.headers import get_heading_role
from heptascore.reading.labels import is_personal_name
from heptascore.reading.raw_table import RawTable
from heptascore.rules.contests import Contest
from heptascore.rules.events import Event
from heptascore.text import capitalize_first

_COUNTRY_CODE = re.compile(r"[A-Z]{3}")
_NAME_WITH_COUNTRY = re.compile(r"(.*[a-z].* .+?)(?:,? ([A-Z]{3})){1,2}")
# A flag such as PB, or a class such as SR-4, is no club.
_CLUB = re.compile(r"[^\Wa-z\d](?:.*[^\W\dA-Z].*|[A-Z &]{3,})")
_IDENTITY_ROLES = ("athlete", "country", "club")


@dataclass
class RecordList:
    """The records of one competition."""

    order: EventOrder
    title: str
    records: list[Record] = field(default_factory=list)


def build_table(label: str, record_list: RecordList, meet_title: str) -> RawTable:
    order = record_list.order
    records = record_list.records
    builder = TableBuilder(label, record_list.title or capitalize_first(order.contest.name.partition(" with ")[0]))
    results_by_record = [assign_events(record, order) or {} for record in records]
    builder.events = {each.code: None for each in order.contest.events if any(each in row for row in results_by_record)}
    is_ranked = has_places(records)
    status_label = ""
    for record, results, identity in zip(records, results_by_record, _iter_identities(records), strict=True):
        status_label = next((line.own_text for line in record.preceding_lines if line.is_status_label), status_label)
        status = get_contest_status(record, order, is_unplaced=is_ranked and record.place is None)
        number = str(record.place or "")
        cells = builder.add_athlete(
            _get_next_row_number(builder, record.row_number),
            place=status_label or (number if is_ranked else ""),
            bib=record.bib if is_ranked else number,
            total=status or str(record.series.total or ""),
            remarks="; ".join(remark for remark in record.remarks if remark != status),
            **identity,
        )
        winds = _assign_winds(record, list(results), order.contest)
        for event, text in results.items():
            points = "" if event.has_table else str(record.series.recorded_points or "")
            builder.add_result(cells, event.code, mark=text, points=points, wind=winds.get(event, ""))
    if records:
        _add_non_finishers(builder, records[-1])
    return builder.build_table(meet_title)


def _get_next_row_number(builder: TableBuilder, line_number: int) -> int:
    """Return `line_number`, or the next unused number if several records are on that line."""
    return max(line_number, builder.rows[-1].row_number + 1 if builder.rows else 1)


def _iter_identities(records: Sequence[Record]) -> Iterator[CellsByHeading]:
    """Yield the name, the country and the club of each record: by a header with tabs, or else by their form."""
    header_lines = [line for record in records[:1] for line in record.preceding_lines if line.is_header]
    roles = next((_get_roles(line.text) for line in header_lines if "athlete" in _get_roles(line.text)), [])
    matches = [_NAME_WITH_COUNTRY.fullmatch(record.name) for record in records]
    # One name may end in a word of three capitals by chance.
    has_codes = 2 * sum(map(bool, matches)) > len(matches)
    for record, match in zip(records, matches, strict=True):
        cells = dict(zip(roles, map(str.strip, record.first_line.split("\t")), strict=False))
        if record.name and cells.get("athlete", "").startswith(record.name):
            yield {role: cells.get(role, "") for role in _IDENTITY_ROLES} | {"athlete": record.name}
            continue
        name, country = match.groups() if match and has_codes else (record.name, "")
        details = [" ".join(dict.fromkeys(detail.split())) for detail in record.details]
        yield {
            "athlete": name,
            "country": next(filter(_COUNTRY_CODE.fullmatch, details), country),
            "club": next(filter(_CLUB.fullmatch, details), ""),
        }


def _get_roles(header_line: str) -> list[str | None]:
    return list(map(get_heading_role, header_line.split("\t")))


def _add_non_finishers(builder: TableBuilder, last_record: Record) -> None:
    """Add the athletes of the lines such as `DNF: Kim Roth, Una Frey` that end a list."""
    last_line_index = last_record.series.results[-1].line_index
    for line in last_record.following_lines:
        first_token = line.tokens[0]
        if first_token.kind is Kind.STATUS and not line.text[: first_token.start].strip():
            for name in filter(is_personal_name, line.cells):
                row_number = _get_next_row_number(builder, first_token.line_index + 1)
                builder.add_athlete(row_number, athlete=name, total=first_token.text)
        elif first_token.line_index > last_line_index and line.has_name:
            return


def _assign_winds(record: Record, events: list[Event], contest: Contest) -> dict[Event, str]:
    """Return the wind of each event: in order if each has one, and otherwise by the mark directly before it."""
    wind_events = [event for event in events if event.code in contest.wind_events]
    texts = [re.sub("[–−]", "-", wind.text).lstrip("±") for wind in record.winds]
    if len(texts) == len(wind_events):
        return dict(zip(wind_events, texts, strict=True))
    return {
        event: text
        for event, mark in zip(events, record.series.results, strict=False)
        for wind, text in zip(record.winds, texts, strict=True)
        if wind.line_index == mark.line_index and 0 <= wind.start - mark.end <= len(" (")
    }
