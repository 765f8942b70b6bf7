"""No edit is lost to a killed server, a full disk or a second tab."""

import resource
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect
from sheet_support import enter_mark, expect_totals, get_cell, wait_until_saved
from support import CLEAN_TEXT, CLEAN_TOTALS, get_values_by_athlete

import heptascore

# The totals with a high jump of 1.77 for Ana Ruiz, and of 2.01 for Mia Berg.
ANA_TOTAL = 6775 - 1251 + 941
MIA_TOTAL = 5924 - 941 + 1251


def read_stored_totals(server, meet_path):
    return get_values_by_athlete(heptascore.score(server.get_meet_file(meet_path)))


def create_cell_change(row_id, column, old, new):
    return {"keys": ["sheets", "s1", "rows", row_id, column], "old": old, "new": new}


def test_edits_survive_a_kill_and_a_restart(own_server, open_tab):
    meet_path = own_server.upload(CLEAN_TEXT)
    tab = open_tab(own_server.url + meet_path)
    enter_mark(tab, "HJ", "Ana Ruiz", "1.77")
    wait_until_saved(tab)
    own_server.kill()
    assert read_stored_totals(own_server, meet_path)["Ana Ruiz"] == ANA_TOTAL

    expect(tab.locator("#save-problem")).to_contain_text("heptascore is not running")
    enter_mark(tab, "HJ", "Mia Berg", "2.01")
    expect(tab.locator("#save-status")).to_have_text("Not saved: 1 change")
    expect(get_cell(tab, "HJ", "Mia Berg")).to_have_value("2.01")

    own_server.start()
    wait_until_saved(tab)
    expect_totals(open_tab(own_server.url + meet_path), {"Ana Ruiz": ANA_TOTAL, "Mia Berg": MIA_TOTAL})
    assert (own_server.get_meet_file(meet_path).parent / "imported.csv").read_text("utf-8") == CLEAN_TEXT


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="only Linux can limit another process's file size")
def test_a_failed_write_is_shown_and_leaves_the_file_and_the_typed_mark(own_server, open_tab):
    meet_path = own_server.upload(CLEAN_TEXT)
    tab = open_tab(own_server.url + meet_path)
    expect_totals(tab, CLEAN_TOTALS)
    # A write then fails part of the way through, as on a full disk.
    size_limits = resource.prlimit(own_server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(own_server.process.pid, resource.RLIMIT_FSIZE, (100, size_limits[1]))
    enter_mark(tab, "HJ", "Ana Ruiz", "1.77")
    expect(tab.locator("#save-problem")).to_contain_text("Cannot write")
    assert read_stored_totals(own_server, meet_path) == CLEAN_TOTALS
    tab.on("dialog", lambda dialog: dialog.accept())
    tab.reload()
    expect(get_cell(tab, "HJ", "Ana Ruiz")).to_have_value("1.77")

    resource.prlimit(own_server.process.pid, resource.RLIMIT_FSIZE, size_limits)
    wait_until_saved(tab)
    assert read_stored_totals(own_server, meet_path)["Ana Ruiz"] == ANA_TOTAL


def test_two_tabs_see_each_others_edits_of_different_cells(server, open_tab):
    meet_url = server.url + server.upload(CLEAN_TEXT)
    tabs = [open_tab(meet_url), open_tab(meet_url)]
    enter_mark(tabs[0], "HJ", "Ana Ruiz", "1.77")
    enter_mark(tabs[1], "HJ", "Mia Berg", "2.01")
    for tab in tabs:
        expect_totals(tab, {"Ana Ruiz": ANA_TOTAL, "Mia Berg": MIA_TOTAL})


@pytest.mark.parametrize(("button", "expected_mark"), [("Use mine", "1.65"), ("Keep the other", "1.77")])
def test_two_tabs_that_edit_one_cell_are_asked_which_to_keep(server, open_tab, button, expected_mark):
    meet_path = server.upload(CLEAN_TEXT)
    tab = open_tab(server.url + meet_path)
    get_cell(tab, "HJ", "Ana Ruiz").click()
    tab.keyboard.type("1.65")
    assert server.post_json(f"{meet_path}changes", [create_cell_change("r1", "HJ", "2.01", "1.77")]).status == 200
    expect_totals(tab, {"Ana Ruiz": ANA_TOTAL})
    tab.keyboard.press("Enter")
    expect(tab.locator("#save-problem")).to_contain_text("it has “1.77”, and you entered “1.65”")
    expect(get_cell(tab, "HJ", "Ana Ruiz")).to_have_value("1.65")
    tab.get_by_role("button", name=button).click()
    wait_until_saved(tab)
    tab.reload()
    expect(get_cell(tab, "HJ", "Ana Ruiz")).to_have_value(expected_mark)


def test_a_mark_typed_in_a_row_that_another_tab_removes_is_shown(server, open_tab):
    meet_path = server.upload(CLEAN_TEXT)
    tab = open_tab(server.url + meet_path)
    get_cell(tab, "HJ", "Ana Ruiz").click()
    tab.keyboard.type("1.65")
    row = server.get(f"{meet_path}state").json["meet"]["sheets"]["s1"]["rows"]["r1"]
    server.post_json(f"{meet_path}changes", [{"keys": ["sheets", "s1", "rows", "r1"], "old": row}])
    expect(tab.locator("#save-problem")).to_contain_text("You entered “1.65” under HJ")


def test_concurrent_edits_are_all_saved(server):
    meet_path = server.upload(CLEAN_TEXT)
    names = [f"Athlete {number}" for number in range(12)]

    def add_athlete(name):
        change = {"keys": ["sheets", "s1", "rows", f"new{names.index(name)}"], "new": {"athlete": name}}
        return server.post_json(f"{meet_path}changes", [change]).status

    with ThreadPoolExecutor(6) as executor:
        assert set(executor.map(add_athlete, names)) == {200}
    assert read_stored_totals(server, meet_path).keys() == {*CLEAN_TOTALS, *names}


def test_a_repeated_edit_is_harmless_and_a_conflicting_one_changes_nothing(server):
    meet_path = server.upload(CLEAN_TEXT)
    edit = [create_cell_change("r1", "HJ", "2.01", "1.77")]
    assert [server.post_json(f"{meet_path}changes", edit).status for _ in range(2)] == [200, 200]
    stale_edit = [create_cell_change("r3", "HJ", "1.77", "2.01"), create_cell_change("r1", "HJ", "2.01", "1.65")]
    assert server.post_json(f"{meet_path}changes", stale_edit).status == 409
    assert read_stored_totals(server, meet_path) == {**CLEAN_TOTALS, "Ana Ruiz": ANA_TOTAL}
