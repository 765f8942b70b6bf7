"""Parse the title of a section or a summary in a Hy-Tek printout."""

import re
from functools import lru_cache
from typing import NamedTuple

from heptascore.reading.joining.titles import extract_event, is_sex_or_contest
from heptascore.rules.categories import find_sex_in_text
from heptascore.rules.event_aliases import parse_contest_sizes
from heptascore.text import normalize_key

_CONTESTS_BY_ABBREVIATION = {"hep": "Heptathlon", "hept": "Heptathlon", "pent": "Pentathlon", "dec": "Decathlon"}
# The abbreviation follows the event, as in `Women High Jump Hept`.
_CONTEST_ABBREVIATION = re.compile(rf"(?i)(?<=\S )({'|'.join(_CONTESTS_BY_ABBREVIATION)})\.? *$")
_PREFIX_OR_SUFFIX = re.compile(r"^[ .]*(?:Event +\d+\w? +)?|^ *Results +- +|\(?cont(?:inued|'d)?\.?\)?\s*$")
_POOL = re.compile(r"(?i)\b(?:group|pool|flight|heat) \w\b")
_MAX_TITLE_WORD_COUNT = 20
_GENERIC_WORDS = {"", "indoor", "outdoor", "results", "standings", "final", "finals", "overall", "summary", "scores"}


class Title(NamedTuple):
    contest_key: tuple[object, ...]  # the sex and the number of events
    division_words: frozenset[str]  # the normalized words that name neither the sex, the contest nor the event
    name: str  # of the competition
    event_code: str | None  # None above totals
    is_pool: bool
    event_number: int  # the position of the event in the contest from 1, or 0 if the title has none

    def is_same_competition(self, other: Title) -> bool:
        return self.contest_key == other.contest_key and self.division_words == other.division_words


@lru_cache(maxsize=1024)
def parse_title(line: str) -> Title | None:
    """Return the title in `line`, or None if the line does not name a combined event."""
    text = _PREFIX_OR_SUFFIX.sub("", line)
    text = _CONTEST_ABBREVIATION.sub(lambda match: _CONTESTS_BY_ABBREVIATION[match[1].lower()], text)
    number_match = re.search(r"#(\d{1,2})\b", text)
    text = re.sub(r"#\d+|:", " ", text)
    words = _POOL.sub("", text).split()
    contest_sizes = parse_contest_sizes(text)
    if not contest_sizes or len(words) > _MAX_TITLE_WORD_COUNT:
        return None

    event_name, other_words = extract_event(words)
    other_words = list(dict.fromkeys(other_words))
    division_words = [word for word in other_words if not is_sex_or_contest(word)]
    if event_name is None:
        name_words = text.split()
    else:
        sex_words = [word for word in other_words if find_sex_in_text(word)]
        contest_word = next((word.strip("-,") for word in words if parse_contest_sizes(word)), "")
        name_words = [*sex_words, *division_words, contest_word]
    return Title(
        contest_key=(find_sex_in_text(text), min(contest_sizes)),
        division_words=frozenset(map(normalize_key, division_words)) - _GENERIC_WORDS,
        name=" ".join(name_words),
        event_code=event_name.code if event_name else None,
        is_pool=bool(_POOL.search(text)),
        event_number=int(number_match[1]) if number_match else 0,
    )
