"""The XML namespaces of an ods workbook, and the styles that strike out, raise or hide its text."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from lxml.etree import _Element as Element

from heptascore.reading.formats.styled_text import TextRun

CALCEXT = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"
FO = "{urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0}"
OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_WHITE = "#ffffff"
_WHITESPACE_TAGS = (f"{TEXT}s", f"{TEXT}tab", f"{TEXT}line-break")


@dataclass
class OdsStyles:
    """The styles of a workbook, by family and name."""

    parent_names: dict[tuple[str, str], str] = field(default_factory=dict)
    is_struck: dict[tuple[str, str], bool] = field(default_factory=dict)  # only those that set the property
    superscript_names: set[str] = field(default_factory=set)
    names_by_display_name: dict[str, str] = field(default_factory=dict)
    conditions: dict[str, list[dict[str, str]]] = field(default_factory=dict)  # the attributes of each `style:map`
    text_colors: dict[tuple[str, str], str] = field(default_factory=dict)
    background_colors: dict[tuple[str, str], str] = field(default_factory=dict)
    has_formatting: bool = False  # any style is struck, a superscript or invisible

    def add_style(self, style: Element) -> None:
        name = style.get(f"{STYLE}name", "")
        family = style.get(f"{STYLE}family", "")
        if parent_name := style.get(f"{STYLE}parent-style-name"):
            self.parent_names[family, name] = parent_name
        if family == "table-cell":
            self.names_by_display_name[style.get(f"{STYLE}display-name", name)] = name
            if conditions := [dict(each.items()) for each in style.iterfind(f"{STYLE}map")]:
                self.conditions[name] = conditions
            self._add_colors(style, name)
        for properties in style.iterfind(f"{STYLE}text-properties"):
            if line_style := properties.get(f"{STYLE}text-line-through-style"):
                self.is_struck[family, name] = line_style != "none"
                self.has_formatting |= line_style != "none"
            # The position is "super", "sub", or a percentage that is positive for a superscript.
            position = properties.get(f"{STYLE}text-position", "0")
            if family == "text" and not position.startswith(("sub", "-", "0")):
                self.superscript_names.add(name)
                self.has_formatting = True

    def _add_colors(self, style: Element, name: str) -> None:
        for properties in style:
            if color := properties.get(f"{FO}color"):
                self.text_colors["table-cell", name] = color.lower()
            if color := properties.get(f"{FO}background-color"):
                self.background_colors["table-cell", name] = color.lower().replace("transparent", _WHITE)
        self.has_formatting |= self.is_invisible_cell_style(name)

    def _resolve_property[T](self, values: dict[tuple[str, str], T], family: str, name: str, default: T) -> T:
        """Return the item of `values` for the style `name`, or for its nearest ancestor that has one."""
        visited_names = set()
        while name and name not in visited_names:
            if (family, name) in values:
                return values[family, name]
            visited_names.add(name)
            name = self.parent_names.get((family, name), "")
        return default

    def resolve_strike(self, family: str, name: str, *, default: bool) -> bool:
        return self._resolve_property(self.is_struck, family, name, default)

    def is_invisible_cell_style(self, name: str) -> bool:
        text_color = self._resolve_property(self.text_colors, "table-cell", name, "")
        return text_color == self._resolve_property(self.background_colors, "table-cell", name, _WHITE)

    def is_struck_cell_style(self, name: str) -> bool:
        """Return whether the cell style with the name or display name `name` is struck."""
        return self.resolve_strike("table-cell", self.names_by_display_name.get(name, name), default=False)

    def iter_runs(self, element: Element, parent_run: TextRun) -> Iterator[TextRun]:
        """Yield the runs of a paragraph or a span, which inherits the formatting of `parent_run`."""
        name = element.get(f"{TEXT}style-name", "")
        run = TextRun(
            " " if element.tag in _WHITESPACE_TAGS else element.text or "",
            self.resolve_strike("text", name, default=parent_run.is_struck),
            parent_run.is_superscript or name in self.superscript_names,
        )
        yield run
        for child in element:
            yield from self.iter_runs(child, run)
            yield run._replace(text=child.tail or "")
