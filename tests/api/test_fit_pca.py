import json
import re
from typing import get_args

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from support import (
    ATHENS,
    CASES_DIRECTORY,
    CLEAN_TEXT,
    EVENTS,
    FILES_DIRECTORY,
    ROOT,
    SEOUL,
    STORED_DIRECTORY,
    get_shared_file,
    read_seoul_marks,
)

import heptascore
from heptascore import HeptascoreError, HeptascoreWarning
from heptascore.choices import PcaTableName
from heptascore.results.pca_tables import TABLES

R_RESULTS = json.loads((ROOT / "tests/r-reference/r-results.json").read_text())
# Rencher's pilots and apprentices, as printed in Aaron Schlegel's article on PCA.
PILOTS_COVARIANCE = [
    [528.19487, 35.98974, 27.97949, 104.42821, -20.03077, 291.15385],
    [35.98974, 68.91282, -12.09744, -81.75128, -33.00513, -18.28205],
    [27.97949, -12.09744, 145.18974, 128.88205, -30.85641, 29.38462],
    [104.42821, -81.75128, 128.88205, 1366.43013, -113.58077, 395.18590],
    [-20.03077, -33.00513, -30.85641, -113.58077, 264.35641, -79.85897],
    [291.15385, -18.28205, 29.38462, 395.18590, -79.85897, 1069.11538],
]
PILOTS_EIGENVALUES = [1722.0424, 878.3578, 401.4386, 261.0769, 128.9051, 50.3785]
PILOTS_SCALED_STD_DEV = [1.3323392, 1.1637937, 1.0356884, 0.9026604, 0.7284317, 0.6726049]
PLANTS = "plant,site,height,width,mass\na,x,1.5,2,30\nb,x,2.5,1,42\nc,y,3.1,5,38\nd,y,4.0,3,61\ne,y,2.2,4,35\n"


def compute_alignment_signs(actual, expected):
    """Return +1 or -1 for each column of `actual`, since the sign of a component is arbitrary."""
    return np.sign((np.asarray(actual) * expected).sum(axis=0))


def test_table_names_match_the_choices():
    assert tuple(TABLES) == get_args(PcaTableName)


@pytest.mark.parametrize("solver", ["svd", "eigen"])
@pytest.mark.parametrize("case", R_RESULTS)
def test_agrees_with_prcomp_factominer_and_rrcov(case, solver):
    file_name = case.split()[0]
    scale = case.endswith("true")
    expected = {key: np.array(value) for key, value in R_RESULTS[case].items()}
    fit = heptascore.fit_pca(ROOT / "data" / file_name, scale=scale, solver=solver)
    row_count = len(fit.scores)
    signs = compute_alignment_signs(fit.loadings, expected["rotation"])
    outliers = fit.outliers(2)
    actual_by_key = {
        "sdev": fit.std_dev,
        "rotation": fit.loadings * signs,
        "x": fit.scores * signs,
        # FactoMineR divides by n.
        "eig": fit.eigenvalues * (1 if scale else (row_count - 1) / row_count),
        "var_cor": fit.correlations * compute_alignment_signs(fit.correlations, expected["var_cor"]),
        "var_contrib": fit.contributions,
        "var_cos2": fit.cos2,
        "ind_contrib": fit.row_contributions,
        "ind_cos2": fit.row_cos2,
        "reconst": fit.reconstruct(2),
        "sd": outliers["score_distance"],
        "od": outliers["orthogonal_distance"],
        "cutoffs": list(outliers.attrs.values()),
        "regular": ~outliers["outlier"],
    }
    for key, actual in actual_by_key.items():
        assert_allclose(np.asarray(actual, float), expected[key], rtol=0, atol=1e-9, err_msg=key)


def test_seoul_signs_and_retention():
    fit = heptascore.fit_pca(SEOUL)
    std_dev = [2.1119364, 1.0928497, 0.7218131, 0.6761411, 0.4952441, 0.2701029, 0.2213617]
    assert_allclose(fit.std_dev, std_dev, atol=1e-7)
    assert_allclose(fit.cumulative[:3], [0.6372, 0.8078, 0.88223], atol=5e-5)
    assert fit.scores["PC1"].iloc[0] == pytest.approx(4.12144763)
    assert all(column[column.abs().idxmax()] > 0 for _, column in fit.loadings.iloc[:, 1:].items())
    assert fit.retention.to_dict() == {"variance": 4, "kaiser": 2, "elbow": 2, "parallel": 1}
    assert fit.outliers()["score_distance"].idxmax() == "Launa (PNG)"
    assert heptascore.fit_pca(SEOUL, scale=False).loadings.loc["800m", "PC1"] == pytest.approx(-0.990994208)
    assert_allclose((fit.scaled_scores**2).sum(), 24 / 25)


def test_pilots_covariance_matrix_matches_published_results():
    assert_allclose(heptascore.fit_pca_matrix(PILOTS_COVARIANCE).eigenvalues, PILOTS_EIGENVALUES, atol=1e-4)
    assert_allclose(heptascore.fit_pca_matrix(PILOTS_COVARIANCE, scale=True).std_dev, PILOTS_SCALED_STD_DEV, atol=1e-6)


def test_pilots_file_matches_published_results(cli):
    names = "Group,Intelligence,Form,Dynamometer,Dotting,Coordination,Perservation"
    command = ("pca", get_shared_file("pilots.dat"), "--names", names, "--group", "Group", "--format", "json")
    unscaled = cli(*command, "--no-scale").json
    scaled = cli(*command).json
    assert_allclose(list(unscaled["matrix"].values()), PILOTS_COVARIANCE, atol=1e-5)
    assert_allclose(unscaled["eigenvalues"], PILOTS_EIGENVALUES, atol=1e-4)
    assert_allclose(scaled["std_dev"], PILOTS_SCALED_STD_DEV, atol=1e-7)
    assert_allclose(np.abs(unscaled["correlations"]["Dotting"][:3]), [0.8706127, 0.48743512, 0.04374714], atol=1e-7)
    expected_pc1 = [0.40239072, -0.09715877, 0.38541311, 0.54333623, -0.31188931, 0.53629229]
    assert_allclose([row[0] for row in scaled["loadings"].values()], expected_pc1, atol=1e-8)


@pytest.mark.parametrize("matrix", [[[1, 2], [0, 1]], [[1, 2], [2, 1]], [[1, 0, 0], [0, 1, 0]], [[0, 0], [0, 0]]])
def test_invalid_covariance_matrix_is_rejected(matrix):
    with pytest.raises(HeptascoreError):
        heptascore.fit_pca_matrix(matrix)


@pytest.mark.parametrize("solver", ["svd", "eigen"])
def test_large_offset_does_not_reduce_precision(write_file, solver):
    offsets = pd.DataFrame(np.random.default_rng(0).integers(3, size=(30, 3)), columns=["a", "b", "c"])
    fit = heptascore.fit_pca(write_file((offsets + 10**9).to_csv(index=False)), scale=False, solver=solver)
    assert_allclose(fit.eigenvalues, np.linalg.eigvalsh(offsets.cov())[::-1], rtol=1e-12)


def test_omitted_columns_and_rows_are_reported(cli, write_file):
    result = cli("pca", write_file(PLANTS.replace("3.1", "NA")))
    assert "height, width and mass" in result.stdout
    assert "not numeric: site" in result.stderr
    assert "c (row 4)" in result.stderr


def test_mostly_numeric_column_with_text_is_an_error(write_file):
    with pytest.raises(HeptascoreError, match='row 3, b, mass: "4z" is not a number'):
        heptascore.fit_pca(write_file(PLANTS.replace("42", "4z")))


@pytest.mark.parametrize(
    "text",
    [
        PLANTS.replace(",", ";").replace(".", ","),
        "Plants of 2026\n\n" + PLANTS + "\nMean,,2.66,3,41.2\n",
        re.sub(r"(?m)^[a-e],", lambda match: f"{ord(match[0][0])},", PLANTS).replace("plant", "id"),
        PLANTS.replace("height,width,mass", "400,500,mass"),
        PLANTS.replace("height,width,mass", "2001,2002,2003"),
        PLANTS.replace("height,width,mass", "x,y,z"),
        PLANTS.replace("height,width,mass", "long jump,shot,weight"),
        PLANTS.replace(",", "   "),
    ],
)
def test_numeric_table_layouts_give_the_same_fit(write_file, text):
    expected = np.linalg.eigvalsh(pd.read_csv(write_file(PLANTS)).iloc[:, 2:].cov())[::-1]
    assert_allclose(heptascore.fit_pca(write_file(text), scale=False).eigenvalues, expected)


def test_thousands_and_decimal_separators(write_file):
    with pytest.raises(HeptascoreError, match="decimals or thousands"):
        heptascore.fit_pca(write_file("a;b\n1,234;1\n2,345;2\n3,111;9\n"))
    fit = heptascore.fit_pca(write_file("a;b\n1.000;1,5\n2.000;2\n3.000;9\n"), scale=False)
    assert fit.matrix.loc["a", "a"] == pytest.approx(1e6)
    with pytest.raises(HeptascoreError, match="names="):
        heptascore.fit_pca(write_file("1,2,3\n4,5,7\n2,2,9\n"))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,234.5", "2,000", " 3 "], [1234.5, 2000, 3]),
        (["1.234,5", "2.000", "−3"], [1234.5, 2000, -3]),
        (["1 234,5", "0,125", "1e3"], [1234.5, 0.125, 1000]),
        (["1,000,000", "2,500", "7"], [1e6, 2500, 7]),
        (["1.234", "2.500", "7.000"], [1.234, 2.5, 7]),
        (["2:08,51", "1:00:00", "59,5"], [128.51, 3600, 59.5]),
    ],
)
def test_number_formats_are_parsed(write_file, cells, expected):
    text = "a\tb\n" + "".join(f"{cell}\t{b_value}\n" for cell, b_value in zip(cells, (1, 5, 2), strict=True))
    assert_allclose(heptascore.fit_pca(write_file(text), scale=False).reconstruct(2)["a"], expected, atol=1e-8)


@pytest.mark.parametrize("separators", [".,", ",."])
@pytest.mark.parametrize("switch_row", [1, 30, 99])
def test_column_with_both_decimal_separators(write_file, separators, switch_row):
    text = "a\tb\n" + "".join(f"{row}{separators[row >= switch_row]}25\t{row % 7}\n" for row in range(100))
    assert_allclose(heptascore.fit_pca(write_file(text)).reconstruct(2)["a"], np.arange(100) + 0.25)
    for ambiguous_number in ("1,234", "1.234"):
        with pytest.raises(HeptascoreError, match=f"{ambiguous_number}. may mark decimals or thousands"):
            heptascore.fit_pca(write_file(f"{text}{ambiguous_number}\t3\n"))


def test_header_is_found_after_a_long_preamble(write_file):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(5, 500))).add_prefix("v")
    fit = heptascore.fit_pca(write_file("A note from the instrument\n" * 60 + table.to_csv(index=False)))
    assert list(fit.loadings.index) == list(table.columns)
    assert len(fit.scores) == 5


def test_header_without_rows_is_reported(write_file):
    with pytest.raises(HeptascoreError, match="a header but no rows"):
        heptascore.fit_pca(write_file("length,mass\n"))


def test_competition_fit_excludes_totals_and_incomplete_athletes(write_file):
    with pytest.warns(HeptascoreWarning, match="Zoë O’Neil"):
        assert len(heptascore.fit_pca(write_file(CLEAN_TEXT.replace("1.71", "NM"))).scores) == 3
    assert heptascore.fit_pca(FILES_DIRECTORY / "long.csv").loadings.index.tolist() == EVENTS
    assert heptascore.fit_pca(SEOUL, columns="high jump,800m").loadings.index.tolist() == ["HJ", "800m"]
    assert_allclose(
        heptascore.fit_pca(SEOUL, columns=["800m", "total"]).reconstruct(2)["800m"], read_seoul_marks()["800m"]
    )


def test_transform_keeps_the_index():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(8, 3)), columns=["a", "b", "c"], index=range(10, 18))
    fit = heptascore.fit_pca(frame)
    pd.testing.assert_frame_equal(fit.transform(frame[["c", "a", "b"]][2:3]), fit.scores.loc[[12]])
    assert_allclose(fit.transform(frame.to_numpy()), fit.scores)
    with pytest.raises(AttributeError):
        fit.loadings = None


@pytest.mark.parametrize("name", TABLES)
def test_every_table_in_the_terminal_and_as_json(cli, name):
    assert max(map(len, cli("pca", ATHENS, "--no-scale", "--table", name).stdout.splitlines())) <= 100
    assert len(cli("pca", ATHENS, "--table", name, "--format", "json").json["rows"]) in (4, 10, 28)


def test_saved_model_reproduces_the_scores(cli, tmp_path):
    path = tmp_path / "model.json"
    fitted = cli("pca", SEOUL, "--save-model", path, "--format", "json").json
    for model in (path, STORED_DIRECTORY / "model-v1.json", STORED_DIRECTORY / "model-v2.json"):
        applied = cli("pca", SEOUL, "--model", model, "--format", "json").json
        assert applied["scores"][0] == pytest.approx(fitted["scores"][0])
        winner = cli("compare", SEOUL, "--model", model, "--format", "json").json["athletes"][0]
        assert winner["pca_score"] == pytest.approx(4.12144763)
    assert heptascore.load_model(path).transform(FILES_DIRECTORY / "clean.csv").shape == (4, 7)
    for command in ("pca", "compare"):
        assert "model was fitted on 100mH" in cli(command, ATHENS, "--model", path).stderr
        assert "refit" in cli(command, SEOUL, "--model", path, "--no-scale").stderr


@pytest.mark.parametrize(
    ("overrides", "expected_message"),
    [
        ({"version": 3}, "newer"),
        ({"orthogonal_cutoffs": [1]}, "damaged"),
        ({"format": "x"}, "not a heptascore model"),
        ({"center": [1]}, "damaged"),
        ({"loadings": None}, "damaged"),
        ({"eigenvalues": [9] * 7}, "damaged"),
        ({"rows": "many"}, "damaged"),
    ],
)
def test_invalid_model_file_is_rejected(write_file, overrides, expected_message):
    model = json.loads((STORED_DIRECTORY / "model-v1.json").read_text()) | overrides
    with pytest.raises(HeptascoreError, match=expected_message):
        heptascore.load_model(write_file(json.dumps(model), "model.json"))


def test_what_if_is_reported(cli):
    assert "What-if: Launa (PNG), 800m 2:05.00" in cli("pca", SEOUL, "--set", "Launa:800m=2:05.00").stderr


@pytest.mark.parametrize(
    "arguments", ["--after nonsense", "--set junk", "--masters", "--hand-timed all", "--tie-break"]
)
def test_numeric_table_rejects_competition_options(cli, write_file, arguments):
    result = cli("pca", write_file(PLANTS), *arguments.split())
    assert result.exit_code == 2
    assert f"{arguments.split()[0]} applies to a competition" in result.stderr


def test_excluded_row_is_still_scored():
    fit = heptascore.fit_pca(SEOUL, exclude="Launa")
    assert (fit.std_dev["PC1"], fit.loadings.loc["JT", "PC1"]) == pytest.approx((2.0793370, 0.2423079), abs=1e-7)
    assert len(fit.scores) == 25


def test_fit_without_rows_has_only_model_results():
    assert heptascore.fit_pca_matrix([[2, 1], [1, 2]]).to_dict()["eigenvalues"] == pytest.approx([3, 1])
    saved = heptascore.load_model(STORED_DIRECTORY / "model-v1.json")
    assert saved.to_dict()["std_dev"][0] == pytest.approx(2.1119364)
    with pytest.raises(HeptascoreError, match="no rows of its own"):
        saved.plot("biplot")


@pytest.mark.parametrize("solver", ["svd", "eigen"])
def test_variable_with_only_rounding_noise_has_zero_weight(solver):
    fit = heptascore.fit_pca(CASES_DIRECTORY / "other" / "rounding-noise.csv", solver=solver)
    assert (fit.total_variance, fit.loadings.loc["k"].abs().max()) == (2, 0)


@pytest.mark.parametrize("heading", ["sample_id", "SampleID", "No.", "#", "Subject"])
def test_sequential_id_column_is_not_a_variable(write_file, heading):
    text = (CASES_DIRECTORY / "other" / "id-column.csv").read_text().replace("sample_id", heading)
    assert heptascore.fit_pca(write_file(text)).loadings.index.tolist() == ["a", "b"]
    assert heading in heptascore.fit_pca(write_file(text), columns=[heading, "a"]).loadings.index


@pytest.mark.parametrize("form", ["full", "lower triangle", "no labels", "covariances"])
def test_matrix_input_is_detected(write_file, form):
    matrix = read_seoul_marks().cov() if form == "covariances" else read_seoul_marks().corr()
    input_matrix = matrix.where(np.tri(7, dtype=bool)) if form == "lower triangle" else matrix
    for source in (write_file(input_matrix.to_csv(index=form != "no labels")), input_matrix):
        assert_allclose(heptascore.fit_pca(source).std_dev[:2], [2.1119364, 1.0928497], atol=1e-7)
    with pytest.raises(HeptascoreError, match="no rows"):
        heptascore.fit_pca(input_matrix, table="scores")


def test_unnamed_rows_are_numbered_as_in_r(write_file):
    path = write_file("A title\na,b,kind\n1.5,2,x\n2.5,1,x\n\n3.1,5,y\n4.0,3,x\n2.2,4,x\n2.0,1,x\n")
    assert heptascore.fit_pca(path, columns="a,b").scores.index.tolist() == list("123456")
    assert heptascore.fit_pca(path, columns="a,b", where="kind=x").scores.index.tolist() == list("12456")
    assert heptascore.fit_pca(path, columns="a,b", exclude=3).matrix.loc["a", "b"] == pytest.approx(
        np.corrcoef([1.5, 2.5, 4, 2.2, 2], [2, 1, 3, 4, 1])[0, 1]
    )


def test_new_outlier_does_not_change_the_model_cutoffs(tmp_path):
    fit = heptascore.fit_pca(SEOUL)
    rows = read_seoul_marks()[5:8].copy()
    fit.save(tmp_path / "model.json")
    rows.iloc[0, [1, 6]] += [0.25, 25]
    for model in (fit, tmp_path / "model.json", STORED_DIRECTORY / "model-v1.json"):
        assert heptascore.fit_pca(rows, model=model).outliers()["outlier"].tolist() == [True, False, False]
    applied = heptascore.fit_pca(rows, model=tmp_path / "model.json").outliers(2)
    assert list(applied.attrs.values()) == pytest.approx(R_RESULTS["seoul-1988.csv true"]["cutoffs"], abs=1e-9)


def test_frame_rows_are_identified_by_index_label():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(9, 3)), columns=["a", "b", "c"], index=range(8, -1, -1))
    fit = heptascore.fit_pca(frame, exclude=2)
    assert_allclose(fit.matrix, frame.drop(2).corr())
    assert [row["row"] for row in fit.to_dict()["scores"]] == list("876543210")
    with pytest.raises(HeptascoreError, match='with the number "9"'):
        heptascore.fit_pca(frame, exclude=9)


def test_first_row_of_small_integers_is_data(write_file):
    fit = heptascore.fit_pca(write_file("a,b,c\n1,2,5\n2,1,2\n4,5,1\n5,4,4\n3,3,3\n"))
    assert fit.std_dev.tolist() == pytest.approx([1.4082, 0.9038, 0.4472], abs=5e-5)  # R's prcomp


def test_option_hint_is_shown_in_the_terminal_but_not_published(cli, tmp_path):
    assert "For a whole table, use --table eigenvalues, matrix," in cli("pca", SEOUL).stdout
    path = tmp_path / "pca.md"
    assert cli("pca", SEOUL, "-o", path).exit_code == 0
    assert "Outliers on 2 components" in path.read_text("utf-8")
    assert "For a whole table" not in path.read_text("utf-8")
