"""The command line's execution context: how it spells options, prints notices, and exits on an error."""

import os
import sys
import textwrap
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NoReturn, TextIO, override

from heptascore.cli import exit_codes
from heptascore.cli.progress import DelayedProgressBar
from heptascore.context import FlagContext, current_context
from heptascore.errors import HeptascoreError, UsageError
from heptascore.text import replace_control_characters

_NOTICE_WIDTH = 100


class CliContext(FlagContext):
    """Results go to standard output. Notices, status lines and the progress bar go to standard error."""

    def __init__(self) -> None:
        self.progress_bar = DelayedProgressBar()
        self._pending_notices: list[str] = []

    @override
    def warn(self, notices: Iterable[str]) -> None:
        self._pending_notices += notices

    @override
    def emit_cli_notices(self, notices: Iterable[str]) -> None:
        self._pending_notices += notices

    @override
    def print_status(self, message: str, /) -> None:
        self.progress_bar.stop()
        sys.stdout.flush()
        self.print_pending_notices()
        _print_to_stderr(message)

    @override
    def report_progress(self, completed_fraction: float, /) -> None:
        self.progress_bar.update(completed_fraction)

    @override
    def write(self, data: bytes | memoryview) -> None:
        self.progress_bar.stop()
        sys.stdout.buffer.write(data)

    def write_line(self, text: str) -> None:
        self.write(f"{text}\n".encode())

    def print_pending_notices(self) -> None:
        for notice in self._pending_notices:
            text = f"Notice: {replace_control_characters(notice)}"
            # A log keeps each notice on one line.
            if sys.stderr.isatty():
                text = textwrap.fill(text, _NOTICE_WIDTH, subsequent_indent="  ", break_on_hyphens=False)
            _print_to_stderr(text)
        self._pending_notices.clear()


@contextmanager
def open_cli_context() -> Iterator[CliContext]:
    """Make a `CliContext` current for one command. Print its notices at the end, or exit with one error message."""
    context = CliContext()
    with _exit_on_error():
        context.progress_bar.start()
        try:
            with current_context.set(context), warnings.catch_warnings(action="ignore"):
                yield context
        finally:
            context.progress_bar.stop()
            sys.stdout.flush()
        context.print_pending_notices()


@contextmanager
def _exit_on_error() -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        _exit_with_error(str(error), exit_codes.USAGE_ERROR)
    except HeptascoreError as error:
        _exit_with_error(str(error), exit_codes.ERROR)
    except KeyboardInterrupt:
        raise SystemExit(exit_codes.INTERRUPTED) from None
    except MemoryError:
        _exit_with_error("There is not enough memory for this file. Split it into smaller files.", exit_codes.ERROR)
    except OSError as error:
        # An error on a file becomes a `HeptascoreError`, so this one is on standard output.
        _redirect_to_null_device(sys.stdout)
        if isinstance(error, BrokenPipeError):
            raise SystemExit from None
        _exit_with_error(f"Cannot write the output: {error.strerror or error}.", exit_codes.ERROR)


def _exit_with_error(message: str, exit_code: int) -> NoReturn:
    _print_to_stderr(f"Error: {message}")
    raise SystemExit(exit_code)


def _print_to_stderr(text: str) -> None:
    """Print `text`, unless standard error cannot be written, which must not fail the command."""
    try:
        print(text, file=sys.stderr, flush=True)
    except OSError:
        _redirect_to_null_device(sys.stderr)


def _redirect_to_null_device(stream: TextIO) -> None:
    """Discard the output of a stream that has failed, since Python flushes it again at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
