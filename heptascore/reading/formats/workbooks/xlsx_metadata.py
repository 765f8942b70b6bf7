"""Read the `WorksheetMetadata` of an xlsx workbook with lxml."""

import posixpath
import zipfile
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import lxml.etree
from lxml.etree import _Element as Element

from heptascore import limits
from heptascore.reading.formats.workbooks.addresses import parse_address, parse_range
from heptascore.reading.formats.workbooks.worksheet_metadata import CellComment, VerticalMerge, WorksheetMetadata
from heptascore.reading.formats.workbooks.xlsx_colors import find_invisible_style_ids
from heptascore.reading.formats.workbooks.xlsx_rows import TRUE_VALUES, RowScanner, SharedStrings
from heptascore.reading.formats.workbooks.xlsx_strike_rules import has_struck_font, is_struck_font, iter_strike_rules

_WORKBOOK_PART = "xl/workbook.xml"


def is_xlsx_archive(archive: zipfile.ZipFile) -> bool:
    return _WORKBOOK_PART in map(str.lower, archive.namelist())


class _Relationship(NamedTuple):
    type_uri: str
    path: str  # of its target


class XlsxPackage:
    """The parts of a workbook that all sheets share."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._paths_by_key = {path.lower(): path for path in archive.namelist()}  # part names ignore case
        self._relationships_by_part: dict[str, dict[str, _Relationship]] = {}

    def read_metadata(self, sheet_name: str) -> WorksheetMetadata:
        sheet_path = self._resolve_relationship(_WORKBOOK_PART, self._sheets_by_name[sheet_name])
        sheet_xml = self._read_part(sheet_path)
        scanner = RowScanner(
            WorksheetMetadata(len(sheet_xml)), self._struck_style_ids, self._invisible_style_ids, self._shared_strings
        )
        root = scanner.scan_rows(sheet_xml)
        metadata = scanner.metadata
        for merge in root.iterfind("{*}mergeCells/{*}mergeCell"):
            row_numbers, column_numbers = parse_range(merge.get("ref", ""))
            if row_numbers.stop - row_numbers.start > 1:
                metadata.vertical_merges.append(VerticalMerge(column_numbers.start, row_numbers.start, row_numbers[-1]))
        if root.find("{*}legacyDrawing") is not None:
            metadata.comments = list(self._iter_comments(sheet_path))
        metadata.strike_rules = list(iter_strike_rules(root, self._struck_differential_style_ids))
        if metadata.hidden_rows:
            ranges = self._find_filtered_ranges(sheet_path, root)
            metadata.filtered_rows = {row for row in metadata.hidden_rows if any(row in each for each in ranges)}
            metadata.hidden_rows -= metadata.filtered_rows
        return metadata

    def _iter_comments(self, sheet_path: str) -> Iterator[CellComment]:
        """Yield each comment of the sheet. A threaded comment has a copy in the same part."""
        for relationship_type, path in self._read_relationships(sheet_path).values():
            if relationship_type.endswith("/comments") and path.lower() in self._paths_by_key:
                for comment in self._parse_part(path).iter("{*}comment"):
                    text = "".join(run.text or "" for run in comment.iter("{*}t"))
                    yield CellComment(*parse_address(comment.get("ref", "")), text)

    def _find_filtered_ranges(self, sheet_path: str, sheet: Element) -> list[range]:
        """Return the row numbers of each filter that has a criterion, in `sheet` or in one of its tables."""
        tables = [self._parse_part(self._resolve_relationship(sheet_path, part)) for part in sheet.iter("{*}tablePart")]
        filters = [each for parent in (sheet, *tables) for each in parent.iterfind("{*}autoFilter")]
        active_filters = [each for each in filters if each.find("{*}filterColumn/*") is not None]
        properties = sheet.find("{*}sheetPr")
        if not active_filters and properties is not None and properties.get("filterMode") in TRUE_VALUES:
            # An advanced filter has no element with its range.
            return [range(limits.MAX_ROWS + 1)]
        return [parse_range(each.get("ref", "")).row_numbers for each in active_filters]

    @cached_property
    def _sheets_by_name(self) -> dict[str, Element]:
        return {sheet.get("name", ""): sheet for sheet in self._parse_part(_WORKBOOK_PART).iter("{*}sheet")}

    @cached_property
    def _invisible_style_ids(self) -> set[str]:
        return find_invisible_style_ids(self._styles)

    @cached_property
    def _styles(self) -> Element:
        has_part = "xl/styles.xml" in self._paths_by_key
        return self._parse_part("xl/styles.xml") if has_part else lxml.etree.Element("styleSheet")

    @cached_property
    def _struck_differential_style_ids(self) -> set[str]:
        styles = self._styles.iterfind("{*}dxfs//{*}dxf")
        return {str(index) for index, style in enumerate(styles) if has_struck_font(style)}

    @cached_property
    def _struck_style_ids(self) -> set[str]:
        fonts = self._styles.iterfind("{*}fonts//{*}font")
        font_ids = {str(index) for index, font in enumerate(fonts) if is_struck_font(font)}
        cell_styles = self._styles.iterfind("{*}cellXfs/{*}xf")
        return {str(index) for index, style in enumerate(cell_styles) if style.get("fontId", "0") in font_ids}

    @cached_property
    def _shared_strings(self) -> SharedStrings:
        has_part = "xl/sharedstrings.xml" in self._paths_by_key
        return SharedStrings(self._read_part("xl/sharedStrings.xml") if has_part else b"<sst/>")

    def _read_part(self, path: str) -> bytes:
        return self._archive.read(self._paths_by_key[path.lower()])

    def _parse_part(self, path: str) -> Element:
        return lxml.etree.fromstring(self._read_part(path), lxml.etree.XMLParser(resolve_entities=False))

    def _resolve_relationship(self, source_path: str, reference: Element) -> str:
        """Return the path of the part that the element `reference` in the part `source_path` refers to."""
        relationship_id = next(value for name, value in reference.items() if name.endswith("}id"))
        return self._read_relationships(source_path)[relationship_id].path

    def _read_relationships(self, source_path: str) -> dict[str, _Relationship]:
        """Return the relationships of the part `source_path` by id. The result is cached."""
        if source_path not in self._relationships_by_part:
            directory, file_name = posixpath.split(source_path)
            relationships = {}
            for element in self._parse_part(f"{directory}/_rels/{file_name}.rels"):
                path = posixpath.normpath(posixpath.join("/", directory, element.get("Target", "")))
                relationships[element.get("Id", "")] = _Relationship(element.get("Type", ""), path.lstrip("/"))
            self._relationships_by_part[source_path] = relationships
        return self._relationships_by_part[source_path]
