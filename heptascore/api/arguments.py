"""Collect a public function's keywords into an options dictionary, and reject contradictory ones."""

from collections.abc import Mapping
from typing import cast

from heptascore.context import format_option
from heptascore.errors import UsageError
from heptascore.options import select_options


def collect_options[Options](options_type: type[Options], arguments: Mapping[str, object]) -> Options:
    """Return the keywords of the `TypedDict` class `options_type`, from a function's `locals()`.

    None means that a keyword was not given, so it is omitted, and a source that has been read keeps its own value.
    """
    options = select_options(options_type, arguments)
    return cast(Options, {name: value for name, value in options.items() if value is not None})


def check_mutually_exclusive(
    options: Mapping[str, object], name: str, conflicting_values: Mapping[str, object], reason: str
) -> None:
    """Raise a `UsageError` if the option `name` is given with an option of `conflicting_values`.

    `conflicting_values` maps an option to the value that conflicts, or to None if every non-empty value does.
    `reason` follows `name` in the message, and has `{}` for the other option.
    """
    if options.get(name) is None:
        return
    for other_name, conflicting_value in conflicting_values.items():
        actual_value = options.get(other_name)
        has_conflict = bool(actual_value) if conflicting_value is None else actual_value == conflicting_value
        if has_conflict:
            explanation = reason.format(format_option(other_name, conflicting_value))
            raise UsageError(f"{format_option(name)} {explanation}. Give one or the other.")
