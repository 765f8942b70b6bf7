"""The comparison of several groups equals the comparison of each group separately."""

import pickle

import numpy as np
import pandas as pd
import pytest
from support import EVENTS, generate_contest_field, generate_field, get_shared_file, read_seoul_marks

import heptascore
from heptascore import HeptascoreError
from heptascore.reading.loader import read_competitions

# Sizes repeat, so that the groups are ranked in stacks of more than one.
BATCH_GROUP_SIZES = [8, 12, 8, 1, 12, 2, 8, 3, 12, 8, 3, 12, 8, 2, 12, 8, 12, 8]
PC1_COLUMNS = ["pc1_score", "pc1_rank"]


def generate_archive(meet_count, seed):
    """Return meets of many sizes and stages, with ties, failures, guests and two contests, in shuffled rows."""
    generator = np.random.default_rng(seed)
    fields = []
    for meet_index in range(meet_count):
        size = generator.choice([1, 2, 3, 4, 8, 8, 8, 15])
        variant = generator.integers(10)
        if variant == 0:
            field = generate_contest_field("decathlon", size, seed + meet_index).astype(object)
        else:
            field = generate_field(size, seed + meet_index).astype(object)
        events = list(field.columns[1:])
        if size > 2 and generator.random() < 0.3:
            field.loc[1, events] = field.loc[0, events]
        for status in ("NM", "DNS", None):
            if size > 3 and generator.random() < 0.2:
                field.loc[generator.integers(size), "LJ"] = status
        if variant == 1:
            field[events[4:]] = None
        elif variant == 2 and size > 3:
            field.loc[1:, "800m"] = None
        guest_flags = np.where(generator.random(size) < 0.1, "G", "")
        clubs = generator.choice(["York", "Oslo"], size)
        fields.append(field.assign(meet=f"Meet {meet_index}", guest=guest_flags, club=clubs))
    return pd.concat(fields).sample(frac=1, random_state=seed).reset_index(drop=True)


def generate_batch():
    """Return finished heptathlons that are read as one batch, with unique names, ties, failures and constant marks."""
    fields = []
    for meet_index, size in enumerate(BATCH_GROUP_SIZES):
        field = generate_field(size, meet_index).astype(object)
        field["athlete"] = [f"Athlete {meet_index}x{row_index}x" for row_index in range(size)]
        fields.append(field.assign(meet=f"Meet {meet_index}"))
    fields[0].loc[1, EVENTS] = fields[0].loc[0, EVENTS]
    fields[1].loc[3, "LJ"] = "NM"
    fields[2]["HJ"] = 1.80
    fields[4].loc[5, "JT"] = "DNS"
    fields[7][EVENTS] = [fields[7].loc[0, EVENTS].tolist()] * 3
    # Different marks with equal totals: 1.80 and 1.83 m score 978 and 1016, and 40.00 and 41.98 m score 667 and 705.
    fields[6].loc[1, EVENTS] = fields[6].loc[0, EVENTS]
    fields[6].loc[[0, 1], ["HJ", "JT"]] = [[1.80, 41.98], [1.83, 40.00]]
    return pd.concat(fields).sample(frac=1, random_state=0).reset_index(drop=True)


def add_recorded_totals(frame):
    """Return `frame` with its totals. In one group, an erroneous total changes the leader."""
    totals = heptascore.score(frame, by="meet").set_index("athlete")["total"]
    totals["Athlete 9x0x"] = 7400
    return frame.assign(total=frame["athlete"].map(totals))


def assert_same_rows(actual, expected):
    shared_columns = [column for column in expected if column in actual]
    assert set(expected) - set(shared_columns) <= {"equal_rank", "nonnegative_rank"}
    pd.testing.assert_frame_equal(
        actual[shared_columns].reset_index(drop=True),
        expected[shared_columns].reset_index(drop=True),
        check_dtype=False,
        atol=1e-8,
    )


def assert_group_matches(comparison, group_name, expected):
    """Assert that one group of `comparison` equals `expected`, the comparison of that group's rows alone."""
    rows = comparison.table.query("group == @group_name")
    assert_same_rows(rows, expected.table)
    for column in PC1_COLUMNS:
        if column in rows and column not in expected.table:
            assert rows[column].isna().all()
    summary = comparison.groups.set_index("group").loc[group_name]
    assert summary["method"] == expected.method
    assert summary["provisional"] == expected.to_dict()["provisional"]
    coefficients = summary[["pearson", "spearman", "kendall"]].tolist()
    assert coefficients == pytest.approx(expected.agreement.tolist(), nan_ok=True)
    weights = summary[[f"{code}_weight" for code in expected.weights.index]].tolist()
    assert weights == pytest.approx(expected.weights.tolist())
    assert summary[["leader", "pca_leader"]].tolist() == expected.groups.loc[0, ["leader", "pca_leader"]].tolist()


@pytest.mark.parametrize(
    ("meet_count", "layout", "options"),
    [
        (5, "wide", {}),
        (60, "wide", {}),
        (40, "long", {}),
        (40, "wide", {"tie_break": True, "method": "pc1", "sort": "pca"}),
        (30, "wide", {"method": "equal"}),
        (30, "wide", {"method": "reference"}),
    ],
)
def test_each_group_of_an_archive_equals_its_separate_result(meet_count, layout, options):
    source = generate_archive(meet_count, seed=meet_count)
    if layout == "long":
        source = source.melt(["athlete", "meet", "guest", "club"], var_name="event", value_name="mark").dropna()
    tie_break = options.get("tie_break", False)
    competitions = heptascore.read(source, by="meet", tie_break=tie_break)
    comparison = heptascore.compare(competitions, **options)
    scores = heptascore.score(competitions)
    teams = heptascore.score(competitions, teams=2)
    assert comparison.groups["group"].tolist() == source["meet"].unique().tolist()
    for row in comparison.groups.itertuples():
        competition = heptascore.read(source[source["meet"] == row.group], tie_break=tie_break)
        assert_same_rows(scores[scores["group"] == row.group], heptascore.score(competition))
        assert_same_rows(teams[teams["group"] == row.group], heptascore.score(competition, teams=2))
        try:
            expected = heptascore.compare(competition, **{"method": "reference"} | options)
        except HeptascoreError:
            assert pd.isna(row.method)
        else:
            assert_group_matches(comparison, row.group, expected)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"method": "pc1"},
        {"method": "nonnegative"},
        {"method": "equal", "sort": "pca"},
        {"method": "reference"},
        {"scale": False},
        {"scale": False, "method": "nonnegative"},
        {"exclude": ["Athlete 0x2x", "Athlete 8x1x", "Athlete 8x2x", "Athlete 9x1x", "Athlete 1x3x", "Athlete 10x0x"]},
        {"exclude": ["Athlete 0x2x"], "method": "equal"},
        {"model": True},
        {"model": True, "method": "equal"},
        {"recorded_totals": True},
        {"recorded_totals": True, "method": "pc1"},
        {"tie_break": True},
        {"after": "100mH"},
    ],
    ids=str,
)
def test_each_group_of_a_batch_equals_its_separate_result(options):
    source = add_recorded_totals(generate_batch()) if "recorded_totals" in options else generate_batch()
    if "model" in options:
        options = options | {"model": heptascore.fit_pca(read_seoul_marks())}
    comparison = heptascore.compare(source, by="meet", **options)
    evenness = comparison.evenness
    for group_name, rows in source.groupby("meet"):
        excluded_names = [name for name in options.get("exclude", []) if name in set(rows["athlete"])]
        group_options = options | {"exclude": excluded_names} if "exclude" in options else options
        if not {"method", "scale", "model"} & set(options) and not excluded_names:
            group_options = group_options | {"method": "reference"}
        try:
            expected = heptascore.compare(rows, **group_options)
        except HeptascoreError:
            assert comparison.table.query("group == @group_name")["pca_rank"].isna().all()
            assert group_name not in evenness.index
        else:
            assert_group_matches(comparison, group_name, expected)
            expected_evenness = expected.evenness.reindex(columns=evenness.columns)
            pd.testing.assert_frame_equal(evenness.loc[group_name], expected_evenness, atol=1e-8)


def test_generated_batch_is_read_as_one_batch():
    source = generate_batch()
    competitions = read_competitions(source, {"by": "meet"})
    assert [len(group_ids) for _, group_ids in competitions.iter_batches()] == [len(BATCH_GROUP_SIZES)]


def test_a_broad_group_takes_the_reference_beside_other_groups():
    source = pd.concat([read_seoul_marks().assign(meet="Seoul"), read_seoul_marks()[:5].assign(meet="Top five")])
    comparison = heptascore.compare(source, by="meet")
    assert comparison.groups["method"].tolist() == ["reference", "reference"]
    assert comparison.groups["pc1_spearman"][0] == pytest.approx(0.9907692)
    assert comparison.table.groupby("athlete")["pca_score"].nunique().max() == 1


def test_missing_recorded_total_names_its_group():
    source = add_recorded_totals(generate_batch())
    source.loc[source["athlete"] == "Athlete 12x3x", "total"] = None
    with pytest.raises(HeptascoreError, match=r"^Meet 12: .* gives no total for Athlete 12x3x\."):
        heptascore.compare(source, by="meet", recorded_totals=True)


def test_saved_model_ranks_no_group_that_is_in_progress():
    model = heptascore.fit_pca(read_seoul_marks())
    assert heptascore.compare(generate_batch(), by="meet", model=model, after="SP").groups["method"].isna().all()


def test_exclusion_affects_one_group():
    field = generate_field(60, 2).assign(year=[2000 + row_index // 4 for row_index in range(60)])
    expected = heptascore.compare(field, by="year").groups[1:]
    pd.testing.assert_frame_equal(heptascore.compare(field, by="year", exclude=1).groups[1:], expected)


def test_agreement_on_45_decathlons(cli):
    path = get_shared_file("decathlon-fields.csv", "reference")
    for method, median, minimum in [("pc1", 0.882, -0.014), ("auto", 0.984, 0.948), ("equal", 0.975, 0.912)]:
        spearman = heptascore.compare(path, by="meet", method=method).groups["spearman"]
        assert (len(spearman), round(spearman.median(), 3), round(spearman.min(), 3)) == (45, median, minimum)
    assert "with a median of 0.984" in " ".join(cli("compare", path, "--by", "meet").stdout.split())


def test_events_table_has_shares_that_sum_to_one():
    table = heptascore.compare("sample:seoul", table="events").table
    assert table["event"].tolist() == EVENTS
    assert table["variance_share"].sum() == pytest.approx(1)


def test_many_groups_have_few_notices_and_can_be_pickled():
    comparison = pickle.loads(pickle.dumps(heptascore.compare(generate_archive(120, seed=3), by="meet")))
    assert len(comparison.groups) == 120
    assert len(comparison.notices) < 25
