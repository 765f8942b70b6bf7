"""Parse an event's name in any supported spelling: `100m.hurdles`, `Men LJ`, `Plj`, `Shot Put - Group A`."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from heptascore.context import format_option
from heptascore.errors import HeptascoreError
from heptascore.rules.contests import (
    TABLES,
    Contest,
    ContestSelector,
    load_built_in_contests,
    load_table_events,
    parse_race_distance,
)
from heptascore.rules.events import Event
from heptascore.rules.resources import load_rule_data
from heptascore.text import casefold_and_strip_accents, format_list, normalize_key, quote_text

# The placeholder code for hurdles without a distance, which the contest determines.
HURDLES = "hurdles"
# The placeholder code for masters hurdles over 80, 100 or 110 m, which all use the table of the open distance.
OUTDOOR_HURDLES = "outdoor hurdles"
OUTDOOR_HURDLES_CODES = ("80mH", "100mH", "110mH")
# Matches a trailing unit that is not seconds or metres.
UNSUPPORTED_UNIT_PATTERN = re.compile(r"[\W_]+(?:in|inch|inches|ft|feet|yd|yds|yards|km/?h|mph)\W*$")

_MAX_NAME_LENGTH = 80
_RACE_DISTANCES = frozenset([*range(30, 111, 5), *range(150, 601, 50), *range(800, 10_001, 100)])
# As in `80/100mH`, the heading of a column that has masters of several age groups.
_MIXED_HURDLES_PATTERN = re.compile(r"\b(?:(?:80|100|110) ?m? ?/ ?)+(?:80|100|110) ?m? ?h(?:urdles)?(?![a-z])")
# Parts of a name that do not identify the event.
_IGNORED_TEXT_PATTERN = re.compile(
    r"""\b(?:heat|group|groupe|gruppe|grupo|lauf|serie|series|pool|flight|section|day|tag|jour|dia)
        \ ?(?:\d{1,2}|[a-h])\b
    | \bfinale?\b
    | \d[\d.,]*\ ?(?:kg|g|cm)\b | \b[01][.,]\d+\ ?m\b(?=\))  # an implement's weight or a hurdle's height
    | \((?:hand|manual|76|84|91|99|10[067])\)                # the timing method, or a hurdle's height in cm
    | \bm+:ss?(?:[.,]\w+)?                                   # a time format
    | ^\d{1,2}[.)]\ | \.0$                                   # a list number, or the end of a float""",
    re.VERBOSE,
)


class ParsedEventName(NamedTuple):
    """An event code, and what the words before and after the event's name specify."""

    code: str
    aspect: str = "mark"  # what the column holds: mark, points, wind, status or other
    table: str | None = None  # `men` or `women`, if a sex is named
    # "personal" for a mark from another competition or a forecast; "best" may instead mean the best attempt.
    best: Literal["", "best", "personal"] = ""
    attempt: int = 0  # the attempt number, or 0 for the event's result
    hurdles_code: str = ""  # such as 80mH, if `code` is `OUTDOOR_HURDLES`


@lru_cache(maxsize=4096)
def parse_event_name(text: str, contest: Contest | None = None, *, masters: bool = False) -> ParsedEventName | None:
    """Return the event that a column name or a cell names, or None.

    `contest` adds the names and aliases of its events. With `masters`, outdoor hurdles of any distance have the code
    `OUTDOOR_HURDLES`.
    """
    if len(text) > _MAX_NAME_LENGTH:
        return None
    contest_aliases = _get_contest_aliases(contest)
    parsed_name = _parse_name(text, contest_aliases)
    if masters and parsed_name and parsed_name.code in OUTDOOR_HURDLES_CODES:
        is_custom_event = parsed_name.code in contest_aliases.values() and not has_table(parsed_name.code)
        if not is_custom_event:
            return parsed_name._replace(code=OUTDOOR_HURDLES, hurdles_code=parsed_name.code)
    return parsed_name


def _parse_name(text: str, contest_aliases: dict[str, str]) -> ParsedEventName | None:
    if code := contest_aliases.get(normalize_key(text)):
        return ParsedEventName(code)
    text = casefold_and_strip_accents(text)
    if UNSUPPORTED_UNIT_PATTERN.search(text):
        return None
    text = _IGNORED_TEXT_PATTERN.sub(" ", _MIXED_HURDLES_PATTERN.sub("hurdles", text))
    if parsed_name := _parse_name_with_affixes(text, contest_aliases):
        return parsed_name

    attempt_match = _compile_attempt_pattern().search(text)
    if attempt_match is None:
        return None
    text_without_attempt = text[: attempt_match.start()] + text[attempt_match.end() :]
    parsed_name = _parse_name_with_affixes(text_without_attempt, contest_aliases)
    if parsed_name is None or is_race(parsed_name.code):
        return None
    return parsed_name._replace(attempt=int(attempt_match["number"] or 1))


def parse_attempt_number(text: str) -> int | None:
    """Return the number in a column name such as `2nd` or `Trial 2`, 0 for `Attempt`, or None for any other name."""
    text = re.sub(r" ?(no|nr|number)\.?$|^#", "", casefold_and_strip_accents(text))
    match = _compile_attempt_pattern().fullmatch(text)
    return int(match["number"] or 0) if match else None


@lru_cache(maxsize=4096)
def parse_contest_sizes(text: str) -> frozenset[int]:
    """Return the event count of each contest type that `text` names: 7 for `Heptathlon` or `Siebenkampf`."""
    key = normalize_key(text)
    return frozenset([size for name, size in _load_contest_sizes().items() if name in key])


@cache
def _load_contest_sizes() -> dict[str, int]:
    return {name: int(size) for size, names in load_rule_data("spellings")["contests"].items() for name in names}


def has_table(code: str) -> bool:
    """Return whether an official scoring table has the event `code`."""
    return code in (HURDLES, OUTDOOR_HURDLES) or any(code in load_table_events(table) for table in TABLES)


def is_recognized_event(code: str) -> bool:
    """Return whether `code` is an event that is held somewhere, and not a mistyped distance such as 101mH."""
    distance = parse_race_distance(code)
    return distance is None or distance in _RACE_DISTANCES


def is_race(code: str) -> bool:
    return code[0].isdigit() or code in (HURDLES, OUTDOOR_HURDLES, "mile")


def is_same_event(first_code: str, second_code: str) -> bool:
    """Return whether two codes can name one event of a contest, which has at most one hurdles race."""
    return first_code == second_code or (is_hurdles(first_code) and is_hurdles(second_code))


def is_hurdles(code: str) -> bool:
    return code in (HURDLES, OUTDOOR_HURDLES) or code.endswith("mH")


def get_contest_event(contest: Contest, code: str) -> Event | None:
    """Return the event of `contest` that `code` or a placeholder code matches, or None unless exactly one does."""
    matching_events = [
        event
        for event in contest.events
        if event.code == code
        or (code == HURDLES and event.code.endswith("mH"))
        or (code == OUTDOOR_HURDLES and event.table_event.code in OUTDOOR_HURDLES_CODES)
    ]
    return matching_events[0] if len(matching_events) == 1 else None


def find_event(contest: Contest, name: str, *, masters: bool = False) -> Event:
    """Return the event of `contest` called `name`, or raise a `HeptascoreError` that lists its events."""
    parsed_name = parse_event_name(name, contest, masters=masters)
    if parsed_name and (event := get_contest_event(contest, parsed_name.code)):
        return event

    if parsed_name and any(parsed_name.code == each.event.code for each in contest.cancelled_events):
        raise HeptascoreError(f"The file says that {quote_text(name)} was cancelled, so the contest omits it.")
    event_codes = format_list(contest.codes, max_count=20)
    message = f"The {contest.name} has no event {quote_text(name)}. Its events are {event_codes}."
    if parsed_name:
        code = parsed_name.code
        others = load_built_in_contests() if has_table(code) else load_built_in_contests(ContestSelector.OPTION)
        if contest_keys := [other.key for other in others if get_contest_event(other, code)]:
            message += f" For {code}, use {format_option('contest', contest_keys)}."
        elif not has_table(code):
            message += (
                f" No table for {code} is built in. Give one in a contest file (docs/scoring.md shows how), and name "
                f"it with {format_option('contest')}."
            )
    raise HeptascoreError(message)


def _parse_name_with_affixes(text: str, contest_aliases: dict[str, str]) -> ParsedEventName | None:
    """Return the event in `text`, which may have affixes (`Men`, `points`) but no attempt number, or None."""
    aliases = _get_built_in_aliases() | contest_aliases
    key = normalize_key(text)

    # Compiling the name pattern takes longer than reading a small file, so it is avoided for most column names.
    hurdles_pattern = _join_alternatives(load_rule_data("spellings")["hurdles"])
    may_be_race = re.search(rf"\d|{hurdles_pattern}", key)
    if not may_be_race and not any(alias in key for alias in aliases):
        return None
    if code := aliases.get(key) or _get_official_codes().get(key):
        return ParsedEventName(code)

    match = _compile_name_pattern(tuple(aliases)).fullmatch(key)
    if match is None:
        return None
    code = aliases[match["alias"]] if match["alias"] else _get_race_code(match, contest_aliases)
    if code is None:
        return None
    affixes = _compile_affix_pattern().findall(f"{match['prefixes']} {match['suffixes']}")
    return _apply_affixes(code, set(affixes))


def _get_race_code(match: re.Match[str], contest_aliases: Mapping[str, str]) -> str | None:
    """Return the code of the race in a match of the name pattern, or None for a number that is not a known race."""
    if match["trailing_distance"]:
        return f"{match['trailing_distance']}mH"
    distance = match["distance"]
    if not distance:
        return HURDLES
    if match["hurdles"]:
        return f"{distance}mH"
    code = f"{distance}m"
    if match["unit"] or has_table(code) or code in contest_aliases.values():
        return code
    return code if distance in load_rule_data("spellings")["other_distances"] else None


def _apply_affixes(code: str, affixes: set[str]) -> ParsedEventName:
    spellings = load_rule_data("spellings")
    aspect = _find_matching_key(spellings["aspect"], affixes) or "mark"
    table = _find_matching_key(spellings["sex"], affixes)
    if affixes.intersection(spellings["personal"] + spellings["expected"]):
        return ParsedEventName(code, aspect, table, best="personal")
    if affixes.intersection(spellings["best"]):
        return ParsedEventName(code, aspect, table, best="best")
    return ParsedEventName(code, aspect, table)


def _find_matching_key(words_by_key: Mapping[str, list[str]], affixes: set[str]) -> str | None:
    """Return the first key that has one of `affixes` among its words, or None."""
    for key, words in words_by_key.items():
        if affixes.intersection(words):
            return key
    return None


@cache
def _get_contest_aliases(contest: Contest | None) -> dict[str, str]:
    """Return the event code for each normalized name, alias and code in `contest`."""
    if contest is None:
        return {}
    aliases = {}
    for event in contest.events:
        for name in (event.name, *event.aliases, event.code):
            if alias := normalize_key(name):
                aliases[alias] = event.code
    return aliases


@cache
def _get_built_in_aliases() -> dict[str, str]:
    """Return the event code for each alias in spellings.toml."""
    return {alias: code for code, aliases in load_rule_data("spellings")["events"].items() for alias in aliases}


@cache
def _get_official_codes() -> dict[str, str]:
    """Return the event codes of the official tables, by their normalized form."""
    return {normalize_key(code): code for table in TABLES for code in load_table_events(table)}


def _join_alternatives(words: Iterable[str]) -> str:
    """Return a regular expression that matches any of `words`, and tries the longest first."""
    return "|".join(sorted(map(re.escape, words), key=len, reverse=True))


@cache
def _compile_affix_pattern() -> re.Pattern[str]:
    """Return the pattern of one word that may precede or follow an event's name."""
    spellings = load_rule_data("spellings")
    affixes = [*spellings["filler"], *spellings["personal"], *spellings["expected"], *spellings["best"]]
    for section in ("contests", "sex", "aspect"):
        for words in spellings[section].values():
            affixes += words
    return re.compile(_join_alternatives(affixes))


@cache
def _compile_attempt_pattern() -> re.Pattern[str]:
    """Return the pattern of an attempt: a number (`2nd`, `T2`), a word (`trial`), or both."""
    attempt_words = _join_alternatives(load_rule_data("spellings")["attempts"])
    word = rf"(?<![a-z])(?:{attempt_words})(?![a-z])"
    number = r"(?:\b[avtr#])?(?<!\d)(?P<number>[1-6])(?:st|nd|rd|th|er|[eo.])?(?![a-z\d])"
    return re.compile(rf"(?:{word}[ ._#]*)?{number}(?: {word})?|{word}")


@cache
def _compile_name_pattern(aliases: tuple[str, ...]) -> re.Pattern[str]:
    """Return the pattern of a normalized name: one of `aliases` or a race, with up to four affixes on each side."""
    spellings = load_rule_data("spellings")
    affixes = f"(?:{_compile_affix_pattern().pattern}){{0,4}}"
    hurdles = _join_alternatives(spellings["hurdles"])
    short_hurdles = _join_alternatives(spellings["short_hurdles"])

    alias = f"(?P<alias>{_join_alternatives(aliases)})"
    distance_first = rf"(?P<distance>\d{{2,4}})(?P<unit>m|met(?:re|er|ro)s?)?(?P<hurdles>{hurdles}|{short_hurdles})?"
    hurdles_first = rf"(?:{hurdles})(?P<trailing_distance>\d{{2,3}})?"
    return re.compile(f"(?P<prefixes>{affixes}?)(?:{alias}|{distance_first}|{hurdles_first})(?P<suffixes>{affixes})")
