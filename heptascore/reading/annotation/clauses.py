"""Split a text into clauses, and find the keywords, cues and events of each."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache, partial

from heptascore.reading.annotation.vocabulary import Cue, Topic, load_cues, load_topics, load_vocabulary
from heptascore.rules.contests import Contest
from heptascore.rules.event_aliases import parse_event_name
from heptascore.text import normalize_key

_SEPARATOR = re.compile(r"([()\[\];,]|:(?!\d)|\s[-–—/|]+\s|[–—]|(?<=\w{3})[.!]\s)")
_WORD = re.compile(r"\d+[.:]\d[\w.]*|[^\W_]+")
_RELAY = re.compile(r"(?i)[34] ?x ?\d{2,4}m?")
_YEAR = re.compile(r"(?:19|20)\d\d")
_MAX_PHRASE_WORD_COUNT = 3


@dataclass(frozen=True)
class Keyword:
    topic: Topic
    key: str
    text: str  # as the cell spells it
    preceding_words: tuple[str, ...]  # in its clause


@dataclass
class Clause:
    text: str
    opener: str  # the separator before it, or "" for the first clause
    keywords: list[Keyword] = field(default_factory=list)
    cues: set[Cue] = field(default_factory=set)
    event_codes: list[str] = field(default_factory=list)
    other_words: list[str] = field(default_factory=list)  # as the cell spells them, without numbers
    has_number: bool = False  # other than a year

    @property
    def is_bracketed(self) -> bool:
        return self.opener in ("(", "[")


def parse_clauses(text: str, contest: Contest | None) -> list[Clause]:
    """Return the clauses of `text` that have words. `contest` adds the names of its events."""
    parts = ["", *_SEPARATOR.split(_compile_ignored_pattern().sub(" ", text))]
    return [
        _parse_clause(clause_text.strip(), opener.strip(), contest)
        for opener, clause_text in zip(parts[::2], parts[1::2], strict=True)
        if _WORD.search(clause_text)
    ]


@cache
def _compile_ignored_pattern() -> re.Pattern[str]:
    """Return the pattern of an idiom, or of a rule's number, which could be taken for a race."""
    return re.compile("|".join([r"\b(?:rule|regel|tr) ?\d[\w.]*", *load_vocabulary()["idioms"]]), re.IGNORECASE)


def _parse_clause(text: str, opener: str, contest: Contest | None) -> Clause:
    clause = Clause(text, opener)
    matches = list(_WORD.finditer(text))
    words = [match[0] for match in matches]
    is_used = [False] * len(words)
    for topic, start, stop in _iter_phrases(words, is_used.copy(), find_topic):
        spelling = text[matches[start].start() : matches[stop - 1].end()]
        clause.keywords.append(Keyword(topic, normalize_key(spelling), spelling, tuple(words[:start])))
        is_used[start:stop] = [True] * (stop - start)
    is_keyword = is_used.copy()
    for code, _, _ in _iter_phrases(words, is_used, partial(_find_event_code, contest)):
        clause.event_codes.append(code)
    # A cue may be part of a keyword, as in `false start`.
    for cue, start, stop in _iter_phrases(words, [False] * len(words), _find_cue):
        if cue is not Cue.NEGATION or not is_keyword[start]:
            clause.cues.add(cue)
        is_used[start:stop] = [True] * (stop - start)
    if "?" in text:
        clause.cues.add(Cue.UNCERTAINTY)
    if text.startswith("="):
        clause.cues.add(Cue.ACHIEVEMENT)
    for word, is_word_used in zip(words, is_used, strict=True):
        if word[0].isdigit() and not is_word_used:
            clause.has_number = True
        elif not is_word_used:
            clause.other_words.append(word)
    return clause


def _iter_phrases[T](
    words: list[str], is_used: list[bool], find_value: Callable[[str], T | None]
) -> Iterator[tuple[T, int, int]]:
    """Yield the value, start and stop of each longest run of unused words that has a value, and flag it as used."""
    for start in range(len(words)):
        for stop in range(min(start + _MAX_PHRASE_WORD_COUNT, len(words)), start, -1):
            if not any(is_used[start:stop]) and (value := find_value(" ".join(words[start:stop]))) is not None:
                is_used[start:stop] = [True] * (stop - start)
                yield value, start, stop


def find_topic(phrase: str) -> Topic | None:
    key = normalize_key(phrase)
    is_compound_record = " " not in phrase and key.endswith(("rekord", "rekorde"))
    return Topic.RECORD if is_compound_record else load_topics().get(key)


def _find_cue(phrase: str) -> Cue | None:
    if _RELAY.fullmatch(phrase):
        return Cue.IRRELEVANT
    return Cue.PAST if _YEAR.fullmatch(phrase) else load_cues().get(normalize_key(phrase))


def _find_event_code(contest: Contest | None, phrase: str) -> str | None:
    event_name = parse_event_name(phrase, contest)
    return event_name.code if event_name else None
