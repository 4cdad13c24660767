"""Counts the false plain facts that the embedded engine takes from sentences which state none.

    python benchmarks/not_facts.py benchmarks/data/not-facts*.jsonl [--errors]

Each line has a `text`, the pairs of words that must `never` be the subject and object of a plain affirmation (a word
that starts with "=" is the whole name), and whether the text has `denied` the relation.
"""

from __future__ import annotations

import argparse
import json
from pathlib import Path
from typing import Any

from relkg.domain.records import Assertion
from relkg.domain.schema import load_schema
from relkg.engines.embedded.engine import EmbeddedEngine
from relkg.engines.protocol import Brief
from relkg.reading import read_text


def names(word: str, name: str) -> bool:
    return name.lower() == word[1:] if word.startswith("=") else word in name.lower()


def forbidden(line: dict[str, Any]) -> list[Assertion]:
    """What the engine says, in any stance, of the line's pairs."""
    document = read_text(line["text"])
    engine = EmbeddedEngine(Brief(document, load_schema()))
    found = [said for passage in document.passages for said in engine.extract(passage).assertions]
    return [said for said in found if any(names(a, said.subject) and names(b, said.object) for a, b in line["never"])]


def measure(path: Path) -> tuple[list[str], list[str], int, int]:
    """The lines with a false plain fact, the denied lines with no denial, and the two totals."""
    lines = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    false, missed = [], []
    for line in lines:
        found = forbidden(line)
        if any(not (said.is_negated or said.is_hedged or said.is_conditional) for said in found):
            false.append(line["text"])
        if line["denied"] and not any(said.is_negated for said in found):
            missed.append(line["text"])
    return false, missed, len(lines), sum(line["denied"] for line in lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--errors", action="store_true", help="list the sentences that went wrong")
    arguments = parser.parse_args()
    for path in arguments.files:
        false, missed, lines, denied = measure(path)
        print(f"{path.name}: false plain facts {len(false)} of {lines}; denials {denied - len(missed)} of {denied}")
        if arguments.errors:
            print(*(f"  false: {text}" for text in false), *(f"  not denied: {text}" for text in missed), sep="\n")


if __name__ == "__main__":
    main()
