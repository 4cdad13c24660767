"""Looking concepts up."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from sqlalchemy import Connection, func, select

from relkg.domain.names import fold
from relkg.store.sql import records, select_in
from relkg.store.tables import assertions, concepts, relations


def by_id(db: Connection, concept: str) -> dict[str, Any] | None:
    return next(iter(records(db, select(concepts).where(concepts.c.id == concept))), None)


def search(db: Connection, text: str, kind: str | None, limit: int) -> list[dict[str, Any]]:
    """Those with the text in any spelling, the most connected first."""
    query = select(concepts).order_by(concepts.c.relations.desc(), concepts.c.key.desc()).limit(limit)
    if text.strip():
        query = query.where(concepts.c.search.contains(fold(text), autoescape=True))
    return records(db, query.where(concepts.c.type == kind) if kind else query)


def names(db: Connection) -> dict[str, str]:
    return {row[0]: row[1] for row in db.execute(select(concepts.c.key, concepts.c.name))}


def are_more_than(db: Connection, number: int) -> bool:
    return db.scalar(select(concepts.c.key).offset(number).limit(1)) is not None


def spellings(db: Connection, keys: Iterable[str]) -> dict[str, str]:
    """A spelling that some document has for each key, even if it names no concept now."""
    found, wanted = dict[str, str](), list(keys)
    for end in ("subject", "object"):
        key = assertions.c[f"{end}_key"]
        query = select(key, func.min(assertions.c[end])).group_by(key)
        found |= {row[0]: row[1] for row in select_in(db, query, key, wanted)}
    return found


def triples_of(db: Connection, keys: Iterable[str]) -> set[tuple[str, str, str]]:
    """The undecided relations of these concepts."""
    ends, wanted = (relations.c.subject_key, relations.c.object_key), list(keys)
    query = select(ends[0], relations.c.relation_type, ends[1]).where(relations.c.decision.is_(None))
    return {(row[0], row[1], row[2]) for end in ends for row in select_in(db, query, end, wanted)}
