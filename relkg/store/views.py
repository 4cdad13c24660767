"""Reading the derived tables."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from sqlalchemy import ColumnElement, Connection, Row, Select, case, func, or_, select

from relkg.domain.answers import ANSWERS
from relkg.domain.filters import Filter
from relkg.domain.names import fold
from relkg.domain.relation import Relation, Standing
from relkg.domain.states import Flag, Queue
from relkg.domain.triples import Pair, pair_of
from relkg.store.derived import NAMED, OBJECT, SUBJECT
from relkg.store.sql import names_of, select_in
from relkg.store.tables import concepts, documents, edges, relation_counts, relations

_STANDING = names_of(Standing)
_RELATIONS = select(
    *(relations.c[name] for name in _STANDING),
    relations.c.subject_key,
    relations.c.object_key,
    SUBJECT.name.label("subject"),
    OBJECT.name.label("object"),
    SUBJECT.id.label("subject_id"),
    OBJECT.id.label("object_id"),
    SUBJECT.type.label("subject_type"),
    OBJECT.type.label("object_type"),
    relations.c.sources.label("source_ids"),
).select_from(NAMED)


def _relations(rows: Iterable[Row]) -> list[Relation]:
    """Without their evidence."""
    names = list(_RELATIONS.selected_columns.keys())
    found = [Relation(**dict(zip(names, row, strict=True))) for row in rows]
    for relation in found:
        relation.flags = list(map(Flag, relation.flags))
    return found


def conditions(where: Filter) -> Iterator[ColumnElement[bool]]:
    ends = (relations.c.subject_key, relations.c.object_key)
    if where.queue:
        yield relations.c.queue == where.queue
    if where.maturities:
        yield relations.c.maturity.in_(where.maturities)
    if where.types:
        yield relations.c.relation_type.in_(where.types)
    if where.min_sources:
        yield relations.c.independent_sources >= where.min_sources
    if where.ids:
        yield relations.c.id.in_(where.ids)
    if where.documents:
        ids = (select(documents.c.id).where(documents.c.name == name).scalar_subquery() for name in where.documents)
        yield or_(*map(relations.c.documents.contains, ids))
    if where.concept:
        yield or_(*(end == where.concept for end in ends))
    yield from (end == key for end, key in zip(ends, (where.subject, where.object), strict=True) if key)
    if where.concept_types:
        typed = select(concepts.c.key).where(concepts.c.type.in_(where.concept_types))
        yield from (end.in_(typed) for end in ends)
    if where.text.strip():
        named = select(concepts.c.key).where(concepts.c.search.contains(fold(where.text), autoescape=True))
        yield or_(*(end.in_(named) for end in ends))


def _matching(where: Filter) -> Select:
    return _RELATIONS.where(*conditions(where))


def best_first(db: Connection, where: Filter, limit: int | None = None, offset: int = 0) -> list[Relation]:
    # A duty's worth is its place in its document.
    order = ((relations.c.worth if where.queue == Queue.DUTIES else relations.c.priority).desc(), relations.c.id.desc())
    return _relations(db.execute(_matching(where).order_by(*order).limit(limit).offset(offset)))


def most_settled_first(db: Connection, where: Filter, limit: int) -> list[Relation]:
    rank = case({answer: at for at, answer in enumerate(ANSWERS)}, value=relations.c.answer)
    return _relations(
        db.execute(_matching(where).order_by(rank, relations.c.priority.desc(), relations.c.id).limit(limit))
    )


def after(db: Connection, where: Filter, last: str, size: int) -> list[Relation]:
    """The next relations in order of id."""
    return _relations(db.execute(_matching(where).where(relations.c.id > last).order_by(relations.c.id).limit(size)))


def in_batches(db: Connection, where: Filter, size: int = 1000) -> Iterator[list[Relation]]:
    """In order of id, with only one batch in memory."""
    last = ""
    while rows := after(db, where, last, size):
        yield rows
        last = rows[-1].id


def by_id(db: Connection, ids: Iterable[str]) -> dict[str, Relation]:
    return {each.id: each for each in _relations(select_in(db, _RELATIONS, relations.c.id, ids))}


def queues_of(db: Connection, ids: Iterable[str]) -> dict[str, tuple[str | None, int | None]]:
    """Where each of these relations waits, if it does, and the number of the decision that stands on it."""
    query = select(relations.c.id, relations.c.queue, relations.c.decision)
    return {row[0]: (row[1], row[2]) for row in select_in(db, query, relations.c.id, ids)}


def _sorts(where: Filter) -> Select | None:
    """The stored counts that add up to a filter's, if it asks only for queue, maturity and type."""
    if where != Filter(where.queue, where.maturities, where.types):
        return None
    wanted = {
        "queue": (where.queue,) if where.queue else (),
        "maturity": where.maturities,
        "relation_type": where.types,
    }
    chosen = (relation_counts.c[name].in_(values) for name, values in wanted.items() if values)
    return select(func.sum(relation_counts.c.number)).where(relation_counts.c.number > 0, *chosen)


def count(db: Connection, where: Filter) -> int:
    counted = select(func.count()).select_from(relations).where(*conditions(where))
    return int(db.scalar(counted if (stored := _sorts(where)) is None else stored) or 0)


def count_by(db: Connection, column: str, where: Filter | None = None) -> dict[str, int]:
    where = where or Filter()
    counted = select(func.count()).where(*conditions(where))
    query, table = (counted, relations) if (stored := _sorts(where)) is None else (stored, relation_counts)
    rows = db.execute(query.add_columns(table.c[column]).group_by(table.c[column]))
    return {str(row[1]): int(row[0]) for row in rows if row[1]}


def count_decided(db: Connection) -> int:
    settled = relation_counts.c.decided & (relation_counts.c.queue == "")
    return int(db.scalar(select(func.sum(relation_counts.c.number)).where(settled)) or 0)


def is_empty(db: Connection) -> bool:
    return db.scalar(select(relations.c.id).limit(1)) is None


def pairs_of(db: Connection, concept: str) -> set[Pair]:
    query = select(relations.c.subject_key, relations.c.object_key).where(*conditions(Filter(concept=concept)))
    return {pair_of(*row) for row in db.execute(query)}


def sizes(db: Connection) -> dict[str, int]:
    return {table.name: db.execute(select(func.count()).select_from(table)).scalar_one() for table in (concepts, edges)}
