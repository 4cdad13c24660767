"""A worker process that lives as long as the one that started it."""

from __future__ import annotations

import subprocess
import sys
import threading
import time
from contextlib import suppress

from relkg.errors import RelkgError
from relkg.settings import python_command

_WATCH_SECONDS = 3
_LONGEST_PAUSE = 60


class WorkerProcess:
    """It stays in our process group, and ends when its standard input closes: even if we are killed."""

    def __init__(self, location: str) -> None:
        self._location = location
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()
        self.starts = 0

    def ensure(self) -> None:
        """Start it, unless it runs. If it ended with a sentence, raises that instead, once."""
        with self._lock:
            if self._process and self._process.poll() is None:
                return
            if last_words := self.stop():
                raise RelkgError(last_words)
            command, env = python_command("relkg")
            command += ["worker", "--until-input-closes"]
            env["RELKG_DB"] = self._location  # It may hold a password, so it is not put on the command line.
            self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env)
            self.starts += 1

    def keep_alive(self) -> None:
        """Start it now, and again whenever it dies."""

        def watch() -> None:
            pause, calm_since = _WATCH_SECONDS, time.monotonic()
            while True:
                try:
                    self.ensure()
                except (RelkgError, OSError) as error:
                    # A full disk or a server that is down lasts a while, and each try may cost calls to a model.
                    recurs = time.monotonic() - calm_since < _LONGEST_PAUSE
                    pause = min(2 * pause, _LONGEST_PAUSE) if recurs else _WATCH_SECONDS
                    with suppress(OSError):  # The log may be on that disk.
                        print(error, file=sys.stderr)
                    time.sleep(pause)
                    calm_since = time.monotonic()
                else:
                    time.sleep(_WATCH_SECONDS)

        threading.Thread(target=watch, daemon=True).start()

    def stop(self) -> str:
        """Gives the sentence with which it gave up, if it did."""
        process, self._process = self._process, None
        if not process:
            return ""
        with suppress(subprocess.TimeoutExpired):
            return process.communicate(timeout=3)[0].decode(errors="replace")
        process.kill()
        process.communicate()
        return ""
