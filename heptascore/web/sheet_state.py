"""The JSON that the sheet's script renders: the stored meet, and the scores of each class."""

from functools import lru_cache
from pathlib import Path
from typing import Any

from heptascore import limits
from heptascore.api.meets.sheet_scores import score_sheet
from heptascore.results.messages import Message
from heptascore.stored_meet import Sheet, SheetOptions
from heptascore.web.choices import build_notice
from heptascore.web.store import MeetFile


def build_sheet_state(meet_file: MeetFile) -> dict[str, Any]:
    meet = meet_file.parse()
    scores = {
        sheet_id: _build_scores(sheet.model_dump_json(), meet_file.directory, meet.tie_break)
        for sheet_id, sheet in (meet.sheets or {}).items()
    }
    return {"revision": meet_file.revision, "meet": meet.to_dict(), "scores": scores}


# An edit changes one sheet, so the others are not scored again.
@lru_cache(4 * limits.MAX_SHEETS)
def _build_scores(sheet_json: str, directory: Path, tie_break: bool) -> dict[str, Any]:
    scores = score_sheet(Sheet.model_validate_json(sheet_json), directory, tie_break=tie_break)
    return {
        "rows": {row_id: row._asdict() for row_id, row in scores.rows.items()},
        "stages": scores.stages,
        "notes": scores.notes,
        "invalid_cells": [cell._asdict() for cell in scores.invalid_cells],
        "suspect_cells": [cell._asdict() for cell in scores.suspect_cells],
        "notices": list(map(_convert_message, scores.notices)),
        "error": scores.error and _convert_message(scores.error),
    }


def _convert_message(message: Message) -> dict[str, Any]:
    notice = build_notice(message, SheetOptions.model_fields)
    return {"text": notice.text, "choices": [choice._asdict() for choice in notice.choices]}
