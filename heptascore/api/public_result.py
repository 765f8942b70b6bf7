"""The public form of an internal result: a DataFrame, or a `PublicResult`."""

from dataclasses import dataclass
from typing import Any

lazy import pandas as pd

from heptascore.api.arguments import collect_options
from heptascore.api.docstrings import insert_shared_parameters
from heptascore.choices import FormatName
from heptascore.context import get_context
from heptascore.files import FilePath
from heptascore.options import OutputOptions
from heptascore.results.base import Result

# A Series cannot be subscripted at run time. `typing.get_type_hints` does not evaluate a `type` statement.
type FloatSeries = pd.Series[float]
type IntSeries = pd.Series[int]


@dataclass(frozen=True, eq=False, repr=False)
class PublicResult[InternalResult: Result]:
    """The members that every result object has. A subclass exposes only the documented parts of `_result`."""

    _result: InternalResult

    @property
    def table(self) -> pd.DataFrame:
        """The rows of the command's CSV."""
        return self._result.table

    @property
    def notices(self) -> list[str]:
        """Every notice, including those that were not issued as warnings."""
        return list(self._result.notices)

    def to_dict(self) -> dict[str, Any]:
        """Return the command's JSON as a dictionary."""
        return self._result.to_dict()

    @insert_shared_parameters
    def export(
        self,
        path: FilePath | None = None,
        *,
        format: FormatName | None = None,
        top: int | None = None,
        title: str | None = None,
        force: bool = False,
    ) -> None:
        """Write the result as the command does.

        Parameters
        ----------
        $output_path
        $output_options
        $title
        $force

        Returns
        -------
        None

        Examples
        --------
        >>> heptascore.compare("sample:seoul").export("podium.md", top=3)
        """
        self._result.export(path, **collect_options(OutputOptions, locals()))

    def __repr__(self) -> str:
        return repr(self._result)

    def _repr_html_(self) -> str:
        return self._result._repr_html_()


def emit_warnings(result: Result) -> None:
    """Issue each of the result's notices that is about the data as a `HeptascoreWarning`."""
    get_context().warn(result.warnings)


def to_data_frame(result: Result) -> pd.DataFrame:
    """Return the result's rows, with its notices and other summary values in `attrs`."""
    frame = result.table
    frame.attrs.update(result.build_frame_attributes(), notices=result.notices)
    return frame
