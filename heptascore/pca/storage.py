"""Serialize a model as versioned JSON, load it, and align it with new data."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from heptascore.context import format_command
from heptascore.errors import HeptascoreError
from heptascore.files import FilePath, get_display_name, read_bytes
from heptascore.pca.engine import Model
from heptascore.text import format_list

_FORMAT_NAME = "heptascore-pca-model"
_FORMAT_VERSION = 2
_SUPPORTED_VERSIONS = (1, 2)


def dump_model(model: Model) -> bytes:
    """Return the content of the JSON file for `model`."""
    cutoffs = model.orthogonal_cutoffs
    fields = {
        "format": _FORMAT_NAME,
        "version": _FORMAT_VERSION,
        "variables": model.variables,
        "scaled": model.is_scaled,
        "rows": model.row_count,
        "center": model.center.tolist(),
        "spread": model.variable_std_dev.tolist(),
        "eigenvalues": model.eigenvalues.tolist(),
        "loadings": model.loadings.tolist(),
        "orthogonal_cutoffs": None if cutoffs is None else cutoffs.tolist(),
    }
    return json.dumps(fields, indent=1).encode() + b"\n"


def load_model(path: FilePath) -> Model:
    """Return the model saved at `path`. Raise `HeptascoreError` if the file is invalid or has a newer version."""
    content = read_bytes(path)
    try:
        fields = json.loads(content)
        if fields["format"] != _FORMAT_NAME:
            raise ValueError("unknown format")
        if fields["version"] <= _FORMAT_VERSION:
            return _parse_model(fields)
    except ValueError, KeyError, TypeError, RecursionError, OverflowError:
        raise HeptascoreError(
            f"{get_display_name(path)} is not a heptascore model, or is damaged. "
            f"Fit it again with {format_command('pca')}, and save the model."
        ) from None
    raise HeptascoreError(
        f"{get_display_name(path)} is a version {fields['version']} model, newer than the version {_FORMAT_VERSION} "
        "that this heptascore reads. Upgrade heptascore."
    )


def align_variables(model: Model, variables: Sequence[str]) -> Model:
    """Return `model` reordered to `variables`. Raise `HeptascoreError` unless they are a permutation of its own."""
    if sorted(variables) != sorted(model.variables):
        raise build_variable_mismatch_error(model.variables, variables)
    order = [model.variables.index(name) for name in variables]
    return replace(
        model,
        variables=tuple(variables),
        center=model.center[order],
        variable_std_dev=model.variable_std_dev[order],
        loadings=model.loadings[order],
    )


def build_variable_mismatch_error(model_variables: Sequence[str], data_variables: Sequence[str]) -> HeptascoreError:
    return HeptascoreError(
        f"The model was fitted on {format_list(model_variables, max_count=20)}, but these data have "
        f"{format_list(data_variables, max_count=20)}. Use a model of the same variables."
    )


def _parse_model(fields: dict[str, Any]) -> Model:
    """Return the model in the parsed JSON `fields`. Invalid fields raise any exception that `load_model` handles."""
    if not _has_valid_metadata(fields):
        raise ValueError("invalid metadata")
    cutoffs = fields.get("orthogonal_cutoffs")  # absent in version 1
    model = Model(
        variables=tuple(fields["variables"]),
        center=np.array(fields["center"], float),
        variable_std_dev=np.array(fields["spread"], float),
        is_scaled=fields["scaled"],
        eigenvalues=np.array(fields["eigenvalues"], float),
        loadings=np.array(fields["loadings"], float),
        row_count=fields["rows"],
        orthogonal_cutoffs=None if cutoffs is None else np.array(cutoffs, float),
    )
    if not (_has_valid_shapes(model) and _has_valid_values(model) and _is_eigendecomposition(model)):
        raise ValueError("invalid arrays")
    return model


def _has_valid_metadata(fields: dict[str, Any]) -> bool:
    variables = fields["variables"]
    return (
        fields["version"] in _SUPPORTED_VERSIONS
        and isinstance(variables, list)
        and all(isinstance(name, str) for name in variables)
        and len(set(variables)) == len(variables)
        and isinstance(fields["scaled"], bool)
        and isinstance(fields["rows"], int | None)
    )


def _has_valid_shapes(model: Model) -> bool:
    variable_count = len(model.variables)
    component_count = model.eigenvalues.size
    return bool(
        model.center.shape == model.variable_std_dev.shape == (variable_count,)
        and model.eigenvalues.shape == (component_count,)
        and model.loadings.shape == (variable_count, component_count)
        and (model.orthogonal_cutoffs is None or model.orthogonal_cutoffs.shape == (component_count,))
        and 0 < component_count <= np.count_nonzero(model.variable_std_dev)
        and (model.row_count is None or model.row_count > component_count)
    )


def _has_valid_values(model: Model) -> bool:
    nonnegative_arrays = [model.variable_std_dev, model.eigenvalues]
    if model.orthogonal_cutoffs is not None:
        nonnegative_arrays.append(model.orthogonal_cutoffs)
    is_finite = all(np.isfinite(array).all() for array in (model.center, model.loadings, *nonnegative_arrays))
    return is_finite and all(array.min() >= 0 for array in nonnegative_arrays)


def _is_eigendecomposition(model: Model) -> bool:
    """Return whether the eigenvalues descend and sum to the total variance, and the loadings are orthonormal."""
    return bool(
        (np.diff(model.eigenvalues) <= 0).all()
        and np.allclose(model.loadings.T @ model.loadings, np.eye(len(model.eigenvalues)), atol=1e-6)
        and np.isclose(model.eigenvalues.sum(), model.total_variance, rtol=0.01, atol=0)
    )
