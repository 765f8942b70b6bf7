"""Read the imported file of a stored meet: its cells, how it was read, and its sheets."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from heptascore import files
from heptascore.analysis.findings import collect_findings
from heptascore.api.meets.sheet_conversion import SheetConversion, convert_to_sheets
from heptascore.diagnostics.diagnostic import Diagnostic, Severity
from heptascore.diagnostics.errors import to_diagnostic
from heptascore.errors import HeptascoreError
from heptascore.reading.competition_set import CompetitionSet
from heptascore.reading.pipeline import load_competitions
from heptascore.reading.skipped_groups import INVALID_GROUP, SKIPPED_GROUP
from heptascore.reading.sources import SAMPLE_PREFIX, SourceDocument, get_sample_path, open_imported_file
from heptascore.results.cell_diagnostics import take_listed_errors
from heptascore.results.document_header import build_batches_header
from heptascore.results.finding_text import format_finding
from heptascore.results.group_notices import merge_group_notices
from heptascore.results.messages import Message
from heptascore.stored_meet import ImportedFile, Sheet

_PREVIEW_ROW_COUNT = 12
_MAX_PREVIEW_COLUMNS = 60
_MAX_EDITABLE_TEXT_BYTES = 200_000


@dataclass(frozen=True)
class ImportOutcome:
    """The result of reading a file: `competitions`, or else an `error`. `document` is None if it cannot be opened."""

    directory: Path
    document: SourceDocument | None
    competitions: CompetitionSet | None = None
    error: Diagnostic | None = None

    @property
    def title(self) -> str | None:
        if self.competitions is None:
            return None
        names = self.competitions.group_names
        batches = [(loaded, [names[each] for each in ids]) for loaded, ids in self.competitions.iter_batches()]
        return build_batches_header(self.competitions, batches, None).title

    @property
    def tie_break(self) -> bool:
        """Whether the file is itself a stored meet that breaks ties."""
        return bool(self.document and self.document.stored_options.get("tie_break"))

    @property
    def sheets(self) -> dict[str, Sheet] | None:
        """The sheets by id, or None if the file cannot be read or edited."""
        return self._conversion.sheets

    @property
    def read_only_reason(self) -> str | None:
        """Why a file that can be read has no sheets."""
        return self._conversion.read_only_reason

    @cached_property
    def _conversion(self) -> SheetConversion:
        if self.competitions is None:
            return SheetConversion()
        return convert_to_sheets(self.competitions, self.directory)

    def collect_messages(self, severity: Severity) -> list[Message]:
        """Return the reader's diagnostics of one `severity`. With several groups, each starts with their names."""
        competitions = self.competitions
        if competitions is None:
            return []
        batches = [
            ([each for each in loaded.diagnostics if each.severity is severity], group_ids)
            for loaded, group_ids in competitions.iter_batches()
        ]
        if competitions.is_single:
            return list(batches[0][0])
        return merge_group_notices(batches, competitions.group_names)

    def collect_cell_errors(self) -> list[Diagnostic]:
        """Return the first errors in the cells of each batch."""
        batches = self.competitions.batches if self.competitions else []
        return [error.diagnostic for each in batches for error in take_listed_errors(each.competition.cell_errors)]

    def describe_wrong_figures(self) -> list[str]:
        """Return a sentence for each wrong recorded points value or place, since a sheet stores neither."""
        if self.competitions is None or self.sheets is None:
            return []
        return [
            f"{loaded.competition.get_name(finding.athlete)}: {format_finding(loaded.standings, finding)}"
            for loaded, _ in self.competitions.iter_batches()
            for finding in collect_findings(loaded.standings)
            if finding.kind in ("points", "place")
        ]

    def describe_skipped_groups(self) -> dict[str, Diagnostic]:
        """Return the notice of each group that was left out, by its name."""
        causes = self.competitions.skipped_groups if self.competitions else {}
        return {name: SKIPPED_GROUP.create(name=name, cause=cause) for name, cause in causes.items()}

    @property
    def failed_group_name(self) -> str | None:
        """The name of the group that `error` is about, if it is one of several."""
        return str(self.error.values["name"]) if self.error and self.error.code == INVALID_GROUP.code else None

    @property
    def editable_text(self) -> str | None:
        """The content of a short text file."""
        text = self.document.tables[0].source_text if self.document else b""
        return text.decode() if 0 < len(text) <= _MAX_EDITABLE_TEXT_BYTES else None

    @property
    def table_names(self) -> list[str]:
        return [table.name for table in self.document.tables if table.name] if self.document else []

    def build_preview(self) -> list[tuple[str, list[str]]]:
        """Return the first rows, with their numbers, of the table that failed, or else of the one with results."""
        if self.document is None:
            return []
        tables = self.document.tables
        used_label = self.competitions.batches[0].athlete_table.label if self.competitions else None
        table = next(
            (each for each in tables if each.name == self.failed_group_name or each.label == used_label), tables[0]
        )
        first_rows = table.take(slice(_PREVIEW_ROW_COUNT))
        rows = list(zip(map(str, first_rows.row_numbers), first_rows.to_rows(), strict=False))
        if table.header:
            rows.insert(0, ("", list(table.header)))
        return [(number, cells[:_MAX_PREVIEW_COLUMNS]) for number, cells in rows]


def read_imported_file(imported_file: ImportedFile, directory: Path) -> ImportOutcome:
    """Read the copy of `imported_file` in a meet's `directory`."""
    document = None
    try:
        document = open_imported_file(imported_file, directory)
        return ImportOutcome(directory, document, load_competitions([document], document.stored_options))
    except HeptascoreError as error:
        return ImportOutcome(directory, document, error=to_diagnostic(error))


def read_source_file(source: str) -> tuple[str, bytes]:
    """Return the base name and the content of a path, of a sample such as `sample:seoul`, or of standard input."""
    path = get_sample_path(source) if source.startswith(SAMPLE_PREFIX) else source
    return Path(files.get_display_name(path)).name, files.read_bytes(path)
