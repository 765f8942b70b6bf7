"""Find the title of a meet that is not directly above the header of each competition."""

from collections.abc import Sequence
from dataclasses import replace

from heptascore.reading.headers import SEARCH_ROWS
from heptascore.reading.joining.titles import (
    ENTRY_LIST_LABEL,
    are_categories_compatible,
    is_generic_label,
    parse_categories,
)
from heptascore.reading.labels import has_statement
from heptascore.reading.normalization.normalized_table import NormalizedTable
from heptascore.reading.normalization.preamble import create_title_line

# More lines than this above a table, or a longer line, are a menu or prose.
_MAX_TITLE_LINE_COUNT = 4
_MAX_TITLE_WORD_COUNT = 12


def select_title_lines(lines: Sequence[str]) -> list[str]:
    """Return those of the non-empty `lines` above some results that may be published as a title."""
    if len(lines) > _MAX_TITLE_LINE_COUNT:
        return []
    titles = [create_title_line([line]).title for line in lines]
    return list(filter(_may_be_title, titles))


def _may_be_title(text: str) -> bool:
    words = text.split()
    is_sentence = text.endswith((".", "?", "!")) and sum(map(str.islower, words)) > 1
    return 0 < len(words) <= _MAX_TITLE_WORD_COUNT and not is_sentence and not has_statement(text)


def select_meet_title(titles: Sequence[str]) -> str:
    """Return the first of `titles`, or "" if that is only a label such as `U17 Women`."""
    return titles[0] if titles and not is_generic_label(titles[0]) else ""


def share_meet_title(
    first_table: NormalizedTable, tables: list[NormalizedTable], joined_labels: set[str]
) -> list[NormalizedTable]:
    """Return the competitions in `tables` with the title of the source's `first_table`, if it applies to them all.

    `joined_labels` has the label of each table that was joined into one of `tables`.
    """
    titles = {_get_titles(table) for table in tables}
    has_one_title = len(titles) == 1 and all(titles)
    if has_one_title or first_table.body.meet_title:
        return tables
    title = select_meet_title(_read_first_titles(first_table, joined_labels))
    if title and all(_is_title_of(title, table, is_only_table=len(tables) == 1) for table in tables):
        return [replace(table, body=replace(table.body, meet_title=title)) for table in tables]
    return tables


def _get_titles(table: NormalizedTable) -> tuple[str, ...]:
    return tuple(line.title for line in table.title_lines if line.title)


def _read_first_titles(table: NormalizedTable, joined_labels: set[str]) -> Sequence[str]:
    """Return the titles of `table`. A list has none unless it is of the results or the entries."""
    body = table.body
    if not table.is_list:
        return _get_titles(table)
    if body.label not in joined_labels and not ENTRY_LIST_LABEL.search(body.name):
        return []
    first_row = next(filter(any, body.take(slice(SEARCH_ROWS)).to_rows()))
    texts = list(dict.fromkeys(filter(None, first_row)))
    return select_title_lines(texts) if len(texts) == 1 else []


def _is_title_of(title: str, table: NormalizedTable, *, is_only_table: bool) -> bool:
    """Return whether `table` has `title` too, or has only labels of a class that fit `title`."""
    own_titles = _get_titles(table)
    if own_titles[:1] == (title,):
        return True
    if not all(map(is_generic_label, own_titles)):
        return False
    categories = parse_categories([table.body.name, *own_titles])
    # Sheets with any other names may be other meets.
    is_class = is_only_table or (bool(categories) and (bool(own_titles) or is_generic_label(table.body.name)))
    # A class in a title, as in `Spring Open`, does not exclude the others.
    title_categories = {kind: value for kind, value in parse_categories([title]).items() if kind != "class"}
    return is_class and are_categories_compatible(title_categories, categories)
