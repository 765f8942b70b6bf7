"""An error for ambiguous input names its evidence, and the option in its hint gives the correct result."""

import re
import shlex

import pytest
from inference_support import (
    AMBIGUOUS_DECATHLON_TEXT,
    LONG_ROWS,
    LONG_TEXT,
    MISREAD_DIRECTORY,
    append_recorded_total,
    format_long_with_column,
    get_placed_totals,
)
from support import CLEAN_ROWS, CLEAN_TEXT, CLEAN_TOTALS, EVENTS, format_rows, format_with_column

import heptascore
from heptascore import HeptascoreError

TOTALS = list(CLEAN_TOTALS.values())


def format_long_with_dates_months_apart():
    """Return `LONG_TEXT` with a date column whose month depends on the event."""
    rows = [[*LONG_ROWS[0], "Date"]]
    for event, *cells in LONG_ROWS[1:]:
        month = len(event) - 1
        rows.append([event, *cells, f"2026-{month:02d}-01"])
    return format_rows(rows)


def read_misread_case(name):
    return (MISREAD_DIRECTORY / name).read_text("utf-8")


@pytest.mark.parametrize(
    ("content", "expected_hint", "expected_totals"),
    [
        (CLEAN_TEXT.replace("SP", "Kula"), '--map "Kula=SP"', TOTALS),
        (LONG_TEXT.replace("JT,Mia", "Oszczep,Mia"), '--map "Oszczep=JT"', TOTALS),
        (format_with_column("Put again", ["14.10", "", "13.00", ""]), '--map "Put again=ignore"', TOTALS),
        (
            format_with_column("", ["15.10", "12.00", "13.00", "11.00"], column_index=4),
            '--map "column 5=ignore"',
            TOTALS,
        ),
        (format_with_column("HJ", ["1.80"] * 4), '--map "column 9=ignore"', TOTALS),
        (format_with_column("TJ", ["12.10"] * 4), '--map "TJ=ignore"', TOTALS),
        (format_with_column("100m", ["12.10"] * 4), "--contest heptathlon", TOTALS),
        (format_with_column("sex", "FMFF"), "--skip-invalid", TOTALS[:3]),
        ("Boys' School Sports\n" + CLEAN_TEXT, "--contest heptathlon", TOTALS),
        (format_with_column("total", [6700, 5000, 5900, 5300]), "--contest heptathlon", TOTALS),
        (append_recorded_total(format_rows(CLEAN_ROWS[:2]), 6716), "--hand-timed all", [6716]),
        (append_recorded_total(read_misread_case("masters-open-class.csv"), 5029), "--masters", [5029]),
        (read_misread_case("masters-pentathlon.csv"), "--masters", [3723, 3682]),
        (AMBIGUOUS_DECATHLON_TEXT, "--contest womens-decathlon", [9875]),
        (read_misread_case("athlete-above-header.csv"), "--skip-invalid", [5924]),
    ],
)
def test_hinted_option_gives_expected_totals(cli, write_file, content, expected_hint, expected_totals):
    path = write_file(content)
    failed_result = cli("score", path)
    assert failed_result.exit_code == 1
    assert expected_hint in failed_result.stderr

    result = cli("score", path, *shlex.split(expected_hint), "--format", "json")
    assert get_placed_totals(result) == expected_totals


@pytest.mark.parametrize(
    ("name", "options", "expected_totals"),
    [
        ("day-fractions.xlsx", ["--map", "1500m NF=1500m"], [8131, 8057, 7571, 7116]),
        ("constants-below-table.xlsx", ["--skip-invalid"], [8199, 8160, 7571, 7116]),
    ],
)
def test_hinted_option_gives_expected_workbook_totals(cli, name, options, expected_totals):
    result = cli("score", MISREAD_DIRECTORY / name, *options, "--format", "json")
    assert get_placed_totals(result) == expected_totals


def test_custom_contest_scores_event_missing_from_table(cli, write_file):
    contest_path = write_file(
        'table = "men"\nevents = ["100m", "LJ", "SP", "HJ", "400m", "100mH", "DT", "PV", "JT", "1500m"]\n'
        '[event.100mH]\nkind = "track"\na = 5.74352\nb = 28.5\nc = 1.92\n',
        "boys.toml",
    )
    result = cli("score", MISREAD_DIRECTORY / "men-with-100mH.csv", "--contest", contest_path, "--format", "json")
    assert get_placed_totals(result) == [7451]


@pytest.mark.parametrize(
    "name", ["youth-events.csv", "misspelt-event.csv", "childrens-triathlon.csv", "men-with-100mH.csv"]
)
@pytest.mark.parametrize("options", [[], ["--contest", "heptathlon"], ["--contest", "womens-decathlon"]])
def test_hint_never_maps_column_to_different_event(cli, name, options):
    result = cli("score", MISREAD_DIRECTORY / name, *options)
    assert result.exit_code == 1
    assert not re.search(r'--map "[^"]+=(?!ignore)', result.stderr)


@pytest.mark.parametrize(
    ("content", "expected_message"),
    [
        (CLEAN_TEXT + "Eva Lind 13.90 1.80 13.40 24.80 5.95 36.10 2:16.81\n", "row 6 holds marks"),
        (CLEAN_TEXT.replace("1.77", "1.71 1.74 1.77 x"), "not a distance"),
        (CLEAN_TEXT.replace("5.86", "5.86 807"), "not a distance"),
        (CLEAN_TEXT.replace("13.12", "13.12 (12.50 x 13.20)"), "not the best of its attempts"),
        (
            "Name,100mH,HJ,SP 1,SP 2,SP best\nMia,14.05,1.77,12.50,13.12,12.50\n",
            "row 2, Mia, SP best: .12.50. is not the best",
        ),
        (format_rows([["athlete", *(f"{code} PB" for code in EVENTS)], *CLEAN_ROWS[1:]]), "only bests"),
        (CLEAN_TEXT.replace("2:08.02", "0.0015"), "too few digits"),
        (format_with_column("Guest", ["", "maybe", "", ""]), "neither yes nor no"),
        (format_with_column("Pos", ["out", 3, 1, 2]), "is not a place"),
        ("Some races hand timed\n" + CLEAN_TEXT, 'hand_timed="all"'),
        (CLEAN_TEXT.replace("JT", "JT (yd)"), "not in seconds or metres"),
        (format_long_with_column("Meet", "Open", event="JT", default="Spring"), 'where="Meet=Spring"'),
        (format_long_with_dates_months_apart(), "is not the competition in her first row"),
        (format_long_with_column("Status", "Lane infringement", event="200m", athlete="Ana Ruiz"), "is not a status"),
    ],
)
def test_ambiguous_input_error_names_the_evidence(write_file, content, expected_message):
    with pytest.raises(HeptascoreError, match=expected_message):
        heptascore.score(write_file(content))
