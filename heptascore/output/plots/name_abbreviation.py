"""Short, distinct labels for athletes' names."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from heptascore.output.plots.style import truncate_label

_MAX_ABBREVIATION_LENGTH = 22
# A name up to this length keeps its first word, which may be the surname.
_MAX_UNABBREVIATED_LENGTH = 16
_COUNTRY_CODE_SUFFIX = re.compile(r" \([A-Z]{2,3}\)$")


def abbreviate_names(names: Sequence[str], row_numbers: Iterable[int]) -> list[str]:
    """Return the shortest form of each name that no other name shares. Identical names get their `row_numbers`."""
    forms_by_name = [_list_forms(name, row_number) for name, row_number in zip(names, row_numbers, strict=True)]
    form_counts = Counter(form for forms in forms_by_name for form in set(forms))
    labels = []
    for forms in forms_by_name:
        unique_forms = (form for form in forms if form_counts[form] == 1)
        labels.append(next(unique_forms, forms[-1]))
    return labels


def _list_forms(name: str, row_number: int) -> list[str]:
    """Return the possible labels for `name` in order of preference, starting with one like `K. Johnson-Thompson`."""
    name_without_country = _COUNTRY_CODE_SUFFIX.sub("", name)
    first_word, _, remainder = name_without_country.partition(" ")
    is_given_name = first_word.istitle() and first_word.replace("-", "").isalpha() and remainder[:1].isupper()
    short_name = name_without_country
    if is_given_name and len(name_without_country) > _MAX_UNABBREVIATED_LENGTH:
        short_name = f"{first_word[0]}. {remainder}"
    return [
        truncate_label(short_name, _MAX_ABBREVIATION_LENGTH),
        truncate_label(name_without_country, _MAX_ABBREVIATION_LENGTH),
        truncate_label(name, _MAX_ABBREVIATION_LENGTH),
        truncate_label(name),
        f"{truncate_label(short_name, _MAX_UNABBREVIATED_LENGTH)}, row {row_number}",
    ]
