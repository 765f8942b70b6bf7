"""The competitions of one or more sources."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from heptascore.arrays import IntArray
from heptascore.competition.names import find_matching_indices, find_row
from heptascore.competition.stages import parse_what_if
from heptascore.context import format_option
from heptascore.diagnostics.diagnostic import Diagnostic
from heptascore.errors import HeptascoreError
from heptascore.options import ReadOptions, to_value_list
from heptascore.reading.loaded_competitions import LoadedCompetitions
from heptascore.reading.skipped_groups import describe_skipped_groups
from heptascore.reading.sources import SourceDocument
from heptascore.text import format_count, format_list, quote_text, replace_control_characters

_MAX_LISTED_CHOICES = 30


@dataclass(frozen=True, eq=False, repr=False)
class CompetitionSet:
    """Every group of the sources that were read. A group's id is its index in `group_names`."""

    documents: list[SourceDocument]
    options: ReadOptions
    group_names: list[str]  # in the order of the files
    batches: list[LoadedCompetitions]
    batch_group_ids: list[IntArray]  # the ids of each batch's groups
    skipped_groups: dict[str, Diagnostic]  # by name: why a group could not be read
    other_input_paths: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.group_names)

    def __repr__(self) -> str:
        athletes = format_count(sum(len(batch.competition) for batch in self.batches), "athlete")
        if len(self) == 1:
            competition = self.batches[0].competition
            return f"<{competition.source_label}: {competition.contest.name}, {athletes}>"
        return f"<{self.label}: {format_count(len(self), 'group')}, {athletes}>"

    @property
    def is_single(self) -> bool:
        return len(self) == 1 and not self.skipped_groups

    @property
    def label(self) -> str:
        """What messages call the sources. It may hold paths."""
        return format_list(document.name or "the table" for document in self.documents)

    @cached_property
    def input_paths(self) -> tuple[str, ...]:
        paths = [path for document in self.documents for path in document.input_paths]
        paths += [path for batch in self.batches for path in batch.input_paths]
        return (*dict.fromkeys(paths), *self.other_input_paths)

    @property
    def diagnostics(self) -> list[Diagnostic]:
        """The notices about skipped groups."""
        return describe_skipped_groups(self.skipped_groups)

    def get_group(self, group_id: int) -> LoadedCompetitions:
        """Return one group, as if it had been read alone, with only the what-ifs of its own athletes."""
        batch_index, id_in_batch = self._batch_locations[group_id]
        options = self.options.copy()
        if what_ifs := to_value_list(options.get("what_if")):
            options["what_if"] = [
                text for text in what_ifs if self.find_athlete_group(parse_what_if(text).athlete) == group_id
            ]
        return replace(
            self.batches[batch_index].take_group(id_in_batch),
            options=options,
            group_name="" if self.is_single else self.group_names[group_id],
            input_paths=self.input_paths,
        )

    def iter_batches(self) -> Iterator[tuple[LoadedCompetitions, IntArray]]:
        """Yield each batch with its group ids; for a what-if, each group as a batch of its own."""
        for batch, group_ids in zip(self.batches, self.batch_group_ids, strict=True):
            if len(group_ids) == 1 or self.options.get("what_if"):
                for group_id in group_ids.tolist():
                    yield self.get_group(group_id), np.array([group_id])
            elif batch.options == self.options:
                yield batch, group_ids
            else:
                yield replace(batch, options=self.options), group_ids

    def get_single_competition(self, athlete: str | int | None = None) -> LoadedCompetitions:
        """Return the only group, or the group of `athlete`."""
        if len(self) > 1 and athlete is None:
            raise self._build_choice_error(f"holds {len(self):,} competitions", range(len(self)))
        loaded = self.get_group(0 if athlete is None else self.find_athlete_group(athlete))
        return replace(loaded, diagnostics=[*self.diagnostics, *loaded.diagnostics])

    def find_athlete_group(self, athlete: str | int) -> int:
        group_ids = self.find_athlete_groups(athlete)
        if len(group_ids) > 1:
            cause = f"has a {quote_text(str(athlete))} in {len(group_ids):,} competitions"
            raise self._build_choice_error(cause, group_ids)
        return group_ids[0]

    def find_athlete_groups(self, athlete: str | int, *, any_order: bool = False) -> list[int]:
        """Return the ids of the groups with an athlete that matches a name or a row number. There is at least one."""
        if len(self) == 1:
            return [0]
        competitions = [batch.competition for batch in self.batches]
        folded_names = pa.concat_arrays([competition.folded_names for competition in competitions])
        row_numbers = [np.concatenate([competition.row_numbers for competition in competitions])]
        indices = find_matching_indices(athlete, folded_names, row_numbers, any_order=any_order)
        if not indices:
            # This raises the error that lists the names.
            names = pa.concat_arrays([competition.names for competition in competitions])
            find_row(athlete, names, folded_names, row_numbers, self.label)
        athlete_group_ids = np.concatenate(
            [ids[competition.group_ids] for competition, ids in zip(competitions, self.batch_group_ids, strict=True)]
        )
        return list(np.unique(athlete_group_ids[indices]).tolist())

    @cached_property
    def _batch_locations(self) -> dict[int, tuple[int, int]]:
        """By group id: the index of its batch, and its id within that batch."""
        return {
            group_id: (batch_index, id_in_batch)
            for batch_index, group_ids in enumerate(self.batch_group_ids)
            for id_in_batch, group_id in enumerate(group_ids.tolist())
        }

    def _build_choice_error(self, cause: str, group_ids: Sequence[int]) -> HeptascoreError:
        lines = [f"{self.label} {cause}, but only one can be used here. Choose it:"]
        for group_id in group_ids[:_MAX_LISTED_CHOICES]:
            lines.append(format_option("where", f"group={replace_control_characters(self.group_names[group_id])}"))
        if len(group_ids) > _MAX_LISTED_CHOICES:
            lines.append(f"and {len(group_ids) - _MAX_LISTED_CHOICES:,} more")
        return HeptascoreError("\n  ".join(lines))
