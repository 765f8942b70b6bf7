"""Several competitions in one run: how groups are found, named, filtered and exported."""

import openpyxl
import pandas as pd
import pytest
from support import CASES_DIRECTORY, CLEAN_ROWS, CLEAN_TEXT, EVENTS, format_rows, generate_field

import heptascore
from heptascore import HeptascoreError

MEETS_DIRECTORY = CASES_DIRECTORY / "meets"
CHAMPIONSHIP = MEETS_DIRECTORY / "championship.xlsx"
HEADER, RUIZ, ONEIL, BERG, HOLM = CLEAN_ROWS
OCTATHLON_TEXT = (MEETS_DIRECTORY / "octathlon.csv").read_text("utf-8")


def get_values_by_group(frame, column="total"):
    return {name: rows[column].tolist() for name, rows in frame.groupby("group", sort=False)}


@pytest.mark.parametrize("extension", ["csv", "tsv", "json", "xlsx"])
def test_an_export_reads_back_to_the_same_groups(tmp_path, extension):
    path = tmp_path / f"meet.{extension}"
    heptascore.export(CHAMPIONSHIP, path, table="scores", skip_invalid=True, keep="age")
    pd.testing.assert_frame_equal(heptascore.score(path), heptascore.score(CHAMPIONSHIP, skip_invalid=True))


def test_a_workbook_has_a_sheet_for_each_group_whatever_its_name(tmp_path):
    names = ["=1+1", "a/b: [c]", "x" * 40, "x" * 41]
    frame = pd.DataFrame([RUIZ, HOLM, BERG, ONEIL], columns=HEADER).assign(meet=names)
    heptascore.export(frame, tmp_path / "a.xlsx", by="meet")
    assert len(openpyxl.load_workbook(tmp_path / "a.xlsx").sheetnames) == 6
    assert heptascore.score(tmp_path / "a.xlsx")["group"].tolist() == names


def test_error_of_an_unreadable_group_names_the_group(cli):
    run = cli("score", CHAMPIONSHIP)
    assert run.exit_code == 1
    assert run.stderr.startswith("Error: U15 G: ")
    assert "--skip-invalid" in run.stderr
    check_run = cli("check", CHAMPIONSHIP, "--format", "json")
    assert check_run.exit_code == 1
    findings = [(finding["group"], finding["kind"]) for finding in check_run.json["findings"]]
    assert findings == [("U15 G", "unreadable")]


def test_one_bad_cell_among_many_groups_names_its_group():
    field = generate_field(100, 1).astype(object).assign(meet=[f"Meet {row // 5}" for row in range(100)])
    field.loc[52, "HJ"] = "tall"
    with pytest.raises(HeptascoreError, match=r"(?s)^Meet 10: .*row 53"):
        heptascore.score(field, by="meet")
    assert heptascore.score(field, by="meet", skip_invalid=True)["place"].isna().sum() == 1


def test_multiple_files_are_groups_and_none_is_overwritten(cli, write_file):
    women_path = write_file(CLEAN_TEXT, "women.csv")
    boys_path = write_file(OCTATHLON_TEXT, "boys.csv")
    assert cli("score", women_path, boys_path, "--format", "json").json["groups"] == [
        {"group": "women", "contest": "heptathlon", "provisional": False, "athletes": 4},
        {"group": "boys", "contest": "octathlon", "provisional": False, "athletes": 1},
    ]
    assert cli("export", women_path, boys_path, "-o", boys_path, "--force").exit_code == 1
    assert boys_path.read_text() == OCTATHLON_TEXT


def test_two_contests_in_one_table_are_separated_by_their_events(write_file):
    frame = pd.concat(
        [pd.read_csv(write_file(CLEAN_TEXT)), pd.read_csv(MEETS_DIRECTORY / "octathlon.csv")], ignore_index=True
    )
    assert get_values_by_group(heptascore.score(frame)) == {"Heptathlon": [6775, 5924, 5347, 5036], "Octathlon": [6470]}


def test_any_label_over_a_header_begins_a_section(write_file):
    rows = [["Spring 2026"], HEADER, RUIZ, BERG, [], ["Autumn Open"], HEADER, HOLM, ["Guests"], ONEIL]
    table = heptascore.score(write_file(format_rows(rows)), where="athlete!=Ana Ruiz")
    assert get_values_by_group(table, "status") == {"Spring 2026": ["ok"], "Autumn Open": ["ok", "guest"]}


def test_pool_and_body_measurement_columns_create_no_groups():
    frame = pd.DataFrame([RUIZ, HOLM, BERG, ONEIL], columns=HEADER).assign(Group=list("AABB"), Ht=1.78, Wt=64.5)
    assert heptascore.score(frame)["place"].tolist() == [1, 2, 3, 4]
    assert heptascore.score(frame, where="group=B")["total"].tolist() == [5924, 5036]


def test_athlete_of_unknown_sex_in_a_mixed_table_is_rejected():
    frame = pd.read_csv(MEETS_DIRECTORY / "throws-pentathlon.csv").assign(**{"age group": ["M70", "65", "W70", "W55"]})
    with pytest.raises(HeptascoreError, match='which "Bo Ek"'):
        heptascore.score(frame, masters=True)


def test_a_command_for_one_competition_takes_the_athletes_group_or_lists_them(cli):
    card = cli("score", CHAMPIONSHIP, "--skip-invalid", "--athlete", "Carl Peel", "--format", "json").json
    assert (card["contest"], card["athletes"][0]["total"]) == ("decathlon", 6819)
    assert '--where "group=Senior W"' in cli("stability", CHAMPIONSHIP, "--skip-invalid").stderr
    assert len(heptascore.stability(CHAMPIONSHIP, where="group=senior w", resamples=20).table) == 11


def test_a_what_if_changes_one_group():
    table = heptascore.score(MEETS_DIRECTORY / "section-labels.csv", what_if="Lind:HJ=NM")
    assert get_values_by_group(table) == {"Senior Women": [5928, 5334], "U18 Girls": [5924 - 978]}


def test_a_page_with_a_what_if_announces_no_winner(tmp_path):
    heptascore.report(MEETS_DIRECTORY / "section-labels.csv", tmp_path / "a.html", what_if="Berg:HJ=NM")
    page = (tmp_path / "a.html").read_text("utf-8")
    assert page.index("not the real result") < page.index("Ida Holm would win.") < page.index("Eva Lind wins.")


def test_contest_file_applies_only_to_groups_with_its_events(write_file):
    write_file("mark;points\n11,00;900\n12,00;740\n13,00;600\n", "75mH.csv")
    event_definition = '[event.75mH]\nkind = "track"\npoints = "75mH.csv"'
    contest = write_file(
        f'table = "women"\nevents = ["75mH", "HJ", "SP", "LJ", "800m"]\n{event_definition}', "u15.toml"
    )
    table = heptascore.score(CHAMPIONSHIP, contest=contest)
    assert get_values_by_group(table)["Senior M"] == [6819, 6757, 6753, 6718, 6705]
    assert table.set_index("athlete").loc["Kate Abbot", "75mH_points"] == 740
    marks = [10.5, 11.0, 11.01, 13.0, 13.01]
    assert heptascore.points("75mH", marks, contest=contest).tolist() == [900, 900, 740, 600, 0]
    assert heptascore.mark("75mH", 700, contest=contest) == "12.00"
    write_file("mark,points\n11.00,700\n12.00,740\n", "75mH.csv")
    with pytest.raises(HeptascoreError, match=r"11\.00 fewer points than the weaker 12\.00"):
        heptascore.points("75mH", 11, contest=contest)


def test_teams_exclude_guests_and_count_each_athlete_once():
    frame = pd.DataFrame([RUIZ, BERG, BERG, HOLM, ONEIL], columns=HEADER).assign(meet=list("AABAA"))
    frame = frame.assign(club=["Oslo", "York", "York", "york", "Oslo"], guest=["G", "", "", "", ""])
    assert heptascore.score(frame, teams=2).fillna(0).to_numpy().tolist() == [
        [1, "York", 5924 + 5347, "Mia Berg; Ida Holm"],
        [0, "Oslo", 5036, "Zoë O’Neil"],
    ]


@pytest.mark.parametrize(
    ("where", "expected_totals"),
    [
        ("year>=2025", [5924, 5347, 5036]),
        ("year<2025", [6775]),
        (["year>2024", "year<=2026", "year!=2025"], [5924]),
        ({"year>": 2026}, [5036]),
        ("date>2025-02-01", [5924, 5347, 5036]),
        ("date=2025-03-01", [5347]),
        ("date<2025", [6775]),
        ("800m<=2:15.4", [6775, 5924]),
        ("100mH=13.6", [6775]),
        ("HJ>=1.80", [6775]),
        ("total<6000", [5924, 5347, 5036]),
    ],
)
def test_filters_compare_numbers_times_and_dates(where, expected_totals):
    dates = ["25/06/2024", "01/03/2025", "13/07/2026", "02/02/2027"]
    frame = pd.DataFrame([RUIZ, HOLM, BERG, ONEIL], columns=HEADER).assign(year=[2024, 2025, 2026, 2027], date=dates)
    frame = frame.assign(total=["6,775", "5,347", "5,924", "5,036"], HJ=(frame["HJ"].astype(float) * 100).round())
    assert heptascore.score(frame, where=where)["total"].tolist() == expected_totals


def test_ambiguous_date_is_rejected_only_if_it_affects_the_filter():
    frame = pd.DataFrame([RUIZ], columns=HEADER).assign(date="01/03/2025")
    assert len(heptascore.score(frame, where="date>2024-12-31")) == 1
    with pytest.raises(HeptascoreError, match="day or month first"):
        heptascore.score(frame, where="date>2025-02-01")


def test_date_of_birth_gives_the_age_group_on_the_day_of_the_meet():
    athlete_row = pd.read_csv(MEETS_DIRECTORY / "throws-pentathlon.csv")[:1].drop(columns="age group").assign(sex="M")

    def compute_total(birth_date, **options):
        return heptascore.score(athlete_row.assign(DOB=birth_date), masters=True, **options)["total"][0]

    assert compute_total("13.06.1956", date="2026-06-13") == compute_total("1954", date="2026-06-13") == 3528
    assert compute_total("14.06.1956", date="2026-06-13") < 3528
    for birth_date, options, expected_message in [
        ("1956", {"date": "2026-06-13"}, "does not determine"),
        ("1954", {}, "first day"),
    ]:
        with pytest.raises(HeptascoreError, match=expected_message):
            compute_total(birth_date, **options)


def test_kept_columns_are_output_and_repeated_names_are_disambiguated():
    season = pd.read_csv(MEETS_DIRECTORY / "season.csv").assign(Coach="Jo", total=None)
    comparison = heptascore.compare(season, keep=["coach", "total"])
    assert list(comparison.table)[:6] == ["place", "athlete", "meet", "date", "Coach", "total in file"]
    assert "2  Kayla Reed (Nationals)" in repr(comparison)


def test_report_starts_with_the_overview_and_escapes_group_names(tmp_path):
    field = generate_field(24, 1).assign(meet=["<script>x</script>", "$b$"] * 12)
    heptascore.report(field, tmp_path / "a.html", by="meet")
    page = (tmp_path / "a.html").read_text("utf-8")
    assert page.index("chart-groups") < page.index("<h2>&lt;script&gt;x") < page.index("<h2>$b$")
    assert "<script>x" not in page


THROWS_ROWS = [["Name", "HT", "SP", "DT", "JT", "WT"], ["Ann", "27.44", "10.37", "23.19", "18.35", "10.04"]]


@pytest.mark.parametrize(
    ("labels", "expected_names"),
    [
        (["Women|U17", "U20", "Men|U17", "U20"], ["Women U17", "Women U20", "Men U17", "Men U20"]),
        (["Open Meet|U17|Girls", "Boys", "U20|Girls", "Boys"], ["U17 Girls", "U17 Boys", "U20 Girls", "U20 Boys"]),
        (["M50", "M55", "W50"], ["M50", "M55", "W50"]),
        (["Women U20 - Pool A", "Women U20 - Pool B", "Men|Pool A"], ["Women U20", "Men"]),
        (["Women|Sponsored by Acme", "Men|Sponsored by Acme"], ["Women", "Men"]),
    ],
)
def test_labels_nest_and_select_the_scoring_table(cli, write_file, labels, expected_names):
    rows = []
    for label, name in zip(labels, ["Ann", "Bea", "Cat", "Dee"], strict=False):
        rows += [[line] for line in label.split("|")]
        rows += [THROWS_ROWS[0], [name, *THROWS_ROWS[1][1:]]]
    groups = cli("score", write_file(format_rows(rows)), "--format", "json").json["groups"]
    expected_tables = ["womens" if name[0] == "W" or "Girls" in name else "mens" for name in expected_names]
    assert [group["group"] for group in groups] == expected_names
    assert [group["contest"].split("-")[0] for group in groups] == expected_tables


def test_label_may_be_in_the_header_or_contain_a_number(write_file):
    label_in_header_rows = [["U20 Women", *EVENTS], RUIZ, ["U17 Women", *EVENTS], BERG]
    assert get_values_by_group(heptascore.score(write_file(format_rows(label_in_header_rows))), "athlete") == {
        "U20 Women": ["Ana Ruiz"],
        "U17 Women": ["Mia Berg"],
    }
    numeric_label_rows = [HEADER, ["Year 9"], RUIZ, ["Year 10"], BERG, ["Team results"], ["York", ""]]
    assert get_values_by_group(heptascore.score(write_file(format_rows(numeric_label_rows)))) == {
        "Year 9": [6775],
        "Year 10": [5924],
    }


def test_a_file_named_for_women_is_never_scored_on_the_mens_table(cli, write_file):
    files = [write_file(format_rows(THROWS_ROWS), f"throws_{sex}.csv") for sex in ("men", "women")]
    groups = cli("score", *files, "--contest", "mens-throws-pentathlon", "--format", "json").json["groups"]
    assert [group["contest"] for group in groups] == ["mens-throws-pentathlon", "womens-throws-pentathlon"]


def test_a_contest_within_another_reads_back_from_one_table(tmp_path):
    frame = pd.DataFrame([RUIZ, BERG], columns=HEADER)
    sources = [
        frame,
        frame.drop(columns=["200m", "JT"]),
        frame[["athlete", "100mH", "HJ"]],
        MEETS_DIRECTORY / "octathlon.csv",
    ]
    heptascore.export(sources, tmp_path / "a.csv", table="scores")
    assert get_values_by_group(heptascore.score(tmp_path / "a.csv")) == get_values_by_group(heptascore.score(sources))


def test_other_sheets_are_skipped_unless_they_have_marks(tmp_path):
    workbook = openpyxl.Workbook()
    timetable = [["Time", "Event"], *([f"1{hour}:00", event] for hour, event in enumerate(EVENTS))]
    for name, rows in {"SW": CLEAN_ROWS, "Timetable": timetable, "U20": [BERG]}.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(tmp_path / "a.xlsx")
    with pytest.raises(HeptascoreError, match='"U20" has marks but no header'):
        heptascore.score(tmp_path / "a.xlsx")
    assert len(heptascore.score(tmp_path / "a.xlsx", skip_invalid=True)) == 4


def test_options_add_to_those_of_a_read_source():
    field = generate_field(60, 2).assign(year=[2000 + row // 4 for row in range(60)])
    competitions = heptascore.read(field, by="year", where="year>2010")
    assert list(get_values_by_group(heptascore.score(competitions, where="year<2013"))) == ["2011", "2012"]
