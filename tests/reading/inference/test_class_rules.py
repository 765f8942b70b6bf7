"""Each class of a championship is scored by its own rules, in one run."""

import io

import pytest
from support import CLEAN_ROWS, CLEAN_TOTALS

import heptascore
from heptascore import HeptascoreError

pytestmark = pytest.mark.filterwarnings("ignore:.*without age factors")

MARKS = ",".join(CLEAN_ROWS[1][1:])
OPEN_TOTAL = CLEAN_TOTALS[CLEAN_ROWS[1][0]]
EVENTS = "100mH,HJ,SP,200m,LJ,JT,800m"
MASTERS = "Name,Class,80mH,HJ,SP,200m,LJ,JT,800m\nJo March,W40,13.45,1.47,9.2,28.8,4.62,26.4,2:44.30\n"
MASTERS_TOTAL = 4314
WITHOUT_AGES = f"Name,{EVENTS}\nAna,{MARKS}\n"


@pytest.fixture
def score_files(write_file):
    def score_texts(*texts, **options):
        paths = [write_file(text, f"class{index}.csv") for index, text in enumerate(texts)]
        return heptascore.score(paths, **options)["total"].tolist()

    return score_texts


@pytest.mark.parametrize(
    "text", [WITHOUT_AGES, f"Name,Class,{EVENTS}\nAna,SW,{MARKS}\n", f"Name,Class,{EVENTS}\nAna,Varsity,{MARKS}\n"]
)
def test_masters_option_leaves_other_class_ungraded(score_files, text):
    assert score_files(MASTERS, text, masters=True) == [MASTERS_TOTAL, OPEN_TOTAL]


def test_senior_class_is_not_graded_for_one_older_athlete(score_files):
    seniors = f"Senior Women\nName,Age,{EVENTS}\nAna,41,{MARKS}\nBea,22,{MARKS}\nCat,25,{MARKS}\n"
    with pytest.warns(UserWarning, match="without age factors"):
        assert score_files(MASTERS, seniors, masters=True) == [MASTERS_TOTAL, *[OPEN_TOTAL] * 3]


@pytest.mark.parametrize(
    "text",
    [
        f"Masters Women\n{WITHOUT_AGES}",
        f"W50 Heptathlon\n{WITHOUT_AGES}",
        f"Name,Class,{EVENTS}\nAna,W35+,{MARKS}\n",
        f"Name,Class,{EVENTS}\nAna,Vets,{MARKS}\n",
        f"Name,Age,{EVENTS}\nAna,,{MARKS}\nBea,30,{MARKS}\n",
    ],
)
def test_possible_masters_without_ages_are_an_error(score_files, text):
    with pytest.raises(HeptascoreError, match=r"needs an age|not an age"):
        score_files(MASTERS, text, masters=True)


def test_masters_option_without_any_age_is_an_error(score_files):
    with pytest.raises(HeptascoreError, match="needs an age"):
        score_files(WITHOUT_AGES, WITHOUT_AGES, masters=True)


def test_each_group_takes_named_contest_that_fits(cli, write_file):
    paths = [
        write_file("Name,55mH,HJ,SP,LJ,800m\nMaya,9.02,1.57,9.40,5.05,2:33.10\n", "a.csv"),
        write_file("Name,SP,HJ,200m\nPia,5.12,1.05,36.40\n", "b.csv"),
        write_file(WITHOUT_AGES, "c.csv"),
    ]
    options = ["--contest", "boys-55m-pentathlon", "--contest", "girls-55m-pentathlon", "--contest", "girls-triathlon"]
    athletes = cli("score", *paths, *options, "--format", "json").json["athletes"]
    assert [athlete["total"] for athlete in athletes] == [3208, 527, OPEN_TOTAL]


def test_two_named_contests_that_fit_are_an_error(write_file):
    text = "Name,55mH\nMaya,9.02\n"
    with pytest.raises(HeptascoreError, match="several contests"):
        heptascore.score(io.StringIO(text), contest=["boys-55m-pentathlon", "girls-55m-pentathlon"])
    copy = write_file('table = "women"\nevents = ["SP", "HJ", "200m"]', "copy.toml")
    with pytest.raises(HeptascoreError, match="more than one"):
        heptascore.score(io.StringIO("Name,SP,HJ,200m\nPia,5.12,1.05,36.40\n"), contest=["girls-triathlon", copy])


@pytest.mark.parametrize("meet", ["m10", "M 10", "CAM", "m10 heptathlon"])
def test_meet_code_is_no_evidence_of_sex(tmp_path, meet):
    path = tmp_path / "scores.csv"
    text = f"Name,{EVENTS},venue\nAna,{MARKS},m9\nBea,{MARKS},{meet}\n"
    heptascore.export(io.StringIO(text), path, table="scores", by="venue")
    assert heptascore.score(path)["total"].tolist() == [OPEN_TOTAL] * 2


@pytest.mark.parametrize(
    ("event", "mark", "expected_points"), [("110mH", "13.80", 1000), ("60m", "6.68", 999), ("1000m", "2:29.00", 1000)]
)
def test_calculator_takes_only_table_with_event(event, mark, expected_points):
    assert heptascore.points(event, mark) == expected_points
    assert heptascore.mark(event, expected_points) == mark


def test_calculator_asks_for_contest_if_both_tables_have_event():
    with pytest.raises(HeptascoreError, match="decathlon"):
        heptascore.points("PV", 4.00)
