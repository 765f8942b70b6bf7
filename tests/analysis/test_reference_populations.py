"""The default ranking, and the reference populations behind it."""

import subprocess
import sys
from itertools import combinations

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import (
    CLEAN_ROWS,
    PARIS_WOMEN,
    ROOT,
    SEOUL,
    STORED_DIRECTORY,
    format_rows,
    generate_contest_field,
    get_shared_file,
    read_seoul_marks,
)

import heptascore
from heptascore import HeptascoreError
from heptascore.analysis.reference_populations import POPULATION_DIRECTORY, find_population
from heptascore.rules.contests import load_contest
from heptascore.rules.resources import list_contest_keys

# The share of variance and the weights of each population's PC1.
EXPECTED_POPULATION_FITS = {
    "heptathlon": (0.6958, [0.4114, 0.3721, 0.3713, 0.3871, 0.4037, 0.3384, 0.3565]),
    "decathlon": (0.6030, [0.3264, 0.3519, 0.3226, 0.3043, 0.3348, 0.3545, 0.3200, 0.3232, 0.2995, 0.1967]),
    "indoor-pentathlon": (0.7541, [0.4577, 0.4503, 0.4445, 0.4664, 0.4155]),
}
# The method that auto selects; Spearman for pc1, auto and equal; the champion's rank on pc1 and on auto; and the
# champion's reference score.
EXPECTED_CHAMPIONSHIP_RESULTS = {
    "Seoul": ("pc1", [0.9908, 0.9908, 0.989], [1, 1], 4.5828),
    "London": ("reference", [0.8162, 0.9944, 0.994], [1, 1], 3.6760),
    "Rio": ("reference", [0.4176, 0.9976, 0.976], [11, 1], 3.2764),
    "Rome": ("reference", [0.9706, 0.9882, 0.976], [1, 1], 3.3937),
    "Paris": ("reference", [0.9292, 0.9955, 0.971], [3, 1], 3.4981),
}


def read_championship(city):
    if city in ("London", "Rome"):
        rows = pd.read_csv(get_shared_file("heptathlon-fields.csv", "reference"))
        return heptascore.read(rows[rows["meet"].str.contains("2012") == (city == "London")])
    if city == "Paris":
        return heptascore.read(get_shared_file("paris-2024-all-athletics.csv"), where=PARIS_WOMEN)
    return heptascore.read(SEOUL if city == "Seoul" else get_shared_file("rio-2016.csv"))


def build_penalising_field():
    """Return Seoul as CSV with the order of the shot put reversed, so that its PC1 penalises that event."""
    marks = read_seoul_marks()
    return marks.assign(SP=(26 - marks["SP"]).round(2)).to_csv()


@pytest.mark.parametrize("contest", EXPECTED_POPULATION_FITS)
def test_population_weights_and_variance_share(contest):
    expected_share, expected_weights = EXPECTED_POPULATION_FITS[contest]
    comparison = heptascore.compare(generate_contest_field(contest, 1, 0), contest=contest)
    assert comparison.method == "reference"
    assert [comparison.variance_share, *comparison.weights] == pytest.approx(
        [expected_share, *expected_weights], abs=5e-5
    )


def test_build_script_reproduces_the_packaged_populations(tmp_path):
    input_directory = get_shared_file("heptathlon.csv", "reference/populations").parent
    subprocess.run(
        [sys.executable, ROOT / "scripts" / "build_populations.py", input_directory, "--output", tmp_path], check=True
    )
    rebuilt_files = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert rebuilt_files == {path.name: path.read_text() for path in POPULATION_DIRECTORY.iterdir()}


@pytest.mark.parametrize("city", EXPECTED_CHAMPIONSHIP_RESULTS)
def test_methods_on_real_championships(city):
    expected_method, expected_spearman, expected_ranks, expected_score = EXPECTED_CHAMPIONSHIP_RESULTS[city]
    field = read_championship(city)
    pc1 = heptascore.compare(field, method="pc1")
    auto = heptascore.compare(field, method="auto")
    equal = heptascore.compare(field, method="equal")
    reference = heptascore.compare(field, method="reference")
    assert auto.method == expected_method
    assert [
        round(pc1.agreement["spearman"], 4),
        round(auto.agreement["spearman"], 4),
        round(equal.agreement["spearman"], 3),
    ] == expected_spearman
    assert [comparison.table["pca_rank"].iloc[0] for comparison in (pc1, auto)] == expected_ranks
    assert reference.table["pca_score"].iloc[0] == pytest.approx(expected_score, abs=5e-5)
    assert "not be read as a ranking" not in repr(auto) + repr(heptascore.stability(field, resamples=20))


def test_agreement_on_45_decathlons_compared_separately():
    fields = pd.read_csv(get_shared_file("decathlon-fields.csv", "reference")).groupby("meet")
    spearman = pd.DataFrame(
        [heptascore.compare(rows, method=method).agreement["spearman"] for method in ("pc1", "auto", "equal")]
        for _, rows in fields
    )
    assert spearman.agg(["median", "min"]).round(3).to_numpy().tolist() == [
        [0.882, 0.984, 0.975],
        [-0.014, 0.948, 0.912],
    ]
    assert sum(heptascore.compare(rows).method == "reference" for _, rows in fields) == 45


@pytest.mark.parametrize(
    "contest", [*list_contest_keys(), STORED_DIRECTORY / "contest-v1.toml"], ids=lambda contest: str(contest)[-22:]
)
@settings(max_examples=25)
@given(athlete_count=st.integers(2, 40), seed=st.integers(0, 10_000), stage=st.integers(0, 9), masters=st.booleans())
def test_by_default_a_better_mark_never_lowers_the_score(contest, athlete_count, seed, stage, masters):
    rules = load_contest(contest)
    field = generate_contest_field(contest, athlete_count, seed)
    events = rules.events[: stage + 1]
    ages = np.random.default_rng(seed).integers(30, 45, athlete_count)
    result = heptascore.compare(
        field.assign(age=ages), contest=contest, after=events[-1].code, masters=masters and rules.is_official
    )
    score = result.to_dict()["score"]
    assert min(score["weights"].values()) >= 0
    assert all(score["per_unit"][event.code] * event.direction >= 0 for event in events)
    assert "not be read as a ranking" not in repr(result)


def test_population_fit_on_a_subset_of_events_equals_the_fit_of_its_rows():
    rows = pd.read_csv(get_shared_file("heptathlon.csv", "reference/populations"))
    pc1 = heptascore.compare(rows, after="200m", method="pc1")
    reference = heptascore.compare(rows, after="200m", method="reference")
    assert reference.table["pca_score"].tolist() == pytest.approx(pc1.table["pca_score"].tolist(), abs=1e-5)


def test_reference_requires_every_event_on_the_same_scoring_table(write_file):
    field = generate_contest_field("heptathlon", 2, 0)[["athlete", "HJ", "LJ"]]
    for table, events, method in [("women", '"HJ", "LJ"', "reference"), ("women", '"HJ", "LJ", "PV"', "equal")]:
        contest = write_file(f'table = "{table}"\nevents = [{events}]', "custom.toml")
        assert heptascore.compare(field, contest=contest).method == method
    with pytest.raises(HeptascoreError, match="no reference population"):
        heptascore.compare(field, contest=contest, method="reference")


def test_a_score_on_the_reference_does_not_depend_on_the_field(write_file):
    single_athlete = heptascore.compare(write_file(format_rows(CLEAN_ROWS[:2])), method="reference")
    full_field = heptascore.compare(write_file(format_rows(CLEAN_ROWS[:5])), method="reference")
    assert single_athlete.table["pca_score"][0] == full_field.table["pca_score"][0]


def test_every_output_names_the_method(cli, write_file, tmp_path):
    path = write_file(build_penalising_field())
    sentence = "The PCA ranking is by the reference PC1, fitted on 717 heptathlons"
    terminal_output = cli("compare", path).stdout
    csv_result = cli("compare", path, "--format", "csv")
    assert sentence in " ".join(terminal_output.split("Heptathlon:")[0].split())
    assert "nonneg" not in terminal_output.lower()
    assert sentence in csv_result.stderr
    assert "pc1_score,pc1_rank,nonnegative_rank,equal_rank" in csv_result.stdout
    assert sentence in " ".join(cli("explain", path, "John").stdout.split())
    assert "The PCA ranking is by the reference PC1 instead" in " ".join(cli("stability", path).stdout.split())
    heptascore.export(path, tmp_path / "out.xlsx")
    assert any(sentence in (cell.value or "") for cell in openpyxl.load_workbook(tmp_path / "out.xlsx")["Notes"]["A"])
    heptascore.report(path, tmp_path / "out.html")
    page = (tmp_path / "out.html").read_text("utf-8")
    assert sentence in page
    assert "nonneg" not in page.lower()
    assert "not be read as a ranking" not in page


@pytest.mark.parametrize("arguments", [["--no-scale"], ["--exclude", "Launa"]])
def test_options_of_the_fit_imply_pc1(cli, write_file, arguments):
    path = write_file(build_penalising_field())
    assert cli("compare", path, *arguments, "--format", "json").json["score"]["method"] == "pc1"
    assert cli("compare", path, *arguments, "--method", "reference").exit_code == 2


@pytest.mark.parametrize("line_count", [2, 3])
@pytest.mark.parametrize("after", ["100mH", "800m"])
def test_commands_accept_fields_of_one_or_two_athletes(cli, write_file, tmp_path, line_count, after):
    path = write_file(format_rows(CLEAN_ROWS[:line_count]))
    for command, *arguments in (
        ["compare"],
        ["export", "-o", tmp_path / "a.xlsx"],
        ["report", "-o", tmp_path / "a.html"],
    ):
        assert cli(command, path, *arguments, "--after", after).exit_code == 0
    assert heptascore.compare(path, after=after).table["pca_rank"].tolist() == list(range(1, line_count))


@pytest.mark.parametrize("contest", EXPECTED_POPULATION_FITS)
def test_no_subset_of_events_has_a_reference_that_penalises_an_event(contest):
    rules = load_contest(contest)
    population = find_population(rules)
    for event_count in range(1, len(rules.events) + 1):
        for events in combinations(rules.events, event_count):
            weights = population.fit_model(events).loadings[:, 0] * [event.direction for event in events]
            assert abs(np.sign(weights).sum()) == event_count


@pytest.mark.parametrize(("points", "is_far"), [(400, True), (550, False), (1000, False)])
def test_a_field_far_outside_the_reference_warns(points, is_far):
    field = generate_contest_field("heptathlon", 12, 0, points_range=(points - 50, points + 50))
    for source, options in [(field, {}), (field.assign(meet=["A", "B"] * 6), {"by": "meet"})]:
        assert ("far outside the reference" in " ".join(heptascore.compare(source, **options).notices)) == is_far
