"""Published results: Hy-Tek hytek_fixtures, HTML pages, PDF files and OpenTrack JSON."""

import gzip
import html
import re
import tomllib

import pandas as pd
import pyarrow as pa
import pytest
from hytek_fixtures import corrupt_random_line, generate_seeded_meet, render_page, render_sections, render_summary
from matplotlib.figure import Figure
from support import CASES_DIRECTORY, CLEAN, get_values_by_athlete

import heptascore
from heptascore import HeptascoreError

PUBLISHED_DIRECTORY = CASES_DIRECTORY / "published"
EXPECTED_OUTCOMES = tomllib.loads((PUBLISHED_DIRECTORY / "results.toml").read_text("utf-8"))
SUMMARY_TEXT = (PUBLISHED_DIRECTORY / "hytek-summary-girls.txt").read_text()


def score_placed_totals(path):
    table = heptascore.score(path)
    groups = table.groupby("group", sort=False) if "group" in table else [("", table)]
    return [rows["total"][rows["place"].notna()].tolist() for _, rows in groups]


def get_expected_totals(meet):
    return [[athlete.total for athlete in athletes] for athletes in meet.values()]


@pytest.mark.parametrize("name", [name for name in EXPECTED_OUTCOMES if "refusal" not in EXPECTED_OUTCOMES[name]])
def test_each_case_can_be_compared(name):
    table = heptascore.compare(PUBLISHED_DIRECTORY / name).table
    outcome = EXPECTED_OUTCOMES[name]
    groups = outcome.get("groups") or [outcome["placed"]]
    assert table["total"][table["place"].notna()].tolist() == [total for group in groups for total in group]
    assert (table["pca_rank"] == 1).sum() == len(groups)


@pytest.mark.parametrize("render", [render_summary, render_sections, render_page])
def test_random_meets_round_trip(write_file, render):
    for seed in range(30):
        rng, meet = generate_seeded_meet(seed)
        text = render(rng, meet)
        if render is not render_page and seed % 2:
            text = f"<html><pre>{html.escape(text)}</pre>"
        assert score_placed_totals(write_file(text)) == get_expected_totals(meet), seed


@pytest.mark.parametrize("render", [render_summary, render_sections, render_page])
def test_corrupted_meet_is_rejected_or_scored_correctly(write_file, render):
    rejected_count = 0
    for seed in (*range(36), 141, 142, 188, 210, 223, 225, 360, 471, 474, 535, 700, 757, 813, 1839, 2548, 8108):
        rng, meet = generate_seeded_meet(seed)
        path = write_file(corrupt_random_line(rng, render(rng, meet)))
        try:
            actual_totals = score_placed_totals(path)
        except HeptascoreError:
            rejected_count += 1
            continue
        # Where a total is the only printed figure, a changed digit in a mark is like a misprint of that total.
        is_reported = "own total differs from the marks for 1 athlete" in str(heptascore.score(path).attrs["notices"])
        assert actual_totals == get_expected_totals(meet) or (render is render_page and is_reported), seed
    assert rejected_count


def test_points_mismatch_is_rejected_with_a_hint(write_file):
    path = write_file(SUMMARY_TEXT.replace("(771)", "(717)").replace("3579", "3525"))
    with pytest.raises(HeptascoreError, match=r"row 8, Halloway, Wren, HJ points.*HJ points=ignore"):
        heptascore.score(path)
    assert heptascore.score(path, map=["HJ points=ignore", "total=ignore"])["total"][0] == 3579
    assert heptascore.score(path, skip_invalid=True)["status"].tolist() == ["ok", "ok", "ok", "incomplete"]


@pytest.mark.parametrize(
    "source", [CLEAN, CASES_DIRECTORY / "meets" / "section-labels.csv", PUBLISHED_DIRECTORY / "opentrack-meet.json"]
)
def test_saved_page_round_trips(cli, tmp_path, source):
    assert cli("score", source, "-o", tmp_path / "a.html").exit_code == 0
    pd.testing.assert_frame_equal(heptascore.score(tmp_path / "a.html"), heptascore.score(source))


def test_sheet_option_selects_one_table_of_a_page():
    assert heptascore.score(PUBLISHED_DIRECTORY / "encyclopedia-page.html", sheet="decathlon")["total"][0] == 8199


def test_deeply_nested_page_is_never_partially_read(cli, write_file):
    """The parser's maximum depth depends on its version."""
    table = "<table><tr><th>Name<th>100mH<th>HJ<tr><td>Ana<td>13.60<td>2.01</table>"
    result = cli("score", write_file(f"<html>{table}{'<div>' * 5000}{table}"), "--format", "csv")
    assert "nested too deeply" in result.stderr or result.stdout.count("Ana") == 2


def test_scanned_pdf_is_rejected(tmp_path):
    figure = Figure()
    figure.figimage([[0, 1], [1, 0]])
    figure.savefig(tmp_path / "scan.pdf")
    with pytest.raises(HeptascoreError, match="is a scan"):
        heptascore.score(tmp_path / "scan.pdf")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('<table><tr><td><span style="color: r<tr><td rowspan="2">1</table>', "damaged"),
        ("<table><tr><th>Name<th>HJ<tr><td><span>Ana<tr><td>Eva<td>1.80</table>", "damaged"),
        ("<table><tr><th>Name<th>HJ</tr><tr><td>Ana<td>1.77</tr>", "ends within a table"),
        ("<!doctype html><!-- to come", "nothing in it"),
        ("<table><tr>" + '<td colspan="1000">1' * 9 + "</table>", "too large"),
        ("<html><script>document.write('<table>')</script>", "web page with no table"),
        ((PUBLISHED_DIRECTORY / "hytek-summary.pdf").read_bytes()[:900], "damaged"),
        (gzip.compress(b"athlete,HJ", mtime=0), "compressed"),
        ("Ana,13.60,2.01,14.80,24.10\nMia,14.05,1.77,13.12,25.03", "athlete,100mH,HJ,SP,200m"),
    ],
    ids=lambda value: value[:18] if isinstance(value, str) else "bytes",
)
def test_error_names_why_the_file_is_unreadable(write_file, content, cause):
    with pytest.raises(HeptascoreError, match=cause):
        heptascore.score(write_file(content))


@pytest.mark.parametrize("name", ["hytek-summary-girls.txt", "hytek-sections-unordered.txt"])
def test_two_divisions_under_one_title_are_two_groups(write_file, name):
    first_division = (PUBLISHED_DIRECTORY / name).read_text()
    second_division = (
        first_division.replace("Wren", "Lark")
        .replace("Odette", "Sylvie")
        .replace("Calla", "Hazel")
        .replace("Petra", "Irina")
    )
    assert score_placed_totals(write_file(first_division + second_division)) == [[3579, 3374, 2922, 2109]] * 2


def render_pentathlon_sections(athletes, title="Pentathlon: #{number} Women {event}"):
    """Return sections without standings. Each athlete is a name, a school and a mark prefix, and scores 3579."""
    events = {"60 Meter Hurdles": "9.14", "High Jump": "1.63m", "Shot Put": "10.42m", "Long Jump": "5.31m"}
    lines = []
    separator = "=" * 70
    for number, (event, mark) in enumerate({**events, "800 Meter Run": "2:27.48"}.items(), 1):
        lines += [
            title.format(number=number, event=event),
            separator,
            f"    {'Name':<20} Year {'School':<20}    Finals",
            separator,
        ]
        lines += [f"  1 {name:<20}   SO {school:<20}{prefix + mark:>10}" for name, school, prefix in athletes]
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("school", ["Team 360 TC", "5280 Track Club", "Concord NH", "ND", "Club 26.2", "P.S. 11.8"])
def test_school_name_is_not_parsed_as_a_result(write_file, school):
    table = heptascore.score(write_file(render_pentathlon_sections([("Wren Halloway", school, "")])))
    assert table[["club", "total"]].to_numpy().tolist() == [[school, 3579]]


def test_exhibition_marks_imply_a_guest_without_standings(write_file):
    printout = render_pentathlon_sections([("Wren Halloway", "Oakmere", "x"), ("Calla Dunmore", "Fenwick", "")])
    assert get_values_by_athlete(heptascore.score(write_file(printout)), "status") == {
        "Wren Halloway": "guest",
        "Calla Dunmore": "ok",
    }


@pytest.mark.parametrize("title", ["Women {event} Pent", "Pentathlon: #{number} Women {event} Group B"])
def test_title_may_abbreviate_the_contest_or_name_a_pool(write_file, title):
    printout = render_pentathlon_sections([("Wren Halloway", "Oakmere", "")], title)
    assert heptascore.score(write_file(printout))["total"].tolist() == [3579]


@pytest.mark.parametrize(
    "rows",
    [
        "<td>13.60<br>1036<br>1036<td>2.01<br>1251<br>2287<td>14.80<br>848<br>3135<td>DQ (+1.2)<br>0<br>3135",
        "<td>13.60 (+0.3) / 1036 / 1036<td>2.01 / 1251 / 2287<td>14.80 / 848 / 3135<td>DQ / 0 / 3135",
        "<td>13.60 1036 (1)<td>2.01 1251 (1)<td>14.80 848 (1)<td>0 DQ +1.2",
        "<td>13.60<td>2.01<td>14.80<td>DQ<tr><td><td>1036<td>1251<td>848<td>0<tr><td><td>1036<td>2287<td>3135<td>3135",
        "<td>13.60<td>2.01<td>14.80<td>DQ<tr><td><td>+0.3<td><td><td>-1.2<tr><td><td>1036<td>1251<td>848<td>0",
    ],
)
def test_winds_and_running_totals_may_be_stacked_with_the_marks(write_file, rows):
    page = f"<table><tr><th>Name<th>100mH<th>HJ<th>SP<th>200m<tr><td>Ana{rows}</table>"
    assert get_values_by_athlete(heptascore.score(write_file(page))) == {"Ana": 3135}


@pytest.mark.parametrize(
    ("heading", "place", "expected"),
    [
        ("", 2, (2, "ok")),
        ("<h3>Other finishers</h3>", 2, (2, "ok")),
        ("<h2>Under 20</h2>", 1, (1, "ok")),
        ("<h3>Guests</h3>", "", (0, "guest")),
        ("<h3>Disqualified</h3>", "", (0, "disqualified")),
    ],
)
def test_ranking_may_continue_under_a_repeated_header(write_file, heading, place, expected):
    table = "<table><tr><th>Rank<th>Name<th>100mH<th>HJ<tr><td>{}<td>{}<td>13.60<td>{}</table>"
    page = "<h2>Standings</h2>" + table.format(1, "Ana", "2.01") + heading + table.format(place, "Eva", "1.80")
    last_row = heptascore.score(write_file(page)).fillna({"place": 0}).iloc[-1]
    assert (last_row["place"], last_row["status"]) == expected


def test_guest_label_is_read_from_the_points_row(write_file):
    sheet = "Name,100mH,HJ\nAna Ruiz,13.60,2.01\n(guest),1036,1251\nEva Lind,13.90,1.80\n,993,978\n"
    assert heptascore.score(write_file(sheet))["status"].tolist() == ["ok", "guest"]


def test_padded_bib_is_not_part_of_the_name(write_file):
    text = (PUBLISHED_DIRECTORY / "hytek-sections-unordered.txt").read_text()
    text = re.sub(r"(?m)^( +(?:\d|--) )(\w+ \w+) {7}", r"\1#   7 \2 ", text)
    first_row = heptascore.score(write_file(text)).iloc[0]
    assert first_row[["athlete", "club", "bib"]].tolist() == ["Wren Halloway", "Oakmere Acad", "7"]


def test_closing_body_tag_closes_an_open_table(write_file):
    page = "<html><body><table><tr><th>Name<th>100mH<th>HJ<tr><td>Eva<td>13.90<td>1.80</body></html>"
    assert heptascore.score(write_file(page))["total"].tolist() == [993 + 978]


def test_continuation_table_is_joined_and_adjacent_inline_elements_are_split(write_file):
    page = (
        "<table><tr><th>Name<th>100mH<th>HJ<tr><td>Ana†<td><span>13.60</span><span>1036</span><td><b>2.01</b>"
        "<i>1251</i></table><p>Page 2"
        "<table><tr><td>Eva<td>13.90<br>993<td>1.80<br>978</table>"
    )
    assert heptascore.score(write_file(page))[["athlete", "total"]].to_numpy().tolist() == [
        ["Ana†", 2287],
        ["Eva", 1971],
    ]


@pytest.mark.parametrize(
    ("row", "status"),
    [
        ("<td>Eva<td>9.14<td>1.63<td colspan=4>DNF", "abandoned"),
        ("<td>Eva<td>9.14<td>1.63<td colspan=3>Did not finish<td>", "abandoned"),
        ("<td colspan=7>Did not finish<tr><td>Eva<td>9.14<td>1.63", "abandoned"),
        ("<td>Eva<td>9.14<td>1.63<td colspan=4>DQ", "disqualified"),
    ],
)
def test_status_spanning_multiple_events_applies_to_the_contest(write_file, row, status):
    page = (
        "<table><tr><th>Name<th>60mH<th>HJ<th>SP<th>LJ<th>800m<th>Total"
        "<tr><td>Ana<td>9.14<td>1.63<td>10.42<td>5.31<td>2:27.48<td>3579"
        f"<tr>{row}</table>"
    )
    assert heptascore.score(write_file(page))["status"].tolist() == ["ok", status]


def test_date_after_year_9999_is_read_as_text():
    table = pa.Table.from_pandas(pd.read_csv(CLEAN)).append_column("until", pa.array([3_000_000] * 4, pa.date32()))
    assert heptascore.score(table)["total"][0] == 6775


@pytest.mark.parametrize("seed", range(10, 16))
def test_final_list_is_checked_however_the_sections_truncate_names(write_file, seed):
    rng, meet = generate_seeded_meet(seed)
    text = render_sections(rng, meet)
    total = get_expected_totals(meet)[0][0]
    scores = heptascore.score(write_file(text.replace(f" {total}\n", f" {total + 100}\n")))
    assert total + 100 in set(scores["recorded_total"])
