"""What the formats with nodes and edges share."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import NamedTuple

from relkg.domain.relation import Relation
from relkg.domain.states import Maturity


class Node(NamedTuple):
    id: str
    name: str
    type: str


def ends(relation: Relation) -> tuple[Node, Node]:
    return (
        Node(relation.subject_id, relation.subject, relation.subject_type),
        Node(relation.object_id, relation.object, relation.object_type),
    )


def is_fact(relation: Relation) -> bool:
    return relation.maturity is Maturity.VALIDATED


def edge_type(relation: Relation) -> str:
    """Such as REJECTED_REQUIRES, so that a query for REQUIRES finds only what is validated."""
    return relation.relation_type if is_fact(relation) else f"{relation.maturity}_{relation.relation_type}"


def scratch() -> closing[sqlite3.Connection]:
    """A private database that spills to disk, and is gone once closed."""
    return closing(sqlite3.connect(""))


class Seen:
    """A set of ids that does not grow in memory."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        db.execute("CREATE TABLE seen (id TEXT PRIMARY KEY) WITHOUT ROWID")

    def add(self, id: str) -> bool:
        """Whether it is new."""
        return self._db.execute("INSERT OR IGNORE INTO seen VALUES (?)", (id,)).rowcount == 1

    def new_ends(self, relation: Relation) -> list[Node]:
        return [node for node in ends(relation) if self.add(node.id)]


def with_new_ends(relations: Iterable[Relation]) -> Iterator[tuple[Relation, list[Node]]]:
    """Each relation, with those of its concepts that no earlier one had."""
    with scratch() as db:
        seen = Seen(db)
        for relation in relations:
            yield relation, seen.new_ends(relation)
