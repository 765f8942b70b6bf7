"""Collect the positions of a PDF page's text and graphics, as visitors of pypdf's text extraction.

A point is a complex number, in the coordinates of the page.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import batched, chain, pairwise
from typing import Any, NamedTuple

from pypdf import PageObject, Transformation

from heptascore.reading.formats.pdf.words import Segment, TextOperation, Word, get_entry, iter_words

_SHOW_OPERATORS = (b"Tj", b"TJ", b"'", b'"')
_TEXT_POSITION_OPERATORS = (b"BT", b"Td", b"TD", b"Tm", b"T*", b"'", b'"')
_STROKE_OPERATORS = (b"S", b"s", b"B", b"B*", b"b", b"b*")
_FILL_OPERATORS = (b"f", b"F", b"f*", b"B", b"B*", b"b", b"b*")
_PATH_END_OPERATORS = {*_STROKE_OPERATORS, *_FILL_OPERATORS, b"n"}
_CURVE_OPERATORS = (b"c", b"v", b"y")
_FILL_COLOR_OPERATORS = (b"g", b"rg", b"k", b"cs", b"sc", b"scn")
_UNIT_SQUARE = ((0, 0), (1, 0), (1, 1), (0, 1))
_IDENTITY_MATRIX = (1, 0, 0, 1, 0, 0)
_MAX_LINE_THICKNESS = 2.0  # in points


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @classmethod
    def from_points(cls, points: Sequence[complex]) -> Box:
        x_values = [point.real for point in points]
        y_values = [point.imag for point in points]
        return cls(min(x_values), min(y_values), max(x_values), max(y_values))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def area(self) -> float:
        return self.width * self.height

    def contains(self, point: complex) -> bool:
        return self.left <= point.real <= self.right and self.bottom <= point.imag <= self.top


@dataclass(frozen=True)
class _State:
    """The part of the graphics state that pypdf does not pass to a visitor."""

    resources: Any
    form_matrix: Transformation  # from the current form XObject to the page
    font_name: str = ""
    font_size: float = 0.0
    is_fill_white: bool = False


@dataclass
class PageGeometry:
    page: PageObject
    lines: list[Segment] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    pictures: list[Box] = field(default_factory=list)
    colored_areas: list[Box] = field(default_factory=list)  # filled with anything but white
    white_text_operations: list[TextOperation] = field(default_factory=list)
    _text_operations: list[TextOperation] = field(default_factory=list)
    _states: list[_State] = field(default_factory=list)
    _subpaths: list[list[complex]] = field(default_factory=list)
    _curve_points: list[complex] = field(default_factory=list)  # the control points of the current path
    _is_line_start: bool = True

    @cached_property
    def words(self) -> list[Word]:
        return list(iter_words(self._text_operations))

    @cached_property
    def page_box(self) -> Box:
        box = self.page.mediabox
        return Box.from_points([complex(box.left, box.bottom), complex(box.right, box.top)])

    def get_text(self, text_indices: Collection[int]) -> str:
        """Return the items of `texts` at `text_indices` on one line."""
        texts = [self.texts[index] for index in sorted(text_indices) if index < len(self.texts)]
        return " ".join(" ".join(texts).split())

    def extract_text(self) -> str:
        """Return the page's text in plain mode, and collect its geometry in the same pass."""
        self._states = [_State(get_entry(self.page, "/Resources"), Transformation())]
        return self.page.extract_text(
            visitor_operand_before=self._enter_form,
            visitor_operand_after=self._visit_operator,
            visitor_text=lambda text, *_: self.texts.append(text),
        )

    def _enter_form(self, operator: bytes, operands: list[Any], matrix: list[float], _: list[float]) -> None:
        if operator == b"Do" and operands:
            state = self._states[-1]
            form = get_entry(get_entry(state.resources, "/XObject"), operands[0])
            form_matrix = _concatenate(get_entry(form, "/Matrix") or _IDENTITY_MATRIX, matrix, state.form_matrix.ctm)
            if get_entry(form, "/Subtype") == "/Image":
                self._add_picture(matrix)
            resources = get_entry(form, "/Resources") or state.resources
            self._states.append(replace(state, resources=resources, form_matrix=form_matrix))

    def _visit_operator(
        self, operator: bytes, operands: list[Any], matrix: list[float], text_matrix: list[float]
    ) -> None:
        state = self._states[-1]
        if operator in _TEXT_POSITION_OPERATORS:
            self._is_line_start = True
        match operator, operands:
            case b"q", _:
                self._states.append(state)
            case (b"Q", _) | (b"Do", [_, *_]) if len(self._states) > 1:
                self._states.pop()
            case b"Tf", [name, int() | float() as size]:
                self._states[-1] = replace(state, font_name=name, font_size=float(size))
            case _, [*_, shown] if operator in _SHOW_OPERATORS:
                items = shown if isinstance(shown, list) else [shown]
                self._add_text(items, _concatenate(text_matrix, matrix, state.form_matrix.ctm))
            case _ if operator in _FILL_COLOR_OPERATORS:
                if _is_white(operator, operands) != state.is_fill_white:
                    self._states[-1] = replace(state, is_fill_white=not state.is_fill_white)
            case b"INLINE IMAGE", _:
                self._add_picture(matrix)
            case b"sh", _:
                # A gradient fills the clipping path, which is not tracked.
                self.colored_areas.append(self.page_box)
            case _:
                self._add_path_operator(operator, operands, matrix)

    def _add_text(self, items: list[Any], transformation: Transformation) -> None:
        state = self._states[-1]
        x_axis, y_axis, origin = (complex(x, y) for x, y in batched(transformation.ctm, 2, strict=True))
        operation = TextOperation(
            items,
            font=get_entry(get_entry(state.resources, "/Font"), state.font_name),
            line_origin=origin,
            x_axis=x_axis * state.font_size,
            y_axis=y_axis * state.font_size,
            is_line_start=self._is_line_start,
            text_index=len(self.texts),
        )
        self._is_line_start = False
        self._text_operations.append(operation)
        if state.is_fill_white:
            self.white_text_operations.append(operation)

    def _add_picture(self, matrix: list[float]) -> None:
        self.pictures.append(Box.from_points(self._transform_points(matrix, *_UNIT_SQUARE)))

    def _add_path_operator(self, operator: bytes, operands: list[Any], matrix: list[float]) -> None:
        match operator, operands:
            case b"m", [int() | float() as x, int() | float() as y]:
                self._subpaths.append(self._transform_points(matrix, (x, y)))
            case b"l", [int() | float() as x, int() | float() as y] if self._subpaths:
                self._subpaths[-1] += self._transform_points(matrix, (x, y))
            case b"re", [x, y, width, height] if all(isinstance(each, int | float) for each in operands):
                corners = (x, y), (x + width, y), (x + width, y + height), (x, y + height)
                self._subpaths.append(self._transform_points(matrix, *corners))
            case _ if operator in _CURVE_OPERATORS:
                self._subpaths.append([])
                self._curve_points += self._transform_points(matrix, *zip(operands[::2], operands[1::2], strict=False))
            case _ if operator in _PATH_END_OPERATORS:
                self._paint_path(operator)

    def _paint_path(self, operator: bytes) -> None:
        if operator in _STROKE_OPERATORS:
            self.lines += [Segment(*pair) for points in self._subpaths for pair in pairwise(points)]
        elif operator in _FILL_OPERATORS:
            self.lines += filter(None, map(_find_center_line, self._subpaths))
        points = [*self._curve_points, *chain.from_iterable(self._subpaths)]
        if points and operator in _FILL_OPERATORS and not self._states[-1].is_fill_white:
            self.colored_areas.append(Box.from_points(points))
        self._subpaths.clear()
        self._curve_points.clear()

    def _transform_points(self, matrix: list[float], *points: tuple[float, float]) -> list[complex]:
        transformation = _concatenate(matrix, self._states[-1].form_matrix.ctm)
        return [complex(*transformation.apply_on(point)) for point in points]


def _is_white(operator: bytes, operands: list[Any]) -> bool:
    """Return whether one of `_FILL_COLOR_OPERATORS` sets white. A single operand of `sc` may be a spot colour."""
    if operator == b"k":
        return operands == [0, 0, 0, 0]
    return operands == ([1] if operator == b"g" else [1, 1, 1])


def _concatenate(*matrices: Any) -> Transformation:
    """Return the transformation that applies each of `matrices` in turn."""
    transformation, *others = (Transformation(tuple(matrix)) for matrix in matrices)
    for other in others:
        if other.ctm != _IDENTITY_MATRIX:
            transformation = transformation.transform(other)
    return transformation


def _find_center_line(corners: list[complex]) -> Segment | None:
    """Return the long axis of a filled rectangle that is as thin as a line, or None for any other shape."""
    if len(set(corners)) != 4:
        return None
    first, second, third, fourth = corners[:4]
    if abs(first - second) > abs(second - third):
        first, second, third, fourth = second, third, fourth, first
    if max(abs(first - second), abs(third - fourth)) > _MAX_LINE_THICKNESS:
        return None
    return Segment((first + second) / 2, (third + fourth) / 2)
