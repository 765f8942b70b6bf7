"""The contests that a class can have: the built-in ones, and the contest files in a directory."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from heptascore import files
from heptascore.errors import HeptascoreError
from heptascore.rules.contests import Contest, ContestSelector, load_built_in_contests, load_contest
from heptascore.stored_meet import CONTEST_DIRECTORY_NAME


def get_contest_name(contest: Contest) -> str:
    """Return the name by which a stored meet refers to `contest`."""
    return contest.files[0].name if contest.files else contest.key


def list_contests(*directories: Path) -> dict[str, Contest]:
    """Return the built-in contests and the valid contest files under `directories`, by their stored names."""
    contests = [contest for selector in ContestSelector for contest in load_built_in_contests(selector)]
    for directory in directories:
        for path in sorted((directory / CONTEST_DIRECTORY_NAME).glob("*.toml")):
            with suppress(HeptascoreError):
                contests.append(load_contest(path))
    return {get_contest_name(contest): contest for contest in contests}


def copy_contest_files(names: Iterable[str], data_directory: Path, meet_directory: Path) -> None:
    """Copy each contest file in `names` that a meet lacks, with its lookup tables, so that its scores cannot change."""
    target_directory = meet_directory / CONTEST_DIRECTORY_NAME
    for name in names:
        if name.lower().endswith(".toml") and not (target_directory / name).exists():
            contest = load_contest(data_directory / CONTEST_DIRECTORY_NAME / name)
            target_directory.mkdir(exist_ok=True)
            # The contest file is the first, and is copied last, so that it never lacks a table.
            for path in reversed(contest.files):
                files.write_bytes(target_directory / path.name, files.read_bytes(path), force=True, inputs=())
