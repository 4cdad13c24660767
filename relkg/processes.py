"""Calling functions in other processes, to use more cores and so that a crash or a hang fails alone.

`multiprocessing` would import the caller's main script again, which in the app is a page.
"""

from __future__ import annotations

import faulthandler
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO, TypeVar

from relkg import fault_log
from relkg.errors import RelkgError
from relkg.fault_log import CrashError
from relkg.settings import python_command

T = TypeVar("T")

_IDLE_SECONDS = 120
_TASKS_KEPT = 2
_tasks: dict[str, Callable[[Any], Any]] = {}
"""In a child: the functions of the maps that it has worked on last."""
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Child:
    """It ends when its pipe closes, even in the middle of a call, so it never outlives its parent."""

    def __init__(self) -> None:
        command, env = python_command(__name__)
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env | _ONE_THREAD)

    def call(self, function: Callable[..., T], *arguments: Any, limit: float) -> T:
        """Raises the function's `RelkgError`, `TimeoutError` after `limit` seconds, or `CrashError`."""
        assert self._process.stdin and self._process.stdout
        late = threading.Event()

        def give_up() -> None:
            late.set()
            self._process.kill()

        watchdog = _after(limit, give_up)
        try:
            pickle.dump((function, arguments, limit), self._process.stdin)
            self._process.stdin.flush()
            result, error = pickle.load(self._process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError) as cause:
            self.end()
            raise (TimeoutError() if late.is_set() else CrashError("its process died")) from cause
        finally:
            watchdog.cancel()
        if error:
            raise error if isinstance(error, RelkgError) else CrashError(*error)
        return result

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def end(self) -> None:
        with suppress(OSError), self._process:
            self._process.kill()


class Pool:
    """Children are started when they are needed, and ended when they have been idle for a while."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._places = threading.Semaphore(size)
        self._idle: dict[Child, threading.Timer] = {}
        self._lock = threading.Lock()

    @contextmanager
    def child(self) -> Iterator[Child]:
        with self._places:
            with self._lock:
                child, timer = self._idle.popitem() if self._idle else (None, None)
            if timer:
                timer.cancel()
            if child is None or not child.alive:
                child = Child()
            try:
                yield child
            finally:
                if child.alive:
                    with self._lock:
                        self._idle[child] = _after(_IDLE_SECONDS, lambda: self._retire(child))

    def map(
        self, prepare: Callable[[], Callable[[Any], T]], items: Iterable[Any], *, limit: float
    ) -> Iterator[T | CrashError]:
        """A result for each item, in order, or the crash that it met. Items are taken only a little ahead.

        Each child calls `prepare` once, to get the function that it applies.
        """
        task = uuid.uuid4().hex

        def apply(item: Any) -> T | CrashError:
            with self.child() as child:
                try:
                    done = child.call(_apply, task, None, item, limit=limit)
                    return (done or child.call(_apply, task, prepare, item, limit=limit))[0]
                except TimeoutError:
                    return CrashError("it took too long")
                except CrashError as error:
                    return CrashError(f"{error}; if it recurs, {fault_log.record(error)}") if error.trace else error

        threads, coming = ThreadPoolExecutor(self.size), deque[Future[T | CrashError]]()
        try:
            for item in items:
                coming.append(threads.submit(apply, item))
                if len(coming) > self.size + 1:
                    yield coming.popleft().result()
            while coming:
                yield coming.popleft().result()
        finally:
            threads.shutdown(wait=False, cancel_futures=True)

    def close(self) -> None:
        for child in list(self._idle):
            self._retire(child)

    def _retire(self, child: Child) -> None:
        with self._lock:
            if self._idle.pop(child, None):
                child.end()


def _apply(task: str, prepare: Callable[[], Callable[[Any], Any]] | None, item: Any) -> list[Any]:
    """In a child. An empty list asks for `prepare`, which can be large, and so is sent only once."""
    if prepare:
        for old in list(_tasks)[: 1 - _TASKS_KEPT or None]:
            del _tasks[old]
        _tasks[task] = prepare()
    return [_tasks[task](item)] if task in _tasks else []


def _after(seconds: float, action: Callable[[], None]) -> threading.Timer:
    timer = threading.Timer(seconds, action)
    timer.daemon = True
    timer.start()
    return timer


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)  # Pages and decisions come first.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # What a library prints must not mix with the replies.
    requests: queue.SimpleQueue = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(sys.stdin.buffer, requests), daemon=True).start()
    while True:
        function, arguments, limit = requests.get()
        # A call that hangs in C code holds up the listener too, and the parent may be gone by then.
        faulthandler.dump_traceback_later(2 * limit, exit=True, file=1)
        reply: tuple[Any, RelkgError | tuple[str, str] | None]
        try:
            reply = function(*arguments), None
        except Exception as error:
            reply = None, error if isinstance(error, RelkgError) else (type(error).__name__, fault_log.trace_of(error))
        faulthandler.cancel_dump_traceback_later()
        try:
            pickle.dump(reply, replies)
            replies.flush()
        except OSError:
            os._exit(0)


def _listen(pipe: BinaryIO, requests: queue.SimpleQueue) -> None:
    try:
        while True:
            requests.put(pickle.load(pipe))
    finally:
        os._exit(0)


if __name__ == "__main__":
    _serve()
