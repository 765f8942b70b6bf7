"""A stored meet scores as its imported file does, and the command line reads it with its settings."""

import json
import shutil

import pytest
from support import CASES_DIRECTORY, CLEAN_TEXT, FILES_DIRECTORY, STORED_DIRECTORY, get_values_by_athlete

import heptascore
from heptascore import HeptascoreError
from heptascore.stored_meet import ImportOptions
from heptascore.web.imports import get_import_outcome, import_content, read_again
from heptascore.web.store import MeetStore

STORED_MEET = STORED_DIRECTORY / "meet-v1" / "meet.json"
PENTATHLON_COLUMNS = ["athlete", "club", "60mH", "HJ", "SP", "LJ", "800m"]


@pytest.fixture
def store(tmp_path):
    return MeetStore(tmp_path)


def format_meet(rows, **fields):
    rows_by_id = {f"r{number}": row for number, row in enumerate(rows)}
    sheet = {
        "name": "A",
        "options": {"contest": ["indoor-pentathlon"]},
        "columns": PENTATHLON_COLUMNS,
        "rows": rows_by_id,
    }
    return json.dumps({"heptascore_meet": 1, "title": "Spring Open", "sheets": {"s1": sheet}, **fields})


@pytest.mark.parametrize("directory", [FILES_DIRECTORY, *sorted(CASES_DIRECTORY.iterdir())], ids=lambda path: path.name)
def test_every_readable_file_becomes_sheets_with_the_same_scores(store, directory):
    for path in sorted(directory.rglob("*")):
        try:
            expected_csv = heptascore.score(path).to_csv(index=False)
        except HeptascoreError:
            continue
        meet_file = import_content(store, path.name, path.read_bytes())
        assert meet_file.parse().sheets, path
        assert heptascore.score(meet_file.path).to_csv(index=False) == expected_csv, path


def test_a_meet_of_format_1_is_read_with_its_settings():
    scores = heptascore.score(STORED_MEET)
    assert list(scores["group"].unique()) == ["Senior Women", "Masters", "Under 15"]
    # By hand, 13.6 is scored as 13.84; 5.61 m is worth 485 at W70; and the contest file gives 740 for 12.00.
    expected_totals = {"Ana Ruiz": 1001 + 1251, "Mia Berg": 941, "Jo March": 485, "Ava Dunn": 740 + 795}
    assert get_values_by_athlete(scores) == expected_totals
    assert get_values_by_athlete(scores, "status")["Mia Berg"] == "incomplete"


def test_a_meet_of_format_1_opens_in_the_server(server):
    shutil.copytree(STORED_MEET.parent, server.data_directory / "format-1")
    state = server.get("/meets/format-1/state").json
    assert state["meet"] == json.loads(STORED_MEET.read_text("utf-8"))
    assert state["scores"]["s1"]["rows"]["r1"]["total"] == "2252"
    assert "Read as the heptathlon" in server.get("/meets/format-1/reading").text


def test_a_read_only_meet_of_format_1_is_read_from_its_imported_file():
    scores = heptascore.score(STORED_DIRECTORY / "meet-v1-read-only" / "meet.json")
    assert get_values_by_athlete(scores) == {"Ana Ruiz": 1036, "Mia Berg": 971}


@pytest.mark.parametrize("name", ["U17 Women", "Average", "Meeting record", "Max", "* see below", "Jo Fox (2019)"])
def test_every_row_of_a_sheet_is_an_athlete(write_file, name):
    rows = [
        {"athlete": name},
        {"athlete": "Mia Berg", "club": "York", "60mH": "9.14"},
        {"athlete": name, "60mH": "9.14"},
    ]
    scores = heptascore.score(write_file(format_meet(rows), "meet.json"))
    assert sorted(scores["athlete"]) == sorted([name, name, "Mia Berg"])


def test_the_tie_break_of_a_meet_applies_and_cannot_be_lost_among_other_files(write_file):
    rows = [{"athlete": "Ana", "60mH": "9.14", "HJ": "1.77"}, {"athlete": "Mia", "60mH": "9.14", "HJ": "1.77"}]
    path = write_file(format_meet(rows, tie_break=True), "meet.json")
    assert "older rule" in repr(heptascore.compare(path, method="reference"))
    with pytest.raises(HeptascoreError, match="Give it by itself"):
        heptascore.score([path, write_file(CLEAN_TEXT)])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (format_meet([{"athlete": "Ana"}], heptascore_meet=2), "from a later heptascore"),
        (format_meet([{"athlete": "Ana", "PV": "4.00"}]), '"PV", which is not a column'),
        (format_meet([{"athlete": "Ana", "HJ": 1.77}]), "sheets.s1.rows.r0.HJ"),
        (format_meet([]), "has no athletes yet"),
    ],
)
def test_an_invalid_meet_is_explained(write_file, text, message):
    with pytest.raises(HeptascoreError, match=message):
        heptascore.score(write_file(text, "meet.json"))


def test_a_meet_keeps_its_own_copy_of_a_contest_file(store):
    shutil.copytree(STORED_MEET.parent / "contests", store.directory / "contests")
    meet_file = import_content(store, "youth.csv", b"athlete,75mH,HJ\nAva Dunn,12.00,1.65\n")
    meet_file = read_again(store, meet_file, ImportOptions(contest=["under-15.toml"]))
    shutil.rmtree(store.directory / "contests")
    assert get_values_by_athlete(heptascore.score(meet_file.path)) == {"Ava Dunn": 740 + 795}


def test_a_file_whose_sheet_would_have_other_standings_is_read_only(store):
    text = b"athlete,100mH,HJ,SP 1,SP 2,SP 3\nAna Ruiz,13.60,2.01,14.80,,\nMia Berg,14.05,1.77,13.12,,\n"
    meet_file = import_content(store, "attempts.csv", text)
    assert "same standings" in get_import_outcome(meet_file.parse().imported_file, meet_file.directory).read_only_reason
    assert get_values_by_athlete(heptascore.score(meet_file.path)) == {"Ana Ruiz": 1036 + 1251, "Mia Berg": 971 + 941}


@pytest.mark.parametrize(
    ("text", "query_part"),
    [
        ("athlete,event,mark\nAna Ruiz,100mH,13.60\nAna Ruiz,100mH,14.90\nMia Berg,100mH,14.05\n", "14.90"),
        (CLEAN_TEXT.replace("2.01", "2,01"), "45.00, 2:08.02"),
    ],
)
def test_a_disputed_row_has_no_place_and_its_query_keeps_what_the_sheet_cannot(store, text, query_part):
    meet_file = import_content(store, "results.csv", text.encode())
    rows = meet_file.parse().sheets["s1"].rows
    assert all("athlete" in row for row in rows.values())
    assert query_part in rows["r1"]["query"]
    places = get_values_by_athlete(heptascore.score(meet_file.path), "place")
    assert (places["Mia Berg"], places["Ana Ruiz"]) == (1, None)


def test_a_bad_attempt_is_a_bad_cell_and_no_query(store):
    text = b"athlete,100mH,HJ,SP 1,SP 2,SP 3\nAna Ruiz,13.60,2.01,14.80,x,12..2\nMia Berg,14.05,1.77,13.12,x,x\n"
    row = import_content(store, "results.csv", text).parse().sheets["s1"].rows["r1"]
    assert row == {"athlete": "Ana Ruiz", "100mH": "13.60", "HJ": "2.01", "SP": "14.80 / x / 12..2"}


def test_an_invalid_row_does_not_make_later_events_held(write_file):
    text = "athlete,100mH,HJ,SP,200m,LJ,JT,800m\nAna Ruiz,13.60,,,,,,\nMia Berg,14.05,,,,,,\n,14.42,,,,,,\n"
    scores = heptascore.score(write_file(text), skip_invalid=True)
    assert list(scores["place"][:2]) == [1, 2]


def test_wrong_points_in_the_file_are_reported_though_the_sheet_drops_them(server):
    meet_path = server.upload("athlete,100mH,HJ,HJ points\nAna Ruiz,13.60,2.01,1251\nMia Berg,14.05,1.77,914\n")
    assert "914" in server.get(meet_path).text.split("import-notices")[1].split("</details>")[0]
