"""The method that `auto` selects, and the stability of its scores under a what-if."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import (
    EVENTS,
    PARIS_WOMEN,
    SEOUL,
    STORED_DIRECTORY,
    generate_contest_field,
    generate_field,
    get_shared_file,
    read_seoul_marks,
)

import heptascore
from heptascore.rules.contests import load_contest

CUSTOM_CONTEST = STORED_DIRECTORY / "contest-v1.toml"
DIRECTIONS = np.array([-1, 1, 1, -1, 1, 1, -1])


def generate_correlated_field(athlete_count, correlations):
    """Return heptathlon marks whose sample correlations, with better marks positive, are `correlations`."""
    noise = np.random.default_rng(0).normal(size=(athlete_count, len(EVENTS)))
    orthonormal, _ = np.linalg.qr(noise - noise.mean(axis=0))
    standardized = orthonormal @ np.linalg.cholesky(correlations).T * np.sqrt(athlete_count - 1)
    marks = read_seoul_marks()
    field = pd.DataFrame(standardized * DIRECTIONS, columns=EVENTS) * marks.std() + marks.mean()
    return field.round(2).assign(athlete=[f"Athlete {index}" for index in range(athlete_count)])


def build_equal_correlations(variance_share):
    """Return the matrix with one correlation r, whose largest eigenvalue 1 + 6r is `variance_share` of 7."""
    correlations = np.full((7, 7), (7 * variance_share - 1) / 6)
    np.fill_diagonal(correlations, 1)
    return correlations


@pytest.mark.parametrize(
    ("athlete_count", "variance_share", "expected_method"),
    [(21, 0.61, "pc1"), (21, 0.59, "reference"), (20, 0.9, "reference"), (200, 0.59, "reference")],
)
def test_own_pc1_requires_enough_athletes_and_variance(athlete_count, variance_share, expected_method):
    field = generate_correlated_field(athlete_count, build_equal_correlations(variance_share))
    assert heptascore.compare(field).method == expected_method


def test_own_pc1_must_penalise_no_event():
    signs = np.array([1, 1, 1, 1, 1, -1, 1])
    field = generate_correlated_field(40, build_equal_correlations(0.8) * np.outer(signs, signs))
    assert heptascore.compare(field).method == "reference"


def test_one_centimetre_does_not_make_the_score_jump():
    field = heptascore.read(get_shared_file("paris-2024-all-athletics.csv"), where=PARIS_WOMEN)
    scores = [
        heptascore.compare(field, what_if=f"JOHNSON:JT={mark}").table.query("athlete.str.contains('JOHNSON')")
        for mark in ("46.34", "46.35")
    ]
    assert 0 < scores[1]["pca_score"].item() - scores[0]["pca_score"].item() < 0.001


FIELD_GENERATORS = {
    "broad": lambda seed: ("heptathlon", read_seoul_marks().reset_index(names="athlete")),
    "nearly broad": lambda seed: ("heptathlon", generate_field(19 + seed % 6, seed)),
    "narrow": lambda seed: ("decathlon", generate_contest_field("decathlon", 2 + seed % 30, seed)),
    "no reference": lambda seed: (CUSTOM_CONTEST, generate_contest_field(CUSTOM_CONTEST, 3 + seed % 30, seed)),
}


@pytest.mark.parametrize("field_kind", FIELD_GENERATORS)
@settings(max_examples=30)
@given(seed=st.integers(0, 10_000), hundredths=st.lists(st.integers(1, 12), min_size=2, max_size=2))
def test_improving_one_mark_never_lowers_the_score_or_the_rank(field_kind, seed, hundredths):
    contest, field = FIELD_GENERATORS[field_kind](seed)
    generator = np.random.default_rng(seed)
    event = generator.choice(load_contest(contest).events)
    athlete = field.iloc[generator.integers(len(field))]
    improved_marks = athlete[event.code] + event.direction * np.cumsum(hundredths) / 100
    what_ifs = [(), *(f"{athlete['athlete']}:{event.code}={mark:.2f}" for mark in improved_marks)]
    tables = [heptascore.compare(field, contest=contest, what_if=what_if).table for what_if in what_ifs]
    scores = pd.concat([table.set_index("athlete")["pca_score"] for table in tables], axis=1)
    ranks = pd.Series([table.set_index("athlete").loc[athlete["athlete"], "pca_rank"] for table in tables])
    assert scores.loc[athlete["athlete"]].is_monotonic_increasing
    assert ranks.is_monotonic_decreasing
    assert np.ptp(scores.drop(athlete["athlete"]).to_numpy(), axis=1).max() < 1e-9


def test_a_what_if_that_removes_athletes_keeps_the_real_fit():
    what_ifs = [f"{name}:JT=NM" for name in read_seoul_marks().index[-6:]]
    comparison = heptascore.compare(SEOUL, what_if=what_ifs)
    assert comparison.method == "pc1"
    assert comparison.table["pca_score"][0] == pytest.approx(4.12144762636023)


def test_own_pc1_is_shown_beside_the_reference(cli):
    path = get_shared_file("rio-2016.csv")
    comparison = heptascore.compare(path)
    assert comparison.table["pc1_rank"][0] == 11
    assert comparison.alternatives.loc["pc1", "spearman"] == pytest.approx(0.4176, abs=5e-5)
    assert comparison.evenness.loc["JT", "pc1_weight"] == pytest.approx(-0.3235, abs=5e-5)
    terminal_output = cli("compare", path).stdout
    assert "Own PC1" in terminal_output
    assert "pc1 0.4176" in terminal_output


def test_alternatives_give_the_share_of_this_field():
    standardized = read_seoul_marks().apply(lambda marks: (marks - marks.mean()) / marks.std())
    alternatives = heptascore.compare(SEOUL).alternatives
    for method in ("pc1", "equal", "reference"):
        scores = heptascore.compare(SEOUL, method=method).table.set_index("athlete")["pca_score"]
        design = standardized.assign(constant=1).loc[scores.index]
        direction = np.linalg.lstsq(design, scores.astype(float))[0][:-1]
        expected_share = (standardized @ direction).var() / (direction @ direction) / len(EVENTS)
        assert alternatives.loc[method, "variance_share"] == pytest.approx(expected_share)
