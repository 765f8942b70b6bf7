"""Sample data and builders for the tests of formatting, hidden content and tables in several parts."""

from support import CASES_DIRECTORY, CLEAN_ROWS, CLEAN_TOTALS, get_values_by_athlete

import heptascore

WRONG_RESULTS_DIRECTORY = CASES_DIRECTORY / "wrong-results"
HEADER, ANA, ZOE, MIA, IDA = CLEAN_ROWS
TOTALS_WITHOUT_ANA = {name: total for name, total in CLEAN_TOTALS.items() if name != "Ana Ruiz"}


def render_row(cells, row_attributes="", cell_template="<td>{}</td>"):
    """Return a `tr` element. A cell that starts with `<td` or `<th` is used as it is."""
    elements = (cell if cell.startswith(("<td", "<th")) else cell_template.format(cell) for cell in cells)
    return f"<tr {row_attributes}>{''.join(elements)}</tr>"


def render_table(*rows, header=HEADER):
    """Return a `table` element. Each row is a list of cells, or markup."""
    body = "".join(row if isinstance(row, str) else render_row(row) for row in rows)
    return f"<table>{render_row(header, cell_template='<th>{}</th>')}{body}</table>"


def render_page(body, head=""):
    return f"<!doctype html><html><head>{head}</head><body>{body}</body></html>"


def replace_cell(row, heading, text):
    return [text if each == heading else cell for each, cell in zip(HEADER, row, strict=True)]


def save_workbook(workbook, directory):
    path = directory / "results.xlsx"
    workbook.save(path)
    return path


def read_totals(path, **options):
    """Return the totals by athlete, and the notices as one string."""
    scores = heptascore.score(path, **options)
    return get_values_by_athlete(scores), " ".join(scores.attrs["notices"])
