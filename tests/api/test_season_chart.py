"""The chart of a season's totals by date."""

from datetime import date

from heptascore.analysis.athlete_history import Performance, find_performances
from heptascore.api.sources import load_source
from heptascore.results.charts.season_chart import build_season_chart

HEADER = "date,athlete,100mH,HJ,SP,200m,LJ,JT,800m\n"
# These score 7004 and 6979 points.
JUNE_ROW = "2026-06-01,Ann,13.85,1.82,17.07,23.80,6.48,57.18,2:07.63\n"
MAY_ROW = "2026-05-01,Ann,13.85,1.80,17.07,23.80,6.48,57.18,2:07.63\n"
ABANDONED_ROW = "2026-07-01,Ann,13.85,1.80,DNS,,,,\n"


def load_performances(path):
    return find_performances(load_source(path, {}), "Ann")


def test_only_complete_totals_are_plotted_in_date_order(write_file):
    figure = build_season_chart(
        load_performances(write_file(HEADER + JUNE_ROW + MAY_ROW + ABANDONED_ROW))
    ).create_figure()
    (line,) = figure.axes[0].lines
    assert line.get_xdata().tolist() == [date(2026, 5, 1), date(2026, 6, 1)]
    assert list(line.get_ydata()) == [6979, 7004]
    assert figure.texts[1].get_text() == "Not shown: 1 performance without a complete total."


def test_indoor_and_outdoor_totals_are_separate_series(write_file):
    # 8.50 in the 60 metres hurdles scores 1017.
    indoor_path = write_file(
        "date,athlete,60mH,HJ,SP,LJ,800m\n2026-02-01,Ann,8.50,1.82,17.07,6.48,2:07.63\n", "indoor.csv"
    )
    indoor_performance = Performance(load_source(indoor_path, {}).get_single_competition(), 0)
    performances = [indoor_performance, *load_performances(write_file(HEADER + MAY_ROW + JUNE_ROW))]
    lines = build_season_chart(performances).create_figure().axes[0].lines
    assert [list(line.get_ydata()) for line in lines] == [[5021], [6979, 7004]]


def test_one_total_gives_no_chart(cli, write_file):
    page = cli("score", write_file(HEADER + MAY_ROW + ABANDONED_ROW), "--athlete", "Ann", "--format", "html").stdout
    assert "2 performances" in page
    assert "<figure" not in page


def test_page_has_the_chart(cli, write_file):
    page = cli("score", write_file(HEADER + MAY_ROW + JUNE_ROW), "--athlete", "Ann", "--format", "html").stdout
    assert "Line chart of 2 totals by date. Heptathlon: best 7004." in page
