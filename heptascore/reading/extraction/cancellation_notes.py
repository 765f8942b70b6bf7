"""Apply the headings, titles and notes that say that an event was cancelled, as if its cells said so."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from heptascore import arrays
from heptascore.arrays import BoolArray, IntArray
from heptascore.reading.annotation.clauses import parse_clauses
from heptascore.reading.annotation.note_scope import find_note_scope
from heptascore.reading.annotation.vocabulary import Cue
from heptascore.reading.classification.classifier import ClassifiedTable
from heptascore.reading.classification.row_kinds import RowKind
from heptascore.reading.dictionary_column import match_any_column
from heptascore.reading.extraction.raw_results import EventColumns, RawResults
from heptascore.reading.grouping.groups import GroupedTable
from heptascore.rules.cancellation import build_prefilter_pattern, split_at_cancellation
from heptascore.rules.categories import find_sex_in_text, has_level_name
from heptascore.rules.contests import Contest
from heptascore.rules.event_aliases import OUTDOOR_HURDLES, OUTDOOR_HURDLES_CODES, parse_event_name
from heptascore.rules.mark_parser import parse_status
from heptascore.rules.marks import Status
from heptascore.text import normalize_key

_NO_RESULT_STATUSES = (Status.EMPTY, Status.DNS, Status.CANCELLED)
_SENTENCE_SEPARATOR = re.compile(r";|(?<=\w{2})[.!] ")
_HEADING_CONFLICT_REASON = "is under a heading that says cancelled. Delete the result, or correct the heading"


def apply_cancellation_notes(results: RawResults, grouped: GroupedTable, contest: Contest | None) -> RawResults:
    """Return `results` with `cancelled` in the cells of each such event, in the groups that have no result in it."""
    events = dict(results.events)
    unlisted_cancellations: dict[str, BoolArray] = {}
    for code, columns in results.events.items():
        if split_at_cancellation(columns.heading):
            has_result = find_results(columns)
            errors = columns.attempts[0].marks.build_errors(results.names, has_result, _HEADING_CONFLICT_REASON)
            results.collector.add_cell_errors(errors)
            columns = replace(columns, is_invalid=columns.is_invalid | has_result)
            events[code] = _cancel_event(results, columns, np.ones(len(results.groups), bool))
    for text, is_in_scope in _iter_cancellation_notes(grouped, contest):
        for sentence in _SENTENCE_SEPARATOR.split(text):
            for code in _find_cancelled_codes(sentence, contest):
                key = OUTDOOR_HURDLES if code in OUTDOOR_HURDLES_CODES and code not in events else code
                is_cancelled = is_in_scope & _find_named_groups(grouped, sentence)
                if key in events:
                    events[key] = _cancel_event(results, events[key], is_cancelled)
                else:
                    unlisted_cancellations[key] = is_cancelled | unlisted_cancellations.get(key, False)
    return replace(results, events=events, unlisted_cancellations=unlisted_cancellations)


def find_results(columns: EventColumns) -> BoolArray:
    """Return a mask of the athletes who have a mark, or a status that shows that the event was held."""
    cells = [attempt.marks for attempt in columns.attempts]
    return match_any_column(cells, lambda text: parse_status(text) not in _NO_RESULT_STATUSES, len(columns.is_listed))


def _iter_cancellation_notes(grouped: GroupedTable, contest: Contest | None) -> Iterator[tuple[str, BoolArray]]:
    """Yield each text that has a word for a cancellation, with a mask of the groups in its section."""
    table = grouped.table
    groups = grouped.groups
    for text in filter(split_at_cancellation, table.body.notes):
        yield text, np.ones(groups.group_count, bool)
    for line in table.title_lines:
        if split_at_cancellation(line.text):
            yield line.text, np.array([line.text in context.title for context in grouped.contexts])
    rows = _find_note_rows(table, contest)
    for row, cells in zip(rows.tolist(), table.body.read_rows(rows), strict=True):
        text = ", ".join(dict.fromkeys(filter(None, cells)))
        if split_at_cancellation(text):
            yield text, groups.has_any(table.section_ids == table.section_ids[row])


def _find_note_rows(table: ClassifiedTable, contest: Contest | None) -> IntArray:
    """Return the indices of the rows that are no results and may have a word for a cancellation."""
    is_note = ~table.has_marks
    if table.schema.is_long:
        # A row with an athlete and an event is an entry, even without a mark.
        event_cells = map(table.body.encode_column, table.schema.get_role_columns("event"))
        is_note &= ~match_any_column(event_cells, partial(_is_event_name, contest), len(table))
        is_note |= arrays.is_blank(table.names)
    rows = np.flatnonzero(is_note & (table.row_kinds != RowKind.EMPTY))
    if not len(rows):
        return rows
    body = table.body.take(rows)
    texts = arrays.join_strings(*map(body.get_text_column, range(len(body.columns))), separator=", ")
    return rows[arrays.match_regex(texts, build_prefilter_pattern())]


def _is_event_name(contest: Contest | None, text: str) -> bool:
    return parse_event_name(text, contest) is not None


def _find_cancelled_codes(sentence: str, contest: Contest | None) -> list[str]:
    """Return the events that `sentence` cancels: those before the word, or else those alone after it."""
    parts = split_at_cancellation(sentence)
    if parts is None:
        return []
    leading_clauses = parse_clauses(parts[0], contest)
    trailing_clauses = parse_clauses(parts[1], contest)
    cues = {cue for clause in leading_clauses[-1:] for cue in clause.cues}
    is_uncertain = any(Cue.UNCERTAINTY in clause.cues for clause in (*leading_clauses, *trailing_clauses))
    if is_uncertain or cues & {Cue.NEGATION, Cue.IRRELEVANT, Cue.PAST}:
        return []
    codes = []
    for index, clause in enumerate(reversed(leading_clauses)):
        if index and clause.other_words:
            break
        codes += clause.event_codes
    return codes or [code for clause in trailing_clauses if not clause.other_words for code in clause.event_codes]


def _find_named_groups(grouped: GroupedTable, sentence: str) -> BoolArray:
    """Return for each group whether it has the meet, the year, every level and the sex that `sentence` names."""
    is_in_scope = grouped.groups.has_any(find_note_scope(grouped.table, sentence).is_in_scope)
    levels = [normalize_key(word) for word in sentence.split() if has_level_name(word)]
    sex = find_sex_in_text(sentence)
    if not levels and not sex:
        return is_in_scope
    is_named = []
    for name, context in zip(grouped.group_names, grouped.contexts, strict=True):
        label = name or f"{grouped.table.body.name} {context.title}"
        has_levels = all(level in normalize_key(label) for level in levels)
        is_named.append(has_levels and (not sex or find_sex_in_text(label) in (None, sex)))
    return is_in_scope & np.array(is_named, bool)


def _cancel_event(results: RawResults, columns: EventColumns, is_in_scope: BoolArray) -> EventColumns:
    groups = results.group_index
    is_cancelled = is_in_scope & ~groups.has_any(find_results(columns))
    # In a long table, the note may be the only row of its event.
    if columns.is_listed.any():
        is_cancelled &= groups.has_any(columns.is_listed)
    mask = groups.broadcast(is_cancelled)
    first_attempt, *other_attempts = columns.attempts
    first_attempt = first_attempt._replace(marks=first_attempt.marks.fill_where("cancelled", mask))
    return replace(columns, attempts=[first_attempt, *other_attempts], is_listed=columns.is_listed | mask)
