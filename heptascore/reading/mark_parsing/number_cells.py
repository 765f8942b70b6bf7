"""Columns of totals, points and winds. They change no score, so an invalid cell there is only a warning."""

from collections.abc import Callable

from heptascore.arrays import FloatArray
from heptascore.reading.annotation.parser import is_plain_label
from heptascore.reading.annotation.vocabulary import Topic
from heptascore.reading.dictionary_column import DictionaryColumn
from heptascore.reading.extraction.raw_results import RawResults
from heptascore.reading.recorded_figures import parse_number_column
from heptascore.rules.mark_parser import parse_status
from heptascore.text import normalize_key

_NO_WIND_INFORMATION = "nwi"


def read_number_cells(
    results: RawResults, cells: DictionaryColumn | None, parse: Callable[[str], float | None], description: str
) -> FloatArray | None:
    """Return each athlete's number or NaN, or None if there is none. `description` is such as "a total"."""
    if cells is None:
        return None
    is_invalid = [parse(text) is None and not _is_known_word(text) for text in cells.texts]
    if any(is_invalid):
        reason = f"is not {description}, and is ignored"
        results.collector.add_cell_warnings(
            cells.build_errors(results.names, cells.broadcast_flags(is_invalid), reason)
        )
    return parse_number_column(cells, parse)


def _is_known_word(text: str) -> bool:
    is_status = parse_status(text) is not None or normalize_key(text) == _NO_WIND_INFORMATION
    return is_status or is_plain_label(text, Topic.GUEST)
