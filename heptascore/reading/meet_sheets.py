"""The sheets of a stored meet as tables, and its stored options as those of the reader."""

from pathlib import Path
from typing import cast

import numpy as np

from heptascore import arrays
from heptascore.diagnostics.diagnostic import Diagnostic, DiagnosticType, Severity
from heptascore.errors import HeptascoreError
from heptascore.options import ReadOptions
from heptascore.reading.raw_table import MeetSheet, RawTable
from heptascore.stored_meet import CONTEST_DIRECTORY_NAME, QUERY_KEY, ImportOptions, Sheet, SheetOptions, StoredMeet
from heptascore.text import quote_text

OMITTED_CLASS = DiagnosticType("omitted_class", Severity.FATAL, "It was left out when the file was imported.")


def build_sheet_table(sheet: Sheet, title: str, directory: Path | None) -> RawTable:
    """Return the cells of `sheet`, with rows numbered from 1. `directory` is that of the meet, if it has one."""
    rows = list(sheet.rows.values())
    queries = {number: row[QUERY_KEY] for number, row in enumerate(rows, 1) if QUERY_KEY in row}
    return RawTable(
        label=quote_text(sheet.name),
        columns=[arrays.to_string_array([row.get(column, "") for row in rows]) for column in sheet.columns],
        row_numbers=np.arange(1, len(rows) + 1, dtype=np.int32),
        header=tuple(sheet.columns),
        name=sheet.name,
        meet_title=title,
        meet_sheet=MeetSheet(to_read_options(sheet.options, directory), queries),
    )


def to_read_options(options: SheetOptions, directory: Path | None) -> ReadOptions:
    """Return the options that are set, with the name of each contest file resolved in `directory`."""
    values = options.model_dump(exclude_defaults=True, exclude={"group_hand_timed"})
    if options.contest:
        values["contest"] = [resolve_contest_name(name, directory) for name in options.contest]
    return cast(ReadOptions, values)


def to_group_options(options: ImportOptions) -> dict[str, ReadOptions]:
    """Return the options that apply to one group alone, by its name."""
    parts = (text.rpartition("=") for text in options.group_hand_timed)
    return {group_name: {"hand_timed": races} for group_name, _, races in parts}


def find_omitted_groups(meet: StoredMeet) -> dict[str, Diagnostic]:
    """Return the cause for each class that the import left out, unless a sheet has since taken its name."""
    sheet_names = {sheet.name for sheet in (meet.sheets or {}).values()}
    return {name: OMITTED_CLASS.create() for name in meet.omitted_classes if name not in sheet_names}


def resolve_contest_name(name: str, directory: Path | None) -> str:
    """Return the key of a built-in contest unchanged, or the path of a contest file under `directory`."""
    if not name.lower().endswith(".toml"):
        return name
    if directory is None:
        raise HeptascoreError(f"The meet needs the contest file {quote_text(name)}. Open it in its own directory.")
    return str(directory / CONTEST_DIRECTORY_NAME / name)
