"""Classify the text of a single cell. Every stage uses these predicates."""

import re
from functools import cache

import pyarrow.compute as pc

from heptascore import arrays
from heptascore.arrays import BoolArray, StringArray
from heptascore.reading.annotation.parser import TextKind, is_plain_label, parse_annotations
from heptascore.reading.annotation.vocabulary import REFERENCE_TOPICS, Topic, load_words
from heptascore.reading.headers import load_keywords
from heptascore.reading.keyword_patterns import KeywordPatterns, build_alternation, index_keyword_patterns
from heptascore.rules.categories import POOL_WORDS, find_sex_in_text, has_level_name
from heptascore.rules.event_aliases import has_table, parse_contest_sizes, parse_event_name
from heptascore.rules.mark_parser import parse_status
from heptascore.text import casefold_and_strip_accents, normalize_key

_POOL_WORD = "|".join(POOL_WORDS)
_NOTE = re.compile(rf"(?i)^[*#†‡§^°(¹²³]|^\+ ?[^\W\d]|:( |$)| = |^(?:{_POOL_WORD}|day|source|printed|page)\b")
_EMAIL_ADDRESS = re.compile(r"\w@[\w-]+\.\w")
_LONG_NUMBER = re.compile(r"\d(?:[ ()./-]{0,2}\d){8,}")  # nine or more digits, with any separators
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_CHECK_MARKS = tuple("✓✔☑✅√*+")
_MAX_PARTICLE_LENGTH = 3
SUMMARY_SYMBOLS = "Ø∅⌀Σ∑"
_PART_SUFFIX = re.compile(
    rf"(?i)[ ,(–-]+(?:cont(?:inued|'?d)?|fortsetzung|suite|(?:{_POOL_WORD}) ?\w{{1,2}})\.?\)?$|:$"
)


def split_words(text: str) -> frozenset[str]:
    """Return the alphabetic words of `text`, without case or accents."""
    return frozenset(re.findall(r"[^\W\d_]+", casefold_and_strip_accents(text)))


def strip_part_suffix(text: str) -> str:
    """Return `text` without a suffix such as `continued` or `Pool A`, which names a part of one competition."""
    return _PART_SUFFIX.sub("", text)


def starts_with_digit(text: str) -> bool:
    return text[:1].isdigit()


def is_status_word(text: str) -> bool:
    """Return whether `text` is only a status such as DNF. A zero, `DQ (200m)` and `DQ (overturned)` are not."""
    if starts_with_digit(text) or not parse_status(text):
        return False
    if "(" not in text:
        return True
    return any(each.is_plain and not each.event_codes for each in parse_annotations(text, TextKind.REMARK))


def is_mark_or_status(text: str) -> bool:
    """Return whether `text` is meant as a mark or a status, valid or not."""
    return (
        starts_with_digit(text)
        or any(character.isdigit() for character in text[:4])
        or bool(parse_status(text))
        or bool(re.match(r"(?i)[x-][ /;|]", text))
    )


def has_contact_details(text: str) -> bool:
    """Return whether `text` has an email address or a phone number. A date such as `12-13.06.2026` is neither."""
    for number in _LONG_NUMBER.findall(text):
        is_date = _YEAR.search(number) and not re.search(r"\d{3}", _YEAR.sub("", number))
        if not is_date:
            return True
    return bool(_EMAIL_ADDRESS.search(text))


def is_note(text: str) -> bool:
    """Return whether `text` is a footnote, a `key: value` line or a contact line. A label may end in a colon."""
    return bool(_NOTE.search(text.removesuffix(":"))) or has_contact_details(text)


def is_blank_place(text: str) -> bool:
    return not text.strip("-–—. ")


def is_true_text(text: str) -> bool:
    return normalize_key(text) in load_keywords("yes") or text.startswith(_CHECK_MARKS)


def is_false_text(text: str) -> bool:
    return normalize_key(text) in load_keywords("no")


def find_personal_names(texts: StringArray) -> BoolArray:
    """Return whether each text is written like a full name: `Kim van der Berg`, but not `Ideal` or `Par Score`."""
    particles = build_alternation(_load_particle_patterns(), texts)
    # Neither a bracketed part, such as a country, nor a particle is evidence.
    names = pc.replace_substring_regex(texts, rf"\([^()]*\)|(?:^| )(?:{particles} )+", " ")
    has_two_words = arrays.match_regex(names, r"[^ ,.][ ,.]+[^ ,.*]")
    label_words = build_alternation(_load_label_patterns(), names)
    label_pattern = rf"[0-9:]|['’]s\b|(?:^| )[a-z]+(?: |$)|(?i:(?:^| ){label_words}(?: |$))"
    return has_two_words & ~arrays.match_regex(names, label_pattern)


@cache
def _load_particle_patterns() -> KeywordPatterns:
    return index_keyword_patterns({word: word for word in sorted(load_words("name_particles"))})


@cache
def _load_label_patterns() -> KeywordPatterns:
    qualifiers = {word for word in load_words("reference_qualifiers") if len(word) > _MAX_PARTICLE_LENGTH}
    return index_keyword_patterns({word: word for word in sorted(qualifiers | load_words("label_words"))})


def is_personal_name(text: str) -> bool:
    return bool(find_personal_names(arrays.to_string_array([text]))[0])


def is_unplaced_label(text: str) -> bool:
    """Return whether `text` labels athletes who get no place: guests, and those with a DQ, DNF or DNS."""
    return len(text) > 1 and is_plain_label(text, Topic.GUEST, Topic.DQ, Topic.DNF, Topic.DNS)


def is_section_label(text: str) -> bool:
    """Return whether `text` is a label such as `Senior Women`, `U18` or `Decathlon`. `Junior Silva` is not."""
    text = strip_part_suffix(text)
    event_name = parse_event_name(text)
    if is_note(text) or (event_name and has_table(event_name.code)):
        return False
    is_level = has_level_name(text) and (len(text.split()) == 1 or any(map(str.isdigit, text)))
    return bool(find_sex_in_text(text) or is_level or parse_contest_sizes(text) or is_unplaced_label(text))


def is_summary_label(text: str) -> bool:
    """Return whether `text` can only be the name of a summary row, such as `Average`."""
    if re.match(rf"(?i)[{SUMMARY_SYMBOLS}]( |$)|\d+ ?%$|top ?\d", text):
        return True
    words = split_words(text)
    first_key, _, last_key = text.lower().partition(" ")
    if first_key in load_words("given_names") and last_key in load_words("surnames"):
        return False
    if words & load_keywords("summary_hints") and words & load_keywords("summary_qualifiers"):
        return True
    return normalize_key(text) in load_keywords("summary_names") or bool(words & load_keywords("summary_words"))


def is_reference_label(text: str) -> bool:
    """Return whether `text` can only label a record, standard or best, like `Meeting record` but not `Amy Record`."""
    return is_plain_label(text, *REFERENCE_TOPICS)


def is_result_label(text: str) -> bool:
    """Return whether `text`, like `Today`, labels results as opposed to records or bests."""
    return normalize_key(text) in load_words("result_labels")


def has_statement(text: str) -> bool:
    """Return whether `text` speaks of a guest, hand timing or a status."""
    return any(each.topic not in REFERENCE_TOPICS for each in parse_annotations(text, TextKind.REMARK))


def is_instruction(text: str) -> bool:
    """Return whether `text` says how to fill in a sheet, as `Write h after a hand time` does."""
    return not split_words(text).isdisjoint(load_words("instruction_words"))


def is_reference_sheet_name(text: str) -> bool:
    """Return whether a sheet is named for records or bests, as `Records` and `Hull bests` are.

    A page's table has the outer headings in its name too, as in `Heptathlon, Meeting record`.
    """
    last_heading = text.rpartition(", ")[2]
    if is_reference_label(last_heading) and re.search(r"(?i)re[ck]ord", last_heading):
        return True
    annotations = parse_annotations(text, TextKind.REMARK)
    return is_reference_label(text) or any(each.keyword in ("bests", "pbs", "sbs", "records") for each in annotations)
