"""The page shows how a file was read, and the user settles what is open."""

import re

import pytest
from playwright.sync_api import expect
from sheet_support import enter_mark, expect_totals, get_cell, get_figure, get_points, open_view, wait_until_saved
from support import CASES_DIRECTORY, CLEAN_TEXT, CLEAN_TOTALS, FILES_DIRECTORY

FLAG_OR_KEYWORD = re.compile(r"(?<![\w-])--[a-z]+|\b(?:map|contest|where|masters|hand_timed|skip_invalid)=")


def test_a_bad_cell_is_marked_where_it_stands(server, open_tab):
    tab = open_tab(server.url + server.upload(CLEAN_TEXT.replace("41.66", "4l.66")))
    cell = get_cell(tab, "JT", "Mia Berg")
    expect(cell).to_have_value("4l.66")
    expect(cell).to_have_attribute("aria-invalid", "true")
    expect(tab.locator("#open-questions")).to_contain_text('Mia Berg, JT: "4l.66" is not a distance')
    enter_mark(tab, "JT", "Mia Berg", "41.66")
    expect_totals(tab, CLEAN_TOTALS)
    expect(tab.locator("#open-questions")).to_be_empty()


def test_an_unknown_column_is_a_choice(server, open_tab):
    tab = open_tab(server.url + server.upload(CLEAN_TEXT.replace("JT", "Spear")))
    expect(tab.get_by_role("heading", level=1)).to_have_text("This file needs your help")
    tab.get_by_role("button", name="Read Spear as JT").click()
    expect_totals(tab, CLEAN_TOTALS)
    open_view(tab, "How it was read")
    tab.get_by_label("Read Spear as JT").uncheck()
    tab.get_by_role("button", name="Read the file again").click()
    expect(tab.get_by_role("heading", level=1)).to_have_text("This file needs your help")
    tab.get_by_label("Read column 7 as").select_option(label="JT")
    tab.get_by_role("button", name="Read the file again").click()
    expect_totals(tab, CLEAN_TOTALS)


def test_the_menus_name_the_columns_of_a_file_without_a_header(server, open_tab):
    tab = open_tab(server.url + server.upload(CLEAN_TEXT.split("\n", 1)[1]))
    for number, label in enumerate(["Athlete", "100mH", "HJ", "SP", "200m", "LJ", "JT", "800m"], 1):
        tab.get_by_label(f"Read column {number} as").select_option(label=label)
    tab.get_by_label("No header row").check()
    tab.get_by_role("button", name="Read the file again").click()
    expect_totals(tab, CLEAN_TOTALS)


def test_an_ambiguous_contest_is_a_choice(server, open_tab):
    tab = open_tab(server.url + server.upload("athlete,HT,SP,DT,JT,WT\nMia Berg,40.00,14.80,35.00,45.00,12.00\n"))
    tab.get_by_role("button", name="Contest: womens-throws-pentathlon").click()
    expect(get_points(tab, "SP", "Mia Berg")).to_have_text("848")


def test_hand_timing_is_a_choice(server, open_tab):
    text = "athlete,100mH,HJ\nAna Ruiz,13.6,2.01\nMia Berg,14.1,1.77\nIda Holm,14.4,1.65\n"
    tab = open_tab(server.url + server.upload(text))
    expect(get_points(tab, "100mH", "Ana Ruiz")).to_have_text("1036")
    tab.get_by_role("button", name="Hand timing: all").click()
    # 13.6 by hand is scored as 13.84.
    expect(get_points(tab, "100mH", "Ana Ruiz")).to_have_text("1001")


@pytest.mark.parametrize(
    ("second_class", "button"),
    [
        ("Jo March,13.6,2.01\nEva Lind,14.1,1.77\nIda Holm,14.4,1.65\n", "Hand timing: all"),
        ("Jo March,13.6,2.01,hand timed\nEva Lind,14.15,1.77,hand timed\n", "Hand timing in U20 Women: all"),
    ],
)
def test_a_choice_of_hand_timing_changes_only_its_class(server, open_tab, second_class, button):
    header = "athlete,100mH,HJ,notes\n"
    text = f"Senior Women\n{header}Ana Ruiz,13.60,2.01\nMia Berg,14.05,1.77\nU20 Women\n{header}{second_class}"
    meet_path = server.upload(text)
    tab = open_tab(f"{server.url}{meet_path}?group=U20+Women")
    tab.get_by_role("button", name=button).click()
    tab.get_by_role("tab", name="U20 Women").click()
    expect(get_points(tab, "100mH", "Jo March")).to_have_text("1001")
    tab.get_by_role("tab", name="Senior Women").click()
    expect(get_points(tab, "100mH", "Ana Ruiz")).to_have_text("1036")


def test_a_class_that_is_left_out_is_named_in_the_results_from_then_on(server, open_tab):
    meet_path = server.upload(f"Senior Women\n{CLEAN_TEXT}U15 Girls\nathlete,75mH,HJ\nAva Dunn,12.02,1.51\n")
    tab = open_tab(server.url + meet_path)
    tab.get_by_role("button", name="Leave out what cannot be read").click()
    enter_mark(tab, "HJ", "Ana Ruiz", "1.77")
    wait_until_saved(tab)
    tab.reload()
    expect(tab.locator("#open-questions")).to_contain_text("U15 Girls")
    page = server.get(f"{meet_path}download", table="scores", extension="html").text
    assert "Left out as unreadable: U15 Girls." in page


def test_pasted_text_that_cannot_be_read_is_corrected_on_the_page(server, open_tab):
    text = "1. Ana Ruiz (ESP) 6757 (13.60, 2.01, 14.80, 24.10, 6.20, 45.00, 2:08.02)\n"
    text += "2. Mia Berg (NOR) 5924 (14.05, 1.77, 13.12, 25.03, 5.86, 41.66, 2:15.40)\n"
    tab = open_tab(server.url + server.upload(text, "Pasted results.txt"))
    expect(tab.get_by_label("To correct the text")).to_have_value(text)
    tab.get_by_label("To correct the text").fill(text.replace("6757", "6775"))
    tab.get_by_role("button", name="Score the corrected text").click()
    expect_totals(tab, {"Ana Ruiz": 6775, "Mia Berg": 5924})


def test_a_queried_row_is_scored_only_after_it_is_confirmed(server, open_tab):
    tab = open_tab(server.url + server.upload(CLEAN_TEXT.replace("Ana Ruiz", "Ana Ruiz (2019)")))
    expect(get_figure(tab, "Mia Berg", "place")).to_have_text("1")
    expect(get_cell(tab, "HJ", "Ana Ruiz (2019)")).to_have_value("2.01")
    tab.get_by_role("button", name="Confirm the row").click()
    expect(get_figure(tab, "Ana Ruiz (2019)", "place")).to_have_text("1")


def test_reading_an_edited_meet_again_leaves_it_as_it_is(server, open_tab):
    meet_path = server.upload(CLEAN_TEXT)
    tab = open_tab(server.url + meet_path)
    enter_mark(tab, "HJ", "Ana Ruiz", "1.77")
    wait_until_saved(tab)
    edited_content = server.get_meet_file(meet_path).read_bytes()
    open_view(tab, "How it was read")
    tab.get_by_role("button", name="Read the file again").click()
    expect_totals(tab, CLEAN_TOTALS)
    assert meet_path not in tab.url
    assert server.get_meet_file(meet_path).read_bytes() == edited_content


@pytest.mark.parametrize("directory", [FILES_DIRECTORY, *sorted(CASES_DIRECTORY.iterdir())], ids=lambda path: path.name)
def test_no_page_names_a_flag(server, directory):
    paths = [path for path in sorted(directory.rglob("*")) if path.is_file() and path.suffix not in (".md", ".toml")]
    assert paths
    for path in paths:
        response = server.request("POST", f"/meets/from-file?name=results{path.suffix}", path.read_bytes())
        texts = [response.text]
        if response.status == 200:
            meet_path = response.json["location"]
            main_element = server.get(f"{meet_path}reading").text.split("<main>")[1]
            texts = [re.sub("<[^>]+>", " ", main_element), server.get(f"{meet_path}state").text]
        assert response.status in (200, 400), path
        assert not FLAG_OR_KEYWORD.search(" ".join(texts)), path
