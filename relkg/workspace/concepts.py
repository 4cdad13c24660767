"""Concepts, and decisions on them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from rapidfuzz import fuzz, process

from relkg.domain.acronyms import shortens
from relkg.domain.claims import Claim, Triple
from relkg.domain.decisions import Act, Amendment, ConceptChange
from relkg.domain.names import fold, name_key, storable
from relkg.domain.records import Concept
from relkg.domain.relation import Evidence
from relkg.errors import RelkgError
from relkg.store import concepts, derived, views
from relkg.store.sql import Record
from relkg.store.views import Filter
from relkg.workspace import consolidate, corrections, relations, review
from relkg.workspace.review import Author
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


def _keys(tx: Tx, key: str) -> tuple[str, ...]:
    if not derived.concepts_by_key(tx.db, [key]):
        raise RelkgError("That concept has been merged or removed since it was shown; look it up again.")
    return tuple(tx.rulings.aliases.members(key))


def rename(store: Store, key: str, new_name: str, by: Author) -> int:
    """The new name becomes an alias too, so that documents that use it pool with the concept."""
    name = review.concept_name(new_name)
    with store.write() as tx:
        other = tx.rulings.root(name_key(name))
        if other != key and (lookup(tx, name) or other in tx.rulings.banned):
            raise RelkgError(f"'{name}' is another concept's name, or banned; merge the two, or choose another.")
        return review.record(tx, [ConceptChange(action="rename", keys=_keys(tx, key), name=name)], by)


def classify(store: Store, key: str, kind: str, by: Author) -> int:
    with store.write() as tx:
        if kind not in tx.schema.concepts:
            raise RelkgError(f"There is no concept type '{kind}'; choose from {', '.join(tx.schema.concepts)}.")
        return review.record(tx, [ConceptChange(action="classify", keys=_keys(tx, key), type=kind)], by)


def merging(tx: Tx, source: Record, target: Record) -> ConceptChange:
    if source["key"] == target["key"]:
        raise RelkgError(f"Both names are already the concept '{target['name']}'; there is nothing to merge.")
    return ConceptChange(action="merge", keys=_keys(tx, source["key"]), into=target["key"], name=target["name"])


def merge(store: Store, name: str, into: str, by: Author) -> int:
    with store.write() as tx:
        return review.record(tx, [merging(tx, find(tx, name), find(tx, into))], by)


def removal(tx: Tx, key: str) -> ConceptChange:
    keys = _keys(tx, key)
    placed = consolidate.placed_in(tx, views.pairs_of(tx.db, key))
    seen = {item.claim.document_id for between in placed.values() for item in between}
    return ConceptChange(action="remove", keys=keys, documents=tuple(sorted(seen)))


def remove(store: Store, key: str, by: Author) -> int:
    """Hide the concept and its relations. A new document, or a statement, can bring it back."""
    with store.write() as tx:
        return review.record(tx, [removal(tx, key)], by)


def ban(store: Store, key: str, by: Author) -> int:
    """Hide the concept and its relations, now and in every later document."""
    with store.write() as tx:
        return review.record(tx, [ConceptChange(action="ban", keys=_keys(tx, key))], by)


def split(store: Store, key: str, mention_ids: Sequence[str], new_name: str, by: Author) -> int:
    """Give these mentions to another concept, new or known. The verdicts on their relations go with them."""
    name = review.concept_name(new_name)
    with store.write() as tx:
        new_key = name_key(name)
        if tx.rulings.root(new_key) == key or tx.rulings.root(new_key) in tx.rulings.banned:
            raise RelkgError(f"'{name}' is this same concept, or banned; add a word that tells the two apart.")
        concept = Concept(name, derived.concepts_by_key(tx.db, _keys(tx, key))[key]["type"])

        def moved(triple: Triple, claim: Claim | None = None) -> Triple:
            triple = triple._replace(**{"subject" if triple.subject == key else "object": new_key})
            return review.in_own_keys(tx, triple, claim) if claim else triple

        items = [item for item in corrections.placed(tx, mention_ids) if key in item.triple.pair]
        if not items:
            raise RelkgError("Those mentions have been moved already; choose from those shown now.")
        acts: list[Act] = [
            Amendment(
                action="split",
                assertion=i.claim.id,
                was=i.as_said,
                triple=moved(i.as_said, i.claim),
                concepts=(concept,),
            )
            for i in items
        ]
        for triple in sorted({item.triple for item in items} & tx.rulings.verdicts.keys()):
            verdict = tx.rulings.verdicts[triple].verdict
            if tx.rulings.canonical(moved(triple)) not in tx.rulings.verdicts:
                outcome: Any = verdict.outcome
                acts.append(replace(verdict, action=outcome, triples=(moved(triple),), sources=(), stated=False))
        return review.record(tx, acts, by)
