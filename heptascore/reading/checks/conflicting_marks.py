"""Report the athletes who have two different results in one event of their contest."""

from heptascore.reading.contest_inference.assignment import ContestAssignment
from heptascore.reading.extraction.raw_results import RawResults


def report_conflicting_marks(results: RawResults, assignment: ContestAssignment) -> None:
    """Add the errors of the contest's events. Another event of the meet may have a heat and a final."""
    for code in assignment.event_codes.values():
        if conflicts := results.events[code].conflicts:
            results.collector.add_cell_errors(conflicts.take_groups(assignment.group_ids))
