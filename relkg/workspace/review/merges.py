"""The queue of likely duplicates."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from relkg.domain.claims import Pair, Triple
from relkg.domain.decisions import Act, Dismissal
from relkg.domain.lookalikes import lookalikes
from relkg.domain.names import digest, fold
from relkg.domain.relation import Evidence
from relkg.domain.weighing import weigh
from relkg.errors import RelkgError, StaleDecisionError
from relkg.store import concepts as stored
from relkg.store import derived, views
from relkg.store.sql import Record
from relkg.workspace.graph import concepts, consolidate
from relkg.workspace.graph.concepts import Node
from relkg.workspace.review import curation, decisions
from relkg.workspace.review.decisions import Author
from relkg.workspace.session import Store, Tx

_COUNT_UP_TO = 20_000
"""With more concepts than this, duplicates are looked for only when the queue is opened."""
_RANKED = 300


@dataclass(frozen=True)
class Merge:
    id: str
    concept: Node
    into: Node
    reason: str
    would_validate: list[str]
    """The edges that merging would make, as sentences."""
    quotes: tuple[list[Evidence], list[Evidence]]

    def to_dict(self) -> dict[str, Any]:
        names = {"name": self.concept.name, "into": self.into.name}
        return {"id": self.id, **names, "reason": self.reason, "would_validate": self.would_validate}


@lru_cache(maxsize=2)
def _lookalikes(names: tuple[tuple[str, str], ...]) -> dict[str, tuple[Pair, str]]:
    return {digest("m", *pair): (pair, reason) for pair, reason in lookalikes(dict(names)).items()}


def _open(tx: Tx) -> dict[str, tuple[Pair, str]]:
    found = _lookalikes(tuple(sorted(stored.names(tx.db).items())))
    apart = tx.rulings.told_apart
    return {id: each for id, each in found.items() if each[0] not in apart}


def count(store: Store) -> int | None:
    with store.read() as tx:
        return None if stored.are_more_than(tx.db, _COUNT_UP_TO) else len(_open(tx))


def best_first(store: Store, text: str = "", limit: int | None = None) -> list[Merge]:
    """Those that would pool the most relations come first, then those of the most connected concepts."""
    with store.read() as tx:
        found = _open(tx)
        rows = derived.concepts_by_key(tx.db, {key for pair, _ in found.values() for key in pair})
        ends = {id: _smaller_first(rows, pair) for id, (pair, _) in found.items()}
        ids = [id for id in found if any(fold(text) in row["search"] for row in ends[id])]
        ids.sort(key=lambda id: (-ends[id][0]["relations"] * ends[id][1]["relations"], id))
        ids = ids if limit is None else ids[: max(limit, _RANKED)]
        shared = _shared(tx, {id: (ends[id][0]["key"], ends[id][1]["key"]) for id in ids})
        ids.sort(key=lambda id: -len(shared[id]))
        return [
            Merge(
                id,
                concepts.node(ends[id][0]),
                concepts.node(ends[id][1]),
                found[id][1],
                _would_validate(tx, shared[id]),
                (concepts.mentions(tx, ends[id][0]["key"], 3), concepts.mentions(tx, ends[id][1]["key"], 3)),
            )
            for id in ids[:limit]
        ]


def _smaller_first(rows: dict[str, dict[str, Any]], pair: Pair) -> list[dict[str, Any]]:
    return sorted((rows[key] for key in pair), key=lambda row: (row["mentions"], row["key"]))


def _shared(tx: Tx, merges: dict[str, tuple[str, str]]) -> dict[str, list[tuple[Triple, Triple]]]:
    """For each (source, target), the relations of the source that the target has too, before and after."""
    keys = {key for pair in merges.values() for key in pair}
    triples = {tx.rulings.canonical(Triple(*each)) for each in stored.triples_of(tx.db, keys)}
    by_key = defaultdict(list)
    for triple in sorted(triples):
        for key in triple.pair:
            by_key[key].append(triple)

    def moved(triple: Triple, source: str, target: str) -> Triple:
        return tx.rulings.canonical(triple._replace(**{"subject" if triple.subject == source else "object": target}))

    return {
        id: [(triple, after) for triple in by_key[source] if (after := moved(triple, source, target)) in triples]
        for id, (source, target) in merges.items()
    }


def _would_validate(tx: Tx, shared: list[tuple[Triple, Triple]]) -> list[str]:
    sentences = []
    for before, after in shared:
        placed = consolidate.placed_in(tx, {before.pair, after.pair})
        pooled = placed[after.pair] + [i._replace(triple=after) for i in placed[before.pair] if i.triple == before]
        doubted = consolidate.doubted(tx, pooled)
        rows = weigh(after.pair, pooled, tx.rulings, doubted, tx.config.thresholds, consolidate.copy_test(tx, [pooled]))
        now = views.by_id(tx.db, [after.id, before.id])
        is_new = all(row["maturity"] != "VALIDATED" for row in now.values())
        if is_new and any(row["id"] == after.id and row["maturity"] == "VALIDATED" for row in rows):
            sentences.append(f"{now[after.id]['subject']} {tx.schema.reading(after.type)} {now[after.id]['object']}")
    return sentences


def decide(store: Store, ids: Sequence[str], action: str, by: Author) -> int:
    """Accept (the rarer name goes into the commoner), reverse (the other way round) or dismiss."""
    if action not in ("accept", "reverse", "dismiss", "reject"):
        raise RelkgError(f"A merge cannot be given '{action}'; accept, reverse or dismiss it.")
    with store.write() as tx:
        found, acts = _open(tx), list[Act]()
        for id in ids:
            if closed := tx.rulings.closed.get(id):
                raise StaleDecisionError(f"{closed.reviewer} has already decided that merge; undo that to change it.")
            if id not in found:
                raise RelkgError(f"There is no open merge {id}; take an id from the queue as it stands.")
            ends: Sequence[Record] = _smaller_first(derived.concepts_by_key(tx.db, found[id][0]), found[id][0])
            if action in ("dismiss", "reject"):
                acts.append(Dismissal(keys=found[id][0]))
            else:
                acts.append(curation.merging(tx, *(ends if action == "accept" else ends[::-1])))
        return decisions.record(tx, acts, by, ids)
