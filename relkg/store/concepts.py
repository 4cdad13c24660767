"""Looking concepts up."""

from __future__ import annotations

from collections.abc import Iterable

from sqlalchemy import Connection, func, select

from relkg.domain.concepts import Node
from relkg.domain.names import fold
from relkg.domain.schema import ACTION
from relkg.domain.triples import Triple
from relkg.store.sql import as_records, select_in, selecting
from relkg.store.tables import assertions, concepts, relations

_NODES = selecting(concepts, Node)
_NO_ACTION = concepts.c.type != ACTION
"""The actions of duties are no names, so they are listed only when their type is asked for."""


def by_key(db: Connection, keys: Iterable[str]) -> dict[str, Node]:
    return {node.key: node for node in as_records(Node, select_in(db, _NODES, concepts.c.key, keys))}


def by_id(db: Connection, concept: str) -> Node | None:
    return next(iter(as_records(Node, db.execute(_NODES.where(concepts.c.id == concept)))), None)


def search(db: Connection, text: str, kind: str | None, limit: int) -> list[Node]:
    """Those with the text in any spelling, the most connected first."""
    query = _NODES.order_by(concepts.c.relations.desc(), concepts.c.key.desc()).limit(limit)
    if text.strip():
        query = query.where(concepts.c.search.contains(fold(text), autoescape=True))
    return as_records(Node, db.execute(query.where(concepts.c.type == kind if kind else _NO_ACTION)))


def names(db: Connection) -> dict[str, str]:
    return {row[0]: row[1] for row in db.execute(select(concepts.c.key, concepts.c.name).where(_NO_ACTION))}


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


def triples_of(db: Connection, keys: Iterable[str]) -> set[Triple]:
    """The relations of these concepts."""
    ends, wanted = (relations.c.subject_key, relations.c.object_key), list(keys)
    query = select(ends[0], relations.c.relation_type, ends[1])
    return {Triple(*row) for end in ends for row in select_in(db, query, end, wanted)}
