"""Keeps relations, concepts and edges equal to what the truth implies.

The unit of work is a pair of concepts: all that can support or oppose a relation lies between its two ends.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache, lru_cache
from itertools import chain
from typing import Any, NamedTuple

from relkg.domain.batching import batches
from relkg.domain.claims import Claim, Pair, Placed, pair_of
from relkg.domain.concepts import Tally, centrality, concept_row, count_relation
from relkg.domain.maturity import AreCopies
from relkg.domain.proposals import DOUBTS
from relkg.domain.retractions import may_end
from relkg.domain.schema import FALLBACK
from relkg.domain.sources import overlap
from relkg.domain.weighing import weigh
from relkg.store import assertions, derived, documents, log, views
from relkg.store.sql import pair_text
from relkg.workspace.graph import endings
from relkg.workspace.graph.ahead import Mapper, in_turn
from relkg.workspace.session import Tx

_CONCEPTS_AT_ONCE = 250_000
"""The counts of this many fit in memory."""
_PAIRS_AT_ONCE = 750_000
"""Weighing this many keeps other writers waiting for about a minute."""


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
    _refresh(tx, pairs)
    _write_concepts(tx, {key: Tally() for key in concepts}, {}, with_edges=True)


def rebuild(tx: Tx, *, with_edges: bool = True) -> dict[str, int]:
    """Drop the derived rows and make them again. Gives the counts by maturity."""
    tx.reload()
    derived.clear(tx.db)
    for stored in chain(assertions.stored_pairs(tx.db, _CONCEPTS_AT_ONCE // 2), [tx.rulings.decided_pairs()]):
        catch_up(tx, stored, with_edges=False)
    if with_edges:
        derived.sync_edges(tx.db)
        log.mark_unweighed(tx.db, False)
    return views.count_by(tx.db, "maturity")


def portions(pairs: Iterable[Pair]) -> Iterator[list[Pair]]:
    """As few lists for `catch_up` as can be, since it writes a concept again for each list that names it."""
    some, keys = list[Pair](), set[str]()
    for pair in sorted(pairs, key=pair_text):
        some.append(pair)
        keys.update(pair)
        if len(keys) >= _CONCEPTS_AT_ONCE or len(some) >= _PAIRS_AT_ONCE:
            yield some
            some, keys = [], set()
    yield some


def catch_up(tx: Tx, stored: Iterable[Pair], *, with_edges: bool = True, mapper: Mapper = in_turn) -> None:
    """Weigh the relations between these pairs of keys. Those of `decided_pairs` must have their turn too."""
    merged = tx.rulings.aliases.roots.keys()
    pairs = dict.fromkeys(pair if merged.isdisjoint(pair) else pair_of(*map(tx.rulings.root, pair)) for pair in stored)
    _refresh(tx, pairs, with_edges=with_edges, mapper=mapper)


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


class _Weighed(NamedTuple):
    rows: list[dict[str, Any]]
    links: list[tuple[str, str, str | None]]
    """The proposals whose relation has changed."""
    endings: dict[Pair, list[Placed]]
    """Every pair, with its assertions if one of them may end a relation."""


def _weigh(tx: Tx, pairs: Iterable[Pair]) -> _Weighed:
    placed = placed_in(tx, pairs)
    questioned, links = _proposal_links(tx, [item for between in placed.values() for item in between])
    are_copies, rows = copy_test(tx, placed.values()), []
    for pair, between in placed.items():
        for row in weigh(pair, between, tx.rulings, questioned, tx.config.thresholds, are_copies):
            row["pair"] = pair_text(pair)
            rows.append(row)
    endings = {pair: some if any(may_end(item.claim) for item in some) else [] for pair, some in placed.items()}
    return _Weighed(rows, links, endings)


def _refresh(tx: Tx, pairs: Collection[Pair], *, with_edges: bool = True, mapper: Mapper = in_turn) -> None:
    """Concepts are written last, so that each is written once. Till then, priorities rest on a forecast."""
    degrees = Counter(chain.from_iterable(pairs))
    degrees.update(derived.degrees(tx.db, degrees))
    forecast = {key: centrality(degree) for key, degree in degrees.items()}
    tallies: dict[str, Tally] = defaultdict(Tally)
    edges: set[str] = set()
    for weighed in mapper(tx, _weigh, batches(sorted(pairs), 2000)):
        assertions.link_proposals(tx.db, weighed.links)
        before = {row["id"]: row for row in derived.relations_between(tx.db, weighed.endings)}
        same = {r["id"] for r in weighed.rows if r["id"] in before and r.items() <= before[r["id"]].items()}
        old = [row for row in before.values() if row["id"] not in same]
        new = [row for row in weighed.rows if row["id"] not in same]
        for sign, side in ((-1, old), (1, new)):
            for row in side:
                count_relation(tallies, row, sign)
        for row in new:
            row["priority"] = row["worth"] * (forecast[row["subject_key"]] * forecast[row["object_key"]])
        derived.replace_relations(tx.db, old, new)
        endings.refresh(tx, weighed.endings, (*before.values(), *weighed.rows), placed_in)
        edges.update(row["id"] for row in (*old, *new) if row["maturity"] == "VALIDATED")
    _write_concepts(tx, tallies, forecast, with_edges=with_edges)
    if with_edges:
        derived.sync_edges(tx.db, edges)


def _write_concepts(tx: Tx, tallies: dict[str, Tally], forecast: dict[str, int], *, with_edges: bool) -> None:
    moved = []
    for keys in batches(sorted(tallies)):
        old = derived.concepts_by_key(tx.db, keys)
        rows = (concept_row(key, tallies[key], old.get(key), tx.rulings) for key in keys)
        new = {row["key"]: row for row in rows if row}
        gone = (key for key in old if old[key] != new.get(key))
        derived.replace_concepts(tx.db, gone, [row for key, row in new.items() if row != old.get(key)])
        for key, row in new.items():
            if not row["centrality"] == old.get(key, row)["centrality"] == forecast.get(key, row["centrality"]):
                moved.append(key)
        if with_edges:
            derived.rename_in_edges(
                tx.db, (new[k] for k in old.keys() & new.keys() if old[k]["name"] != new[k]["name"])
            )
    derived.reprioritise(tx.db, moved)


def doubted(tx: Tx, placed: Iterable[Placed]) -> frozenset[str]:
    """Those of these assertions that an open proposal questions."""
    rows = assertions.proposals_by(tx.db, "assertion_id", (item.claim.id for item in placed))
    return frozenset(row["assertion_id"] for row in rows if row["relation_id"] and row["kind"] in DOUBTS)


def _proposal_links(tx: Tx, placed: list[Placed]) -> tuple[frozenset[str], list[tuple[str, str, str | None]]]:
    """The assertions that open proposals question, and the changes that tie each to its assertion's relation."""
    if not assertions.has_proposals(tx.db):
        return frozenset(), []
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
    return frozenset(questioned), links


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
