"""Read the sex that a row's cells indicate."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from heptascore.arrays import IntArray
from heptascore.reading.classification.schema import TableSchema
from heptascore.reading.dictionary_column import DictionaryColumn
from heptascore.reading.headers import HeaderResolver, find_role_columns
from heptascore.reading.raw_table import RawTable
from heptascore.rules.categories import find_sex_in_text, parse_sex
from heptascore.text import normalize_key

SEXES = (None, "men", "women")
# A column of events has fewer distinct texts, even if they include heats and pools.
MAX_LABEL_COUNT = 2000


class SexEvidenceColumn(NamedTuple):
    """Cells that give athletes' sexes: a column of sexes or classes, or the names of events."""

    cells: DictionaryColumn
    sex_codes: IntArray  # indices into `SEXES`
    is_event_name: bool

    def take(self, athletes: IntArray) -> SexEvidenceColumn:
        return SexEvidenceColumn(self.cells.take(athletes), self.sex_codes[athletes], self.is_event_name)


def create_sex_evidence(
    cells: DictionaryColumn, sexes: Sequence[str | None], *, is_event_name: bool
) -> SexEvidenceColumn:
    """Return the evidence of `cells`, given an item of `SEXES` for each of its texts."""
    return SexEvidenceColumn(cells, cells.broadcast_to_rows(list(map(SEXES.index, sexes)), np.int8), is_event_name)


def read_sex_evidence(table: RawTable, schema: TableSchema, resolver: HeaderResolver) -> list[SexEvidenceColumn]:
    """Return the evidence of the columns of sexes, age groups and events, in order of priority."""
    columns = schema.get_role_columns("sex", "age_group")
    if schema.is_long:
        columns += find_role_columns(schema.column_specs, "event")
    evidence = []
    for column in columns:
        cells = table.encode_column(column)
        role = schema.column_specs[column].role
        if role == "sex":
            sexes = _parse_sex_column(cells)
        elif role == "age_group" or len(cells.texts) > MAX_LABEL_COUNT:
            sexes = list(map(find_sex_in_text, cells.texts))
        else:
            sexes = [_parse_event_sex(text, resolver) for text in cells.texts]
        evidence.append(create_sex_evidence(cells, sexes, is_event_name=role == "event"))
    return evidence


def _parse_sex_column(cells: DictionaryColumn) -> list[str | None]:
    sexes = list(map(parse_sex, cells.texts))
    if normalize_key(cells.heading) not in ("sexo", "genero"):
        return sexes
    # In Spanish, M is mujer beside H (hombre), masculino beside F (femenino), and ambiguous without either.
    keys = list(map(normalize_key, cells.texts))
    if "h" in keys and "f" not in keys:
        sex_of_m: str | None = "women"
    else:
        sex_of_m = "men" if "women" in sexes else None
    return [sex_of_m if key == "m" else sex for key, sex in zip(keys, sexes, strict=True)]


def _parse_event_sex(text: str, resolver: HeaderResolver) -> str | None:
    event_name = resolver.resolve_heading(text).event_name
    return event_name.table if event_name else find_sex_in_text(text)
