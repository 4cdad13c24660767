"""Writing the derived tables: relations, concepts and edges."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import Connection, delete, insert, select, update

from relkg.domain.batching import batches
from relkg.domain.claims import Pair, pair_of
from relkg.store import changes
from relkg.store.sql import Record, delete_in, insert_all, pair_text, records_in, select_in
from relkg.store.tables import concepts, edges, relation_counts, relations, retractions

_SUBJECT, _OBJECT = concepts.alias("subjects"), concepts.alias("objects")
NAMED = relations.join(_SUBJECT, _SUBJECT.c.key == relations.c.subject_key).join(
    _OBJECT, _OBJECT.c.key == relations.c.object_key
)
"""Relations with their two concepts."""
SUBJECT, OBJECT = _SUBJECT.c, _OBJECT.c
_VALIDATED = relations.c.maturity == "VALIDATED"


def relations_between(db: Connection, pairs: Iterable[Pair]) -> list[dict[str, Any]]:
    return records_in(db, select(relations), relations.c.pair, map(pair_text, pairs))


def concepts_by_key(db: Connection, keys: Iterable[str]) -> dict[str, dict[str, Any]]:
    return {row["key"]: row for row in records_in(db, select(concepts), concepts.c.key, keys)}


def degrees(db: Connection, keys: Iterable[str]) -> dict[str, int]:
    rows = select_in(db, select(concepts.c.key, concepts.c.relations), concepts.c.key, keys)
    return {row[0]: row[1] for row in rows}


def replace_relations(db: Connection, old: Sequence[Record], new: Sequence[Record]) -> None:
    delete_in(db, relations, relations.c.id, (row["id"] for row in old))
    insert_all(db, relations, new)
    change: Counter[tuple] = Counter(map(_sort_of, new))
    change.subtract(map(_sort_of, old))
    sort = [relation_counts.c[name] for name in ("queue", "maturity", "relation_type", "decided")]
    for values, more in ((values, more) for values, more in change.items() if more):
        same = [column == value for column, value in zip(sort, values, strict=True)]
        if not db.execute(update(relation_counts).where(*same).values(number=relation_counts.c.number + more)).rowcount:
            db.execute(insert(relation_counts).values({**dict(zip(sort, values, strict=True)), "number": more}))


def _sort_of(row: Record) -> tuple[str, str, str, bool]:
    return row["queue"] or "", row["maturity"], row["relation_type"], row["decision"] is not None


def replace_concepts(db: Connection, gone: Iterable[str], rows: Sequence[Record]) -> None:
    delete_in(db, concepts, concepts.c.key, gone)
    insert_all(db, concepts, rows)


def reprioritise(db: Connection, keys: Iterable[str]) -> None:
    """Bring up to date the priority of these concepts' relations."""
    ends = (relations.c.subject_key, relations.c.object_key)
    one, other = (select(concepts.c.centrality).where(concepts.c.key == end).scalar_subquery() for end in ends)
    # The whole numbers come first, so that the product is rounded once, as a rebuild's is.
    priority = one * other * relations.c.worth
    for batch in batches(keys):
        for end in ends:
            db.execute(
                update(relations).where(end.in_(batch), relations.c.priority != priority).values(priority=priority)
            )


def rename_in_edges(db: Connection, renamed: Iterable[Record]) -> None:
    for concept in renamed:
        db.execute(update(edges).where(edges.c.subject_id == concept["id"]).values(subject=concept["name"]))
        db.execute(update(edges).where(edges.c.object_id == concept["id"]).values(object=concept["name"]))


def sync_edges(db: Connection, ids: Iterable[str] | None = None) -> None:
    """Make the edges with these ids, or all, what their relations say, and log what came and went."""
    columns = {
        "id": relations.c.id,
        "subject": SUBJECT.name,
        "object": OBJECT.name,
        "subject_id": SUBJECT.id,
        "object_id": OBJECT.id,
        **{
            name: relations.c[name]
            for name in ("relation_type", "scope", "confidence_p50", "distinct_docs", "last_seen")
        },
    }
    validated = select(*columns.values()).select_from(NAMED).where(_VALIDATED)
    for batch in [None] if ids is None else batches(ids):
        dropped = delete(edges) if batch is None else delete(edges).where(edges.c.id.in_(batch))
        before = set(db.scalars(dropped.returning(edges.c.id)))
        rows = validated if batch is None else validated.where(relations.c.id.in_(batch))
        after = set(db.scalars(insert(edges).from_select(list(columns), rows).returning(edges.c.id)))
        changes.record(db, before, after)


def pairs_from(db: Connection, subject: str, relation_type: str) -> list[Pair]:
    mine = (relations.c.subject_key == subject) & (relations.c.relation_type == relation_type)
    return [pair_of(subject, target) for target in db.scalars(select(relations.c.object_key).where(mine))]


def replace_retractions(db: Connection, origins: Iterable[str], rows: Sequence[Record]) -> None:
    if db.scalar(select(retractions.c.id).limit(1)):
        delete_in(db, retractions, retractions.c.origin, origins)
    insert_all(db, retractions, rows)


def retractions_by_id(db: Connection, ids: Iterable[str]) -> dict[str, dict[str, Any]]:
    rows = records_in(db, select(retractions).order_by(retractions.c.origin), retractions.c.id, ids)
    return {row["id"]: row for row in rows}


def clear(db: Connection) -> None:
    for table in (retractions, relation_counts, relations, concepts):
        db.execute(delete(table))
