"""Fill the page template, with a document's paragraphs and tables or with a report."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

lazy import jinja2
lazy from markupsafe import Markup

from heptascore.output.batches import ByteChunks
from heptascore.output.document import ChartBlock, Document, DocumentHeader, PageBlock
from heptascore.output.escaping import HTML, escape_css
from heptascore.output.html_tables import render_tables
from heptascore.output.table import Table
from heptascore.text import truncate_text
lazy from heptascore.output.plots.svg_embedding import embed_svg

# These two limits keep a report's page small, whatever its input.
MAX_REPORT_ROWS = 100
_MAX_VALUE_LENGTH = 2000
# This bounds the time to write a page of many groups, as each chart takes about 0.15 s.
MAX_PAGE_CHARTS = 12
# Escaped text cannot contain this.
_BODY_PLACEHOLDER = "<\0>"
_TEMPLATE_DIRECTORY = Path(__file__).parent / "templates"


def render_page(document: Document, *, is_live: bool = False) -> ByteChunks:
    """Yield a complete page. With `is_live`, it reloads itself when its file is written again.

    The blocks bypass the template engine, which would be slow for a long table.
    """
    context = {"body": _BODY_PLACEHOLDER, "timestamp": datetime.now().astimezone() if is_live else None}
    page = render_template("page.html", document.header, context)
    before_body, after_body = page.split(_BODY_PLACEHOLDER.encode())
    yield before_body
    yield from render_page_blocks(document.page_blocks)
    yield after_body


def render_page_blocks(blocks: Sequence[PageBlock]) -> ByteChunks:
    """Yield the HTML of `blocks`, without a page around it."""
    rendered_tables = render_tables([block for block in blocks if isinstance(block, Table)])
    chart_count = 0
    for block in blocks:
        if isinstance(block, str):
            yield f"<p>{HTML(block)}</p>\n".encode()
        elif isinstance(block, Table):
            yield from next(rendered_tables)
        else:
            chart_count += 1
            if chart_count <= MAX_PAGE_CHARTS:
                yield _render_chart(block, f"figure{chart_count}").encode(errors="replace")
    if chart_count > MAX_PAGE_CHARTS:
        yield f'<p class="aside">Only the first {MAX_PAGE_CHARTS} of {chart_count:,} charts are drawn.</p>\n'.encode()


def _render_chart(block: ChartBlock, name: str) -> str:
    """Return the chart's `figure` element, or "" if there is no chart. `name` must be unique in the page."""
    chart = block.build_chart()
    if chart is None:
        return ""
    parts: Any = _create_environment(_TEMPLATE_DIRECTORY).get_template("parts.html").module
    return str(parts.render_chart(embed_svg(name, chart), block.group))


def render_template(
    template_name: str, header: DocumentHeader, context: Mapping[str, Any], *other_directories: Path
) -> bytes:
    """Return the page for a file of the template directory or of `other_directories`.

    If the page is published, all the text in `context` must be safe to publish.
    """
    template = _create_environment(_TEMPLATE_DIRECTORY, *other_directories).get_template(template_name)
    return template.render({"header": header, "timestamp": None, **context}).encode(errors="replace")


@cache
def _create_environment(*directories: Path) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(directories),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_escape_value,
    )
    environment.filters["table"] = _render_report_table
    environment.filters["css"] = _escape_css
    return environment


def _escape_value(value: object) -> object:
    """Return a plain string as markup. Jinja's escaping alone would let control characters through."""
    if type(value) is str:
        return Markup(HTML(truncate_text(value, _MAX_VALUE_LENGTH)))
    return value


def _escape_css(text: str) -> Markup:
    return Markup(escape_css(text))


def _render_report_table(table: Table, max_row_count: int = MAX_REPORT_ROWS) -> Markup:
    """Return the first `max_row_count` rows of `table`, without a caption."""
    first_rows = table.take_first(max_row_count).to_published()
    (chunks,) = render_tables([first_rows], caption=False)
    table_html = b"".join(chunks).decode()
    if len(table) <= max_row_count:
        return Markup(table_html)
    return Markup(f'<p class="aside">The first {max_row_count} of {len(table):,} rows.</p>{table_html}')
