"""The start page, and the requests that create or remove a meet."""

from pathlib import PurePath
from typing import Any, Literal

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, JsonValue

from heptascore import limits
from heptascore.api.meets.importing import read_source_file
from heptascore.errors import HeptascoreError
from heptascore.output.document import DocumentHeader
from heptascore.stored_meet import FORMAT_VERSION, validate_meet
from heptascore.text import format_count
from heptascore.web.dependencies import Store
from heptascore.web.imports import import_content, import_upload, to_base_name
from heptascore.web.pages import describe_location, list_contest_options, render_page
from heptascore.web.store import TRASH_DIRECTORY_NAME, MeetFile

router = APIRouter()


class EmptyMeetRequest(BaseModel):
    title: str
    sheet: JsonValue


@router.get("/")
def show_start_page(store: Store) -> Response:
    context = {
        "meets": list(map(_summarize_meet, store.list_meets())),
        "data_directory": str(store.directory),
        "trash_directory": str(store.directory / TRASH_DIRECTORY_NAME),
        "contests": list_contest_options(store.directory),
        "max_file_bytes": limits.MAX_FILE_BYTES,
    }
    return render_page("start.html", DocumentHeader("heptascore"), context)


@router.post("/meets/from-file", max_body_size=limits.MAX_FILE_BYTES)
async def create_from_file(request: Request, store: Store, name: str) -> dict[str, str]:
    """The body is the file, which is streamed to disk. `name` only labels it."""
    base_name = to_base_name(name)
    with store.create_directory(PurePath(base_name).stem) as directory:
        upload_path = directory / "upload"
        with upload_path.open("xb") as file:
            async for chunk in request.stream():
                file.write(chunk)
        return describe_location(await run_in_threadpool(import_upload, store, upload_path, base_name))


@router.post("/meets/from-sample")
def create_from_sample(store: Store, name: Literal["seoul", "athens"]) -> dict[str, str]:
    return describe_location(import_content(store, *read_source_file(f"sample:{name}")))


@router.post("/meets/from-names")
def create_from_names(store: Store, body: EmptyMeetRequest) -> dict[str, str]:
    fields = {"heptascore_meet": FORMAT_VERSION, "title": body.title, "sheets": {"s1": body.sheet}}
    meet = validate_meet(fields, "The meet was not created")
    with store.create_directory(meet.title) as directory:
        return describe_location(store.write(directory, meet))


@router.post("/meets/{meet_id}/remove")
def remove_meet(store: Store, meet_id: str) -> dict[str, str]:
    store.move_to_trash(meet_id)
    return {"location": "/"}


def _summarize_meet(meet_file: MeetFile) -> dict[str, Any]:
    summary = {"id": meet_file.id, "modified_at": meet_file.modified_at}
    try:
        meet = meet_file.parse()
    except HeptascoreError:
        return {**summary, "title": meet_file.id, "details": "Cannot be opened"}
    details = "Imported file, without a sheet"
    if meet.sheets is not None:
        details = format_count(sum(len(sheet.rows) for sheet in meet.sheets.values()), "athlete")
        if len(meet.sheets) > 1:
            details += f" in {len(meet.sheets)} classes"
    return {**summary, "title": meet.title, "details": details}
