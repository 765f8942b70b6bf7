"""Merge the notices of many groups, so that each is given once, after the names of the groups that have it."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from heptascore.arrays import IntArray
from heptascore.diagnostics.cell_errors import CellErrorList, count_cell_errors
from heptascore.diagnostics.diagnostic import SAME_AS_MESSAGE, Diagnostic, DiagnosticType, Severity
from heptascore.diagnostics.phrases import ItemList, OptionReference, Phrase
from heptascore.results.cell_diagnostics import take_listed_errors
from heptascore.results.messages import Message, add_message_prefix
from heptascore.text import format_list

_MAX_NOTICES = 20
# With at most this many groups, every notice is given.
_MAX_GROUPS_WITHOUT_LIMIT = 10
_MAX_LISTED_GROUPS = 3

MORE_GROUP_NOTICES = DiagnosticType(
    "more_group_notices",
    Severity.WARNING,
    "{groups}: {notice_count:count more notice}.",
    hint="To see those of one group, add {filter_option}.",
    published=SAME_AS_MESSAGE,
)


@dataclass
class _SharedNotice:
    message: Message
    group_ids: set[int] = field(default_factory=set)


def format_group_list(names: Sequence[str], group_count: int) -> str:
    """Return the first of `names`, or a phrase such as `All 5 groups` if there are `group_count` of them."""
    if len(names) == group_count > 1:
        return "Both groups" if group_count == 2 else f"All {group_count:,} groups"
    return format_list(names, max_count=_MAX_LISTED_GROUPS)


def merge_group_notices(
    batches: Iterable[tuple[Sequence[Message], IntArray]], group_names: Sequence[str]
) -> list[Message]:
    """Return the distinct notices in the order of their first groups, without formatting any.

    Each batch is its messages, and the index in `group_names` of each of its groups.
    """

    def format_groups(group_ids: Iterable[int]) -> str:
        return format_group_list([group_names[group_id] for group_id in sorted(group_ids)], len(group_names))

    notices = _collect_shared_notices(batches)
    shown_count = _MAX_NOTICES if len(group_names) > _MAX_GROUPS_WITHOUT_LIMIT else len(notices)
    messages = []
    for notice in notices[:shown_count]:
        message = notice.message
        if isinstance(message, Diagnostic):
            message = message.with_group(None)
        messages.append(add_message_prefix(f"{format_groups(notice.group_ids)}: ", message))
    if omitted_notices := notices[shown_count:]:
        omitted_group_ids = {group_id for notice in omitted_notices for group_id in notice.group_ids}
        messages.append(
            MORE_GROUP_NOTICES.create(
                groups=format_groups(omitted_group_ids),
                notice_count=len(omitted_notices),
                filter_option=OptionReference("where", f"group={group_names[min(omitted_group_ids)]}"),
            )
        )
    return messages


def _collect_shared_notices(batches: Iterable[tuple[Sequence[Message], IntArray]]) -> list[_SharedNotice]:
    occurrences: list[tuple[Message, list[int]]] = []
    for messages, batch_group_ids in batches:
        group_ids = batch_group_ids.tolist()
        for message in messages:
            if isinstance(message, Diagnostic) and message.group is not None and len(group_ids) > 1:
                occurrences.append((message, [group_ids[message.group]]))
            else:
                occurrences.append((message, group_ids))
    # The sort is stable, so each group's notices keep their order.
    occurrences.sort(key=lambda occurrence: min(occurrence[1]))
    notices: dict[Hashable, _SharedNotice] = {}
    for message, group_ids in occurrences:
        notices.setdefault(build_content_key(message), _SharedNotice(message)).group_ids.update(group_ids)
    return list(notices.values())


def build_content_key(value: object) -> Hashable:
    """Return a key that is equal for two messages, or two of their values, that have the same content."""
    match value:
        case str() | int() | float() | None:
            return value
        case Diagnostic():
            return value.type, value.row, value.column, build_content_key(value.values)
        case Phrase():
            return value.template, build_content_key(value.values)
        case ItemList():
            return build_content_key(value.items), value.total_count
        case CellErrorList():
            errors = [(error.athlete, error.diagnostic) for error in take_listed_errors(value.errors)]
            return build_content_key(errors), count_cell_errors(value.errors)
        case Mapping():
            return tuple((name, build_content_key(item)) for name, item in value.items())
        case list() | tuple():
            return tuple(map(build_content_key, value))
    try:
        hash(value)
    except TypeError:
        return str(value)
    return value
