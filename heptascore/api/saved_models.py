"""Resolve the `model` option."""

import os

from heptascore import files
from heptascore.api.public_result import PublicResult
from heptascore.pca.engine import Model
lazy from heptascore.pca import storage
lazy from heptascore.results.pca import PcaResult

# The reason that `check_mutually_exclusive` gives for an option that conflicts with `model`.
REFIT_CONFLICT_REASON = "supplies a fitted model, and {} would refit it"


def resolve_model(source: object) -> tuple[Model | None, tuple[str, ...]]:
    """Return the model of a path or a `PCA`, and the paths that it was read from. None gives no model."""
    if source is None:
        return None, ()
    if isinstance(source, str | os.PathLike):
        return storage.load_model(source), (files.to_absolute_path(source),)
    if isinstance(source, PublicResult) and isinstance(source._result, PcaResult):
        return source._result.fit.trained_model, source._result.source_metadata.input_paths
    raise TypeError(f"model must be a path or a PCA, not {type(source).__name__}.")
