"""The base classes of results. One object gives a command's DataFrame, JSON, terminal text and documents."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, NamedTuple
lazy import json

lazy import pandas as pd

from heptascore.arrays import FrameIndex, IntArray
from heptascore.competition.standings import Standings
from heptascore.context import get_context
from heptascore.diagnostics.diagnostic import SAME_AS_MESSAGE, Diagnostic, DiagnosticType, Severity
from heptascore.diagnostics.phrases import OptionReference
from heptascore.files import FilePath
from heptascore.output import writers
from heptascore.output.document import Document, DocumentHeader
from heptascore.output.file_formats import TERMINAL_ROW_COUNT
from heptascore.output.json import render_json
from heptascore.output.table import Table, build_prose_column
from heptascore.reading.competition_set import CompetitionSet
from heptascore.reading.loaded_competitions import LoadedCompetitions
from heptascore.results.columns import add_group_name, format_stage_title
from heptascore.results.group_layouts import LayoutKey
from heptascore.results.messages import (
    Message,
    ResultBlock,
    format_blocks,
    format_message,
    format_published_blocks,
    format_published_messages,
    format_warnings,
)
from heptascore.threads import map_in_parallel
lazy from heptascore.output.data_frames import to_frame
lazy from heptascore.output.html import render_page_blocks
lazy from heptascore.results.document_header import build_competition_header

ALL_ROWS_OPTION = OptionReference("top", 0)
ROWS_TRUNCATED = DiagnosticType(
    "rows_truncated",
    Severity.INFO,
    "Showing the first {top:,} of {row_count:,} rows.",
    hint="Use {option.top:N} for more, or {all_rows_option} for all.",
    published=SAME_AS_MESSAGE,
)


def describe_truncation(row_count: int, top: int | None) -> list[Diagnostic]:
    """Return the notice that only `top` of `row_count` rows are shown, or an empty list if all are."""
    if not top or row_count <= top:
        return []
    return [ROWS_TRUNCATED.create(top=top, row_count=row_count, all_rows_option=ALL_ROWS_OPTION)]


class SourceMetadata(NamedTuple):
    """What a result needs to know about its source in order to be written or converted."""

    input_paths: tuple[str, ...] = ()
    frame_index: FrameIndex | None = None
    marks_as_text: bool = False

    @classmethod
    def from_competition_set(cls, competitions: CompetitionSet) -> SourceMetadata:
        frame_index = competitions.documents[0].index if len(competitions.documents) == 1 else None
        return cls(competitions.input_paths, frame_index, competitions.options.get("marks") == "text")


class Result(ABC):
    """A command's result. Subclasses build its parts, each on demand, so that a CSV never computes the summary.

    The terminal, CSV, TSV, JSON and DataFrames are for the caller. Every other output is published: it holds only
    the published text of each message and table.
    """

    rows_key = "athletes"  # the key of the rows in JSON
    publishes_diagnostics = False  # a saved document ends with them, as they qualify its conclusions

    @property
    @abstractmethod
    def source_metadata(self) -> SourceMetadata: ...

    @property
    @abstractmethod
    def header(self) -> DocumentHeader: ...

    @abstractmethod
    def build_rows(self) -> Table:
        """Return the rows that every format holds."""

    def get_leading_paragraphs(self) -> Sequence[Message]:
        """Return the paragraphs that precede the rows."""
        return []

    def get_leading_notices(self) -> Sequence[Message]:
        """Return the notices that replace the leading paragraphs in a format without paragraphs."""
        return self.get_leading_paragraphs()

    def build_document_table(self, rows: Table) -> Table | None:
        """Return `rows` as a document shows them, or None if it does not."""
        return rows

    def build_terminal_table(self, rows: Table) -> Table | None:
        """Return `rows` as plain text shows them, or None if it does not."""
        return self.build_document_table(rows)

    def build_displayed_table(self, rows: Table, *, is_plain_text: bool) -> Table | None:
        return self.build_terminal_table(rows) if is_plain_text else self.build_document_table(rows)

    def get_trailing_blocks(self) -> list[ResultBlock]:
        """Return the paragraphs, small tables and charts that follow the rows."""
        return []

    def get_diagnostics(self) -> Sequence[Message]:
        """Return the notices that are not among the paragraphs."""
        return []

    def build_json_fields(self) -> dict[str, Any]:
        """Return the members of the JSON object, other than the rows and the notices."""
        return {}

    def build_frame_attributes(self) -> dict[str, Any]:
        """Return the `attrs` of a DataFrame that represents the entire result."""
        return {}

    def build_sheets(self) -> dict[str, Table]:
        """Return a workbook's sheets, by name."""
        return {self.rows_key.capitalize(): self.rows}

    def build_notes_sheet(self) -> dict[str, Table]:
        """Return the sheet of published notices by its name, or an empty dict if there are none."""
        notes = format_published_messages([*self.get_leading_notices(), *self._cached_diagnostics])
        return {"Notes": Table("Notes", [build_prose_column("note", "Note", notes)])} if notes else {}

    def build_blocks(self, top: int | None, *, is_plain_text: bool = False) -> list[ResultBlock]:
        """Return a document's paragraphs and tables, with the first `top` rows."""
        rows = self.rows.take_first(top)
        table = self.build_displayed_table(rows, is_plain_text=is_plain_text)
        blocks: list[ResultBlock] = list(self.get_leading_paragraphs())
        if table is not None:
            blocks += self.add_truncation_notice(table, top, is_plain_text=is_plain_text)
        return [*blocks, *self.get_trailing_blocks()]

    def add_truncation_notice(self, table: Table, top: int | None, *, is_plain_text: bool) -> list[ResultBlock]:
        """Return `table` with any notice: above it on a page, and below it where a terminal stops by default."""
        notices = self.build_truncation_notice(top)
        if is_plain_text and top == TERMINAL_ROW_COUNT:
            return [table, *notices]
        return [*notices, table]

    def build_truncation_notice(self, top: int | None) -> Sequence[Message]:
        return describe_truncation(len(self.rows), top) if top else []

    def take_first_rows(self, top: int | None) -> Table:
        return self.rows.take_first(top)

    @property
    def exit_code(self) -> int:
        return 0

    @property
    def row_count(self) -> int:
        """The approximate number of input rows, or 0 if it is unknown. It decides whether threads are used."""
        return 0

    @cached_property
    def rows(self) -> Table:
        return self.build_rows()

    @cached_property
    def _cached_diagnostics(self) -> Sequence[Message]:
        return self.get_diagnostics()

    @cached_property
    def notices(self) -> list[str]:
        return list(map(format_message, [*self.get_leading_notices(), *self._cached_diagnostics]))

    @property
    def warnings(self) -> list[str]:
        """The notices that are about the data, and so are issued as Python warnings."""
        leading_diagnostics = [message for message in self.get_leading_notices() if isinstance(message, Diagnostic)]
        return format_warnings([*leading_diagnostics, *self._cached_diagnostics])

    @property
    def table(self) -> pd.DataFrame:
        """The rows of the command's CSV."""
        return self.to_frame(self.rows)

    def to_frame(self, table: Table) -> pd.DataFrame:
        return to_frame(table, self.source_metadata.frame_index, marks_as_text=self.source_metadata.marks_as_text)

    def to_indexed_frame(self, table: Table) -> pd.DataFrame:
        """Return `table` as a DataFrame whose index is its first column."""
        return self.to_frame(table).set_index(table.columns[0].key)

    def to_dict(self) -> dict[str, Any]:
        """Return the command's JSON."""
        return dict(json.loads(b"".join(render_json(self._build_json_object(None)))))

    def export(
        self,
        path: FilePath | None = None,
        *,
        format: str | None = None,
        top: int | None = None,
        title: str | None = None,
        force: bool = False,
    ) -> None:
        """Write the result to `path`, or to standard output. The default `format` is that of the path's extension."""
        self.write(path, {"format": format, "top": top, "title": title, "force": force})

    def write(self, path: FilePath | None, options: Mapping[str, Any], *, is_live: bool = False) -> None:
        """Write the result with the keywords of `export` as `options`. With `is_live`, a page reloads itself."""
        top = options.get("top")
        destination = writers.resolve_destination(
            path, options.get("format"), force=options.get("force", False), input_paths=self.source_metadata.input_paths
        )
        prints_paragraphs = destination.path is None and destination.is_document
        if not prints_paragraphs:
            # Both are slow for a large field, and they are independent.
            map_in_parallel(partial(getattr, self), ("rows", "notices"), self.row_count)
        self._write_content(destination, options.get("title"), top, is_live=is_live)
        if prints_paragraphs:
            notices = list(map(format_message, self._cached_diagnostics))
        else:
            notices = [*self.notices, *map(format_message, self.build_truncation_notice(top))]
        get_context().emit_cli_notices(notices)

    def __repr__(self) -> str:
        return writers.render_terminal_text(self._build_terminal_document(None, None)).rstrip()

    def _repr_html_(self) -> str:
        document = Document(self.header, format_blocks(self.build_blocks(TERMINAL_ROW_COUNT)))
        return b"".join(render_page_blocks([*document.header.warnings, *document.blocks])).decode()

    def _write_content(
        self, destination: writers.Destination, title: str | None, top: int | None, *, is_live: bool
    ) -> None:
        if destination.is_terminal:
            writers.write_document(self._build_terminal_document(title, top), destination)
        elif destination.is_document:
            document = self.build_published_document(title, top, is_plain_text=destination.format_name == "table")
            writers.write_document(document, destination, is_live=is_live)
        elif destination.format_name == "xlsx":
            writers.write_sheets(self.header.with_title(title), self._build_published_sheets(top), destination)
        elif destination.format_name == "json":
            writers.write_json(self._build_json_object(top), destination)
        else:
            writers.write_delimited(self.take_first_rows(top), destination)

    def build_published_document(self, title: str | None, top: int | None, *, is_plain_text: bool = False) -> Document:
        blocks = self.build_blocks(top, is_plain_text=is_plain_text)
        if self.publishes_diagnostics:
            blocks += self._cached_diagnostics
        return Document(self.header.with_title(title), format_published_blocks(blocks))

    def _build_terminal_document(self, title: str | None, top: int | None) -> Document:
        header = self.header.with_title(title)
        blocks = self.build_blocks(TERMINAL_ROW_COUNT if top is None else top, is_plain_text=True)
        return Document(header, format_blocks(blocks))

    def _build_json_object(self, top: int | None) -> dict[str, Any]:
        fields: dict[str, Any] = {self.rows_key: self.take_first_rows(top)}
        for key, value in self.build_json_fields().items():
            is_truncated = isinstance(value, Table) and key != "groups"
            fields[key] = value.take_first(top) if is_truncated else value
        return {**fields, "notices": self.notices}

    def _build_published_sheets(self, top: int | None) -> dict[str, Table]:
        sheets = {}
        for name, table in self.build_sheets().items():
            sheet = table.to_published()
            if top and sheet.order is not None and len(sheet) > top:
                title = f"{sheet.title}: the first {top:,} of {len(sheet):,} rows"
                sheet = replace(sheet.take_first(top), title=title)
            sheets[name] = sheet
        return sheets


@dataclass(frozen=True, eq=False, repr=False)
class CompetitionResult(Result):
    """The result for one competition, or for one batch of a grouped result."""

    loaded: LoadedCompetitions

    @property
    def standings(self) -> Standings:
        return self.loaded.standings

    @property
    def source_metadata(self) -> SourceMetadata:
        marks_as_text = self.loaded.options.get("marks") == "text"
        return SourceMetadata(self.loaded.input_paths, self.loaded.document.index, marks_as_text)

    @property
    def header(self) -> DocumentHeader:
        return build_competition_header(self.loaded)

    @property
    def row_count(self) -> int:
        return len(self.loaded.competition)

    @property
    def row_group_ids(self) -> IntArray:
        """The group of each stored row of `rows`, as an id within the batch."""
        return self.standings.competition.group_ids

    def build_layout_keys(self) -> list[LayoutKey] | None:
        """Return the keys that `group_layouts` defines, or None if each group's blocks must be built separately."""
        return None

    def add_truncation_notice(self, table: Table, top: int | None, *, is_plain_text: bool) -> list[ResultBlock]:
        return super().add_truncation_notice(
            replace(table, group=self.loaded.group_name), top, is_plain_text=is_plain_text
        )

    def format_title(self, subject: str) -> str:
        return add_group_name(self.loaded.group_name, format_stage_title(self.standings, subject))
