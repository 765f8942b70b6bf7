"""The progress bar of a long command."""

import sys
import threading

lazy from rich.console import Console
lazy from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn


class DelayedProgressBar:
    """A bar that appears only on a terminal, and only `delay_seconds` after `start`."""

    def __init__(self, delay_seconds: float = 1.0) -> None:
        self._delay_seconds = delay_seconds
        self._timer: threading.Timer | None = None
        self._bar: Progress | None = None

    def start(self) -> None:
        if self._timer is None and sys.stderr.isatty():
            self._timer = threading.Timer(self._delay_seconds, self._show)
            self._timer.daemon = True
            self._timer.start()

    def update(self, completed_fraction: float) -> None:
        if self._bar:
            self._bar.update(self._bar.task_ids[0], total=1, completed=completed_fraction)

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer.join()
        if self._bar:
            self._bar.stop()
        self._timer = None
        self._bar = None

    def _show(self) -> None:
        columns = ("Working", BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
        bar = Progress(
            *columns, console=Console(stderr=True), transient=True, redirect_stdout=False, redirect_stderr=False
        )
        bar.add_task("", total=None)
        bar.start()
        self._bar = bar
