"""Printed points, totals and places as evidence of the reading: misprints, flags and medals."""

import pytest
from support import CLEAN_ROWS, CLEAN_TOTALS, format_rows, get_values_by_athlete

import heptascore
from heptascore import HeptascoreError

ROWS = [[*CLEAN_ROWS[0], "Total"], *([*row, str(CLEAN_TOTALS[row[0]])] for row in CLEAN_ROWS[1:])]
CSV_TEXT = format_rows(ROWS)
PAGE = "<table>" + "".join("<tr><td>" + "<td>".join(row) for row in ROWS) + "</table>"
PAGE_WITH_POINTS = """<table><tr><th>Name<th>100mH<th>HJ<th>Total
<tr><td>Ana Ruiz<td>13.60<br>1036<td>2.01<br>1251<td>2287
<tr><td>Mia Berg<td>14.05<br>971<td>1.77<br>941<td>1912
<tr><td>Eva Lind<td>13.90<br>993<td>1.80<br>978<td>1971</table>"""


@pytest.mark.parametrize("misprint", ["5923", "5294", "6775"])
def test_one_misprinted_total_is_a_notice(write_file, misprint):
    scores = heptascore.score(write_file(PAGE.replace("5924", misprint)))
    assert get_values_by_athlete(scores) == CLEAN_TOTALS
    assert f"Mia Berg (file {misprint}, marks 5924)" in scores.attrs["notices"][0]


def test_two_wrong_totals_in_a_small_field_are_errors(write_file):
    with pytest.raises(HeptascoreError, match="2 invalid cells"):
        heptascore.score(write_file(PAGE.replace("5924", "5294").replace("5347", "5437")))


def test_wrong_total_beside_an_empty_cell_is_an_error(write_file):
    with pytest.raises(HeptascoreError, match="an event may be missing"):
        heptascore.score(write_file(PAGE.replace("13.12", "")))


@pytest.mark.parametrize(("offset", "is_accepted"), [(7, True), (-7, True), (8, False)])
def test_totals_within_a_point_an_event_confirm_the_contest(cli, write_file, offset, is_accepted):
    text = format_rows([ROWS[0], *([*row[:-1], str(int(row[-1]) + offset)] for row in ROWS[1:])])
    assert (cli("score", write_file(text)).exit_code == 0) == is_accepted


def test_points_that_the_total_contradicts_are_a_misprint(write_file):
    scores = heptascore.score(write_file(PAGE_WITH_POINTS.replace("941", "914")))
    assert scores["total"].tolist() == [2287, 1971, 1912]
    assert "HJ points differ from the mark for Mia Berg" in " ".join(scores.attrs["notices"])


def test_mark_that_its_points_and_the_total_contradict_is_an_error(write_file):
    with pytest.raises(HeptascoreError, match="Mia Berg, HJ points"):
        heptascore.score(write_file(PAGE_WITH_POINTS.replace("1.77", "1.71")))


@pytest.mark.parametrize("flag", ["CHB", "=WD20B", "(CDB)", "PB CHB", "CHB (+0.3)"])
def test_unknown_flag_needs_a_figure_that_confirms_the_mark(write_file, flag):
    text = CSV_TEXT.replace("13.60", f"13.60 {flag}")
    assert get_values_by_athlete(heptascore.score(write_file(text))) == CLEAN_TOTALS
    with pytest.raises(HeptascoreError, match="ends in letters"):
        heptascore.score(write_file(text), map="Total=ignore")


@pytest.mark.parametrize("flag", ["DQ", "DNF", "EXH", "GUEST"])
def test_status_after_a_mark_is_never_a_flag(write_file, flag):
    with pytest.raises(HeptascoreError, match="row 2, Ana Ruiz, 100mH"):
        heptascore.score(write_file(CSV_TEXT.replace("13.60", f"13.60 {flag}")))


def test_footnote_references_are_not_part_of_a_name_or_a_figure(write_file):
    text = CSV_TEXT.replace("Ana Ruiz", "Ana Ruiz[1]").replace("Berg", "Berg [a]").replace("13.60", "13.60[2]")
    scores = heptascore.score(write_file(text.replace("6775", "6775[3]")))
    assert get_values_by_athlete(scores) == CLEAN_TOTALS
    assert scores.attrs["notices"] == []


def test_mark_that_the_total_and_the_place_contradict_is_an_error(write_file):
    rows = [["Place", *ROWS[0]], *([str(place), *row] for place, row in zip((1, 4, 2, 3), ROWS[1:], strict=True))]
    page = "<table>" + "".join("<tr><td>" + "<td>".join(row) for row in rows) + "</table>"
    with pytest.raises(HeptascoreError, match="Ida Holm, Total"):
        heptascore.score(write_file(page.replace("11.90", "1.90")))
