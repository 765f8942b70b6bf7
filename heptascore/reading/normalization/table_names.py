"""Distinguish the tables of a page that have the same name."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from heptascore.reading.joining.titles import is_meet_label
from heptascore.reading.normalization.meet_titles import select_title_lines
from heptascore.reading.normalization.normalized_table import NormalizedTable
from heptascore.reading.raw_table import TableContext


def qualify_repeated_names(tables: Sequence[NormalizedTable]) -> list[NormalizedTable]:
    """Return `tables` with each repeated name extended by the texts that differ, as in `2021, Senior Women`."""
    contexts_by_name = defaultdict(list)
    for table in tables:
        contexts_by_name[table.body.name].append(table.body.context or TableContext(()))
    shared_texts = {
        name: set.intersection(*({*each.headings, each.preceding_text} for each in contexts))
        for name, contexts in contexts_by_name.items()
    }
    return [_qualify_name(table, shared_texts[table.body.name]) for table in tables]


def _qualify_name(table: NormalizedTable, shared_texts: set[str]) -> NormalizedTable:
    body = table.body
    if body.context is None:
        return table
    headings = [text for text in body.context.headings if text not in shared_texts and text not in body.name]
    label = body.context.preceding_text
    labels = select_title_lines([label]) if label not in shared_texts and is_meet_label(label) else []
    if not headings and not labels:
        return table
    return replace(table, body=replace(body, name=", ".join([*headings, body.name, *labels])))
