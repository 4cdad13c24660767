"""Keeps relations, concepts and edges equal to what the truth implies.

The unit of work is a pair of concepts: all that can support or oppose a relation lies between its two ends.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import NamedTuple

from relkg.domain.batching import batches
from relkg.domain.concepts import Tally, centrality, count_relation, recounted
from relkg.domain.decisions import Outcome
from relkg.domain.differences import differences
from relkg.domain.proposals import DOUBTS, StoredProposal
from relkg.domain.schema import FALLBACK
from relkg.domain.states import Maturity, SetAside
from relkg.domain.triples import KeyedAssertion, Pair, Placed
from relkg.domain.weighing import Weighed, weigh
from relkg.store import assertions, concepts, derived, documents, log, proposals, views
from relkg.workspace.graph import endings
from relkg.workspace.graph.placing import background, placed_in
from relkg.workspace.session import Tx

_CONCEPTS_AT_ONCE = 250_000
"""The counts of this many fit in memory."""
_PAIRS_AT_ONCE = 750_000
"""Weighing this many keeps other writers waiting for about a minute."""


class WeighedPairs(NamedTuple):
    relations: list[Weighed]
    relinked: list[StoredProposal]
    """The proposals whose relation has changed."""
    pairs: dict[Pair, list[Placed]]
    """Every pair, with its assertions if one of them is an ending."""


Weigher = Callable[[Iterable[list[Pair]]], Iterable[WeighedPairs]]
"""Runs `weigh_pairs` on each batch, here or in other processes."""


def update(tx: Tx, changed: Iterable[KeyedAssertion] = ()) -> None:
    """Follow the transaction's changes: these assertions, added or deleted, and any to the rulings."""
    old = tx.rulings
    tx.reload()
    new = tx.rulings
    affected = list(changed)
    pairs: set[Pair] = set()
    renamed: set[str] = set()
    if new is not old:
        changes = differences(old, new)
        questioned = {each.assertion_id for each in proposals.by_id(tx.db, changes.proposals)}
        amended = assertions.keyed(tx.db, changes.assertions)
        affected += amended + assertions.keyed(tx.db, questioned) + assertions.keyed_naming(tx.db, changes.keys)
        pairs, renamed = changes.pairs, changes.concepts
        for document in {each.document_id for each in amended if each.set_aside}:
            recount(tx, document)
    pairs |= {rulings.place(each).triple.pair for rulings in {old, new} for each in affected}
    pairs |= proposals.pairs_ended_by(tx.db, (each.id for each in affected))
    derived.sync_edges(tx.db, _refresh(tx, pairs) | _write_concepts(tx, {key: Tally() for key in renamed}, {}))


def rebuild(tx: Tx, *, with_edges: bool = True) -> dict[str, int]:
    """Drop the derived rows and make them again. Gives the counts by maturity."""
    tx.reload()
    derived.clear(tx.db)
    for stored in chain(assertions.stored_pairs(tx.db, _CONCEPTS_AT_ONCE // 2), [tx.rulings.decided_pairs()]):
        weigh_stored(tx, stored, with_edges=False)
    if with_edges:
        derived.sync_edges(tx.db)
        log.mark_unweighed(tx.db, False)
    return views.count_by(tx.db, "maturity")


def split_by_memory(pairs: Iterable[Pair]) -> Iterator[list[Pair]]:
    """Split many pairs into lists that fit in memory. They are long, as each list writes its concepts again."""
    some, keys = list[Pair](), set[str]()
    for pair in sorted(pairs):
        some.append(pair)
        keys.update(pair)
        if len(keys) >= _CONCEPTS_AT_ONCE or len(some) >= _PAIRS_AT_ONCE:
            yield some
            some, keys = [], set()
    yield some


def weigh_stored(tx: Tx, stored: Iterable[Pair], *, with_edges: bool = True, weigher: Weigher | None = None) -> None:
    """Derive the relations of the assertions stored under these pairs of keys.

    Decisions can move assertions to other pairs, so the caller must also pass `Rulings.decided_pairs` once.
    """
    pairs = dict.fromkeys(chain.from_iterable(map(tx.rulings.pairs_of, stored)))
    edges = _refresh(tx, pairs, weigher)
    if with_edges:
        derived.sync_edges(tx.db, edges)


def recount(tx: Tx, document: str) -> None:
    """Count a document's assertions again. Those that a reviewer has restored count as kept."""
    kept, associated, aside = assertions.counts(tx.db, document)
    restored = [
        each
        for each in assertions.keyed(tx.db, (name for name, edit in tx.rulings.edits.items() if edit.live))
        if each.document_id == document and each.set_aside not in (None, SetAside.SUPERSEDED)
    ]
    associated += sum(each.relation_type == FALLBACK for each in restored)
    more = len(restored)
    documents.change(tx.db, document, assertions=kept + more, associated=associated, set_aside=aside - more)


def weigh_pairs(tx: Tx, pairs: Iterable[Pair]) -> WeighedPairs:
    """It only reads, so another process can do it."""
    placed = placed_in(tx, pairs)
    questioned, relinked = _link_proposals(tx, [item for between in placed.values() for item in between])
    known, limits = background(tx, placed, questioned), tx.config.thresholds
    return WeighedPairs(
        [relation for pair, between in placed.items() for relation in weigh(pair, between, known, limits)],
        relinked,
        {pair: some if any(item.assertion.is_ending for item in some) else [] for pair, some in placed.items()},
    )


def _refresh(tx: Tx, pairs: Collection[Pair], weigher: Weigher | None = None) -> set[str]:
    """Replace the relations and concepts of these pairs. Gives the ids of the edges that this bears on.

    A relation's priority depends on how many relations its concepts have, which is known only at the end. So it is
    written from an estimate, and `_write_concepts` corrects the few that were wrong.
    """
    degrees = Counter(chain.from_iterable(pairs))
    degrees.update(derived.degrees(tx.db, degrees))
    estimate = {key: centrality(degree) for key, degree in degrees.items()}
    tallies: dict[str, Tally] = defaultdict(Tally)
    edges: set[str] = set()
    ending_changed: set[Pair] = set()
    for weighed in (weigher or partial(map, partial(weigh_pairs, tx)))(batches(sorted(pairs), 2000)):
        proposals.link(tx.db, weighed.relinked)
        before = {each.id: each for each in derived.relations_between(tx.db, weighed.pairs)}
        same = {each.id for each in weighed.relations if before.get(each.id) == each}
        old = [each for each in before.values() if each.id not in same]
        new = [each for each in weighed.relations if each.id not in same]
        for sign, side in ((-1, old), (1, new)):
            for relation in side:
                count_relation(tallies, relation, sign)
        derived.replace_relations(tx.db, old, new, estimate)
        ending_changed |= endings.refresh(tx, weighed.pairs, (*before.values(), *weighed.relations))
        edges.update(each.id for each in (*old, *weighed.relations) if each.maturity is Maturity.VALIDATED)
    edges |= _write_concepts(tx, tallies, estimate)
    if ending_changed:  # A proposed ending contests its relation. The second pass finds the same endings.
        edges |= _refresh(tx, ending_changed)
    return edges


def _write_concepts(tx: Tx, tallies: dict[str, Tally], estimate: dict[str, int]) -> set[str]:
    """Gives the ids of the edges whose concepts have another name or type now."""
    moved, renamed = [], []
    for keys in batches(sorted(tallies)):
        old = concepts.by_key(tx.db, keys)
        new = {key: node for key in keys if (node := recounted(key, tallies[key], old.get(key), tx.rulings))}
        gone = (key for key in old if old[key] != new.get(key))
        derived.replace_concepts(tx.db, gone, [node for key, node in new.items() if node != old.get(key)])
        for key, node in new.items():
            now = centrality(node.relations)
            if not now == centrality(old.get(key, node).relations) == estimate.get(key, now):
                moved.append(key)
            if key in old and (old[key].name, old[key].type) != (node.name, node.type):
                renamed.append(node.id)
    derived.reprioritise(tx.db, moved)
    return derived.edges_of(tx.db, renamed) if renamed else set()


def _link_proposals(tx: Tx, placed: list[Placed]) -> tuple[frozenset[str], list[StoredProposal]]:
    """The assertions that open proposals question, and the proposals that now bear on another relation or none."""
    by_id = {item.assertion.id: item for item in placed}
    questioned, relinked = set(), []
    for proposal in proposals.about(tx.db, by_id):
        item = by_id[proposal.assertion_id]
        verdicts = tx.rulings.verdicts.get(item.triple)
        moot = not item.live or (verdicts and all(each.verdict.outcome is Outcome.REJECT for each in verdicts))
        relation = None if moot or proposal.id in tx.rulings.closed else item.triple.id
        if relation and proposal.kind in DOUBTS:
            questioned.add(proposal.assertion_id)
        if relation != proposal.relation_id:
            relinked.append(proposal._replace(relation_id=relation))
    return frozenset(questioned), relinked
