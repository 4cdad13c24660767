"""What lies around some concepts. Each query starts from their keys, so its cost follows the view, not the graph."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, and_, case, func, select, true, union_all

from relkg.domain.filters import Filter
from relkg.domain.states import Maturity
from relkg.store.sql import select_in
from relkg.store.tables import concepts, relations
from relkg.store.views import conditions

ENDS = (relations.c.subject_key, relations.c.object_key)


class Link(NamedTuple):
    """A relation, as far as choosing what to draw needs it."""

    id: str
    ends: tuple[str, str]
    worth: float


def passing(where: Filter) -> ColumnElement[bool]:
    """The filter in a form that no index serves. SQLite would else walk every relation of a maturity."""
    return case((and_(true(), *conditions(where)), 1), else_=0) == 1


def busiest(db: Connection, limit: int) -> list[str]:
    """The keys with the most relations of any sort, read off an index."""
    return list(db.scalars(select(concepts.c.key).order_by(concepts.c.relations.desc()).limit(limit)))


def busiest_within(db: Connection, where: Filter, limit: int) -> list[str]:
    """The keys with the most relations that pass the filter. It reads all of those."""
    ends = union_all(*(select(end.label("key")).where(*conditions(where)) for end in ENDS)).subquery()
    return list(
        db.scalars(select(ends.c.key).group_by(ends.c.key).order_by(func.count().desc(), ends.c.key).limit(limit))
    )


def neighbours(db: Connection, keys: Collection[str], where: Filter) -> dict[str, list[str]]:
    """For each key: those joined by a validated edge first, then in the order of the queues."""
    rows = []
    for near, far in (ENDS, ENDS[::-1]):
        query = select(relations.c.maturity, relations.c.priority, near, far).where(passing(where))
        rows += select_in(db, query, near, keys)
    found: dict[str, list[str]] = {key: [] for key in keys}
    for _, _, key, other in sorted(rows, key=lambda row: (row[0] != Maturity.VALIDATED, -row[1], row[3])):
        found[key].append(other)
    return found


def among(db: Connection, keys: Collection[str], where: Filter) -> list[Link]:
    """The relations that join two of these. A validated one is worth most."""
    worth = case((relations.c.maturity == Maturity.VALIDATED, 100), else_=0) + relations.c.worth
    query = select(relations.c.id, *ENDS, worth).where(passing(where))
    wanted = set(keys)
    return [Link(id, (a, b), worth) for id, a, b, worth in select_in(db, query, ENDS[0], wanted) if b in wanted]


def degrees(db: Connection, keys: Collection[str], where: Filter) -> Counter[str]:
    found: Counter[str] = Counter()
    for end in ENDS:
        query = select(end, func.count()).where(passing(where)).group_by(end)
        found.update({row[0]: row[1] for row in select_in(db, query, end, keys)})
    return found


def strongest(db: Connection, key: str, where: Filter, limit: int) -> list[str]:
    """The ids of a concept's relations: the validated first, then the best supported."""
    order = (relations.c.maturity != Maturity.VALIDATED, relations.c.worth.desc(), relations.c.id)
    query = select(relations.c.id).where(*conditions(Filter(concept=key)), passing(where))
    return list(db.scalars(query.order_by(*order).limit(limit)))
