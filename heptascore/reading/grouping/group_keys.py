"""Build the keys that divide rows into groups: the section, a column's value and the sex."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from heptascore import arrays
from heptascore.arrays import BoolArray, IntArray
from heptascore.diagnostics.diagnostic import Diagnostic, DiagnosticType, Severity
from heptascore.diagnostics.errors import DiagnosticError
from heptascore.diagnostics.phrases import ItemList, OptionReference, Phrase
from heptascore.reading.classification.classifier import ClassifiedTable
from heptascore.reading.classification.row_kinds import RowKind, find_athlete_rows
from heptascore.reading.classification.sex_evidence import SEXES
from heptascore.reading.dictionary_column import DictionaryColumn
from heptascore.reading.grouping.filters import to_comparison_key
from heptascore.reading.headers import HeaderResolver, find_role_columns
from heptascore.reading.labels import find_personal_names
from heptascore.reading.row_groups import RowGroups, find_fill_indices
from heptascore.rules.categories import normalize_category
from heptascore.rules.event_aliases import parse_contest_sizes
from heptascore.text import capitalize_first

MISSING_SEX = DiagnosticType(
    "missing_sex",
    Severity.FATAL,
    "{source} has both men and women, but does not say which {athlete:quoted} (row {row}) is.",
    hint="Write M or F in a column headed sex.{filter_hint}",
)


def combine_keys(keys: Sequence[DictionaryColumn], row_count: int) -> RowGroups:
    """Return a group for each distinct combination of the values of `keys`, in file order."""
    if not keys:
        return RowGroups(np.zeros(row_count, np.int32), 1)
    return RowGroups.from_codes(*(key.codes for key in keys))


def normalize_label(text: str) -> str:
    """Return `text` with single spaces, and without the `.0` or the midnight that a data frame adds."""
    return " ".join(text.split()).removesuffix(".0").removesuffix(" 00:00:00")


@dataclass(frozen=True)
class GroupKeyBuilder:
    """A key is a column whose texts are parts of group names."""

    table: ClassifiedTable
    resolver: HeaderResolver

    @cached_property
    def _is_result(self) -> BoolArray:
        kinds = self.table.row_kinds
        has_name = ~arrays.is_blank(self.table.names)
        return np.asarray(self.table.has_marks & has_name & (kinds != RowKind.REFERENCE) & (kinds != RowKind.SUMMARY))

    @cached_property
    def _is_athlete(self) -> BoolArray:
        """Whether the row is a result or an entry. Below the table, an entry must have a personal name."""
        table = self.table
        is_athlete = find_athlete_rows(table.row_kinds) | (table.row_kinds == RowKind.PERSONAL_BEST)
        is_athlete &= ~arrays.is_blank(table.names)
        is_after_marks = ~np.logical_or.accumulate(table.has_marks[::-1])[::-1] & table.has_marks.any()
        is_footer = np.logical_or.accumulate(is_after_marks & (table.row_kinds == RowKind.EMPTY))
        if len(footer_rows := np.flatnonzero(is_footer & is_athlete)):
            is_athlete[footer_rows] = find_personal_names(arrays.take(table.names, footer_rows))
        return is_athlete

    def build_section_key(self, section_names: list[str]) -> DictionaryColumn:
        row_numbers = self.table.body.row_numbers
        cells = DictionaryColumn("section", self.table.section_ids, section_names, row_numbers).drop_unused_texts()
        return self.build_key(cells.map_texts(normalize_label), f"From row {row_numbers[0]}")

    def build_column_key(self, column: int) -> DictionaryColumn:
        cells = self.table.body.encode_column(column)
        if cells.is_blank.mean() > 0.5 and not cells.is_blank[self.table.has_marks.argmax()]:
            # A merged cell has its text in the first of its rows.
            cells = replace(cells, codes=_fill_codes(cells.codes, cells.is_blank))
        # A note or a subtotal often has its text in the first column. That names no group.
        is_athlete_value = np.bincount(cells.codes[self._is_athlete], minlength=len(cells.texts)) > 0
        if is_athlete_value.any():
            cells = cells.fill_where("", ~is_athlete_value[cells.codes])
        cells = cells.map_texts(_unescape_formula).map_texts(normalize_label)
        is_age_group = self.table.schema.column_specs[column].role == "age_group"
        return self.build_key(cells, f"No {cells.heading}", normalize_category if is_age_group else to_comparison_key)

    def build_sex_key(self) -> DictionaryColumn | None:
        """Return None unless both sexes have marks. Raise `DiagnosticError` if an athlete then has no sex."""
        table = self.table
        sex_codes: IntArray = np.zeros(len(table), np.int8)
        for evidence in table.sex_evidence:
            sex_codes = np.where(sex_codes, sex_codes, evidence.sex_codes)
        if not all(((sex_codes == SEXES.index(sex)) & table.has_marks).any() for sex in ("men", "women")):
            return None
        if table.schema.is_long and not sex_codes.all():
            sex_codes = np.where(sex_codes, sex_codes, self.reduce_by_athlete(np.maximum, sex_codes))
        texts = [capitalize_first(sex or "") for sex in SEXES]
        key = self.build_key(DictionaryColumn("sex", sex_codes, texts, table.body.row_numbers))
        if key.is_blank.any():
            raise DiagnosticError(self._diagnose_missing_sex(int((key.is_blank & table.has_marks).argmax())))
        return key

    def build_key(
        self, cells: DictionaryColumn, blank_text: str = "", to_key: Callable[[str], str] = to_comparison_key
    ) -> DictionaryColumn:
        """Return `cells` with one code for all texts that have the same `to_key`.

        A blank cell becomes `blank_text` in a row of results, and takes the value of the row above in any other row.
        """
        texts = [blank_text]
        codes_by_key: dict[str, int] = {}
        text_codes = []
        for text in cells.texts:
            code = codes_by_key.setdefault(to_key(text), len(texts)) if text else 0
            if code == len(texts):
                texts.append(text)
            text_codes.append(code)
        codes = cells.broadcast_to_rows(text_codes, np.int32)
        if not codes.all():
            codes = _fill_codes(codes, (codes == 0) & ~self._is_result)
        return replace(cells, codes=codes, texts=texts).drop_unused_texts()

    def _diagnose_missing_sex(self, row: int) -> Diagnostic:
        body = self.table.body
        # The results of a whole meet also have relays, which a filter would remove.
        filters = [
            OptionReference("where", f"{cells.heading}={text}")
            for cells in map(body.encode_column, find_role_columns(self.table.schema.column_specs, "event", "meet"))
            for text in cells.sample
            if parse_contest_sizes(text)
        ]
        choices = ItemList(filters, max_count=6, conjunction="or")
        return MISSING_SEX.create(
            source=body.label,
            athlete=str(self.table.names[row]),
            row=int(body.row_numbers[row]),
            filter_hint=Phrase(" Or choose one competition with {choices}.", choices=choices) if filters else "",
        )

    def reduce_by_athlete(
        self, operation: np.ufunc, values: IntArray, outer_keys: Sequence[DictionaryColumn] = ()
    ) -> IntArray:
        """Return, for each row of a long table, `operation` applied to the `values` of all rows of its athlete."""
        names = self.table.names
        name_codes, _ = arrays.dictionary_encode(arrays.normalize_names(names))
        name_codes = _fill_codes(name_codes, arrays.is_blank(names))
        athletes = RowGroups.from_codes(name_codes, *(key.codes for key in outer_keys))
        reduced_values = np.zeros(athletes.group_count, values.dtype)
        operation.at(reduced_values, athletes.ids, values)
        return reduced_values[athletes.ids]


def _unescape_formula(text: str) -> str:
    return text[1:] if text.startswith(("'=", "'+", "'-", "'@")) else text


def _fill_codes(codes: IntArray, is_missing: BoolArray) -> IntArray:
    """Return `codes` forward-filled. Leading missing rows take the first code that is not missing."""
    first_index = int(is_missing.argmin())
    return codes.take(find_fill_indices(is_missing).clip(min=first_index))
