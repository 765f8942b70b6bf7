import html
import itertools
import re
import xml.etree.ElementTree as ET

import pytest
from support import CLEAN, FILES_DIRECTORY, SEOUL, generate_field, get_shared_file

import heptascore
from heptascore.results.charts.ranking_charts import RANKING_CHART_NAMES

FILE_SIGNATURES = {"png": b"\x89PNG", "svg": b"<?xml", "pdf": b"%PDF"}


def render_report(tmp_path, source, **options):
    heptascore.report(source, tmp_path / "report.html", force=True, **options)
    return (tmp_path / "report.html").read_text("utf-8")


def extract_headlines(text):
    section = re.search(r'(?s)<section id="findings".*?</section>', text)[0]
    return html.unescape(re.sub("<[^>]+>", "", section)).strip()


def test_seoul_opens_with_its_errors(tmp_path):
    text = render_report(tmp_path, SEOUL)
    assert re.match(
        r"The data have errors.*differs from the recorded.*Dimitrova.*6171.*6372.*Fleming", extract_headlines(text)
    )
    assert "*<data>6171" in text
    assert len(re.findall(r'role="img" aria-label="[^"]{40,}"><svg', text)) == len([*RANKING_CHART_NAMES, "gaps"])
    assert str(SEOUL.parent) not in text


def test_rio_headlines_describe_its_pc1(tmp_path):
    headlines = extract_headlines(render_report(tmp_path, get_shared_file("rio-2016.csv"), method="pc1"))
    assert "rewards speed and penalises throwing" in headlines
    assert "PC1 is not stable" in headlines


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("hand-timed.csv", "needs at least 3 athletes"),
        ("clean.csv", "Resampling needs at least 10 athletes"),
        ("last-heat-to-come.csv", "In progress, and not counted yet: 800m"),
    ],
)
def test_unsupported_section_states_its_reason(tmp_path, name, reason):
    assert reason in render_report(tmp_path, FILES_DIRECTORY / name)


def test_a_constant_event_is_stated_to_have_weight_zero(tmp_path):
    assert "weight 0" in render_report(tmp_path, FILES_DIRECTORY / "same-height.csv", method="pc1")


def test_a_large_file_shows_the_leaders(tmp_path):
    text = render_report(tmp_path, generate_field(30_000, 0).assign(total=1), resamples=20)
    assert "The first 100 of 30,000 rows" in text
    assert len(text.encode()) < 2_000_000


@pytest.mark.parametrize(
    ("name", "extension"), list(zip(RANKING_CHART_NAMES, itertools.cycle(FILE_SIGNATURES), strict=False))
)
def test_each_chart_can_be_saved_alone(cli, tmp_path, name, extension):
    assert cli("report", SEOUL, "--plot", name, "-o", tmp_path / f"a.{extension}").exit_code == 0
    assert (tmp_path / f"a.{extension}").read_bytes().startswith(FILE_SIGNATURES[extension])


def test_names_are_escaped_in_charts(tmp_path):
    first_chart = re.search(r"(?s)<svg.*?</svg>", render_report(tmp_path, FILES_DIRECTORY / "names-stay-text.csv"))[0]
    labels = " ".join(ET.fromstring(first_chart).itertext())
    assert "<b>Zoë</b> & Co" in labels
    assert "$B_erg$" in labels


def test_results_display_in_a_notebook():
    assert "&lt;b&gt;Zoë" in heptascore.compare(FILES_DIRECTORY / "names-stay-text.csv")._repr_html_()
    assert "<table" in heptascore.fit_pca(CLEAN)._repr_html_()


def test_performance_list_is_not_provisional_and_has_no_winner(tmp_path):
    field = generate_field(600, 1).astype(object)
    field.loc[5, "JT"] = ""
    text = render_report(tmp_path, field, resamples=20)
    assert "A list of 600 performances, 1 of them unranked" in text
    assert "leads the list" in extract_headlines(text)
    assert "rovisional" not in text


def test_identical_rankings_are_reported_as_the_same(tmp_path):
    assert "The two rankings are the same" in extract_headlines(render_report(tmp_path, CLEAN, method="reference"))
