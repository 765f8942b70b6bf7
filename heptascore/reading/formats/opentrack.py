"""OpenTrack JSON for a meet or for one event, in which each athlete of a combined event has a list of results."""

from typing import Any

from heptascore.cell_values import format_cell_value
from heptascore.errors import HeptascoreError
from heptascore.reading.formats.table_builder import TableBuilder
from heptascore.reading.raw_table import RawTable
from heptascore.rules.categories import find_sex_in_text
from heptascore.text import quote_text

type _JsonObject = dict[str, Any]


def read_opentrack(label: str, document: object) -> list[RawTable] | None:
    """Return a table for each combined event in the parsed JSON `document`, or None if it is not from OpenTrack."""
    if isinstance(document, dict):
        objects = _filter_objects(document.get("events", [document]))
        meet_title = _get_text(document, "fullName")
    else:
        objects = _filter_objects(document)
        meet_title = ""
    events = [event for event in objects if "eventCode" in event]
    events_with_results = [event for event in events if isinstance(event.get("result"), list)]
    if not events_with_results:
        if any("units" in event for event in events):
            raise HeptascoreError(
                f"{label} is OpenTrack JSON that lists results by heats and pools, and not by athlete. "
                "Give the combined event's standings as a table instead."
            )
        return None
    combined_events = [event for event in events_with_results if _is_combined_event(event)]
    if not combined_events:
        raise HeptascoreError(
            f"{label} is OpenTrack JSON, but has no combined event with marks. "
            "Give the JSON of the combined event, or its standings as a table."
        )
    return [_build_event_table(label, event, meet_title) for event in combined_events]


def _filter_objects(value: object) -> list[_JsonObject]:
    """Return the items of `value` that are objects, or an empty list if `value` is not a list."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _get_text(record: _JsonObject, key: str) -> str:
    return format_cell_value(record.get(key))


def _is_combined_event(event: _JsonObject) -> bool:
    return any(_filter_objects(entry.get("results")) for entry in _filter_objects(event["result"]))


def _build_event_table(label: str, event: _JsonObject, meet_title: str) -> RawTable:
    event_name = _get_text(event, "name")
    sex = "" if find_sex_in_text(event_name) else _get_text(event, "gender")
    builder = TableBuilder(label, event_name or _get_text(event, "eventCode"))
    for row_number, entry in enumerate(_filter_objects(event["result"]), 1):
        athlete = f"{_get_text(entry, 'givenName')} {_get_text(entry, 'familyName')}"
        cells = builder.add_athlete(
            row_number,
            place=_get_text(entry, "rank"),
            athlete=athlete,
            country=_get_text(entry, "country"),
            club=_get_text(entry, "club"),
            bib=_get_text(entry, "bib"),
            sex=sex,
            total=_get_text(entry, "performance"),
        )
        for result in _filter_objects(entry.get("results")):
            event_code = _get_text(result, "eventCode")
            if cells.get(event_code):
                raise HeptascoreError(
                    f"{label} gives {quote_text(athlete)} two results for {quote_text(event_code)}. "
                    "Delete the one that does not count."
                )
            builder.add_result(
                cells,
                event_code,
                mark=_get_text(result, "performance"),
                points=_get_text(result, "points"),
                wind=_get_text(result, "wind"),
            )
    return builder.build_table(meet_title)
