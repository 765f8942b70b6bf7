"""Divide the records of a text into competitions, and build a table for each."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from heptascore.diagnostics.diagnostic import Diagnostic, DiagnosticType, Severity
from heptascore.diagnostics.errors import DiagnosticError
from heptascore.diagnostics.phrases import Phrase
from heptascore.reading.free_text.lines import Line
from heptascore.reading.free_text.record_checks import assign_events, iter_failures
from heptascore.reading.free_text.record_tables import RecordList, build_table
from heptascore.reading.free_text.records import Record, build_records, identify_bibs, remove_medal_descriptions
from heptascore.reading.free_text.series import Series, find_series, has_different_events
from heptascore.reading.free_text.tokens import Kind, Token, reclassify_tokens, tokenize_lines
from heptascore.reading.joining.titles import parse_categories
from heptascore.reading.labels import has_statement, is_reference_label
from heptascore.reading.normalization.meet_titles import select_meet_title, select_title_lines
from heptascore.reading.raw_table import RawTable
from heptascore.rules.contests import Contest, ContestSelector, load_built_in_contests
from heptascore.rules.event_aliases import parse_contest_sizes

_MAX_TITLE_WORD_COUNT = 12
_WIND_WITHOUT_SIGN = r"\d[.,]\d"

FAILED_RECORD = DiagnosticType(
    "failed_record",
    Severity.FATAL,
    "{source} is not a table, so it was read as free text, in which each athlete's marks must add up to a printed "
    "total. However, row {row} ({athlete:quoted}) {cause}.",
    hint="Correct the row, or put the results in a table with a header. "
    "To score the other athletes, use {option.skip_invalid:True}.",
)
SKIPPED_RECORD = DiagnosticType(
    "skipped_record",
    Severity.WARNING,
    "Left out: row {row} ({athlete:quoted}) {cause}.",
    published="Left out row {row}, because it could not be read.",
)
FREE_TEXT = DiagnosticType(
    "free_text",
    Severity.DETAIL,
    "The text is not a table, so it was read as free text: each athlete's marks were matched to a printed total.",
)


def read_free_text(sheet: RawTable, requested: Contest | None, *, skip_invalid: bool) -> list[RawTable]:
    """Return a table for each competition in the text of `sheet`, or none if no marks add up to a printed total."""
    lines = remove_medal_descriptions(sheet.source_text.decode()).replace("\xa0", " ").replace("''", '"').split("\n")
    label = sheet.label
    contests = _select_contests(lines, requested)
    for tokens in _iter_interpretations(tokenize_lines(lines)):
        all_series = find_series(tokens, lines, contests)
        if any(series.order for series in all_series):
            break
    else:
        return []
    records, last_lines = build_records(tokens, lines, all_series)
    record_lists, unassigned_records = _partition_records(
        [each for each in records if not is_reference_label(each.label)]
    )
    for each in record_lists:
        identify_bibs(each.records)
    failures = [failure for each in record_lists for failure in iter_failures(each.records, each.order)]
    failures += [
        (record, Phrase("has marks whose points do not match a printed total in any contest"))
        for record in unassigned_records
    ]
    diagnostics = _report_failures(label, failures, skip_invalid=skip_invalid)

    failed_ids = {id(record) for record, _ in failures}
    other_lines = [*(line for record in records for line in record.preceding_lines), *last_lines]
    notes = tuple(line.text.strip() for line in other_lines if has_statement(line.text) and not line.is_status_label)
    leading_texts = [line.text.strip() for line in records[0].preceding_lines if not line.is_header]
    meet_title = select_meet_title(select_title_lines(list(dict.fromkeys(leading_texts)))) or sheet.name
    tables: list[RawTable] = []
    for each in record_lists:
        valid_records = [record for record in each.records if id(record) not in failed_ids]
        table = build_table(label, replace(each, records=valid_records), meet_title)
        tables.append(replace(table, notes=notes, has_checksum=False, diagnostics=() if tables else diagnostics))
    return tables


def _select_contests(lines: Sequence[str], requested: Contest | None) -> list[Contest]:
    """Return the contests to try, in order. One that requires a title is included only if `lines` name its type."""
    distinct_words = dict.fromkeys(word for line in lines for word in line.split())
    title_sizes = parse_contest_sizes(" ".join(distinct_words))
    titled = [each for each in load_built_in_contests(ContestSelector.TITLE) if len(each.events) in title_sizes]
    return [*filter(None, [requested]), *load_built_in_contests(), *titled]


def _iter_interpretations(tokens: list[Token]) -> Iterator[list[Token]]:
    """Yield `tokens` with each meaning that their ambiguous numbers can have, the likeliest first."""
    with_winds = reclassify_tokens(tokens, Kind.MARK, Kind.WIND, _WIND_WITHOUT_SIGN)
    # A spreadsheet drops the zero of 1.80, and then that of 14.80 too.
    drops_zeros = any(token.kind is Kind.MARK and re.fullmatch(r"\d\d[.,]\d", token.text) for token in tokens)
    yield tokens if drops_zeros else with_winds
    if with_winds != tokens:
        yield with_winds if drops_zeros else tokens
    if any(token.kind is Kind.IMPERIAL for token in tokens):
        yield reclassify_tokens(with_winds, Kind.IMPERIAL, Kind.MARK)


def _partition_records(records: Sequence[Record]) -> tuple[list[RecordList], list[Record]]:
    """Return the competitions, and the other records whose marks look like those of a combined event."""
    record_lists: list[RecordList] = []
    unassigned_records: list[Record] = []
    pending: list[Record] = []
    title = ""

    def assign_pending_records(next_list: RecordList | None) -> None:
        """Append each unconfirmed record to the last list or to `next_list`, whichever it fits."""
        is_open = bool(record_lists)
        for record in pending:
            is_open = is_open and _continues_list(record, record_lists[-1])
            if is_open:
                record_lists[-1].records.append(record)
            elif _is_plausible_series(record.series):
                is_first = next_list and assign_events(record, next_list.order)
                (next_list.records if next_list and is_first else unassigned_records).append(record)
        pending.clear()

    for record in records:
        title = _find_title(record.preceding_lines) or title
        if record.series.order is None:
            pending.append(record)
        elif record_lists and not _starts_list([*pending, record], record_lists[-1], title):
            record_lists[-1].records += [*pending, record]
            pending.clear()
        else:
            record_list = RecordList(record.series.order, title)
            assign_pending_records(record_list)
            record_list.records.append(record)
            record_lists.append(record_list)
    assign_pending_records(None)
    return record_lists, unassigned_records


def _find_title(lines: Sequence[Line]) -> str:
    """Return the last of `lines` to name a sex, the last to name a class and the last to name a contest, joined."""
    titles: list[str] = []
    for line in reversed(lines):
        text = re.sub(r"^\W*(?:Event )?\d+\W+", "", re.split(r"\t| {3}", line.text.strip())[0]).partition(": ")[0]
        if (
            len(text.split()) > _MAX_TITLE_WORD_COUNT
            or line.is_header
            or has_statement(text)
            or is_reference_label(text)
        ):
            continue
        if parse_categories([text]).keys() - parse_categories(titles).keys() - {"year"}:
            titles.insert(0, text)
    return ", ".join(titles)


def _starts_list(records: Sequence[Record], previous: RecordList, title: str) -> bool:
    """Return whether the last of `records`, the only confirmed one, starts a competition after `previous`."""
    series = records[-1].series
    if series.order != previous.order and not set(series.events) <= set(previous.order.events[: len(series.events)]):
        return True
    place = records[-1].place
    if place is not None and 1 < place <= len(previous.records) + len(records):
        return False
    # A page may repeat a part of the title.
    categories = parse_categories([previous.title])
    if any(kind != "year" and categories.get(kind) != value for kind, value in parse_categories([title]).items()):
        return True
    is_tie = previous.records[-1].place == 1 and not any(record.preceding_lines for record in records)
    return any(record.place == 1 for record in records) and not is_tie


def _continues_list(record: Record, record_list: RecordList) -> bool:
    """Return whether an unconfirmed `record` after the last confirmed one is of that competition."""
    if record.place == 1 or _find_title(record.preceding_lines) not in ("", record_list.title):
        return False
    if _is_plausible_series(record.series):
        return True
    if any(line.has_name and not line.is_status_label for line in record.preceding_lines):
        return False
    is_next = record.place == len(record_list.records) + 1
    return is_next or (bool(record.name) and assign_events(record, record_list.order) is not None)


def _is_plausible_series(series: Series) -> bool:
    """Return whether `series` could be a combined event's. Split times ascend, and its marks do not."""
    values = series.parse_mark_values()
    rise_count = sum(earlier < later for earlier, later in pairwise(values))
    are_times = sum(":" in token.text for token in series.results) > 1
    return has_different_events(series) and rise_count < len(values) - 1 and not are_times


def _report_failures(
    label: str, failures: list[tuple[Record, Phrase]], *, skip_invalid: bool
) -> tuple[Diagnostic, ...]:
    diagnostics = [FREE_TEXT.create()]
    for record, cause in sorted(failures, key=lambda failure: failure[0].series.start):
        if not skip_invalid:
            raise DiagnosticError(
                FAILED_RECORD.create(source=label, row=record.row_number, athlete=record.name, cause=cause)
            )
        diagnostics.append(SKIPPED_RECORD.create(row=record.row_number, athlete=record.name, cause=cause))
    return tuple(diagnostics)
