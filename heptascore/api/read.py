"""The function `read`."""

import datetime
from collections.abc import Mapping, Sequence

from heptascore.api.arguments import collect_options
from heptascore.api.docstrings import insert_shared_parameters
from heptascore.api.sources import CompetitionSet, Sources, load_source
from heptascore.choices import MarkForm
from heptascore.files import FilePath
from heptascore.options import ReadOptions


@insert_shared_parameters
def read(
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
) -> CompetitionSet:
    """Read a source once, so that later calls do not need to open it again.

    Parameters
    ----------
    $sources
    $read_options

    Returns
    -------
    CompetitionSet
        A source that every function accepts. Later calls inherit these options, and can override any except
        `sheet` and `encoding`.

    Examples
    --------
    >>> seoul = heptascore.read("sample:seoul")
    >>> int(heptascore.score(seoul, after="200m")["total"].max()), heptascore.compare(seoul).penalised
    (4264, [])
    """
    return CompetitionSet(load_source(source, collect_options(ReadOptions, locals())))
