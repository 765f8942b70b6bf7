"""A group gets the same notices, and the same header, in a batch as alone."""

import pytest
from support import CLEAN_ROWS, format_rows

from heptascore.reading.loader import read_competitions
from heptascore.results import data_diagnostics
from heptascore.results.scores import GroupedScoresResult

HEADER = ["meet", *CLEAN_ROWS[0], "total"]


@pytest.fixture
def score_meets(write_file):
    """Return a function that scores copies of one meet. `edits` maps (meet number, athlete, heading) to a cell."""

    def score_meets(meet_count, edits, **options):
        rows = [HEADER]
        for number in range(1, meet_count + 1):
            for name, *marks in CLEAN_ROWS[1:]:
                cells = zip(HEADER, [f"Meet {number}", name, *marks, ""], strict=True)
                rows.append([edits.get((number, name, heading), cell) for heading, cell in cells])
        source = write_file(format_rows(rows))
        return GroupedScoresResult(read_competitions(source, {"by": "meet", "skip_invalid": True, **options}))

    return score_meets


@pytest.mark.parametrize("meet_count", [3, 12, 13, 200])
def test_each_notice_names_only_its_group(score_meets, meet_count):
    edits = {
        (1, "Mia Berg", "JT"): "14.66",
        (2, "Ida Holm", "HJ"): "",
        (2, "Ana Ruiz", "total"): "6757",
        (3, "Mia Berg", "SP"): "far",
    }
    result = score_meets(meet_count, edits)
    outlier, empty_cell, total_mismatch, skipped_cell = result.notices
    assert outlier.startswith("Meet 1: Row 4, Mia Berg, JT: 14.66 scores")
    assert empty_cell.startswith("Meet 2: An empty cell is not a zero, so there is no place for Ida Holm (row 9: HJ).")
    assert total_mismatch.startswith(
        "Meet 2: The file's own total differs from the marks for 1 athlete: Ana Ruiz (file 6757, marks 6775)."
    )
    assert skipped_cell.startswith(
        "Meet 3: Left out 1 invalid cell. An athlete has no place if such a cell is in a counted event: "
        "row 12, Mia Berg, SP"
    )
    assert result.header.warnings == ["Meet 3: Left out: 1 cell that could not be read."]
    assert result.header.facts == [f"{meet_count} competitions, provisional for Meet 2 and Meet 3."]


@pytest.mark.parametrize("meet_count", [3, 13])
def test_equal_notices_are_given_once(score_meets, meet_count):
    edits = {(number, "Ana Ruiz", "total"): "6757" for number in range(1, meet_count + 1)}
    (notice,) = score_meets(meet_count, edits).notices
    assert notice.startswith(f"All {meet_count} groups: The file's own total differs")


def test_only_the_outliers_that_are_shown_are_described(score_meets, monkeypatch):
    described_athletes = []

    def record_athlete(standings, athlete, event_index):
        described_athletes.append(athlete)

    monkeypatch.setattr(data_diagnostics, "describe_outlier_mark", record_athlete)
    notices = score_meets(200, {(number, "Mia Berg", "JT"): "14.66" for number in range(1, 201)}).notices
    assert len(described_athletes) == 20
    assert notices[-1].startswith("Meet 21, Meet 22, Meet 23 and 177 more: 180 more notices.")


def test_notices_that_follow_from_options_are_not_warnings(score_meets):
    result = score_meets(13, {}, after="SP")
    assert len(result.notices) == 1
    assert result.warnings == []
