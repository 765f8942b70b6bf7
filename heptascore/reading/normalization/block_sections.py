"""Convert the blocks of a source's tables to the sections of a join."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace

from heptascore.reading.headers import DETAILS, ColumnSpec, HeaderResolver
from heptascore.reading.joining.sections import Entry, Section
from heptascore.reading.joining.titles import ENTRY_LIST_LABEL, PART_LABEL, parse_categories, remove_part_label
from heptascore.reading.labels import has_statement, is_reference_label
from heptascore.reading.normalization.block_columns import MIN_EVENT_POINTS, NAME_ROLES, BlockColumns
from heptascore.reading.normalization.table_blocks import Block, find_event_in_heading
from heptascore.rules.event_aliases import ParsedEventName
from heptascore.text import normalize_key

_ATHLETE_ROLES = (*DETAILS, "born", "guest", "scoring", "person")
_RUNNING_HEADING = re.compile(
    r"(?i)\b(?:after|nach|apr[eè]s|tras)\b(?: event)?(?: (?P<count>\d\d?)(?![\dm]))?"
    r"|\b(?:day (?:1|one)|first day|intermediate|running|zwischen\w+)\b"
)
_FINAL_HEADING = re.compile(r"(?i)\bfinal (?:standings?|results?)|\bafter (?:day (?:2|two)|the last)")


@dataclass
class SectionBuilder:
    """Builds the sections of one source, in which the columns that mean the same have one heading."""

    resolver: HeaderResolver
    headings: dict[Hashable, str] = field(default_factory=dict)

    def build_section(self, block: Block) -> Section:
        """Return the section for `block`. One with neither events nor totals is a list of entries."""
        columns = BlockColumns(block)
        event_name, name = self._find_event(block)
        section = Section(name, 0, parse_categories(block.headings), (), [])
        is_entry_list = bool(ENTRY_LIST_LABEL.search(name)) or any(map(is_reference_label, block.headings[-1:]))
        total_column = columns.find_total_column(is_below_event=event_name is not None)
        if block.event_codes:
            section = self._read_wide_block(columns, section)
        elif is_entry_list or (event_name and event_name.best == "personal"):
            section = self._read_entry_list(columns, section)
        elif event_name and columns.has_event_marks(event_name) and total_column != columns.roles.get("mark", -1):
            section = self._read_event_block(columns, section, event_name)
        elif total_column is not None:
            section = self._read_totals_block(columns, section, total_column, is_below_event=event_name is not None)
        else:
            section = replace(self._read_entry_list(columns, section), has_unread_marks=bool(columns.decimal_columns))
        if section.event_codes and any(map(PART_LABEL.search, block.headings)):
            heading_keys = (normalize_key(remove_part_label(text)) for text in block.headings)
            section = replace(section, part_key=(section.event_codes, tuple(filter(None, heading_keys))))
        return section

    def _find_event(self, block: Block) -> tuple[ParsedEventName | None, str]:
        """Return the event that the nearest heading names, and that heading with those after it."""
        for index in reversed(range(len(block.headings))):
            if event_name := find_event_in_heading(block.headings[index], self.resolver)[0]:
                return event_name, ", ".join(block.headings[index:])
        return None, "".join(block.headings[-1:]) or block.table.body.name or "the table"

    def _get_event_heading(self, event_name: ParsedEventName, original: str = "") -> str:
        if not original or self.resolver.resolve_heading(original).event_name != event_name:
            aspect = "" if event_name.aspect == "mark" else event_name.aspect
            best = "PB" if event_name.best == "personal" else event_name.best
            parts = [event_name.hurdles_code or event_name.code, str(event_name.attempt or ""), best, aspect]
            original = " ".join(filter(None, parts))
        return self.headings.setdefault(event_name._replace(table=None), original)

    def _get_heading(self, block: Block, column: int) -> str:
        spec = block.column_specs[column]
        heading = block.header[column] or f"column {column + 1}"
        if spec.event_name:
            return self._get_event_heading(spec.event_name, heading)
        return self.headings.setdefault((spec.role, spec.rank) if spec.role else normalize_key(heading), heading)

    def _read_athletes(
        self, columns: BlockColumns, other_columns: Sequence[int], *, is_entry_list: bool = False
    ) -> list[Entry]:
        """Return an entry for each row, with the athlete's details and `other_columns`."""
        block = columns.block
        copied_columns = [*(columns.roles[role] for role in _ATHLETE_ROLES if role in columns.roles), *other_columns]
        headings = {column: self._get_heading(block, column) for column in copied_columns}
        return [
            Entry(
                row_number,
                columns.get_name(cells),
                columns.get_bib(cells, is_entry_list=is_entry_list),
                columns.get_cell(cells, "club") or columns.get_cell(cells, "country"),
                cells={heading: cells[column] for column, heading in headings.items()},
            )
            for row_number, cells in zip(columns.row_numbers, columns.rows, strict=True)
        ]

    def _read_entry_list(self, columns: BlockColumns, section: Section) -> Section:
        note_columns, _ = columns.split_text_columns()
        entries = self._read_athletes(columns, [], is_entry_list=True)
        for entry, cells in zip(entries, columns.rows, strict=True):
            entry.cells["entry notes"] = columns.get_notes(cells, note_columns)
        return replace(section, entries=entries)

    def _read_wide_block(self, columns: BlockColumns, section: Section) -> Section:
        block = columns.block
        specs = block.column_specs
        standing_columns = {"place": columns.roles.get("place"), "total": columns.find_total_column()}
        if len(block.event_codes) == 1:
            # A single event's place is not the athlete's, and its `Points` are not her total.
            standing_columns = {}
        copied_columns = [
            column
            for column, spec in enumerate(specs)
            if (spec.event_name.code in block.event_codes if spec.event_name else _is_copied(spec))
            and column not in columns.name_columns
        ]
        mark_columns = {
            column: event_name.code
            for column in copied_columns
            if (event_name := specs[column].event_name)
            and event_name.aspect == "mark"
            and not event_name.attempt
            and not event_name.best
        }
        entries = self._read_athletes(columns, copied_columns)
        for entry, cells in zip(entries, columns.rows, strict=True):
            entry.marks = {code: cells[column] for column, code in mark_columns.items()}
            entry.cells["label"] = block.status_label
            entry.standing_cells = {
                key: cells[column] for key, column in standing_columns.items() if column is not None
            }
        return replace(section, event_codes=block.event_codes, entries=entries)

    def _read_event_block(self, columns: BlockColumns, section: Section, event_name: ParsedEventName) -> Section:
        event_name = ParsedEventName(event_name.code, hurdles_code=event_name.hurdles_code)
        points = columns.parse_integers(columns.roles.get("points"))
        has_points = max(points, default=0) >= MIN_EVENT_POINTS
        names_by_column = {}
        if has_points:
            names_by_column[columns.roles["points"]] = event_name._replace(aspect="points")
        if "wind" in columns.roles:
            names_by_column[columns.roles["wind"]] = event_name._replace(aspect="wind")
        if not (has_points and "mark" in columns.roles):
            for number, column in enumerate(columns.find_attempt_columns(event_name), 1):
                names_by_column[column] = event_name._replace(attempt=number)
        mark_heading = self._get_event_heading(event_name)
        status_heading = self._get_event_heading(event_name._replace(aspect="status"))
        headings = {column: self._get_event_heading(each) for column, each in names_by_column.items()}
        note_columns, other_columns = columns.split_text_columns()
        heading_note = self._find_heading_note(section.name)

        entries = []
        for entry, cells in zip(self._read_athletes(columns, other_columns), columns.rows, strict=True):
            mark = columns.get_mark(cells, event_name)
            if entry.name or entry.bib or mark:
                entry.marks = {event_name.code: mark}
                entry.cells[mark_heading] = mark
                entry.cells |= {heading: cells[column] for column, heading in headings.items()}
                entry.cells[status_heading] = columns.get_event_status(cells, note_columns, heading_note)
                entries.append(entry)
        event_codes = (event_name.code,) if entries else ()
        return replace(section, event_codes=event_codes, entries=entries, has_points=has_points)

    def _find_heading_note(self, heading: str) -> str:
        """Return what `heading` states beside its event and its class, such as `hand timed`, or ""."""
        if not has_statement(heading):
            return ""
        words = remove_part_label(find_event_in_heading(heading, self.resolver)[1]).split()
        return " ".join(word for word in words if not parse_categories([word]))

    def _read_totals_block(
        self, columns: BlockColumns, section: Section, total_column: int, *, is_below_event: bool
    ) -> Section:
        note_columns, other_columns = columns.split_text_columns()
        entries = self._read_athletes(columns, other_columns)
        for entry, cells in zip(entries, columns.rows, strict=True):
            entry.standing_cells = {
                "place": columns.get_cell(cells, "place"),
                "total": cells[total_column],
                "remarks": columns.get_notes(cells, note_columns),
            }

        counted_event_count = 0 if is_below_event else None
        if match := _RUNNING_HEADING.search(section.name):
            counted_event_count = int(match["count"] or 0)
        if _FINAL_HEADING.search(section.name):
            counted_event_count = None
        return replace(section, entries=entries, counted_event_count=counted_event_count)


def _is_copied(spec: ColumnSpec) -> bool:
    return spec.role not in (*NAME_ROLES, "place", "total", "points", "mark")
