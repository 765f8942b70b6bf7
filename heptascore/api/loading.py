"""Check the options of a ranking, and load its source and model."""

from dataclasses import replace
from typing import get_args

from heptascore.api.arguments import check_mutually_exclusive
from heptascore.api.saved_models import REFIT_CONFLICT_REASON, resolve_model
from heptascore.api.sources import Sources, load_source
from heptascore.choices import MethodChoice
from heptascore.options import ScoreOptions, require_choice
from heptascore.pca.engine import Model
from heptascore.reading.competition_set import CompetitionSet


def load_for_ranking(source: Sources, options: ScoreOptions) -> tuple[CompetitionSet, Model | None]:
    """Return the competitions of `source`, and the saved model that the `model` option names, if any."""
    require_choice("method", options.get("method", "auto"), get_args(MethodChoice))
    check_mutually_exclusive(options, "model", {"exclude": None, "scale": False}, REFIT_CONFLICT_REASON)
    if options.get("method") == "reference":
        conflicting_values = {"exclude": None, "scale": False, "model": None}
        reason = "reference uses a built-in model, and cannot be combined with {}"
        check_mutually_exclusive(options, "method", conflicting_values, reason)
    model, model_paths = resolve_model(options.get("model"))
    competitions = load_source(source, options)
    if model_paths:
        competitions = replace(competitions, other_input_paths=model_paths)
    return competitions, model
