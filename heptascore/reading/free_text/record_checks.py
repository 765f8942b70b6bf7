"""Check that each record matches its total or is of an athlete who withdrew, and that the places have no gap."""

from collections.abc import Iterator, Sequence

from heptascore.diagnostics.phrases import Phrase
from heptascore.reading.free_text.records import Record, has_places, is_next_placed
from heptascore.reading.free_text.series import EventOrder, score_text
from heptascore.reading.free_text.tokens import Kind
from heptascore.rules.events import Event
from heptascore.rules.mark_parser import parse_status
from heptascore.rules.marks import Status

_BIRTH_YEARS = range(1900, 2100)
_WITHDRAWAL_STATUSES = (Status.DNS, Status.DNF, Status.DQ)


def assign_events(record: Record, order: EventOrder) -> dict[Event, str] | None:
    """Return the text of each event of `record`, or None if its marks are not possible in the order of `order`.

    The marks of an unconfirmed series are assigned to the first events. An extra status applies to the whole contest.
    """
    series = record.series
    texts = [token.text for token in series.results]
    if series.order:
        return dict(zip(series.events, texts, strict=True))
    has_leading_status = len(texts) > 1 and series.results[0].kind is Kind.STATUS
    for start in range(2 if has_leading_status else 1):
        surplus = series.results[start + len(order.events) :]
        results = dict(zip(order.events, texts[start:], strict=False))
        is_possible = all(score_text(text, event) is not None for event, text in results.items())
        if is_possible and all(token.kind is Kind.STATUS for token in surplus):
            return results
    return None


def get_contest_status(record: Record, order: EventOrder, *, is_unplaced: bool = False) -> str:
    """Return the status that stands for the place or the total of `record`, or ""."""
    results = record.series.results
    texts = [*record.remarks]
    if is_unplaced and parse_status(results[-1].text) is Status.DNF:
        texts.append(results[-1].text)
    if not record.series.order:
        event_count = len(assign_events(record, order) or ())
        if event_count < len(results):
            texts += [token.text for token in (results[0], results[-1]) if token.kind is Kind.STATUS]
        elif event_count < len(order.events) and parse_status(results[-1].text) is Status.DNF:
            texts.append(results[-1].text)
    return next((text for text in texts if parse_status(text) in _WITHDRAWAL_STATUSES), "")


def has_withdrawn(record: Record, order: EventOrder) -> bool:
    statuses = [parse_status(token.text) for token in record.series.results if token.kind is Kind.STATUS]
    return Status.DNS in statuses or bool(get_contest_status(record, order))


def iter_failures(records: Sequence[Record], order: EventOrder) -> Iterator[tuple[Record, Phrase]]:
    """Yield each record of one competition that cannot be accepted, with the cause."""
    is_ranked = has_places(records)
    placed_count = 0
    skipped_count = 0
    previous_place = None
    for index, record in enumerate(records):
        place = record.place if is_ranked else None
        if cause := _find_cause(record, order, is_unplaced=is_ranked and place is None):
            yield record, cause
        if place is not None:
            # Ties, medals and guests may have no number.
            if place != previous_place and not placed_count < place <= index + skipped_count + 1:
                yield (
                    record,
                    Phrase("has place {place}, but place {expected} was expected", place=place, expected=index + 1),
                )
            placed_count += 1
            previous_place = place
        for line in record.following_lines:
            if is_next_placed(line, previous_place):
                previous_place = line.leading_numbers[0]
                placed_count += 1
                skipped_count += 1
                yield (
                    Record(record.series, line.tokens[0].line_index + 1, line.cells[0]),
                    Phrase("has a total but no marks"),
                )


def _find_cause(record: Record, order: EventOrder, *, is_unplaced: bool) -> Phrase | None:
    contest = order.contest
    results = assign_events(record, order)
    if not record.name:
        return Phrase("has marks but no name")
    if results is None:
        return Phrase("has marks that do not fit the events of the {contest.name} in order", contest=contest)
    if record.series.order and len(results) == len(order.events):
        return None
    if has_withdrawn(record, order) or get_contest_status(record, order, is_unplaced=is_unplaced):
        return None
    total = record.series.total or sum(score_text(text, event) or 0 for event, text in results.items())
    larger_numbers = [number for number in record.numbers if number > total and number not in _BIRTH_YEARS]
    if not larger_numbers and (record.series.order or (is_unplaced and len(results) < len(order.events))):
        return None
    return Phrase(
        "has {mark_count:count mark} worth {total} points in the {contest.name}, but no printed total matches",
        mark_count=len(results),
        total=total,
        contest=contest,
    )
