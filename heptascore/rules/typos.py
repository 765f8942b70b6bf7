"""Generate the marks that may have been intended by a mistyped mark. Marks are in hundredths."""

from collections.abc import Iterator
from itertools import chain, pairwise
from string import digits

from heptascore.rules.events import Event
from heptascore.rules.marks import format_hundredths

HUNDREDTHS_PER_MINUTE = 6000  # in hundredths of a second


def iter_punctuation_corrections(event: Event, hundredths: int) -> Iterator[int]:
    """Yield the marks with the same digits and different punctuation, as for `208.02`, `2.21`, `1360` or `4.60`."""
    if event.is_race:
        for clock_digits in (hundredths, hundredths * 100):
            minutes, remainder = divmod(clock_digits, 10_000)
            if minutes and remainder < HUNDREDTHS_PER_MINUTE:
                yield minutes * HUNDREDTHS_PER_MINUTE + remainder
    yield hundredths * 10
    yield hundredths // 10
    yield hundredths // 100


def iter_minute_corrections(event: Event, hundredths: int) -> Iterator[int]:
    """Yield the times one minute faster and one minute slower, if the mark is a time of over a minute."""
    if event.is_race and hundredths > HUNDREDTHS_PER_MINUTE:
        yield hundredths - HUNDREDTHS_PER_MINUTE
        yield hundredths + HUNDREDTHS_PER_MINUTE


def iter_transposition_corrections(event: Event, hundredths: int) -> Iterator[int]:
    """Yield the marks that have two adjacent digits transposed."""
    return _parse_valid_marks(_iter_transpositions(format_hundredths(event, hundredths)))


def iter_digit_corrections(event: Event, hundredths: int) -> Iterator[int]:
    """Yield the marks that have two adjacent digits transposed, or one digit replaced."""
    return _parse_valid_marks(iter_digit_variants(format_hundredths(event, hundredths)))


def iter_digit_variants(text: str) -> Iterator[str]:
    """Yield each variant of `text` that has two adjacent digits transposed, or one digit replaced."""
    return chain(_iter_transpositions(text), _iter_substitutions(text))


def _find_digit_indices(text: str) -> list[int]:
    return [index for index, character in enumerate(text) if character.isdigit()]


def _iter_transpositions(text: str) -> Iterator[str]:
    for left, right in pairwise(_find_digit_indices(text)):
        if text[left] != text[right]:
            yield text[:left] + text[right] + text[left + 1 : right] + text[left] + text[right + 1 :]


def _iter_substitutions(text: str) -> Iterator[str]:
    for index in _find_digit_indices(text):
        for digit in digits:
            if digit != text[index]:
                yield text[:index] + digit + text[index + 1 :]


def _parse_valid_marks(texts: Iterator[str]) -> Iterator[int]:
    """Yield each text in hundredths, except those with a leading zero or with 60 or more seconds after a colon."""
    for text in texts:
        minutes, _, remainder = text.replace(".", "").rpartition(":")
        if text.startswith("0") or (minutes and int(remainder) >= HUNDREDTHS_PER_MINUTE):
            continue
        yield int(minutes or 0) * HUNDREDTHS_PER_MINUTE + int(remainder)
