"""Processor time for each file that `relkg ingest` reads, in a folder of 100 and of 3,000 tiny files.

python benchmarks/many_files.py [--stop-after N]
"""

from __future__ import annotations

import argparse
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

import psutil

_START_UP = 10
"""Counting begins after this many files, or loading the models would hide all else in a small folder."""


def finished(database: Path) -> int:
    with suppress(sqlite3.OperationalError), closing(sqlite3.connect(f"file:{database}?mode=ro", uri=True)) as db:
        return int(db.execute("SELECT count(*) FROM documents WHERE status = 'done'").fetchone()[0])
    return 0


def seconds_a_file(count: int, stop_after: int) -> float:
    """Of the command and of every process that it starts."""
    used: dict[int, float] = {}
    samples = [(0, 0.0)]
    with tempfile.TemporaryDirectory() as scratch:
        folder, database = Path(scratch, "files"), Path(scratch, "relkg.db")
        folder.mkdir()
        for number in range(count):
            (folder / f"{number}.txt").write_text(f"Zeta{number} requires Alpha{number}.")
        arguments = [sys.executable, "-m", "relkg", "ingest", "--db", database, folder]
        command = psutil.Popen(arguments, stderr=subprocess.DEVNULL)
        while samples[-1][0] < min(count, stop_after):
            if command.poll():
                raise subprocess.CalledProcessError(command.returncode, "relkg ingest")
            time.sleep(0.25)
            with suppress(psutil.Error):
                used |= {each.pid: sum(each.cpu_times()[:2]) for each in (command, *command.children(recursive=True))}
            samples.append((finished(database), sum(used.values())))
        with suppress(psutil.Error):
            children = command.children(recursive=True)
            command.kill()  # Its worker ends with it.
            psutil.wait_procs([command, *children])
    (first, before), (last, after) = next(each for each in samples if each[0] >= _START_UP), samples[-1]
    return (after - before) / (last - first)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stop-after", type=int, default=3000, help="files; the first have the most waiting")
    stop_after = parser.parse_args().stop_after
    for count in (100, 3000):
        print(f"{count:,} files: {1000 * seconds_a_file(count, stop_after):.0f} ms a file", flush=True)


if __name__ == "__main__":
    main()
