import re
import warnings

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import (
    CASES_DIRECTORY,
    CLEAN,
    CLEAN_ROWS,
    FILES_DIRECTORY,
    PARIS_WOMEN,
    SEOUL,
    STORED_DIRECTORY,
    format_rows,
    generate_contest_field,
    generate_field,
    get_shared_file,
    get_values_by_athlete,
    read_seoul_marks,
)

import heptascore
from heptascore import HeptascoreError, HeptascoreWarning

# As printed in J. L. Andrews's lecture on PCA (UBC Okanagan, DATA 311), in the order of the file.
LECTURE_SCORES = [
    4.12144762636023, 2.88218593484013, 2.64963376599126, 1.34335120967757, 1.35902569554282, 1.04384747092169,
    1.10038563857154, 0.92317363886205, 0.530250688783237, 0.759819023916292, 0.556268302151919, 1.18645383210095,
    -0.015461226409337, -0.0037742225569839, -0.0907477089383147, 0.13722543980327, -0.171128651449238,
    -0.51925264574111, -1.12548183277136, -1.08569764619083, -1.44705549915266, -2.01402962042439,
    -2.88029863527855, -2.97011860698208, -6.27002197162809,
]  # fmt: skip


def test_seoul_matches_the_lecture(cli):
    result = cli("compare", SEOUL, "--format", "json").json
    scores = {row["athlete"]: row["pca_score"] for row in result["athletes"]}
    assert [scores[name] for name in read_seoul_marks().index] == pytest.approx(LECTURE_SCORES, abs=1e-10)
    assert result["agreement"] == pytest.approx(
        {"pearson": 0.9949235, "spearman": 0.9907692, "kendall": 0.9466667}, abs=1e-7
    )
    assert result["discordant_pairs"] == 8
    score = result["score"]
    expected_weights = [0.4528710, 0.3771992, 0.3630725, 0.4078950, 0.4562318, 0.0754090, 0.3749594]
    assert list(score["weights"].values()) == pytest.approx(expected_weights, abs=1e-7)
    expected_formula = [-0.6148, 4.8395, 0.2434, -0.4207, 0.9621, 0.0213, -0.0452, 6.4137]
    assert [*score["per_unit"].values(), score["constant"]] == pytest.approx(expected_formula, abs=5e-5)
    assert (score["penalised"], round(score["variance_share"], 3)) == ([], 0.637)
    assert result["alternatives"]["equal"]["spearman"] == pytest.approx(0.989, abs=5e-4)


def test_agreement_with_recorded_totals():
    comparison = heptascore.compare(SEOUL, recorded_totals=True)
    assert comparison.agreement.tolist() == pytest.approx([0.9910978, 0.9753752, 0.9097041], abs=1e-7)
    row = comparison.table.set_index("athlete").loc["Dimitrova (BUL)"]
    assert row[["official_rank", "pca_rank", "rank_change"]].tolist() == [12, 6, 6]
    with pytest.raises(HeptascoreError, match="no totals"):
        heptascore.compare(CLEAN, recorded_totals=True)


def test_unscaled_fit_warns_of_a_dominant_event():
    with pytest.warns(HeptascoreWarning, match="800m dominates"):
        assert heptascore.compare(SEOUL, scale=False).weights["800m"] == pytest.approx(0.990994208, abs=1e-9)


def test_an_excluded_athlete_is_still_ranked():
    comparison = heptascore.compare(SEOUL, exclude="launa")
    assert comparison.weights["JT"] == pytest.approx(0.2423079, abs=1e-7)
    assert (comparison.variance_share * 7) ** 0.5 == pytest.approx(2.0793370, abs=1e-7)
    assert get_values_by_athlete(comparison.table, "pca_rank")["Launa (PNG)"] == 25


def test_rio_pc1_penalises_the_throws(cli):
    path = get_shared_file("rio-2016.csv")
    comparison = heptascore.compare(path, method="pc1")
    assert comparison.weights[comparison.penalised].to_dict() == pytest.approx({"SP": -0.1967, "JT": -0.3235}, abs=5e-5)
    assert comparison.alternatives["spearman"].tolist()[:3] == pytest.approx([0.4176, 0.7564, 0.9756], abs=5e-5)
    assert (comparison.table["pca_rank"][0], round(comparison.variance_share, 3)) == (11, 0.356)
    nonnegative = heptascore.compare(path, method="nonnegative")
    assert nonnegative.weights.tolist() == pytest.approx([0.4606, 0.4526, 0, 0.4977, 0.5183, 0, 0.2581], abs=5e-5)
    leading_text = " ".join(cli("compare", path, "--method", "pc1").stdout.split("Heptathlon:")[0].split())
    for phrase in (
        "PC1 penalises the shot put",
        "rewards speed and penalises throwing",
        "not be read as a ranking",
        "ignores the shot put",
    ):
        assert phrase in leading_text


def test_paris_pc1_penalises_the_javelin_slightly():
    comparison = heptascore.compare(get_shared_file("paris-2024-all-athletics.csv"), where=PARIS_WOMEN, method="pc1")
    assert comparison.weights[comparison.penalised].to_dict() == pytest.approx({"JT": -0.0237}, abs=5e-5)
    assert comparison.alternatives["spearman"].tolist()[:3] == pytest.approx([0.9292, 0.9277, 0.9714], abs=5e-5)
    assert "not be read as a ranking" not in repr(comparison)


def test_a_penalised_event_opens_the_output_and_adds_the_alternatives(cli, write_file):
    marks = read_seoul_marks()
    path = write_file(marks.assign(SP=(26 - marks["SP"]).round(2)).to_csv())
    leading_text = cli("compare", path, "--method", "pc1").stdout.split("Heptathlon:")[0]
    assert "PC1 penalises the shot put" in " ".join(leading_text.split())
    csv_result = cli("compare", path, "--method", "pc1", "--format", "csv")
    assert "rank_change,nonnegative_rank,equal_rank,status\n" in csv_result.stdout
    assert "penalises" in csv_result.stderr


@pytest.mark.parametrize("method", ["nonnegative", "equal", "reference"])
def test_rows_have_the_pc1_of_the_field_under_another_method(method):
    table = heptascore.compare(SEOUL, method=method).table.set_index("athlete").loc[read_seoul_marks().index]
    assert table["pc1_score"].tolist() == pytest.approx(LECTURE_SCORES, abs=1e-10)
    assert table["pc1_rank"].tolist() == pd.Series(LECTURE_SCORES).rank(ascending=False).tolist()


def test_rows_have_no_pc1_columns_if_pc1_is_in_use_or_undefined():
    for source in (SEOUL, read_seoul_marks()[:2]):
        assert not {"pc1_score", "pc1_rank"} & set(heptascore.compare(source).table)


@pytest.mark.parametrize("options", [{}, {"method": "equal"}, {"method": "reference"}, {"exclude": "Launa"}])
def test_the_method_and_the_options_cause_no_warning(options):
    with warnings.catch_warnings(action="error"):
        comparison = heptascore.compare(read_seoul_marks(), **options)
    assert "ranking is by" in comparison.notices[0]


def test_a_requested_pc1_that_penalises_an_event_warns():
    marks = read_seoul_marks()
    with pytest.warns(HeptascoreWarning, match="PC1 penalises the shot put"):
        heptascore.compare(marks.assign(SP=(26 - marks["SP"]).round(2)), method="pc1")


def test_athletes_without_every_mark_are_listed_with_a_reason():
    marks = read_seoul_marks().astype(object)
    marks.loc["John (GDR)", "JT"] = "NM"
    marks.loc["Behmer (GDR)", "LJ"] = "DNS"
    table = heptascore.compare(marks).table
    assert get_values_by_athlete(table[table["pca_rank"].isna()], "no_pca_rank_because") == {
        "John (GDR)": "NM in JT",
        "Behmer (GDR)": "DNS in LJ",
    }
    assert table["official_rank"].dropna().tolist() == list(range(1, 24))
    assert table["place"].dropna().is_monotonic_increasing


@pytest.mark.parametrize("method", ["pc1", "nonnegative", "equal"])
def test_a_constant_event_has_weight_zero(method):
    with pytest.warns(HeptascoreWarning, match="equal in HJ"):
        assert heptascore.compare(FILES_DIRECTORY / "same-height.csv", method=method).weights["HJ"] == 0


def test_small_fields_warn_or_are_rejected(write_file):
    with pytest.warns(HeptascoreWarning, match="only 4 athletes"):
        heptascore.compare(CLEAN, method="pc1")
    with pytest.raises(HeptascoreError, match="at least 3"):
        heptascore.compare(write_file(format_rows(CLEAN_ROWS[:3])), method="pc1")
    with pytest.raises(HeptascoreError, match="same marks"):
        heptascore.compare(
            write_file(format_rows([CLEAN_ROWS[0], *([name, *CLEAN_ROWS[1][1:]] for name in "ABC")])), method="pc1"
        )


@given(st.integers(3, 40), st.integers(0, 1000))
def test_row_order_has_no_effect_and_identical_marks_share_a_rank(athlete_count, seed):
    field = generate_field(athlete_count, seed)
    field = pd.concat([field, field[:1].assign(athlete="Duplicate")])
    table = heptascore.compare(field).table.set_index("athlete").sort_index()
    shuffled = heptascore.compare(field.sample(frac=1, random_state=seed)).table.set_index("athlete").sort_index()
    pd.testing.assert_frame_equal(table, shuffled, check_exact=True)
    assert table.loc["Duplicate", "pca_rank"] == table.loc["Athlete 0", "pca_rank"]


def test_saved_model_ranks_a_small_field(write_file):
    model = heptascore.fit_pca(read_seoul_marks().iloc[:, ::-1])
    path = write_file(format_rows([line.split(",") for line in SEOUL.read_text("utf-8").splitlines()[:3]]))
    assert heptascore.compare(path, model=model).table["pca_score"].tolist() == pytest.approx(
        LECTURE_SCORES[:2], abs=1e-10
    )


def test_sentences_use_places_and_not_only_ranks(cli):
    path = CASES_DIRECTORY / "other" / "winner-with-no-mark.csv"
    assert "Podium: 2 of 3 in both rankings; Ana Ruiz (1st) has no PCA rank." in cli("compare", path).stdout
    assert heptascore.explain(path, "Berg").sentence.startswith("Mia Berg is 2nd (1st of those ranked) on points")


@pytest.mark.parametrize(
    ("source", "options"),
    [(CASES_DIRECTORY / "other" / "masters.csv", {"masters": True}), (SEOUL, {"hand_timed": "all"}), (SEOUL, {})],
)
def test_the_printed_formula_gives_the_score_from_the_marks_shown(source, options):
    comparison = heptascore.compare(source, **options)
    table = comparison.table.merge(heptascore.score(source, **options), on="athlete")
    constant, terms = comparison.formula.removeprefix("score = ").split(" ", 1)
    scores = float(constant) + sum(
        float(sign + coefficient) * table.get(f"{code}_adjusted", table[code])
        for sign, coefficient, code in re.findall(r"([+-]) ([\d.]+)\*(\w+)", terms)
    )
    assert scores.tolist() == pytest.approx(table["pca_score"].tolist(), abs=5e-4)


def test_an_explanation_shows_the_age_graded_mark():
    explanation = heptascore.explain(CASES_DIRECTORY / "other" / "masters.csv", "Eve", masters=True)
    assert "20.50 (41.01 when age-graded)" in explanation.sentence
    assert explanation.table.set_index("event").loc["SP", "adjusted_mark"] == 13.63  # 8.20 x 1.6631, rounded down


def test_totals_from_a_custom_table_are_not_called_official(cli, write_file, tmp_path):
    contest = STORED_DIRECTORY / "contest-v1.toml"
    path = write_file(generate_contest_field(contest, 12, 0).to_csv(index=False))
    commands = [("compare", path), ("stability", path), ("explain", path, 3)]
    runs = [cli(*arguments, "--contest", contest) for arguments in commands]
    heptascore.report(path, tmp_path / "page.html", contest=contest)
    for text in (*(run.stdout + run.stderr for run in runs), (tmp_path / "page.html").read_text("utf-8")):
        assert "Athlete 1" in text
        assert not re.search(r"(?i)\bofficial\b", text)
