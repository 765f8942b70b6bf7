"""The title of a meet is kept in each format, wherever it is above the results."""

import html
import re

import pytest
import xlsxwriter
from support import CLEAN_ROWS, CLEAN_TEXT, CLEAN_TOTALS, EVENTS, get_values_by_athlete

import heptascore

TITLE = "Lakeshore Spring Open"
FILE_TITLE = "Saved file"
EVENT_SHEETS = {
    event: [["Athlete", "Result"], *([row[0], row[column]] for row in CLEAN_ROWS[1:])]
    for column, event in enumerate(EVENTS, 1)
}
STANDINGS_ROWS = [["Athlete", "Total"], *map(list, CLEAN_TOTALS.items())]
ENTRY_ROWS = [["Athlete", "Club"], *([name, "Fenwick"] for name in CLEAN_TOTALS)]
FREE_TEXT = "".join(
    f"{place}. {name} {CLEAN_TOTALS[name]} ({', '.join(marks)})\n"
    for place, (name, *marks) in enumerate(CLEAN_ROWS[1:], 1)
)


def format_table(rows):
    return "<table>" + "".join("<tr>" + "".join(f"<td>{cell}" for cell in row) for row in rows) + "</table>"


TABLE = format_table(CLEAN_ROWS)
EVENT_TABLES = "".join(f"<h3>{event}</h3>{format_table(rows)}" for event, rows in EVENT_SHEETS.items())


@pytest.fixture
def read_title(cli, tmp_path):
    """Return a function that gives the title of the page that `score` writes for a file."""

    def read_page_title(path):
        page_path = tmp_path / "page.html"
        result = cli("score", path, "-o", page_path)
        assert result.exit_code == 0, result.stderr
        return html.unescape(re.search(r"<h1[^>]*>(.*?)</h1>", page_path.read_text("utf-8"))[1])

    return read_page_title


@pytest.fixture
def write_workbook(tmp_path):
    def write_sheets(rows_by_sheet):
        path = tmp_path / "saved-file.xlsx"
        with xlsxwriter.Workbook(path) as workbook:
            for name, rows in rows_by_sheet.items():
                sheet = workbook.add_worksheet(name)
                for row_index, row in enumerate(rows):
                    sheet.write_row(row_index, 0, row)
        return path

    return write_sheets


@pytest.mark.parametrize(
    "rows_by_sheet",
    [
        pytest.param({"U20": [[TITLE], *CLEAN_ROWS], "U23": CLEAN_ROWS}, id="first class only"),
        pytest.param(
            {"A": [[TITLE], ["U20 Women"], *CLEAN_ROWS], "B": [[TITLE], ["U23 Women"], *CLEAN_ROWS]}, id="class labels"
        ),
        pytest.param({"Entries": [[TITLE], *ENTRY_ROWS], **EVENT_SHEETS}, id="entries"),
        pytest.param({"Standings": [[TITLE], *STANDINGS_ROWS], **EVENT_SHEETS}, id="standings"),
    ],
)
def test_first_row_of_a_workbook_is_its_title(read_title, write_workbook, rows_by_sheet):
    assert read_title(write_workbook(rows_by_sheet)) == TITLE


@pytest.mark.parametrize(
    "rows_by_sheet",
    [
        pytest.param({"May": [[TITLE], *CLEAN_ROWS], "June": CLEAN_ROWS}, id="untitled meet"),
        pytest.param({"U20": [[TITLE], *CLEAN_ROWS], "U23": [["Harbour Games"], *CLEAN_ROWS]}, id="other meet"),
        pytest.param({"A": [["U20 Women"], *CLEAN_ROWS], "U23": CLEAN_ROWS}, id="class label"),
        pytest.param({"Officials": [["Duty rota"], *ENTRY_ROWS], "Results": CLEAN_ROWS}, id="other list"),
    ],
)
def test_title_of_one_sheet_is_not_given_to_unrelated_sheets(read_title, write_workbook, rows_by_sheet):
    assert read_title(write_workbook(rows_by_sheet)) == FILE_TITLE


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(f"<p>{TITLE}</p>{TABLE}", id="paragraph"),
        pytest.param(f"\ufeff<!doctype html><meta charset=utf-8><span><b>{TITLE}</b></span>{TABLE}", id="clipboard"),
        pytest.param(f"{TITLE}<br>14 June\n{TABLE}", id="no tag"),
        pytest.param(f"<div><a href=/>Home</a> | <a href=/n>News</a></div><p>{TITLE}</p>{TABLE}", id="links"),
        pytest.param(f"<p>{TITLE}</p>{EVENT_TABLES}", id="event tables"),
        pytest.param(f"<p>{TITLE}</p><p>U20</p>{TABLE}<p>U23</p>{TABLE}", id="class lines"),
        pytest.param(f"<h2>{TITLE}</h2><h3>U20</h3>{TABLE}<h3>U23</h3>{TABLE}", id="class headings"),
        pytest.param(f"<h1>{TITLE}</h1><pre>{CLEAN_TEXT}</pre>", id="preformatted"),
        pytest.param(f"<h1>Athletics news</h1><pre>{TITLE}\n{CLEAN_TEXT}</pre>", id="title in preformatted"),
        pytest.param(f"<p>Welcome</p><h2>{TITLE}</h2>{TABLE}", id="line above heading"),
        pytest.param(f"{TITLE}\n\nWomen's Heptathlon\n{FREE_TEXT}", id="free text"),
    ],
)
def test_line_above_the_results_is_the_title(read_title, write_file, text):
    assert read_title(write_file(text, "saved-file.html")) == TITLE


@pytest.mark.parametrize(
    "text",
    [
        pytest.param("<p>Queries to kim@example.org</p>", id="email address"),
        pytest.param("<p>Call Kim on 01632 960123</p>", id="phone number"),
        pytest.param("<p>Results of the games, held on June 4.</p>", id="sentence"),
        pytest.param("<p hidden>Draft</p>", id="hidden"),
        pytest.param("<nav>Home</nav>", id="navigation"),
        pytest.param("<ul><li>Home<li>News<li>Clubs<li>Shop<li>Contact</ul>", id="menu"),
    ],
)
def test_other_text_above_a_table_is_not_a_title(read_title, write_file, text):
    assert read_title(write_file(text + TABLE, "saved-file.html")) == FILE_TITLE


def test_line_above_each_table_names_its_group(write_file):
    path = write_file(f"<p>U20 Women</p>{TABLE}<p>U23 Women</p>{TABLE}", "page.html")
    assert get_values_by_athlete(heptascore.score(path, where={"group": "U23 Women"})) == CLEAN_TOTALS
