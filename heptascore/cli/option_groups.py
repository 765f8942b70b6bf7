"""Let a command take a group of shared options as one parameter. Typer has no such feature of its own."""

import functools
import inspect
from collections.abc import Callable
from typing import Any, get_type_hints, is_typeddict


def expand_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Return `command` with each `TypedDict` parameter replaced by that dictionary's keys, for Typer to parse.

    `command` receives each group as a dictionary of the options that the user gave, so the library's own defaults
    hold for the others.
    """
    parameters: list[inspect.Parameter] = []
    option_names_by_group: dict[str, list[str]] = {}
    for parameter in inspect.signature(command).parameters.values():
        if not is_typeddict(parameter.annotation):
            parameters.append(parameter.replace(kind=parameter.KEYWORD_ONLY))
            continue
        annotations = _get_option_annotations(parameter.annotation)
        option_names_by_group[parameter.name] = list(annotations)
        for name, annotation in annotations.items():
            parameters.append(inspect.Parameter(name, parameter.KEYWORD_ONLY, default=None, annotation=annotation))

    @functools.wraps(command)
    def wrapper(**arguments: Any) -> None:
        for group_name, option_names in option_names_by_group.items():
            values = {name: arguments.pop(name) for name in option_names}
            arguments[group_name] = {name: value for name, value in values.items() if value is not None}
        command(**arguments)

    wrapper.__dict__["__signature__"] = inspect.Signature(parameters)
    return wrapper


@functools.cache
def _get_option_annotations(group: type) -> dict[str, Any]:
    return get_type_hints(group, include_extras=True)
