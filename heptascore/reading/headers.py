"""Resolve headings to events and roles."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from heptascore.diagnostics.diagnostic import DiagnosticType, Severity
from heptascore.diagnostics.errors import DiagnosticError
from heptascore.diagnostics.phrases import ItemList
from heptascore.options import ScoringOptions, get_contest_choices, parse_key_value_pairs
from heptascore.reading.raw_table import RawTable
from heptascore.rules.cancellation import split_at_cancellation
from heptascore.rules.contests import Contest, load_contest, merge_contests
from heptascore.rules.event_aliases import ParsedEventName, parse_attempt_number, parse_event_name
from heptascore.text import casefold_and_strip_accents, normalize_key

# The number of leading rows in which a header is searched for, and from which a column's content is inferred.
SEARCH_ROWS = 100
DECIMAL = re.compile(r"\d+(?:[.,:]\d+)*[.,:]\d\d?")
# The roles whose columns are copied to the results.
DETAILS = ("country", "club", "bib", "age", "age_group", "sex", "meet", "date")
_MAPPED_RANK = -1
# pandas numbers repeated headings, as in `Pts.1`.
_DUPLICATE_SUFFIX = re.compile(r"[._:] ?\d{1,2}$")

UNKNOWN_MAP_HEADING = DiagnosticType(
    "unknown_map_heading",
    Severity.FATAL,
    "{option.map} names {heading:quoted}, which {source} does not have. It has {headings:quoted}.",
)
UNKNOWN_MAP_TARGET = DiagnosticType(
    "unknown_map_target",
    Severity.FATAL,
    "{option.map} does not accept the name {name:quoted}.",
    hint="Name an event, such as HJ, or one of athlete, total, place, country, club, bib, age, born, sex, meet, date, "
    "guest, event, mark, status, wind and ignore.",
)
AMBIGUOUS_COLUMN_NAME = DiagnosticType(
    "ambiguous_column_name",
    Severity.FATAL,
    "{source} has {column_count} columns called {name:quoted}.",
    hint="Rename all but one.",
)
UNKNOWN_COLUMN_NAME = DiagnosticType(
    "unknown_column_name", Severity.FATAL, "{source} has no column {name:quoted}. It has {headings:quoted}."
)


@cache
def load_header_data() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


@cache
def load_keywords(list_name: str) -> frozenset[str]:
    """Return one of the top-level word lists of headers.toml."""
    return frozenset(load_header_data()[list_name])


@cache
def _load_role_keywords() -> dict[str, tuple[str, int]]:
    """Return the role and the rank of each keyword."""
    roles = load_header_data()["roles"]
    return {keyword: (role, rank) for role, keywords in roles.items() for rank, keyword in enumerate(keywords)}


def get_heading_role(heading: str) -> str | None:
    """Return the built-in role that `heading` names."""
    role, _ = _load_role_keywords().get(normalize_key(heading), (None, 0))
    return role


def split_heading_words(heading: str) -> set[str]:
    """Return the lower-case words of `heading`, which may be in camel case."""
    spaced_heading = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)
    return set(re.findall(r"[a-z]+", casefold_and_strip_accents(spaced_heading).replace("%", " percent")))


@dataclass(frozen=True)
class ColumnSpec:
    """What a column holds: an aspect of an event (`event_name`), a `role` such as "athlete", or neither.

    Among columns of one role, the lowest `rank` has priority. The rank of an "attempt" is its number.
    """

    event_name: ParsedEventName | None = None
    role: str | None = None
    rank: int = 0

    @property
    def is_mark(self) -> bool:
        return self.event_name is not None and self.event_name.aspect == "mark"

    @property
    def is_known(self) -> bool:
        return bool(self.event_name or self.role)

    @property
    def is_mapped(self) -> bool:
        """Whether the `map` option defines the column."""
        return self.rank == _MAPPED_RANK


def find_mark_columns(specs: Sequence[ColumnSpec]) -> dict[int, ParsedEventName]:
    """Return the event of each column of marks, by column index."""
    return {column: spec.event_name for column, spec in enumerate(specs) if spec.event_name and spec.is_mark}


def find_role_columns(specs: Sequence[ColumnSpec], *roles: str | None) -> list[int]:
    """Return the indices of the columns that have one of `roles`. None selects the unknown columns."""
    return [column for column, spec in enumerate(specs) if spec.role in roles and not spec.event_name]


def assign_roles(specs: Sequence[ColumnSpec]) -> dict[str, int]:
    """Return the index of the column with the lowest rank for each role.

    The first column wins a tie, except for "total", where the earlier columns are running totals.
    """
    roles: dict[str, int] = {}
    for column, spec in enumerate(specs):
        if spec.role is None:
            continue
        best_rank = specs[roles.setdefault(spec.role, column)].rank
        if spec.rank < best_rank or (spec.rank == best_rank and spec.role == "total"):
            roles[spec.role] = column
    return roles


class HeaderResolver:
    """Resolves headings by the `map` option, then by the event names of `contests`, then by the built-in names."""

    def __init__(self, options: ScoringOptions, contests: Sequence[Contest] = ()) -> None:
        self.contests = contests  # those that the user named
        self.contest = merge_contests(contests)
        self._is_masters = options.get("masters", False)
        pairs = parse_key_value_pairs("map", "HEADER=NAME", options.get("map"))
        self._mapping = {normalize_key(heading): name for heading, name in pairs}
        self._specs_by_text: dict[str, ColumnSpec] = {}

    def apply_mapping(self, text: str) -> str:
        return self._mapping.get(normalize_key(text), text)

    def resolve_heading(self, text: str) -> ColumnSpec:
        """Return what a column with the heading `text` holds. The result is cached."""
        if text not in self._specs_by_text:
            self._specs_by_text[text] = self._parse_heading(text)
        return self._specs_by_text[text]

    def _parse_heading(self, text: str) -> ColumnSpec:
        name = self.apply_mapping(text)
        is_mapped = normalize_key(text) in self._mapping
        # As in `800m (cancelled)`.
        if parts := split_at_cancellation(name):
            name = parts[0].strip(" ([-–:,") if parse_event_name(parts[0], self.contest) else name
        if event_name := parse_event_name(name, self.contest, masters=self._is_masters):
            return ColumnSpec(event_name, rank=_MAPPED_RANK if is_mapped else 0)
        if (attempt_number := parse_attempt_number(name)) is not None:
            return ColumnSpec(role="attempt", rank=attempt_number)
        role, rank = _load_role_keywords().get(normalize_key(_DUPLICATE_SUFFIX.sub("", name)), (None, 0))
        return ColumnSpec(role=role, rank=_MAPPED_RANK if is_mapped else rank)

    def resolve_header(self, header: Sequence[str]) -> list[ColumnSpec]:
        """Return a spec for each heading. The `map` option can also name a column by number, as `column 5`."""
        specs = []
        for number, heading in enumerate(header, 1):
            numbered_heading = f"column {number}"
            is_mapped_by_number = normalize_key(numbered_heading) in self._mapping
            specs.append(self.resolve_heading(numbered_heading if is_mapped_by_number else heading))
        return specs

    def validate_mapping(self, table: RawTable, event_labels: Sequence[str] = ()) -> None:
        """Raise `DiagnosticError` if an entry of the `map` option matches no heading or label, or has no effect."""
        texts = [*(table.header or ()), *table.joined_headings, *event_labels]
        keys = {normalize_key(text) for text in texts}
        keys |= {f"column{column + 1}" for column in range(len(table.columns))}
        for heading, name in self._mapping.items():
            if heading not in keys:
                headings = ItemList(list(filter(None, texts)), max_count=20)
                raise DiagnosticError(
                    UNKNOWN_MAP_HEADING.create(source=table.label, heading=heading, headings=headings)
                )
            if not self.resolve_heading(heading).is_known:
                raise DiagnosticError(UNKNOWN_MAP_TARGET.create(name=name))

    def score_header_row(self, row: Sequence[str]) -> int:
        """Return the number of known headings in `row`, or 0 if it cannot be a competition's header."""
        if any(DECIMAL.fullmatch(cell.rstrip("ms ")) and not re.fullmatch(r"\d{2,4}\.0", cell) for cell in row):
            return 0
        # Numbers such as 100 and 400 name events only if the row also has a known word.
        if not any(self.resolve_heading(cell).is_known for cell in row if cell.strip("0123456789+-.,")):
            return 0
        specs = [self.resolve_heading(cell) for cell in row if cell]
        event_count = sum(spec.is_mark for spec in specs)
        roles = {spec.role for spec in specs}
        has_names = bool(roles & {"athlete", "last_name"})
        if event_count > 1 or (event_count and has_names) or {"event", "mark"} <= roles:
            return sum(spec.is_known for spec in specs)
        return 0


def create_header_resolver(options: ScoringOptions, contest: Contest | None = None) -> HeaderResolver:
    contests = [contest] if contest else list(dict.fromkeys(map(load_contest, get_contest_choices(options))))
    return HeaderResolver(options, contests)


def find_column(table: RawTable, name: str) -> int:
    """Return the index of the column that an option calls `name`. An exact match has priority."""
    headings = [table.get_heading(column) for column in range(len(table.columns))]
    for to_key in (str, normalize_key):
        matches = [column for column, heading in enumerate(headings) if to_key(heading) == to_key(name)]
        if len(matches) == 1:
            return matches[0]
    if matches:
        raise DiagnosticError(AMBIGUOUS_COLUMN_NAME.create(source=table.label, column_count=len(matches), name=name))
    choices = ItemList(headings, max_count=30)
    raise DiagnosticError(UNKNOWN_COLUMN_NAME.create(source=table.label, name=name, headings=choices))
