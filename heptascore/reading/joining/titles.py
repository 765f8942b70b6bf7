"""What a heading, a caption or a sheet's name says about the results below it."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache

from heptascore.rules.categories import POOL_WORDS, find_sex_in_text, has_level_name, normalize_category
from heptascore.rules.event_aliases import ParsedEventName, parse_contest_sizes, parse_event_name
from heptascore.text import normalize_key

# The longest comes first, as `Groupe` would otherwise be group E.
_PART_WORD = "|".join(sorted([*POOL_WORDS, "page", "seite"], key=len, reverse=True))
PART_LABEL = re.compile(
    rf"""(?<![^\W_])(?<!age[ _-])(?<!year[ _-])
    (?:(?:{_PART_WORD})
        [ _#-]*(?:\d\d?(?:\ ?(?:of|/)\ ?\d\d?)?|[a-h]|ii?i?|iv|one|two|three|four)
    | cont(?:inued|'?d)?|fortsetzung)
    (?![^\W_])""",
    re.IGNORECASE | re.VERBOSE,
)
STANDINGS_LABEL = re.compile(
    r"(?i)\b(?:standings?|overall|final(?: standings?| results?)|totals?|gesamt\w*|endstand|classement)\b"
)
ENTRY_LIST_LABEL = re.compile(r"(?i)\b(?:start ?list\w*|entr(?:y|ies)|seed\w*|meldeliste|bests|pbs|sbs|records?)\b")
_GENERIC_WORD = re.compile(r"(?i)results?|finals?|indoor|outdoor|day|and|\d{0,2}")
_NUMBERED_CLASS = re.compile(
    r"(?i)\b(?:[mwf]?j?u|under|[mwfv]|year|grade|class|division|(?:age|year) group)[ -]?\d\d?(?!\d)"
    r"|\b(?:class|division) [a-z]{1,3}\b"
)
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
# A wind reading or a mark, which is no race's distance.
_MEASUREMENT = re.compile(r"\W*\d+[.,]\d\d?(?!\d)")
_MAX_EVENT_WORD_COUNT = 4
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_MEET_OR_DATE = re.compile(
    r"(?i)\b(?:open|meet(?:ing)?|championships?|games|invitational|cup|trophy|classic|relays|memorial|meisterschaft\w*"
    rf"|\d\d?(?:st|nd|rd|th|\.)? {_MONTH}|{_MONTH}\.? \d\d?|\d+[-/.]\d\d?[-/.]\d+)\b"
)
_MAX_MEET_LABEL_WORD_COUNT = 10
# These name an event only at the end of a title, unlike in `Fenwick High School` or `Long Beach Open`.
_AMBIGUOUS_EVENT_WORDS = ("high", "long", "pole", "triple", "ball", "mile")

type Categories = dict[str, object]


def remove_part_label(text: str) -> str:
    """Return `text` without a label such as `Pool A`, `Heat 2` or `continued`."""
    remainder, label_count = PART_LABEL.subn("", text)
    return " ".join(remainder.replace("()", "").split()).strip(" ,.:_–—-") if label_count else text


def parse_categories(texts: Iterable[str]) -> Categories:
    """Return the sex, the class, the contest and the year, as far as `texts` name them. A later text has priority."""
    return {kind: value for text in texts for kind, value in _parse_text_categories(text).items()}


@lru_cache(maxsize=1024)
def _parse_text_categories(text: str) -> Categories:
    text = remove_part_label(text)
    levels = [*_NUMBERED_CLASS.findall(text), *filter(has_level_name, re.findall(r"[^\W\d]+", text))]
    found = {
        "sex": find_sex_in_text(text),
        "class": set(map(normalize_category, levels)),
        "contest": parse_contest_sizes(text),
        "year": _YEAR.findall(text)[:1],
    }
    return {kind: value for kind, value in found.items() if value}


def is_generic_label(text: str) -> bool:
    """Return whether `text` names only a sex, a class, a contest, an event or a kind of list, and so no meet."""
    text = remove_part_label(text)
    for pattern in (_NUMBERED_CLASS, STANDINGS_LABEL, ENTRY_LIST_LABEL):
        text = pattern.sub(" ", text)
    _, words = extract_event(text.split())
    return all(
        _GENERIC_WORD.fullmatch(normalize_key(word)) or is_sex_or_contest(word) or has_level_name(word)
        for word in words
    )


def is_meet_label(text: str) -> bool:
    """Return whether `text` is a short line with a date or a word such as `Open`, as in `York, 3 May`."""
    return len(text.split()) <= _MAX_MEET_LABEL_WORD_COUNT and bool(_MEET_OR_DATE.search(text))


def are_categories_compatible(first: Categories, second: Categories) -> bool:
    return all(first.get(kind, value) == value for kind, value in second.items())


def extract_event(
    words: list[str], parse_name: Callable[[str], ParsedEventName | None] = parse_event_name
) -> tuple[ParsedEventName | None, list[str]]:
    """Return the event that the longest run of `words` names, or None, and the remaining words."""
    is_category = list(map(is_sex_or_contest, words))
    for word_count in range(_MAX_EVENT_WORD_COUNT, 0, -1):
        for start in range(len(words) - word_count + 1):
            end = start + word_count
            text = " ".join(words[start:end])
            is_ambiguous = normalize_key(text) in _AMBIGUOUS_EVENT_WORDS and not all(is_category[end:])
            is_ambiguous |= bool(_MEASUREMENT.match(text.rpartition(":")[2]))
            if not any(is_category[start:end]) and not is_ambiguous and (event_name := parse_name(text)):
                return event_name, words[:start] + words[end:]
    return None, words


def is_sex_or_contest(word: str) -> bool:
    return bool(find_sex_in_text(word) or parse_contest_sizes(word))
