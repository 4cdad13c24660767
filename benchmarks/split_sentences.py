"""Splits the labelled sentences into the four files with which the shipped encoder is trained and scored.

python benchmarks/split_sentences.py SENTENCES_FOLDER OUTPUT_FOLDER
"""

from __future__ import annotations

import argparse
import json
from collections import defaultdict
from pathlib import Path

HELD_OUT = ("Helm", "Electron Blog", "Payment Services Directive 2", "Data Governance Act")
CALIBRATING = (
    "Apache CouchDB", "Apache Kafka", "cloud.gov", "Open vSwitch", "Go design proposals", "Machinery Regulation",
    "Digital Markets Act", "General Product Safety Regulation", "Data Act",
)  # fmt: skip
LIBERAL_LINES = 10_500
"""So many of the random sentences, from the first on, were labelled less strictly than the rest."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sentences", type=Path)
    parser.add_argument("output", type=Path)
    given = parser.parse_args()
    parts = defaultdict(list)
    for name, is_random in (("train-random.jsonl", True), ("train.jsonl", False)):
        for at, line in enumerate((given.sentences / name).read_bytes().splitlines(keepends=True)):
            source = json.loads(line)["source"]
            if source.startswith(CALIBRATING):
                parts["calibrate"].append(line)
            elif not source.startswith(HELD_OUT):
                parts["early" if is_random and at < LIBERAL_LINES else "finish"].append(line)
            elif is_random:
                parts["running"].append(line)
    given.output.mkdir(parents=True, exist_ok=True)
    for part, lines in parts.items():
        (given.output / f"{part}.jsonl").write_bytes(b"".join(lines))


if __name__ == "__main__":
    main()
