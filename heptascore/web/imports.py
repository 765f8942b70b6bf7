"""Create a meet from a copy of a file, and read that copy again with other options."""

import hashlib
import shutil
from functools import lru_cache
from pathlib import Path, PurePath, PureWindowsPath

from heptascore import files
from heptascore.api.meets.contests import copy_contest_files
from heptascore.api.meets.importing import ImportOutcome, read_imported_file, read_source_file
from heptascore.diagnostics.errors import DiagnosticError
from heptascore.errors import HeptascoreError
from heptascore.stored_meet import FORMAT_VERSION, ImportedFile, ImportOptions, StoredMeet
from heptascore.text import replace_control_characters, truncate_text
from heptascore.web.changes import ConflictError
from heptascore.web.store import MeetFile, MeetStore

_MAX_NAME_LENGTH = 200
# An outcome holds the whole file, which may be large.
_CACHED_OUTCOME_COUNT = 3


def to_base_name(name: str) -> str:
    """Return the last part of `name`, whichever separator it has, to label the file in messages."""
    return truncate_text(replace_control_characters(PureWindowsPath(name).name), _MAX_NAME_LENGTH) or "file"


def get_import_outcome(imported_file: ImportedFile, directory: Path) -> ImportOutcome:
    return _read_imported_file(imported_file.model_dump_json(), directory)


@lru_cache(_CACHED_OUTCOME_COUNT)
def _read_imported_file(imported_file_json: str, directory: Path) -> ImportOutcome:
    return read_imported_file(ImportedFile.model_validate_json(imported_file_json), directory)


def import_upload(store: MeetStore, upload_path: Path, name: str) -> MeetFile:
    """Make a meet of the file at `upload_path`, which is in a new meet's directory. Raise if it holds no table."""
    directory = upload_path.parent
    with upload_path.open("rb") as file:
        imported_file = ImportedFile(name=name, sha256=hashlib.file_digest(file, "sha256").hexdigest())
    upload_path.rename(directory / imported_file.copy_name)
    outcome = get_import_outcome(imported_file, directory)
    if outcome.document is None and outcome.error:
        raise DiagnosticError(outcome.error)
    return store.write(directory, _build_meet(imported_file, directory))


def import_content(store: MeetStore, name: str, content: bytes) -> MeetFile:
    with store.create_directory(PurePath(name).stem) as directory:
        upload_path = directory / "upload"
        files.write_bytes(upload_path, content, force=False, inputs=())
        return import_upload(store, upload_path, name)


def open_source_file(store: MeetStore, source: str) -> MeetFile:
    """Return the meet that is the file `source`, or the latest that was imported from it, or else a new one."""
    name, content = read_source_file(source)
    imported_file = ImportedFile(name=to_base_name(name), sha256=hashlib.sha256(content).hexdigest())
    for meet_file in store.list_meets():
        if meet_file.path.resolve() == Path(source).resolve() or _is_imported_from(meet_file, imported_file):
            return meet_file
    return import_content(store, imported_file.name, content)


def read_again(store: MeetStore, meet_file: MeetFile, options: ImportOptions) -> MeetFile:
    """Return the meet with its imported file read with `options`. If it has edits, return a new meet instead."""
    meet = meet_file.parse()
    if meet.imported_file is None:
        raise HeptascoreError("This meet has no imported file.")
    imported_file = meet.imported_file.model_copy(update={"options": options})

    def build_meet(directory: Path) -> StoredMeet:
        copy_contest_files(options.contest, store.directory, directory)
        return _build_meet(imported_file, directory)

    def replace_unedited_meet(current_meet: StoredMeet) -> StoredMeet:
        if current_meet.is_edited:
            raise ConflictError("Another window has just edited this meet. Try again.")
        return build_meet(meet_file.directory)

    if not meet.is_edited:
        return store.update(meet_file.id, replace_unedited_meet)
    with store.create_directory(meet.title) as directory:
        shutil.copyfile(meet_file.directory / imported_file.copy_name, directory / imported_file.copy_name)
        new_meet = build_meet(directory)
        return store.write(directory, new_meet.model_copy(update={"title": f"{new_meet.title} (read again)"}))


def _build_meet(imported_file: ImportedFile, directory: Path) -> StoredMeet:
    outcome = get_import_outcome(imported_file, directory)
    return StoredMeet(
        heptascore_meet=FORMAT_VERSION,
        title=outcome.title or imported_file.name,
        tie_break=outcome.tie_break,
        imported_file=imported_file,
        omitted_classes=list(outcome.competitions.skipped_groups) if outcome.competitions else [],
        sheets=outcome.sheets,
    )


def _is_imported_from(meet_file: MeetFile, imported_file: ImportedFile) -> bool:
    try:
        stored_file = meet_file.parse().imported_file
    except HeptascoreError:
        return False
    if stored_file is None:
        return False
    return stored_file.name == imported_file.name and stored_file.sha256 == imported_file.sha256
