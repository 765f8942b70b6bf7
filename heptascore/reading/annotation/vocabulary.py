"""Load the vocabulary of annotations, and find the cells that may use it."""

import re
import tomllib
from enum import Enum, auto
from functools import cache
from pathlib import Path
from typing import Any

from heptascore.arrays import StringArray
from heptascore.reading.keyword_patterns import KeywordPatterns, build_alternation, index_keyword_patterns
from heptascore.rules.resources import load_rule_data
from heptascore.text import normalize_key

# A keyword of up to this length is an abbreviation, which could also be a pool, a state or an athlete's initials.
MAX_ABBREVIATION_LENGTH = 2
_ACCENTED_LETTERS = {"a": "[aä]", "e": "[eéè]", "i": "[ií]", "u": "[uü]", "ss": "(?:ss|ß)", " ": "[^a-z]?"}


class Topic(Enum):
    """What an annotation is about. The statuses have the names of their `Status`."""

    GUEST = auto()
    RECORD = auto()
    TARGET = auto()
    BEST = auto()
    HAND_TIMING = auto()
    DQ = auto()
    DNF = auto()
    DNS = auto()
    NM = auto()
    NH = auto()
    INCOMPLETE = auto()
    UNOFFICIAL = auto()


class Cue(Enum):
    """A kind of word that changes what a keyword means. vocabulary.toml describes each."""

    NEGATION = auto()
    IRRELEVANT = auto()
    CONTEST = auto()
    UNCERTAINTY = auto()
    PAST = auto()
    ACHIEVEMENT = auto()
    ALL = auto()
    AFTER = auto()
    RACE_OFFENCE = auto()
    FORMATTING = auto()


REFERENCE_TOPICS = (Topic.RECORD, Topic.TARGET, Topic.BEST)
STATUS_TOPICS = (Topic.DQ, Topic.DNF, Topic.DNS, Topic.NM, Topic.NH)


@cache
def load_vocabulary() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


@cache
def load_words(list_name: str) -> frozenset[str]:
    """Return the keys of one of the top-level lists of vocabulary.toml."""
    return frozenset(map(normalize_key, load_vocabulary()[list_name]))


@cache
def _load_topics_by_phrase() -> dict[str, Topic]:
    spellings = load_rule_data("spellings")
    topics = dict.fromkeys(spellings["personal"], Topic.BEST) | dict.fromkeys(spellings["expected"], Topic.TARGET)
    for topic in STATUS_TOPICS:
        aliases = spellings["statuses"][topic.name]
        topics |= {alias: topic for alias in aliases if alias not in load_words("attempt_statuses")}
    for name, phrases in load_vocabulary()["keywords"].items():
        topics |= dict.fromkeys(phrases, Topic[name])
    return topics


@cache
def load_topics() -> dict[str, Topic]:
    """Return the topic of each keyword, by its key."""
    return {normalize_key(phrase): topic for phrase, topic in _load_topics_by_phrase().items()}


@cache
def load_cues() -> dict[str, Cue]:
    """Return the cue of each word or phrase, by its key."""
    return {normalize_key(word): Cue[name] for name, words in load_vocabulary()["cues"].items() for word in words}


def build_keyword_pattern(texts: StringArray) -> str:
    """Return an RE2 pattern that matches each of `texts` that has a keyword, so that the others need not be parsed."""
    words = rf"(?:^|[^a-z]){build_alternation(_load_keyword_patterns(), texts)}(?:$|[^a-z])"
    # A single letter is a keyword only as a whole clause.
    single_letters = rf"(?:^|[(\[,;-]) ?[{_load_keyword_letters()}] ?(?:$|[)\],;])"
    return rf"(?i){words}|{single_letters}|rekord|d\.n\.[fs]"


@cache
def _load_keyword_letters() -> str:
    return "".join(phrase for phrase in _load_topics_by_phrase() if len(phrase) == 1)


@cache
def _load_keyword_patterns() -> KeywordPatterns:
    phrases = [phrase for phrase in _load_topics_by_phrase() if len(phrase) > 1]
    return index_keyword_patterns({phrase: _build_phrase_pattern(phrase) for phrase in phrases})


def _build_phrase_pattern(phrase: str) -> str:
    if len(phrase) <= MAX_ABBREVIATION_LENGTH:
        return "[./]? ?".join(phrase)
    return re.sub("ss|[aeiu ]", lambda match: _ACCENTED_LETTERS[match[0]], phrase)
