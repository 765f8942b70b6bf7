"""The part of `RawResults` that depends on the layout."""

from dataclasses import dataclass, field

from heptascore.arrays import BoolArray, IntArray
from heptascore.reading.annotation.columns import AnnotatedColumn
from heptascore.reading.classification.sex_evidence import SexEvidenceColumn
from heptascore.reading.dictionary_column import DictionaryColumn
from heptascore.reading.extraction.raw_results import EventColumns


@dataclass(frozen=True)
class ExtractedCells:
    """The fields are those of `RawResults`, and have an item for each athlete unless their comment says otherwise."""

    athlete_rows: IntArray  # the index of each athlete's row, or first row
    events: dict[str, EventColumns]
    event_row_masks: dict[str, BoolArray]  # for each row of the table, whether it has this event
    recorded_total: DictionaryColumn | None
    recorded_place: DictionaryColumn | None
    annotations: list[AnnotatedColumn]
    event_sex_evidence: list[SexEvidenceColumn]
    unmapped_columns: list[DictionaryColumn] = field(default_factory=list)
    unmapped_events: list[DictionaryColumn] = field(default_factory=list)
