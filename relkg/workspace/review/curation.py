"""Decisions on concepts: rename, retype, merge, split, remove and ban."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain

from relkg.domain.concepts import Node
from relkg.domain.decisions import Act, Amendment, ConceptChange
from relkg.domain.displacing import displaced, pairs_at_risk
from relkg.domain.names import concept_name, name_key
from relkg.domain.records import Concept
from relkg.domain.triples import Triple
from relkg.domain.verdicts import carried_along, in_own_keys
from relkg.errors import RelkgError
from relkg.store import concepts, views
from relkg.workspace.graph import placing
from relkg.workspace.graph.concepts import by_key, find, lookup
from relkg.workspace.review import corrections, decisions
from relkg.workspace.review.decisions import Author
from relkg.workspace.session import Store, Tx


def _keys(tx: Tx, key: str) -> tuple[str, ...]:
    if not by_key(tx, [key]):
        raise RelkgError("That concept has been merged or removed since it was shown; look it up again.")
    return tuple(tx.rulings.aliases.members(key))


def rename(store: Store, key: str, new_name: str, by: Author) -> int:
    """The new name becomes an alias too, so that documents that use it pool with the concept."""
    name = concept_name(new_name)
    with decisions.deciding(store, by) as tx:
        other = tx.rulings.key_of(name)
        if other != key and (lookup(tx, name) or other in tx.rulings.banned):
            raise RelkgError(f"'{name}' is another concept's name, or banned; merge the two, or choose another.")
        return decisions.record(tx, [ConceptChange(action="rename", keys=_keys(tx, key), name=name)], by)


def classify(store: Store, key: str, kind: str, by: Author) -> int:
    with decisions.deciding(store, by) as tx:
        if kind not in tx.schema.concepts:
            raise RelkgError(f"There is no concept type '{kind}'; choose from {', '.join(tx.schema.concepts)}.")
        return decisions.record(tx, [ConceptChange(action="classify", keys=_keys(tx, key), type=kind)], by)


def merging(tx: Tx, source: Node, target: Node) -> ConceptChange:
    if source.key == target.key:
        raise RelkgError(f"Both names are already the concept '{target.name}'; there is nothing to merge.")
    # A name from a rename belongs to that decision, and must go if it is undone.
    renamed = name_key(target.name) != target.key and target.key in tx.rulings.names
    name = concepts.spellings(tx.db, [target.key]).get(target.key, target.name) if renamed else target.name
    return ConceptChange(action="merge", keys=_keys(tx, source.key), into=target.key, name=name)


def merge(store: Store, name: str, into: str, by: Author) -> int:
    with decisions.deciding(store, by) as tx:
        return record_merges(tx, [merging(tx, find(tx, name), find(tx, into))], by)


def record_merges(tx: Tx, acts: Sequence[Act], by: Author, proposals: Sequence[str] = ()) -> int:
    """Refuses merges that would move quotes out from under a verdict, which would overrule it unseen."""
    before = tx.rulings
    batch = decisions.record(tx, acts, by, proposals)
    at_risk = placing.placed_in(tx, sorted(pairs_at_risk(before, tx.rulings)), before)
    if found := displaced(before, tx.rulings, chain.from_iterable(at_risk.values())):
        ruling, triple = found
        sentence = f"“{triple.subject} {tx.schema.reading(triple.type)} {triple.object}”"
        raise RelkgError(
            f"{ruling.in_words(sentence)}, and merging would move its quotes under another correction;"
            f" undo decision {ruling.entry.batch} in History, and merge again."
        )
    return batch


def removal(tx: Tx, key: str) -> ConceptChange:
    keys = _keys(tx, key)
    placed = placing.placed_in(tx, views.pairs_of(tx.db, key))
    seen = {item.assertion.document_id for between in placed.values() for item in between}
    return ConceptChange(action="remove", keys=keys, documents=tuple(sorted(seen)))


def remove(store: Store, key: str, by: Author) -> int:
    """Hide the concept and its relations. A new document, or a statement, can bring it back."""
    with decisions.deciding(store, by) as tx:
        return decisions.record(tx, [removal(tx, key)], by)


def ban(store: Store, key: str, by: Author) -> int:
    """Hide the concept and its relations, now and in every later document."""
    with decisions.deciding(store, by) as tx:
        return decisions.record(tx, [ConceptChange(action="ban", keys=_keys(tx, key))], by)


def split(store: Store, key: str, mention_ids: Sequence[str], new_name: str, by: Author) -> int:
    """Give these mentions to another concept, new or known. The verdicts that saw them go with them."""
    name = concept_name(new_name)
    with decisions.deciding(store, by) as tx:
        new_key = tx.rulings.namesakes.key_of(name)
        if tx.rulings.root(new_key) == key or tx.rulings.root(new_key) in tx.rulings.banned:
            raise RelkgError(f"'{name}' is this same concept, or banned; add a word that tells the two apart.")
        concept = Concept(name, by_key(tx, _keys(tx, key))[key].type)

        def moved(triple: Triple) -> Triple:
            return triple._replace(**{"subject" if triple.subject == key else "object": new_key})

        items = [item for item in corrections.placed(tx, mention_ids) if key in item.triple.pair]
        if not items:
            raise RelkgError("Those mentions have been moved already; choose from those shown now.")
        acts: list[Act] = [
            Amendment(
                action="split",
                assertion=item.assertion.id,
                was=item.as_said,
                triple=in_own_keys(moved(item.as_said), item.assertion, tx.rulings),
                concepts=(concept,),
            )
            for item in items
        ]
        for triple in sorted({item.triple for item in items}):
            leaving = [item.assertion for item in items if item.triple == triple and item.live]
            acts += carried_along(tx.rulings.verdicts.get(triple, ()), leaving, moved(triple))
        return decisions.record(tx, acts, by)
