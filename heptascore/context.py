"""The caller, which decides how options are spelled and notices are given."""

import re
import sys
import warnings
from collections.abc import Iterable
from contextvars import ContextVar
from types import FrameType
from typing import override

from heptascore.errors import HeptascoreWarning
from heptascore.text import format_list

# As an option's value, this stands for any number.
_NUMBER_PLACEHOLDER = "N"
# The flags that a message gives for these keywords. Every other flag is its keyword, with hyphens.
_IRREGULAR_FLAGS = {"what_if": "--set", "path": "-o", "scale": "--no-scale"}


class ExecutionContext:
    """The context of a Python program. The command line and the browser application install subclasses."""

    def format_option(self, name: str, value: object) -> str:
        if value is None:
            return f"{name}="
        alternatives = value if isinstance(value, list) else [value]
        return f"{name}={format_list(map(_format_argument, alternatives), conjunction='or')}"

    def format_command(self, name: str) -> str:
        function_name = "fit_pca" if name == "pca" else name
        return f"`heptascore.{function_name}`"

    def warn(self, notices: Iterable[str]) -> None:
        for notice in notices:
            warnings.warn(notice, HeptascoreWarning, stacklevel=_find_caller_stack_level())

    def emit_cli_notices(self, notices: Iterable[str]) -> None:
        """Show `notices` on the command line only. A Python program reads them from the result."""

    def print_status(self, message: str, /) -> None:
        """Print at once the status of a job that runs until it is interrupted."""
        print(message, file=sys.stderr)

    def report_progress(self, completed_fraction: float, /) -> None:
        """Show the progress of a long job, from 0 to 1."""

    def write(self, data: bytes | memoryview) -> None:
        """Write complete lines of UTF-8 to standard output."""
        sys.stdout.write(str(data, "utf-8"))


class FlagContext(ExecutionContext):
    """A context that spells options and commands as the command line does."""

    @override
    def format_option(self, name: str, value: object) -> str:
        flag = _IRREGULAR_FLAGS.get(name, f"--{name.replace('_', '-')}")
        if value is None or isinstance(value, bool):
            return flag
        alternatives = value if isinstance(value, list) else [value]
        return f"{flag} {format_list(map(_quote_argument, alternatives), conjunction='or')}"

    @override
    def format_command(self, name: str) -> str:
        return f"`heptascore {name}`"


_PYTHON_CONTEXT = ExecutionContext()
current_context: ContextVar[ExecutionContext] = ContextVar("current_context", default=_PYTHON_CONTEXT)


def get_context() -> ExecutionContext:
    return current_context.get()


def format_option(name: str, value: object = None) -> str:
    """Return an option as the caller writes it, such as `--skip-invalid` or `skip_invalid=True`.

    A list as `value` gives alternatives, and "N" stands for any number.
    """
    return get_context().format_option(name, value)


def format_command(name: str) -> str:
    """Return a command as the caller writes it, such as `heptascore check` or `heptascore.check`."""
    return get_context().format_command(name)


def _format_argument(value: object) -> str:
    return f'"{value}"' if isinstance(value, str) and value != _NUMBER_PLACEHOLDER else str(value)


def _quote_argument(value: object) -> str:
    text = str(value)
    return text if re.fullmatch(r"[\w,.-]+", text) else f'"{text}"'


def _find_caller_stack_level() -> int:
    """Return the `stacklevel` of the innermost frame outside this package."""
    frame: FrameType | None = sys._getframe(1)
    stack_level = 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == "heptascore":
        frame = frame.f_back
        stack_level += 1
    return stack_level
