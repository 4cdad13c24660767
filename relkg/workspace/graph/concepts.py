"""Looking concepts up."""

from __future__ import annotations

from collections.abc import Iterable

from rapidfuzz import fuzz, process

from relkg.domain.acronyms import shortens
from relkg.domain.concepts import Node
from relkg.domain.filters import Filter
from relkg.domain.names import fold, name_key, storable
from relkg.domain.relation import Evidence
from relkg.errors import NotFoundError
from relkg.store import concepts, views
from relkg.workspace.graph import relations
from relkg.workspace.session import Store, Tx


def search(store: Store, text: str = "", kind: str | None = None, limit: int = 200) -> list[Node]:
    with store.read() as tx:
        return concepts.search(tx.db, storable(text), kind, limit)


def get(store: Store, concept: str) -> Node | None:
    with store.read() as tx:
        return concepts.by_id(tx.db, storable(concept))


def lookup(tx: Tx, name: str) -> Node | None:
    """The concept that a name or any of its aliases stands for."""
    key = tx.rulings.key_of(name)
    return concepts.by_key(tx.db, [key]).get(key)


def key_of(store: Store, name: str) -> str:
    with store.read() as tx:
        return tx.rulings.key_of(name)


def similar_names(tx: Tx, name: str, most: int = 3) -> list[str]:
    wanted = fold(storable(name))
    pool = {node.name for part in (wanted, wanted[:3], wanted[-3:]) for node in concepts.search(tx.db, part, None, 500)}
    found = process.extract(wanted, sorted(pool), scorer=fuzz.ratio, processor=fold, limit=most, score_cutoff=72)
    longer = [node.name for node in concepts.search(tx.db, wanted, None, most)] if len(wanted) > 2 else []
    spelt_out = [node.name for node in concepts.search(tx.db, "", None, 2000) if _may_stand_for(name, node.name)]
    return list(dict.fromkeys([*spelt_out, *(match for match, _, _ in found), *longer]))[:most]


def _may_stand_for(short: str, name: str) -> bool:
    return shortens(short, name) or name_key(short) == name_key(name.rpartition(" ")[0]) != ""


def find(tx: Tx, name: str) -> Node:
    if node := lookup(tx, name):
        return node
    near = similar_names(tx, name)
    remedy = f"did you mean {' or '.join(near)}?" if near else "the Concepts page lists them."
    raise NotFoundError(f"There is no concept '{name}'; {remedy}")


def named(store: Store, name: str) -> Node:
    with store.read() as tx:
        return find(tx, name)


def by_key(tx: Tx, keys: Iterable[str]) -> dict[str, Node]:
    return concepts.by_key(tx.db, keys)


def mentions(tx: Tx, key: str, most_relations: int = 500) -> list[Evidence]:
    """The quotes of the concept's relations, the worthiest first."""
    rows = views.best_first(tx.db, Filter(concept=key), most_relations)
    return [item for relation in relations.detailed(tx, rows) for item in relation.evidence]


def mentions_of(store: Store, key: str) -> list[Evidence]:
    with store.read() as tx:
        return mentions(tx, key)
