"""Helper functions for the tests that put one input on each side of a threshold of the reader.

These tests use literal numbers, so that a change to a constant fails them.
"""

import io
import random

from support import CLEAN_ROWS, format_rows

import heptascore

HEADER = CLEAN_ROWS[0]
# The rows of `CLEAN` in order of place, and their outcome.
ANA, MIA, IDA, ZOE = (CLEAN_ROWS[index] for index in (1, 3, 4, 2))
ATHLETE_ROWS = [ANA, MIA, IDA, ZOE]
CLEAN_OUTCOME = "Totals: 6775, 5924, 5347, 5036."

_SYLLABLES = ["ka", "lo", "ni", "ru", "ve", "zo", "fi", "gu", "ha", "ji"]
# In hundredths, for each event before the 800 m.
_MARK_RANGES = [(1350, 1550), (155, 180), (1100, 1400), (2450, 2650), (530, 610), (3300, 4500)]


def score_text(text, **options):
    return heptascore.score(io.StringIO(text), **options)


def describe_outcome(content, **options):
    """Return the error message for `content`, which is text or rows; or else its row count, totals and notices."""
    text = content if isinstance(content, str) else format_rows(content)
    try:
        scores = score_text(text, **options)
    except heptascore.HeptascoreError as error:
        return f"Error: {error}"
    totals = ", ".join(str(int(total)) for total in scores["total"].dropna())
    return " ".join([f"Scored {len(scores)} rows.", f"Totals: {totals}.", *scores.attrs["notices"]])


def append_column(rows, heading, values):
    """Return `rows`, of which the first is the header, with another column."""
    return [[*row, str(cell)] for row, cell in zip(rows, [heading, *values], strict=True)]


def generate_word(index):
    """Return a capitalized word that is unique to `index`, and is no keyword of the reader."""
    return "".join(_SYLLABLES[int(digit)] for digit in f"{index:03}").capitalize()


def generate_rows(athlete_count, given_name="Lena"):
    """Return rows under `HEADER`, with distinct names and seeded random marks."""
    generator = random.Random(1)
    rows = []
    for index in range(athlete_count):
        marks = [f"{generator.randint(*bounds) / 100:.2f}" for bounds in _MARK_RANGES]
        last_mark = f"2:{generator.randint(1000, 2500) / 100:.2f}"
        rows.append([f"{given_name} {generate_word(index)}", *marks, last_mark])
    return rows


def format_html_table(rows, caption=""):
    html_rows = "".join("<tr><td>" + "<td>".join(row) for row in rows)
    return f"<table><caption>{caption}</caption>{html_rows}</table>"
