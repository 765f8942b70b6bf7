import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from heptascore.rules.contests import load_table_events
from heptascore.rules.mark_parser import MarkError, parse_mark
from heptascore.rules.marks import Status, format_mark, is_possible_mark, score_mark
from heptascore.rules.series import parse_result

EVENTS = load_table_events("women")
ANY_EVENT = st.sampled_from([*EVENTS.values(), *load_table_events("men").values()])
# An event code, a mark in hundredths, and notations of that mark separated by "|".
NOTATIONS = [
    ("800m", 12851, """2:08.51|2.08.51|2:08,51|2'08"51|2’08”51|2'08''51|2′08″51|128.51|128,51|02:08.51|0:02:08.51"""),
    ("800m", 12851, "2:08:51|2:08.501|2:08.51 min|2m08.51s|128.51 s|2:08.51 PB|2:08.51 (987)|987 (2:08.51)"),
    ("800m", 12851, """0 days 00:02:08.510000|128.50999999999999\n |'2:08.51|="2:08.51"|0.001487384259"""),
    ("800m", 13900, "2:19|2:19:00|02:19:00|0:02:19|139|2'19\""),
    ("400m", 5820, "58.2|0:58.20|0:58:20"),
    ("100mH", 1360, '13.6|13,60|13"60|13s60|13.591|13.60s|1.36E+01|１３．６０'),
    ("100mH", 1360, "13.60 =SB|13.60w|13.60 Q|13.60*|13.60 NU20R"),
    ("HJ", 177, "1.77|1,77|177|177cm|177 cm|1m77|1.77 m|1.779|1.7699999999"),
    ("HJ", 177, "1.77m (5-09.75)|5-09.75 (1.77m)|1.77 5' 9¾\""),
    ("SP", 1480, "14.8|14,80m|14m80|1480 cm|14.809|14.80 848 pts"),
    # An inch is exactly 2.54 cm.
    ("HJ", 162, """5-04|5-4|5-04.00|5' 4"|5'4|5'-4"|5’4”|5 ft 4 in|5-04 (759)|5-04 PB"""),
    ("HJ", 182, "6-00|6'|6 ft"),
    ("HJ", 177, "5'10|5-09.75|5' 9 3/4|5-9¾"),
    ("LJ", 508, "16-08.25|16-08.25 (+1.2)|16-08.25 (0.0)|16-08.25w|16-8 1/4"),
    ("JT", 3810, "125-00|125ft|125' 0\""),
]


@pytest.mark.parametrize(
    ("code", "expected_hundredths", "text"),
    [(code, hundredths, text) for code, hundredths, texts in NOTATIONS for text in texts.split("|")],
)
def test_notations_parse_to_hundredths(code, expected_hundredths, text):
    assert parse_mark(text, EVENTS[code]).hundredths == expected_hundredths


@pytest.mark.parametrize(
    ("text", "expected_wind"),
    [
        ("6.20 (+0.3)", 0.3),
        ("6.20/-0.7", -0.7),
        ("6,20 +1,2", 1.2),
        ("6.20w (2.3 m/s)", 2.3),
        ("6.20m (−1.0) PB", -1.0),
        ("6.20 (0.0)", 0),
        ("6.20-0.5", -0.5),
        ("6.20w", None),
        ("6.20 (+2)", 2),
    ],
)
def test_wind_annotation_is_parsed(text, expected_wind):
    mark = parse_mark(text, EVENTS["LJ"])
    assert mark.hundredths == 620
    assert mark.wind == expected_wind


@pytest.mark.parametrize(
    ("expected_status", "texts"),
    [
        (Status.NM, "NM|nm|No mark|0|0.00|X|xxx|FOUL|o.g.V."),
        (Status.NH, "NH|no height"),
        (Status.DNF, "DNF|d.n.f.|Did not finish|aufg."),
        (Status.DQ, "DQ|dsq|Disqualified|DQ (TR16.8)|DQ R163.3a"),
        (Status.DNS, "DNS|did not start|Withdrawn"),
        (Status.EMPTY, "| |-|—|n/a|NaN"),
    ],
)
def test_status_aliases_are_parsed(expected_status, texts):
    assert {parse_mark(text, EVENTS["LJ"]).status for text in texts.split("|")} == {expected_status}


@pytest.mark.parametrize(
    ("code", "text", "expected_message"),
    [
        ("100mH", "1360", "13.60"),
        ("100mH", "1036", "points"),
        ("800m", "2.21", "2:21.00"),
        ("800m", "2:68.00", "not a time"),
        ("100mH", "13 60", "not a time"),
        ("100mH", "13-6", "not a time"),
        ("100mH", "13.6m", "not a time"),
        ("100mH", "-13.6", "not a time"),
        ("100mH", "13.60 13.70", "not a time"),
        ("100mH", "2024-05-14", "date"),
        ("HJ", "Jan 80", "date"),
        ("HJ", "5-13", "12 inches or more"),
        ("HJ", "2-May", "date"),
        ("LJ", "6'10", "metres, or in feet and inches"),
        ("HJ", "1'77", "metres, or in feet and inches"),
        ("JT", "4l.66", "not a distance"),
        ("JT", "41.6h", "not a distance"),
        ("JT", "41.66 DQ", "not a distance"),
        ("JT", "#N/A", "spreadsheet error"),
        ("JT", "inf", "not a distance"),
        ("JT", "1e99", "impossible"),
    ],
)
def test_invalid_mark_error_names_the_cause(code, text, expected_message):
    with pytest.raises(MarkError, match=expected_message):
        parse_mark(text, EVENTS[code])


@settings(max_examples=400)
@given(ANY_EVENT, st.floats(0.05, 1), st.booleans())
def test_format_and_parse_round_trip(event, fraction, is_hand_timed):
    max_baseline_multiple = 2 if event.is_race else 12
    hundredths = int(fraction * event.baseline * max_baseline_multiple)
    mark = score_mark(event, hundredths, hand_timed=is_hand_timed and event.is_race)
    if is_possible_mark(event, mark):
        assert parse_mark(format_mark(event, mark), event) == mark


@settings(max_examples=1000)
@given(ANY_EVENT, st.text() | st.text("0123456789:.,'\"-+/() hmsew", max_size=12))
def test_arbitrary_text_gives_possible_mark_or_mark_error(event, text):
    try:
        mark = parse_mark(text, event)
    except MarkError:
        return
    assert is_possible_mark(event, mark)


@pytest.mark.parametrize("text", ["16.04c", "16.04a"])
def test_corrected_or_automatic_time_gets_no_hand_correction(text):
    assert parse_mark(text, EVENTS["100mH"], hand_timed=True).scored_hundredths == 1604


def test_series_may_start_and_end_with_a_wind_reading():
    mark = parse_result("5.86 (+0.3) / x / 5.70 (+1.1)", load_table_events("women")["LJ"])
    assert (mark.hundredths, mark.wind) == (586, 0.3)


def test_series_in_feet_and_inches_is_not_split_at_its_hyphens():
    assert parse_result("55-04.50 x 60-02.25", EVENTS["JT"]).hundredths == 1834
