"""Normalize the sheets of one source, and select those that hold results."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from heptascore.diagnostics.collector import DiagnosticCollector
from heptascore.diagnostics.diagnostic import SAME_AS_MESSAGE, DiagnosticType, Severity
from heptascore.diagnostics.errors import DiagnosticError
from heptascore.options import ReadOptions, TableOptions
from heptascore.reading.athlete_names import find_name_columns
from heptascore.reading.headers import HeaderResolver, create_header_resolver, find_mark_columns
from heptascore.reading.labels import is_reference_sheet_name
from heptascore.reading.normalization.normalized_table import JoinOutcome, NormalizedTable, TitleLine
from heptascore.reading.normalization.table_detection import detect_table, detect_transposed_table
from heptascore.reading.normalization.table_parts import join_table_parts
from heptascore.reading.normalization.table_shape import is_medal_summary, is_table
from heptascore.reading.normalization.visible_rows import detect_visible_table
from heptascore.reading.raw_table import RawTable
from heptascore.rules.categories import find_sex_in_text
lazy from heptascore.reading.checks.missing_table import diagnose_missing_table, has_marks_without_header
lazy from heptascore.reading.free_text.competitions import read_free_text
lazy from heptascore.reading.normalization.event_join import join_event_tables
lazy from heptascore.reading.normalization.meet_titles import share_meet_title
lazy from heptascore.reading.normalization.table_blocks import detect_list_table
lazy from heptascore.reading.normalization.table_names import qualify_repeated_names

SHEET_WITHOUT_HEADER = DiagnosticType(
    "sheet_without_header",
    Severity.FATAL,
    "{source} has marks but no header row.",
    hint="Add a row that names the columns, or choose another sheet with {option.sheet}.",
)
SKIPPED_SHEET_WITHOUT_HEADER = DiagnosticType(
    "skipped_sheet_without_header",
    Severity.WARNING,
    "Left out {sheet:quoted}, because it has marks but no header row.",
    published=SAME_AS_MESSAGE,
)
SHEETS_WITHOUT_RESULTS = DiagnosticType(
    "sheets_without_results", Severity.DETAIL, "Left out, because no results were found there: {sheets:quoted}."
)
OPEN_EVENTS = DiagnosticType(
    "open_events", Severity.WARNING, "Left out as open events: {names:quoted}.", published=SAME_AS_MESSAGE
)
NO_COMBINED_EVENT = DiagnosticType(
    "no_combined_event",
    Severity.FATAL,
    "{source} has no combined event: its results are of single events, each with its own athletes.",
    hint="Ask the meet for each athlete's marks in the heptathlon or decathlon.",
    is_other_data=True,
)
REFERENCE_SHEETS = DiagnosticType(
    "reference_sheets",
    Severity.WARNING,
    "Left out as sheets of bests or records: {sheets:quoted}.",
    published=SAME_AS_MESSAGE,
)


def normalize_tables(
    sheets: Sequence[RawTable],
    options: ReadOptions,
    resolver: HeaderResolver,
    *,
    file_name: str = "",
    allow_transposition: bool = True,
    is_bests: bool = False,
) -> list[NormalizedTable]:
    """Return a table for each of `sheets` that holds results. Raise `DiagnosticError` if none has a table.

    `file_name` is evidence of the athletes' sex for a table whose title has none. With `is_bests`, the source is one of
    personal bests, and every table is returned.
    """
    if sheets and sheets[0].meet_sheet:
        return [_normalize_meet_sheet(sheet, options) for sheet in sheets]
    detected = _detect_tables(sheets, options, resolver, allow_transposition=allow_transposition)
    if sheets and sheets[0].source_text and not options.get("names") and not is_table(sheets[0], detected[0], resolver):
        skip_invalid = options.get("skip_invalid", False)
        if record_tables := read_free_text(sheets[0], resolver.contest, skip_invalid=skip_invalid):
            sheets = record_tables
            detected = _detect_tables(sheets, options, resolver, allow_transposition=False)
            for table in filter(None, detected):
                table.collector.diagnostics += table.body.diagnostics
    tables = [table for table in detected if table and not is_medal_summary(table)]
    if not is_bests:
        tables = _select_result_tables(tables)

    outcome = join_event_tables(tables, resolver) if _has_join_candidates(tables) else JoinOutcome(tables)
    if not outcome.tables:
        if outcome.open_event_names or any(table and is_medal_summary(table) for table in detected):
            raise DiagnosticError(NO_COMBINED_EVENT.create(source=sheets[0].label))
        raise DiagnosticError(diagnose_missing_table(sheets, options))
    if is_bests:
        return outcome.tables
    tables = _drop_reference_sheets(outcome.tables)
    _report_unused_sheets(sheets, detected, outcome, tables[0].collector, options)
    tables = join_table_parts(tables)
    if len(sheets) > 1:
        tables = qualify_repeated_names(tables)
        tables = share_meet_title(next(filter(None, detected)), tables, outcome.used_labels)
    return [_add_file_name_evidence(table, file_name) for table in tables]


def _normalize_meet_sheet(sheet: RawTable, options: ReadOptions) -> NormalizedTable:
    resolver = create_header_resolver(sheet.add_sheet_options(options))
    return NormalizedTable(sheet, resolver.resolve_header(sheet.header or ()), [], DiagnosticCollector())


def _detect_tables(
    sheets: Sequence[RawTable], options: TableOptions, resolver: HeaderResolver, *, allow_transposition: bool
) -> list[NormalizedTable | None]:
    """Return the table of each sheet: one of marks, or else a list of athletes, or None."""
    detect_upright = partial(detect_table, options=options, resolver=resolver)
    detect_transposed = partial(detect_transposed_table, options=options, resolver=resolver)
    tables = [detect_visible_table(sheet, detect_upright) for sheet in sheets]
    if not any(tables) and allow_transposition:
        tables = [detect_visible_table(sheet, detect_transposed) for sheet in sheets]
    if all(tables):
        return tables
    detect_list = partial(detect_list_table, resolver=resolver)
    return [table or detect_visible_table(sheet, detect_list) for sheet, table in zip(sheets, tables, strict=True)]


def _has_join_candidates(tables: Sequence[NormalizedTable]) -> bool:
    return len(tables) > 1 or any(table.is_list or table.event_codes_by_row for table in tables)


def _select_result_tables(tables: list[NormalizedTable]) -> list[NormalizedTable]:
    """Return the lists among `tables`, and the others that can hold results; or else the first table."""
    selected_tables = [table for table in tables if table.is_list or _can_hold_results(table)]
    if any(table.body.is_from_web_page and len(find_mark_columns(table.column_specs)) > 1 for table in selected_tables):
        # A page also has timetables and records, which have events and times too.
        return [table for table in selected_tables if table.is_list or find_mark_columns(table.column_specs)]
    return selected_tables or tables[:1]


def _report_unused_sheets(
    sheets: Sequence[RawTable],
    detected: Sequence[NormalizedTable | None],
    outcome: JoinOutcome,
    collector: DiagnosticCollector,
    options: TableOptions,
) -> None:
    """Add the diagnostics of the sheets that are in no competition. `detected` has the table of each, if any."""
    labels_with_header = {table.body.label for table in detected if table}
    for sheet in sheets:
        if sheet.label not in labels_with_header and has_marks_without_header(sheet):
            if not options.get("skip_invalid"):
                raise DiagnosticError(SHEET_WITHOUT_HEADER.create(source=sheet.label))
            collector.add(SKIPPED_SHEET_WITHOUT_HEADER.create(group=0, sheet=sheet.name))
    if outcome.open_event_names:
        collector.add(OPEN_EVENTS.create(group=0, names=outcome.open_event_names))
    used_names = {table.body.name for table in outcome.tables}
    other_sheets = [
        sheet for sheet in sheets if sheet.name not in used_names and sheet.label not in outcome.used_labels
    ]
    if other_names := [sheet.name for sheet in other_sheets if len(sheet)]:
        collector.add(SHEETS_WITHOUT_RESULTS.create(group=0, sheets=other_names))


def _can_hold_results(table: NormalizedTable) -> bool:
    """Return False for an empty table, an entry list (which has only bests) and a timetable (which has no names)."""
    if not len(table.body):
        return False
    if events := find_mark_columns(table.column_specs):
        return any(event.best != "personal" for event in events.values())
    return bool(find_name_columns(table.body, table.column_specs))


def _drop_reference_sheets(tables: list[NormalizedTable]) -> list[NormalizedTable]:
    """Return `tables` without the sheets that are named for bests or records, unless all are."""
    result_tables = []
    reference_names = []
    for table in tables:
        names = [table.body.name, *(table.body.context.headings[-1:] if table.body.context else ())]
        if not table.is_export and any(map(is_reference_sheet_name, names)):
            reference_names.append(table.body.name)
        else:
            result_tables.append(table)
    if result_tables and reference_names:
        result_tables[0].collector.add(REFERENCE_SHEETS.create(group=0, sheets=reference_names))
    return result_tables or tables


def _add_file_name_evidence(table: NormalizedTable, file_name: str) -> NormalizedTable:
    title = " ".join(line.text for line in table.title_lines)
    if find_sex_in_text(file_name) and not find_sex_in_text(title):
        return replace(table, title_lines=[TitleLine(file_name), *table.title_lines])
    return table
