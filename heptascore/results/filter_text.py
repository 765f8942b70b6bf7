"""Describe the `where` option in a document's header, without the values of private columns."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from heptascore.options import TableOptions, parse_key_value_pairs, to_value_list
from heptascore.reading.grouping.filters import parse_conditions
from heptascore.reading.headers import load_header_data
from heptascore.reading.normalization.normalized_table import GROUP
from heptascore.rules.event_aliases import parse_event_name
from heptascore.text import format_list, normalize_key, quote_text

_OPERATOR_PHRASES = {
    "=": "is",
    "!=": "is not",
    "<": "is below",
    "<=": "is at most",
    ">": "is above",
    ">=": "is at least",
}
# The allow list: a filter's value is published only if its column has one of these roles, or holds an event.
_PUBLISHED_ROLES = (
    "athlete",
    "first_name",
    "last_name",
    "club",
    "country",
    "bib",
    "sex",
    "age_group",
    "meet",
    "date",
    "event",
    "total",
    "points",
    "place",
)


def describe_filters(options: TableOptions) -> list[str]:
    """Return a list with the sentences that describe the filters, which is empty if there are none."""
    values_by_test = defaultdict(list)
    for column, operator, value in parse_conditions(options):
        if _is_published_column(column, options):
            description = quote_text(value)
        else:
            description = "as chosen" if operator == "=" else "a chosen value"
        values_by_test[column, operator].append(description)
    if not values_by_test:
        return []

    clauses = []
    for (column, operator), values in values_by_test.items():
        subject = "the group" if normalize_key(column) == GROUP else column
        alternatives = format_list(dict.fromkeys(values), conjunction="or")
        clauses.append(f"{subject} {_OPERATOR_PHRASES[operator]} {alternatives}")
    text = f"Only the rows where {format_list(clauses)}."
    if any(normalize_key(column) != GROUP for column, _ in values_by_test):
        text += " Places count only those rows."
    return [text]


def _is_published_column(column: str, options: Mapping[str, Any]) -> bool:
    key = normalize_key(column)
    # The values of these columns are on the page already, as details or as the names of groups.
    requested_columns = [*to_value_list(options.get("keep")), *to_value_list(options.get("by"))]
    if key == GROUP or key in map(normalize_key, requested_columns):
        return True
    role_name = _find_mapped_name(key, options) or column
    headings_by_role = load_header_data()["roles"]
    roles = (*_PUBLISHED_ROLES, "age") if options.get("masters") else _PUBLISHED_ROLES
    is_published_role = any(normalize_key(role_name) in headings_by_role[role] for role in roles)
    return is_published_role or parse_event_name(role_name) is not None


def _find_mapped_name(key: str, options: Mapping[str, Any]) -> str | None:
    """Return the name that the `map` option gives to the column whose normalized heading is `key`."""
    mappings = parse_key_value_pairs("map", "HEADER=NAME", options.get("map"))
    return next((name for heading, name in mappings if normalize_key(heading) == key), None)
