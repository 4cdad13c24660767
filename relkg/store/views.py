"""Reading the derived tables."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, case, func, or_, select, union_all

from relkg.domain.answers import ANSWERS
from relkg.domain.claims import Pair, pair_of
from relkg.domain.names import document_id, fold
from relkg.store.derived import NAMED, OBJECT, SUBJECT
from relkg.store.sql import records, records_in
from relkg.store.tables import concepts, edges, proposals, relation_counts, relations, retractions

_RELATIONS = select(
    relations,
    SUBJECT.name.label("subject"),
    OBJECT.name.label("object"),
    SUBJECT.type.label("subject_type"),
    OBJECT.type.label("object_type"),
).select_from(NAMED)


@dataclass(frozen=True)
class Filter:
    """Which relations. What is left empty does not narrow them."""

    queue: str | None = None
    maturities: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    concept_types: tuple[str, ...] = ()
    documents: tuple[str, ...] = ()
    """Their names."""
    concept: str | None = None
    """The key of either end."""
    subject: str | None = None
    object: str | None = None
    """The key of that end."""
    text: str = ""
    """Part of a name of either end."""
    min_sources: int = 0
    ids: tuple[str, ...] = ()

    def conditions(self) -> Iterator[ColumnElement[bool]]:
        ends = (relations.c.subject_key, relations.c.object_key)
        if self.queue:
            yield relations.c.queue == self.queue
        if self.maturities:
            yield relations.c.maturity.in_(self.maturities)
        if self.types:
            yield relations.c.relation_type.in_(self.types)
        if self.min_sources:
            yield relations.c.independent_sources >= self.min_sources
        if self.ids:
            yield relations.c.id.in_(self.ids)
        if self.documents:
            yield or_(*(relations.c.documents.contains(document_id(name)) for name in self.documents))
        if self.concept:
            yield or_(*(end == self.concept for end in ends))
        yield from (end == key for end, key in zip(ends, (self.subject, self.object), strict=True) if key)
        if self.concept_types:
            typed = select(concepts.c.key).where(concepts.c.type.in_(self.concept_types))
            yield from (end.in_(typed) for end in ends)
        if self.text.strip():
            named = select(concepts.c.key).where(concepts.c.search.contains(fold(self.text), autoescape=True))
            yield or_(*(end.in_(named) for end in ends))


def _matching(where: Filter) -> Select:
    return _RELATIONS.where(*where.conditions())


def best_first(db: Connection, where: Filter, limit: int | None = None, offset: int = 0) -> list[dict[str, Any]]:
    order = (relations.c.priority.desc(), relations.c.id.desc())
    return records(db, _matching(where).order_by(*order).limit(limit).offset(offset))


def most_settled_first(db: Connection, where: Filter, limit: int) -> list[dict[str, Any]]:
    rank = case({answer: at for at, answer in enumerate(ANSWERS)}, value=relations.c.answer)
    return records(db, _matching(where).order_by(rank, relations.c.priority.desc(), relations.c.id).limit(limit))


def after(db: Connection, where: Filter, last: str, size: int) -> list[dict[str, Any]]:
    """The next relations in order of id."""
    return records(db, _matching(where).where(relations.c.id > last).order_by(relations.c.id).limit(size))


def in_batches(db: Connection, where: Filter, size: int = 1000) -> Iterator[list[dict[str, Any]]]:
    """In order of id, with only one batch in memory."""
    last = ""
    while rows := after(db, where, last, size):
        yield rows
        last = rows[-1]["id"]


def by_id(db: Connection, ids: Iterable[str]) -> dict[str, dict[str, Any]]:
    return {row["id"]: row for row in records_in(db, _RELATIONS, relations.c.id, ids)}


def _sorts(where: Filter) -> Select | None:
    """The stored counts that add up to a filter's, if it asks only for queue, maturity and type."""
    if where != Filter(where.queue, where.maturities, where.types):
        return None
    wanted = {
        "queue": (where.queue,) if where.queue else (),
        "maturity": where.maturities,
        "relation_type": where.types,
    }
    conditions = (relation_counts.c[name].in_(values) for name, values in wanted.items() if values)
    return select(func.sum(relation_counts.c.number)).where(relation_counts.c.number > 0, *conditions)


def count(db: Connection, where: Filter) -> int:
    counted = select(func.count()).select_from(relations).where(*where.conditions())
    return int(db.scalar(counted if (stored := _sorts(where)) is None else stored) or 0)


def count_by(db: Connection, column: str, where: Filter | None = None) -> dict[str, int]:
    where = where or Filter()
    counted = select(func.count()).where(*where.conditions())
    query, table = (counted, relations) if (stored := _sorts(where)) is None else (stored, relation_counts)
    rows = db.execute(query.add_columns(table.c[column]).group_by(table.c[column]))
    return {row[1]: int(row[0]) for row in rows if row[1]}


def count_decided(db: Connection) -> int:
    settled = relation_counts.c.decided & (relation_counts.c.queue == "")
    return int(db.scalar(select(func.sum(relation_counts.c.number)).where(settled)) or 0)


def is_empty(db: Connection) -> bool:
    return db.scalar(select(relations.c.id).limit(1)) is None


def pairs_of(db: Connection, concept: str) -> set[Pair]:
    query = select(relations.c.subject_key, relations.c.object_key).where(*Filter(concept=concept).conditions())
    return {pair_of(*row) for row in db.execute(query)}


def sizes(db: Connection) -> dict[str, int]:
    return {table.name: db.execute(select(func.count()).select_from(table)).scalar_one() for table in (concepts, edges)}


_OPEN = union_all(
    select(proposals.c.id, proposals.c.relation_id).where(proposals.c.relation_id > ""),
    select(retractions.c.id, retractions.c.relation_id),
).subquery()


def _open_proposals(where: Filter) -> Select:
    bearing = _OPEN.join(relations, relations.c.id == _OPEN.c.relation_id)
    return select(_OPEN.c.id).select_from(bearing).where(*where.conditions()).group_by(_OPEN.c.id)


def open_proposals(db: Connection, where: Filter, limit: int | None) -> list[str]:
    """Their ids, with those that bear on the worthiest relations first."""
    query = _open_proposals(where).order_by(func.max(relations.c.priority).desc(), _OPEN.c.id)
    return list(db.scalars(query.limit(limit)))


def count_proposals(db: Connection, where: Filter | None = None) -> int:
    return db.execute(select(func.count()).select_from(_open_proposals(where or Filter()).subquery())).scalar_one()
