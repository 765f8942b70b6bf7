"""A document: its header and its blocks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from heptascore import __version__
from heptascore.output.table import Block
from heptascore.text import GENERATOR_LABEL, format_list, join_sentences
lazy from heptascore.output.plots.figure import Chart

# `dataclass` evaluates annotations, which would import matplotlib. It does not evaluate a `type` statement.
type ChartBuilder = Callable[[], Chart | None]


@dataclass(frozen=True)
class DocumentHeader:
    """What a document states about itself. Every field but `paths` is published as it is."""

    title: str
    warnings: Sequence[str] = ()  # why it is not the real or the complete result
    facts: Sequence[str] = ()  # the group, the stage, any filter and the scoring rules
    credit: str = ""  # the source of the scoring tables
    paths: Sequence[str] = ()  # the input files as the caller named them; only their base names are published
    is_hypothetical: bool = False  # a what-if or a forecast, or made from a source that was one

    @property
    def summary(self) -> str:
        return join_sentences(*self.warnings, *self.facts)

    @property
    def footer(self) -> str:
        file_names = dict.fromkeys(PurePath(path).name for path in self.paths)
        data_credit = f"Data: {format_list(file_names)}." if file_names else None
        return join_sentences(self.credit, data_credit, f"{GENERATOR_LABEL} {__version__}.")

    def with_title(self, title: str | None) -> DocumentHeader:
        return replace(self, title=title) if title else self

    def with_file(self, path: str | None) -> DocumentHeader:
        return replace(self, paths=[*self.paths, path]) if path else self


@dataclass(frozen=True)
class ChartBlock:
    """A chart that only a page shows. No other format calls `build_chart`, which returns None if there is no chart."""

    build_chart: ChartBuilder
    group: str = ""  # the name of its group, if it is one of several


type PageBlock = Block | ChartBlock


@dataclass(frozen=True)
class Document:
    """Finished text, tables and charts, which a writer renders unchanged."""

    header: DocumentHeader
    page_blocks: Sequence[PageBlock]

    @property
    def blocks(self) -> list[Block]:
        """The paragraphs and tables, for a format without charts."""
        return [block for block in self.page_blocks if not isinstance(block, ChartBlock)]
