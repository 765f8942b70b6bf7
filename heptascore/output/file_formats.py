"""The output formats, by name and by file extension."""

from pathlib import Path

from heptascore.choices import Format
from heptascore.context import format_option
from heptascore.errors import UsageError
from heptascore.files import FilePath
from heptascore.text import format_list, quote_text

EXTENSIONS: dict[Format, tuple[str, ...]] = {
    "table": ("txt",),
    "csv": ("csv",),
    "tsv": ("tsv",),
    "json": ("json",),
    "markdown": ("md",),
    "latex": ("tex",),
    "html": ("html", "htm"),
    "xlsx": ("xlsx",),
}
IMAGE_FORMATS = ("png", "svg", "pdf")
# Rows that a terminal table shows unless `--top` says otherwise.
TERMINAL_ROW_COUNT = 50


def get_extension(path: FilePath) -> str:
    return Path(path).suffix.lower().removeprefix(".")


def choose_format(name: str | None, path: FilePath | None) -> Format:
    """Return the format called `name`, or else that of the extension of `path`, or else the terminal's."""
    if name is None and path is None:
        return "table"
    path_extension = "" if path is None else get_extension(path)
    requested = path_extension if name is None else name.lower()
    if path_extension == "xlsx" and requested != "xlsx":
        raise UsageError(
            f"The format is {requested}, but {quote_text(str(path))} has the extension of a workbook. "
            "Change the format or the extension."
        )
    for format_name, extensions in EXTENSIONS.items():
        if requested in (format_name, *extensions):
            return format_name
    if name is not None:
        raise UsageError(f"There is no format {quote_text(name)}. Choose {format_list(EXTENSIONS, conjunction='or')}.")
    choices = format_list((f".{extensions[0]}" for extensions in EXTENSIONS.values()), conjunction="or")
    raise UsageError(f"Cannot tell a format from the name {quote_text(str(path))}. End it in {choices}.")


def choose_image_format(path: FilePath | None) -> str:
    """Return the extension of `path`, which must be one of `IMAGE_FORMATS`."""
    if path is None or get_extension(path) not in IMAGE_FORMATS:
        raise UsageError(
            f"A plot is saved to a file: give {format_option('path')} a name that ends in .png, .svg or .pdf."
        )
    return get_extension(path)


def choose_report_format(path: FilePath, plot: str | None) -> str:
    """Return `html`, or the image format of `path` if the report is the single chart called `plot`."""
    if plot is not None:
        return choose_image_format(path)
    if get_extension(path) not in EXTENSIONS["html"]:
        raise UsageError(
            f"A report is a web page: end its name in .html, or choose one chart with {format_option('plot')}."
        )
    return "html"
