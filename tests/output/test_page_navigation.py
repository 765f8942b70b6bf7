"""Finding an athlete or a competition in a page: by chart, by search and by menu."""

import pytest
from support import CASES_DIRECTORY, CLEAN_TEXT, SEOUL, format_with_column

SECTIONS_FILE = CASES_DIRECTORY / "meets" / "section-labels.csv"
# For each dot of a chart, its athlete's row number and its position in the viewport.
DOTS_SCRIPT = """figure => [...figure.querySelectorAll("[data-who]")]
    .filter(region => region.getTotalLength() === 0)
    .map(region => [region.dataset.who, region.points[0].matrixTransform(region.getScreenCTM())])
    .map(([rowNumber, {x, y}]) => [rowNumber, x, y])"""


def get_selected_row_number(tab):
    return tab.evaluate("document.querySelector('tr.selected')?.dataset.who")


def test_chart_click_selects_the_nearest_dot_or_label(open_page):
    tab = open_page("report", SEOUL, "--resamples", 50)
    tab.add_style_tag(content="#explanation { display: none; }")
    for chart_name in ("scatter", "biplot"):
        figure = tab.locator(f"#chart-{chart_name}")
        figure.scroll_into_view_if_needed()
        dots = figure.evaluate(DOTS_SCRIPT)
        assert len(dots) == 25
        for row_number, dot_x, dot_y in dots:
            tab.mouse.click(dot_x, dot_y)
            assert get_selected_row_number(tab) == row_number
        figure.get_by_text("Joyner-Kersee").click(force=True)
        assert tab.locator("tr.selected > th").first.inner_text() == "Joyner-Kersee (USA)"
        tab.get_by_role("searchbox").fill("nobody")


def test_click_on_a_name_in_the_gap_chart_selects_her(open_page):
    tab = open_page("score", SEOUL, "--running")
    for name in ("John", "Behmer", "Joyner-Kersee"):
        tab.locator("figure").get_by_text(name).click(force=True)
        assert tab.locator("tr.selected > th").inner_text().startswith(name)


def test_search_ignores_hyphens_and_apostrophes(open_page, write_file):
    tab = open_page("score", write_file(CLEAN_TEXT.replace("Ana Ruiz", "Kat Johnson-Thompson")))
    for query, expected_name in [
        ("johnson thompson", "Kat Johnson-Thompson"),
        ("johnsonthompson", "Kat Johnson-Thompson"),
        ("johnson–thompson", "Kat Johnson-Thompson"),
        ("mia-berg", "Mia Berg"),
        ("oneil", "Zoë O’Neil"),
    ]:
        tab.get_by_role("searchbox").fill(query)
        assert tab.locator("tr.selected > th").all_inner_texts() == [expected_name]


def test_search_finds_a_name_that_has_no_row(open_page, write_file):
    source = write_file(format_with_column("Club", ["North", "North", "South", "South"]))
    tab = open_page("score", source, "--teams", 2)
    tab.get_by_role("searchbox").fill("mia berg")
    tab.keyboard.press("Enter")
    assert "Mia Berg" in tab.inner_text("td.selected")
    tab = open_page("compare", SEOUL, "--top", 2, "--exclude", "Launa")
    tab.get_by_role("searchbox").fill("launa")
    assert "Launa" in tab.inner_text("#matches button")


@pytest.mark.parametrize(("command", "heading_selector"), [("report", "#group-2 h2"), ("score", "caption >> nth=1")])
def test_group_menu_goes_to_the_heading_by_keyboard_and_by_pointer(open_page, command, heading_selector):
    tab = open_page(command, SECTIONS_FILE)
    tab.add_style_tag(content="footer { height: 100vh; }")
    menu = tab.get_by_role("combobox")
    heading = tab.locator(heading_selector)
    menu.focus()
    for _ in range(2):
        tab.keyboard.press("ArrowDown")
    assert menu.evaluate("menu => [menu.selectedIndex, menu.matches(':focus'), scrollY]") == [2, True, 0]
    tab.keyboard.press("Enter")
    assert heading.evaluate("heading => heading.matches(':focus')")
    assert 0 <= heading.bounding_box()["y"] < 20
    tab.evaluate("scrollTo(0, 0)")
    menu.select_option(index=2)
    assert 0 <= heading.bounding_box()["y"] < 20
