"""The inferred contest is consistent with the events, sex, age category, title and recorded totals."""

import pandas as pd
import pytest
from inference_support import AMBIGUOUS_DECATHLON_TEXT, append_recorded_total
from support import ATHENS, CLEAN_ROWS, CLEAN_TOTALS, EVENTS, format_rows, format_with_column, get_values_by_athlete

import heptascore
from heptascore import HeptascoreError

LONG_JUMP_FIRST_TEXT = AMBIGUOUS_DECATHLON_TEXT.replace("100m,LJ", "LJ,100m").replace("11.20,6.80", "6.80,11.20")
SHORT_HURDLES_TEXT = "athlete,Hurdles,HJ,SP,200m,LJ,JT,800m\nJo,11.90,1.40,8.00,28.00,4.50,20.00,2:40.00\n"


@pytest.mark.parametrize(
    ("content", "expected_message"),
    [
        (AMBIGUOUS_DECATHLON_TEXT, "order of the decathlon"),
        (append_recorded_total(LONG_JUMP_FIRST_TEXT, 7451), "the men's table"),
        (format_with_column("Class", ["U17M"] * 4), "has .U17M. for Class"),
        (format_rows([CLEAN_ROWS[0], ["Senior Men"], *CLEAN_ROWS[1:]]), "Senior Men"),
        (format_with_column("Class", ["U15G"] * 4).replace("100mH", "Hurdles"), "shorter hurdles"),
        (format_with_column("AG", ["U15G"] * 4).replace("100mH", "Hurdles"), "shorter hurdles"),
        (SHORT_HURDLES_TEXT, "too fast"),
        ("Pentathlon\n" + format_rows([row[:6] for row in CLEAN_ROWS]), "another kind of contest"),
    ],
)
def test_conflicting_evidence_is_named_in_error(write_file, content, expected_message):
    with pytest.raises(HeptascoreError, match=expected_message):
        heptascore.score(write_file(content))


@pytest.mark.parametrize(("sex", "expected_total"), [("M", 7451), ("F", 9875)])
def test_sex_column_selects_contest(write_file, sex, expected_total):
    header, row = AMBIGUOUS_DECATHLON_TEXT.splitlines()
    path = write_file(f"sex,age,{header}\n{sex},28,{row}\n".replace("100mH", "Hurdles"))
    assert heptascore.score(path, masters=True)["total"].tolist() == [expected_total]


def test_title_selects_contest(write_file):
    path = write_file("Men\n" + AMBIGUOUS_DECATHLON_TEXT.replace("100mH", "Hurdles"))
    assert heptascore.score(path)["total"].tolist() == [7451]


def test_recorded_total_selects_contest(write_file):
    path = write_file(append_recorded_total(AMBIGUOUS_DECATHLON_TEXT, 9875))
    assert heptascore.score(path)["total"].tolist() == [9875]


def test_check_reports_inferred_contest_and_ignored_data(cli, write_file):
    table_text = format_with_column("HJ PB", ["2.02", "1.75", "1.80", "1.70"])
    path = write_file(f"Club meet\n{table_text}Average,14.54,1.79\n")
    paragraphs = cli("check", path).stdout.split("\n\n")
    summary = " ".join(paragraphs[1].split())
    assert summary.startswith("Read as the heptathlon, on the women's table, because its events are 100mH, HJ")
    for ignored_item in ('row 1 ("Club meet")', '"HJ PB"', 'row 7 ("Average")'):
        assert ignored_item in summary


def test_check_reports_recorded_totals_as_evidence(cli, write_file):
    frame = pd.read_csv(ATHENS).rename(columns={"110mH": "hurdles"})
    result = cli("check", write_file(frame.to_csv(index=False)))
    assert "its totals match that table" in result.stdout.replace("\n", " ")


def test_individual_event_is_excluded_from_contest(write_file):
    rows = [["event", "athlete", "mark"]]
    for name, *marks in CLEAN_ROWS[1:]:
        rows += [[f"Heptathlon {event}", name, mark] for event, mark in zip(EVENTS, marks, strict=True)]
    content = format_rows(rows) + "Women Javelin,Mia Berg,50.00\nWomen Javelin,Eva Lind,52.00"
    assert get_values_by_athlete(heptascore.score(write_file(content))) == CLEAN_TOTALS
