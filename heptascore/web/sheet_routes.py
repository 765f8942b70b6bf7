"""The sheet, its edits, and the page on how its file was read."""

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse, RedirectResponse
from markupsafe import escape

from heptascore.output.document import DocumentHeader
from heptascore.stored_meet import ImportOptions
from heptascore.web.changes import Change, ConflictError, apply_changes
from heptascore.web.dependencies import CurrentMeet, Store
from heptascore.web.imports import get_import_outcome, read_again
from heptascore.web.pages import build_meet_context, describe_location, list_contest_options, render_page
from heptascore.web.reading_summary import describe_reading
from heptascore.web.sheet_state import build_sheet_state

router = APIRouter(prefix="/meets/{meet_id}")


@router.get("/")
def show_sheet(meet_file: CurrentMeet, store: Store) -> Response:
    """A meet without sheets opens on its standings, or on the reason why its file cannot be read."""
    context = build_meet_context(meet_file, "")
    meet = meet_file.parse()
    context["reading"] = None
    if meet.imported_file:
        outcome = get_import_outcome(meet.imported_file, meet_file.directory)
        if meet.sheets is None:
            return RedirectResponse("reading" if outcome.error else "standings")
        context["reading"] = describe_reading(meet.imported_file, outcome)
    context["data_directory"] = str(store.directory)
    context["contests"] = list_contest_options(store.directory, meet_file.directory)
    return render_page("sheet.html", DocumentHeader(meet.title), context)


@router.get("/revision")
def get_revision(meet_file: CurrentMeet) -> dict[str, str]:
    return {"revision": meet_file.revision}


@router.get("/state")
def get_state(meet_file: CurrentMeet) -> Response:
    return JSONResponse(build_sheet_state(meet_file))


@router.post("/changes")
def save_changes(meet_id: str, store: Store, changes: list[Change]) -> Response:
    """Save one edit. The response, which has the new scores, is sent only when the edit is on disk."""
    try:
        return JSONResponse(build_sheet_state(store.update(meet_id, lambda meet: apply_changes(meet, changes))))
    except ConflictError as error:
        return JSONResponse({"message": str(error), "state": build_sheet_state(store.read(meet_id))}, status_code=409)


@router.get("/reading")
def show_reading(meet_file: CurrentMeet, store: Store) -> Response:
    context = build_meet_context(meet_file, "reading")
    meet = meet_file.parse()
    imported_file = meet.imported_file
    if imported_file is None:
        return RedirectResponse(".")
    outcome = get_import_outcome(imported_file, meet_file.directory)
    editable_text = outcome.editable_text if meet.sheets is None and outcome.error else None
    context |= {
        "reading": describe_reading(imported_file, outcome),
        "preview": outcome.build_preview(),
        "editable_text": escape(editable_text or ""),
        "data_directory": str(store.directory),
        "table_names": outcome.table_names,
        "contests": list_contest_options(store.directory, meet_file.directory),
    }
    return render_page("reading.html", DocumentHeader(meet.title), context)


@router.post("/reading")
def update_import_options(meet_file: CurrentMeet, store: Store, options: ImportOptions) -> dict[str, str]:
    return describe_location(read_again(store, meet_file, options))
