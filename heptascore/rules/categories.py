"""Parse the sex and the age category of athletes from a cell or a title.

A sex is returned as the name of its scoring table: `men` or `women`.
"""

import re
from functools import cache, lru_cache

from heptascore.rules.resources import load_rule_data
from heptascore.text import casefold_and_strip_accents, normalize_key

# Below this age, the hurdles race may be shorter than any that has a scoring table.
FULL_HURDLES_AGE = 17

_WORD_PATTERN = re.compile(r"[^\W_]+")
_SEX_BY_INITIAL = {"m": "men", "b": "men", "h": "men", "w": "women", "f": "women", "g": "women"}
# The initials that can follow a level name, as in `U20 W`.
_TRAILING_INITIALS = ("m", "w", "f", "g", "b")
# Each of these, with a letter or a number, names a part of one competition.
POOL_WORDS = (
    "pool",
    "group",
    "heat",
    "flight",
    "section",
    "gruppe",
    "riege",
    "lauf",
    "groupe",
    "poule",
    "grupo",
    "serie",
    "série",
)
# Each alternative captures the initial of the sex. A school class, such as 7B, does not match.
_CATEGORY_CODE_PATTERN = re.compile(
    r"""(?:[sjvi]|vet|sen|u\d\d|v\d\d)([mwfgb])  # SW, U15G
    | (?:be|mi|ca|ju|es|se)([mf])                # French: CAM
    | ([mwf])(?:j|v)?(?:u?\d\d(?:\d\d?)?)        # M50, W35+, MJU18, WU20, F70-74
    | ([mw])j[abc]?                              # German: WJA
    """,
    re.VERBOSE,
)
# Captures the age limit of `U15`, `Under 13` or `W14`.
_AGE_LIMIT_PATTERN = re.compile(r"(?<![a-z])(?:[mwf]j?)?(?:u|under|sub)[ -]?(\d\d?)(?!\d)|\b[mw](1[0-6])\b")
_YOUTH_LEVEL_PATTERN = re.compile(
    r"\b(?:minimes?|benjamine?s?|schuler(?:innen)?|infantil|cadete|middle school|year (?:[5-9]|1[01])"
    r"|(?:inter(?:mediate)?|junior) (?:girls|boys))\b"
)
_LEVEL_NAME_PATTERN = re.compile(
    r"\b(?:seniors?|juniors?|youth|masters?|vets?|veterans?|inters?|open|jugend|senior(?:inn)?en|cadet(?:te)?s"
    r"|juniores|espoirs|minimes|benjamin(?:e)?s|varsity|jv)\b"
)
# A word for masters, or a class of 35 or over such as W40, V50, M35+ or 50-59.
_MASTERS_LEVEL_PATTERN = re.compile(
    r"\b(?:masters?|vets?|veterans?|veteran[oa]s)\b"
    r"|\b(?:[mwfv]|[mwf]v|v[mwf]|vet|over|o) ?(?:35|[4-9][05])\b"
    r"|^(?:35|[4-9][05]) ?(?:\+|[-–] ?\d\d$)"
)


def parse_sex(text: str) -> str | None:
    """Return the sex in a cell of a sex column, where a single initial is enough, or None."""
    return _SEX_BY_INITIAL.get(normalize_key(text)) or find_sex_in_text(text)


@lru_cache(maxsize=4096)
def find_sex_in_text(text: str) -> str | None:
    """Return the sex that a category or a title names, or None if it names neither or both."""
    words = _WORD_PATTERN.findall(casefold_and_strip_accents(text).replace("'s", "s"))
    sexes_by_alias = _load_sexes_by_alias()
    sexes = {sexes_by_alias[word] for word in words if word in sexes_by_alias}

    words_with_digits = [word for word in words if not word.isalpha()]
    for category_code in (*words_with_digits, normalize_key(text)):
        if match := _CATEGORY_CODE_PATTERN.fullmatch(category_code):
            initial = "".join(match.groups(""))
            sexes.add(_SEX_BY_INITIAL[initial])

    is_pool = len(words) > 1 and words[-2] in POOL_WORDS
    if words and words[-1] in _TRAILING_INITIALS and has_level_name(text) and not is_pool:
        sexes.add(_SEX_BY_INITIAL[words[-1]])
    return sexes.pop() if len(sexes) == 1 else None


@cache
def _load_sexes_by_alias() -> dict[str, str]:
    return {alias: sex for sex, aliases in load_rule_data("spellings")["sex"].items() for alias in aliases}


def normalize_category(text: str) -> str:
    """Return a comparison key that is equal for `U20`, `u-20` and `Under 20`."""
    return re.sub(r"under(?=\d)", "u", normalize_key(text))


def is_youth(text: str) -> bool:
    """Return whether a category or a title is only for athletes too young for the full hurdles distance."""
    matches = _AGE_LIMIT_PATTERN.findall(casefold_and_strip_accents(text))
    age_limits = [int("".join(groups)) for groups in matches]
    if age_limits:
        return max(age_limits) <= FULL_HURDLES_AGE
    return bool(_YOUTH_LEVEL_PATTERN.search(casefold_and_strip_accents(text)))


def is_masters_level(text: str) -> bool:
    """Return whether a category or a title names masters."""
    return bool(_MASTERS_LEVEL_PATTERN.search(casefold_and_strip_accents(text)))


def remove_category_codes(text: str) -> str:
    """Return `text` without the words that could be a code for a class, such as `M10`, `U 15` or `SW`."""
    words = re.findall(r"[^\W\d_]+", re.sub(r"[^\W_]*\d[^\W_]*|['’]", "", text))
    return " ".join(word for word in words if not _CATEGORY_CODE_PATTERN.fullmatch(normalize_key(word)))


def is_school_level(text: str) -> bool:
    """Return whether a category or a title names girls, boys or a school's team."""
    return bool(re.search(r"\b(?:girl|boy|school|varsity|jv|hs|grade)s?\b", casefold_and_strip_accents(text)))


def has_level_code(text: str) -> bool:
    """Return whether `text` contains the code of a senior or junior class, such as `SW` or `JM`."""
    return bool(re.search(r"\b[SJ][MWF]\b", text))


def has_level_name(text: str) -> bool:
    """Return whether `text` contains an age limit (`U20`) or the name of a level (`Senior`, `Varsity`)."""
    normalized_text = casefold_and_strip_accents(text)
    return bool(_AGE_LIMIT_PATTERN.search(normalized_text) or _LEVEL_NAME_PATTERN.search(normalized_text))
