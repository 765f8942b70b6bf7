"""Omitting the keywords that cannot occur in the texts does not change which texts match."""

import pytest

from heptascore import arrays
from heptascore.reading.annotation.vocabulary import build_keyword_pattern

FILLER_COUNTS = [0, 2000]


def has_keyword(text, filler_count):
    texts = arrays.to_string_array([text, *["Jo Fox"] * filler_count])
    return arrays.match_regex(texts, build_keyword_pattern(texts))[0]


@pytest.mark.parametrize("filler_count", FILLER_COUNTS)
@pytest.mark.parametrize("text", ["Jo (GUEST)", "außer Konkurrenz", "Non-classée", "a. K.", "handtimed", "Jo (g)"])
def test_keyword_matches_in_any_spelling(text, filler_count):
    assert has_keyword(text, filler_count)


@pytest.mark.parametrize("filler_count", FILLER_COUNTS)
@pytest.mark.parametrize("text", ["", "Jo  Fox", "Jo Guestling"])
def test_text_without_keyword_does_not_match(text, filler_count):
    assert not has_keyword(text, filler_count)
