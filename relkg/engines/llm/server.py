"""What all calls of this process to one model share: a limit, a back-off, and what the server has refused."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

_MOST_TOKENS = {"max_tokens": 8000, "max_completion_tokens": 24000}  # The second also counts reasoning.


@dataclass(frozen=True)
class Dialect:
    """The parameters that a server takes. Each refusal makes it one step plainer."""

    temperature: bool = True
    length: str | None = "max_tokens"
    format: str | None = "json_schema"

    def parameters(self, task: str, shape: dict[str, Any]) -> dict[str, Any]:
        chosen: dict[str, Any] = {"temperature": 0} if self.temperature else {}
        if self.length:
            chosen[self.length] = _MOST_TOKENS[self.length]
        if self.format:
            strict = {"json_schema": {"name": task, "strict": True, "schema": shape}}
            chosen["response_format"] = {"type": self.format, **(strict if self.format == "json_schema" else {})}
        return chosen

    def plainer(self, complaint: str) -> Dialect | None:
        """The dialect without what the complaint names, or None if it names nothing that we can drop."""
        if self.temperature and "temperature" in complaint:
            return replace(self, temperature=False)
        if plainer := self.with_plainer_length(complaint):
            return plainer
        if self.format and any(name in complaint for name in ("response_format", "schema", "json", "grammar")):
            return replace(self, format="json_object" if self.format == "json_schema" else None)
        return None

    def with_plainer_length(self, complaint: str) -> Dialect | None:
        if not self.length or not any(name in complaint for name in (*_MOST_TOKENS, "in the completion")):
            return None
        renamed = self.length == "max_tokens" and "max_completion_tokens" in complaint
        return replace(self, length="max_completion_tokens" if renamed else None)


class Server:
    def __init__(self) -> None:
        self.dialect = Dialect()
        self._turns = threading.Condition()
        self._running = 0
        self._quiet_until = 0.0

    @contextmanager
    def turn(self, limit: int, check: Callable[[], None]) -> Iterator[None]:
        """Wait for a free place and for any back-off to end. `check` raises if the call is no longer wanted."""
        check()
        while not self._enter(limit):
            check()
        try:
            check()
            yield
        finally:
            with self._turns:
                self._running -= 1
                self._turns.notify()

    def _enter(self, limit: int) -> bool:
        def free() -> bool:
            return self._running < limit and time.monotonic() >= self._quiet_until

        with self._turns:
            quiet = self._quiet_until - time.monotonic()
            entered = self._turns.wait_for(free, min(quiet, 1) if quiet > 0 else 1)
            self._running += entered
            return entered

    def back_off(self, seconds: float) -> None:
        with self._turns:
            self._quiet_until = max(self._quiet_until, time.monotonic() + seconds)

    def learn(self, refused: Dialect, plainer: Dialect) -> None:
        """Several calls may meet the same refusal at once, and only the first changes the dialect."""
        with self._turns:
            if self.dialect == refused:
                self.dialect = plainer


_servers: dict[tuple[str, str], Server] = {}


def server_for(url: str, model: str) -> Server:
    return _servers.setdefault((url, model), Server())
