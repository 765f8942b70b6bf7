"""Who led after each event: the sentences, `lead_changes` and the chart of gaps."""

import itertools
import re
import subprocess
import sys

import lxml.html
import pytest
from support import ATHENS, SEOUL

import heptascore
from heptascore.api.score import build_gap_chart_result
from heptascore.output.html import MAX_PAGE_CHARTS
from heptascore.output.plots.canvas import FILE_WIDTH, PAGE_WIDTH
from heptascore.results.charts.gap_chart import build_gap_chart

HEADER = "athlete,100mH,HJ,SP,200m,LJ,JT,800m\n"
# Rio 2016. The published totals are 6810, 6775, 6653 and 6523.
RIO = HEADER + (
    "Thiam,13.56,1.98,14.91,25.10,6.58,53.13,2:16.54\n"
    "Ennis-Hill,12.84,1.89,13.86,23.49,6.34,46.06,2:09.07\n"
    "Theisen Eaton,13.18,1.86,13.45,24.18,6.48,47.36,2:09.50\n"
    "Johnson-Thompson,13.48,1.98,11.68,23.26,6.51,36.36,2:10.47\n"
)
# These marks score 1000 points each, but 1003 in the high jump and 1001 in the long jump. 1.80 scores 978.
MARKS_7004 = "13.85,1.82,17.07,23.80,6.48,57.18,2:07.63"
MARKS_6979 = "13.85,1.80,17.07,23.80,6.48,57.18,2:07.63"
SLOWER_MARKS = "14.42,1.65,11.90,25.55,5.61,35.04,2:20.00"


@pytest.fixture
def get_text(cli, write_file):
    """Return a function that gives the terminal output of `score --running` on one line."""

    def run_score(content, *arguments):
        result = cli("score", write_file(content), "--running", *arguments)
        assert result.exit_code == 0, result.stderr
        return " ".join(result.stdout.split())

    return run_score


def create_figure(source, width=PAGE_WIDTH):
    result = build_gap_chart_result(source)
    return build_gap_chart(result.loaded, result.lead_history).create_figure(width)


def format_classes(class_count):
    rows = (f"Class {index},{row}\n" for index in range(class_count) for row in RIO.splitlines()[1:])
    return f"class,{HEADER}{''.join(rows)}"


def test_rio_lead_changes(cli, write_file):
    expected = [
        {"event": "100mH", "athlete": "Ennis-Hill"},
        {"event": "HJ", "athlete": "Johnson-Thompson"},
        {"event": "SP", "athlete": "Thiam"},
        {"event": "200m", "athlete": "Ennis-Hill"},
        {"event": "LJ", "athlete": "Thiam"},
    ]
    path = write_file(RIO)
    assert cli("score", path, "--running", "--format", "json", "--top", 1).json["lead_changes"] == expected
    assert heptascore.score(path, running=True).attrs["lead_changes"] == expected


def test_rio_sentences(get_text):
    text = get_text(RIO)
    assert "Ennis-Hill led after the 100 metres hurdles. Johnson-Thompson took the lead in the high jump." in text
    assert "Thiam regained the lead in the long jump and kept it to the end." in text
    assert "Thiam won with 6810 points, 35 ahead of Ennis-Hill." in text
    # 921 - 784
    assert "The javelin did most to decide first place: Thiam gained 137 points on Ennis-Hill" in text


def test_winner_who_always_led(get_text):
    text = get_text(SEOUL.read_text("utf-8"))
    assert "Joyner-Kersee (USA) led after every event. Joyner-Kersee (USA) won with 7291 points, 394 ahead" in text
    # 1264 - 1076
    assert "No single event decided first place: the winner's largest gain on John (GDR)" in text
    assert "188 points in the long jump" in text


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["--after", "200m"], "Ennis-Hill leads with 4057 points, 72 ahead of Thiam."),
        (["--set", "Thiam:800m=DNF"], "Ennis-Hill would finish first with 6775 points, 122 ahead of Theisen Eaton."),
    ],
)
def test_unfinished_or_hypothetical_contest_has_no_winner(get_text, arguments, expected):
    text = get_text(RIO, *arguments)
    assert expected in text
    assert not re.search(r"\bwon\b|decide", text)


def test_shared_lead(get_text, write_file):
    content = f"{HEADER}Ann,{MARKS_7004}\nBea,{MARKS_6979}\nCat,{SLOWER_MARKS}\n"
    text = get_text(content)
    assert "Ann and Bea shared the lead after the 100 metres hurdles. Ann led alone from the high jump" in text
    assert "Ann won with 7004 points, 25 ahead of Bea." in text
    changes = heptascore.score(write_file(content), running=True).attrs["lead_changes"]
    assert [tuple(row.values()) for row in changes] == [("100mH", "Ann"), ("100mH", "Bea"), ("HJ", "Ann")]


def test_shared_first_place_and_tie_break(get_text):
    # 13.68 scores 1024, and 23.79 scores 1001.
    content = f"{HEADER}Ann,{MARKS_7004}\nBea,13.68,1.80,17.07,23.79,6.48,57.18,2:07.63\n"
    assert "Ann and Bea shared first place with 7004 points." in get_text(content)
    assert get_text(content, "--tie-break").endswith("Bea won with 7004 points, ahead of Ann on the tie-break.")


def test_leader_who_abandons(get_text):
    text = get_text(f"{HEADER}Ann,13.85,1.82,17.07,DNS,,,\nBea,{SLOWER_MARKS}\n")
    assert "through the shot put, but dropped out before the 200 metres. Bea led from the 200 metres" in text
    assert "decide" not in text


def test_leader_who_does_not_start_the_next_event(get_text):
    text = get_text(f"{HEADER}Ann,13.85,1.82,DNS,,,,\nBea,13.85,1.80,,,,,\nCat,14.42,1.65,,,,,\n")
    assert "but dropped out before the shot put. Bea leads with 1978 points" in text


def test_guest_never_leads(get_text):
    text = get_text(f"guest,{HEADER}G,Ann,{MARKS_7004}\n,Bea,{MARKS_6979}\n,Cat,{SLOWER_MARKS}\n")
    assert "Guests are not counted. Bea led after every event. Bea won with 6979 points" in text


def test_cancelled_event_is_omitted(get_text):
    text = get_text(re.sub(r",(53.13|46.06|47.36|36.36),", ",cancelled,", RIO))
    # 6775 - 784 and 6523 - 598
    assert "Ennis-Hill won with 5991 points, 66 ahead of Johnson-Thompson" in text
    assert "javelin" not in text


def test_filtered_rows_have_no_winner(get_text):
    content = f"club,{HEADER}York,Ann,{MARKS_7004}\nHull,Bea,{MARKS_6979}\nHull,Cat,{SLOWER_MARKS}\n"
    text = get_text(content, "--where", "club=Hull")
    assert "Only the selected rows are counted. Bea led after every event. Bea finished first" in text


@pytest.mark.parametrize(
    "content",
    [f"{HEADER}Ann,{MARKS_7004}\n", f"date,{HEADER}2024-05-01,Ann,{MARKS_7004}\n2024-08-01,Bea,{MARKS_6979}\n"],
    ids=["one athlete", "list"],
)
def test_no_contest_for_the_lead(cli, write_file, tmp_path, content):
    path = write_file(content)
    assert cli("score", path, "--running", "--format", "json").json["lead_changes"] == []
    page = cli("score", path, "--running", "--format", "html").stdout
    assert not re.search(r"<figure| led after", page)
    assert "need one competition" in cli("score", path, "--plot", "gaps", "-o", tmp_path / "gaps.png").stderr


def test_each_group_has_its_own_sentences_and_charts_are_limited(cli, write_file):
    group_count = MAX_PAGE_CHARTS + 1
    arguments = ["score", write_file(format_classes(group_count)), "--running", "--by", "class", "--format"]
    changes = cli(*arguments, "json").json["lead_changes"]
    assert len(changes) == 5 * group_count
    assert changes[5] == {"group": "Class 1", "event": "100mH", "athlete": "Ennis-Hill"}
    page = cli(*arguments, "html").stdout
    assert page.count("Thiam won with 6810 points") == group_count
    assert page.count("<figure") == MAX_PAGE_CHARTS
    assert f"Only the first {MAX_PAGE_CHARTS} of {group_count} charts" in page
    element_ids = lxml.html.fromstring(page).xpath("//@id")
    assert len(element_ids) == len(set(element_ids))


def test_chart_plots_the_published_gaps(write_file):
    axes = create_figure(write_file(RIO)).axes[0]
    assert [0, 22, 80, 0, 5, 142, 35] in [list(line.get_ydata()) for line in axes.lines]


@pytest.mark.parametrize("width", [PAGE_WIDTH, FILE_WIDTH])
@pytest.mark.parametrize("is_level", [False, True])
def test_labels_do_not_overlap(write_file, width, is_level):
    level_rows = "".join(f"Wilhelmina Montgomery-{letter * 9},{MARKS_7004}\n" for letter in "ABCDEFGHIJ")
    figure = create_figure(write_file(HEADER + level_rows) if is_level else ATHENS, width)
    figure.draw_without_rendering()
    axes = figure.axes[0]
    boxes = [text.get_window_extent() for text in (*axes.texts, *axes.get_xticklabels(), *figure.texts)]
    assert len(axes.texts) == 8
    assert "The contenders: 8 of" in figure.texts[1].get_text()
    assert not any(first.overlaps(second) for first, second in itertools.combinations(boxes, 2))
    assert all(box.x1 <= figure.bbox.x1 and box.y0 >= 0 for box in boxes)


@pytest.mark.parametrize("command", [["score", "--running"], ["report", "--resamples", 50]])
def test_page_has_the_sentences_and_chart_with_names_as_text(cli, write_file, tmp_path, command):
    path = tmp_path / "page.html"
    cli(*command, write_file(RIO.replace("Thiam", "<b>$T$</b>")), "-o", path)
    page = lxml.html.parse(path).getroot()
    assert "<b>$T$</b> won with 6810 points" in page.text_content()
    assert "<b>$T$</b>" in page.xpath("//figure[contains(@aria-label, 'behind the leader')]")[0].text_content()
    assert not page.xpath("//b")


def test_cli_and_python_save_the_same_chart(cli, tmp_path):
    assert cli("score", SEOUL, "--running", "--plot", "gaps", "-o", tmp_path / "cli.svg").exit_code == 0
    heptascore.report(SEOUL, tmp_path / "python.svg", plot="gaps")
    assert (tmp_path / "cli.svg").read_bytes() == (tmp_path / "python.svg").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [([], ".png, .svg or .pdf"), (["--teams", 2], "--plot or --teams"), (["--format", "csv"], "--plot or --format")],
)
def test_plot_rejects_other_outputs(cli, arguments, expected):
    result = cli("score", SEOUL, "--plot", "gaps", *arguments)
    assert result.exit_code == 2
    assert expected in result.stderr


@pytest.mark.parametrize("format_name", ["table", "markdown", "latex"])
def test_other_formats_do_not_import_matplotlib(format_name):
    arguments = ["score", "sample:seoul", "--running", "--format", format_name]
    process = subprocess.run([sys.executable, "-X", "importtime", "-m", "heptascore", *arguments], capture_output=True)
    assert b"led after every event" in process.stdout
    assert b"matplotlib" not in process.stderr


def test_report_of_several_groups_has_a_gap_chart_for_each(write_file, tmp_path):
    sources = [write_file(RIO, "north.csv"), write_file(RIO, "south.csv")]
    heptascore.report(sources, tmp_path / "report.html")
    figures = lxml.html.parse(tmp_path / "report.html").xpath("//figure[contains(@aria-label, 'behind the leader')]")
    assert [figure.get("data-group") for figure in figures] == ["north", "south"]
