"""Message templates, and the values that fill them.

A template is a `str.format` string with these additions:

| Field | Gives |
|---|---|
| `{cell:quoted}` | The text in quotation marks, shortened if it is long |
| `{cause:line}` | The text on one line |
| `{row_count:count row}` | `1 row`, `2,000 rows` |
| `{names}` or `{names:quoted}`, for a list | `a, b and c`. An `ItemList` sets the length or the conjunction |
| `{option.contest}`, `{option.masters:True}`, `{option.map:{column}=ignore}` | The option as the caller writes it |
| `{command.check}` | The command as the caller writes it |
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from string import Formatter
from typing import Any, override

from heptascore.context import format_command, format_option
from heptascore.text import format_count, format_list, quote_text


class Phrase:
    """A template with its values. As a value itself, it is a variable or optional part of a message."""

    def __init__(self, template: str, /, **values: object) -> None:
        self.template = template
        self.values = values

    def __str__(self) -> str:
        return format_template(self.template, self.values)


@dataclass(frozen=True)
class ItemList:
    """A list in a message. `total_count` is its full length, if `items` holds only the first ones."""

    items: Sequence[object]
    total_count: int | None = None
    max_count: int = 12
    conjunction: str = "and"


@dataclass(frozen=True)
class OptionReference:
    """An option in a message. `value` is None for the name alone, or a list of alternatives."""

    name: str
    value: object = None


class _OptionNamespace:
    def __getattr__(self, name: str) -> OptionReference:
        return OptionReference(name)


class _CommandNamespace:
    def __getattr__(self, name: str) -> str:
        return format_command(name)


class _MessageFormatter(Formatter):
    @override
    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, OptionReference):
            option_value = True if format_spec == "True" else format_spec or value.value
            return format_option(value.name, option_value)
        if isinstance(value, list | tuple):
            value = ItemList(value)
        if isinstance(value, ItemList):
            items = (self.format_field(item, format_spec) for item in value.items)
            total_count = len(value.items) if value.total_count is None else value.total_count
            return format_list(items, total_count=total_count, max_count=value.max_count, conjunction=value.conjunction)
        if format_spec == "quoted":
            return quote_text(str(value))
        if format_spec == "line":
            return " ".join(str(value).split())
        if format_spec.startswith("count "):
            return format_count(value, format_spec.removeprefix("count "))
        return format(value, format_spec)


def format_template(template: str, values: Mapping[str, object]) -> str:
    """Return `template` filled with `values`, with options and commands spelled for the current caller."""
    fields = {"option": _OptionNamespace(), "command": _CommandNamespace(), **values}
    return _MessageFormatter().vformat(template, (), fields)
