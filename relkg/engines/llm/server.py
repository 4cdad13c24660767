"""What all calls of this process to one model share: their pace, and what the server has refused."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from relkg.engines.llm.dialect import Dialect

_LATELY = 1800
"""For so many seconds after an answer, a server that fails is expected back."""


@dataclass(eq=False)
class Turn:
    """One call in flight."""

    began: float = field(default_factory=time.monotonic)
    crowd: int = 1
    """The most calls that were in flight during it, itself included."""


class Pace:
    """How many calls may be in flight, and when the next may start."""

    def __init__(self) -> None:
        self.answers = 0
        self.silences = 0
        """The calls that timed out with no other in flight, since the last answer."""
        self._changed = threading.Condition()
        self._turns: list[Turn] = []
        self._lowered_to = math.inf
        self._quiet_until = 0.0
        self._answered_at = -math.inf

    @property
    def has_answered_lately(self) -> bool:
        return time.monotonic() - self._answered_at < _LATELY

    @contextmanager
    def turn(self, limit: int, check: Callable[[], None]) -> Iterator[Turn]:
        """Wait for a free place and for any back-off to end. `check` raises if the call is no longer wanted."""
        check()
        while not (turn := self._enter(limit)):
            check()
        try:
            check()
            yield turn
        finally:
            with self._changed:
                self._turns.remove(turn)
                self._changed.notify_all()

    def _enter(self, limit: int) -> Turn | None:
        def free() -> bool:
            return len(self._turns) < min(limit, self._lowered_to) and time.monotonic() >= self._quiet_until

        with self._changed:
            quiet = self._quiet_until - time.monotonic()
            if not self._changed.wait_for(free, min(quiet, 1) if quiet > 0 else 1):
                return None
            self._turns.append(Turn())
            for turn in self._turns:
                turn.crowd = max(turn.crowd, len(self._turns))
            return self._turns[-1]

    def answered(self, turn: Turn, timeout: float) -> None:
        """An answer that came well within the timeout makes room for one more call."""
        with self._changed:
            self.answers, self.silences, self._answered_at = self.answers + 1, 0, time.monotonic()
            if self._answered_at - turn.began < timeout / 4 and turn.crowd >= self._lowered_to:
                self._lowered_to += 1

    def slow_down(self, turn: Turn) -> None:
        """Allow half as many calls as crowded this one. Those that failed together halve it once."""
        with self._changed:
            self._lowered_to = min(self._lowered_to, max(1, turn.crowd // 2))

    def back_off(self, seconds: float) -> None:
        with self._changed:
            self._quiet_until = max(self._quiet_until, time.monotonic() + seconds)


@dataclass
class Server:
    pace: Pace = field(default_factory=Pace)
    dialect: Dialect = field(default_factory=Dialect)
    """It changes only when a plainer request has been answered, so one odd passage cannot spoil it."""
    answered_tasks: set[str] = field(default_factory=set)


_servers: dict[tuple[str, str], Server] = {}


def server_for(url: str, model: str) -> Server:
    return _servers.setdefault((url, model), Server())
