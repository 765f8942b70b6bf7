"""Render the application's templates, which extend those of the published pages."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fastapi.responses import HTMLResponse

from heptascore.api.meets.contests import list_contests
from heptascore.output.document import DocumentHeader
from heptascore.output.html import render_template
from heptascore.text import capitalize_first
from heptascore.web.choices import OPTION_LABELS
from heptascore.web.store import MeetFile

_TEMPLATE_DIRECTORY = Path(__file__).parent / "templates"


def render_page(
    template_name: str, header: DocumentHeader, context: Mapping[str, Any], status_code: int = 200
) -> HTMLResponse:
    defaults = {"layout": "view.html", "meet": None, "labels": OPTION_LABELS}
    return HTMLResponse(
        render_template(template_name, header, {**defaults, **context}, _TEMPLATE_DIRECTORY), status_code
    )


def describe_location(meet_file: MeetFile) -> dict[str, str]:
    """Return the response that sends the browser to a meet."""
    return {"location": f"/meets/{meet_file.id}/"}


def build_meet_context(meet_file: MeetFile, view_name: str) -> dict[str, Any]:
    """Return the variables of the navigation bar, which every page of a meet has."""
    return {
        "meet": meet_file.parse(),
        "meet_file": meet_file,
        "view_name": view_name,
        "group_name": "",
        "group_names": [],
    }


def list_contest_options(*directories: Path) -> list[dict[str, Any]]:
    """Return the items of a menu of contests, which has those under `directories` too."""
    return [
        {
            "name": name,
            "title": capitalize_first(contest.name),
            "codes": list(contest.codes),
            "wind_codes": list(contest.wind_events),
        }
        for name, contest in list_contests(*directories).items()
    ]
