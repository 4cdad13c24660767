"""Peak memory and time of `relkg export`, on databases with a given number of validated edges.

python benchmarks/export_memory.py 20000 100000 [--formats jsonl,csv] [--keep FOLDER]
"""

from __future__ import annotations

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RELKG = [sys.executable, "-m", "relkg"]
STREAMING = "jsonl,csv,cypher,turtle,graphml,sqlite,lightrag,xlsx"
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aeiou"]


def build(database: Path, edges: int) -> None:
    """Two documents state each edge in different words. There is about one concept to an edge."""
    rng, records = random.Random(1), database.with_suffix(".jsonl")
    with records.open("w", encoding="utf-8") as lines:
        for number in range(edges):
            subject, target = f"System {number // 10}", f"Control {number}"
            for side in "ab":
                filler = " ".join("".join(rng.choices(_SYLLABLES, k=3)) for _ in range(10))
                record = {
                    "document": f"{side}-{number // 500}",
                    "subject": subject,
                    "relation_type": "REQUIRES",
                    "object": target,
                    "type_confidence": 0.9,
                    "evidence": f"{subject} requires {target} in {filler}.",
                }
                lines.write(json.dumps(record) + "\n")
    subprocess.run([*RELKG, "import", "--db", database, records], check=True, capture_output=True)
    records.unlink()


def measure(database: Path, name: str, edges: int) -> str:
    """The peak is the kernel's high-water mark of the command's resident memory."""
    output, started = database.with_suffix(".out"), time.monotonic()
    command = [*RELKG, "export", "--db", str(database), "--format", name, "-o", str(output)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr
        said = process.stderr.read()
        usage = os.wait4(process.pid, 0)[2]
    if f"Exported {edges:,} edges" not in said:
        sys.exit(f"The export did not write {edges} edges: {said}")
    seconds, size = time.monotonic() - started, output.stat().st_size / 1e6
    output.unlink()
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    cpu = usage.ru_utime + usage.ru_stime
    return f"{edges:>9,} edges  {name:9} peak {peak:4.0f} MB  {seconds:5.0f} s ({cpu:.0f} s of CPU)  file {size:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="+", type=int, help="numbers of edges")
    parser.add_argument("--formats", default=STREAMING)
    parser.add_argument("--keep", type=Path, help="a folder in which the databases stay, for the next run")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for edges in arguments.sizes:
            database = folder / f"edges-{edges}.db"
            if not database.exists():
                build(database, edges)
            for name in arguments.formats.split(","):
                print(measure(database, name, edges), flush=True)


if __name__ == "__main__":
    main()
