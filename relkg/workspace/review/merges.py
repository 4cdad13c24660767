"""The queue of likely duplicates."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from relkg.domain.concepts import Node
from relkg.domain.decisions import Act, Dismissal
from relkg.domain.filters import Filter
from relkg.domain.lookalikes import lookalikes
from relkg.domain.names import digest, fold
from relkg.domain.relation import Evidence
from relkg.domain.rulings import disagree
from relkg.domain.states import Maturity
from relkg.domain.triples import Pair, Triple
from relkg.domain.verdicts import AGREE
from relkg.domain.weighing import weigh
from relkg.errors import RelkgError, StaleDecisionError
from relkg.store import concepts as stored
from relkg.store import views
from relkg.workspace.graph import concepts, placing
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
    clashes: list[str]
    """The relations of both concepts that reviewers have decided differently, as sentences."""
    quotes: tuple[list[Evidence], list[Evidence]]

    def to_dict(self) -> dict[str, Any]:
        names = {"name": self.concept.name, "into": self.into.name}
        return {
            "id": self.id,
            **names,
            "reason": self.reason,
            "would_validate": self.would_validate,
            "clashes": self.clashes,
        }


@lru_cache(maxsize=2)
def _lookalikes(names: tuple[tuple[str, str], ...]) -> dict[str, tuple[Pair, str]]:
    return {digest("m", *pair): (pair, reason) for pair, reason in lookalikes(dict(names)).items()}


def _open(tx: Tx) -> dict[str, tuple[Pair, str]]:
    found = _lookalikes(tuple(sorted(stored.names(tx.db).items())))
    apart = tx.rulings.told_apart
    return {id: each for id, each in found.items() if each[0] not in apart}


def _matching(tx: Tx, where: Filter) -> dict[str, tuple[list[Node], str]]:
    """By id, the two concepts, the rarer first, and why they look alike. One of them passes the filter."""
    found = _open(tx)
    nodes = concepts.by_key(tx, {key for pair, _ in found.values() for key in pair})

    def passes(node: Node) -> bool:
        named = any(fold(where.text) in fold(spelling) for spelling in (node.name, *node.spellings))
        narrowed = replace(where, concept=node.key, text="")
        related = not (where.types or where.documents) or views.count(tx.db, narrowed) > 0
        return named and where.concept in (None, node.key) and related

    ends = {id: (_rarer_first(nodes, pair), reason) for id, (pair, reason) in found.items()}
    return {id: each for id, each in ends.items() if any(map(passes, each[0]))}


def count(store: Store, where: Filter) -> int | None:
    with store.read() as tx:
        if stored.are_more_than(tx.db, _COUNT_UP_TO):
            return None
        return len(_open(tx) if where == Filter() else _matching(tx, where))


def best_first(store: Store, where: Filter, limit: int | None = None) -> list[Merge]:
    """Those that would pool the most relations come first, then those of the most connected concepts."""
    with store.read() as tx:
        found = _matching(tx, where)
        ends = {id: (source, target) for id, ((source, target), _) in found.items()}
        ids = sorted(ends, key=lambda id: (-ends[id][0].relations * ends[id][1].relations, id))
        ids = ids if limit is None else ids[: max(limit, _RANKED)]
        shared = _shared(tx, {id: (ends[id][0].key, ends[id][1].key) for id in ids})
        ids.sort(key=lambda id: -len(shared[id]))
        return [
            Merge(
                id,
                *ends[id],
                found[id][1],
                _would_validate(tx, shared[id]),
                _clashes(tx, shared[id]),
                (concepts.mentions(tx, ends[id][0].key, 3), concepts.mentions(tx, ends[id][1].key, 3)),
            )
            for id in ids[:limit]
        ]


def clashes_of(store: Store, name: str, into: str) -> list[str]:
    """The verdicts that would clash if these two concepts were merged."""
    with store.read() as tx:
        return _clashes(tx, _shared(tx, {"": (concepts.find(tx, name).key, concepts.find(tx, into).key)})[""])


def _rarer_first(nodes: dict[str, Node], pair: Pair) -> list[Node]:
    return sorted((nodes[key] for key in pair), key=lambda node: (node.mentions, node.key))


def _shared(tx: Tx, merges: dict[str, tuple[str, str]]) -> dict[str, list[tuple[Triple, Triple]]]:
    """For each (source, target), the relations of the source that the target has too, before and after."""
    triples = set(
        map(tx.rulings.canonical, stored.triples_of(tx.db, {key for pair in merges.values() for key in pair}))
    )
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
        now = views.by_id(tx.db, [after.id, before.id])
        if any(each.maturity is Maturity.VALIDATED or each.decision for each in now.values()):
            continue
        placed = placing.placed_in(tx, {before.pair, after.pair})
        pooled = placed[after.pair] + [i._replace(triple=after) for i in placed[before.pair] if i.triple == before]
        known = placing.background(tx, {after.pair: pooled}, placing.doubted(tx, pooled))
        weighed = weigh(after.pair, pooled, known, tx.config.thresholds)
        if any(each.id == after.id and each.maturity is Maturity.VALIDATED for each in weighed):
            sentences.append(now[after.id].sentence(tx.schema))
    return sentences


def _clashes(tx: Tx, shared: list[tuple[Triple, Triple]]) -> list[str]:
    sentences = []
    for triples in shared:
        sides = [(triple, ruling) for triple in triples for ruling in tx.rulings.verdicts.get(triple, ())]
        if disagree(ruling for _, ruling in sides):
            now = views.by_id(tx.db, [triple.id for triple in triples])
            what = {t: f"“{now[t.id].subject} {tx.schema.reading(t.type)} {now[t.id].object}”" for t in triples}
            sentences.append(", but ".join(ruling.in_words(what[triple], with_scope=True) for triple, ruling in sides))
    return sentences


def decide(store: Store, ids: Sequence[str], action: str, by: Author) -> int:
    """Accept (the rarer name goes into the commoner), reverse (the other way round) or dismiss."""
    if action not in ("accept", AGREE, "reverse", "dismiss", "reject"):
        raise RelkgError(f"A merge cannot be given '{action}'; accept, reverse or dismiss it.")
    with decisions.deciding(store, by) as tx:
        found, acts = _open(tx), list[Act]()
        for id in ids:
            if closed := tx.rulings.closed.get(id):
                raise StaleDecisionError(f"{closed.reviewer} has already decided that merge; undo that to change it.")
            if id not in found:
                raise RelkgError(f"There is no open merge {id}; take an id from the queue as it stands.")
            ends = _rarer_first(concepts.by_key(tx, found[id][0]), found[id][0])
            if action in ("dismiss", "reject"):
                acts.append(Dismissal(keys=found[id][0]))
            else:
                acts.append(curation.merging(tx, *(ends[::-1] if action == "reverse" else ends)))
        return curation.record_merges(tx, acts, by, ids)
