"""The columns that are carried through to the results: clubs, bibs and the like, and those that `keep` names."""

from heptascore import arrays
from heptascore.arrays import IntArray, StringArray
from heptascore.options import ScoringOptions, to_value_list
from heptascore.reading.ages import NO_AGE
from heptascore.reading.extraction.raw_results import RawResults
from heptascore.reading.headers import DETAILS, find_column
from heptascore.reading.raw_table import read_detail_column
from heptascore.rules.contests import Contest

# The names of result columns, which a kept column must not take.
_RESERVED_KEYS = ("group", "place", "athlete", "total", "status", "method", "total_so_far")
_RESERVED_SUFFIXES = ("_rank", "_score", "_change", "_place", "_total", "_wind", "_eligible", "_because")


def read_details(
    results: RawResults, contest: Contest, age_groups: IntArray | None, options: ScoringOptions
) -> dict[str, StringArray]:
    """Return each detail by its key. A kept column's key is its heading, unless the results use that name."""
    column_indices = {role: results.roles[role] for role in DETAILS if role in results.roles}
    for column_index in _find_kept_columns(results, options):
        if column_index in column_indices.values():
            continue
        heading = results.table.get_heading(column_index)
        is_reserved = (
            heading in (*column_indices, *contest.codes, *_RESERVED_KEYS)
            or heading.endswith(_RESERVED_SUFFIXES)
            or results.column_specs[column_index].event_name
        )
        column_indices[f"{heading} in file" if is_reserved else heading] = column_index
    details = {key: read_detail_column(results.table, index) for key, index in column_indices.items()}
    if age_groups is not None and not {"age", "age_group"} & results.roles.keys():
        # The results show the age group that was used, and never the date of birth.
        details["age_group"] = _format_age_groups(contest, age_groups)
    return details


def find_private_details(results: RawResults, options: ScoringOptions) -> tuple[str, ...]:
    """Return the keys of the details that are not published. An age is published if it is kept or used for grading."""
    is_age_public = options.get("masters") or results.roles.get("age") in _find_kept_columns(results, options)
    return () if is_age_public else ("age",)


def _find_kept_columns(results: RawResults, options: ScoringOptions) -> list[int]:
    return [find_column(results.table, name) for name in to_value_list(options.get("keep"))]


def _format_age_groups(contest: Contest, age_groups: IntArray) -> StringArray:
    sex_initial = (contest.table or "")[:1].upper()
    names = [f"{sex_initial}{age}" if age else "open" for age in range(int(age_groups.max(initial=0)) + 1)]
    return arrays.fill_null(
        arrays.take(arrays.to_string_array(names), age_groups.clip(min=0), age_groups == NO_AGE), ""
    )
