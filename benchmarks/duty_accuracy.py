"""Scores the embedded engine's duties against labels, and times the reader.

    python benchmarks/duty_accuracy.py TEXT LABELS.jsonl
    python benchmarks/duty_accuracy.py --reader WORKSPACE

A label has a locator, an actor, a type, an action and a deadline. A duty is right if it has a label's type, and 60% of
the words of its actor and of its action. benchmarks/data/supplier-policy.md has such labels beside it.
"""

import json
import re
import sys
import time
from pathlib import Path
from statistics import median

from relkg.domain.config import Config, EngineOptions
from relkg.domain.duties.admitting import is_duty
from relkg.domain.duties.identity import place_of
from relkg.domain.records import Assertion
from relkg.domain.scoring import Record, Score, stems
from relkg.reading import read_document
from relkg.ui.reader.page import view
from relkg.workspace.documents import library, reader
from relkg.workspace.documents.pipeline import Pipeline
from relkg.workspace.session import Store

ENOUGH = 0.6


def share(part: str, whole: str) -> float:
    return (stems(part) & stems(whole)).total() / (stems(part).total() or 1)


def alike(one: str, other: str) -> bool:
    return max(share(one, other), share(other, one)) >= ENOUGH


def is_placed(locator: str | None, label: Record) -> bool:
    numbers = re.findall(r"\d+", label["locator"])
    return re.findall(r"\d+", locator or "")[: len(numbers)] == numbers


def agrees(duty: Assertion, label: Record) -> bool:
    if duty.relation_type == "PROHIBITS":
        return label["type"] == "MUST_NOT"
    return duty.relation_type == label["type"] and alike(duty.subject, label["actor"])


def score(path: Path, labelled: Path) -> None:
    document = read_document(path.name, path.read_bytes())
    labels = [json.loads(line) for line in labelled.read_text(encoding="utf-8").splitlines()]
    batches = Pipeline(document, Config(), EngineOptions(reflexion=False), path.stem).run(document.passages)
    gated = [item for batch in batches for outcome in batch for item in outcome.gated]
    found = [item.assertion for item in gated if is_duty(item.assertion) and not item.set_aside]
    fits = [
        (is_placed(place_of(duty, document), label), share(label["action"], duty.object), i, j)
        for i, duty in enumerate(found)
        for j, label in enumerate(labels)
        if agrees(duty, label)
    ]
    pairs, placed, deadlines = dict[int, int](), 0, Score()
    for is_there, overlap, i, j in sorted(fits, reverse=True):
        if overlap >= ENOUGH and i not in pairs and j not in pairs.values():
            pairs[i], given, wanted = j, found[i].qualifiers.deadline, labels[j]["deadline"]
            placed += is_there
            deadlines.predicted += bool(given)
            deadlines.labelled += bool(wanted)
            deadlines.right += bool(given and wanted and alike(given, wanted))
    print("duties", Score(len(pairs), len(found), len(labels)).figures())
    print("deadlines", deadlines.figures())
    print(f"locators: {placed} of {len(pairs)} right")


def time_reader(location: str) -> None:
    """The processor time that the server takes to make each section's view."""
    store = Store(location)
    for document in library.listed(store):
        seconds = []
        for index in range(-1, len(reader.open_part(store, document.name, "").outline)):
            began = time.process_time()
            opened = reader.open_part(store, document.name, "", index)
            json.dumps(view(opened, document.name, store.config().types))
            seconds.append(time.process_time() - began)
        figures = f"median {median(seconds[1:]) * 1000:.0f} ms, at most {max(seconds[1:]) * 1000:.0f} ms"
        print(f"{document.name}: {len(seconds) - 1} sections, {figures}")


if __name__ == "__main__":
    if sys.argv[1] == "--reader":
        time_reader(sys.argv[2])
    else:
        score(*map(Path, sys.argv[1:3]))
