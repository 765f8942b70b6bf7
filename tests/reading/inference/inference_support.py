"""Sample data and helper functions for the tests of what `reading` infers from a file."""

from support import CASES_DIRECTORY, FILES_DIRECTORY, format_rows

MISREAD_DIRECTORY = CASES_DIRECTORY / "misread"
# The marks of `CLEAN` in the long layout, with the columns event, athlete and mark.
LONG_TEXT = (FILES_DIRECTORY / "long.csv").read_text("utf-8")
LONG_ROWS = [line.split(",") for line in LONG_TEXT.splitlines()]
# The men's order of events with the women's hurdles. It scores 7451 on the men's table and 9875 on the women's.
AMBIGUOUS_DECATHLON_TEXT = (
    "athlete,100m,LJ,SP,HJ,400m,100mH,DT,PV,JT,1500m\n"
    "Tom Lee,11.20,6.80,13.50,1.95,50.10,14.90,40.00,4.40,55.00,4:40.00\n"
)
# The cells after the label in a row of reference marks, such as records.
REFERENCE_MARKS = ",13.21,1.88,15.02,23.71,6.41,49.80,2:08.90\n"


def append_recorded_total(csv_text, total):
    """Return `csv_text`, which has a header and one athlete, with a `total` column."""
    header, row = csv_text.splitlines()
    return f"{header},total\n{row},{total}\n"


def format_long_with_column(column_name, value, *, event=None, athlete=None, default=""):
    """Return `LONG_TEXT` with a column that has `value` in the rows of `event` and `athlete`, and `default` elsewhere.

    An `event` or `athlete` of None matches every row.
    """
    rows = [[*LONG_ROWS[0], column_name]]
    for row in LONG_ROWS[1:]:
        is_selected = event in (None, row[0]) and athlete in (None, row[1])
        rows.append([*row, value if is_selected else default])
    return format_rows(rows)


def get_placed_totals(cli_result):
    """Return the totals of the placed athletes from a `score --format json` run, which must have succeeded."""
    assert cli_result.exit_code == 0, cli_result.stderr
    return [row["total"] for row in cli_result.json["athletes"] if row["place"]]
