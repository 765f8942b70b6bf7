"""The browser's execution context, in which an option in a message is a choice on the page and never a flag."""

import re
from collections.abc import Iterable
from typing import NamedTuple, override

from heptascore.context import ExecutionContext, current_context
from heptascore.results.messages import Message, format_message

# The label of the control for each option. The templates use the same.
OPTION_LABELS = {
    "by": "Split by",
    "contest": "Contest",
    "date": "Date of the meet",
    "encoding": "Text encoding",
    "hand_timed": "Hand timing",
    "map": "Read columns as",
    "masters": "Age factors",
    "names": "No header row",
    "sheet": "Only the sheet",
    "skip_invalid": "Leave out what cannot be read",
    "where": "Only rows with",
}
_COMMAND_LABELS = {"check": "The view “Checks”"}
_PLACEHOLDER = re.compile(r"\b(?:HEADER|COLUMN|EVENT|NAME|VALUE)\b")
# A message gives only an example of a value for these.
_OPTIONS_WITH_EXAMPLES = ("date", "encoding", "names")


class Choice(NamedTuple):
    """A value for an option, which a button sets."""

    option: str
    value: str | bool
    label: str


class Notice(NamedTuple):
    text: str
    choices: list[Choice]  # those that `text` mentions


class BrowserContext(ExecutionContext):
    """It records each choice that it formats."""

    def __init__(self, group_name: str | None = None) -> None:
        self.group_name = group_name
        self.choices: list[Choice] = []

    @override
    def format_option(self, name: str, value: object) -> str:
        if value is None or name in _OPTIONS_WITH_EXAMPLES or _PLACEHOLDER.search(str(value)):
            return f"“{_get_option_label(name)}”"
        values = value if isinstance(value, list) else [value]
        if name == "hand_timed" and self.group_name:
            name = "group_hand_timed"
            values = [f"{self.group_name}={each}" for each in values]
        choices = [create_choice(name, each if each is True else str(each)) for each in values]
        self.choices += choices
        return " or ".join(f"“{choice.label}”" for choice in choices)

    @override
    def format_command(self, name: str) -> str:
        return _COMMAND_LABELS.get(name, f"the command line's “{name}”")

    @override
    def warn(self, notices: Iterable[str]) -> None:
        """Discard `notices`, which the pages show themselves."""


def create_choice(option: str, value: str | bool) -> Choice:
    label = _get_option_label(option)
    if option == "map":
        heading, _, target = str(value).rpartition("=")
        label = f"Leave out {heading}" if target == "ignore" else f"Read {heading} as {target}"
    elif option == "group_hand_timed":
        group_name, _, races = str(value).rpartition("=")
        label = f"{OPTION_LABELS['hand_timed']} in {group_name}: {races}"
    elif option == "by":
        label = f"{label}: {str(value).replace('_', ' ')}"
    elif value is not True:
        label = f"{label}: {value}"
    return Choice(option, value, label)


def build_notice(message: Message, available_options: Iterable[str], group_name: str | None = None) -> Notice:
    """Return the text of `message`, and the choices in it that are among `available_options`.

    With `group_name`, the message is about that group of an imported file, and so is a choice of hand timing.
    """
    context = BrowserContext(group_name)
    with current_context.set(context):
        text = format_message(message)
    options = set(available_options)
    return Notice(text, [choice for choice in dict.fromkeys(context.choices) if choice.option in options])


def _get_option_label(name: str) -> str:
    return OPTION_LABELS.get(name, name.replace("_", " ").capitalize())
