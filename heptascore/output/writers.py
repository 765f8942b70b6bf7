"""Choose the writer for a format, and send its bytes to a file or to standard output."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from heptascore import files
from heptascore.choices import Format
from heptascore.context import format_option, get_context
from heptascore.errors import UsageError
from heptascore.files import FilePath
from heptascore.output.batches import ByteChunks
from heptascore.output.delimited import render_delimited
from heptascore.output.document import Document, DocumentHeader
from heptascore.output.file_formats import choose_format
from heptascore.output.json import render_json
from heptascore.output.table import Table
lazy from heptascore.output.html import render_page
lazy from heptascore.output.latex import render_latex
lazy from heptascore.output.markdown import render_markdown
lazy from heptascore.output.terminal import render_text
lazy from heptascore.output.xlsx import write_workbook

_DOCUMENT_FORMATS = ("table", "markdown", "latex", "html")


@dataclass(frozen=True)
class Destination:
    path: FilePath | None  # None for standard output
    format_name: Format
    force: bool = False  # an existing file may be replaced
    input_paths: Sequence[FilePath] = ()  # files that are never replaced

    @property
    def is_terminal(self) -> bool:
        return self.path is None and self.format_name == "table"

    @property
    def is_document(self) -> bool:
        """Whether the format holds paragraphs as well as tables."""
        return self.format_name in _DOCUMENT_FORMATS


def resolve_destination(
    path: FilePath | None, format_name: str | None, *, force: bool, input_paths: Sequence[FilePath]
) -> Destination:
    """Return the destination for `path`, where `-` is standard output. Its extension is the default format."""
    file_path = None if path == files.STANDARD_STREAM else path
    return Destination(file_path, choose_format(format_name, file_path), force, input_paths)


def render_terminal_text(document: Document) -> str:
    """Return the document as plain text, without its footer."""
    header = document.header
    return render_text([header.title]) + render_text([header.summary, *document.blocks])


def write_document(document: Document, destination: Destination, *, is_live: bool = False) -> None:
    """Write text, Markdown, LaTeX or HTML. With `is_live`, a page reloads itself when it is written again."""
    chunks: ByteChunks
    match destination.format_name:
        case "markdown":
            chunks = render_markdown(document)
        case "latex":
            chunks = render_latex(document)
        case "html":
            chunks = render_page(document, is_live=is_live)
        case _:
            chunks = _render_plain_text(document, include_footer=not destination.is_terminal)
    _write_chunks(chunks, destination)


def write_delimited(table: Table, destination: Destination) -> None:
    delimiter = "," if destination.format_name == "csv" else "\t"
    _write_chunks(render_delimited(table, delimiter), destination)


def write_json(fields: dict[str, Any], destination: Destination) -> None:
    _write_chunks(render_json(fields), destination)


def write_sheets(header: DocumentHeader, sheets: Mapping[str, Table], destination: Destination) -> None:
    if destination.path is None:
        raise UsageError(f"A workbook is saved to a file: give {format_option('path')} a name that ends in .xlsx.")
    with files.open_atomic(destination.path, force=destination.force, inputs=destination.input_paths) as file:
        write_workbook(header, sheets, file)


def _render_plain_text(document: Document, *, include_footer: bool) -> ByteChunks:
    if include_footer:
        document = Document(document.header, [*document.blocks, document.header.footer])
    yield render_terminal_text(document).encode()


def _write_chunks(chunks: ByteChunks, destination: Destination) -> None:
    if destination.path is None:
        for chunk in chunks:
            get_context().write(chunk)
        return
    with files.open_atomic(destination.path, force=destination.force, inputs=destination.input_paths) as file:
        file.writelines(chunks)
