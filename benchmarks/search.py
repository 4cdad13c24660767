"""How often `relkg search` has an answering sentence among its first five, and how its time grows with the text.

python benchmarks/search.py QUESTIONS.jsonl FOLDER [--copies N] [--db URL]

A question is {"corpus", "question", "answers"}: FOLDER/corpus holds its documents, and any of the answers is a
fragment of a sentence that answers it. Nothing is extracted, so no alias of the graph helps.
"""

from __future__ import annotations

import argparse
import json
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any

from relkg.domain.names import document_id, fold
from relkg.domain.text import DocumentText
from relkg.reading import read_document
from relkg.settings import now
from relkg.store import dialects, documents
from relkg.workspace.querying.searching import search
from relkg.workspace.session import Store

FIRST = 5


def add(store: Store, texts: dict[str, DocumentText], folder: str) -> None:
    with store.write() as tx:
        for name, text in texts.items():
            document = document_id(f"{folder}/{name}")
            documents.create(tx.db, {document: f"{folder}/{name}"}, now())
            documents.save_text(tx.db, document, "", text)
        dialects.gather_statistics(tx.db)


def is_answered(store: Store, question: dict[str, Any]) -> bool:
    found = [fold(each.text).replace("’", "'") for each in search(store, question["question"], FIRST)]
    return any(fold(answer).replace("’", "'") in text for answer in question["answers"] for text in found)


def milliseconds(store: Store, question: str) -> float:
    """The best of three runs: in processor time, unless a database server does some of the work."""
    clock, times = time.process_time if store.database.is_file else time.perf_counter, []
    for _ in range(3):
        started = clock()
        search(store, question, FIRST)
        times.append(1000 * (clock() - started))
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--copies", type=int, default=10, help="time the queries again with this many times the text")
    parser.add_argument("--db", help="an empty PostgreSQL database, in place of a temporary file")
    given = parser.parse_args()
    questions = [json.loads(line) for line in given.questions.read_text(encoding="utf-8").splitlines()]
    answered: dict[int, bool] = {}
    for corpus in sorted({each["corpus"] for each in questions}):
        own = {number: each for number, each in enumerate(questions, 1) if each["corpus"] == corpus}
        texts = {path.name: read_document(path.name, path.read_bytes()) for path in (given.folder / corpus).iterdir()}
        with tempfile.TemporaryDirectory() as folder:
            store = Store(given.db or f"{folder}/relkg.db")
            add(store, dict(sorted(texts.items())), "1")
            answered |= {number: is_answered(store, each) for number, each in own.items()}
            before = [milliseconds(store, each["question"]) for each in own.values()]
            for copy in range(2, given.copies + 1):
                add(store, texts, str(copy))
            after = [milliseconds(store, each["question"]) for each in own.values()]
            with store.write() as tx:
                for name in (f"{copy}/{name}" for name in texts for copy in range(1, given.copies + 1)):
                    documents.remove(tx.db, document_id(name))
            store.database.close()
        ratios = [late / early for early, late in zip(before, after, strict=True)]
        print(
            f"{corpus}, {sum(len(text.sentences) for text in texts.values()):,} sentences: a median of"
            f" {median(before):.0f} ms, and {median(after):.0f} ms at {given.copies} times the text;"
            f" a query takes {median(ratios):.2f} times as long, and at most {max(ratios):.2f}"
        )
    for label, wanted in (("odd lines", (1,)), ("even lines", (0,)), ("all", (0, 1))):
        hits = [hit for number, hit in answered.items() if number % 2 in wanted]
        print(f"{label}: {sum(hits)} of {len(hits)} answered in the first {FIRST}")


if __name__ == "__main__":
    main()
