"""Keeps relations, concepts and edges equal to what the truth implies.

The unit of work is a pair of concepts: all that can support or oppose a relation lies between its two ends.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import chain
from typing import Any

from relkg.domain.claims import Claim, Pair, Placed, pair_of
from relkg.domain.concepts import Tally, concept_row, count_relation
from relkg.domain.maturity import AreCopies
from relkg.domain.proposals import DOUBTS
from relkg.domain.schema import FALLBACK
from relkg.domain.sources import overlap
from relkg.domain.weighing import weigh
from relkg.store import assertions, derived, documents, log, views
from relkg.store.sql import Record, batches, pair_text
from relkg.workspace import retractions
from relkg.workspace.session import Tx


def update(tx: Tx, changed: Iterable[Claim] = ()) -> None:
    """Follow the transaction's changes: these assertions, added or deleted, and any to the rulings."""
    old = tx.rulings
    tx.reload()
    new = tx.rulings
    affected = list(changed)
    pairs: set[Pair] = set()
    concepts: set[str] = set()
    if new is not old:
        changes = new.changes_since(old)
        questioned = {row["assertion_id"] for row in assertions.proposals_by(tx.db, "id", changes.proposals)}
        amended = assertions.claims_by(tx.db, "id", changes.assertions)
        affected += amended + assertions.claims_by(tx.db, "id", questioned)
        affected += assertions.claims_naming(tx.db, changes.keys)
        pairs, concepts = changes.pairs, changes.concepts
        for document in {claim.document_id for claim in amended if claim.set_aside}:
            recount(tx, document)
    pairs |= {rulings.place(claim).triple.pair for rulings in {old, new} for claim in affected}
    for batch in batches(sorted(pairs)):
        _refresh(tx, batch)
    if concepts:
        _write_concepts(tx, {key: Tally() for key in concepts}, with_edges=True)


def rebuild(tx: Tx, *, with_edges: bool = True) -> dict[str, int]:
    """Drop the derived rows and make them again. Gives the counts by maturity."""
    tx.reload()
    derived.clear(tx.db)
    for stored in chain(assertions.stored_pairs(tx.db), batches(tx.rulings.decided_pairs())):
        catch_up(tx, stored, with_edges=False)
    if with_edges:
        derived.sync_edges(tx.db)
        log.mark_unweighed(tx.db, False)
    return views.count_by(tx.db, "maturity")


def catch_up(tx: Tx, stored: Iterable[Pair], *, with_edges: bool = True) -> None:
    """Weigh the relations between these pairs of keys. Those of `decided_pairs` must have their turn too."""
    _refresh(tx, {pair_of(tx.rulings.root(a), tx.rulings.root(b)) for a, b in stored}, with_edges=with_edges)


def recount(tx: Tx, document: str) -> None:
    kept, associated, aside = assertions.counts(tx.db, document)
    restored = [
        claim
        for claim in assertions.claims_by(tx.db, "id", (name for name, edit in tx.rulings.edits.items() if edit.live))
        if claim.document_id == document and claim.set_aside
    ]
    associated += sum(claim.relation_type == FALLBACK for claim in restored)
    documents.change(
        tx.db,
        document,
        assertions=kept + len(restored),
        associated=associated,
        set_aside=aside - len(restored),
    )


def placed_in(tx: Tx, pairs: Iterable[Pair]) -> dict[Pair, list[Placed]]:
    """The assertions, live or not, that the rulings put between each pair of concepts."""
    found: dict[Pair, list[Placed]] = {pair: [] for pair in pairs}
    stored: set[Pair] = set()
    amended: set[str] = set()
    for pair in found:
        keys, ids = tx.rulings.origins(pair)
        stored |= keys
        amended |= ids
    claims = {claim.id: claim for claim in assertions.claims_by(tx.db, "pair", map(pair_text, sorted(stored)))}
    claims |= {claim.id: claim for claim in assertions.claims_by(tx.db, "id", amended - claims.keys())}
    for claim in claims.values():
        placed = tx.rulings.place(claim)
        if (between := found.get(placed.triple.pair)) is not None:
            between.append(placed)
    return found


def _refresh(tx: Tx, pairs: Iterable[Pair], *, with_edges: bool = True) -> None:
    placed = placed_in(tx, pairs)
    questioned = _link_proposals(tx, [item for between in placed.values() for item in between])
    are_copies = copy_test(tx, placed.values())
    rows = [
        row | {"pair": pair_text(pair)}
        for pair, between in placed.items()
        for row in weigh(pair, between, tx.rulings, questioned, tx.config.thresholds, are_copies)
    ]
    before = {row["id"]: row for row in derived.relations_between(tx.db, placed)}
    unchanged = {row["id"] for row in rows if row["id"] in before and row.items() <= before[row["id"]].items()}
    old = [row for row in before.values() if row["id"] not in unchanged]
    new = [row for row in rows if row["id"] not in unchanged]
    tallies: dict[str, Tally] = defaultdict(Tally)
    for sign, side in ((-1, old), (1, new)):
        for row in side:
            count_relation(tallies, row, sign)
    concepts = _write_concepts(tx, tallies, with_edges=with_edges)
    for row in new:
        centrality = concepts[row["subject_key"]]["centrality"] * concepts[row["object_key"]]["centrality"]
        row["priority"] = row["worth"] * centrality
    derived.replace_relations(tx.db, old, new)
    retractions.refresh(tx, placed, (*before.values(), *rows), placed_in)
    if with_edges:
        derived.sync_edges(tx.db, {row["id"] for row in (*old, *new) if row["maturity"] == "VALIDATED"})


def _write_concepts(tx: Tx, tallies: dict[str, Tally], *, with_edges: bool) -> dict[str, Record]:
    old = derived.concepts_by_key(tx.db, tallies)
    rows = (concept_row(key, tally, old.get(key), tx.rulings) for key, tally in tallies.items())
    new: dict[str, Any] = {row["key"]: row for row in rows if row}
    gone = (key for key in old if old[key] != new.get(key))
    derived.replace_concepts(tx.db, gone, [row for key, row in new.items() if row != old.get(key)])
    kept = old.keys() & new.keys()
    derived.reprioritise(tx.db, (key for key in kept if old[key]["centrality"] != new[key]["centrality"]))
    if with_edges:
        derived.rename_in_edges(tx.db, (new[key] for key in kept if old[key]["name"] != new[key]["name"]))
    return new


def doubted(tx: Tx, placed: Iterable[Placed]) -> frozenset[str]:
    """Those of these assertions that an open proposal questions."""
    rows = assertions.proposals_by(tx.db, "assertion_id", (item.claim.id for item in placed))
    return frozenset(row["assertion_id"] for row in rows if row["relation_id"] and row["kind"] in DOUBTS)


def _link_proposals(tx: Tx, placed: list[Placed]) -> frozenset[str]:
    """Tie each open proposal to its assertion's relation. Gives the assertions that they question."""
    if not assertions.has_proposals(tx.db):
        return frozenset()
    by_id = {item.claim.id: item for item in placed}
    questioned, links = set(), []
    for row in assertions.proposals_by(tx.db, "assertion_id", by_id):
        item = by_id[row["assertion_id"]]
        ruling = tx.rulings.verdicts.get(item.triple)
        moot = not item.live or (ruling is not None and ruling.verdict.outcome == "reject")
        relation = None if moot or row["id"] in tx.rulings.closed else item.triple.id
        if relation and row["kind"] in DOUBTS:
            questioned.add(item.claim.id)
        if relation != row["relation_id"]:
            links.append((row["id"], item.claim.id, relation))
    assertions.link_proposals(tx.db, links)
    return frozenset(questioned)


def copy_test(tx: Tx, groups: Iterable[list[Placed]]) -> AreCopies:
    """Whether two of these assertions' documents are near copies as a whole."""
    compared = {item.claim.document_id for between in groups if len(between) > 1 for item in between}
    with_text = documents.text_versions(tx.db, compared)

    @lru_cache(maxsize=64)
    def runs(document: str) -> bytes:
        return documents.runs(tx.db, document)

    @cache
    def copied(one: str, other: str) -> bool:
        return overlap(runs(one), runs(other)) >= tx.config.thresholds.copied_text

    return lambda one, other: one in with_text and other in with_text and copied(one, other)
