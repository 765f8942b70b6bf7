"""Apply an edit to a meet, unless another tab has changed the same value."""

from typing import Annotated, Any

from pydantic import BaseModel, Field, JsonValue

from heptascore.errors import HeptascoreError
from heptascore.stored_meet import StoredMeet, validate_meet

_EDITABLE_KEYS = ("title", "tie_break", "omitted_classes", "sheets")


class ConflictError(HeptascoreError):
    """The stored value is not the one that the user saw."""


class Change(BaseModel):
    """A compare-and-swap of one member of the meet's JSON object. None stands for an absent member."""

    keys: Annotated[list[str], Field(min_length=1)]  # from the root to the member
    old: JsonValue = None
    new: JsonValue = None
    index: int | None = None  # the position of an added member; by default it is last


def apply_changes(meet: StoredMeet, changes: list[Change]) -> StoredMeet:
    """Return `meet` with all `changes`. One that is in effect already is skipped, so a request can be repeated."""
    if meet.sheets is None:
        raise HeptascoreError("This meet is read-only.")
    fields = meet.to_dict()
    for change in changes:
        if change.keys[0] not in _EDITABLE_KEYS or change.keys == ["sheets"]:
            raise HeptascoreError("Only the title, the tie-break and the classes of a meet can be changed.")
        _apply_change(fields, change)
    return validate_meet({**fields, "is_edited": True}, "The change was not made")


def _apply_change(fields: dict[str, Any], change: Change) -> None:
    *parent_keys, key = change.keys
    parent: Any = fields
    for parent_key in parent_keys:
        parent = parent.get(parent_key)
        if not isinstance(parent, dict):
            raise ConflictError("Another window has removed this row or class.")
    stored_value = parent.get(key)
    if stored_value == change.new:
        return
    if stored_value != change.old:
        raise ConflictError("Another window has changed this.")
    if change.new is None:
        del parent[key]
    elif stored_value is None and change.index is not None:
        members = list(parent.items())
        members.insert(change.index, (key, change.new))
        parent.clear()
        parent.update(members)
    else:
        parent[key] = change.new
