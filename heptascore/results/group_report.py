"""The report of several competitions: an overview with a chart, then the results of each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from heptascore.analysis.lead_history import LeadHistory
from heptascore.errors import HeptascoreError
from heptascore.output.html import MAX_PAGE_CHARTS, MAX_REPORT_ROWS, render_template
from heptascore.output.plots.svg_embedding import embed_svg
from heptascore.output.table import Table
from heptascore.results.charts.gap_chart import build_gap_chart
from heptascore.results.charts.group_charts import build_group_agreement_chart
from heptascore.results.check import CheckResult
from heptascore.results.group_comparison import GroupComparisonResult
from heptascore.results.grouped_result import MAX_DISPLAYED_GROUPS
from heptascore.results.lead_text import describe_lead
from heptascore.results.messages import Message, format_message, format_published_messages, format_warnings
from heptascore.results.report_summary import Headline, build_group_headlines
from heptascore.results.scores import ScoresResult

# The groups share this many rows, which keeps the page of any archive under 2 MB.
_MAX_TOTAL_ROWS = 1500


class _GroupSection(NamedTuple):
    results: Table
    notes: list[str]
    headlines: list[Headline]
    gap_chart: dict[str, str] | None


@dataclass(frozen=True)
class GroupReport:
    comparison: GroupComparisonResult

    @cached_property
    def _messages(self) -> Sequence[Message]:
        return self.comparison.get_diagnostics()

    @property
    def notices(self) -> list[str]:
        return list(map(format_message, self._messages))

    @property
    def warnings(self) -> list[str]:
        """The notices that are about the data."""
        return format_warnings(self._messages)

    def render_html(self, title: str | None) -> bytes:
        comparison = self.comparison
        section_count = min(len(comparison.competitions), MAX_DISPLAYED_GROUPS)
        context = {
            "groups": list(map(self._build_section, range(section_count))),
            "max_row_count": min(MAX_REPORT_ROWS, _MAX_TOTAL_ROWS // section_count),
            "chart": self._embed_chart(),
            "summary": format_published_messages(comparison.format_summary()),
            "overview": comparison.build_overview_table(),
            "notes": format_published_messages(self._messages),
        }
        return render_template("groups.html", comparison.header.with_title(title), context)

    def _embed_chart(self) -> dict[str, str]:
        groups_table = self.comparison.groups_table
        try:
            return embed_svg("groups", build_group_agreement_chart(groups_table))
        except HeptascoreError:
            return {"missing_reason": "No competition has enough athletes to measure an agreement."}

    def _build_section(self, group_id: int) -> _GroupSection:
        loaded = self.comparison.competitions.get_group(group_id)
        scores = ScoresResult(loaded)
        results = replace(scores.build_document_table(scores.rows), group=loaded.group_name)
        headlines = build_group_headlines(CheckResult(loaded), self.comparison.get_group_rankings(group_id, loaded))
        lead_history = LeadHistory(loaded.standings)
        gap_chart = None
        if lead_paragraphs := describe_lead(loaded, lead_history):
            headlines.append(Headline("The lead.", " ".join(lead_paragraphs)))
            if len(self.comparison.competitions) <= MAX_PAGE_CHARTS:
                gap_chart = embed_svg(f"gaps{group_id}", build_gap_chart(loaded, lead_history))
        return _GroupSection(results, scores.get_table_notes(), headlines, gap_chart)
