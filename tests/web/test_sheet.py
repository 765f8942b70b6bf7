"""Typing in the sheet, in a browser. The expected points are those of the printed tables."""

import pytest
from playwright.sync_api import expect
from sheet_support import enter_mark, expect_totals, get_cell, get_figure, get_points, paste_clipboard, wait_until_saved
from support import CLEAN_TEXT, CLEAN_TOTALS, generate_field

ENTRY_LIST = "athlete,100mH,HJ,SP,200m,LJ,JT,800m\nAna Ruiz,13.60,,,,,,\nMia Berg,14.05,,,,,,\nIda Holm,14.42,,,,,,\n"


@pytest.fixture
def tab(server, open_tab):
    """A finished heptathlon."""
    return open_tab(server.url + server.upload(CLEAN_TEXT))


def test_points_totals_and_places_follow_each_entry(server, open_tab):
    tab = open_tab(server.url + server.upload(ENTRY_LIST))
    enter_mark(tab, "HJ", "Ana Ruiz", "1.65")
    expect(get_points(tab, "HJ", "Ana Ruiz")).to_have_text("(795)")
    expect(get_figure(tab, "Ana Ruiz", "total").locator("+ small")).to_have_text("(1831)")
    tab.keyboard.type("2.01\n1.77\n")
    expect_totals(tab, {"Ana Ruiz": 1036 + 795, "Mia Berg": 971 + 1251, "Ida Holm": 920 + 941})
    expect(tab.locator("#grid tbody .place > span")).to_have_text(["3", "1", "2", ""])


def test_keys_move_as_in_a_spreadsheet(tab):
    get_cell(tab, "HJ", "Ana Ruiz").click()
    moves = [
        ("Enter", "HJ", "Zoë O’Neil"),
        ("ArrowDown", "HJ", "Mia Berg"),
        ("ArrowRight", "SP", "Mia Berg"),
        ("Tab", "200m", "Mia Berg"),
        ("Shift+Enter", "200m", "Zoë O’Neil"),
        ("ArrowUp", "200m", "Ana Ruiz"),
        ("ArrowUp", "200m", "Ana Ruiz"),
        ("Control+ArrowLeft", "Athlete", "Ana Ruiz"),
        ("Control+ArrowRight", "800m", "Ana Ruiz"),
        ("Control+Home", "Athlete", "Ana Ruiz"),
        ("ArrowRight", "100mH", "Ana Ruiz"),
        ("ArrowRight", "HJ", "Ana Ruiz"),
        ("PageDown", "HJ", "new athlete"),
        ("ArrowUp", "HJ", "Ida Holm"),
        ("Enter", "SP", "Ana Ruiz"),
    ]
    for key, heading, athlete in moves:
        tab.keyboard.press(key)
        expect(get_cell(tab, heading, athlete)).to_be_focused()
    tab.keyboard.type("9")
    tab.keyboard.press("Escape")
    expect(get_cell(tab, "SP", "Ana Ruiz")).to_have_value("14.80")
    tab.keyboard.press("Escape")
    expect(tab.get_by_role("button", name="Add an athlete")).to_be_focused()
    tab.keyboard.press("Escape")
    expect(get_cell(tab, "SP", "Ana Ruiz")).to_be_focused()


def test_the_latest_error_is_explained_first_and_hides_neither_the_focus_nor_the_headings(server, open_tab):
    tab = open_tab(server.url + server.upload(generate_field(30, seed=1).assign(HJ="").to_csv(index=False)))
    expect(tab.locator("#grid input:focus")).to_have_attribute("data-column", "HJ")
    tab.keyboard.type("a\nb\nc\n" + "1.70\n" * 20 + "d\n")
    expect(tab.locator("#open-questions .notice").first).to_contain_text('HJ: "d"')
    expect(tab.locator("#grid input:focus")).to_be_in_viewport(ratio=0.9)
    expect(tab.get_by_role("columnheader", name="HJ")).to_be_in_viewport()
    tab.keyboard.press("Escape")
    tab.keyboard.press("Enter")
    expect(tab.locator("#grid input:focus")).to_have_value("d")
    tab.keyboard.type("1.7")
    expect(tab.locator("#save-status")).to_have_text("Press Enter to save this cell")


def test_a_pasted_column_is_one_edit(server, open_tab):
    tab = open_tab(server.url + server.upload(ENTRY_LIST))
    get_cell(tab, "HJ", "Ana Ruiz").click()
    paste_clipboard(tab, "HJ\r\n2.01\r\n1,77\r\nNH\r\n")
    expect_totals(tab, {"Ana Ruiz": 1036 + 1251, "Mia Berg": 971 + 941, "Ida Holm": 920})
    tab.keyboard.press("Control+z")
    expect_totals(tab, {"Ana Ruiz": 1036, "Mia Berg": 971, "Ida Holm": 920})


def test_a_pasted_block_that_is_too_wide_changes_nothing(tab):
    get_cell(tab, "800m", "Ana Ruiz").click()
    paste_clipboard(tab, "2:30.00\t1\n")
    expect(tab.locator("#save-problem")).to_contain_text("Nothing was pasted")
    expect(get_cell(tab, "800m", "Ana Ruiz")).to_have_value("2:08.02")


def test_an_athlete_is_added_removed_and_restored_in_her_row(tab):
    tab.get_by_role("button", name="Add an athlete").click()
    for text in ("Eva Lind", "13.90", "1.80", "13.40", "24.80", "5.95", "30.10", "2:16.81"):
        tab.keyboard.type(text)
        tab.keyboard.press("Tab")
    expect(get_figure(tab, "Eva Lind", "place")).to_have_text("3")
    tab.get_by_role("button", name="Remove Mia Berg").click()
    expect(get_figure(tab, "Eva Lind", "place")).to_have_text("2")
    tab.get_by_role("button", name="Put back").click()
    wait_until_saved(tab)
    tab.reload()
    expect(tab.locator("#grid tbody .place > span")).to_have_text(["1", "5", "2", "4", "3", ""])


def test_a_bad_mark_is_kept_marked_and_explained(tab):
    enter_mark(tab, "800m", "Ana Ruiz", "2.08")
    wait_until_saved(tab)
    tab.reload()
    expect(get_cell(tab, "800m", "Ana Ruiz")).to_have_value("2.08")
    expect(get_cell(tab, "800m", "Ana Ruiz")).to_have_attribute("aria-invalid", "true")
    expect(tab.locator("#open-questions")).to_contain_text('Row 1, Ana Ruiz, 800m: "2.08"')
    expect(get_figure(tab, "Ana Ruiz", "place")).to_be_empty()


def test_undo_and_redo_survive_a_reload(tab):
    enter_mark(tab, "HJ", "Ana Ruiz", "1.77")
    wait_until_saved(tab)
    tab.reload()
    expect_totals(tab, {"Ana Ruiz": 6775 - 1251 + 941})
    tab.keyboard.press("Control+z")
    expect_totals(tab, CLEAN_TOTALS)
    tab.keyboard.press("Control+y")
    expect_totals(tab, {"Ana Ruiz": 6775 - 1251 + 941})


def test_each_class_has_a_tab_and_its_own_contest(tab):
    tab.get_by_role("button", name="Add a class").click()
    dialog = tab.get_by_role("dialog")
    dialog.get_by_label("Name of the class").fill("Men")
    dialog.get_by_label("Contest").select_option("decathlon")
    dialog.get_by_label("Athletes, one on each line").fill("Tom Lee")
    dialog.get_by_label("Hand timing in").check()
    dialog.get_by_role("button", name="Save").click()
    enter_mark(tab, "100m", "Tom Lee", "10.8")
    # 10.8 by hand is scored as 11.04.
    expect_totals(tab, {"Tom Lee": 852})
    tab.get_by_role("tab", name="Men").press("ArrowLeft")
    expect_totals(tab, CLEAN_TOTALS)
    tab.get_by_role("button", name="Class settings").click()
    dialog.get_by_role("button", name="Remove this class").click()
    expect(tab.get_by_role("tab")).to_have_text(["Men"])
    tab.keyboard.press("Control+z")
    expect(tab.get_by_role("tab")).to_have_text(["Heptathlon", "Men"])
    expect_totals(tab, CLEAN_TOTALS)


def test_age_factors_add_an_age_column(server, open_tab):
    tab = open_tab(server.url + server.upload("athlete,100mH,HJ,SP\nJo March,,,5.61\n"))
    tab.get_by_role("button", name="Class settings").click()
    tab.get_by_label("Age factors").check()
    tab.get_by_role("button", name="Save").click()
    enter_mark(tab, "Age", "Jo March", "72")
    expect(get_points(tab, "SP", "Jo March")).to_have_text("485")


def test_names_stay_text(tab):
    name = "<img src=x onerror=document.title=1>"
    enter_mark(tab, "Athlete", "Ana Ruiz", name)
    enter_mark(tab, "HJ", name, "<b>x</b>")
    expect(tab.locator("#open-questions")).to_contain_text(f'{name}, HJ: "<b>x</b>"')
    for view_name in ("", "standings", "athlete", "checks", "rankings"):
        tab.goto(tab.url.rsplit("/", 1)[0] + f"/{view_name}")
        expect(tab.locator("body :is(img, b)")).to_have_count(0)
