"""Reading relations, with their evidence."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from typing import Any

from relkg.domain.claims import Claim, Triple, concept_id
from relkg.domain.maturity import MATURITIES, QUEUES, Case
from relkg.domain.names import storable
from relkg.domain.records import FLAGS
from relkg.domain.relation import Evidence, Relation
from relkg.domain.weighing import cases
from relkg.errors import RelkgError
from relkg.store import assertions, documents, views
from relkg.store.sql import Record
from relkg.store.views import Filter
from relkg.workspace.graph.consolidate import placed_in
from relkg.workspace.session import Store, Tx

_RELATION = [field.name for field in fields(Relation) if field.name not in ("sources", "evidence", "opposing")]
_EVIDENCE = [field.name for field in fields(Evidence)]


def triple_of(row: Record) -> Triple:
    """The relation's keys, in the order shown."""
    return Triple(row["subject_key"], row["relation_type"], row["object_key"])


def cases_of(tx: Tx, rows: Sequence[Record]) -> dict[str, Case]:
    """By relation id. Other relations between the same concepts come too."""
    placed = placed_in(tx, {triple_of(row).pair for row in rows})
    return {
        triple.id: case for pair, between in placed.items() for triple, case in cases(pair, between, tx.rulings).items()
    }


def case_of(tx: Tx, triple: Triple) -> Case:
    """What bears on a relation, which need not exist yet."""
    placed = placed_in(tx, [triple.pair])[triple.pair]
    return cases(triple.pair, placed, tx.rulings, also=[triple])[triple]


def evidence_of(tx: Tx, claims: Iterable[Claim]) -> dict[str, Evidence]:
    """By assertion id, with the flags as reviewers have fixed them."""
    by_id = {claim.id: claim for claim in claims}
    sources = documents.by_id(tx.db, {claim.document_id for claim in by_id.values()})
    found = {}
    for row in assertions.by_id(tx.db, by_id):
        source, claim = sources[row["document_id"]], by_id[row["id"]]
        row.update({flag: getattr(claim, flag) for flag in FLAGS})
        row.update(document=source["name"], document_date=source["date"], verified=row["start"] is not None)
        found[row["id"]] = Evidence(**{name: row[name] for name in _EVIDENCE})
    return found


def bare(row: Record, **more: Any) -> Relation:
    """A relation without its evidence, which costs no further query."""
    values = {**row, "subject_id": concept_id(row["subject_key"]), "object_id": concept_id(row["object_key"])}
    return Relation(**{name: values[name] for name in _RELATION}, **more)


def detailed(tx: Tx, rows: Sequence[Record]) -> list[Relation]:
    found = cases_of(tx, rows)
    mine = [found[row["id"]] for row in rows]
    claims = [claim for case in mine for claim in (*case.claims, *case.opposing)]
    evidence = evidence_of(tx, claims)
    names = {claim.document_id: evidence[claim.id].document for claim in claims}

    def quotes(chosen: Sequence[Claim]) -> list[Evidence]:
        return sorted((evidence[claim.id] for claim in chosen), key=lambda e: (e.document, e.start or 0, e.id))

    return [
        bare(
            row,
            sources=sorted(sorted(names[document] for document in source) for source in row["sources"]),
            evidence=quotes(case.claims),
            opposing=quotes(case.opposing),
        )
        for row, case in zip(rows, mine, strict=True)
    ]


def by_id(store: Store, ids: Iterable[str]) -> list[Relation]:
    with store.read() as tx:
        return detailed(tx, list(views.by_id(tx.db, ids).values()))


def get(store: Store, relation: str) -> Relation | None:
    return next(iter(by_id(store, [storable(relation)])), None)


def stream(store: Store, where: Filter, *, evidence: bool = True) -> Iterator[Relation]:
    """All that match, from one state of the workspace, with little in memory."""
    with store.read() as tx:
        for rows in views.in_batches(tx.db, where):
            yield from detailed(tx, rows) if evidence else map(bare, rows)


def page(store: Store, where: Filter, after: str, size: int, *, evidence: bool) -> tuple[list[Relation], bool]:
    """The relations whose ids follow `after`, and whether more follow those."""
    with store.read() as tx:
        rows = views.after(tx.db, where, storable(after), size + 1)
        return detailed(tx, rows[:size]) if evidence else list(map(bare, rows[:size])), len(rows) > size


def best_first(
    store: Store, where: Filter, limit: int | None = None, offset: int = 0, *, evidence: bool = True
) -> list[Relation]:
    with store.read() as tx:
        rows = views.best_first(tx.db, where, limit, offset)
        return detailed(tx, rows) if evidence else list(map(bare, rows))


def count(store: Store, where: Filter) -> int:
    with store.read() as tx:
        return views.count(tx.db, where)


def is_empty(store: Store) -> bool:
    with store.read() as tx:
        return views.is_empty(tx.db)


def queue_counts(store: Store) -> dict[str, int]:
    with store.read() as tx:
        return _queue_counts(tx)


def _queue_counts(tx: Tx) -> dict[str, int]:
    return dict.fromkeys(QUEUES, 0) | views.count_by(tx.db, "queue") | {"proposals": views.count_proposals(tx.db)}


def waiting(store: Store) -> int:
    """How many relations are in a queue."""
    return sum(count for name, count in queue_counts(store).items() if name in QUEUES)


def known_maturity(name: str) -> str:
    if name.upper() not in MATURITIES:
        raise RelkgError(f"There is no maturity '{name}'; choose from {', '.join(MATURITIES)}.")
    return name.upper()


def stats(store: Store) -> dict[str, Any]:
    with store.read() as tx:
        totals = documents.totals(tx.db) | views.sizes(tx.db) | {"decided": views.count_decided(tx.db)}
        maturities = dict.fromkeys(MATURITIES, 0) | views.count_by(tx.db, "maturity")
        queues = _queue_counts(tx)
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
