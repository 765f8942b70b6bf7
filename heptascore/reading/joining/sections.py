"""The input of a join: lists of athletes, each with the results of some events or with totals."""

import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from heptascore.competition.names import normalize_name_order
from heptascore.reading.joining.titles import Categories
from heptascore.reading.recorded_figures import parse_integer
from heptascore.text import casefold_and_strip_accents

# A printout truncates names to the width of their column, which is never narrower than this.
MIN_TRUNCATED_NAME_LENGTH = 14


@dataclass(slots=True)
class Entry:
    """One athlete's row in a section."""

    row_number: int
    name: str
    bib: str = ""
    club: str = ""  # or country
    marks: Mapping[str, str] = field(default_factory=dict)  # by event code
    cells: dict[str, str] = field(default_factory=dict)  # by heading in the joined table
    standing_cells: Mapping[str, str] = field(default_factory=dict)  # they count only in a final list
    short_key: str = field(init=False)  # the same whether the name is truncated or not
    full_key: str = field(init=False)  # the same in any order of the name's words

    def __post_init__(self) -> None:
        self.short_key = normalize_name(self.name[:MIN_TRUNCATED_NAME_LENGTH]) or self.bib
        self.full_key = normalize_name(self.name) or self.bib

    @property
    def total(self) -> str:
        return self.standing_cells.get("total", "")

    @property
    def keys(self) -> tuple[str, str]:
        return self.short_key, self.full_key


@dataclass(frozen=True, eq=False)
class Section:
    """The results of one event or one day; or, without `event_codes`, a list of totals."""

    name: str  # for messages
    index: int  # its position in the file
    categories: Categories
    event_codes: tuple[str, ...]
    entries: Sequence[Entry]
    has_points: bool = False
    has_unread_marks: bool = False  # their event or their column is not known
    part_key: Hashable | None = None  # the same for the heats or pools of one event
    counted_event_count: int | None = None  # for running standings; 0 if their title has no number

    @property
    def names_contest(self) -> bool:
        return "contest" in self.categories

    @property
    def has_results(self) -> bool:
        return bool(self.event_codes or self.max_total)

    @cached_property
    def max_total(self) -> float:
        return max((parse_integer(text) or 0 for text in {entry.total for entry in self.entries}), default=0)

    @cached_property
    def mark_digits(self) -> dict[tuple[str, str], str]:
        """The significant digits of each numeric mark, by athlete key and event code."""
        return {
            (entry.full_key, code): digits
            for entry in self.entries
            for code, text in entry.marks.items()
            if (digits := get_significant_digits(text))
        }


@lru_cache(maxsize=1 << 16)
def normalize_name(name: str) -> str:
    """Return the words of `name` in sorted order, without case, accents or remarks in brackets."""
    return normalize_name_order(casefold_and_strip_accents(re.sub(r"\(.*?\)|\[.*?\]", " ", name)))


def select_fullest_name(spellings: Sequence[str]) -> str:
    """Return the spelling that is not truncated, has any remark, and has the fewest capitals."""
    return max(
        dict.fromkeys(spellings), key=lambda name: (len(re.sub(r"[\s,.]", "", name)), sum(map(str.islower, name)))
    )


@lru_cache(maxsize=1 << 16)
def get_significant_digits(mark_text: str) -> str:
    """Return a key that is the same for `1.80m`, `1,8` and `180`, and empty for a status."""
    match = re.match(r"[\d:.,]*", mark_text)
    return re.sub(r"\D", "", match[0] if match else "").strip("0")
