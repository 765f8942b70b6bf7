"""Thresholds in the reading of a general table for a PCA."""

import io

import pytest
from support import format_rows
from threshold_support import HEADER, append_column, format_html_table, generate_rows, generate_word

import heptascore


def generate_numbers(row_count, headings=("length", "width")):
    """Return `headings`, and rows of as many decimal numbers."""
    return [list(headings), *(row[1 : len(headings) + 1] for row in generate_rows(row_count))]


def describe_fit(content):
    """Return the error message for `content`, which is text or rows; or else its variables, size and first label."""
    text = content if isinstance(content, str) else format_rows(content)
    try:
        fit = heptascore.fit_pca(io.StringIO(text))
        labels = fit.scores.index
    except heptascore.HeptascoreError as error:
        return f"Error: {error}"
    return f"Variables: {', '.join(fit.loadings.index)}. Fitted {len(labels)} rows. First label: {labels[0]}."


@pytest.mark.parametrize(("distinct_count", "expected"), [(501, "First label: Kakaka."), (500, "First label: 1.")])
def test_labels_are_distinct_in_most_of_the_first_1000_rows(distinct_count, expected):
    labels = [generate_word(index % distinct_count) for index in range(1100)]
    assert expected in describe_fit(append_column(generate_numbers(1100), "site", labels))


@pytest.mark.parametrize(("third_label", "expected"), [("Elm", "First label: Oak."), ("3.5", "is not a number")])
def test_unnamed_labels_are_at_most_half_numbers(third_label, expected):
    assert expected in describe_fit(append_column(generate_numbers(4), "", ["Oak", "1.5", third_label, "2.5"]))


@pytest.mark.parametrize(("third_value", "expected"), [("Elm", "Variables: length, width."), ("3.5", "not a number")])
def test_variable_has_mostly_numbers(third_value, expected):
    assert expected in describe_fit(append_column(generate_numbers(4), "depth", ["Oak", "1.5", third_value, "2.5"]))


@pytest.mark.parametrize(("third_heading", "expected"), [("depth", "Fitted 6 rows."), ("", "has no header row")])
def test_header_fills_over_half_the_columns(third_heading, expected):
    assert expected in describe_fit(generate_numbers(6, ["length", "width", third_heading, ""]))


@pytest.mark.parametrize(("body_row_number", "expected"), [(5, "Error:"), (6, "Variables: length, width.")])
def test_second_table_is_a_candidate_with_numbers_within_5_rows(body_row_number, expected):
    other_rows = [["low", "high"], *[["NA", ""]] * (body_row_number - 1), ["1.5", "2.5"]]
    page = format_html_table(generate_numbers(6), "Sizes") + format_html_table(other_rows, "Limits")
    assert expected in describe_fit(page)


@pytest.mark.parametrize(
    ("event_count", "expected"), [(3, "Variables: 100mH, HJ, SP, pulse."), (4, "Variables: 100mH, HJ, SP, 200m.")]
)
def test_competition_has_at_least_4_events(event_count, expected):
    rows = [row[: event_count + 1] for row in [HEADER, *generate_rows(8)]]
    assert expected in describe_fit(append_column(rows, "pulse", range(50, 58)))


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["Energy", "Retail", "Mining", "Sum", "Mean", "Median"], "Fitted 3 rows."),
        (["Energy", "Retail", "Media", "Mining", "Health", "Travel"], "Fitted 6 rows."),
    ],
)
def test_summary_label_counts_within_the_last_3_rows(labels, expected):
    # "Media" is also Spanish for mean.
    rows = [[label, *row] for label, row in zip(["sector", *labels], generate_numbers(6), strict=True)]
    assert expected in describe_fit(rows)


@pytest.mark.parametrize(("second_column", "expected"), [(range(4), "Fitted 4 rows."), ("wxyz", "at least 2 numeric")])
def test_table_has_at_least_2_variables(second_column, expected):
    assert expected in describe_fit(append_column(generate_numbers(4, ["length"]), "width", second_column))


@pytest.mark.parametrize(("event_count", "expected"), [(2, "Variables: 100mH, HJ."), (1, "at least 2 events")])
def test_competition_has_marks_in_at_least_2_events(event_count, expected):
    assert expected in describe_fit([HEADER, *(row[: event_count + 1] for row in generate_rows(6))])


@pytest.mark.parametrize(
    ("text", "expected"),
    [("p,q,r\n4,1,2\n1,5,1\n2,1,6\n", "it was fitted to a matrix"), ("p,q\n4,1\n1,5\n", "Fitted 2 rows.")],
)
def test_unlabelled_matrix_has_at_least_3_rows(text, expected):
    assert expected in describe_fit(text)
