"""Wide and long tables: their headers, their columns, and their errors."""

import pandas as pd
import pytest
from support import (
    ATHENS,
    CLEAN_ROWS,
    CLEAN_TEXT,
    CLEAN_TOTALS,
    EVENTS,
    FILES_DIRECTORY,
    format_rows,
    generate_field,
    get_values_by_athlete,
)

import heptascore
from heptascore import HeptascoreError
from heptascore.rules.contests import load_built_in_contests

LONG_TEXT = (FILES_DIRECTORY / "long.csv").read_text("utf-8")
BODY = CLEAN_ROWS[1:]


def join_notices(frame):
    return " ".join(frame.attrs["notices"])


@pytest.mark.parametrize(
    "header",
    [
        "Nom,100 m haies,Hauteur,Poids,200 m,Longueur,Javelot,800 m",
        "Atleta,100 m vallas,Altura,Peso,200 m,Longitud,Jabalina,800 m",
        ",hurdles,highjump,shot,run200m,longjump,javelin,run800m",
        "Who,100H,HIGH,SHOT,200,LONG,JAV,800",
    ],
)
def test_headings_in_other_languages_and_notations(write_file, header):
    assert get_values_by_athlete(heptascore.score(write_file(f"{header}\n{format_rows(BODY)}"))) == CLEAN_TOTALS


@pytest.mark.parametrize("header", [["First name", "Last name"], ["Vorname", "Name"], ["Nombre", "Apellido"]])
def test_names_in_two_columns(write_file, header):
    rows = [[*header, *EVENTS], *([*row[0].split(), *row[1:]] for row in BODY)]
    assert get_values_by_athlete(heptascore.score(write_file(format_rows([row[::-1] for row in rows])))) == CLEAN_TOTALS


def test_detail_columns_are_copied_to_the_results(write_file):
    path = write_file(
        format_rows(
            [["Bib", "Nat", "Club", "Age", *CLEAN_ROWS[0]], *(["007", "NA", "AC", "23.0", *row] for row in BODY)]
        )
    )
    for table in (heptascore.score(path), heptascore.compare(path).table):
        assert table.loc[0, ["country", "club", "bib", "age"]].tolist() == ["NA", "AC", "007", "23"]


@pytest.mark.parametrize("has_merged_header", [False, True])
def test_points_and_wind_beside_each_mark(write_file, has_merged_header):
    athlete_row = (
        "Ana Ruiz,13.60,+2.0,1036,2.01,1251,14.80,848,24.10,+1.5,971,6.20,+2.7,912,45.00,763,2:08.02,995,6775\n"
    )
    header = "Name,100mH,Wind,Pts,HJ,Pts,SP,Pts,200m,Wind,Pts,LJ,Wind,Pts,JT,Pts,800m,Pts,Points\n"
    if has_merged_header:
        header = "Name,100mH,,,HJ,,SP,,200m,,,LJ,,,JT,,800m,,Total\n"
        header += ",Mark,Wind,Pts,Mark,Pts,Mark,Pts,Mark,Wind,Pts,Mark,Wind,Pts,Mark,Pts,Mark,Pts,\n"
    row = heptascore.score(write_file(header + athlete_row)).iloc[0]
    assert (row["total"], row["mean_wind"], row["record_eligible"]) == (6775, 2.07, "no")
    assert [message[:31] for message in heptascore.check(write_file(header + athlete_row))["message"]] == [
        "800m: the file gives 995 points"
    ]


@pytest.mark.parametrize("contest", load_built_in_contests(), ids=lambda contest: contest.key)
def test_each_contest_is_recognised_from_its_columns(cli, write_file, contest):
    marks = [heptascore.mark(code, 800, contest=contest.key) for code in contest.codes]
    title = [[contest.table]] if "throws" in contest.key else []  # both sexes have the same events
    result = cli(
        "score", write_file(format_rows([*title, ["name", *contest.codes], ["A", *marks]])), "--format", "json"
    ).json
    assert (result["contest"], result["provisional"]) == (contest.key, False)


def test_contests_that_would_score_differently_need_a_choice(write_file):
    text = ATHENS.read_text("utf-8").replace("110mH", "hurdles")
    assert heptascore.score(write_file(text))["total"][0] == 8893  # the recorded totals select the contest
    path = write_file(text.replace("total", "ignore"))
    with pytest.raises(HeptascoreError, match='contest="decathlon" or "womens-decathlon"'):
        heptascore.score(path)
    assert heptascore.score(path, contest="decathlon")["total"][0] == 8893


def test_a_misspelt_event_is_named_and_can_be_mapped(write_file):
    for misspelling, code in (("Shott", "SP"), ("8OOm", "800m")):
        path = write_file(CLEAN_TEXT.replace(code, misspelling))
        with pytest.raises(HeptascoreError, match=f'no column for {code}.*"{misspelling}"'):
            heptascore.score(path)
        assert get_values_by_athlete(heptascore.score(path, map={misspelling: code})) == CLEAN_TOTALS


def test_an_absent_last_event_is_named(write_file):
    assert "no column for 800m" in join_notices(
        heptascore.score(write_file(format_rows([row[:-1] for row in CLEAN_ROWS])))
    )


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (format_rows([[*row, row[2]] for row in CLEAN_ROWS]), {}, "are both columns for HJ"),
        (format_rows([row[:3] + row[4:] for row in CLEAN_ROWS]), {}, "no column for SP"),
        (format_rows(BODY), {}, "no header row.*names="),
        (format_rows(BODY), {"names": "athlete,100mH,HJ"}, "3 names, but .* 8 columns"),
        (format_rows(CLEAN_ROWS[:1]), {}, "no athletes"),
        (format_rows([CLEAN_ROWS[0], ["A", "1036", "1251", "848", "971", "912", "763", "994"]]), {}, "hold points"),
        (CLEAN_TEXT.replace("Mia Berg", "Berg, Mia"), {}, "row 4.*more cells than the header"),
        (CLEAN_TEXT.replace("41.66", "41,66"), {}, "row 4.*more cells than the header"),
        (CLEAN_TEXT.replace("Mia Berg", ""), {}, "row 4 has marks but no name"),
        (CLEAN_TEXT, {"map": {"Kugel": "SP"}}, "map= names .kugel., which"),
        (CLEAN_TEXT, {"map": {"athlete": "nobody"}}, "map= does not accept"),
        (CLEAN_TEXT, {"where": {"meet": "x"}}, "no column"),
        (CLEAN_TEXT, {"where": {"athlete": "x"}}, "Ana Ruiz"),
        (CLEAN_TEXT, {"hand_timed": "HJ"}, "takes races"),
        (LONG_TEXT + "HJ,Mia Berg,1.80\n", {}, 'row 30, Mia Berg, HJ: two marks.*"1.80" here and "1.77" in row 6'),
        (LONG_TEXT + ",Mia Berg,1.80\n", {}, "row 30.*no event"),
        (LONG_TEXT.replace("41.66", "4l.66"), {}, "row 22, Mia Berg, JT"),
    ],
)
def test_errors_name_their_cause(write_file, text, options, cause):
    with pytest.raises(HeptascoreError, match=cause):
        heptascore.score(write_file(text), **options)


def test_the_names_option_supplies_a_header(write_file):
    assert get_values_by_athlete(heptascore.score(write_file(format_rows(BODY)), names=CLEAN_ROWS[0])) == CLEAN_TOTALS


def test_one_run_reports_all_invalid_cells(cli):
    result = cli("score", FILES_DIRECTORY / "bad-cells.csv")
    assert (result.exit_code, result.stdout) == (1, "")
    for expected in ('row 2, Ana Ruiz, 100mH: "1360"', 'row 3, Zoë O’Neil, 800m: "2.21"', '"4l.66"'):
        assert expected in result.stderr
    scores = heptascore.score(FILES_DIRECTORY / "bad-cells.csv", skip_invalid=True)
    assert get_values_by_athlete(scores.dropna(subset="place"), "place") == {"Ida Holm": 1}
    assert "3 invalid cells" in join_notices(scores)


def test_only_the_first_twenty_invalid_cells_are_listed():
    with pytest.raises(HeptascoreError, match=r"(?s)has 50 invalid cells.*row 20,.*and 30 more") as error:
        heptascore.score(generate_field(50, 0).assign(HJ="high"))
    assert "row 21," not in str(error.value)


def test_where_selects_one_meet(cli, write_file):
    two_years = pd.concat(
        [pd.read_csv(FILES_DIRECTORY / "long.csv", dtype=str).assign(Year=year) for year in (2025, 2026)]
    )
    two_years.iloc[0, 2] = "14.10"
    with pytest.raises(HeptascoreError, match='where="Year=2025"'):
        heptascore.score(two_years)
    assert get_values_by_athlete(heptascore.score(two_years, where={"year": 2026})) == CLEAN_TOTALS
    result = cli(
        "score",
        write_file(CLEAN_TEXT),
        "--where",
        "athlete=ana ruiz",
        "--where",
        "athlete=Ida Holm",
        "--format",
        "json",
    )
    assert [row["total"] for row in result.json["athletes"]] == [6775, 5347]


def test_long_rows_with_heats_statuses_and_name_variants(write_file):
    text = (
        LONG_TEXT.replace("\n", ",\n")
        .replace("mark,", "mark,status")
        .replace("200m,Mia Berg", "200m - Heat 2,MIA BERG")
    )
    text = text.replace("HJ,Zoë O’Neil,1.71,", "HJ,Zoe O'Neil,,NM").replace("2:19.00,", "2:19.00,DQ")
    assert get_values_by_athlete(heptascore.score(write_file(text))) == CLEAN_TOTALS | {
        "Zoë O’Neil": 4169,
        "Ida Holm": 4510,
    }


def test_bibs_distinguish_duplicate_names_in_long_rows():
    rows = pd.read_csv(FILES_DIRECTORY / "long.csv", dtype=str)
    rows = rows.assign(bib=rows["athlete"].factorize()[0], athlete=rows["athlete"].replace("Ida Holm", "Mia Berg"))
    assert heptascore.score(rows)["total"].tolist() == list(CLEAN_TOTALS.values())


def test_a_misspelt_event_in_long_rows_is_named(write_file):
    path = write_file(LONG_TEXT.replace("800m", "8OOm"))
    with pytest.raises(HeptascoreError, match=r'"8OOm" holds "2:15.40" in row 26'):
        heptascore.score(path)
    assert get_values_by_athlete(heptascore.score(path, map={"8OOm": "800m"})) == CLEAN_TOTALS


def test_long_rows_with_a_column_for_times_and_one_for_distances():
    rows = pd.read_csv(FILES_DIRECTORY / "long.csv", dtype=str)
    is_race = rows["event"].str[0].str.isdigit()
    rows = rows.assign(Time=rows["mark"].where(is_race), Distance=rows["mark"].mask(is_race)).drop(columns="mark")
    assert get_values_by_athlete(heptascore.score(rows)) == CLEAN_TOTALS


def test_personal_best_columns_are_not_results():
    field = pd.DataFrame(BODY, columns=CLEAN_ROWS[0]).assign(**{"800m PB": "2:08.02"})
    assert get_values_by_athlete(heptascore.score(field)) == CLEAN_TOTALS
    assert set(heptascore.project(field, field, after="JT")["800m"]) == {128.02}


def test_a_running_total_is_not_the_total(write_file):
    rows = [[*CLEAN_ROWS[0][:5], "Total", *CLEAN_ROWS[0][5:], "Total"], [*BODY[0][:5], "4106", *BODY[0][5:], "6775"]]
    assert heptascore.check(write_file(format_rows(rows))).empty


def test_two_marks_in_an_event_outside_the_contest_are_not_an_error(write_file):
    path = write_file(LONG_TEXT + "100m,Mia Berg,12.40\n100m,Mia Berg,12.31\n")
    assert get_values_by_athlete(heptascore.score(path, contest="heptathlon")) == CLEAN_TOTALS


@pytest.mark.parametrize(
    "header_rows",
    [
        [["", "Birth", *[""] * 7], ["Name", "Date", *EVENTS]],
        [["", "Date", *[""] * 7], ["Name", "of birth", *EVENTS]],
        [["Name", "Date", *EVENTS], ["", "of birth", *[""] * 7]],
        [["Name", "Birth", *EVENTS], ["", "Date", "s", "m", "m", "s", "m", "m", "min"]],
        [["", "Birth", *[""] * 7], ["Name", "Year", *EVENTS]],
    ],
)
def test_a_date_of_birth_in_two_header_rows_is_not_in_the_results(write_file, header_rows):
    rows = [[row[0], "2009-03-10", *row[1:]] for row in BODY]
    scores = heptascore.score(write_file(format_rows([*header_rows, *rows])))
    assert get_values_by_athlete(scores) == CLEAN_TOTALS
    assert "2009" not in scores.to_csv()


def test_a_heading_in_two_rows_can_name_any_role(write_file):
    header_rows = [["First", "Last", "Age", *[""] * 7], ["Name", "Name", "Group", *EVENTS]]
    rows = [[*row[0].split(), "U20", *row[1:]] for row in BODY]
    scores = heptascore.score(write_file(format_rows([*header_rows, *rows])))
    assert get_values_by_athlete(scores) == CLEAN_TOTALS
    assert set(scores["age_group"]) == {"U20"}


@pytest.mark.parametrize(
    "preamble",
    [
        "Fenmoor Games\nEntries to Jo Fox on 07700 900456\n",
        "Fenmoor Games,Jo Fox 07700 900456\n",
        '"Fenmoor Games\nJo Fox 07700 900456",\n',
        "Printed by Jo Fox 07700 900456\nFenmoor Games\n",
    ],
)
def test_only_the_title_is_published_from_above_the_header(write_file, tmp_path, preamble):
    heptascore.export(write_file(preamble + CLEAN_TEXT), tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text("utf-8")
    assert "Fenmoor Games" in page
    assert "900456" not in page
