"""Decisions on concepts: rename, retype, merge, split, remove and ban."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from relkg.domain.claims import Claim, Triple
from relkg.domain.decisions import Act, Amendment, ConceptChange
from relkg.domain.names import name_key
from relkg.domain.records import Concept
from relkg.errors import RelkgError
from relkg.store import derived, views
from relkg.store.sql import Record
from relkg.workspace.graph import consolidate
from relkg.workspace.graph.concepts import find, lookup
from relkg.workspace.review import corrections, decisions, verdicts
from relkg.workspace.review.decisions import Author
from relkg.workspace.session import Store, Tx


def _keys(tx: Tx, key: str) -> tuple[str, ...]:
    if not derived.concepts_by_key(tx.db, [key]):
        raise RelkgError("That concept has been merged or removed since it was shown; look it up again.")
    return tuple(tx.rulings.aliases.members(key))


def rename(store: Store, key: str, new_name: str, by: Author) -> int:
    """The new name becomes an alias too, so that documents that use it pool with the concept."""
    name = verdicts.concept_name(new_name)
    with store.write() as tx:
        other = tx.rulings.root(name_key(name))
        if other != key and (lookup(tx, name) or other in tx.rulings.banned):
            raise RelkgError(f"'{name}' is another concept's name, or banned; merge the two, or choose another.")
        return decisions.record(tx, [ConceptChange(action="rename", keys=_keys(tx, key), name=name)], by)


def classify(store: Store, key: str, kind: str, by: Author) -> int:
    with store.write() as tx:
        if kind not in tx.schema.concepts:
            raise RelkgError(f"There is no concept type '{kind}'; choose from {', '.join(tx.schema.concepts)}.")
        return decisions.record(tx, [ConceptChange(action="classify", keys=_keys(tx, key), type=kind)], by)


def merging(tx: Tx, source: Record, target: Record) -> ConceptChange:
    if source["key"] == target["key"]:
        raise RelkgError(f"Both names are already the concept '{target['name']}'; there is nothing to merge.")
    return ConceptChange(action="merge", keys=_keys(tx, source["key"]), into=target["key"], name=target["name"])


def merge(store: Store, name: str, into: str, by: Author) -> int:
    with store.write() as tx:
        return decisions.record(tx, [merging(tx, find(tx, name), find(tx, into))], by)


def removal(tx: Tx, key: str) -> ConceptChange:
    keys = _keys(tx, key)
    placed = consolidate.placed_in(tx, views.pairs_of(tx.db, key))
    seen = {item.claim.document_id for between in placed.values() for item in between}
    return ConceptChange(action="remove", keys=keys, documents=tuple(sorted(seen)))


def remove(store: Store, key: str, by: Author) -> int:
    """Hide the concept and its relations. A new document, or a statement, can bring it back."""
    with store.write() as tx:
        return decisions.record(tx, [removal(tx, key)], by)


def ban(store: Store, key: str, by: Author) -> int:
    """Hide the concept and its relations, now and in every later document."""
    with store.write() as tx:
        return decisions.record(tx, [ConceptChange(action="ban", keys=_keys(tx, key))], by)


def split(store: Store, key: str, mention_ids: Sequence[str], new_name: str, by: Author) -> int:
    """Give these mentions to another concept, new or known. The verdicts on their relations go with them."""
    name = verdicts.concept_name(new_name)
    with store.write() as tx:
        new_key = name_key(name)
        if tx.rulings.root(new_key) == key or tx.rulings.root(new_key) in tx.rulings.banned:
            raise RelkgError(f"'{name}' is this same concept, or banned; add a word that tells the two apart.")
        concept = Concept(name, derived.concepts_by_key(tx.db, _keys(tx, key))[key]["type"])

        def moved(triple: Triple, claim: Claim | None = None) -> Triple:
            triple = triple._replace(**{"subject" if triple.subject == key else "object": new_key})
            return verdicts.in_own_keys(tx, triple, claim) if claim else triple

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
        return decisions.record(tx, acts, by)
