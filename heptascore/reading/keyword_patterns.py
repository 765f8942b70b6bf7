"""Build the part of an RE2 pattern that lists keywords.

Arrow compiles a pattern on every call, and a list of hundreds of keywords takes far longer to compile than a typical
table takes to search. So the keywords that cannot occur in the searched texts are omitted.
"""

import re
from collections.abc import Mapping

from heptascore import arrays
from heptascore.arrays import StringArray
from heptascore.text import casefold_and_strip_accents

# In more text than this, selecting the keywords takes longer than compiling them all.
_MAX_FILTERED_BYTE_COUNT = 5000
_NON_LETTERS = re.compile("[^a-z]+")
_NEVER_MATCHING_PATTERN = r"\b\B"

type KeywordPatterns = tuple[tuple[str, str], ...]


def index_keyword_patterns(patterns_by_keyword: Mapping[str, str]) -> KeywordPatterns:
    """Return the letters and the pattern of each keyword.

    A pattern may differ from its keyword only in case, in accents and in characters that are not letters.
    """
    return tuple((_extract_letters(keyword), pattern) for keyword, pattern in patterns_by_keyword.items())


def build_alternation(keyword_patterns: KeywordPatterns, texts: StringArray) -> str:
    """Return a non-capturing group that matches each of the keywords wherever it occurs in `texts`."""
    text_bytes = arrays.get_string_bytes(texts)
    if len(text_bytes) > _MAX_FILTERED_BYTE_COUNT:
        patterns = [pattern for _, pattern in keyword_patterns]
    else:
        text_letters = _extract_letters(str(text_bytes, errors="replace"))
        patterns = [pattern for letters, pattern in keyword_patterns if letters in text_letters]
    return f"(?:{'|'.join(patterns) or _NEVER_MATCHING_PATTERN})"


def _extract_letters(text: str) -> str:
    return _NON_LETTERS.sub("", casefold_and_strip_accents(text))
