"""The public result classes: their attributes, groups, charts and warnings."""

import pickle
import re
import warnings

import pandas as pd
import pytest
from matplotlib.figure import Figure
from support import ROOT, SEOUL, generate_field

import heptascore
from heptascore import HeptascoreError, HeptascoreWarning

TWO_MEETS = pd.read_csv(SEOUL).assign(meet=["Oslo"] * 12 + ["Bern"] * 13)
RESULT_FACTORIES = {
    "CompetitionSet": lambda: heptascore.read(TWO_MEETS, by="meet"),
    "Comparison": lambda: heptascore.compare(SEOUL),
    "GroupComparison": lambda: heptascore.compare(TWO_MEETS, by="meet"),
    "ComparisonTable": lambda: heptascore.compare(SEOUL, table="events"),
    "Explanation": lambda: heptascore.explain(SEOUL, "Yuping"),
    "Stability": lambda: heptascore.stability(SEOUL, resamples=20),
    "Need": lambda: heptascore.need(SEOUL, "Joyner", total=7300, after="JT"),
    "PCA": lambda: heptascore.fit_pca(SEOUL),
}
RESULT_CLASS_NAMES = [name for name in RESULT_FACTORIES if name != "CompetitionSet"]


def read_documented_members(row_label):
    """Return the names in the last column of the rows of docs/python.md that start with `row_label`."""
    manual = (ROOT / "docs" / "python.md").read_text("utf-8")
    cells = re.findall(rf"(?m)^\| {row_label}.*\| (.*) \|$", manual)
    return set(re.findall(r"`(\w+)[^`]*`", " ".join(cells)))


def test_every_exported_class_has_a_factory():
    classes = [item for name in heptascore.__all__ if isinstance(item := getattr(heptascore, name), type)]
    assert {item.__name__ for item in classes if not issubclass(item, Exception)} == RESULT_FACTORIES.keys()


@pytest.mark.parametrize("class_name", RESULT_FACTORIES)
def test_public_attributes_are_the_documented_ones(class_name):
    result = RESULT_FACTORIES[class_name]()
    expected = read_documented_members(f"`{class_name}`")
    if class_name in RESULT_CLASS_NAMES:
        expected |= read_documented_members("Every result")
    assert type(result) is getattr(heptascore, class_name)
    assert {name for name in dir(result) if not name.startswith("_")} == expected
    for name in expected:
        getattr(result, name)
        with pytest.raises(AttributeError):
            setattr(result, name, None)
    with pytest.raises(AttributeError):
        result.new_attribute = None


@pytest.mark.parametrize("class_name", RESULT_CLASS_NAMES)
def test_results_display_and_survive_pickling(class_name, capsys):
    result = RESULT_FACTORIES[class_name]()
    result.export()
    assert repr(result) == capsys.readouterr().out.rstrip()
    assert "<p" in result._repr_html_()
    result.notices.append("A change to a copy")
    assert result.notices == result.to_dict()["notices"]
    restored = pickle.loads(pickle.dumps(result))
    assert type(restored) is type(result)
    assert restored.to_dict() == result.to_dict()


def test_competition_set_has_group_names_and_a_length():
    competitions = pickle.loads(pickle.dumps(heptascore.read(TWO_MEETS, by="meet")))
    assert competitions.group_names == ["Oslo", "Bern"]
    assert len(competitions) == 2
    assert repr(competitions).endswith("2 groups, 25 athletes>")
    with pytest.raises(heptascore.UsageError, match="have not been read"):
        heptascore.score([competitions, SEOUL])


def test_a_group_equals_the_comparison_of_its_rows_alone():
    grouped = heptascore.compare(TWO_MEETS, by="meet")
    assert list(grouped) == grouped.agreement.index.tolist() == ["Oslo", "Bern"]
    assert len(grouped) == 2
    for name in grouped:
        expected = heptascore.compare(TWO_MEETS[TWO_MEETS["meet"] == name])
        group = grouped[name]
        assert type(group) is heptascore.Comparison
        assert grouped.agreement.loc[name].to_dict() == pytest.approx(expected.agreement.to_dict())
        assert group.weights.to_dict() == pytest.approx(expected.weights.to_dict())
        pd.testing.assert_series_equal(group.table["pca_rank"], expected.table["pca_rank"])
        assert group.groups["group"].tolist() == [name]


def test_group_lookup_errors():
    field = pd.read_csv(SEOUL).assign(year=[1987] * 24 + [1988])
    grouped = heptascore.compare(field, by="year", method="pc1")
    assert 1987 in grouped
    assert len(grouped[1987].table) == 24
    assert grouped.agreement.loc["1988"].isna().all()
    with pytest.raises(HeptascoreError, match=r"1988.*1 athlete"):
        grouped["1988"]
    with pytest.raises(KeyError, match=r'no group "0"\. Choose "1987" or "1988"'):
        grouped[0]


@pytest.mark.parametrize(("class_name", "chart_name"), [("Comparison", "weights"), ("PCA", "scree")])
def test_plot_always_returns_a_figure(tmp_path, class_name, chart_name):
    result = RESULT_FACTORIES[class_name]()
    assert isinstance(result.plot(chart_name, tmp_path / "chart.svg"), Figure)
    assert "<svg" in (tmp_path / "chart.svg").read_text("utf-8")
    figure = Figure()
    left_axes, right_axes = figure.subplots(1, 2)
    assert result.plot(chart_name, ax=right_axes) is figure
    assert right_axes.has_data()
    assert not left_axes.has_data()


@pytest.mark.parametrize("options", [{}, {"method": "equal"}, {"method": "reference"}, {"exclude": "Athlete 7"}])
def test_clean_data_gives_no_warning(tmp_path, options):
    field = generate_field(30, seed=0)
    with warnings.catch_warnings(action="error"):
        heptascore.compare(field, **options)
        heptascore.explain(field, "Athlete 12", **options)
        heptascore.export(field, tmp_path / "results.csv", **options)


def test_a_clean_file_has_a_notice_of_the_method_and_no_warning(write_file, tmp_path):
    path = write_file(generate_field(30, seed=0).to_csv(index=False))
    with warnings.catch_warnings(action="error"):
        assert heptascore.score(path).attrs["notices"] == []
        assert heptascore.compare(path, method="reference").notices
        heptascore.report(path, tmp_path / "weights.svg", plot="weights", exclude="Athlete 7", resamples=20)


def test_excluding_a_row_from_a_pca_is_a_notice_and_not_a_warning():
    field = generate_field(30, seed=0)
    with warnings.catch_warnings(action="error"):
        fit = heptascore.fit_pca(field, exclude="Athlete 7")
        fit.transform(field)
    assert "Fitted without Athlete 7, but still scored." in fit.notices


def test_a_notice_about_the_data_is_a_warning_and_a_notice():
    with pytest.warns(HeptascoreWarning, match="own total differs") as caught:
        comparison = heptascore.compare(SEOUL)
    assert {str(warning.message) for warning in caught} < set(comparison.notices)
