"""Invalid files, unwritable outputs and interruptions exit cleanly, and leave earlier output intact."""

import os
import random
import signal
import subprocess
import sys
import zipfile
from pathlib import Path
from unittest.mock import Mock

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest
import xlsxwriter
from support import CASES_DIRECTORY, CLEAN, FILES_DIRECTORY, SEOUL, generate_field

import heptascore
from heptascore import HeptascoreError, limits
from heptascore.cli import main
from heptascore.cli.progress import DelayedProgressBar
from heptascore.output import writers

COMMAND = [sys.executable, "-m", "heptascore"]
WORKBOOK = (FILES_DIRECTORY / "excel-times.xlsx").read_bytes()
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")
INVALID_FILES = {
    "empty": b"",
    "blank": b" \n\n",
    "only separators": b",,,\n,,,\n",
    "one argument": b"hello",
    "binary": random.Random(0).randbytes(4000),
    "zeros": bytes(1000),
    "truncated workbook": WORKBOOK[:2000],
    "scrambled workbook": WORKBOOK[:1500] + bytes(1500) + WORKBOOK[3000:],
    "truncated xls": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600),
    "truncated parquet": b"PAR1" + bytes(100),
    "truncated JSON": b'[{"athlete": "A", ',
    "deep JSON": b"[" * 100_000,
    "JSON without rows": b'{"a": 1}',
    "huge JSON number": b'[{"a": ' + b"9" * 5000 + b"}]",
    "web page": b"<!DOCTYPE html><table></table>",
    "one long line": b"a,b\n" + b"x" * 3_000_000 + b"\n",
}


@pytest.mark.parametrize("command", ["score", "check", "pca"])
@pytest.mark.parametrize("case_name", INVALID_FILES)
def test_an_invalid_file_gets_one_clear_error(cli, write_file, case_name, command):
    result = cli(command, write_file(INVALID_FILES[case_name]))
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.startswith("Error: ")
    assert "results.csv" in result.stderr


@pytest.mark.parametrize("name", ["clean.csv", "long.csv", "german-excel.csv", "unicode-text.txt", "excel-times.xlsx"])
def test_damaged_bytes_give_a_result_or_a_handled_error(cli, write_file, name):
    generator = random.Random(1)
    original = (FILES_DIRECTORY / name).read_bytes()
    for _ in range(40):
        data = bytearray(original)
        for _ in range(generator.randint(1, 6)):
            offset = generator.randrange(len(data))
            data[offset : offset + generator.choice([0, 1, 9])] = generator.choice(
                [b"", b",", b'"', b"\n", b" ", b"9", b"\xff"]
            )
        assert cli(generator.choice(["compare", "check", "pca"]), write_file(bytes(data))).exit_code in (0, 1)


def test_invalid_paths(cli, tmp_path):
    assert "is a directory" in cli("score", tmp_path).stderr
    assert "No such file" in cli("score", tmp_path / "none.csv").stderr
    assert "Cannot write" in cli("export", CLEAN, "-o", tmp_path / "none" / "out.csv").stderr
    (tmp_path / "out.csv").mkdir()
    assert "is a directory" in cli("export", CLEAN, "-o", tmp_path / "out.csv", "--force").stderr


@pytest.mark.parametrize(
    "arguments",
    [
        "score",
        "score F --format doc",
        "score F --where x",
        "score F --set x",
        "score F --top -1",
        "score F --format xlsx",
        "export F",
        "export F --format csv -o a.xlsx",
        "export F -o a.doc",
        "compare F --method x",
        "pca F --plot scree",
        "pca F --table x",
        "pca F --variance 90",
        "report F -o a.csv",
        "stability F --resamples 1",
        "need F --athlete John --total 1 --beat Launa",
    ],
)
def test_a_usage_error_exits_with_2(cli, arguments):
    assert cli(*(SEOUL if argument == "F" else argument for argument in arguments.split())).exit_code == 2


@pytest.mark.parametrize(("limit", "unit"), [("MAX_ROWS", "rows"), ("MAX_COLUMNS", "columns"), ("MAX_CELLS", "cells")])
def test_limits_on_shape(monkeypatch, limit, unit):
    monkeypatch.setattr(limits, limit, 3)
    for source in (CLEAN, FILES_DIRECTORY / "excel-times.xlsx", pd.read_csv(CLEAN)):
        with pytest.raises(HeptascoreError, match=f"limit of 3 {unit}"):
            heptascore.score(source)


def test_limits_on_size(tmp_path, monkeypatch):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(HeptascoreError, match="250,000,000 bytes"):
        heptascore.score(tmp_path / "huge.csv")
    with pytest.raises(HeptascoreError, match="resamples=500000 or fewer"):
        heptascore.stability(generate_field(200, 0), resamples=1_000_000)
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(tmp_path / "sparse.xlsx")
    with pytest.raises(HeptascoreError, match="cells"):
        heptascore.score(tmp_path / "sparse.xlsx")
    with zipfile.ZipFile(tmp_path / "bomb.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(100_000))
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 50_000)
    with pytest.raises(HeptascoreError, match="unpacked"):
        heptascore.score(tmp_path / "bomb.xlsx")


@posix_only
@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_a_full_disk_leaves_the_old_file(write_file, tmp_path, name):
    import resource

    output_path = write_file("old content", name)
    result = subprocess.run(
        [*COMMAND, "export", SEOUL, "-o", output_path, "--force"],
        capture_output=True,
        text=True,
        env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500)),
    )
    assert (result.returncode, result.stderr) == (1, f"Error: Cannot write {output_path}: File too large.\n")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "old content"}


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_full_standard_output():
    with Path("/dev/full").open("w") as full:
        result = subprocess.run([*COMMAND, "score", CLEAN], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, result.stderr) == (1, "Error: Cannot write the output: No space left on device.\n")


@posix_only
@pytest.mark.parametrize(
    ("interruption", "exit_code"),
    [("closed pipe", 0), (signal.SIGINT, 130), (signal.SIGTERM, 130), (getattr(signal, "SIGHUP", 1), 130)],
)
def test_an_interruption_prints_no_error(write_file, interruption, exit_code):
    command = [*COMMAND, "score", write_file(generate_field(5000, 0).to_csv()), "--format", "csv"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: [signal.signal(number, signal.SIG_DFL) for number in (signal.SIGINT, signal.SIGHUP)],
    ) as process:
        process.stdout.readline()
        if interruption == "closed pipe":
            process.stdout.close()
        else:
            process.send_signal(interruption)
            process.stdout.read()
        assert (process.stderr.read(), process.wait()) == (b"", exit_code)


def test_an_interrupted_export_leaves_the_old_file(monkeypatch, write_file, tmp_path):
    def render_until_interrupted(*_):
        yield b"place,"
        raise KeyboardInterrupt

    monkeypatch.setattr(writers, "render_delimited", render_until_interrupted)
    with pytest.raises(KeyboardInterrupt):
        heptascore.export(CLEAN, write_file("old content", "out.csv"), force=True)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"out.csv": "old content"}


@pytest.mark.parametrize("name", ["stray-cell.ods", "stray-cell.xlsx", "no-dimension.xlsx", "large-other-sheet.xlsx"])
def test_a_distant_cell_is_rejected_before_it_is_loaded(name):
    with pytest.raises(HeptascoreError, match="filled cells up to row"):
        heptascore.score(CASES_DIRECTORY / "other" / name)


def test_only_the_chosen_sheet_must_be_small():
    assert heptascore.score(CASES_DIRECTORY / "other" / "large-other-sheet.xlsx", sheet="Results")["total"][0] == 6775


@pytest.mark.parametrize("file_format", ["parquet", "nested parquet", "delta parquet", "xlsx"])
def test_one_long_text_that_repeats_is_measured_unpacked(tmp_path, file_format):
    path = tmp_path / "repeats"
    text = "x" * 30_000
    if file_format == "xlsx":
        with xlsxwriter.Workbook(path) as book:
            book.add_worksheet().write_column(0, 0, [text] * 10_000)
    elif file_format == "delta parquet":
        rows = pa.table({"athlete": pa.chunked_array([pa.array([text] * 100)] * 100)})
        pa.parquet.write_table(rows, path, use_dictionary=False, column_encoding="DELTA_BYTE_ARRAY")
    else:
        texts = pa.DictionaryArray.from_arrays([0] * 100_000, [text])
        column = pa.ListArray.from_arrays(range(100_001), texts) if "nested" in file_format else texts
        pa.parquet.write_table(pa.table({"athlete": column}), path, store_schema=False)
    with pytest.raises(HeptascoreError, match="bytes of text, unpacked"):
        heptascore.score(path)


@posix_only
@pytest.mark.parametrize(
    ("arguments", "exit_code", "stdout_prefix", "stderr_prefix"),
    [
        ("score - <&-", 1, "", "Error: standard input is empty"),
        ("score sample:seoul >&-", 1, "", "Error: Cannot write the output"),
        ("--help >&-", 1, "", "Error: Cannot write the output"),
        ("score sample:seoul -o a.csv <&- >&- 2>&- && cat a.csv", 0, "place,", ""),
        ("score sample:seoul --format csv 2>&-", 0, "place,", ""),
        ("score sample:seoul --format csv 2</dev/null", 0, "place,", ""),
    ],
)
def test_closed_streams(tmp_path, arguments, exit_code, stdout_prefix, stderr_prefix):
    result = subprocess.run(
        f"'{sys.executable}' -m heptascore {arguments}", shell=True, cwd=tmp_path, capture_output=True, text=True
    )
    assert result.returncode == exit_code
    assert result.stdout.startswith(stdout_prefix)
    assert result.stderr.startswith(stderr_prefix)
    assert bool(result.stderr) == bool(stderr_prefix)
    assert "Notice" not in result.stdout


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a file name")
@pytest.mark.parametrize("extension", ["txt", "json", "html", "tex", "md", "xlsx"])
def test_a_name_that_is_not_utf_8(cli, write_file, tmp_path, extension):
    invalid_name = os.fsdecode(b"K\xf6ln")
    path = write_file(CLEAN.read_bytes(), f"{invalid_name}.csv")
    output_arguments = ["-o", tmp_path / f"{invalid_name}.{extension}", "--force"]
    for arguments in (
        ["check"],
        ["score", SEOUL, "--title", invalid_name],
        ["score", "--where", f"athlete!={invalid_name}"],
    ):
        assert cli(*arguments, path, *output_arguments).exit_code == 0
    assert "fits no athlete" in cli("score", path, "--athlete", invalid_name).stderr


def test_an_output_file_that_is_held_open(monkeypatch, write_file):
    def deny_access(*_):
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(Path, "replace", deny_access)
    with pytest.raises(HeptascoreError, match="close it in Excel"):
        heptascore.export(CLEAN, write_file("old content", "out.xlsx"), force=True)


def test_brackets_in_a_name_are_no_wildcard_on_windows(monkeypatch):
    settings = {}
    monkeypatch.setattr(main, "app", settings.update)
    for name in ("signal", "gc"):
        monkeypatch.setattr(main, name, Mock())
    monkeypatch.setattr(os, "environ", {})
    main.main()
    assert settings["windows_expand_args"] is False


def test_the_command_line_clears_the_matplotlib_backend(monkeypatch):
    for name in ("app", "signal", "gc"):
        monkeypatch.setattr(main, name, Mock())
    monkeypatch.setattr(os, "environ", {"MPLBACKEND": "module://matplotlib_inline.backend_inline"})
    main.main()
    assert "MPLBACKEND" not in os.environ


def test_a_long_job_shows_its_progress_on_a_terminal(monkeypatch, capsys):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    bar = DelayedProgressBar(delay_seconds=0)
    bar.start()
    bar._timer.join()
    bar.update(0.4)
    bar.stop()
    assert "40%" in capsys.readouterr().err
