import pytest

from heptascore import HeptascoreError
from heptascore.rules.contests import load_contest
from heptascore.rules.event_aliases import find_event, has_table, parse_event_name

# Alternatives are separated by "|".
NAMES_BY_CODE = {
    "100mH": "100mH|100m.hurdles|100 m Hürden|100m Huerden|100 m haies|100 m vallas|X100mH"
    "|Hurdles 100m|100H|100mH (0.84m)|100m Hurdles - Heat 2|100 metres hurdles (s)",
    "hurdles": "hurdles|HÜRDEN|Haies|Vallas",
    "100m": "X100m|m100|100|100.0|100 Meters|100 m lisos",
    "200m": "run200m|200 Metres|200m (s)|200 mètres|200m Time",
    "1500m": "m1500|1,500m|1500 m (min:sec)|1500m [mm:ss.00]",
    "HJ": "High Jump|high_jump|HighJump|Hochsprung|Saut en hauteur|Salto de altura|HJ (cm)"
    "|Women's Heptathlon High Jump - Group B",
    "LJ": "Men LJ|Long.jump|Weit|Longueur|Longitud|5. Long Jump",
    "SP": "Shot Put (4kg)|Kugelstoßen|Poids|Lanzamiento de peso|shot",
    "JT": "Javelin Throw|Javeline|Speer|Javelot|Jabalina|Javelin 600g",
}


@pytest.mark.parametrize(
    ("code", "text"), [(code, text) for code, texts in NAMES_BY_CODE.items() for text in texts.split("|")]
)
def test_aliases_parse_to_event_code(code, text):
    parsed_name = parse_event_name(text)
    assert parsed_name.code == code
    assert parsed_name.aspect == "mark"


@pytest.mark.parametrize(
    "text", ["Plj", "P110h", "100pts", "HJ_points", "Weit Punkte", "200m wind", "100mH wind (m/s)", "LJ rank"]
)
def test_auxiliary_columns_are_not_parsed_as_marks(text):
    assert parse_event_name(text).aspect != "mark"


@pytest.mark.parametrize("text", ["4x100m", "Shot (ft)", "Pos", "2016", "Weight", "Place", "Points"])
def test_unrelated_names_parse_to_none(text):
    assert parse_event_name(text) is None


@pytest.mark.parametrize(
    ("text", "code"), [("400mH", "400mH"), ("Triple Jump", "TJ"), ("600", "600m"), ("119H", "119mH")]
)
def test_events_without_scoring_table_are_recognized(text, code):
    assert parse_event_name(text).code == code
    assert not has_table(code)


def test_unknown_event_error_lists_events_and_suggests_contests():
    contest = load_contest("indoor-pentathlon")
    expected_cause = 'The indoor pentathlon has no event "60m". Its events are 60mH, HJ, SP, LJ and 800m.'
    with pytest.raises(HeptascoreError) as exception_info:
        find_event(contest, "60m")
    assert str(exception_info.value) == f'{expected_cause} For 60m, use contest="indoor-heptathlon".'
