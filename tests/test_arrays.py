from heptascore import arrays


def test_match_rare_regex_finds_matches_at_block_boundaries():
    expected_indices = [0, 199, 200, 259_999]
    names = arrays.to_string_array(
        "Average" if index in expected_indices else f"No Average {index}" for index in range(260_000)
    )
    assert arrays.match_rare_regex(names, "^Average$").nonzero()[0].tolist() == expected_indices
