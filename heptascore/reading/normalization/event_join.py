"""Choose the tables that hold one competition's single events or days, and replace them by their join."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import combinations

from heptascore.diagnostics.diagnostic import DiagnosticType, Severity
from heptascore.diagnostics.errors import DiagnosticError
from heptascore.reading.headers import HeaderResolver, find_mark_columns
from heptascore.reading.joining.entry_lists import apply_entry_lists
from heptascore.reading.joining.section_groups import group_sections
from heptascore.reading.joining.sections import Section
from heptascore.reading.normalization.block_sections import SectionBuilder
from heptascore.reading.normalization.joined_table import build_joined_table
from heptascore.reading.normalization.normalized_table import JoinOutcome, NormalizedTable
from heptascore.reading.normalization.table_blocks import Block, split_into_blocks
from heptascore.rules.contest_matching import are_first_events, is_whole_contest
from heptascore.rules.contests import load_built_in_contests

# The same athletes in this many events are a combined event, whatever the titles say.
_MIN_UNTITLED_EVENT_COUNT = 4

UNREAD_MARKS = DiagnosticType(
    "unread_marks",
    Severity.FATAL,
    "{source}: {name:quoted} has marks for the athletes of this competition, but its event or its column of marks "
    "was not recognised.",
    hint="Name the event in its title, and give the column of marks the heading Result. "
    "If the marks are not results, change the title to Entries.",
)

type _Group = dict[Section, Block]  # the sections of one competition or open event, in file order
type _MarkDigits = dict[tuple[str, str], str]


class _SectionReader:
    """Converts tables to sections, and caches the result."""

    def __init__(self, resolver: HeaderResolver) -> None:
        self._resolver = resolver
        self._builder = SectionBuilder(resolver)
        self._sections_by_table: dict[NormalizedTable, _Group] = {}

    def read_sections(self, table: NormalizedTable) -> _Group:
        if table not in self._sections_by_table:
            blocks = split_into_blocks(table, self._resolver)
            self._sections_by_table[table] = {self._builder.build_section(block): block for block in blocks}
        return self._sections_by_table[table]

    def read_groups(self, tables: Iterable[NormalizedTable]) -> list[_Group]:
        """Return the groups of sections in `tables` that have an event."""
        pairs = [pair for table in tables for pair in self.read_sections(table).items()]
        sections = [replace(section, index=index) for index, (section, _) in enumerate(pairs)]
        groups = group_sections(apply_entry_lists(sections))
        return [
            {section: pairs[section.index][1] for section in group}
            for group in groups
            if any(section.event_codes for section in group)
        ]


def join_event_tables(tables: Sequence[NormalizedTable], resolver: HeaderResolver) -> JoinOutcome:
    """Return the competitions in `tables`, which are in file order. A table of a whole competition is unchanged."""
    reader = _SectionReader(resolver)
    day_tables = _find_day_tables(tables, reader)
    groups = reader.read_groups(table for table in tables if table.is_list or table in day_tables)
    # A table with several blocks is replaced as a whole, if any of them is joined.
    replaced_tables = {block.table for group in groups if _has_multiple_parts(group) for block in group.values()}
    replaced_tables.update(table for table in tables if table.is_list)
    groups = [group for group in groups if all(block.table in replaced_tables for block in group.values())]
    whole_tables = [table for table in tables if table not in replaced_tables]
    has_competition = bool(whole_tables) or any(map(_has_multiple_parts, groups))

    outcome = JoinOutcome([])
    joined_tables = defaultdict[NormalizedTable, list[NormalizedTable]](list)
    for group in groups:
        marks = _collect_marks(group)
        copies = [table for table in whole_tables if _has_same_marks(marks, table, reader)]
        copied_marks = _collect_marks(section for table in copies for section in reader.read_sections(table))
        if copies and {code for _, code in marks} <= {code for _, code in copied_marks}:
            continue
        if not _is_combined_event(group, is_only_candidate=not has_competition):
            outcome.open_event_names += [section.name for section in group if section.mark_digits]
            continue
        if {key for key, _ in copied_marks} <= {key for key, _ in marks}:
            # These are standings from before the last events.
            replaced_tables.update(copies)
        _reject_unread_marks(group, (table for table in tables if table.is_list), reader)
        source_tables = [block.table for block in group.values()]
        joined_tables[source_tables[0]].append(build_joined_table(group, resolver))
        outcome.used_labels.update(table.body.label for table in source_tables)
    for table in tables:
        outcome.tables += joined_tables[table] if table in replaced_tables else [table]
    return outcome


def _find_day_tables(tables: Sequence[NormalizedTable], reader: _SectionReader) -> set[NormalizedTable]:
    """Return the tables that have only some events of a contest, where another table has only different events."""
    event_sets = {}
    for table in tables:
        if table.is_list:
            code_lists = {section.event_codes for section in reader.read_sections(table)}
        else:
            codes = tuple(
                each.code for each in find_mark_columns(table.column_specs).values() if each.best != "personal"
            )
            code_lists = set(table.event_codes_by_row.values()) or {codes}
        event_sets[table] = {frozenset(codes) for codes in code_lists if codes}
    partial_sets = [codes for codes in set().union(*event_sets.values()) if not is_whole_contest(codes)]
    disjoint_sets = {codes for pair in combinations(partial_sets, 2) if pair[0].isdisjoint(pair[1]) for codes in pair}
    return {table for table in tables if event_sets[table] & disjoint_sets and not table.is_export}


def _reject_unread_marks(group: _Group, lists: Iterable[NormalizedTable], reader: _SectionReader) -> None:
    """Raise `DiagnosticError` if `group` lacks events, and its athletes have marks in a list that is not understood."""
    if is_whole_contest({code for section in group for code in section.event_codes}):
        return
    keys = {entry.full_key for section in group for entry in section.entries}
    for table in lists:
        for section in reader.read_sections(table):
            if section.has_unread_marks and 2 * sum(each.full_key in keys for each in section.entries) > len(keys):
                raise DiagnosticError(UNREAD_MARKS.create(source=table.body.label, name=section.name))


def _has_multiple_parts(group: _Group) -> bool:
    return len({section.event_codes for section in group if section.event_codes}) > 1


def _collect_marks(sections: Iterable[Section]) -> _MarkDigits:
    return {key: digits for section in sections for key, digits in section.mark_digits.items()}


def _has_same_marks(marks: _MarkDigits, table: NormalizedTable, reader: _SectionReader) -> bool:
    if not find_mark_columns(table.column_specs):
        return False
    table_marks = _collect_marks(reader.read_sections(table))
    shared_count = sum(table_marks.get(key) == digits for key, digits in marks.items())
    return 2 * shared_count > min(len(marks), len(table_marks))


def _is_combined_event(group: _Group, *, is_only_candidate: bool) -> bool:
    codes = {code for section in group for code in section.event_codes}
    has_points = any(section.has_points for section in group)
    if has_points or len(codes) >= _MIN_UNTITLED_EVENT_COUNT or not all(each.table.is_list for each in group.values()):
        return True
    if len(codes) == 1 and not is_only_candidate:
        return False
    if any(section.names_contest or not section.event_codes for section in group):
        return True
    return _starts_contest(codes) and not any(block.table.body.is_from_web_page for block in group.values())


def _starts_contest(codes: set[str]) -> bool:
    return any(are_first_events(codes, contest) for contest in load_built_in_contests())
