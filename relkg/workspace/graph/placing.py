"""Fetching what the rules need to weigh the relations between some pairs of concepts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache, partial

from relkg.domain.cases import Background, Case, cases
from relkg.domain.proposals import DOUBTS
from relkg.domain.rulings import Rulings
from relkg.domain.sources import overlap
from relkg.domain.triples import KeyedAssertion, Pair, Placed, Triple
from relkg.store import assertions, documents, proposals
from relkg.workspace.session import Tx


def placed_in(tx: Tx, pairs: Iterable[Pair], rulings: Rulings | None = None) -> dict[Pair, list[Placed]]:
    """The assertions, live or not, that the present rulings or those given put between each pair of concepts."""
    rulings = rulings or tx.rulings
    found: dict[Pair, list[Placed]] = {pair: [] for pair in pairs}
    stored: set[Pair] = set()
    amended: set[str] = set()
    for pair in found:
        keys, ids = rulings.origins(pair)
        stored |= keys
        amended |= ids
    by_id = {each.id: each for each in assertions.keyed_between(tx.db, sorted(stored))}
    by_id |= {each.id: each for each in assertions.keyed(tx.db, amended - by_id.keys())}
    for placed in map(rulings.place, by_id.values()):
        if (between := found.get(placed.triple.pair)) is not None:
            between.append(placed)
    return found


def background(tx: Tx, placed: Mapping[Pair, Sequence[Placed]], questioned: frozenset[str] = frozenset()) -> Background:
    compared = {item.assertion.document_id for between in placed.values() if len(between) > 1 for item in between}
    with_text = cache(partial(documents.text_versions, tx.db, compared))
    runs = lru_cache(maxsize=64)(partial(documents.runs, tx.db))

    @cache
    def copied(one: str, other: str) -> bool:
        return overlap(runs(one), runs(other)) >= tx.config.thresholds.copied_text

    def are_copies(one: str, other: str) -> bool:
        return one in with_text() and other in with_text() and copied(one, other)

    date_of = cache(partial(documents.date, tx.db))
    located = {item.assertion.document_id for between in placed.values() for item in between if item.assertion.locator}
    names = cache(partial(documents.names, tx.db, located))
    return Background(tx.rulings, date_of, lambda id: names()[id], are_copies, questioned, _ending_causes(tx, placed))


def _ending_causes(tx: Tx, pairs: Iterable[Pair]) -> dict[str, list[KeyedAssertion]]:
    endings = proposals.endings_between(tx.db, pairs)
    causes = {each.id: each for each in assertions.keyed(tx.db, {ending.assertion_id for ending in endings})}
    found = defaultdict(list)
    for ending in (each for each in endings if each.assertion_id in causes):
        found[ending.relation_id].append(tx.rulings.place(causes[ending.assertion_id]).assertion)
    return found


def doubted(tx: Tx, placed: Iterable[Placed], but_for: str | None = None) -> frozenset[str]:
    """Those of these assertions that an open proposal questions, leaving one proposal out."""
    found = proposals.about(tx.db, (item.assertion.id for item in placed))
    return frozenset(
        each.assertion_id for each in found if each.relation_id and each.kind in DOUBTS and each.id != but_for
    )


def cases_of(tx: Tx, triples: Iterable[Triple]) -> tuple[dict[str, Case], Background]:
    """By relation id, what bears on these relations, which need not exist yet, and on others of the same pairs."""
    wanted = defaultdict(list)
    for triple in map(tx.rulings.canonical, triples):
        wanted[triple.pair].append(triple)
    placed = placed_in(tx, wanted)
    known = background(tx, placed)
    found = (cases(pair, between, known, also=wanted[pair]) for pair, between in placed.items())
    return {triple.id: case for each in found for triple, case in each.items()}, known


def case_of(tx: Tx, triple: Triple) -> Case:
    return cases_of(tx, [triple])[0][tx.rulings.canonical(triple).id]
