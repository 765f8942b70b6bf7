"""Split groups into batches. In a batch, one `Standings` and one set of result columns suit every group."""

from collections.abc import Iterator

import numpy as np

from heptascore.arrays import BoolArray, IntArray
from heptascore.competition.groups import partition_by_keys
from heptascore.competition.model import Competition
from heptascore.competition.progress import compute_progress
from heptascore.competition.stages import compute_standings


def split_into_batches(competition: Competition, group_ids: IntArray) -> Iterator[tuple[Competition, IntArray]]:
    """Yield these groups in batches, each with the ids that its groups have in `competition`."""
    if len(group_ids) == 1:
        yield competition.take_groups(group_ids), group_ids
        return
    progress = compute_progress(competition)
    for stage_ids in partition_by_keys(group_ids, [*progress.is_held, progress.in_progress_event_indices]):
        stage = competition.take_groups(stage_ids)
        for batch_ids in partition_by_keys(np.arange(len(stage_ids)), _find_optional_columns(stage)):
            yield stage.take_groups(batch_ids), stage_ids[batch_ids]


def _find_optional_columns(competition: Competition) -> list[BoolArray]:
    """Return a flag over the groups for each property that adds a column or a caption to a result."""
    groups = competition.group_index
    flags = [
        competition.has_multiple_classes,
        competition.meet_counts > 1,
        competition.is_group_list,
        groups.has_any(compute_standings(competition, {}).has_total_mismatch),
    ]
    optional_numbers = [competition.recorded_total, competition.recorded_place]
    for results in competition.event_results:
        optional_numbers += [results.wind, results.recorded_points]
        is_adjusted = [mark.scored_hundredths != mark.hundredths for mark in results.marks]
        flags.append(groups.has_any(results.broadcast_to_athletes(is_adjusted, bool)))
    return flags + [groups.has_any(~np.isnan(numbers)) for numbers in optional_numbers if numbers is not None]
