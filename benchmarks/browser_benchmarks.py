"""Benchmarks of the browser application, in Chromium, on a real server."""

import re
import shutil
import statistics
import subprocess
from contextlib import contextmanager
from functools import partial

from fields import write_meets
from parameters import ARCHIVE_FIELD_SIZE, ARCHIVE_MEET_COUNT
from playwright.sync_api import sync_playwright
from timing import EXECUTABLE, measure_call, measure_processes

_ATHLETE_COUNT = 40
_CLASS_COUNTS = {"40 athletes": 1, "6 classes of 40": 6}
_EDIT_COUNT = 15
_REPEAT_COUNT = 3
_VIEW_NAMES = ("standings", "rankings", "athlete", "last-event", "checks")
# Resolves to the seconds from the next Enter until the first row's total has changed and been drawn.
_START_EDIT_TIMER = """() => {
  const total = document.querySelector("#grid tbody .total > span");
  const oldText = total.textContent;
  let startTime;
  addEventListener("keydown", () => (startTime = performance.now()), { capture: true, once: true });
  window.editSeconds = new Promise((resolve) => {
    const stopTimer = () => setTimeout(() => resolve((performance.now() - startTime) / 1000));
    const observer = new MutationObserver(() => total.textContent !== oldText && requestAnimationFrame(stopTimer));
    observer.observe(total, { childList: true });
  });
}"""


def measure_browser(directory, seed):
    """Return the seconds of each action, by the meet's description and then by name; or {} without Chromium."""
    chromium_path = shutil.which("chromium")
    if chromium_path is None:
        return {}
    seconds = {}
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=chromium_path).new_page()
        for description, class_count in _CLASS_COUNTS.items():
            path = write_classes(directory, class_count, _ATHLETE_COUNT, seed)
            with run_server(tab, path, directory / f"meets-{class_count}") as (url, meet_path):
                seconds[description] = measure_meet(tab, url, meet_path)
        path = write_classes(directory, ARCHIVE_MEET_COUNT, ARCHIVE_FIELD_SIZE, seed)
        with run_server(tab, path, directory / "archive") as (url, _):
            seconds["Archive, read-only"] = measure_views(tab, url, repeat_count=1)
    return seconds


def write_classes(directory, class_count, field_size, seed):
    """Write a CSV with a label and a header above each class, and return its path."""
    path = write_meets(directory, class_count, seed, field_size)
    header, *rows = (line.rpartition(",")[0] for line in path.read_text().splitlines())
    lines = []
    for index in range(class_count):
        lines += [f"Women {1000 + index}", header, *rows[index * field_size : (index + 1) * field_size]]
    path.write_text("\n".join(lines))
    return path


@contextmanager
def run_server(tab, path, data_directory):
    """Yield the URL of the meet that is imported from `path`, and the path of its stored file. `tab` gets access."""
    command = [EXECUTABLE, "serve", path, "--port", "0", "--no-browser", "--data-directory", data_directory]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = re.search(r"http\S+", process.stderr.readline())[0]
            tab.request.get(url, headers={"Accept": "text/html"}, max_redirects=0)
            yield url.partition("?")[0], next(data_directory.glob("*/meet.json"))
        finally:
            process.terminate()


def measure_meet(tab, url, meet_path):
    tab.goto(url)
    edit_durations = []
    for index in range(_EDIT_COUNT):
        # Each mark is new, so that no result comes from a cache.
        tab.get_by_label("JT, Athlete 0", exact=True).fill(f"{61 + index / 2:.2f}")
        tab.evaluate(_START_EDIT_TIMER)
        tab.keyboard.press("Enter")
        edit_durations.append(tab.evaluate("editSeconds"))
    tab.goto("about:blank")
    score_command = [EXECUTABLE, "score", meet_path.with_name("imported.csv")]
    return {
        "Enter to new standings": statistics.median(edit_durations),
        "heptascore score": measure_processes({"score": score_command}, _REPEAT_COUNT)["score"].seconds,
        **measure_views(tab, url, _REPEAT_COUNT),
    }


def measure_views(tab, url, repeat_count):
    seconds = {f"View {name}": measure_call(partial(tab.goto, url + name), repeat_count) for name in _VIEW_NAMES}
    tab.goto("about:blank")
    for extension in ("csv", "html", "xlsx"):
        download = partial(tab.request.get, f"{url}download?table=scores&extension={extension}", timeout=0)
        seconds[f"Download {extension}"] = measure_call(download, repeat_count)
    return seconds
