"""An event that is cancelled for everyone is left out of the contest."""

import io

import pytest

import heptascore
from heptascore import HeptascoreError

pytestmark = pytest.mark.filterwarnings("ignore:.*cancelled")

TEMPLATE = (
    "athlete,100mH,HJ,SP,200m,LJ,JT,800m\n"
    "Ana Ruiz,13.60,1.80,14.80,24.10,6.20,{},2:08.02\nMia Berg,14.05,1.77,13.12,25.03,5.86,{},2:15.40\n"
)
CANCELLED = TEMPLATE.format("cancelled", "cancelled")
TOTALS = [5739, 5225]


@pytest.mark.parametrize("command", ["score", "compare"])
@pytest.mark.parametrize("cells", [("cancelled", "Canceled"), ("abgesagt", ""), ("annulé", "annulée")])
def test_result_is_final_over_other_events(cli, write_file, command, cells):
    text = TEMPLATE.format(*cells)
    result = cli(command, write_file(text), "--format", "json").json
    assert [athlete["total"] for athlete in result["athletes"]] == TOTALS
    assert not result["provisional"]
    assert any("JT" in notice and "cancelled" in notice for notice in result["notices"])


def test_cancelled_beside_marks_is_an_error():
    with pytest.raises(HeptascoreError, match="cancelled only for everyone"):
        heptascore.score(io.StringIO(TEMPLATE.format("cancelled", "41.66")))


def test_what_if_in_cancelled_event_is_an_error():
    with pytest.raises(HeptascoreError, match="was cancelled"):
        heptascore.score(io.StringIO(CANCELLED), what_if="Mia:JT=41.66")


def test_one_group_has_cancelled_event():
    text = TEMPLATE.format("cancelled", "41.66")
    table = heptascore.score(io.StringIO(text), by="athlete")
    assert table["total"].tolist() == [5739, 5225 + heptascore.points("JT", 41.66)]


def test_long_layout_has_cancelled_event():
    header, *rows = (line.split(",") for line in CANCELLED.splitlines())
    lines = [f"{row[0]},{code},{mark}" for row in rows for code, mark in zip(header[1:], row[1:], strict=True)]
    assert heptascore.score(io.StringIO("\n".join(["athlete,event,mark", *lines])))["total"].tolist() == TOTALS


@pytest.mark.parametrize("extension", ["csv", "tsv", "json", "xlsx"])
def test_export_reads_back(cli, tmp_path, extension):
    path = tmp_path / f"scores.{extension}"
    heptascore.export(io.StringIO(CANCELLED), path, table="scores")
    result = cli("score", path, "--format", "json").json
    assert ([athlete["total"] for athlete in result["athletes"]], result["provisional"]) == (TOTALS, False)


def test_data_frame_reads_back():
    assert heptascore.score(heptascore.score(io.StringIO(CANCELLED)))["total"].tolist() == TOTALS


@pytest.mark.parametrize(
    "text",
    [
        TEMPLATE.format("Event cancelled", "CANCELED - lightning"),
        TEMPLATE.format("", "") + "Javelin cancelled due to lightning\n",
        TEMPLATE.format("DNS", "DNS") + "Cancelled: JT\n",
        "Heptathlon (JT not held)\n" + TEMPLATE.format("", ""),
        TEMPLATE.format("", "").replace("JT", "JT (cancelled)"),
    ],
)
def test_cancellation_is_stated_in_other_words(cli, write_file, text):
    result = cli("score", write_file(text), "--format", "json").json
    assert ([athlete["total"] for athlete in result["athletes"]], result["provisional"]) == (TOTALS, False)


@pytest.mark.parametrize(
    "note",
    [
        "JT was not cancelled",
        "JT may be cancelled",
        "JT cancelled and rescheduled for Sunday",
        "Pole vault cancelled so the JT starts early",
        "U17 JT cancelled",
    ],
)
def test_other_note_cancels_nothing(cli, write_file, note):
    result = cli("score", write_file(f"{TEMPLATE.format('', '')}{note}\n"), "--format", "json").json
    assert result["provisional"]


def test_mark_under_cancelled_heading_is_an_error():
    with pytest.raises(HeptascoreError, match="heading that says cancelled"):
        heptascore.score(io.StringIO(TEMPLATE.format("", "41.66").replace("JT", "JT (cancelled)")))


def test_long_layout_has_one_row_for_cancelled_event():
    header, *rows = (line.split(",") for line in CANCELLED.splitlines())
    lines = [f"{row[0]},{header[column]},{row[column]}" for row in rows for column in (1, 2, 3, 4, 5, 7)]
    text = "\n".join(["athlete,event,mark", *lines, ",JT,cancelled"])
    assert heptascore.score(io.StringIO(text))["total"].tolist() == TOTALS


def test_class_with_cancelled_event_is_a_group():
    text = (
        "class,athlete,100mH,HJ,SP,200m,LJ,JT,800m\n"
        "SW,Ana Ruiz,14.05,1.77,13.12,25.03,5.86,41.66,2:15.40\n"
        "U20W,Mia Berg,15.05,cancelled,11.12,26.03,5.26,31.66,2:25.40\n"
        "U20W,Zoe King,16.05,cancelled,9.12,27.03,5.06,28.66,2:35.40\n"
    )
    assert heptascore.score(io.StringIO(text))["total"].tolist() == [5924, 4124, 3543]
