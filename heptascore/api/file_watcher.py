"""Write a result again each time that one of its input files is saved."""

import os
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeGuard

from heptascore import files
from heptascore.context import format_option, get_context
from heptascore.errors import HeptascoreError, UsageError
from heptascore.files import FilePath
from heptascore.options import OutputOptions, ScoringOptions, get_contest_choices, select_options
from heptascore.results.base import Result

# A save is complete once the file has not changed for one interval.
_POLL_INTERVAL_SECONDS = 0.3

# The inode, size and two timestamps of a file, or None while it does not exist.
type _FileVersion = tuple[int, int, int, int] | None


def watch_and_write(
    build_result: Callable[[], Result], source: object, path: FilePath | None, options: Mapping[str, object]
) -> None:
    """Write the result to `path` after every save of `source`, or of a `contest` or `model` in `options`."""
    output_options: OutputOptions = select_options(OutputOptions, options)
    watched_paths = _find_watched_paths(source, options)
    if path is not None:
        files.check_output_path(path, force=output_options.get("force", False), inputs=watched_paths)
    _FileWatcher(build_result, watched_paths, path, output_options, Path.cwd()).run()


def _find_watched_paths(source: object, options: Mapping[str, object]) -> set[Path]:
    sources = source if isinstance(source, list | tuple) else [source]
    if not sources or not all(map(_is_file, sources)):
        raise UsageError(f"{format_option('watch')} needs files that exist, and not a sample, a table or a stream.")
    inputs = [*sources, *get_contest_choices(select_options(ScoringOptions, options)), options.get("model")]
    return {Path(value).absolute() for value in inputs if _is_file(value)}


def _is_file(value: object) -> TypeGuard[FilePath]:
    return isinstance(value, str | os.PathLike) and Path(value).is_file()


@dataclass
class _FileWatcher:
    """Rewrites the output when an input changes. An invalid input leaves the last valid output.

    It polls by path, since change notifications end when a directory is replaced, and many network drives send none.
    """

    build_result: Callable[[], Result]
    watched_paths: set[Path]
    output_path: FilePath | None
    output_options: OutputOptions
    working_directory: Path
    has_written: bool = False

    def run(self) -> None:
        processed_versions = None
        with suppress(KeyboardInterrupt):
            while True:
                versions = self._get_versions()
                time.sleep(_POLL_INTERVAL_SECONDS)
                if versions != processed_versions and versions == self._get_versions():
                    processed_versions = versions
                    self._update_output(versions)

    def _get_versions(self) -> dict[Path, _FileVersion]:
        return {path: _get_file_version(path) for path in self.watched_paths}

    def _update_output(self, versions: dict[Path, _FileVersion]) -> None:
        # Relative paths must follow a working directory that has been replaced.
        with suppress(OSError):
            os.chdir(self.working_directory)
        try:
            result = self.build_result()
            if versions != self._get_versions():
                return  # another save began during the read
            result.write(self.output_path, self.output_options, is_live=True)
        except HeptascoreError as error:
            # Once the options have worked, only the file can be at fault.
            if isinstance(error, UsageError) and not self.has_written:
                raise
            _print_status(f"Error: {error}\nThe output is left as it was. Waiting for the next save.")
        else:
            self.has_written = True
            self.output_options["force"] = True
            _print_status(f"Wrote {self.output_path or 'the output'}. Waiting for the next save; Ctrl-C stops.")


def _get_file_version(path: Path) -> _FileVersion:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _print_status(message: str) -> None:
    get_context().print_status(f"{time.strftime('%X')} {message}")
