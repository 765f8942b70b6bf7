"""The dictionaries that carry options through the library, and helpers that read their values.

A key is absent if its option was not given. `api/docstrings.py` describes each option.
"""

import datetime
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypedDict

from heptascore.choices import MarkForm, MethodChoice, SortOrder
from heptascore.context import format_option
from heptascore.errors import UsageError
from heptascore.files import FilePath
from heptascore.text import format_list, quote_text

_MAX_LISTED_CHOICES = 20


class FileOptions(TypedDict, total=False):
    """The options that determine which cells are read from a file."""

    sheet: str | int | None
    encoding: str | None


class TableOptions(FileOptions, total=False):
    """The options that determine the rows and columns of any table."""

    where: str | Sequence[str] | Mapping[str, object]
    map: str | Sequence[str] | Mapping[str, str]
    names: str | Sequence[str]
    skip_invalid: bool


class ScoringOptions(TableOptions, total=False):
    """The options that determine the groups, and the points of each cell."""

    contest: FilePath | Sequence[FilePath] | None
    hand_timed: str | Sequence[str]
    masters: bool
    date: str | datetime.date | None
    by: str | Sequence[str]
    keep: str | Sequence[str]


class ReadOptions(ScoringOptions, total=False):
    """The options of every function that takes a source."""

    tie_break: bool
    after: str | None
    what_if: str | Sequence[str]
    marks: MarkForm


class FitOptions(ReadOptions, total=False):
    """The options of a PCA that is fitted to a competition's own marks."""

    scale: bool
    exclude: str | int | Sequence[str | int]


class ScoreOptions(FitOptions, total=False):
    """The options that choose the PCA score."""

    method: MethodChoice
    model: object  # a path or a `PCA`, which `api/saved_models.py` resolves


class RankOptions(ScoreOptions, total=False):
    """The options that determine both rankings."""

    recorded_totals: bool


class CompareOptions(RankOptions, total=False):
    """The options of a table of both rankings."""

    sort: SortOrder


class OutputOptions(TypedDict, total=False):
    """The options that determine how a result is written."""

    format: str | None
    top: int | None
    title: str | None
    force: bool


def select_options(options_type: type, options: Mapping[str, Any]) -> Any:
    """Return the items of `options` whose keys the `TypedDict` class `options_type` declares."""
    return {name: value for name, value in options.items() if name in options_type.__annotations__}


def require_choice(name: str, value: object, choices: Iterable[str]) -> None:
    """Raise a `UsageError` that lists `choices`, unless `value` is one of them."""
    valid_values = list(choices)
    if value not in valid_values:
        listed_values = format_list(valid_values, max_count=_MAX_LISTED_CHOICES, conjunction="or")
        raise UsageError(f"There is no {name} {quote_text(str(value))}. Choose {listed_values}.")


def to_value_list(value: object) -> list[str]:
    """Return the values of a repeatable option as strings. `value` is None, one value or an iterable of values."""
    if value is None:
        return []
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [str(item) for item in value]
    return [str(value)]


def get_contest_choices(options: ScoringOptions) -> list[FilePath]:
    """Return the distinct names and paths that the `contest` option gives."""
    choice = options.get("contest") or []
    return [choice] if isinstance(choice, str | os.PathLike) else list(dict.fromkeys(choice))


def split_comma_separated(value: str | Sequence[str | int] | None) -> list[str]:
    """Return the stripped parts of one or more comma-separated strings."""
    return [part.strip() for item in to_value_list(value) for part in item.split(",")]


def parse_key_value_pairs(name: str, form: str, value: object) -> list[tuple[str, str]]:
    """Return the pairs in `value`, which is a mapping or one or more `KEY=VALUE` strings.

    An error message names the option as `name`, and its expected syntax as `form`.
    """
    if isinstance(value, Mapping):
        return [(str(key), item) for key, items in value.items() for item in to_value_list(items) or [""]]
    pairs = []
    for text in to_value_list(value):
        key, separator, item = text.partition("=")
        if not separator:
            raise UsageError(f"{format_option(name)} takes {form}, not {quote_text(text)}.")
        pairs.append((key.strip(), item.strip()))
    return pairs
