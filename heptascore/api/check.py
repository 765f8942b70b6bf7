"""The function `check`."""

import datetime
from collections.abc import Mapping, Sequence
from typing import Unpack

lazy import pandas as pd

from heptascore.api.arguments import collect_options
from heptascore.api.docstrings import insert_shared_parameters
from heptascore.api.public_result import emit_warnings, to_data_frame
from heptascore.api.sources import Sources, load_source
from heptascore.choices import MarkForm
from heptascore.files import FilePath
from heptascore.options import ReadOptions
from heptascore.results.base import Result
from heptascore.results.check import CheckResult, GroupedCheckResult


@insert_shared_parameters
def check(
    source: Sources,
    *,
    sheet: str | int | None = None,
    encoding: str | None = None,
    where: str | Sequence[str] | Mapping[str, object] | None = None,
    map: str | Sequence[str] | Mapping[str, str] | None = None,
    names: str | Sequence[str] | None = None,
    skip_invalid: bool | None = None,
    contest: FilePath | Sequence[FilePath] | None = None,
    hand_timed: str | Sequence[str] | None = None,
    masters: bool | None = None,
    date: str | datetime.date | None = None,
    by: str | Sequence[str] | None = None,
    keep: str | Sequence[str] | None = None,
    tie_break: bool | None = None,
    after: str | None = None,
    what_if: str | Sequence[str] | None = None,
    marks: MarkForm | None = None,
) -> pd.DataFrame:
    """Check the data for errors. Invalid cells are reported as findings, regardless of `skip_invalid`.

    Parameters
    ----------
    $sources
    $read_options

    Returns
    -------
    pandas.DataFrame
        A row for each finding, and no rows for clean data.

    Examples
    --------
    >>> heptascore.check("sample:athens")["message"][0][:50]
    "The file's total is 8820, but the marks give 8818."
    """
    result = build_check_result(source, **collect_options(ReadOptions, locals()))
    emit_warnings(result)
    return to_data_frame(result)


def build_check_result(source: Sources, **options: Unpack[ReadOptions]) -> Result:
    competitions = load_source(source, {**options, "skip_invalid": True})
    if competitions.is_single:
        return CheckResult(competitions.get_single_competition())
    return GroupedCheckResult(competitions)
