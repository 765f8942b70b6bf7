"""Actions that overlap with a pending request, or with an edit in another tab."""

from playwright.sync_api import expect
from sheet_support import enter_mark, get_cell, wait_until_saved

RESULTS = """\
athlete,100mH,HJ,SP,200m,LJ,JT,800m
Ana Ruiz,13.60,1.80,14.80,24.50,6.20,45.00,
Mia Berg,14.05,1.77,13.12,25.10,6.00,41.00,
"""


def test_a_view_does_not_reload_while_the_leader_mark_is_typed(server, open_tab):
    url = server.url + server.upload(RESULTS)
    view_tab = open_tab(f"{url}last-event")
    view_tab.get_by_label("Leader's mark").fill("2:1")
    view_tab.route("**/revision", lambda route: route.fulfill(json={"revision": "changed"}))
    # The second poll starts only if the first did not reload the page.
    for _ in range(2):
        view_tab.wait_for_event("response", lambda response: response.url.endswith("/revision"))
    assert view_tab.get_by_label("Leader's mark").input_value() == "2:1"


def test_removing_a_class_that_another_tab_removed_changes_nothing(server, open_tab):
    url = server.url + server.upload(RESULTS)
    first_tab = open_tab(url)
    second_tab = open_tab(url)
    for tab in (first_tab, second_tab):
        tab.get_by_role("button", name="Class settings").click()
    first_tab.get_by_role("button", name="Remove this class").click()
    expect(second_tab.locator("#no-classes")).to_be_visible()
    second_tab.get_by_role("button", name="Remove this class").click()
    first_tab.get_by_role("button", name="Put back").click()
    expect(get_cell(second_tab, "HJ", "Ana Ruiz")).to_have_value("1.80")


def test_a_double_click_reads_an_edited_meet_again_once(own_server, open_tab):
    url = own_server.url + own_server.upload(RESULTS)
    tab = open_tab(url)
    enter_mark(tab, "HJ", "Ana Ruiz", "1.83")
    wait_until_saved(tab)
    tab.goto(f"{url}reading")
    posted_urls = []
    tab.on("request", lambda request: request.method == "POST" and posted_urls.append(request.url))
    with tab.expect_navigation():
        tab.locator("#read-again").evaluate("(button) => { button.click(); button.click(); }")
    assert posted_urls == [f"{url}reading"]
