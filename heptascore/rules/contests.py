"""Load and validate contests. Built-in contests and custom contest files have the same TOML format."""

import math
import os
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from heptascore import limits
from heptascore.errors import HeptascoreError
from heptascore.files import FilePath, read_bytes
from heptascore.rules.events import MAX_POINTS, Event, EventKind
from heptascore.rules.resources import list_contest_keys, load_rule_data
from heptascore.text import format_list, normalize_key, quote_text, replace_control_characters
lazy from heptascore.rules.lookup_tables import load_lookup_table_event

# The parsed TOML of one contest or one event.
type _Settings = Mapping[str, Any]

# The names of the official scoring tables.
TABLES = ("women", "men")

MIN_EVENT_COUNT = 2

_FORMAT_VERSION = 1
_CONTEST_SETTING_NAMES = ("version", "name", "table", "events", "wind", "event")
# These are not valid in a custom contest.
_BUILT_IN_SETTING_NAMES = ("precedence", "selected_by")
_EVENT_SETTING_NAMES = ("name", "kind", "a", "b", "c", "metres", "aliases", "max_points", "table", "points")
_COEFFICIENT_NAMES = ("a", "b", "c")
# An event's code becomes an output column name, so it must differ from these.
_RESERVED_CODES = ("place", "athlete", "total", "status", "country", "club", "bib", "age")
# Large enough for any real scoring table, and small enough that totals stay small integers.
_MAX_SETTING_VALUES = {"a": 1e6, "b": 5000, "c": 10, "metres": 100_000, "max_points": 100_000}


class ContestSelector(StrEnum):
    """The `selected_by` setting of a built-in contest: the weakest evidence that selects it for a file."""

    EVENTS = "events"
    TITLE = "title"
    OPTION = "option"


class CancelledEvent(NamedTuple):
    scheduled_index: int  # its index among the events of the whole contest
    event: Event


@dataclass(frozen=True)
class Contest:
    """A combined event, such as the heptathlon."""

    key: str  # the stem of its file name
    name: str
    table: str | None  # one of `TABLES`: the default source of coefficients
    events: tuple[Event, ...]  # in competition order
    wind_events: tuple[str, ...]  # the codes of the events that make up the mean wind
    files: tuple[Path, ...] = ()  # for a custom contest, its TOML file and any lookup tables
    cancelled_events: tuple[CancelledEvent, ...] = ()  # in competition order; they are not among `events`

    @property
    def codes(self) -> tuple[str, ...]:
        return tuple(event.code for event in self.events)

    @property
    def recorded_points_codes(self) -> tuple[str, ...]:
        """The codes of the events that have no table, and take their points from the file."""
        return tuple(event.code for event in self.events if not event.has_table)

    @property
    def is_official(self) -> bool:
        """Return whether every event has the coefficients of an official scoring table."""
        return all(map(find_official_table, self.events))


def find_official_table(event: Event) -> str | None:
    """Return the name of the official table that has the code and the coefficients of `event`, or None."""
    for table in TABLES:
        official_event = load_table_events(table).get(event.table_event.code)
        if official_event and (official_event.a, official_event.b, official_event.c) == (event.a, event.b, event.c):
            return table
    return None


@cache
def load_table_events(table: str) -> dict[str, Event]:
    """Return the events of the official table named `table`, by code."""
    return {code: _build_event(code, settings) for code, settings in load_rule_data(table)["event"].items()}


@cache
def load_built_in_contests(selector: ContestSelector = ContestSelector.EVENTS) -> tuple[Contest, ...]:
    """Return the built-in contests with that `selector`, in order of `precedence`.

    Of equivalent matches for a file, the first is used.
    """
    keys = [key for key in list_contest_keys() if _get_selector(key) is selector]
    return tuple(map(_load_built_in_contest, sorted(keys, key=_get_precedence)))


def load_contest(name_or_path: FilePath) -> Contest:
    """Return the built-in contest with the given key, or the custom contest in the given `.toml` file."""
    text = os.fspath(name_or_path)
    if text.lower().endswith(".toml"):
        return _load_contest_file(text)
    for key in list_contest_keys():
        if normalize_key(key) == normalize_key(text):
            return _load_built_in_contest(key)
    keys = [contest.key for selector in ContestSelector for contest in load_built_in_contests(selector)]
    choices = format_list([*keys, "a .toml file"], conjunction="or", max_count=30)
    raise HeptascoreError(f"There is no contest {quote_text(text)}. Choose {choices}.")


def cancel_events(contest: Contest, events: Sequence[Event]) -> Contest:
    """Return `contest` without `events`, which are in competition order."""
    codes = [event.code for event in events]
    return replace(
        contest,
        name=f"{contest.name} without {format_list(codes)}",
        events=tuple(event for event in contest.events if event not in events),
        wind_events=tuple(code for code in contest.wind_events if code not in codes),
        cancelled_events=tuple(CancelledEvent(contest.events.index(event), event) for event in events),
    )


def merge_contests(contests: Sequence[Contest]) -> Contest | None:
    """Return a contest with the events of all `contests`, by which to recognize their names; None if there are none."""
    if len(contests) <= 1:
        return contests[0] if contests else None
    events_by_code: dict[str, Event] = {}
    for contest in contests:
        for event in contest.events:
            first = events_by_code.get(event.code, event)
            events_by_code[event.code] = replace(first, aliases=(*first.aliases, event.name, *event.aliases))
    return Contest(key="", name="", table=None, events=tuple(events_by_code.values()), wind_events=())


def _get_selector(key: str) -> ContestSelector:
    return ContestSelector(load_rule_data(f"contests/{key}").get("selected_by", ContestSelector.EVENTS))


def _get_precedence(key: str) -> float:
    return float(load_rule_data(f"contests/{key}").get("precedence", math.inf))


@cache
def _load_built_in_contest(key: str) -> Contest:
    settings = dict(load_rule_data(f"contests/{key}"))
    for name in _BUILT_IN_SETTING_NAMES:
        settings.pop(name, None)
    return _build_contest(key, settings)


def _load_contest_file(path: str) -> Contest:
    content = read_bytes(path, limits.MAX_SETTINGS_BYTES)
    try:
        settings = tomllib.loads(content.decode("utf-8-sig"))
        return _build_contest(Path(path).stem, settings, Path(path))
    except (ValueError, RecursionError) as error:
        raise HeptascoreError(f"{path} is not a valid contest: {error}.") from None


def _build_contest(key: str, settings: _Settings, path: Path | None = None) -> Contest:
    """Return the contest that `settings` define, or raise `ValueError`. `path` is None for a built-in contest."""
    _reject_unknown_settings(settings, _CONTEST_SETTING_NAMES, "the contest")
    if settings.get("version", _FORMAT_VERSION) != _FORMAT_VERSION:
        raise ValueError(f"this heptascore reads version {_FORMAT_VERSION} only; upgrade it")
    codes = _get_string_list(settings, "events")
    wind_codes = _get_string_list(settings, "wind")
    _validate_event_codes(codes)

    custom_event_settings = _get_custom_event_settings(settings)
    if unlisted_codes := [code for code in (*custom_event_settings, *wind_codes) if code not in codes]:
        raise ValueError(f"{format_list(unlisted_codes)} must be listed in `events` too")

    events_by_code = dict(_get_table_events(settings))
    files = [path] if path else []
    for code, event_settings in custom_event_settings.items():
        lookup_table_path = None
        if path and "points" in event_settings:
            lookup_table_path = path.parent / str(event_settings["points"])
            files.append(lookup_table_path)
        events_by_code[code] = _build_event(code, event_settings, lookup_table_path)
    if undefined_codes := [code for code in codes if code not in events_by_code]:
        raise _build_undefined_events_error(undefined_codes, settings)

    return Contest(
        key=key,
        name=replace_control_characters(str(settings.get("name", key))),
        table=settings.get("table"),
        events=tuple(events_by_code[code] for code in codes),
        wind_events=wind_codes,
        files=tuple(files),
    )


def _validate_event_codes(codes: tuple[str, ...]) -> None:
    if not MIN_EVENT_COUNT <= len(codes) <= limits.MAX_EVENTS:
        raise ValueError(f"`events` must list {MIN_EVENT_COUNT} to {limits.MAX_EVENTS} events, not {len(codes)}")
    normalized_codes = {normalize_key(code) for code in codes}
    has_duplicates = len(normalized_codes) < len(codes)
    if has_duplicates or "" in normalized_codes or normalized_codes.intersection(_RESERVED_CODES):
        raise ValueError(f"`events` needs distinct codes, other than {format_list(_RESERVED_CODES)}")


def _get_custom_event_settings(settings: _Settings) -> dict[str, _Settings]:
    """Return the `[event.CODE]` sections of a contest, by code."""
    sections = settings.get("event", {})
    if not isinstance(sections, dict) or not all(isinstance(section, dict) for section in sections.values()):
        raise ValueError("define each event of your own under [event.CODE]")
    return sections


def _get_table_events(settings: _Settings) -> dict[str, Event]:
    """Return the events of the official table that the `table` setting names, or none if it is not set."""
    if "table" not in settings:
        return {}
    if settings["table"] not in TABLES:
        raise ValueError('`table` must be "women" or "men"')
    return load_table_events(settings["table"])


def _build_undefined_events_error(undefined_codes: list[str], settings: _Settings) -> ValueError:
    if "table" in settings:
        hint = f"the table has {format_list(_get_table_events(settings), max_count=20)}"
    else:
        hint = "set `table`"
    return ValueError(f"{format_list(undefined_codes)} has no coefficients: {hint}; define others under [event.CODE]")


def _build_event(code: str, settings: _Settings, lookup_table_path: Path | None = None) -> Event:
    """Return the event that `settings` define by an official table, by coefficients or by a lookup table."""
    _reject_unknown_settings(settings, _EVENT_SETTING_NAMES, f"event {code}")
    if "table" in settings:
        return _copy_official_event(code, settings)
    if settings.get("kind") not in tuple(EventKind):
        raise ValueError(f'event {code} needs a `kind`: "track", "jump" or "throw"')
    event_kind = EventKind(settings["kind"])

    default_metres = parse_race_distance(code) if event_kind is EventKind.TRACK else 1
    values = {"max_points": MAX_POINTS, "metres": default_metres, **settings}
    if lookup_table_path:
        if settings.keys() & _COEFFICIENT_NAMES:
            raise ValueError(f"event {code} takes `points`, or `a`, `b` and `c`, but not both")
        values |= dict.fromkeys(_COEFFICIENT_NAMES, 1)  # `a` and `b` are then derived from the table
    _validate_numeric_settings(values, code, event_kind)

    event = Event(
        code=code,
        name=replace_control_characters(str(settings.get("name", code))),
        kind=event_kind,
        a=values["a"],
        b=values["b"],
        c=values["c"],
        metres=values["metres"],
        aliases=_get_string_list(settings, "aliases"),
        max_points=int(values["max_points"]),
    )
    return load_lookup_table_event(event, lookup_table_path) if lookup_table_path else event


def _copy_official_event(code: str, settings: _Settings) -> Event:
    table_events = _get_table_events(settings)
    if code not in table_events or settings.keys() - {"table", "aliases"}:
        raise ValueError(f"event {code} must be in the table that it names, and may add only `aliases`")
    return replace(table_events[code], aliases=_get_string_list(settings, "aliases"))


def _validate_numeric_settings(settings: _Settings, code: str, event_kind: EventKind) -> None:
    for name, max_value in _MAX_SETTING_VALUES.items():
        value = settings.get(name)
        is_in_range = isinstance(value, int | float) and 0 <= value <= max_value
        is_zero_allowed = name == "b" and event_kind is not EventKind.TRACK
        if not is_in_range or (value == 0 and not is_zero_allowed):
            raise ValueError(f"event {code} needs `{name}`, a positive number up to {max_value:,.0f}")


def parse_race_distance(code: str) -> int | None:
    """Return the metres in a code such as `75mH`, or None. The distance determines the hand-time correction."""
    digit_count = len(code) - len(code.lstrip("0123456789"))
    return int(code[:digit_count]) if digit_count else None


def _get_string_list(settings: _Settings, name: str) -> tuple[str, ...]:
    values = settings.get(name, [])
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise ValueError(f'`{name}` must be a list of text, such as ["LJ", "SP"]')
    return tuple(map(replace_control_characters, values))


def _reject_unknown_settings(settings: _Settings, valid_names: tuple[str, ...], section_label: str) -> None:
    for name in settings:
        if name not in valid_names:
            raise ValueError(f"{section_label} has no setting {quote_text(name)}; it takes {format_list(valid_names)}")
