"""The header of each published format: the title, the stage, filters and hypothetical results."""

import io
import re
import shutil
import subprocess

import openpyxl
import pandas as pd
import pypdf
import pytest
from support import ATHENS, CASES_DIRECTORY, CLEAN, CLEAN_TEXT, FILES_DIRECTORY, SEOUL, get_values_by_athlete

import heptascore

MASTERS = CASES_DIRECTORY / "other" / "masters.csv"


@pytest.fixture
def publish(cli, tmp_path):
    """Return a function that writes a command's output to a file with `extension`, and returns its text."""

    def publish(extension, *command):
        path = tmp_path / f"out.{extension}"
        assert cli(*command, "-o", path, "--force").exit_code == 0
        if extension == "xlsx":
            return " ".join(str(cell) for row in openpyxl.load_workbook(path).active.values for cell in row)
        text = re.sub(r"(?s)<(style|script)>.*?</\1>", "", path.read_text("utf-8"))
        return " ".join(text.replace("&quot;", '"').replace(r"\texttt{\char34}", '"').split())

    return publish


@pytest.mark.parametrize("extension", ["html", "txt", "md", "tex", "xlsx"])
def test_each_format_has_the_complete_header(publish, write_file, extension):
    source = write_file("Spring Cup\n" + MASTERS.read_text().replace("1.62", "high"))
    options = ["--masters", "--skip-invalid", "--where", "age<70", "--after", "LJ", "--set", "Bea:HJ=1.60"]
    text = publish(extension, "score", source, *options)
    header = text[: text.index("Cat")]
    for phrase in ("Spring Cup", "not the real result: Bea, HJ 1.60", "1 cell", "Provisional, after LJ", "age-graded"):
        assert phrase in header
    assert 'age is below "70"' in header
    assert "2001 edition" in text


@pytest.mark.parametrize(
    ("source", "title"),
    [
        (SEOUL, "Seoul 1988"),
        (CASES_DIRECTORY / "published" / "hytek-sections-unordered.txt", "Lakeshore Opener - 1/9/2015 to 1/10/2015"),
    ],
)
def test_title_comes_from_the_file_or_its_name(publish, source, title):
    assert f"<h1>{title}</h1>" in publish("html", "score", source)


def test_first_section_label_is_not_in_the_title_of_another_section(publish, write_file):
    source = write_file(f"Spring Cup\nSenior Women\n{CLEAN_TEXT}U20 Women\n{CLEAN_TEXT}")
    assert "<h1>Spring Cup</h1>" in publish("html", "score", source, "--where", "group=U20 Women")


def test_report_states_a_win_on_the_tie_break(publish, write_file):
    source = write_file(CLEAN_TEXT + "Eva Lind,13.60,2.01,14.80,24.10,6.20,45.52,2:08.72\n")
    assert heptascore.score(source)["total"][:2].tolist() == [6775, 6775]
    assert "on the tie-break" in publish("html", "report", source, "--tie-break")


def test_sheet_name_is_used_as_the_title(publish, tmp_path):
    pd.read_csv(CLEAN).to_excel(tmp_path / "book.xlsx", sheet_name="County Champs", index=False)
    assert "<h1>County Champs</h1>" in publish("html", "score", tmp_path / "book.xlsx")


@pytest.mark.parametrize("extension", ["html", "txt", "md", "tex"])
def test_age_is_published_only_on_request(publish, extension):
    matches = [
        re.search(r"age\W{0,3}(data>)?72", publish(extension, "score", MASTERS, *options))
        for options in ([], ["--keep", "age"], ["--masters"])
    ]
    assert list(map(bool, matches)) == [False, True, True]


def test_a_what_if_is_marked_in_its_cell(publish, tmp_path):
    assert "1.90 (1106, what-if)" in publish("md", "score", CLEAN, "--set", "Mia:HJ=1.90")
    publish("xlsx", "score", CLEAN, "--set", "Mia:HJ=1.90")
    cells = (cell for row in openpyxl.load_workbook(tmp_path / "out.xlsx").active for cell in row)
    assert [cell.value for cell in cells if cell.font.i] == [1.9]


def test_an_event_in_progress_shows_points_that_do_not_count(cli, write_file):
    result = cli("score", write_file("athlete,100mH,HJ\nAna,13.60,2.01\nEva,13.90,\nIda,14.42,"))
    assert re.search(r"Ana +13.60 +2.01 +1036\n +1036 +\(1251\)", result.stdout)


def test_python_export_omits_hints(tmp_path):
    heptascore.compare(SEOUL).export(tmp_path / "a.md", top=3)
    assert not re.search("top=|heptascore\\.", (tmp_path / "a.md").read_text("utf-8"))


@pytest.mark.parametrize("extension", ["html", "xlsx"])
def test_export_reads_back_whatever_its_title(publish, tmp_path, extension):
    publish(extension, "score", SEOUL, "--title", "Boys' Decathlon Club, hand timed")
    assert heptascore.score(tmp_path / f"out.{extension}")["total"].equals(heptascore.score(SEOUL)["total"])


@pytest.mark.parametrize(
    ("source", "engine", "expected_words"),
    [
        (
            CASES_DIRECTORY / "other" / "latex-names.csv",
            "lualatex",
            ["Łucja Bąk", "Nguyễn Thu", "Мария Белова", "2:08.02"],
        ),
        (ATHENS, "pdflatex", ["continued", "Uldal", "4:40.01"]),
        (FILES_DIRECTORY / "names-stay-text.csv", "pdflatex", ["=1+1", "100%"]),
        (CLEAN_TEXT.replace("Mia Berg", "Łucja Bąk"), "pdflatex", ["2:08.02"]),
    ],
    ids=["any letters", "long and wide", "symbols", "Polish"],
)
def test_latex_compiles_with_the_preamble_that_it_names(cli, write_file, tmp_path, source, engine, expected_words):
    if not shutil.which(engine):
        pytest.skip(f"no {engine} on the PATH, so the LaTeX was not compiled")
    fragment = cli("score", write_file(source) if isinstance(source, str) else source, "--format", "latex").stdout
    preamble = fragment.splitlines()[0].partition("Preamble: ")[2]
    assert bool(preamble) == ("ą" in fragment)
    write_file(f"\\documentclass{{article}}{preamble}\n\\begin{{document}}\n{fragment}\\end{{document}}", "a.tex")
    assert (
        subprocess.run([engine, "-interaction=batchmode", "a.tex"], cwd=tmp_path, capture_output=True).returncode == 0
    )
    assert not re.search("Overfull|Missing character", (tmp_path / "a.log").read_text(errors="replace"))
    text = " ".join(
        page.extract_text() for page in pypdf.PdfReader(io.BytesIO((tmp_path / "a.pdf").read_bytes())).pages
    )
    assert [word for word in expected_words if word not in text] == []


@pytest.mark.parametrize("extension", ["html", "xlsx"])
@pytest.mark.parametrize(
    "command", [["score", "--set", "John:HJ=1.95"], ["project", "--after", "LJ", "--bests", SEOUL]]
)
def test_hypothetical_result_reads_back_as_hypothetical(cli, publish, tmp_path, extension, command):
    publish(extension, command[0], SEOUL, *command[1:])
    result = cli("score", tmp_path / f"out.{extension}")
    assert result.exit_code or ("not the real result" in result.stdout and "Final" not in result.stdout)


def test_filter_description_omits_an_age(publish):
    assert "72" not in publish("txt", "score", MASTERS, "--where", "age=72").partition("Heptathlon")[0]


@pytest.mark.parametrize(
    ("command", "expected_content"),
    [
        (["score", SEOUL], "false"),
        (["score", SEOUL, "--title", "Fast, but not the real result"], "false"),
        (["score", SEOUL, "--set", "John:HJ=1.95"], "true"),
        (["score", SEOUL, CLEAN, "--set", "Mia:HJ=1.95"], "true"),
        (["project", SEOUL, "--after", "LJ", "--bests", SEOUL], "true"),
        (["report", CLEAN], "false"),
        (["report", CLEAN, "--set", "Mia:HJ=1.95"], "true"),
    ],
)
def test_page_metadata_marks_a_hypothetical_result(publish, command, expected_content):
    assert f'<meta name="heptascore-hypothetical" content="{expected_content}">' in publish("html", *command)


def test_page_made_from_a_hypothetical_source_is_hypothetical(publish, tmp_path):
    publish("xlsx", "score", CLEAN, "--set", "Mia:HJ=1.95")
    assert '<meta name="heptascore-hypothetical" content="true">' in publish("html", "score", tmp_path / "out.xlsx")


@pytest.mark.parametrize("extension", ["html", "md", "txt", "tex"])
def test_posted_results_say_dnf_for_an_athlete_who_abandoned(cli, write_file, tmp_path, extension):
    source_path = write_file(CLEAN_TEXT.replace("45.00", "DNS"))
    output_path = tmp_path / f"posted.{extension}"
    cli("score", source_path, "-o", output_path)
    text = output_path.read_text("utf-8")
    assert "DNF" in text
    assert "abandoned" not in text
    if extension == "html":
        assert get_values_by_athlete(heptascore.score(output_path), "status")["Ana Ruiz"] == "abandoned"
