"""Precision, recall and F1 of `relkg extract` on a labelled sentence set.

    python benchmarks/extraction.py LABELLED.jsonl SCORER.py

The scorer is a script that takes the labelled file and the predictions, and prints the figures.
"""

from __future__ import annotations

import argparse
import json
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("labelled", type=Path, help="JSON lines with id, text and relations")
    parser.add_argument("scorer", type=Path)
    args = parser.parse_args()
    for path in (args.labelled, args.scorer):
        if not path.is_file():
            parser.error(f"{path} is no file")
    relkg = shutil.which("relkg", path=sysconfig.get_path("scripts")) or "relkg"
    with tempfile.TemporaryDirectory() as folder:
        predicted = Path(folder) / "predicted.jsonl"
        began = time.perf_counter()
        with predicted.open("wb") as output:
            subprocess.run([relkg, "extract", args.labelled], stdout=output, check=True)
        seconds = time.perf_counter() - began
        subprocess.run([sys.executable, args.scorer, args.labelled, predicted], check=True)
    with args.labelled.open(encoding="utf-8") as lines:
        words = sum(len(json.loads(line)["text"].split()) for line in lines if line.strip())
    print(f"{words:,} words in {seconds:.1f} s, start-up included")


if __name__ == "__main__":
    main()
