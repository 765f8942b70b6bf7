"""The descriptions of the parameters that several public functions share."""

from collections.abc import Callable
from string import Template

_SOURCE = """\
source : path, open file, table or CompetitionSet
    The results. A file can be CSV, text, a workbook, a web page, PDF, JSON or Parquet. A table can be a pandas, Arrow
    or polars table, a dict of columns or a list of records. "sample:seoul" and "sample:athens" are sample data."""

_PARAMETER_DESCRIPTIONS = {
    "source": _SOURCE,
    "sources": f"{_SOURCE}\n    A list of files and tables is also accepted.",
    "read_options": """\
sheet : str or int, optional
    The workbook sheet or web page table to read, by name or by number from 1.
encoding : str, optional
    The text encoding, if it is not UTF-8, UTF-16 or Windows-1252.
where : dict, str or list of str, optional
    Keep only the matching rows, as in {"club": "York", "year>=": 2020} or "club=York". The operators are =, !=, <,
    <=, > and >=. "group=NAME" selects one group (one of several competitions in the source).
map : dict, str or list of str, optional
    Read a column as an event or a role, as in {"Hoch": "HJ"} or "Name=athlete".
names : str or list of str, optional
    The column names of a file that has no header row, as a list or as "A,B,C".
skip_invalid : bool, optional
    Skip invalid cells and groups, and list them in the notices. By default they raise an error.
contest : str, path or list of them, optional
    A contest such as "heptathlon", "decathlon", "indoor-pentathlon" or "octathlon", or a .toml file. With a list, each
    group uses the contest that fits its events. By default, the contest is inferred from the columns.
hand_timed : str or list of str, optional
    The races that were hand-timed. Use "all" for every race, or "none" to ignore an ambiguous note about timing.
masters : bool, optional
    Apply the World Masters Athletics 2023 age factors to athletes aged 35 or over. By default, they are not applied.
date : str or datetime.date, optional
    The meet's first day, for computing ages from dates of birth.
by : str or list of str, optional
    Score a separate competition for each value of these columns. This is much faster than one call per competition.
keep : str or list of str, optional
    Columns to copy to the output.
tie_break : bool, optional
    Break ties by the former Rule 200.12. By default, equal totals share a place.
after : str, optional
    Use only the marks up to and including this event.
what_if : str or list of str, optional
    Hypothetical marks that replace the real ones, each as "NAME:EVENT=MARK".
marks : {"numbers", "text"}, optional
    The form of the marks in a returned DataFrame: seconds and metres (the default), or text such as "2:08.51".""",
    "fit_options": """\
scale : bool, default True
    If True, fit the correlation matrix. If False, fit the covariance matrix.
exclude : str, int or list, optional
    Athletes to leave out of the fit, by name or row number. They are still ranked.""",
    "method_options": """\
method : {"auto", "pc1", "nonnegative", "equal", "reference"}, default "auto"
    How the PCA score weights the events. "pc1" uses the first principal component of this competition, and
    "reference" uses that of a population of published results. "nonnegative" maximises the variance with no negative
    weight, and "equal" uses equal weights. "auto" selects "pc1", "reference" or "equal" so that a better mark never
    lowers the score.
model : path or PCA, optional
    A saved or fitted model to use instead of fitting one.""",
    "recorded_totals": """\
recorded_totals : bool, default False
    Use the totals in the source instead of computing them from the marks.""",
    "sort": """\
sort : {"official", "pca"}, default "official"
    Sort the rows by this ranking.""",
    "resampling_seed": """\
seed : int, default 0
    The seed of the bootstrap's random number generator.""",
    "bests_sheet": """\
bests_sheet : str or int, optional
    The sheet of `bests`, if that is a workbook.""",
    "output_path": """\
path : path, optional
    The file to write. Its extension selects the format. By default, the output goes to standard output.""",
    "output_options": """\
format : {"table", "csv", "tsv", "json", "markdown", "latex", "html", "xlsx"}, optional
    The output format. By default, the extension of `path` selects it.
top : int, optional
    The number of rows to write, or 0 for all rows. By default, a table on standard output has 50 rows.""",
    "title": """\
title : str, optional
    The title of the output. By default, the source's title, sheet name or file name.""",
    "force": """\
force : bool, default False
    Replace an existing file. An input file is never replaced.""",
    "plot_target": """\
path : path, optional
    A .png, .svg or .pdf file to save the chart to.
ax : matplotlib.axes.Axes, optional
    The axes to draw on. By default the chart has a new figure.""",
    "component_axes": """\
axes : str or pair of int, optional
    The two components to plot, as in (1, 3) or "1,3". By default, the first two.""",
    "event": """\
event : str
    An event such as "100mH", "HJ" or "javelin".""",
    "calculator_options": """\
contest : str or path, optional
    A contest such as "decathlon", or a .toml file. The default is the heptathlon. A men's age group selects the men's
    table instead, and an event that is in only one table selects that table.
hand_timed : bool, default False
    Whether the race is timed by hand.
age : str or int, optional
    Apply the masters age factor for an age or an age group, such as 72 or "W70".""",
}


def insert_shared_parameters[Function: Callable[..., object]](function: Function) -> Function:
    """Return `function` itself, with each `$name` in its docstring replaced by the descriptions of that name."""
    # `python -OO` removes docstrings.
    if function.__doc__:
        function.__doc__ = Template(function.__doc__).substitute(_PARAMETER_DESCRIPTIONS)
    return function
