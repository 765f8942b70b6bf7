"""Find the series of marks in a list of tokens, and the contest in which each adds up to a number beside it."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from heptascore.reading.classification.value_heuristics import parse_leading_number
from heptascore.reading.free_text.tokens import Kind, Token
from heptascore.rules.contests import Contest
from heptascore.rules.event_aliases import get_contest_event, parse_event_name
from heptascore.rules.events import MAX_POINTS, Event
from heptascore.rules.mark_parser import MarkError, parse_mark
from heptascore.rules.marks import Status
from heptascore.rules.substitute_races import find_substitute_codes, substitute_races

# Fewer marks than this can add up to a number by chance.
MIN_MARK_COUNT = 3
# The marks of one event are within this factor of each other.
_MAX_SINGLE_EVENT_RATIO = 2
# Printed points confirm a series without its total if it has this many that are not zero.
_MIN_CONFIRMING_POINTS_COUNT = 4
# These words may occur between the marks of one athlete, as may a few short flags in capitals, such as PB.
_FILLER_WORDS = ("pts", "pts.", "points", "pkt", "pkt.", "m", "s", "sec", "min", "w", "q", "day", "and")
_MAX_FLAG_LENGTH = 4
_MAX_FLAG_COUNT = 2
_PLACE_AT_START = re.compile(r"\s*(?!(?:55|60|100) )\d+\.?\s+(?:\d+\s+)?[^\W\d]")
_MAX_EVENT_WORD_COUNT = 3


class EventOrder(NamedTuple):
    """A contest, with its events in the order in which the text gives them."""

    contest: Contest
    events: tuple[Event, ...]


class Series(NamedTuple):
    """Consecutive marks and statuses. `start` and `stop` are indices into all tokens."""

    start: int
    stop: int
    results: list[Token]
    order: EventOrder | None = None  # set if a printed figure confirms the marks
    events: tuple[Event, ...] = ()  # one for each of `results`, if it is confirmed
    total: int | None = None  # as printed
    recorded_points: int | None = None  # as printed, for a race without a table

    def parse_mark_values(self) -> list[float]:
        """Return the leading number of each result that is a mark."""
        return [parse_leading_number(token.text) or 0 for token in self.results if token.kind is Kind.MARK]


@lru_cache(maxsize=1 << 16)
def score_text(text: str, event: Event) -> int | None:
    """Return the points for a mark or a status, or None if `text` is impossible. Without a table they are 0."""
    try:
        mark = parse_mark(text, event.parsing_event)
    except MarkError:
        return None
    if mark.status is Status.EMPTY:
        return None
    return mark.points if event.has_table else 0


def is_name_word(token: Token) -> bool:
    is_flag = token.text.isupper() and len(token.text) <= _MAX_FLAG_LENGTH
    return token.kind is Kind.WORD and not is_flag and token.text.lower() not in _FILLER_WORDS


def _has_name(gap: list[Token]) -> bool:
    """Return whether the tokens between two results include a name, other than that of an event."""
    words = [token for token in gap if token.kind is Kind.WORD]
    return (len(words) > _MAX_FLAG_COUNT or any(map(is_name_word, words))) and not _is_event_name(gap)


def _is_event_name(tokens: list[Token]) -> bool:
    words = [token.text for token in tokens if token.kind in (Kind.WORD, Kind.OTHER)]
    is_on_one_line = tokens[0].line_index == tokens[-1].line_index
    return is_on_one_line and len(words) <= _MAX_EVENT_WORD_COUNT and bool(parse_event_name(" ".join(words)))


def has_different_events(series: Series) -> bool:
    """Return whether the marks of `series` differ too much to be attempts or heights in one event."""
    values = series.parse_mark_values()
    return len(values) >= MIN_MARK_COUNT and max(values) > _MAX_SINGLE_EVENT_RATIO * min(values)


def find_series(tokens: list[Token], lines: list[str], contests: Sequence[Contest]) -> list[Series]:
    """Return series that together have every mark and status of `tokens`."""
    orders = list(_find_header_orders(tokens, lines, contests))
    orders += [EventOrder(contest, contest.events) for contest in contests]
    return list(_SeriesFinder(tokens, list(dict.fromkeys(orders))).iter_series())


def _find_header_orders(tokens: list[Token], lines: list[str], contests: Sequence[Contest]) -> Iterator[EventOrder]:
    """Yield the order of each line without marks that names all events of a contest."""
    # A header has no marks, and does not start with a place.
    other_lines = {token.line_index for token in tokens if token.kind is Kind.MARK}
    other_lines.update(index for index, line in enumerate(lines) if _PLACE_AT_START.match(line))
    word_counts = Counter(token.line_index for token in tokens if token.kind in (Kind.WORD, Kind.OTHER))
    header_lines = [
        index for index, count in word_counts.items() if count >= MIN_MARK_COUNT and index not in other_lines
    ]
    for line in dict.fromkeys(lines[index] for index in header_lines):
        codes = list(_iter_event_codes(line.split()))
        for contest in contests:
            substitute_codes = find_substitute_codes(contest, codes)
            variant = substitute_races(contest, substitute_codes, codes) if len(substitute_codes) == 1 else contest
            events = tuple(filter(None, (get_contest_event(variant or contest, code) for code in codes)))
            if variant and len(codes) == len(set(events)) == len(contest.events):
                yield EventOrder(variant, events)


def _iter_event_codes(words: list[str]) -> Iterator[str]:
    index = 0
    while index < len(words):
        word_counts = range(1, _MAX_EVENT_WORD_COUNT + 1)
        event_names = [parse_event_name(" ".join(words[index : index + count])) for count in word_counts]
        codes = [event_name.code if event_name else "" for event_name in event_names]
        # The shortest name decides, unless it is the start of one such as `100m Hurdles`.
        code = next(filter(None, codes), "")
        code = f"{code}H" if f"{code}H" in codes else code
        if code:
            yield code
        index += codes.index(code) + 1


@dataclass
class _SeriesFinder:
    tokens: list[Token]
    orders: list[EventOrder]  # the one that matched last is first

    @cached_property
    def _result_indices(self) -> list[int]:
        return [index for index, token in enumerate(self.tokens) if token.kind in (Kind.MARK, Kind.STATUS)]

    @cached_property
    def _run_stops(self) -> list[int]:
        """The position after each run of results that have no name between them."""
        stops = [
            position
            for position, (previous_index, index) in enumerate(pairwise(self._result_indices), 1)
            if _has_name(self.tokens[previous_index + 1 : index])
        ]
        return [*stops, len(self._result_indices)]

    def iter_series(self) -> Iterator[Series]:
        """Yield the series in file order. A `position` is an index into `_result_indices`."""
        position = 0
        while position < len(self._result_indices):
            series = self._match_series(position)
            if series is None or self._is_shifted_by_status(position, series):
                series = self._take_unconfirmed(position)
            if series.order:
                self.orders.sort(key=series.order.__ne__)
            yield series
            position += len(series.results)

    def _is_shifted_by_status(self, position: int, series: Series) -> bool:
        """Return whether `series` starts with a status and fits by chance, as a longer one follows that status."""
        following_series = self._match_series(position + 1) if series.results[0].kind is Kind.STATUS else None
        return following_series is not None and len(following_series.results) > len(series.results)

    def _take_unconfirmed(self, position: int) -> Series:
        """Return the results up to the next name. A status is taken alone if a confirmed series follows it."""
        is_status = self.tokens[self._result_indices[position]].kind is Kind.STATUS
        count = 1 if is_status and self._match_series(position + 1) else self._count_run(position)
        return self._create_series(position, count)

    def _count_run(self, position: int) -> int:
        """Return the number of results from `position` that have no name between them."""
        stop_index = bisect_right(self._run_stops, position)
        return self._run_stops[stop_index] - position if stop_index < len(self._run_stops) else 0

    def _create_series(self, position: int, count: int) -> Series:
        indices = self._result_indices[position : position + count]
        return Series(indices[0], indices[-1] + 1, [self.tokens[index] for index in indices])

    def _match_series(self, position: int) -> Series | None:
        """Return the longest confirmed series that starts at `position`."""
        if position >= len(self._result_indices):
            return None
        run_count = self._count_run(position)
        # A club may stand between the marks of two days.
        max_count = run_count + self._count_run(position + run_count) if run_count >= MIN_MARK_COUNT else run_count
        if max_count < MIN_MARK_COUNT or not has_different_events(self._create_series(position, max_count)):
            return None
        best: Series | None = None
        for order in self.orders:
            for events in _iter_event_choices(order.events, run_count):
                if len(best.results if best else ()) < len(events) <= max_count:
                    best = self._confirm(position, order, events) or best
            if best and len(best.results) >= run_count:
                break
        return best

    def _confirm(self, position: int, order: EventOrder, events: tuple[Event, ...]) -> Series | None:
        indices = self._result_indices[position : position + len(events)]
        texts = [self.tokens[index].text for index in indices]
        if score_text(texts[0], events[0]) is None:
            return None
        points = [score for score in map(score_text, texts, events, strict=True) if score is not None]
        if len(points) < len(events) or sum(map(bool, points)) < MIN_MARK_COUNT:
            return None
        numbers = self._collect_numbers(position, len(events))
        series = self._create_series(position, len(events))._replace(order=order, events=events)
        if any(not event.has_table and text[0].isdigit() for text, event in zip(texts, events, strict=True)):
            return _confirm_with_recorded_points(series, points, numbers)
        if sum(points) in numbers:
            return series._replace(total=sum(points))
        hand_times = [_add_hand_suffix(token, event) for token, event in zip(series.results, events, strict=True)]
        hand_timed_total = sum(
            score_text(token.text, event) or 0 for token, event in zip(hand_times, events, strict=True)
        )
        if hand_timed_total in numbers:
            return series._replace(results=hand_times, total=hand_timed_total)
        scores = set(filter(None, points))
        has_finished = len(events) == len(order.events) and points[-1] > 0
        if has_finished and len(scores) >= _MIN_CONFIRMING_POINTS_COUNT and scores <= numbers:
            # The total is then a misprint, or absent.
            candidates = [number for number in numbers if 2 * number > sum(points)]
            return series._replace(total=min(candidates, key=lambda each: abs(each - sum(points)), default=None))
        return None

    def _collect_numbers(self, position: int, count: int) -> set[int]:
        """Return the integers between the results before and after a series. Its total may be given with a status."""
        indices = self._result_indices
        before = position - 1
        if before >= 0 and self.tokens[indices[before]].kind is Kind.STATUS:
            before -= 1
        after = position + count
        if after < len(indices) and self.tokens[indices[after]].kind is Kind.STATUS:
            after += 1
        start = indices[before] if before >= 0 else 0
        stop = indices[after] if after < len(indices) else len(self.tokens)
        return {token.value for token in self.tokens[start:stop] if token.kind is Kind.INTEGER}


def _add_hand_suffix(token: Token, event: Event) -> Token:
    is_in_tenths = event.is_race and re.fullmatch(r"[\d:]+[.,]\d", token.text)
    return token._replace(text=f"{token.text}h") if is_in_tenths else token


def _confirm_with_recorded_points(series: Series, points: list[int], numbers: set[int]) -> Series | None:
    """Return `series` with the only number that completes its printed `points` to a printed total, or None."""
    scores = set(filter(None, points))
    candidates = [each for each in numbers if 0 < each <= MAX_POINTS and sum(points) + each in numbers]
    candidates = [each for each in candidates if each not in scores] or candidates
    if len(candidates) != 1 or not scores <= numbers:
        return None
    return series._replace(total=sum(points) + candidates[0], recorded_points=candidates[0])


def _iter_event_choices(events: tuple[Event, ...], run_count: int) -> Iterator[tuple[Event, ...]]:
    """Yield the events that a run of results could be of: all of them, the first ones, or all but one."""
    yield events
    if MIN_MARK_COUNT <= run_count < len(events):
        yield events[:run_count]
    if run_count == len(events) - 1:
        for index in range(run_count):
            yield events[:index] + events[index + 1 :]
