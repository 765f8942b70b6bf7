"""Each way to start a meet, in a browser."""

import re

from playwright.sync_api import expect
from sheet_support import expect_totals, get_cell, paste_clipboard
from support import CLEAN, CLEAN_ROWS, CLEAN_TEXT, CLEAN_TOTALS


def test_a_dropped_file_is_scored(server, open_tab):
    tab = open_tab(server.url)
    transfer = tab.evaluate_handle(
        """(text) => {
          const transfer = new DataTransfer();
          transfer.items.add(new File([text], "spring_open.csv"));
          return transfer;
        }""",
        CLEAN_TEXT,
    )
    tab.dispatch_event("h1", "drop", {"dataTransfer": transfer})
    expect_totals(tab, CLEAN_TOTALS)
    expect(tab.get_by_role("heading", level=1)).to_have_text("Spring open")


def test_a_chosen_file_is_scored_and_listed_afterwards(server, open_tab):
    tab = open_tab(server.url)
    with tab.expect_file_chooser() as chooser:
        tab.get_by_role("button", name="Choose a file").click()
    chooser.value.set_files({"name": "listed.csv", "mimeType": "text/csv", "buffer": CLEAN.read_bytes()})
    expect_totals(tab, CLEAN_TOTALS)
    tab.get_by_role("link", name="All meets").click()
    expect(tab.locator("#data-directory")).to_have_text(str(server.data_directory))
    tab.get_by_role("link", name="Listed").click()
    expect_totals(tab, CLEAN_TOTALS)


def test_pasted_text_is_scored(server, open_tab):
    tab = open_tab(server.url)
    tab.get_by_label("A table from a spreadsheet").click()
    paste_clipboard(tab, "1. Ana Ruiz (ESP) 6775 (13.60, 2.01, 14.80, 24.10, 6.20, 45.00, 2:08.02)\n")
    tab.get_by_role("button", name="Score the pasted results").click()
    expect_totals(tab, {"Ana Ruiz": 6775})


def test_the_clipboards_html_is_preferred_to_its_text(server, open_tab):
    rows = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in CLEAN_ROWS)
    tab = open_tab(server.url)
    paste_clipboard(tab, "the cells run together", f'<meta charset="windows-1252"><table>{rows}</table>')
    tab.get_by_role("button", name="Score the pasted results").click()
    expect_totals(tab, CLEAN_TOTALS)


def test_a_sample_is_scored(server, open_tab):
    tab = open_tab(server.url)
    tab.get_by_role("button", name="Seoul 1988").click()
    expect_totals(tab, {"Joyner-Kersee (USA)": 7291})


def test_an_empty_sheet_has_the_pasted_names_and_the_contests_events(server, open_tab):
    tab = open_tab(server.url)
    tab.get_by_label("Name of the meet").fill("Club night")
    tab.get_by_label("Contest").select_option("indoor-pentathlon")
    tab.get_by_label("Athletes, one on each line").fill("7\tBerg, Mia\tYork\n\nEva Lind\n")
    tab.get_by_role("button", name="Create the sheet").click()
    headings = ["Row", "Athlete", "Club", "Bib", "60mH", "HJ", "SP", "LJ", "800m", "", "Total", "Place"]
    expect(tab.locator("#grid thead th")).to_have_text(headings)
    expect(get_cell(tab, "Club", "Berg, Mia")).to_have_value("York")
    expect(get_cell(tab, "Bib", "Berg, Mia")).to_have_value("7")
    expect(get_cell(tab, "Athlete", "Eva Lind")).to_be_visible()
    expect(tab.locator("#sheet-error")).to_be_empty()


def test_a_file_that_is_no_table_is_explained_and_not_kept(server, open_tab):
    tab = open_tab(server.url)
    tab.locator("#file").set_input_files({"name": "photo.png", "mimeType": "image/png", "buffer": b"\x89PNG\r\n\x1a\n"})
    expect(tab.locator("#error")).to_contain_text(re.compile("photo.png is"))
    assert list(server.data_directory.glob("photo-*")) == []


def test_a_removed_meet_leaves_the_list_and_keeps_its_files(server, open_tab):
    meet_file = server.get_meet_file(server.upload(CLEAN_TEXT, "obsolete.csv"))
    tab = open_tab(server.url)
    tab.on("dialog", lambda dialog: dialog.accept())
    tab.get_by_role("button", name="Remove Obsolete").click()
    expect(tab.get_by_role("link", name="Obsolete")).to_have_count(0)
    assert (server.data_directory / "removed" / meet_file.parent.name / "imported.csv").read_text("utf-8") == CLEAN_TEXT
