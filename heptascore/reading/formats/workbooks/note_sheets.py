"""Apply a workbook's sheets of notes to its other sheets."""

from collections.abc import Sequence
from dataclasses import replace

from heptascore.reading.annotation.note_labels import TableNoteSelector
from heptascore.reading.annotation.vocabulary import load_words
from heptascore.reading.headers import SEARCH_ROWS
from heptascore.reading.labels import is_instruction
from heptascore.reading.raw_table import RawTable
from heptascore.text import GENERATOR_LABEL, normalize_key

# A row with more filled cells than this belongs to a table of data.
_MAX_NOTE_CELL_COUNT = 3


def is_note_sheet_name(name: str) -> bool:
    return normalize_key(name) in load_words("note_sheet_names")


def attach_sheet_notes(
    sheets: list[RawTable], note_sheets: Sequence[RawTable], all_names: Sequence[str]
) -> list[RawTable]:
    """Return `sheets` with the rows of `note_sheets` as notes. `all_names` has the name of every sheet."""
    rows = [list(filter(None, row)) for sheet in note_sheets for row in sheet.take(slice(SEARCH_ROWS)).to_rows()]
    lines = [": ".join(cells) for cells in rows if 0 < len(cells) <= _MAX_NOTE_CELL_COUNT]
    # The notices in a workbook that heptascore wrote describe marks that already show their effect.
    if not lines or any(GENERATOR_LABEL in line for line in lines):
        return sheets
    notes = [line for line in lines if not is_instruction(line)]
    selector = TableNoteSelector(name for name in all_names if not is_note_sheet_name(name))
    return [replace(sheet, notes=selector.select_notes(notes, sheet.name)) for sheet in sheets]
