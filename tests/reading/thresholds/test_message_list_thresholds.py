"""A message lists items up to a limit, and counts the others."""

import io
import re

import pytest
from support import format_rows
from threshold_support import ANA, ATHLETE_ROWS, HEADER, append_column, describe_outcome, generate_rows, generate_word

import heptascore

EVENTS_WITH_TABLES = "60m 100m 200m 400m 800m 1000m 1500m 60mH 100mH 110mH HJ PV LJ SP DT JT Hammer WeightThrow"


def generate_words(count):
    return list(map(generate_word, range(count)))


def build_meet_rows(meet_count):
    return append_column([HEADER, *generate_rows(meet_count)], "meet", generate_words(meet_count))


def list_competition_choices(count):
    with pytest.raises(heptascore.HeptascoreError, match="only one can be used") as error:
        heptascore.fit_pca(heptascore.read(io.StringIO(format_rows(build_meet_rows(count))), by="meet"))
    return str(error.value)


def list_group_names(count):
    return describe_outcome(build_meet_rows(count), by="meet", where="group=Leeds")


def list_skipped_rows(count):
    return describe_outcome([HEADER, *ATHLETE_ROWS, *([f"* {word}"] for word in generate_words(count))])


def list_contest_filters(count):
    rows = [["athlete", "event", "mark", "Tour"], ["Eva Lind", "100m", "12.10", "Sprints"]]
    for row, word in zip(generate_rows(count), generate_words(count), strict=True):
        rows += [[row[0], event, mark, word] for event, mark in zip(HEADER[1:], row[1:], strict=True)]
    return describe_outcome(rows)


def list_filters_for_missing_sex(count):
    meets = [f"{word} Heptathlon" for word in generate_words(count)]
    rows = append_column([HEADER, *generate_rows(count)], "meet", meets)
    return describe_outcome(append_column(rows, "sex", ["M", "", *["F"] * (count - 2)]))


def list_events(count):
    events = [*EVENTS_WITH_TABLES.split(), "75mH", "80mH", "TJ"][:count]
    return describe_outcome([["athlete", *events], ["Ana Ruiz", "7.80", "12.10", "24.10"]])


def list_unknown_event_labels(count):
    rows = [["Ana Ruiz", word, "13.60"] for word in generate_words(count)]
    return describe_outcome([["athlete", "event", "mark"], *rows])


def list_cells_without_header(count):
    return describe_outcome([ANA[:count]])


def list_headings_for_map(count):
    return describe_outcome([HEADER + generate_words(count - 8), ANA], map="Absent=ignore")


def list_headings_for_by(count):
    return describe_outcome([HEADER + generate_words(count - 8), ANA], by="Absent")


def list_incomplete_rows(count):
    rows = [["length", "width"], *(row[1:3] for row in generate_rows(5)), *[["1.5", "NA"]] * count]
    return " ".join(heptascore.fit_pca(io.StringIO(format_rows(rows))).notices)


@pytest.mark.parametrize(
    ("create_message", "limit"),
    [
        (list_competition_choices, 30),
        (list_group_names, 30),
        (list_skipped_rows, 12),
        (list_contest_filters, 6),
        (list_filters_for_missing_sex, 6),
        (list_events, 20),
        (list_unknown_event_labels, 4),
        (list_cells_without_header, 3),
        (list_headings_for_map, 20),
        (list_headings_for_by, 30),
        (list_incomplete_rows, 20),
    ],
)
def test_list_is_truncated_after_its_limit(create_message, limit):
    assert re.findall(r"\d+ more", create_message(limit)) == []
    assert re.findall(r"\d+ more", create_message(limit + 1)) == ["1 more"]


@pytest.mark.parametrize(("skipped_count", "has_overflow_notice"), [(30, False), (31, True)])
def test_30_skipped_groups_have_a_notice_each(skipped_count, has_overflow_notice):
    rows = append_column(build_meet_rows(skipped_count + 1), "sex", ["F", *["M"] * skipped_count])
    outcome = describe_outcome(rows, by="meet", skip_invalid=True)
    assert outcome.count("left out, because it cannot be read") == 30
    assert ("Also left out" in outcome) == has_overflow_notice
