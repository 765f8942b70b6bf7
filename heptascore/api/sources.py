"""What a public function accepts as a source, and its conversion to what `reading` accepts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from heptascore.api.builtin_tables import ColumnMapping, Records, convert_builtin_table, is_builtin_table
from heptascore.options import ReadOptions
from heptascore.reading import competition_set
from heptascore.reading.loader import read_competitions
from heptascore.reading.sources import RawSource


@dataclass(frozen=True, eq=False, repr=False)
class CompetitionSet:
    """The competitions that `read` returns. Every function accepts it as a source, and `len` gives their number."""

    _competitions: competition_set.CompetitionSet

    @property
    def group_names(self) -> list[str]:
        """The name of each competition, in the order of the source."""
        return list(self._competitions.group_names)

    def __len__(self) -> int:
        return len(self._competitions)

    def __repr__(self) -> str:
        return repr(self._competitions)


type UnreadSource = RawSource | ColumnMapping | Records
type Source = UnreadSource | CompetitionSet
type Sources = Source | Sequence[UnreadSource]


def load_source(
    source: Sources, options: ReadOptions, athlete: str | int | None = None
) -> competition_set.CompetitionSet:
    """Return the competitions of `source`. A `CompetitionSet` keeps each option that `options` does not have.

    With `athlete`, the source may be a log, of which only her entries are returned.
    """
    return read_competitions(to_reader_source(source), options, athlete)


def to_reader_source(source: object) -> Any:
    """Return `source`, or each source in a list, with built-in tables converted and a `CompetitionSet` unwrapped.

    Any other value is returned as it is, for `reading` to open or to reject.
    """
    if isinstance(source, CompetitionSet):
        return source._competitions
    if is_builtin_table(source):
        return convert_builtin_table(source)
    if isinstance(source, list | tuple):
        return [to_reader_source(item) for item in source]
    return source
