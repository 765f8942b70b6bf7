"""Parse the annotations of one text. Their effect also depends on the row, so later modules decide that."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from heptascore.reading.annotation.clauses import Clause, Keyword, parse_clauses
from heptascore.reading.annotation.vocabulary import (
    MAX_ABBREVIATION_LENGTH,
    REFERENCE_TOPICS,
    Cue,
    Topic,
    load_cues,
    load_words,
)
from heptascore.rules.contests import Contest
from heptascore.text import normalize_key

# A longer text is parsed up to this length.
MAX_TEXT_LENGTH = 1000
_MEET_CALLED_OPEN = re.compile(r"\b[A-Z][a-z]+ (?:Open|Relays)\b(?! \d+ ?m)")
_UNCERTAIN_CUES = {Cue.UNCERTAINTY, Cue.PAST, Cue.NEGATION, Cue.FORMATTING}


class TextKind(Enum):
    """What a cell is expected to hold."""

    NAME = auto()  # a person's name
    LABEL = auto()  # a proper name or a code, such as a club, a meet or a state
    REMARK = auto()  # anything


class Annotation(NamedTuple):
    topic: Topic
    keyword: str  # its key
    is_plain: bool  # no other word could change its meaning
    event_codes: tuple[str, ...]
    cues: frozenset[Cue]
    is_leading: bool  # it is in the first clause
    has_number: bool  # its clause has a number other than a year

    @property
    def is_abbreviation(self) -> bool:
        return len(self.keyword) <= MAX_ABBREVIATION_LENGTH

    @property
    def is_standalone(self) -> bool:
        """Whether its keyword has other meanings too."""
        return _is_standalone(self.keyword)


@lru_cache(maxsize=4096)
def parse_annotations(text: str, kind: TextKind, contest: Contest | None = None) -> tuple[Annotation, ...]:
    """Return an annotation for each keyword of `text` that is not denied, and is no part of a name."""
    clauses = parse_clauses(text[:MAX_TEXT_LENGTH], contest)
    annotations = []
    for clause in clauses:
        for keyword in clause.keywords:
            if _is_negated(keyword) or _is_code(keyword, clause, clauses, kind):
                continue
            if keyword.topic in REFERENCE_TOPICS:
                annotation = _parse_reference(keyword, clause, clauses, kind)
            else:
                annotation = _parse_statement(keyword, clause, clauses, kind)
            if annotation:
                annotations.append(annotation)
    return tuple(annotations)


def is_plain_label(text: str, *topics: Topic) -> bool:
    """Return whether all of `text` is a label with one of `topics`, as `Guests` is and `Amy Guest` is not."""
    annotations = parse_annotations(text, TextKind.REMARK)
    if not any(each.topic in topics and each.is_plain and each.is_leading for each in annotations):
        return False
    clause, *other_clauses = parse_clauses(text, None)
    is_surname = normalize_key(clause.text) in load_words("surnames")
    return not (is_surname and other_clauses)


def _is_standalone(key: str) -> bool:
    return key in load_words("standalone") or (len(key) <= MAX_ABBREVIATION_LENGTH and key != "dq")


def _is_negated(keyword: Keyword) -> bool:
    words = [key for key in map(normalize_key, keyword.preceding_words) if key not in load_words("fillers")]
    return bool(words) and load_cues().get(words[-1]) is Cue.NEGATION


def _is_code(keyword: Keyword, clause: Clause, clauses: list[Clause], kind: TextKind) -> bool:
    """Return whether an abbreviation is more likely to be initials, a state or a pool: `AK`, but not `a.K.`."""
    if len(keyword.key) > MAX_ABBREVIATION_LENGTH:
        return False
    if kind is TextKind.REMARK:
        return len(keyword.key) == 1 and not clause.is_bracketed and any(each.other_words for each in clauses)
    if keyword.topic in REFERENCE_TOPICS:
        return kind is TextKind.LABEL and keyword.topic is Topic.RECORD and Cue.PAST not in clause.cues
    return not (_is_punctuated(keyword) or keyword.key == "dq" or (clause.is_bracketed and keyword.key in ("g", "ns")))


def _is_punctuated(keyword: Keyword) -> bool:
    """Return whether `keyword` is spelt like `n/s` or `a.K.`, and unlike initials."""
    return bool(re.fullmatch(r"\w/\w|[a-z]\. ?\w", keyword.text))


def _find_unknown_words(clause: Clause, list_name: str) -> list[str]:
    return [
        word for word in clause.other_words if normalize_key(word).rstrip("0123456789") not in load_words(list_name)
    ]


def _parse_reference(keyword: Keyword, clause: Clause, clauses: list[Clause], kind: TextKind) -> Annotation | None:
    is_plain = not _find_unknown_words(clause, "reference_qualifiers")
    if normalize_key(clause.text) == "best" or (kind is TextKind.NAME and _is_surname_clause(clause, clauses)):
        is_plain = False
    if _is_full_name(keyword, clause):
        is_plain = False
    if not is_plain and _is_standalone(keyword.key) and kind is not TextKind.NAME and keyword.topic is not Topic.BEST:
        return None
    cues = frozenset(cue for each in clauses for cue in each.cues)
    # In `1000 points`, the number is no race.
    event_codes = () if clause.text.split()[0].isdigit() and _is_standalone(keyword.key) else tuple(clause.event_codes)
    return Annotation(keyword.topic, keyword.key, is_plain, event_codes, cues, clause is clauses[0], clause.has_number)


def _is_full_name(keyword: Keyword, clause: Clause) -> bool:
    """Return whether `clause` is a given name and a surname that are both in the vocabulary, as `May Best` is."""
    other_keys = [key for key in map(normalize_key, clause.text.split()) if key != keyword.key]
    is_surname = keyword.key in load_words("surnames") and not keyword.text.islower()
    # A qualifier after the keyword continues a label, as in `Standard Mark`.
    if not keyword.preceding_words and not load_words("reference_qualifiers").isdisjoint(other_keys):
        return False
    return is_surname and bool(other_keys) and load_words("given_names").issuperset(other_keys)


def _is_surname_clause(clause: Clause, clauses: list[Clause]) -> bool:
    """Return whether `clause` is one word of a name, as in `Record, Amy`, `Amy, Guest` and `Guest (GBR)`."""
    if normalize_key(clause.text) not in load_words("surnames") or clause.is_bracketed:
        return False
    if clause is clauses[0]:
        return len(clauses) > 1 and (clauses[1].opener == "," or clauses[1].is_bracketed)
    return clause is clauses[1] and clause.opener == "," and len(clauses[0].text.split()) == 1


def _parse_statement(keyword: Keyword, clause: Clause, clauses: list[Clause], kind: TextKind) -> Annotation | None:
    """Return the annotation for a guest, hand timing or a status, or None if `keyword` means something else."""
    unknown_words = _find_unknown_words(clause, "fillers")
    if keyword.topic is Topic.HAND_TIMING:
        # The `Open` of `York Open: all times hand timed` does not refer to open events.
        clauses = [each for each in clauses if not _is_meet_name(each)] or clauses
    cues = frozenset(cue for each in clauses for cue in each.cues)
    has_other_meaning = _is_standalone(keyword.key) and not _is_punctuated(keyword)
    if has_other_meaning and (unknown_words or clause.has_number):
        return None
    if keyword.topic is Topic.HAND_TIMING and _MEET_CALLED_OPEN.search(clause.text):
        cues -= {Cue.IRRELEVANT}
    if kind is TextKind.REMARK and Cue.IRRELEVANT in cues:
        return None
    if keyword.topic is Topic.UNOFFICIAL and len(clause.keywords) > 1:
        # It qualifies the other keyword, as in `unofficial record`.
        return None
    if keyword.topic is Topic.DNF and re.search(r"\bat \d[.,]\d", clause.text):
        # She retired at a height, and keeps the one that she cleared.
        return None
    if kind is TextKind.NAME and _is_surname(keyword, clause, clauses):
        return None
    if kind is not TextKind.NAME and _is_in_proper_name(keyword, unknown_words, clause, kind):
        return None
    if kind is TextKind.REMARK:
        event_codes, are_events_plain = _find_events(clause, clauses)
        is_uncertain = bool(clause.cues & _UNCERTAIN_CUES) or Cue.UNCERTAINTY in cues
        is_plain = not is_uncertain and _is_plain_remark(keyword, clause, unknown_words, are_events_plain)
    else:
        event_codes = tuple(clause.event_codes)
        # The other words of the first clause are the name itself. `Mary Ann GUEST` may still have a surname.
        may_be_surname = kind is TextKind.NAME and keyword.key in load_words("surnames") and keyword.text.isupper()
        is_plain = not unknown_words or (clause is clauses[0] and not may_be_surname)
    return Annotation(keyword.topic, keyword.key, is_plain, event_codes, cues, clause is clauses[0], clause.has_number)


def _is_meet_name(clause: Clause) -> bool:
    """Return whether `clause` is a proper name with a word such as `Open` or `Relays`, and names no event."""
    words = _find_unknown_words(clause, "fillers")
    is_proper_name = bool(words) and all(word[0].isupper() for word in words)
    return is_proper_name and Cue.IRRELEVANT in clause.cues and not clause.keywords and not clause.event_codes


def _is_plain_remark(keyword: Keyword, clause: Clause, unknown_words: list[str], are_events_plain: bool) -> bool:
    if keyword.topic is Topic.GUEST:
        # A guest in one event may not be one in the contest.
        return not unknown_words and not clause.event_codes
    if keyword.topic is Topic.DQ:
        has_only_reasons = load_words("reasons").issuperset(map(normalize_key, unknown_words))
        # `False start by lane 4` may be another athlete's.
        may_be_other_athlete = keyword.key == "falsestart" and clause.has_number
        return are_events_plain and has_only_reasons and not may_be_other_athlete
    return are_events_plain and not unknown_words


def _is_surname(keyword: Keyword, clause: Clause, clauses: list[Clause]) -> bool:
    """Return whether `keyword` is part of an athlete's name: in `Amy Guest`, but not in `Ana Ruiz guest`."""
    if keyword.key not in load_words("surnames") or clause.is_bracketed:
        return False
    if not clause.other_words:
        return len(clauses) == 1 or _is_surname_clause(clause, clauses)
    has_other_case = keyword.text.islower() or keyword.text.isupper()
    has_full_name = len(clause.other_words) > 1 or clause is not clauses[0]
    return not (has_other_case and has_full_name and any(word.istitle() for word in clause.other_words))


def _is_in_proper_name(keyword: Keyword, unknown_words: list[str], clause: Clause, kind: TextKind) -> bool:
    """Return whether `keyword` is part of a name such as `Tom Guest` or `Guest Road School`."""
    if not unknown_words or keyword.topic is Topic.HAND_TIMING:
        return False
    if kind is TextKind.LABEL:
        return not clause.text.rstrip(".").endswith(keyword.text)
    if not keyword.text.istitle():
        return False
    preceding_word = keyword.preceding_words[-1] if keyword.preceding_words else ""
    return keyword.key in load_words("surnames") and preceding_word in unknown_words and preceding_word.istitle()


def _find_events(clause: Clause, clauses: list[Clause]) -> tuple[tuple[str, ...], bool]:
    """Return the events that the keyword of `clause` refers to, and whether they cannot belong to other words."""
    has_one_topic = len({keyword.topic for keyword in clause.keywords}) == 1
    other_clauses = [each for each in clauses if each.event_codes and not each.keywords]
    bare_clauses = [each for each in other_clauses if not _find_unknown_words(each, "fillers")]
    has_other_statement = any(each.keywords and each.event_codes for each in clauses if each is not clause)
    if clause.event_codes and has_other_statement:
        return tuple(clause.event_codes), has_one_topic and not bare_clauses
    event_codes = tuple(code for each in (clause, *bare_clauses) for code in each.event_codes)
    if event_codes:
        return event_codes, has_one_topic
    return (), not other_clauses
