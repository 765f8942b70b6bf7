import csv

import pytest
from support import STORED_DIRECTORY, get_shared_file

from heptascore import HeptascoreError
from heptascore.rules.contests import load_built_in_contests, load_contest
from heptascore.rules.masters import get_age_factor, parse_age_group


@pytest.mark.parametrize(
    ("text", "expected_group"),
    [
        ("72", 70),
        ("W70", 70),
        ("m 45", 45),
        ("70-74", 70),
        ("U23", 0),
        ("1954", None),
        ("W50-59", None),
        ("-1", None),
        ("0", None),
    ],
)
def test_parse_age_group(text, expected_group):
    assert parse_age_group(text) == expected_group


def test_age_factors_match_published_factors():
    with get_shared_file("masters-factors-2023.csv").open() as file:
        published_factors = {
            (row["sex"], row["event"], int(row["age_group"])): row["factor"] for row in csv.DictReader(file)
        }
    for contest in load_built_in_contests():
        sex = "F" if contest.table == "women" else "M"
        for event in contest.events:
            event_name = "SH" if event.code in ("100mH", "110mH") else event.code.replace("m", "")
            for age_group in range(35, 115, 5):
                factor = get_age_factor(contest, event, age_group) / 10_000
                assert f"{factor:.4f}" == published_factors[sex, event_name, age_group]


def test_missing_age_factors_are_published_without_the_option():
    contest = load_contest(STORED_DIRECTORY / "contest-v1.toml")
    custom_event = contest.events[contest.codes.index("ball")]
    expected_cause = f"There are no age factors for ball in the {contest.name}."
    with pytest.raises(HeptascoreError) as exception_info:
        get_age_factor(contest, custom_event, 50)
    assert str(exception_info.value) == f"{expected_cause} Leave out masters=True."
    assert exception_info.value.diagnostic.format_published() == expected_cause
