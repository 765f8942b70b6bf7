"""Sentences whose wording depends on the method, on a leader who drops out, or on a failed last event."""

import lxml.html
import pytest
from support import SEOUL

HEADER = "athlete,100mH,HJ,SP,200m,LJ,JT,800m\n"
# In the printed tables these marks score 1000 points each, but 1003 in the high jump and 1001 in the long jump.
MARKS_6004 = "13.85,1.82,17.07,23.80,6.48,57.18"
WEAKER_MARKS = "14.42,1.65,11.90,25.55,5.61,35.04"
WEAKEST_MARKS = "15.52,1.42,9.70,27.75,4.51,24.04"
OTHER_ROWS = f"Bea,{WEAKER_MARKS},2:20.00\nCat,{WEAKEST_MARKS},2:30.00\n"


@pytest.fixture
def get_text(cli):
    """Return a function that gives the output and the notices of a command on one line."""

    def run_command(*arguments):
        result = cli(*arguments)
        assert result.exit_code == 0, result.stderr
        return " ".join(f"{result.stdout} {result.stderr}".split())

    return run_command


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        pytest.param(
            f"Ann,13.85,1.82,17.07,DNS,,,\n{OTHER_ROWS}",
            "Ann led from the 100 metres hurdles through the shot put, but dropped out before the 200 metres. "
            "Bea led from the 200 metres to the end. Bea won",
            id="sole leader",
        ),
        pytest.param(
            f"Ann,{MARKS_6004},DNS\n{OTHER_ROWS}",
            "through the javelin, but dropped out before the 800 metres. Bea led after the 800 metres. Bea won",
            id="last event",
        ),
        pytest.param(
            f"Ann,14.42,DNS,,,,,\n{OTHER_ROWS}",
            "Ann and Bea shared the lead after the 100 metres hurdles. Ann dropped out before the high jump. "
            "Bea led alone from the high jump to the end.",
            id="joint leader",
        ),
        pytest.param(
            "Ann,13.85,1.82,DNS,,,,\nBea,14.42,1.65,,,,,\nCat,15.52,1.42,,,,,\n",
            "Ann led from the 100 metres hurdles through the high jump, but dropped out before the shot put. Bea leads",
            id="event that is not counted yet",
        ),
        pytest.param(
            f"Ann,13.85,1.82,17.07,,6.48,57.18,2:07.63\n{OTHER_ROWS}",
            "through the shot put. No 200 metres result is recorded for Ann. Bea led from the 200 metres",
            id="missing result",
        ),
    ],
)
def test_lead_passes_without_overtaking_if_the_leader_loses_her_place(get_text, write_file, rows, expected):
    text = get_text("score", write_file(HEADER + rows), "--running")
    assert expected in text
    assert "took the lead" not in text


@pytest.mark.parametrize(
    ("last_mark", "arguments", "expected"),
    [("DNF", [], "(DNF)"), ("DQ", [], "(DQ)"), ("", ["--set", "Ann:800m=DNF"], "(DNF, a what-if)")],
)
def test_sheet_gives_the_total_to_beat_if_the_leader_fails_the_last_event(
    get_text, write_file, last_mark, arguments, expected
):
    path = write_file(f"{HEADER}Ann,{MARKS_6004},{last_mark}\nBea,{WEAKER_MARKS},\nCat,{WEAKEST_MARKS},\n")
    text = get_text("need", path, *arguments)
    assert f"Ann scores 0 in the 800 metres {expected} and finishes on 6004." in text
    assert "margins are against" not in text


@pytest.mark.parametrize("arguments", [["compare"], ["explain", "Yuping"]])
def test_equal_method_is_not_called_pca(get_text, write_file, arguments):
    # John, who is second on points, has no javelin mark and so no second rank.
    path = write_file(SEOUL.read_text("utf-8").replace("42.56", "NM"))
    command, *options = arguments
    text = get_text(command, path, *options, "--method", "equal")
    assert "The second ranking is by the equal-weight score" in text
    assert "he PCA ranking" not in text
    assert "the PCA score" not in text
    assert "No equal-weight rank for John (GDR)" in text


def test_report_names_the_equal_weight_ranking(cli, tmp_path):
    path = tmp_path / "report.html"
    cli("report", SEOUL, "--method", "equal", "--resamples", 20, "-o", path)
    text = " ".join(paragraph.text_content() for paragraph in lxml.html.parse(path).iter("p"))
    assert "the official tables against an equal-weight score" in text
    assert "The equal-weight ranking, which weighs the same marks in another way" in text
    assert "he PCA ranking" not in text


def test_card_defines_both_steps(get_text):
    text = get_text("score", SEOUL, "--athlete", "John")
    assert '"One step" is a fixed improvement of the mark: 0.1 s in a race, 3 cm in a jump or 1 m in a throw.' in text
    assert '"Even step" is an improvement that is equally hard in every event' in text
