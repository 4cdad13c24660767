"""How processor time grows with the number of past decisions, and with the number of a relation's quotes.

python benchmarks/growth.py
"""

from __future__ import annotations

import json
import random
import tempfile
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from statistics import median

from corpus import word

from relkg import Workspace
from relkg.domain.decisions import Entry, Verdict
from relkg.settings import now
from relkg.store import log
from relkg.workspace.graph import consolidate

DOCUMENTS = 50


def milliseconds(action: Callable[[], object]) -> float:
    started = time.process_time()
    action()
    return 1000 * (time.process_time() - started)


def lines(path: Path, said: Iterable[tuple[str, str, str]]) -> Path:
    """A file of records, from each one's document, subject and object. No two quotes are alike."""
    rng = random.Random(path.name)
    with path.open("w", encoding="utf-8") as out:
        for document, subject, target in said:
            filler = " ".join(word(rng.randrange(10**6)) for _ in range(10))
            triple = {"subject": subject, "relation_type": "REQUIRES", "object": target, "type_confidence": 0.9}
            print(
                json.dumps(triple | {"document": document, "evidence": f"{subject} requires {target} in {filler}."}),
                file=out,
            )
    return path


def with_decisions(folder: Path, count: int) -> dict[str, float]:
    """Each decision accepts or rejects one relation. They are logged at once, which deciding them would not allow."""
    database = folder / f"decided-{count}.db"
    said = ((f"source {n // 100}", f"System {n // 10}", f"Control {n}") for n in range(count + 10))
    with Workspace(database) as workspace:
        workspace.import_file(lines(folder / "relations.jsonl", said))
        found = list(workspace.relations())
        acts = (Verdict(action="accept" if n % 4 else "reject", triples=(r.triple,)) for n, r in enumerate(found[10:]))
        with workspace._store.write() as tx:
            log.append(tx.db, [Entry(number, number, act, "bench", now()) for number, act in enumerate(acts, 1)])
            consolidate.update(tx)
    undecided = [each.id for each in found[:10]]
    del found, tx, workspace

    def opening(use: Callable[[Workspace], object]) -> None:
        with Workspace(database) as workspace:
            use(workspace)

    def first_card(workspace: Workspace) -> object:
        return workspace.queue("candidates", 1)

    times = {
        "open, and count": median(milliseconds(partial(opening, Workspace.stats)) for _ in range(5)),
        "open, and show a card": median(milliseconds(partial(opening, first_card)) for _ in range(3)),
    }
    with Workspace(database) as workspace:
        times["one decision"] = median(milliseconds(partial(workspace.decide, id, "accept")) for id in undecided)
        times["undo"] = median(milliseconds(workspace.undo) for _ in undecided)
    return times


def with_quotes(folder: Path, count: int) -> dict[str, float]:
    """A decision on the relation weighs all its quotes again, as one more document does."""
    said = ((f"source {n % DOCUMENTS}", "Orbit", "Abacus") for n in range(DOCUMENTS * count))
    with Workspace(folder / f"quoted-{count}.db") as workspace:
        workspace.import_file(lines(folder / "quotes.jsonl", said))
        (relation,) = workspace.relations()
        return {
            "one decision": median(milliseconds(partial(workspace.decide, relation.id, "accept")) for _ in range(7))
        }


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for title, measure, few in (("quotes a document", with_quotes, 2), ("past decisions", with_decisions, 2000)):
            small, large = measure(Path(folder), few), measure(Path(folder), 10 * few)
            print(f"{title:24} {few:>8,} {10 * few:>8,}  ratio")
            for name in small:
                print(f"  {name:22} {small[name]:8.1f} {large[name]:8.1f} {large[name] / small[name]:6.1f}", flush=True)


if __name__ == "__main__":
    main()
