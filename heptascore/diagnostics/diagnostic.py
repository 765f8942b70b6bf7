"""A diagnostic as a record, and the two ways in which it becomes a sentence."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import Final, Literal

from heptascore.diagnostics.phrases import format_template
from heptascore.text import join_sentences

# As a type's `published` template: the message quotes no cell, path or option, so it is published unchanged.
SAME_AS_MESSAGE: Final = True


class Severity(IntEnum):
    DETAIL = 0  # how the file was read; only `check` shows it
    INFO = 1  # a consequence of the caller's own options; a notice, but no Python warning
    WARNING = 2  # something to know about the data
    ERROR = 3  # an invalid cell or row; the run stops unless `skip_invalid` is set
    FATAL = 4  # a whole group cannot be read


@dataclass(frozen=True)
class DiagnosticType:
    """The wording of one kind of diagnostic. Each text is a template, as `phrases` describes.

    `published` is the allow list for pages, documents and workbooks: without it, they leave the diagnostic out. It
    may name athletes, clubs, marks, events, column headings and row numbers, and no other cell, path or option.
    """

    code: str
    severity: Severity
    message: str
    hint: str = ""  # what the caller can do about it
    published: str | Literal[True] | None = None
    is_other_data: bool = False  # the table holds no contest's marks, though it may suit a general PCA

    def create(
        self, *, group: int | None = None, row: int | None = None, column: str | None = None, **values: object
    ) -> Diagnostic:
        return Diagnostic(self, values, group, row, column)


@dataclass(frozen=True, eq=False)
class Diagnostic:
    type: DiagnosticType
    values: Mapping[str, object]
    group: int | None = None  # the id of its group; None if it applies to every group
    row: int | None = None  # as an editor numbers it
    column: str | None = None  # the heading

    @property
    def code(self) -> str:
        return self.type.code

    @property
    def severity(self) -> Severity:
        return self.type.severity

    def __str__(self) -> str:
        return self.format_message()

    def with_group(self, group: int | None) -> Diagnostic:
        return Diagnostic(self.type, self.values, group, self.row, self.column)

    def format_message(self) -> str:
        """Return the message and the hint, for the person or the program that called."""
        return self._format(join_sentences(self.type.message, self.type.hint))

    def format_published(self) -> str | None:
        """Return the text that others may read, or None if the diagnostic is not published."""
        template = self.type.message if self.type.published is SAME_AS_MESSAGE else self.type.published
        return self._format(template) if isinstance(template, str) else None

    def _format(self, template: str) -> str:
        return format_template(template, {"row": self.row, "column": self.column, **self.values})
