from types import SimpleNamespace

import pytest
from support import ATHENS, SEOUL, generate_field
from wcwidth import wcswidth

from heptascore.output.document import Document
from heptascore.output.markdown import render_markdown
from heptascore.output.table import Table, build_number_column, build_text_column
from heptascore.output.terminal import render_text


@pytest.mark.parametrize("format_name", ["table", "csv", "tsv", "json", "markdown", "latex", "html"])
@pytest.mark.parametrize("command", ["score", "compare", "check", "pca"])
def test_output_contains_no_terminal_control_sequence(cli, write_file, command, format_name):
    path = write_file(
        SEOUL.read_text("utf-8").replace("(BUL)", "\x1b]0;x\x07\x9b31m\u202e").replace("(PNG)", "\x1b[2J")
    )
    result = cli(command, path, "--format", format_name)
    assert result.stdout
    assert not set(result.stdout + result.stderr) & set("\x1b\x07\x9b\u202e")


def test_only_terminal_output_is_truncated_by_default(cli, write_file):
    path = write_file(generate_field(60, 0).to_csv(index=False))
    assert "first 50 of 60" in cli("compare", path).stdout
    assert "Showing" not in cli("compare", path, "--top", 0).stdout
    assert cli("compare", path, "--format", "csv").stdout.count("\n") == 61
    assert len(cli("compare", path, "--format", "json", "--top", 3).json["athletes"]) == 3


@pytest.mark.parametrize(
    "command", [["score"], ["score", "--running"], ["compare"], ["check"], ["stability"], ["pca"], ["explain", "Clay"]]
)
def test_terminal_output_fits_100_columns(cli, write_file, command):
    text = ATHENS.read_text("utf-8").replace("Clay", "Clay with a name so long that it must wrap")
    stdout = cli(command[0], write_file(text.replace("Karpov", "卡尔波夫")), *command[1:]).stdout
    assert 40 < max(map(wcswidth, stdout.splitlines())) <= 100


def build_table(names, marks=None):
    marks = marks or ["1.80"] * len(names)
    return Table(
        "Results",
        [build_text_column("athlete", "Athlete", names), build_text_column("HJ", "HJ", marks, is_right_aligned=True)],
    )


def format_terminal_lines(table):
    return render_text([table]).splitlines()[2:]


def format_markdown_lines(table):
    header = SimpleNamespace(title="Meet", summary="", footer="")
    return b"".join(render_markdown(Document(header, [table]))).decode().splitlines()[4:]


def test_terminal_table_has_sub_lines_and_two_line_headings():
    athletes = build_text_column("athlete", "Athlete", ["Ana Ruiz", "李娜"]).with_subcolumns(
        build_text_column("club", "Club", ["Leeds", ""])
    )
    table = Table("Results", [athletes, build_number_column("points", "HJ points", [978, 1054])])
    assert format_terminal_lines(table) == [
        "              HJ",
        "Athlete   points",
        "--------  ------",
        "Ana Ruiz     978",
        "Leeds",
        "李娜        1054",
    ]


def test_markdown_table_is_aligned():
    assert format_markdown_lines(build_table(["Ana Ruiz", "李娜"], ["1.80", "NM"])) == [
        "| Athlete   |   HJ |",
        "|:----------|-----:|",
        "| Ana Ruiz  | 1.80 |",
        "| 李娜      |   NM |",
    ]


@pytest.mark.parametrize("name", ["007", "1e5", "1,000", "nan", "True", "False", "None", "---"])
def test_names_and_marks_are_not_parsed(name):
    table = build_table([name], ["13.10"])
    assert format_terminal_lines(table)[2].split() == [name, "13.10"]
    assert format_markdown_lines(table)[2].split() == ["|", name, "|", "13.10", "|"]


def test_wrapped_column_does_not_parse_names():
    assert format_terminal_lines(build_table(["False", "word " * 40]))[2].split() == ["False", "1.80"]


@pytest.mark.parametrize(("name", "expected"), [("\x01", "�"), ("\x1b[31mA", "�[31mA"), ("A\nB", "A�B")])
def test_tabulate_receives_no_control_characters(name, expected):
    assert format_terminal_lines(build_table([name]))[2:] == [f"{expected:7}  1.80"]
    assert len(format_markdown_lines(build_table([name]))) == 3


@pytest.mark.parametrize("name", ["李" * 90 + "a" * 90, "🏆" * 120, "e\u0301" * 200, "👩\u200d👩\u200d👧" * 80])
def test_wide_and_combining_characters_wrap_within_100_columns(name):
    lines = format_terminal_lines(build_table([name]))
    assert max(map(wcswidth, lines)) == wcswidth(lines[2]) == 100
    assert "".join(line.split()[0] for line in lines[2:]) == name
    assert max(map(wcswidth, render_text([name]).splitlines())) == 100


def test_long_text_heading_wraps():
    lines = format_terminal_lines(Table("Results", [build_text_column("note", "word " * 40, ["a"])]))
    assert max(map(len, lines)) <= 100


def test_table_without_rows_has_headings():
    assert format_terminal_lines(build_table([])) == ["Athlete  HJ", "-------  --"]
    assert format_markdown_lines(build_table([]))[0].split() == ["|", "Athlete", "|", "HJ", "|"]


def test_batches_form_one_table():
    names = [*map(str, range(4_500)), "The longest name"]
    assert format_terminal_lines(build_table(names))[2:] == [f"{name:16}  1.80" for name in names]
    assert [line.split("|")[1].strip() for line in format_markdown_lines(build_table(names))[2:]] == names


def test_long_markdown_cell_does_not_pad_other_rows():
    assert format_markdown_lines(build_table(["x" * 5_000, "Ana"]))[3] == "| Ana | 1.80 |"
