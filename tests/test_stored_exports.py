"""Exports as input: those of release 0.2.0 still open whole, and a document is never misread."""

import pytest
from support import CLEAN_TEXT, STORED_DIRECTORY

import heptascore

# The group, place, athlete, club, total and status that the release itself gave.
EXPECTED_ROWS = """\
Senior Women,1,Ana Ruiz,Oslo,6775,ok
Senior Women,2,Mia Berg,York,5189,ok
Senior Women,3,Zoë O’Neil,York,5036,ok
Senior Women,,Ida Holm,York,3206,abandoned
U18 Boys,1,Tom Lee,York,3296,ok
U18 Boys,2,Ben Cole,Oslo,2875,ok
"""


@pytest.mark.parametrize("extension", ["csv", "tsv", "json", "xlsx", "html"])
def test_an_export_with_groups_reads_back(extension):
    scores = heptascore.score(STORED_DIRECTORY / f"scores-v2-groups.{extension}", marks="text")
    columns = ["group", "place", "athlete", "club", "total", "status"]
    assert scores[columns].to_csv(index=False, header=False, lineterminator="\n") == EXPECTED_ROWS
    rows = scores.set_index("athlete")
    assert rows.loc["Mia Berg", ["SP", "100mH_wind"]].tolist() == ["NM", -1.1]
    assert rows.loc["Ben Cole", "100m"] == "10.8h"


def test_a_markdown_export_keeps_its_groups_apart(cli, tmp_path):
    path = tmp_path / "groups.md"
    header, *rows = CLEAN_TEXT.splitlines()
    source = "\n".join(["Senior Women", header, *rows[:2], "U20 Women", header, *rows[2:]])
    cli("score", "-", "-o", path, stdin=source)
    assert heptascore.score(path)["place"].tolist() == [1, 2, 1, 2]


def test_a_latex_export_is_refused_by_name(cli, tmp_path):
    cli("score", "-", "-o", tmp_path / "scores.tex", stdin=CLEAN_TEXT)
    assert "is LaTeX" in cli("score", tmp_path / "scores.tex").stderr
