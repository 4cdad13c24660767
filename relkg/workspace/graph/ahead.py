"""Reading and computing in other processes, while this one writes what they gave before."""

from __future__ import annotations

import gc
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from functools import cache
from queue import SimpleQueue
from typing import Any, TypeVar

from relkg.errors import RelkgError
from relkg.processes import Child, CrashError
from relkg.workspace.session import Store, Tx

T = TypeVar("T")

_PROCESSES = 2
_LIMIT = 3600.0

Mapper = Callable[[Tx, Callable[[Tx, Any], Any], Iterable[Any]], Iterator[Any]]
"""Gives `function(tx, item)` for each item, in order. The function must only read."""


def in_turn(tx: Tx, function: Callable[[Tx, T], Any], items: Iterable[T]) -> Iterator[Any]:
    return (function(tx, item) for item in items)


@contextmanager
def in_processes(store: Store) -> Iterator[Mapper]:
    """The processes see what is committed. The caller's write transaction keeps that from changing under them."""
    idle: SimpleQueue[Child] = SimpleQueue()

    def call(function: Callable[[Tx, Any], Any], item: Any) -> Any:
        child = idle.get()
        try:
            return child.call(_read, store.database.location, function, item, limit=_LIMIT)
        except (CrashError, TimeoutError) as error:
            cause = str(error) or "it took too long"
            raise RelkgError(
                f"The work stopped part of the way ({cause}); check the free memory, and retry."
            ) from error
        finally:
            idle.put(child)

    def mapper(_tx: Tx, function: Callable[[Tx, Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        coming: deque[Future[Any]] = deque()
        for item in items:
            coming.append(threads.submit(call, function, item))
            if len(coming) > _PROCESSES:
                yield coming.popleft().result()
        while coming:
            yield coming.popleft().result()

    with ThreadPoolExecutor(_PROCESSES) as threads, ExitStack() as children:
        for _ in range(_PROCESSES):
            child = Child()
            children.callback(child.end)
            idle.put(child)
        yield mapper


@contextmanager
def rare_garbage_collection() -> Iterator[None]:
    """A batch is a million small objects with no cycles, so looking for cycles in it is wasted work."""
    usual = gc.get_threshold()
    gc.set_threshold(1_000_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


_store_at = cache(Store)


def _read(location: str, function: Callable[[Tx, Any], Any], item: Any) -> Any:
    store = _store_at(location)
    # Closing gives back the memory of SQLite's page cache, and the store keeps its rulings.
    with rare_garbage_collection(), closing(store.database), store.read() as tx:
        return function(tx, item)
