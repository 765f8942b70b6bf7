"""The views of a meet's results."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from markupsafe import Markup

from heptascore.api.meets.results import MeetResults, TableName, add_group_to_title
from heptascore.choices import DEFAULT_HEAT_SIZE, MIN_HEAT_SIZE
from heptascore.diagnostics.errors import DiagnosticError
from heptascore.errors import HeptascoreError
from heptascore.output.document import Document, DocumentHeader, PageBlock
from heptascore.output.html import render_page_blocks
from heptascore.output.table import Table
from heptascore.web.dependencies import CurrentMeet
from heptascore.web.pages import build_meet_context, render_page
from heptascore.web.result_requests import DRAWING_LOCK, ViewQuery, load_results
from heptascore.web.store import MeetFile

# A view shows this many rows of a read-only meet. A download has all.
_MAX_VIEW_ROWS = 500


router = APIRouter(prefix="/meets/{meet_id}")


# The header of a view, and the variables of its template.
type _ViewContent = tuple[DocumentHeader, dict[str, Any]]
type _ViewBuilder = Callable[[MeetResults, ViewQuery], _ViewContent]


@router.get("/standings")
def show_standings(meet_file: CurrentMeet, query: Annotated[ViewQuery, Query()]) -> Response:
    return _render_view(meet_file, query, "standings", _build_standings)


@router.get("/rankings")
def show_rankings(meet_file: CurrentMeet, query: Annotated[ViewQuery, Query()]) -> Response:
    return _render_view(meet_file, query, "rankings", _build_rankings)


@router.get("/athlete")
def show_athlete(meet_file: CurrentMeet, query: Annotated[ViewQuery, Query()]) -> Response:
    return _render_view(meet_file, query, "athlete", _build_athlete_card)


@router.get("/last-event")
def show_last_event(meet_file: CurrentMeet, query: Annotated[ViewQuery, Query()]) -> Response:
    return _render_view(meet_file, query, "last-event", _build_last_event_sheet)


@router.get("/checks")
def show_checks(meet_file: CurrentMeet, query: Annotated[ViewQuery, Query()]) -> Response:
    return _render_view(meet_file, query, "checks", lambda results, query: _build_table(results, query, "check"))


@router.get("/downloads")
def show_downloads(meet_file: CurrentMeet, query: Annotated[ViewQuery, Query()]) -> Response:
    return _render_view(meet_file, query, "downloads", _build_downloads, selects_group=False)


def _render_view(
    meet_file: MeetFile, query: ViewQuery, view_name: str, build_view: _ViewBuilder, *, selects_group: bool = True
) -> Response:
    """Render one view, by default of one group. An error, such as too few athletes, becomes the view's empty state."""
    context = build_meet_context(meet_file, view_name)
    context |= {"query": query, "group_name": query.group, "read_only_reason": None}
    try:
        results = load_results(meet_file)
        context["read_only_reason"] = results.read_only_reason
        group_names = results.list_group_names() if selects_group else []
        if group_names:
            group_name = query.group if query.group in group_names else group_names[0]
            context |= {"group_names": group_names, "group_name": group_name}
            results = results.select_group(group_name)
        with DRAWING_LOCK:
            header, view_context = build_view(results, query)
            if group_names:
                header = add_group_to_title(header, group_name)
            return render_page(f"views/{view_name}.html", header, context | view_context)
    except HeptascoreError as error:
        header = DocumentHeader(meet_file.parse().title)
        return render_page("views/unavailable.html", header, context | {"message": str(error)})


def _build_document(results: MeetResults, query: ViewQuery, name: TableName) -> Document:
    return results.build_table(name, query.to_parameters()).build_published_document(None, _MAX_VIEW_ROWS)


def _render_blocks(blocks: Sequence[PageBlock]) -> Markup:
    return Markup(b"".join(render_page_blocks(blocks)).decode())


def _build_table(results: MeetResults, query: ViewQuery, name: TableName) -> _ViewContent:
    document = _build_document(results, query, name)
    return document.header, {"body": _render_blocks(document.page_blocks)}


def _build_downloads(results: MeetResults, query: ViewQuery) -> _ViewContent:
    header = results.build_table("scores", query.to_parameters()).header
    return header, {"choosable_groups": [] if results.competitions.is_single else results.competitions.group_names}


def _build_standings(results: MeetResults, query: ViewQuery) -> _ViewContent:
    header, context = _build_table(results, query, "scores")
    blocks = []
    if results.loaded.standings.events and not results.loaded.competition.is_list:
        blocks = list(_build_document(results, query, "running").page_blocks)
    lead_history = _render_blocks([block for block in blocks if not isinstance(block, Table)])
    running_totals = _render_blocks([block for block in blocks if isinstance(block, Table)])
    event_count = len(results.loaded.competition.event_results)
    context |= {"lead_history": lead_history, "running_totals": running_totals, "event_count": event_count}
    return header, context


def _build_rankings(results: MeetResults, query: ViewQuery) -> _ViewContent:
    report = results.build_report(query.method)
    if report.comparison is None and report.limitation:
        raise DiagnosticError(report.limitation)
    return report.header, report.build_context()


def _build_athlete_card(results: MeetResults, query: ViewQuery) -> _ViewContent:
    athletes = dict(results.list_athletes(_MAX_VIEW_ROWS))
    row_number = query.athlete if query.athlete in athletes else next(iter(athletes))
    query = query.model_copy(update={"athlete": row_number})
    header, context = _build_table(results, query, "card")
    return header, context | {"athletes": athletes, "query": query}


def _build_last_event_sheet(results: MeetResults, query: ViewQuery) -> _ViewContent:
    header, context = _build_table(results, query, "last-event")
    heat_sizes = {"min_heat_size": MIN_HEAT_SIZE, "default_heat_size": DEFAULT_HEAT_SIZE}
    return header, context | heat_sizes | {"is_finished": results.is_finished}
