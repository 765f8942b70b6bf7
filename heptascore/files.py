"""Read files within a size limit, and write files atomically."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, BinaryIO
lazy import shutil

from heptascore import limits
from heptascore.context import format_option
from heptascore.errors import HeptascoreError

type FilePath = str | os.PathLike[str]

# The path that means standard input or standard output.
STANDARD_STREAM = "-"
_READ_CHUNK_BYTES = 1 << 24


def get_display_name(path: FilePath) -> str:
    """Return the name of the input `path` for messages."""
    return "standard input" if path == STANDARD_STREAM else os.fspath(path)


def to_absolute_path(path: FilePath) -> str:
    """Return a form of the input `path` that stays valid if the working directory changes."""
    return STANDARD_STREAM if path == STANDARD_STREAM else str(Path(path).absolute())


def read_bytes(path: FilePath, max_bytes: int = limits.MAX_FILE_BYTES) -> bytes:
    """Return the content of `path`. Raise `HeptascoreError` if it is unreadable or larger than `max_bytes`."""
    display_name = get_display_name(path)
    try:
        if path == STANDARD_STREAM:
            return read_stream(display_name, sys.stdin.buffer, max_bytes)
        with Path(path).open("rb") as file:
            file_size = os.fstat(file.fileno()).st_size
            limits.enforce_limit(display_name, file_size, max_bytes, "bytes")
            return read_stream(display_name, file, max_bytes, file_size)
    except IsADirectoryError:
        raise HeptascoreError(f"{display_name} is a directory. Name a file in it.") from None
    except OSError as error:
        raise HeptascoreError(f"Cannot read {display_name}: {error.strerror}.") from None


def read_stream(
    display_name: str, stream: IO[bytes] | IO[str], max_bytes: int = limits.MAX_FILE_BYTES, size_hint: int = 0
) -> bytes:
    """Return the remaining content of `stream`, encoded as UTF-8 if it is text.

    The size of a pipe is unknown, so `max_bytes` is enforced after each chunk. `size_hint` is the size in bytes if
    it is known, so that one chunk is enough.
    """
    chunks: list[bytes] = []
    while chunk := stream.read(size_hint or _READ_CHUNK_BYTES):
        chunks.append(chunk.encode(errors="replace") if isinstance(chunk, str) else chunk)
        limits.enforce_limit(display_name, sum(map(len, chunks)), max_bytes, "bytes")
    return b"".join(chunks)


def check_output_path(path: FilePath, *, force: bool, inputs: Iterable[FilePath] = ()) -> None:
    """Raise `HeptascoreError` if `path` exists, unless `force` is set and it is a writable file not in `inputs`."""
    output_path = Path(path)
    if not os.path.exists(output_path):  # noqa: PTH110 - Path.exists raises on an overlong name
        return
    if any(_is_same_file(output_path, input_path) for input_path in inputs):
        raise HeptascoreError(f"{output_path} is an input, and is never replaced. Choose another name.")
    if not output_path.is_file():
        raise HeptascoreError(f"Cannot write {output_path}: it is a directory or a device. Name a file.")
    if not force:
        raise HeptascoreError(
            f"{output_path} already exists. Add {format_option('force', True)} to replace it, or choose another name."
        )
    if not os.access(output_path, os.W_OK):
        raise HeptascoreError(f"Cannot write {output_path}: it is read-only.")


def _is_same_file(output_path: Path, input_path: FilePath) -> bool:
    try:
        input_stat = os.fstat(sys.stdin.fileno()) if input_path == STANDARD_STREAM else Path(input_path).stat()
        return os.path.samestat(output_path.stat(), input_stat)
    except OSError:
        return False


@contextmanager
def open_atomic(path: FilePath, *, force: bool, inputs: Iterable[FilePath] = ()) -> Iterator[BinaryIO]:
    """Yield a temporary file in the directory of `path`, which replaces `path` if the block raises no exception.

    `force` and `inputs` are as for `check_output_path`.
    """
    check_output_path(path, force=force, inputs=inputs)
    resolved_path = Path(os.path.realpath(path))
    temporary_path = resolved_path.with_name(f".heptascore-{os.urandom(6).hex()}.tmp")
    try:
        with temporary_path.open("xb") as file:
            if resolved_path.exists():
                shutil.copymode(resolved_path, temporary_path)
            yield file
            file.flush()
            os.fsync(file.fileno())
        # Another process may have created the file since the first check.
        check_output_path(path, force=force)
        try:
            temporary_path.replace(resolved_path)
        except PermissionError as error:
            raise HeptascoreError(
                f"Cannot replace {os.fspath(path)}: {error.strerror}. If it is open, close it in Excel, and try again."
            ) from None
    except OSError as error:
        raise HeptascoreError(f"Cannot write {os.fspath(path)}: {error.strerror or error}.") from None
    finally:
        with suppress(OSError):
            temporary_path.unlink()


def write_bytes(path: FilePath, content: bytes, *, force: bool, inputs: Iterable[FilePath]) -> None:
    """Write `content` to `path` atomically. `force` and `inputs` are as for `check_output_path`."""
    with open_atomic(path, force=force, inputs=inputs) as file:
        file.write(content)
