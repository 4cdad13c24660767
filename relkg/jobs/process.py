"""A worker process that lives as long as the one that started it."""

from __future__ import annotations

import subprocess
import threading
import time
from contextlib import suppress

from relkg.settings import python_command


class WorkerProcess:
    """It stays in our process group, and ends when its standard input closes: even if we are killed."""

    def __init__(self, location: str) -> None:
        self._location = location
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()
        self.starts = 0

    def ensure(self) -> None:
        """Start it, unless it runs."""
        with self._lock:
            if self._process and self._process.poll() is None:
                return
            self.stop()
            command, env = python_command("relkg")
            command += ["worker", "--until-input-closes"]
            env["RELKG_DB"] = self._location  # It may hold a password, so it is not put on the command line.
            self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, env=env)
            self.starts += 1

    def keep_alive(self) -> None:
        """Start it now, and again whenever it dies."""

        def watch() -> None:
            while True:
                self.ensure()
                time.sleep(3)

        threading.Thread(target=watch, daemon=True).start()

    def stop(self) -> None:
        if self._process and self._process.stdin:
            self._process.stdin.close()
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(3)
            self._process.kill()
            self._process.wait()
