"""The data directory, which has a directory of plain files for each meet."""

import hashlib
import re
import secrets
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from filelock import FileLock

from heptascore import files
from heptascore.api.meets.contests import copy_contest_files
from heptascore.errors import HeptascoreError
from heptascore.stored_meet import MEET_FILE_NAME, StoredMeet, parse_meet
from heptascore.text import casefold_and_strip_accents

TRASH_DIRECTORY_NAME = "removed"
_LOCK_FILE_NAME = ".lock"
_MEET_ID = re.compile(r"[a-z0-9][a-z0-9-]*")
_MAX_SLUG_LENGTH = 40


class MeetNotFoundError(HeptascoreError):
    """The data directory has no meet with the requested id."""


class StorageError(HeptascoreError):
    """A file cannot be written. The same request may succeed later."""


@dataclass(frozen=True)
class MeetFile:
    """A meet as it was on disk when it was read."""

    id: str  # the name of its directory
    path: Path
    content: bytes

    @property
    def directory(self) -> Path:
        return self.path.parent

    @property
    def revision(self) -> str:
        return hashlib.sha256(self.content).hexdigest()

    @property
    def modified_at(self) -> datetime:
        return datetime.fromtimestamp(self.path.stat().st_mtime).astimezone()

    def parse(self) -> StoredMeet:
        return parse_meet(str(self.path), self.content)


@dataclass(frozen=True)
class MeetStore:
    directory: Path

    def prepare_directory(self) -> None:
        """Create the data directory, and raise `StorageError` unless it is writable."""
        with raise_storage_error(self.directory):
            self.directory.mkdir(mode=0o700, parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self.directory).close()

    def list_meets(self) -> list[MeetFile]:
        """Return the meets, the most recently changed first."""
        meet_files = []
        for path in self.directory.glob(f"*/{MEET_FILE_NAME}"):
            with suppress(HeptascoreError):
                meet_files.append(self.read(path.parent.name))
        return sorted(meet_files, key=lambda meet_file: meet_file.modified_at, reverse=True)

    def read(self, meet_id: str) -> MeetFile:
        path = self.directory / meet_id / MEET_FILE_NAME
        if not _MEET_ID.fullmatch(meet_id) or not path.is_file():
            raise MeetNotFoundError("There is no such meet. It may have been removed.")
        return MeetFile(meet_id, path, files.read_bytes(path))

    @contextmanager
    def create_directory(self, name: str) -> Iterator[Path]:
        """Yield the directory of a new meet called `name`, and delete it if the block raises an exception."""
        slug = "-".join(re.findall(r"[a-z0-9]+", casefold_and_strip_accents(name)))[:_MAX_SLUG_LENGTH]
        directory = self.directory / f"{slug.rstrip('-') or 'meet'}-{secrets.token_hex(3)}"
        with raise_storage_error(directory):
            directory.mkdir()
            try:
                yield directory
            except BaseException:
                shutil.rmtree(directory, ignore_errors=True)
                raise

    def write(self, directory: Path, meet: StoredMeet) -> MeetFile:
        """Write `meet` to its `directory` atomically. It is on disk when this returns."""
        meet_file = MeetFile(directory.name, directory / MEET_FILE_NAME, meet.to_bytes())
        with raise_storage_error(meet_file.path):
            copy_contest_files(meet.collect_contest_names(), self.directory, directory)
        try:
            files.write_bytes(meet_file.path, meet_file.content, force=True, inputs=())
        except HeptascoreError as error:
            raise StorageError(str(error)) from None
        return meet_file

    def update(self, meet_id: str, change_meet: Callable[[StoredMeet], StoredMeet]) -> MeetFile:
        """Replace the meet by `change_meet` of it. No other thread or process writes it in between."""
        directory = self.read(meet_id).directory
        with raise_storage_error(directory), FileLock(directory / _LOCK_FILE_NAME):
            return self.write(directory, change_meet(self.read(meet_id).parse()))

    def move_to_trash(self, meet_id: str) -> None:
        directory = self.read(meet_id).directory
        trash_directory = self.directory / TRASH_DIRECTORY_NAME
        with raise_storage_error(trash_directory):
            trash_directory.mkdir(exist_ok=True)
            directory.rename(trash_directory / meet_id)


@contextmanager
def raise_storage_error(target: Path | str) -> Iterator[None]:
    """Turn an `OSError` in the block into a `StorageError` about `target`, a path or a description."""
    try:
        yield
    except OSError as error:
        raise StorageError(f"Cannot write {target}: {error.strerror or error}.") from None
