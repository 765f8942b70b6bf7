"""A user's program, which test_types.py both type-checks and runs.

Strict mypy reports an unused `type: ignore`, so each one here asserts that its line is a type error.
"""

import math
from contextlib import suppress
from typing import Any, assert_type

import pandas as pd
from matplotlib.figure import Figure
from numpy.typing import NDArray

import heptascore
from heptascore import PCA, Comparison, ComparisonTable, CompetitionSet, GroupComparison

type FloatSeries = pd.Series[float]
type AnySeries = pd.Series[Any]

seoul = assert_type(heptascore.read("sample:seoul"), CompetitionSet)
scores = assert_type(heptascore.score(seoul, marks="text"), pd.DataFrame)
assert len(heptascore.score([{"athlete": "Ana Ruiz", "100mH": 13.5, "HJ": None}], contest="heptathlon")) == 1
assert len(heptascore.score({"athlete": ["Ana Ruiz"], "100mH": [13.5]}, contest="heptathlon")) == 1

comparison = assert_type(heptascore.compare(seoul, method="pc1"), Comparison | GroupComparison)
assert isinstance(comparison, Comparison)
assert isinstance(assert_type(comparison.agreement, FloatSeries), pd.Series)
assert isinstance(assert_type(comparison.plot("weights"), Figure), Figure)

grouped = heptascore.compare(scores.assign(meet=["Oslo"] * 12 + ["Bern"] * 13), by="meet")
assert len(grouped.agreement) == 2
with suppress(AttributeError):
    print(grouped.weights)  # type: ignore[union-attr]
assert isinstance(grouped, GroupComparison)
assert isinstance(assert_type(grouped.agreement, pd.DataFrame), pd.DataFrame)
assert isinstance(assert_type(grouped["Oslo"], Comparison), Comparison)
assert isinstance(assert_type(heptascore.compare(seoul, table="events"), ComparisonTable), ComparisonTable)

fit = assert_type(heptascore.fit_pca(seoul), PCA)
assert assert_type(fit.transform(seoul), pd.DataFrame).shape == (25, 7)
assert assert_type(heptascore.explain(seoul, "Yuping", model=fit).difference, float) > 0
assert assert_type(heptascore.need(seoul, "Joyner", total=7300, after="JT").mark, str | None) == "2:07.90"

assert assert_type(heptascore.points("HJ", 2.01), int | float) == 1251
assert math.isnan(assert_type(heptascore.points("HJ", ""), int | float))
assert math.isnan(assert_type(heptascore.points("HJ", None), int | float))
assert assert_type(heptascore.points("HJ", "2.01", working=True), str).endswith("1251")
assert assert_type(heptascore.points("HJ", [2.01]), NDArray[Any]).tolist() == [1251]
assert isinstance(assert_type(heptascore.points("HJ", pd.Series([2.01])), AnySeries), pd.Series)

with suppress(heptascore.UsageError):
    heptascore.explain(seoul, "Yuping", method="best")  # type: ignore[arg-type]
with suppress(TypeError):
    heptascore.score(seoul, method="pc1")  # type: ignore[call-arg]
with suppress(TypeError):
    heptascore.score(7291)  # type: ignore[arg-type]
