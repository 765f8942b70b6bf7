"""A column of classes is evidence of sex, however many distinct labels it has."""

import pytest
from support import generate_field

import heptascore
from heptascore import HeptascoreError

ATHLETE_COUNT = 2001


def build_field(heading, label):
    labels = [f"{label} squad {index}" for index in range(ATHLETE_COUNT)]
    return generate_field(ATHLETE_COUNT, seed=1).assign(**{heading: labels})


@pytest.mark.parametrize("heading", ["sex", "category"])
def test_men_with_many_labels_are_not_scored_as_women(heading):
    with pytest.raises(HeptascoreError, match="Men squad"):
        heptascore.score(build_field(heading, "Men"))


def test_women_with_many_labels_are_scored():
    assert len(heptascore.score(build_field("category", "Women"))) == ATHLETE_COUNT
