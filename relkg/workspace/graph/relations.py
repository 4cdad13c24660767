"""Reading relations, with their evidence."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, replace
from typing import Any

from relkg.domain.cases import Case
from relkg.domain.filters import Filter
from relkg.domain.names import storable
from relkg.domain.records import FLAGS
from relkg.domain.relation import Evidence, GivenVerdict, Relation
from relkg.domain.rulings import Ruling
from relkg.domain.states import Maturity, Queue, SetAside, Stance
from relkg.domain.stored import IMPORTED, StoredAssertion
from relkg.domain.triples import KeyedAssertion
from relkg.errors import RelkgError
from relkg.store import assertions, documents, proposals, views
from relkg.workspace.graph import placing
from relkg.workspace.session import Store, Tx

_STORED = [field.name for field in fields(Evidence) if hasattr(StoredAssertion, field.name)]
_AMENDED = (*FLAGS, "alt_type", "alt_type_confidence")


def evidence_of(tx: Tx, found: Iterable[KeyedAssertion]) -> dict[str, Evidence]:
    """By assertion id, with the flags as reviewers have fixed them."""
    amended = {each.id: each for each in found}
    sources = documents.by_id(tx.db, {each.document_id for each in amended.values()})
    versions = documents.text_versions(tx.db, sources)
    return {
        stored.id: Evidence(
            **{name: getattr(amended[stored.id] if name in _AMENDED else stored, name) for name in _STORED},
            stance=Stance.DENIES if amended[stored.id].is_negated else Stance.SUPPORTS,
            document=sources[stored.document_id].name,
            document_date=sources[stored.document_id].date,
            document_sha256=versions.get(stored.document_id),
            verified=stored.start is not None or _was_in_a_text(stored),
        )
        for stored in assertions.by_id(tx.db, amended)
    }


def _was_in_a_text(stored: StoredAssertion) -> bool:
    return stored.set_aside is SetAside.SUPERSEDED and stored.engine != IMPORTED.engine


def detailed(tx: Tx, found: Sequence[Relation]) -> list[Relation]:
    """The same relations with their quotes, sources and verdicts."""
    cases, _ = placing.cases_of(tx, [each.triple for each in found])
    stances = {each.id: cases[each.id].stances() for each in found}
    quoted = [assertion for each in stances.values() for assertion in each]
    evidence = evidence_of(tx, quoted)
    names = {each.document_id: evidence[each.id].document for each in quoted}

    def in_detail(relation: Relation, case: Case) -> Relation:
        own = {each.id for each in case.live}
        taken = ((evidence[each.id], stance) for each, stance in stances[relation.id].items())
        quotes = [item if item.stance is stance else replace(item, stance=stance) for item, stance in taken]
        quotes.sort(key=lambda item: (item.document, item.start or 0, item.id))
        return replace(
            relation,
            sources=sorted(sorted(names[document] for document in source) for source in relation.source_ids),
            evidence=[item for item in quotes if item.id in own],
            opposing=[item for item in quotes if item.id not in own and item.stance is not Stance.SUPERSEDED],
            superseded=[item for item in quotes if item.stance is Stance.SUPERSEDED],
            verdicts=[_given(ruling, each is not case) for each in (case, *case.opposites) for ruling in each.verdicts],
        )

    return [in_detail(each, cases[each.id]) for each in found]


def _given(ruling: Ruling, on_opposite: bool) -> GivenVerdict:
    verdict, entry = ruling
    return GivenVerdict(
        entry.id, entry.reviewer, verdict.outcome, entry.made_at, entry.note, verdict.scope, on_opposite
    )


def by_id(store: Store, ids: Iterable[str]) -> list[Relation]:
    with store.read() as tx:
        return detailed(tx, list(views.by_id(tx.db, ids).values()))


def get(store: Store, relation: str) -> Relation | None:
    return next(iter(by_id(store, [storable(relation)])), None)


def stream(store: Store, where: Filter, *, evidence: bool = True) -> Iterator[Relation]:
    """All that match, from one state of the workspace, with little in memory."""
    with store.read() as tx:
        for rows in views.in_batches(tx.db, where):
            yield from detailed(tx, rows) if evidence else rows


def page(store: Store, where: Filter, after: str, size: int, *, evidence: bool) -> tuple[list[Relation], bool]:
    """The relations whose ids follow `after`, and whether more follow those."""
    with store.read() as tx:
        rows = views.after(tx.db, where, storable(after), size + 1)
        return detailed(tx, rows[:size]) if evidence else rows[:size], len(rows) > size


def best_first(
    store: Store, where: Filter, limit: int | None = None, offset: int = 0, *, evidence: bool = True
) -> list[Relation]:
    with store.read() as tx:
        rows = views.best_first(tx.db, where, limit, offset)
        return detailed(tx, rows) if evidence else rows


def count(store: Store, where: Filter) -> int:
    with store.read() as tx:
        return views.count(tx.db, where)


def is_empty(store: Store) -> bool:
    with store.read() as tx:
        return views.is_empty(tx.db)


def queue_counts(store: Store) -> dict[str, int]:
    with store.read() as tx:
        return count_by_queue(tx, Filter())


def count_by_queue(tx: Tx, where: Filter) -> dict[str, int]:
    found = dict.fromkeys(map(str, Queue), 0) | views.count_by(tx.db, "queue", where)
    return found | {"proposals": proposals.count_open(tx.db, where)}


def waiting(store: Store) -> int:
    """How many relations are in a queue."""
    return sum(count for name, count in queue_counts(store).items() if name != "proposals")


def known_maturity(name: str) -> str:
    if name.upper() not in Maturity.__members__:
        raise RelkgError(f"There is no maturity '{name}'; choose from {', '.join(Maturity)}.")
    return name.upper()


def stats(store: Store) -> dict[str, Any]:
    with store.read() as tx:
        totals = documents.totals(tx.db)._asdict() | views.sizes(tx.db) | {"decided": views.count_decided(tx.db)}
        maturities = dict.fromkeys(Maturity.__members__, 0) | views.count_by(tx.db, "maturity")
        queues = count_by_queue(tx, Filter())
        types = views.count_by(tx.db, "relation_type")
    kept, loose, aside = totals["assertions"], totals.pop("associated"), totals["set_aside"]

    def share(part: int, whole: int) -> float:
        return round(part / whole, 6) if whole else 0.0

    return totals | {
        "relations": sum(maturities.values()),
        "typed_share": share(kept - loose, kept),
        "associated_with_share": share(loose, kept),
        "set_aside_share": share(aside, kept + aside),
        "maturities": maturities,
        "queues": queues,
        "types": dict(sorted(types.items())),
    }
