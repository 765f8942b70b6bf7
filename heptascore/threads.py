"""Run Arrow and NumPy operations, which release the GIL, in a thread pool."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextvars import copy_context
lazy from concurrent.futures import ThreadPoolExecutor

THREAD_COUNT = min(os.cpu_count() or 1, 4)
# Below this row count, the overhead of threads exceeds the time that they save.
_MIN_PARALLEL_ROW_COUNT = 50_000


def map_in_parallel[Item, Result](
    function: Callable[[Item], Result], items: Sequence[Item], row_count: int
) -> list[Result]:
    """Return `function(item)` for each of `items`. Threads are used only if `row_count`, the data size, is large."""
    return list(map_with_prefetch(function, items, row_count, len(items)))


def map_with_prefetch[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item], row_count: int, prefetch_count: int
) -> Iterator[Result]:
    """Yield `function(item)` for each of `items` in order, while computing up to `prefetch_count` later results.

    Threads are used only if `row_count`, the data size, is large.
    """
    if row_count < _MIN_PARALLEL_ROW_COUNT:
        yield from map(function, items)
        return
    with ThreadPoolExecutor(THREAD_COUNT) as executor:
        pending_futures = []
        for item in items:
            try:
                pending_futures.append(executor.submit(copy_context().run, function, item))
            except RuntimeError as error:  # a thread's stack could not be allocated
                raise MemoryError from error
            if len(pending_futures) > prefetch_count:
                yield pending_futures.pop(0).result()
        for future in pending_futures:
            yield future.result()
