"""Benchmarks of the public Python functions, and of the libraries that do the same work."""

import statistics
from decimal import Decimal
from functools import partial

import numpy as np
from fields import SEOUL, generate_field, read_seoul_marks
from parameters import ATHLETE_NAME, DEFAULT_REPEAT_COUNT, LARGE_ROW_COUNT, MAX_ROW_COUNT, SMALL_ROW_COUNT, TARGET_TOTAL
from timing import measure_call

import heptascore

_ATHLIB_EVENT_CODES = {"100mH": "100H", "HJ": "HJ", "JT": "JT", "800m": "800"}
_ATHLIB_MARK_COUNT = 10_000
_RESAMPLE_COUNT = 10_000
_WARM_FIELD_COUNT = 100


def measure_functions(directory, row_count, seed):
    """Return the seconds that each public function takes on a DataFrame of `row_count` athletes, by name."""
    calls = build_calls(generate_field(row_count, seed + row_count), directory)
    repeat_count = DEFAULT_REPEAT_COUNT if row_count < LARGE_ROW_COUNT else 1
    return {name: measure_call(call, repeat_count) for name, call in calls.items()}


def build_calls(field, directory):
    javelin_marks = field["JT"].to_numpy()
    covariance = read_seoul_marks().cov()
    fit = heptascore.fit_pca(field)
    fit.save(directory / "model.json", force=True)

    def compare_field():
        comparison = heptascore.compare(field)
        return comparison.table, comparison.agreement

    calls = {
        "score": lambda: heptascore.score(field),
        "compare": compare_field,
        "export": lambda: heptascore.export(field, directory / "out.csv", force=True),
        "check": lambda: heptascore.check(field),
        "fit_pca": lambda: heptascore.fit_pca(field).scores,
        "PCA.transform": lambda: fit.transform(field),
        "explain": lambda: heptascore.explain(field, ATHLETE_NAME).terms,
        "report": lambda: heptascore.report(field, directory / "out.html", force=True),
        "need": lambda: heptascore.need(field, ATHLETE_NAME, total=TARGET_TOTAL, after="200m").table,
        "project": lambda: heptascore.project(field, field, after="200m"),
        "points": lambda: heptascore.points("JT", javelin_marks),
    }
    if len(field) <= LARGE_ROW_COUNT:
        calls["stability"] = lambda: heptascore.stability(field, resamples=1000).table
    if len(field) == SMALL_ROW_COUNT:
        calls["mark"] = lambda: heptascore.mark("800m", 1000)
        calls["fit_pca_matrix"] = lambda: heptascore.fit_pca_matrix(covariance).loadings
        calls["load_model"] = lambda: heptascore.load_model(directory / "model.json")
    return calls


def measure_points(seed):
    """Return the seconds for each mark of `points` on an array and of athlib, in the event where they are closest."""
    # A lazy import would be resolved within the timed call.
    import athlib

    field = generate_field(MAX_ROW_COUNT, seed)
    field["800m"] = np.random.default_rng(seed).normal(136, 8, MAX_ROW_COUNT).clip(120, 200).round(2)

    def score_with_athlib(event_code, marks):
        return [athlib.athlon_score("F", event_code, mark) for mark in marks]

    timings = []
    for event, event_code in _ATHLIB_EVENT_CODES.items():
        marks = field[event].to_numpy()
        decimal_marks = [Decimal(str(mark)) for mark in marks[:_ATHLIB_MARK_COUNT]]
        athlib_seconds = measure_call(partial(score_with_athlib, event_code, decimal_marks), DEFAULT_REPEAT_COUNT)
        heptascore_seconds = measure_call(partial(heptascore.points, event, marks), 5)
        timings.append({"heptascore": heptascore_seconds / len(marks), "athlib": athlib_seconds / len(decimal_marks)})
    return min(timings, key=lambda seconds: seconds["athlib"] / seconds["heptascore"])


def measure_bootstrap(seed):
    """Return the seconds of `stability` and of a scikit-learn loop, for the same number of resamples."""
    # A lazy import would be resolved within the timed call.
    from sklearn.decomposition import PCA
    from sklearn.preprocessing import StandardScaler

    marks = read_seoul_marks().to_numpy()
    resamples = np.random.default_rng(seed).integers(len(marks), size=(_RESAMPLE_COUNT, len(marks)))

    def fit_with_sklearn():
        return [PCA(1).fit(StandardScaler().fit_transform(marks[row_indices])) for row_indices in resamples]

    sklearn_seconds = measure_call(fit_with_sklearn, 1)
    heptascore_seconds = measure_call(lambda: heptascore.stability(SEOUL, resamples=_RESAMPLE_COUNT, seed=seed), 5)
    return {"heptascore": heptascore_seconds, "a scikit-learn loop": sklearn_seconds}


def measure_warm_compare(seed):
    """Return the seconds that each implementation takes on a new field, with its modules imported, by name."""
    # A lazy import would be resolved within the timed call.
    from peers.coefficients import COEFFICIENTS
    from scipy import stats
    from sklearn.decomposition import PCA
    from sklearn.preprocessing import StandardScaler

    def compare_with_heptascore(field):
        comparison = heptascore.compare(field)
        return comparison.table, comparison.agreement

    def compare_with_sklearn(field):
        time_parts = field["800m"].str.split(":", expand=True).astype(float)
        marks = field.assign(**{"800m": time_parts[0] * 60 + time_parts[1]})[list(COEFFICIENTS)]
        totals = sum(
            np.floor(multiplier * (direction * (marks[event] * unit_factor - baseline)).clip(lower=0) ** exponent)
            for event, (multiplier, baseline, exponent, direction, unit_factor) in COEFFICIENTS.items()
        )
        pca = PCA(1)
        scores = pca.fit_transform(StandardScaler().fit_transform(marks))[:, 0] * np.sign(pca.components_[0, 4])
        table = field[["athlete"]].assign(total=totals, pc1=scores)
        table["official_rank"] = table["total"].rank(ascending=False, method="min")
        table["pca_rank"] = table["pc1"].rank(ascending=False, method="min")
        agreement = [measure(totals, scores)[0] for measure in (stats.pearsonr, stats.spearmanr, stats.kendalltau)]
        return table.sort_values("official_rank"), agreement

    implementations = {"heptascore": compare_with_heptascore, "pandas, scikit-learn and SciPy": compare_with_sklearn}
    durations = {name: [] for name in implementations}
    for offset in range(_WARM_FIELD_COUNT):
        field = generate_field(SMALL_ROW_COUNT, seed + offset)
        for name, compare_field in implementations.items():
            durations[name].append(measure_call(partial(compare_field, field), 1))
    return {name: statistics.median(each) for name, each in durations.items()}
