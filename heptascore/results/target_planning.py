"""The construction of a `MultiEventTargetResult` from an athlete's performances and a table of personal bests."""

from collections.abc import Sequence

from heptascore.analysis.athlete_history import Performance
from heptascore.analysis.multi_event_targets import plan_targets
from heptascore.analysis.personal_best_matching import match_personal_bests
from heptascore.analysis.starting_marks import build_baseline
from heptascore.competition.model import Competition, EventResults
from heptascore.diagnostics.diagnostic import DiagnosticType, Severity
from heptascore.diagnostics.errors import DiagnosticError
from heptascore.reading.loaded_competitions import LoadedCompetitions
from heptascore.results.multi_event_targets import MultiEventTargetResult

ATHLETE_NOT_IN_BESTS = DiagnosticType(
    "athlete_not_in_bests",
    Severity.FATAL,
    "{source} has no {athlete}.",
    hint="Spell the name alike in both files, and give any namesakes their clubs.",
)


def build_multi_event_target(
    performances: Sequence[Performance], total: int, bests: LoadedCompetitions | None
) -> MultiEventTargetResult:
    """Return the targets that reach `total` in the last of `performances`, or next time if that one is finished."""
    loaded, athlete = performances[-1]
    competition = loaded.standings.competition
    personal_bests = None
    if bests is not None:
        personal_bests = _require_personal_bests(competition, athlete, bests.competition)
        loaded = loaded.add_input_paths(bests.input_paths)
    plan = plan_targets(competition, athlete, total, build_baseline(performances, personal_bests))
    return MultiEventTargetResult(loaded, athlete, total, plan, bests)


def _require_personal_bests(competition: Competition, athlete: int, bests: Competition) -> list[EventResults]:
    """Return the personal bests of `competition`'s athletes. Raise `DiagnosticError` if `athlete` is not in `bests`."""
    personal_bests = match_personal_bests(competition, bests)
    if not personal_bests.is_matched[athlete]:
        name = str(competition.names[athlete])
        raise DiagnosticError(ATHLETE_NOT_IN_BESTS.create(source=bests.source_label, athlete=name))
    return personal_bests.event_results
