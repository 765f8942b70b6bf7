"""The views of a meet in a browser, and its downloads, which must equal the command line's exports."""

import io

import openpyxl
import pypdf
import pytest
from playwright.sync_api import expect
from sheet_support import enter_mark, open_view, wait_until_saved
from support import CLEAN_TEXT, SEOUL, generate_field

ENTRY_LIST = "athlete,100mH,HJ,SP,200m,LJ,JT,800m\nAna Ruiz,13.60,,,,,,\n"
TWO_CLASSES = (
    f"Senior Women\n{CLEAN_TEXT}U18 Boys\nathlete,100m,LJ,SP,400m,110mH,HJ,JT,1000m\nTom Lee,11.52,7.22,,,,,,\n"
)


@pytest.fixture(scope="module")
def seoul_path(server):
    return server.upload(SEOUL.read_bytes(), SEOUL.name)


def read_cell_values(content):
    return {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(io.BytesIO(content))}


def test_the_standings_tell_who_led_and_have_no_statistics(server, open_tab, seoul_path):
    tab = open_tab(server.url + seoul_path)
    open_view(tab, "Standings")
    expect(tab.locator("tbody tr").first).to_contain_text("7291")
    expect(tab.get_by_role("region", name="Who led")).to_contain_text("Joyner-Kersee (USA) led")
    expect(tab.locator("figure svg")).to_be_visible()
    assert "PC" not in tab.locator("main").inner_text()


def test_both_rankings_have_their_agreement_charts_and_a_choice_of_method(server, open_tab, seoul_path):
    tab = open_tab(f"{server.url}{seoul_path}rankings")
    expect(tab.locator("#rankings")).to_contain_text("0.9949")
    expect(tab.locator("#chart-slope svg")).to_be_visible()
    tab.get_by_role("link", name="Equal weights").click()
    expect(tab.locator("#method")).to_contain_text("same weight to each of their standardised marks")


def test_an_athletes_card_is_chosen_by_name(server, open_tab, seoul_path):
    tab = open_tab(f"{server.url}{seoul_path}athlete")
    tab.get_by_label("Athlete").select_option(label="John (GDR)")
    tab.get_by_role("button", name="Show").click()
    expect(tab.locator("main")).to_contain_text("John (GDR): 6897 points, 2nd")


def test_the_sheet_before_the_last_event_gives_the_mark_for_a_total(server, open_tab, seoul_path):
    tab = open_tab(f"{server.url}{seoul_path}last-event")
    tab.get_by_label("Total to reach").fill("7300")
    tab.keyboard.press("Enter")
    expect(tab.locator("tbody tr", has_text="Joyner-Kersee")).to_contain_text("2:07.90")
    tab.get_by_label("Leader's mark").fill("2:20.00")
    tab.keyboard.press("Enter")
    expect(tab.locator("main")).to_contain_text("against 2:20.00 by Joyner-Kersee")


def test_a_view_keeps_the_class_and_explains_why_it_is_empty(server, open_tab):
    tab = open_tab(server.url + server.upload(TWO_CLASSES))
    tab.get_by_role("tab", name="U18 Boys").click()
    for view_name, reason in (("Last event", "one event left"), ("Two rankings", "more athletes")):
        open_view(tab, view_name)
        expect(tab.locator("main")).to_contain_text(reason)
    open_view(tab, "Standings")
    expect(tab.locator("tbody tr").first).to_contain_text("Tom Lee")
    expect(tab.get_by_role("heading", level=1)).to_have_text("Results: U18 Boys")


def test_an_open_view_follows_the_edits_of_another_tab(server, open_tab):
    meet_url = server.url + server.upload(CLEAN_TEXT)
    view_tab = open_tab(f"{meet_url}standings")
    sheet_tab = open_tab(meet_url)
    enter_mark(sheet_tab, "HJ", "Ana Ruiz", "1.77")
    wait_until_saved(sheet_tab)
    expect(view_tab.locator("tbody tr").first).to_contain_text(str(6775 - 1251 + 941))


def test_a_download_in_the_browser_equals_the_export_of_the_original_file(server, open_tab, seoul_path, cli):
    tab = open_tab(f"{server.url}{seoul_path}downloads")
    form = tab.get_by_role("form", name="A table")
    form.get_by_label("Table").select_option("comparison")
    form.get_by_label("Format").select_option("csv")
    with tab.expect_download() as download:
        form.get_by_role("button").click()
    assert download.value.suggested_filename == "Seoul 1988 - comparison.csv"
    assert download.value.path().read_text("utf-8") == cli("export", SEOUL, "--format", "csv").stdout


def test_a_download_that_cannot_be_made_is_explained_on_the_page(server, open_tab):
    tab = open_tab(f"{server.url}{server.upload(ENTRY_LIST)}downloads")
    tab.get_by_role("button", name="Download the chart").click()
    expect(tab.locator("#download-error")).to_contain_text("event")


@pytest.mark.parametrize(
    ("query", "command_line"),
    [
        *(
            ({"table": "scores", "extension": extension}, "export --table scores")
            for extension in ("csv", "tsv", "json", "md", "tex", "txt", "html", "xlsx")
        ),
        ({"table": "comparison", "method": "equal", "extension": "json"}, "export --method equal"),
        ({"table": "events", "extension": "csv"}, "export --table events"),
        ({"table": "groups", "extension": "csv"}, "export --table groups"),
        ({"table": "running", "extension": "md"}, "score --running"),
        ({"table": "card", "athlete": 2, "extension": "txt"}, "score --athlete John"),
        ({"table": "last-event", "total": 6500, "extension": "csv"}, "need --after JT --total 6500"),
        ({"table": "check", "extension": "csv"}, "check"),
        ({"plot": "slope", "extension": "png"}, "report --plot slope"),
        ({"extension": "html"}, "report"),
    ],
)
def test_a_download_equals_the_commands_output(server, seoul_path, cli, tmp_path, query, command_line):
    output_path = tmp_path / f"out.{query['extension']}"
    command, *options = command_line.split()
    cli(command, server.get_meet_file(seoul_path), *options, "-o", output_path)
    content = server.get(f"{seoul_path}download", **query).body
    if query["extension"] == "xlsx":
        assert read_cell_values(content) == read_cell_values(output_path.read_bytes())
    else:
        assert content == output_path.read_bytes()


def test_one_class_is_downloaded_alone(server):
    response = server.get(f"{server.upload(TWO_CLASSES)}download", table="scores", group="U18 Boys", extension="json")
    assert [row["athlete"] for row in response.json["athletes"]] == ["Tom Lee"]


def test_a_print_has_the_results_and_no_controls_or_path(server, open_tab, seoul_path):
    tab = open_tab(f"{server.url}{seoul_path}standings")
    tab.evaluate("() => { window.print = () => (document.title = 'printed'); }")
    tab.get_by_role("button", name="Print").click()
    expect(tab).to_have_title("printed")
    text = "".join(page.extract_text() for page in pypdf.PdfReader(io.BytesIO(tab.pdf())).pages)
    assert "7291" in text
    assert "Download" not in text
    assert server.data_directory.name not in text


def test_a_field_too_large_to_edit_opens_read_only(server, open_tab, cli, write_file):
    text = generate_field(501, seed=1).to_csv(index=False)
    meet_path = server.upload(text)
    tab = open_tab(server.url + meet_path)
    expect(tab.locator("#view")).to_contain_text("This meet is read-only. It has a field of 501")
    expect(tab.get_by_role("link", name="Sheet", exact=True)).to_have_count(0)
    assert server.post_json(f"{meet_path}changes", [{"keys": ["title"], "old": "Results", "new": "x"}]).status == 400
    expected_csv = cli("score", write_file(text), "--format", "csv").stdout
    assert server.get(f"{meet_path}download", table="scores", extension="csv").text == expected_csv
    assert cli("score", server.get_meet_file(meet_path), "--format", "csv").stdout == expected_csv


@pytest.mark.parametrize("page_name", ["", "standings", "athlete", "last-event", "downloads", "reading", "../.."])
def test_a_page_fits_a_tablet_and_labels_its_controls(server, open_tab, seoul_path, page_name):
    tab = open_tab(f"{server.url}{seoul_path}{page_name}")
    tab.set_viewport_size({"width": 768, "height": 1024})
    tab.wait_for_load_state("networkidle")
    assert tab.evaluate("document.documentElement.scrollWidth") <= 768
    unlabelled_controls = tab.eval_on_selector_all(
        "input:not([type=hidden]), select, textarea",
        "(controls) => controls.filter((each) => !each.labels.length && !each.ariaLabel).map((each) => each.outerHTML)",
    )
    assert unlabelled_controls == []
