"""Words a second and memory of `relkg ingest`, against a bare one-core spaCy parse of the same text.

python benchmarks/ingest_speed.py FILE [--times N]
"""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import psutil

from relkg.engines.embedded.model import load_model
from relkg.reading import read_document


def ingest(path: Path, folder: str) -> tuple[float, float]:
    """The seconds from start to exit, and the most megabytes that any one of its processes held."""
    started, most = time.perf_counter(), 0
    command = psutil.Popen([sys.executable, "-m", "relkg", "ingest", "--db", f"{folder}/relkg.db", path])
    while command.poll() is None:
        with suppress(psutil.Error):
            most = max(most, *(each.memory_info().rss for each in (command, *command.children(recursive=True))))
        time.sleep(0.25)
    if command.returncode:
        raise subprocess.CalledProcessError(command.returncode, "relkg ingest")
    return time.perf_counter() - started, most / 2**20


def bare_parse(text: str) -> tuple[float, float]:
    """The seconds to load the model, and to parse the text."""
    started = time.perf_counter()
    parser = load_model()
    loaded = time.perf_counter()
    for _ in parser.pipe(text.splitlines()):
        pass
    return loaded - started, time.perf_counter() - loaded


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--times", type=int, default=1, help="repeat the text, and measure only relkg")
    given = parser.parse_args()
    text = read_document(given.file.name, given.file.read_bytes()).text
    words = len(text.split()) * given.times
    with tempfile.TemporaryDirectory() as folder:
        path = given.file
        if given.times > 1:
            path = Path(folder, "long.txt")
            path.write_text("\n\n".join(text.splitlines() * given.times), encoding="utf-8")
        seconds, megabytes = ingest(path, folder)
    print(
        f"relkg: {words:,} words in {seconds:.1f} s, {words / seconds:,.0f} a second; at most"
        f" {megabytes:.0f} MB a process"
    )
    if given.times == 1:
        loading, parsing = bare_parse(text)
        print(f"spaCy: {loading:.1f} s to load and {parsing:.1f} s to parse, {words / parsing:,.0f} words a second")
        print(
            f"ratio: {(loading + parsing) / seconds:.2f} with both start-ups, {parsing / seconds:.2f}"
            " against the parse alone"
        )


if __name__ == "__main__":
    main()
