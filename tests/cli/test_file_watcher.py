"""`--watch` rewrites the output after each complete save, and keeps it while the input is invalid."""

import random
import shutil

import pandas as pd
import pytest
from support import CLEAN_TEXT, EVENTS, SEOUL, get_shared_file

import heptascore
from heptascore.api import file_watcher

LINES = CLEAN_TEXT.splitlines(keepends=True)


@pytest.fixture
def run_between_polls(monkeypatch):
    """Return a function that makes each of the watcher's sleeps advance a generator, and then stops the watcher."""

    def patch_sleep(steps):
        def advance(_seconds):
            try:
                next(steps)
            except StopIteration:
                raise KeyboardInterrupt from None

        monkeypatch.setattr(file_watcher.time, "sleep", advance)

    return patch_sleep


def save_and_wait(path, text):
    """Replace the file as an editor does, and yield until the watcher has processed it."""
    temporary_path = path.with_suffix(".tmp")
    temporary_path.write_text(text, "utf-8")
    temporary_path.replace(path)
    yield
    yield


def test_output_follows_every_valid_save(cli, write_file, tmp_path, run_between_polls):
    source_path = write_file(CLEAN_TEXT)
    output_path = tmp_path / "out.csv"
    two_athletes = "".join(LINES[:3])
    row_counts = []

    def simulate_saves():
        yield
        for text in (two_athletes.replace("2.01", "high"), two_athletes, "", CLEAN_TEXT.rstrip(), "".join(LINES[:2])):
            yield from save_and_wait(source_path, text)
            row_counts.append(len(pd.read_csv(output_path)))

    run_between_polls(simulate_saves())
    result = cli("score", source_path, "-o", output_path, "--watch")
    assert row_counts == [4, 2, 2, 4, 1]
    assert result.exit_code == 0
    assert result.stderr.count("Wrote") == 4
    assert result.stderr.count("left as it was") == 2


def test_file_is_not_read_while_it_grows(cli, write_file, tmp_path, run_between_polls):
    source_path = write_file(LINES[0])
    output_path = tmp_path / "out.csv"

    def append_lines():
        for line_count in range(2, len(LINES) + 1):
            source_path.write_text("".join(LINES[:line_count]), "utf-8")
            yield
        yield

    run_between_polls(append_lines())
    result = cli("score", source_path, "-o", output_path, "--watch")
    assert result.stderr.count("Wrote") == 1
    assert len(pd.read_csv(output_path)) == 4


def test_watch_survives_replacement_of_the_working_directory(cli, tmp_path, monkeypatch, run_between_polls):
    directory = tmp_path / "meet"
    directory.mkdir()
    (directory / "marks.csv").write_text(CLEAN_TEXT, "utf-8")
    monkeypatch.chdir(directory)

    def replace_directory():
        yield
        shutil.rmtree(directory)
        yield
        yield
        directory.mkdir()
        yield from save_and_wait(directory / "marks.csv", "".join(LINES[:3]))

    run_between_polls(replace_directory())
    result = cli("score", "marks.csv", "-o", "out.csv", "--watch")
    assert result.exit_code == 0
    assert len(pd.read_csv(directory / "out.csv")) == 2


@pytest.mark.parametrize("meet", ["seoul", "rio"])
def test_replayed_meet_never_shows_a_false_leader(cli, tmp_path, run_between_polls, meet):
    final_scores = heptascore.score(SEOUL if meet == "seoul" else get_shared_file("rio-2016.csv"), marks="text")
    final_scores = final_scores.set_index("athlete")
    points = final_scores[[f"{event}_points" for event in EVENTS]].set_axis(EVENTS, axis=1).fillna(0)
    sheet = pd.DataFrame("", final_scores.index, EVENTS)
    source_path = tmp_path / "meet.csv"
    output_path = tmp_path / "out.csv"
    sheet.to_csv(source_path)
    rng = random.Random(2016)
    leaders = []

    def enter_marks():
        for event_index, event in enumerate(EVENTS):
            marks = final_scores[event].dropna()
            awaited = rng.sample(list(marks.index[marks != ""]), int((marks != "").sum()))
            while awaited:
                athlete = awaited.pop()
                sheet.loc[athlete, event] = marks[athlete]
                yield from save_and_wait(source_path, sheet.to_csv())
                standings = pd.read_csv(output_path, index_col="athlete")
                shown_first = standings.index[standings["place"] == 1]
                leaders.append(list(shown_first))
                assert event_index == 0 or not shown_first.empty
                if standings[f"{event}_points"].isna().all() or shown_first.empty:
                    continue  # the event is in progress, and does not count yet
                best_points = points.loc[sheet[event] != "", event].max()
                reachable_totals = points.loc[awaited, EVENTS[:event_index]].sum(axis=1) + best_points
                is_competing = ~(sheet.loc[awaited] == "DNS").any(axis=1)
                assert not (reachable_totals[is_competing] > standings.loc[shown_first[0], "total"]).any()

    run_between_polls(enter_marks())
    result = cli("score", source_path, "-o", output_path, "--watch")
    assert result.exit_code == 0
    assert result.stderr.count("Wrote") == len(leaders) > 170
    assert leaders[-1] == [final_scores.index[0]]


@pytest.mark.parametrize("source", ["sample:seoul", [], [{"athlete": "Ana Ruiz", "HJ": 1.8}]])
def test_only_files_can_be_watched(tmp_path, source):
    with pytest.raises(heptascore.UsageError, match="needs files that exist"):
        heptascore.export(source, tmp_path / "out.csv", watch=True)
