"""Synthetic result files. The results.toml in each directory gives the expected outcome of `score`."""

import tomllib

import pytest
from support import CASES_DIRECTORY

EXPECTED_OUTCOMES = {
    f"{directory}/{file_name}": outcome
    for directory in ("misread", "meets", "published", "wrong-results", "refused", "schools")
    for file_name, outcome in tomllib.loads((CASES_DIRECTORY / directory / "results.toml").read_text("utf-8")).items()
}


def get_placed_totals(rows):
    return [row["total"] for row in rows if row["place"]]


@pytest.mark.parametrize("case_path", EXPECTED_OUTCOMES)
def test_case_has_expected_outcome(cli, case_path):
    expected = EXPECTED_OUTCOMES[case_path]
    result = cli("score", CASES_DIRECTORY / case_path, *expected.get("options", ()), "--format", "json")
    if "refusal" in expected and (result.exit_code or "placed" not in expected):
        assert result.exit_code == 1
        assert expected["refusal"] in result.stderr.replace(case_path, "")
        return
    assert result.exit_code == 0, result.stderr
    output = result.json
    rows = output["athletes"]
    group_names = [group["group"] for group in output.get("groups", ())]
    actual = {
        "placed": get_placed_totals(rows),
        "groups": [get_placed_totals(row for row in rows if row["group"] == name) for name in group_names],
        "rows": len(rows),
        "provisional": output["provisional"],
        "first": {key: rows[0].get(key) for key in expected.get("first", ())},
    }
    compared_keys = [key for key in actual if key in expected]
    assert {key: actual[key] for key in compared_keys} == {key: expected[key] for key in compared_keys}
    assert expected.get("notice", "") in " ".join(output["notices"])


@pytest.mark.parametrize("case_path", [path for path in EXPECTED_OUTCOMES if path.startswith(("refused", "schools"))])
def test_case_has_the_same_totals_in_a_comparison(cli, case_path):
    arguments = [CASES_DIRECTORY / case_path, *EXPECTED_OUTCOMES[case_path].get("options", ()), "--format", "json"]
    scores = cli("score", *arguments)
    comparison = cli("compare", *arguments)
    if scores.exit_code:
        assert (comparison.exit_code, comparison.stderr) == (1, scores.stderr)
    else:
        assert comparison.exit_code == 0, comparison.stderr
        assert get_placed_totals(comparison.json["athletes"]) == get_placed_totals(scores.json["athletes"])
