from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from support import STORED_DIRECTORY, get_shared_file

import heptascore
from heptascore.rules.contests import load_built_in_contests, load_table_events
from heptascore.rules.marks import find_weakest_mark

# Table, event code, a, b and c. Transcribed from the IAAF Scoring Tables for Combined Events and World Masters
# Athletics, independently of the package's data.
COEFFICIENTS_TEXT = """
women 100m 17.8570 21 1.81
women 200m 4.99087 42.5 1.81
women 400m 1.34285 91.7 1.81
women 800m 0.11193 254 1.88
women 1500m 0.02883 535 1.88
women 60mH 20.0479 17 1.835
women 100mH 9.23076 26.7 1.835
women HJ 1.84523 75 1.348
women PV 0.44125 100 1.35
women LJ 0.188807 210 1.41
women SP 56.0211 1.5 1.05
women DT 12.3311 3 1.1
women JT 15.9803 3.8 1.04
men 60m 58.0150 11.5 1.81
men 100m 25.4347 18 1.81
men 200m 5.8425 38 1.81
men 400m 1.53775 82 1.81
men 1000m 0.08713 305.5 1.85
men 1500m 0.03768 480 1.85
men 60mH 20.5173 15.5 1.92
men 110mH 5.74352 28.5 1.92
men HJ 0.8465 75 1.42
men PV 0.2797 100 1.35
men LJ 0.14354 220 1.40
men SP 51.39 1.5 1.05
men DT 12.91 4 1.1
men JT 10.14 7 1.08
women HT 13.3174 5 1.05
women WT 44.2593 1.5 1.05
men HT 13.0941 5.5 1.05
men WT 47.8338 1.5 1.05
"""
COEFFICIENTS = [line.split() for line in COEFFICIENTS_TEXT.strip().splitlines()]


def find_contest_key(table, code):
    return next(contest.key for contest in load_built_in_contests() if contest.table == table and code in contest.codes)


def iter_exact_points(code, a, b, c):
    """Yield each mark in hundredths that scores up to 1,600 points, with its points, using integer arithmetic only.

    `a`, `b` and `c` are the formula's coefficients as strings. With c = p/q, a mark scores at least n points exactly
    if a^q * margin^p >= n^q.
    """
    multiplier = Fraction(a)
    margin_power, points_power = Fraction(c).as_integer_ratio()
    hundredths_per_unit = 1 if code in ("HJ", "PV", "LJ") else 100
    direction = -1 if code[0].isdigit() else 1
    baseline = int(Fraction(b) * hundredths_per_unit)
    # The inequality is multiplied by its denominators.
    margin_scale = multiplier.numerator**points_power
    points_scale = multiplier.denominator**points_power * hundredths_per_unit**margin_power

    points = 0
    next_threshold = points_scale
    for margin in range(100_000):
        while margin_scale * margin**margin_power >= next_threshold:
            points += 1
            next_threshold = points_scale * (points + 1) ** points_power
        if points > 1600:
            return
        yield baseline + direction * margin, points


def to_event_code(name):
    """Return the code for an event name in official-table-rows.csv: `100H` gives `100mH`, and `800` gives `800m`."""
    if name.isdigit():
        return f"{name}m"
    return name.replace("H", "mH") if name[0].isdigit() else name


@pytest.mark.parametrize(("table", "code", "a", "b", "c"), COEFFICIENTS)
def test_every_mark_scores_exactly_and_every_score_inverts(table, code, a, b, c):
    expected_points = dict(iter_exact_points(code, a, b, c))
    marks = np.array(list(expected_points)) / 100
    actual_points = heptascore.points(code, marks, contest=find_contest_key(table, code))
    assert actual_points.tolist() == list(expected_points.values())

    expected_marks = {}
    for hundredths, points in expected_points.items():
        for reached_points in range(len(expected_marks) + 1, points + 1):
            expected_marks[reached_points] = hundredths
    event = load_table_events(table)[code]
    assert {points: find_weakest_mark(event, points).hundredths for points in expected_marks} == expected_marks


def test_official_tables_have_no_untested_events():
    actual_events = {(table, code) for table in ("women", "men") for code in load_table_events(table)}
    assert actual_events == {(table, code) for table, code, *_ in COEFFICIENTS}


def test_points_match_printed_tables_except_one_misprint():
    printed_rows = pd.read_csv(get_shared_file("official-table-rows.csv"), dtype=str)
    mismatches = []
    for (sex, event_name, timing), rows in printed_rows.groupby(["sex", "event", "timing"]):
        code = to_event_code(event_name)
        contest = find_contest_key({"M": "men", "W": "women"}[sex], code)
        points = heptascore.points(code, rows["mark"], contest=contest, hand_timed=timing == "hand")
        is_mismatch = points != rows["points"].astype(int)
        mismatches += [(sex, code, mark) for mark in rows["mark"][is_mismatch]]
    assert len(printed_rows) == 28_902
    assert mismatches == [("M", "60mH", "12.15")]


@pytest.mark.parametrize(
    ("event", "mark", "options", "expected_points"),
    [
        ("HJ", 2.01, {}, 1251),
        ("long jump", 5.10, {}, 587),
        ("HJ", np.float32(2.01), {}, 1251),
        ("100m", "10.40", {"contest": "decathlon"}, 999),
        ("100m", "10.4h", {"contest": "decathlon"}, 942),
        ("100m", 10.31, {"contest": "decathlon", "hand_timed": True}, 942),
        ("100mH", "13.6", {}, 1036),
        ("SP", "NM", {}, 0),
        ("SP", 5.61, {"age": "W70"}, 485),
        ("SP", 5.61, {"age": 74}, 485),
        ("ball", 5.3, {"contest": STORED_DIRECTORY / "contest-v1.toml"}, 3),
    ],
)
def test_points_for_single_mark(event, mark, options, expected_points):
    assert heptascore.points(event, mark, **options) == expected_points


@pytest.mark.parametrize(
    ("event", "hand_time", "electronic_time"), [("400m", "48.0h", "48.14"), ("1500m", "4:30.0h", "4:30.00")]
)
def test_hand_time_correction_depends_on_distance(event, hand_time, electronic_time):
    expected_points = heptascore.points(event, electronic_time, contest="decathlon")
    assert heptascore.points(event, hand_time, contest="decathlon") == expected_points
