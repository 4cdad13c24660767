"""Looking concepts up."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from rapidfuzz import fuzz, process

from relkg.domain.acronyms import shortens
from relkg.domain.names import fold, name_key, storable
from relkg.domain.relation import Evidence
from relkg.errors import RelkgError
from relkg.store import concepts, derived, views
from relkg.store.sql import Record
from relkg.store.views import Filter
from relkg.workspace.graph import relations
from relkg.workspace.session import Store, Tx


@dataclass(frozen=True)
class Node:
    id: str
    key: str
    name: str
    type: str
    aliases: list[str]
    mentions: int
    relations: int


def node(row: Record) -> Node:
    aliases = [spelling for spelling in row["spellings"] if spelling not in ("", row["name"])]
    return Node(row["id"], row["key"], row["name"], row["type"], aliases, row["mentions"], row["relations"])


def search(store: Store, text: str = "", kind: str | None = None, limit: int = 200) -> list[Node]:
    with store.read() as tx:
        return list(map(node, concepts.search(tx.db, storable(text), kind, limit)))


def get(store: Store, concept: str) -> Node | None:
    with store.read() as tx:
        row = concepts.by_id(tx.db, storable(concept))
    return node(row) if row else None


def lookup(tx: Tx, name: str) -> dict[str, Any] | None:
    """The concept that a name or any of its aliases stands for."""
    key = tx.rulings.root(name_key(storable(name)))
    return derived.concepts_by_key(tx.db, [key]).get(key)


def key_of(store: Store, name: str) -> str:
    with store.read() as tx:
        return tx.rulings.root(name_key(storable(name)))


def similar_names(tx: Tx, name: str, most: int = 3) -> list[str]:
    wanted = fold(storable(name))
    pool = {
        row["name"] for part in (wanted, wanted[:3], wanted[-3:]) for row in concepts.search(tx.db, part, None, 500)
    }
    found = process.extract(wanted, sorted(pool), scorer=fuzz.ratio, processor=fold, limit=most, score_cutoff=72)
    longer = [row["name"] for row in concepts.search(tx.db, wanted, None, most)] if len(wanted) > 2 else []
    spelt_out = [row["name"] for row in concepts.search(tx.db, "", None, 2000) if _may_stand_for(name, row["name"])]
    return list(dict.fromkeys([*spelt_out, *(match for match, _, _ in found), *longer]))[:most]


def _may_stand_for(short: str, name: str) -> bool:
    return shortens(short, name) or name_key(short) == name_key(name.rpartition(" ")[0]) != ""


def find(tx: Tx, name: str) -> dict[str, Any]:
    if row := lookup(tx, name):
        return row
    near = similar_names(tx, name)
    remedy = f"did you mean {' or '.join(near)}?" if near else "the Concepts page lists them."
    raise RelkgError(f"There is no concept '{name}'; {remedy}")


def named(store: Store, name: str) -> Node:
    with store.read() as tx:
        return node(find(tx, name))


def mentions(tx: Tx, key: str, most_relations: int = 500) -> list[Evidence]:
    """The quotes of the concept's relations, the worthiest first."""
    rows = views.best_first(tx.db, Filter(concept=key), most_relations)
    return [item for relation in relations.detailed(tx, rows) for item in relation.evidence]


def mentions_of(store: Store, key: str) -> list[Evidence]:
    with store.read() as tx:
        return mentions(tx, key)
