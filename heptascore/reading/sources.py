"""Open a source as raw tables: a path, a sample name, an open file, or another library's table."""

import codecs
import os
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any, Protocol, cast
lazy from importlib import resources

import charset_normalizer
import numpy as np
lazy import pandas as pd

from heptascore import arrays, files
from heptascore.arrays import FrameIndex, StringArray
from heptascore.context import format_option
from heptascore.diagnostics.diagnostic import Diagnostic, DiagnosticType, Severity
from heptascore.errors import HeptascoreError
from heptascore.files import FilePath
from heptascore.options import FileOptions, ReadOptions
from heptascore.reading.formats import BINARY_READERS, TEXT_READERS
from heptascore.reading.formats.dataframes import read_data_frame
from heptascore.reading.formats.delimited import decode_sample
from heptascore.reading.formats.html import is_html
from heptascore.reading.formats.pdf import extract_pdf_text
from heptascore.reading.raw_table import RawTable
from heptascore.text import casefold_and_strip_accents, format_list, quote_text
lazy from heptascore.reading.formats.html_encoding import decode_as_declared
lazy from heptascore.reading.meet_sheets import (
    build_sheet_table,
    find_omitted_groups,
    to_group_options,
    to_read_options,
)
lazy from heptascore.stored_meet import ImportedFile, parse_meet

ASSUMED_ENCODING = DiagnosticType(
    "assumed_encoding",
    Severity.WARNING,
    "The text is not Unicode, and was read as {encoding}, which gives {example:quoted}.",
    hint="If that is misspelt, name its encoding, as with {option.encoding:cp1250}.",
    published="The text is not Unicode, and was read as {encoding}.",
)

SAMPLE_PREFIX = "sample:"
# The build installs data/*.csv as this package; see `force-include` in pyproject.toml.
_SAMPLE_PACKAGE = "heptascore_samples"
_SAMPLE_FILE_NAMES = {"seoul": "seoul-1988.csv", "athens": "athens-2004-decathlon.csv"}
_CANDIDATE_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_MAX_CONTROL_CHARACTER_FRACTION = 0.02
_STORED_MEET_START = re.compile(rb'\W{1,20}"heptascore_meet"')


class ArrowStream(Protocol):
    """A table of pyarrow, polars, DuckDB or any library with the Arrow PyCapsule interface."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


type RawSource = FilePath | IO[bytes] | IO[str] | pd.DataFrame | ArrowStream


@dataclass(frozen=True)
class SourceDocument:
    """The uninterpreted tables of one source."""

    tables: list[RawTable]
    name: str | None = None  # as the caller gave it
    input_paths: tuple[str, ...] = ()
    index: FrameIndex | None = None  # of a pandas DataFrame
    assumed_encoding: str | None = None  # set if the text is not Unicode
    first_non_ascii_word: str = ""  # as decoded with `assumed_encoding`
    # These are set for a stored meet. Its invalid cells stop no run, as the browser application marks them.
    is_stored_meet: bool = False
    stored_options: ReadOptions = field(default_factory=ReadOptions)
    group_options: dict[str, ReadOptions] = field(default_factory=dict)  # by the name of the group
    omitted_groups: dict[str, Diagnostic] = field(default_factory=dict)
    imported_name: str = ""  # if the tables are those of its imported file

    def collect_diagnostics(self, names: StringArray) -> list[Diagnostic]:
        """Return the diagnostics of the file format. One of `names` illustrates an assumed encoding, if possible."""
        diagnostics = [diagnostic for table in self.tables for diagnostic in table.diagnostics]
        if self.assumed_encoding:
            non_ascii_indices = np.flatnonzero(arrays.match_regex(names, "[^ -~]"))
            example = str(names[int(non_ascii_indices[0])]) if len(non_ascii_indices) else self.first_non_ascii_word
            diagnostics.append(ASSUMED_ENCODING.create(encoding=self.assumed_encoding, example=example))
        return diagnostics


def open_source(source: RawSource, options: FileOptions) -> SourceDocument:
    """Return the tables of `source`, decoded and selected by the `encoding` and `sheet` in `options`."""
    if isinstance(source, str | os.PathLike):
        return _open_path(source, options)
    if callable(getattr(type(source), "read", None)):
        return _open_stream(cast("IO[bytes] | IO[str]", source), options)
    table, index = read_data_frame(source)
    _reject_sheet_option(table.label, options)
    return SourceDocument([table], index=index)


def _open_path(source: FilePath, options: FileOptions) -> SourceDocument:
    name = files.get_display_name(source)
    is_sample = isinstance(source, str) and source.startswith(SAMPLE_PREFIX)
    path = get_sample_path(name) if is_sample else source
    directory = None if path == files.STANDARD_STREAM else Path(path).parent
    document = _parse_file(name, files.read_bytes(path), options, directory)
    input_paths = (files.to_absolute_path(path), *document.input_paths)
    return replace(document, name=document.name or name, input_paths=input_paths)


def get_sample_path(sample_name: str) -> Path:
    """Return the path of the file for a `sample_name` such as "sample:seoul"."""
    file_name = _SAMPLE_FILE_NAMES.get(sample_name.removeprefix(SAMPLE_PREFIX).lower())
    if file_name is None:
        choices = format_list((SAMPLE_PREFIX + name for name in _SAMPLE_FILE_NAMES), conjunction="or")
        raise HeptascoreError(f"There is no {quote_text(sample_name)}. Try {choices}.")
    return Path(str(resources.files(_SAMPLE_PACKAGE) / file_name))


def _open_stream(file: IO[bytes] | IO[str], options: FileOptions) -> SourceDocument:
    name = getattr(file, "name", None)
    path = name if isinstance(name, str) else None
    label = path or "the open file"
    try:
        is_text_stream = isinstance(file.read(0), str)
        data = files.read_stream(label, file)
    except (OSError, UnicodeError) as error:
        raise HeptascoreError(f"Cannot read {label}: {error}.") from None
    if is_text_stream:
        options = {**options, "encoding": "utf-8"}
    input_paths = (files.to_absolute_path(path),) if path else ()
    return replace(_parse_file(label, data, options), name=path, input_paths=input_paths)


def open_imported_file(imported_file: ImportedFile, directory: Path) -> SourceDocument:
    """Return the tables of the copy of `imported_file` in a meet's `directory`, with its stored options."""
    path = directory / imported_file.copy_name
    options = to_read_options(imported_file.options, directory)
    document = _parse_file(imported_file.name, files.read_bytes(path), options)
    return replace(
        document,
        name=imported_file.name,
        input_paths=(files.to_absolute_path(path),),
        is_stored_meet=True,
        stored_options=document.stored_options | options,
        group_options=to_group_options(imported_file.options),
        imported_name=imported_file.name,
    )


def _parse_stored_meet(label: str, data: bytes, options: FileOptions, directory: Path | None) -> SourceDocument:
    meet = parse_meet(label, data)
    if meet.sheets is None:
        if directory is None or meet.imported_file is None:
            raise HeptascoreError(f"{label} has no marks: they are in the imported file beside it. Give that file.")
        return open_imported_file(meet.imported_file, directory)
    sheets = [sheet for sheet in meet.sheets.values() if any(sheet.rows.values())]
    if not sheets:
        raise HeptascoreError(f"{quote_text(meet.title)} has no athletes yet.")
    tables = _select_tables(label, [build_sheet_table(sheet, meet.title, directory) for sheet in sheets], options)
    stored_options: ReadOptions = {"tie_break": True} if meet.tie_break else {}
    return SourceDocument(
        tables, is_stored_meet=True, stored_options=stored_options, omitted_groups=find_omitted_groups(meet)
    )


def _parse_file(label: str, data: bytes, options: FileOptions, directory: Path | None = None) -> SourceDocument:
    """Return the tables in `data`. `directory` is that of the file, where a stored meet has its other files."""
    if _STORED_MEET_START.match(data):
        return _parse_stored_meet(label, data, options, directory)
    for read_binary in BINARY_READERS:
        if (tables := read_binary(label, data, options)) is not None:
            return SourceDocument(tables)
    encoding = options.get("encoding")
    if pdf_text := extract_pdf_text(label, data):
        data = pdf_text
        encoding = "utf-8"
    text, assumed_encoding = _decode_text(label, data, encoding)
    non_ascii_word = _find_non_ascii_word(text) if assumed_encoding else ""
    # Each copy of a large file is freed as soon as the next one exists.
    del data
    data = text.encode(errors="replace")
    del text
    data = _normalize_text(label, data)
    tables = next(filter(None, (read_text(label, data) for read_text in TEXT_READERS)))
    return SourceDocument(
        _select_tables(label, tables, options), assumed_encoding=assumed_encoding, first_non_ascii_word=non_ascii_word
    )


def _select_tables(label: str, tables: list[RawTable], options: FileOptions) -> list[RawTable]:
    """Return the tables of a page or a printout that the `sheet` option selects by name or number."""
    requested_sheet = options.get("sheet")
    if requested_sheet is None or not tables[0].name:
        _reject_sheet_option(label, options)
        return tables
    key = casefold_and_strip_accents(str(requested_sheet))
    selected_tables = [
        table for number, table in enumerate(tables, 1) if key in (casefold_and_strip_accents(table.name), str(number))
    ]
    if not selected_tables:
        table_names = format_list(quote_text(table.name) for table in tables)
        raise HeptascoreError(f"{label} has no table {quote_text(str(requested_sheet))}. It has {table_names}.")
    return selected_tables


def _reject_sheet_option(label: str, options: FileOptions) -> None:
    if options.get("sheet") is not None:
        raise HeptascoreError(f"{label} is not a workbook, so it has no sheets. Leave out {format_option('sheet')}.")


def _decode_text(label: str, data: bytes, encoding: str | None) -> tuple[str, str | None]:
    """Return the text, and the name of its encoding if that is assumed. An `encoding` of None is detected."""
    if encoding:
        try:
            return data.decode(encoding), None
        except (LookupError, UnicodeError) as error:
            raise HeptascoreError(
                f"Cannot read {label} as {encoding}: {error}. Check {format_option('encoding')}."
            ) from None
    if is_html(data) and (text := decode_as_declared(data)) is not None:
        return text, None
    # With a sample of one character, an encoding is chosen because it decodes the file, and not by letter frequencies.
    # By those, Windows-1252 can outrank UTF-8 for a valid UTF-8 table of names, which turns Zoë into ZoÃ«.
    matches = charset_normalizer.from_bytes(
        data, steps=1, chunk_size=1, threshold=10, cp_isolation=_CANDIDATE_ENCODINGS
    )
    best_match = matches.best()
    if best_match is None:
        raise _build_unknown_format_error(label)
    assumed_encoding = "Windows-1252" if best_match.encoding == "cp1252" else None
    return str(best_match), assumed_encoding


def _find_non_ascii_word(text: str) -> str:
    match = re.search(r"\w{0,20}[^\x00-\x7f]\w{0,20}", text)
    return match[0] if match else ""


def _normalize_text(label: str, data: bytes) -> bytes:
    """Return the UTF-8 `data` with LF line endings and no BOM. Raise `HeptascoreError` if it is empty or binary."""
    data = data.removeprefix(codecs.BOM_UTF8)
    if not data or data.isspace():
        raise HeptascoreError(f"{label} is empty. Save the results in it, and try again.")
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    sample = decode_sample(data)
    control_character_count = len(re.findall("[\x00-\x08\x0e-\x1a]", sample))
    if control_character_count > _MAX_CONTROL_CHARACTER_FRACTION * len(sample):
        raise _build_unknown_format_error(label)
    return data


def _build_unknown_format_error(label: str) -> HeptascoreError:
    return HeptascoreError(
        f"{label} is not a text table, a web page, a PDF, a workbook, JSON or Parquet. Save it as CSV or xlsx; "
        f"if it is text, name its {format_option('encoding')}."
    )
