"""Processor time for each file that `relkg ingest` reads, in a folder of 100 and of 3,000 tiny files.

python benchmarks/many_files.py [COUNT ...]
"""

from __future__ import annotations

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

_FOR_START_UP = 10
"""The time for this many files is taken off, or loading the models would hide all else in a small folder."""


def seconds_for(count: int) -> float:
    """Of the command and of every process that it starts."""
    used: dict[int, float] = {}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "files")
        folder.mkdir()
        for number in range(count):
            (folder / f"{number}.txt").write_text(f"Zeta{number} requires Alpha{number}.")
        arguments = ["ingest", "--db", Path(scratch, "relkg.db"), folder]
        command = psutil.Popen([sys.executable, "-m", "relkg", *arguments], stderr=subprocess.DEVNULL)
        while command.poll() is None:
            with suppress(psutil.Error):
                used |= {each.pid: sum(each.cpu_times()[:2]) for each in (command, *command.children(recursive=True))}
            time.sleep(0.5)
    if command.returncode:
        raise subprocess.CalledProcessError(command.returncode, "relkg ingest")
    return sum(used.values())


def main() -> None:
    start_up = seconds_for(_FOR_START_UP)
    for count in map(int, sys.argv[1:] or ("100", "3000")):
        seconds = seconds_for(count)
        each = 1000 * (seconds - start_up) / (count - _FOR_START_UP)
        print(f"{count:,} files: {seconds:.1f} s; after start-up, {each:.0f} ms a file", flush=True)


if __name__ == "__main__":
    main()
