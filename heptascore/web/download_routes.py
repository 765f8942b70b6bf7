"""Download a table, the report or a chart."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal
from urllib.parse import quote

from fastapi import APIRouter, Query, Response
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from heptascore.api.meets.results import TableName
from heptascore.choices import ReportPlotName
from heptascore.context import FlagContext, current_context
from heptascore.results.base import Result
from heptascore.web.dependencies import CurrentMeet
from heptascore.web.result_requests import DRAWING_LOCK, ViewQuery, load_results
from heptascore.web.store import raise_storage_error

Extension = Literal["xlsx", "csv", "tsv", "json", "html", "md", "tex", "txt", "png", "svg", "pdf"]

router = APIRouter(prefix="/meets/{meet_id}")


class DownloadQuery(ViewQuery):
    table: TableName | None = None
    plot: ReportPlotName | None = None  # without `table` or `plot`, the download is the report
    extension: Extension


@router.get("/download")
def download_file(meet_file: CurrentMeet, query: Annotated[DownloadQuery, Query()]) -> Response:
    """Send the file that the command line writes for the stored meet."""
    results = load_results(meet_file)
    if query.group:
        results = results.select_group(query.group)
    subject = query.table or query.plot or "report"
    name = " - ".join(filter(None, [meet_file.parse().title, query.group, subject]))
    with raise_storage_error("the download"), DRAWING_LOCK:
        directory = TemporaryDirectory()
        path = Path(directory.name) / f"{subject}.{query.extension}"
        try:
            if query.table:
                _export_table(results.build_table(query.table, query.to_parameters()), path)
            else:
                results.write_report(path, query.plot, query.method)
        except BaseException:
            directory.cleanup()
            raise
    file_name = f"{name}.{query.extension}"
    headers = {"X-File-Name": quote(file_name)}
    return FileResponse(path, headers=headers, filename=file_name, background=BackgroundTask(directory.cleanup))


def _export_table(result: Result, path: Path) -> None:
    """Write `result` as the command line does, whose JSON has notices that name its flags."""
    # The rows are built first, so that an error in them names the page's controls and not flags.
    _ = result.rows
    with current_context.set(FlagContext()):
        result.export(path)
