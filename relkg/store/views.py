"""Reading the derived tables."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, func, or_, select

from relkg.domain.names import document_id, fold
from relkg.store.derived import NAMED, OBJECT, SUBJECT
from relkg.store.sql import records, records_in
from relkg.store.tables import concepts, documents, edges, proposals, relations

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
    text: str = ""
    """Part of a name of either end."""

    def conditions(self) -> Iterator[ColumnElement[bool]]:
        ends = (relations.c.subject_key, relations.c.object_key)
        if self.queue:
            yield relations.c.queue == self.queue
        if self.maturities:
            yield relations.c.maturity.in_(self.maturities)
        if self.types:
            yield relations.c.relation_type.in_(self.types)
        if self.documents:
            yield or_(*(relations.c.documents.contains(document_id(name)) for name in self.documents))
        if self.concept:
            yield or_(*(end == self.concept for end in ends))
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


def in_batches(db: Connection, where: Filter, size: int = 1000) -> Iterator[list[dict[str, Any]]]:
    """In order of id, with only one batch in memory."""
    query, last = _matching(where).order_by(relations.c.id).limit(size), ""
    while rows := records(db, query.where(relations.c.id > last)):
        yield rows
        last = rows[-1]["id"]


def by_id(db: Connection, ids: Iterable[str]) -> dict[str, dict[str, Any]]:
    return {row["id"]: row for row in records_in(db, _RELATIONS, relations.c.id, ids)}


def count(db: Connection, where: Filter) -> int:
    return db.execute(select(func.count()).select_from(relations).where(*where.conditions())).scalar_one()


def count_by(db: Connection, column: str) -> dict[str, int]:
    group = relations.c[column]
    return {name: n for name, n in db.execute(select(group, func.count()).group_by(group)) if name is not None}


def totals(db: Connection) -> dict[str, int]:
    sums = {name: func.sum(documents.c[name]) for name in ("passages", "assertions", "associated", "set_aside")}
    found = db.execute(select(func.count(), *sums.values())).one()
    sizes = {table.name: db.scalar(select(func.count()).select_from(table)) for table in (concepts, edges)}
    return {name: int(n or 0) for name, n in (*zip(("documents", *sums), found, strict=True), *sizes.items())}


def open_proposals(db: Connection, where: Filter, limit: int | None) -> list[str]:
    """Their ids, with those that bear on the worthiest relations first."""
    bearing = proposals.join(relations, relations.c.id == proposals.c.relation_id)
    query = select(proposals.c.id).select_from(bearing).where(proposals.c.relation_id > "", *where.conditions())
    order = (func.max(relations.c.priority).desc(), proposals.c.id)
    return list(db.scalars(query.group_by(proposals.c.id).order_by(*order).limit(limit)))


def count_proposals(db: Connection) -> int:
    query = select(func.count(proposals.c.id.distinct())).where(proposals.c.relation_id > "")
    return db.execute(query).scalar_one()
