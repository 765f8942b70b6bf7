"""Decide which event each row of a long table belongs to."""

import re
from dataclasses import dataclass, replace

import numpy as np

from heptascore import arrays
from heptascore.arrays import BoolArray, IntArray
from heptascore.diagnostics.diagnostic import Diagnostic, DiagnosticType, Severity
from heptascore.diagnostics.errors import DiagnosticError
from heptascore.diagnostics.phrases import ItemList, Phrase
from heptascore.reading.classification.row_kinds import RowKind
from heptascore.reading.classification.sex_evidence import MAX_LABEL_COUNT
from heptascore.reading.dictionary_column import DictionaryColumn
from heptascore.reading.grouping.groups import GroupedTable
from heptascore.reading.headers import HeaderResolver, find_role_columns
from heptascore.reading.row_groups import RowGroups
from heptascore.rules.event_aliases import HURDLES, ParsedEventName, parse_contest_sizes
from heptascore.text import casefold_and_strip_accents

TOTAL_KEY = "total"
_TOTAL_LABEL = re.compile(
    r"(?:.*- )?(?:finale?|overall|total|gesamt|endstand)(?: (?:points|standings?|results?|score))?"
)
_ROUND_SUFFIX = re.compile(r"(?i)(?<=\w)\W+(?:prelim(?:s|inary|inaries)?|heats?|semi(?:s|\W?finals?)?|finals?)\W*$")

NO_EVENT_ROWS = DiagnosticType(
    "no_event_rows",
    Severity.FATAL,
    "{source} has no marks for single events{content}.",
    hint="Totals alone cannot be scored: give each event's time or distance.",
    is_other_data=True,
)


@dataclass(frozen=True)
class EventLabels:
    cells: DictionaryColumn  # as the file has them
    event_names: list[ParsedEventName | None]  # one for each of `cells.texts`
    # For each row: an event code, `TOTAL_KEY`, "" for a row to skip, or else its label. Texts are in file order.
    keys: DictionaryColumn

    @property
    def event_codes(self) -> set[str]:
        return {event_name.code for event_name in self.event_names if event_name}


def classify_event_labels(grouped: GroupedTable, resolver: HeaderResolver) -> EventLabels:
    """Return the label and the event of each row. A group in which no label names an event is rejected."""
    table = grouped.table
    groups = grouped.groups
    cells = _select_event_column(grouped, resolver)
    is_sparse = groups.count(cells.is_blank) > groups.sizes / 2
    if is_sparse.any():
        # A label is then only in the first row of its event. An empty row ends the event.
        is_missing = cells.is_blank & is_sparse[groups.ids] & (table.row_kinds != RowKind.EMPTY)
        cells = replace(cells, codes=cells.codes[groups.find_fill_indices(is_missing)])
    event_names = _parse_labels(cells, resolver)
    if table.schema.is_log or table.schema.is_bests:
        # A mark from any round can be a best.
        names_without_rounds = _parse_labels(cells.map_texts(lambda text: _ROUND_SUFFIX.sub("", text)), resolver)
        event_names = [name or other for name, other in zip(event_names, names_without_rounds, strict=True)]
    has_events = groups.has_any(cells.broadcast_flags(list(map(bool, event_names))))
    if not has_events.any():
        raise DiagnosticError(_diagnose_missing_events(table.body.label, cells.heading, cells.texts))
    for group, rows in groups.split_flagged(~has_events[groups.ids]).items():
        texts = list(dict.fromkeys(map(cells.get_text, rows)))
        table.collector.add(_diagnose_missing_events(table.body.label, cells.heading, texts).with_group(group))

    key_texts = [
        _classify_label(text, event_name, resolver, is_bests=table.schema.is_bests)
        for text, event_name in zip(cells.texts, event_names, strict=True)
    ]
    keys = replace(cells, texts=key_texts)
    if not table.schema.is_log:
        keys = _resolve_hurdles(keys, event_names, groups)
    # A mark in an open event can be a best.
    if not (table.schema.is_log or table.schema.is_bests):
        is_open_event = _find_open_events(cells, event_names, groups)
        if is_open_event.any():
            keys = keys.replace_where(cells, is_open_event)
    return EventLabels(cells, event_names, _deduplicate_texts(keys))


def _parse_labels(cells: DictionaryColumn, resolver: HeaderResolver) -> list[ParsedEventName | None]:
    specs = map(resolver.resolve_heading, cells.texts)
    return [spec.event_name if spec.is_mark else None for spec in specs]


def _encode_event_codes(cells: DictionaryColumn, event_names: list[ParsedEventName | None]) -> IntArray:
    """Return an id for the event of each row, or 0 if its label is not an event."""
    codes = ["", *(event_name.code if event_name else "" for event_name in event_names)]
    ids, _ = arrays.dictionary_encode(arrays.to_string_array(codes))
    return ids[1:][cells.codes]


def _select_event_column(grouped: GroupedTable, resolver: HeaderResolver) -> DictionaryColumn:
    """Return each group's cells from its best column of events.

    That is a mapped one, then the one that names the most events, then the one with the most labels that name a sex.
    """
    body = grouped.table.body
    specs = grouped.table.schema.column_specs
    groups = grouped.groups
    columns = find_role_columns(specs, "event")
    columns = [column for column in columns if len(body.encode_column(column).texts) <= MAX_LABEL_COUNT]
    if not columns:
        raise DiagnosticError(NO_EVENT_ROWS.create(source=body.label, content=""))
    columns = [column for column in columns if specs[column].is_mapped] or columns
    candidates = list(map(body.encode_column, columns))
    if len(candidates) == 1:
        return candidates[0]
    scores = []
    for cells in candidates:
        event_names = _parse_labels(cells, resolver)
        event_ids = _encode_event_codes(cells, event_names)
        has_sex = cells.broadcast_flags([bool(event_name and event_name.table) for event_name in event_names])
        event_counts = groups.count_distinct(event_ids, event_ids > 0)
        scores.append(event_counts * (MAX_LABEL_COUNT + 1) + groups.count_distinct(cells.codes, has_sex))
    best_indices = np.argmax(scores, axis=0)
    selected_cells = candidates[int(best_indices[0])]
    for index in set(best_indices.tolist()) - {int(best_indices[0])}:
        selected_cells = selected_cells.replace_where(candidates[index], (best_indices == index)[groups.ids])
    return selected_cells


def _diagnose_missing_events(source_label: str, heading: str, texts: list[str]) -> Diagnostic:
    content = Phrase(": {heading} holds only {texts:quoted}", heading=heading, texts=ItemList(texts, max_count=4))
    return NO_EVENT_ROWS.create(source=source_label, content=content)


def _classify_label(text: str, event_name: ParsedEventName | None, resolver: HeaderResolver, *, is_bests: bool) -> str:
    """Return the key of a label, as `EventLabels.keys` describes it."""
    if event_name:
        return "" if event_name.best == "personal" and not is_bests else event_name.code
    is_contest_name = parse_contest_sizes(text) and len(text.split()) <= 2
    if is_contest_name or _TOTAL_LABEL.fullmatch(casefold_and_strip_accents(text)):
        return TOTAL_KEY
    return "" if resolver.resolve_heading(text).is_known else text


def _resolve_hurdles(
    keys: DictionaryColumn, event_names: list[ParsedEventName | None], groups: RowGroups
) -> DictionaryColumn:
    """Return `keys` with the distance added to a plain `Hurdles`, in each group that names exactly one distance."""
    if HURDLES not in keys.texts:
        return keys
    codes = replace(keys, texts=[event_name.code if event_name else "" for event_name in event_names])
    has_distance = codes.match(lambda code: code.endswith("mH"))
    is_unambiguous = groups.count_distinct(_encode_event_codes(keys, event_names), has_distance) == 1
    distances = replace(codes, codes=codes.codes[groups.find_last(has_distance)[groups.ids]])
    return keys.replace_where(distances, keys.match(lambda key: key == HURDLES) & is_unambiguous[groups.ids])


def _find_open_events(
    cells: DictionaryColumn, event_names: list[ParsedEventName | None], groups: RowGroups
) -> BoolArray:
    """Return a mask of the rows such as `Women Javelin` in a group that also has `Heptathlon Javelin`."""
    is_event = cells.broadcast_flags(list(map(bool, event_names)))
    has_contest_name = is_event & cells.match(parse_contest_sizes)
    if not has_contest_name.any():
        return has_contest_name
    group_events = RowGroups.from_codes(groups.ids, _encode_event_codes(cells, event_names))
    return is_event & ~has_contest_name & group_events.broadcast_any(has_contest_name)


def _deduplicate_texts(cells: DictionaryColumn) -> DictionaryColumn:
    """Return `cells` with distinct texts, in order of first occurrence."""
    text_ids, texts = arrays.dictionary_encode(arrays.to_string_array(cells.texts))
    codes, used_ids = arrays.dictionary_encode(arrays.to_arrow(text_ids[cells.codes]))
    return replace(cells, codes=codes, texts=arrays.to_string_list(texts.take(used_ids)))
