"""What reflexion proposes, and the derived proposals to end a relation."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from sqlalchemy import Connection, Select, bindparam, func, select, union_all, update

from relkg.domain.endings import Ending
from relkg.domain.filters import Filter
from relkg.domain.proposals import StoredProposal
from relkg.domain.triples import Pair
from relkg.store.sql import (
    as_records,
    delete_in,
    insert_all,
    insert_records,
    pair_from,
    pair_text,
    select_in,
    selecting,
)
from relkg.store.tables import endings, proposals, relations
from relkg.store.views import conditions

_PROPOSALS = selecting(proposals, StoredProposal)
_ENDINGS = select(endings.c.pair, endings.c.relation_id, endings.c.assertion_id, endings.c.rank, endings.c.reason)
_OPEN = union_all(
    select(proposals.c.id, proposals.c.relation_id).where(proposals.c.relation_id > ""),
    select(endings.c.id, endings.c.relation_id),
).subquery()


def add(db: Connection, new: Sequence[StoredProposal]) -> None:
    insert_records(db, proposals, new)


def by_id(db: Connection, ids: Iterable[str]) -> list[StoredProposal]:
    return as_records(StoredProposal, select_in(db, _PROPOSALS, proposals.c.id, ids))


def about(db: Connection, assertions: Iterable[str]) -> list[StoredProposal]:
    if db.scalar(select(proposals.c.id).limit(1)) is None:
        return []
    return as_records(StoredProposal, select_in(db, _PROPOSALS, proposals.c.assertion_id, assertions))


def link(db: Connection, linked: Sequence[StoredProposal]) -> None:
    """Store the relation that each of these now bears on."""
    same = (proposals.c.id == bindparam("proposal")) & (proposals.c.assertion_id == bindparam("assertion"))
    if rows := [{"proposal": p.id, "assertion": p.assertion_id, "relation_id": p.relation_id} for p in linked]:
        db.execute(update(proposals).where(same), rows)


def _endings(db: Connection, column: str, values: Iterable[str]) -> list[Ending]:
    if db.scalar(select(endings.c.id).limit(1)) is None:
        return []
    found = {Ending(pair_from(pair), *rest) for pair, *rest in select_in(db, _ENDINGS, endings.c[column], values)}
    return sorted(found, key=lambda ending: (ending.rank, ending))


def endings_by_id(db: Connection, ids: Iterable[str]) -> list[Ending]:
    return _endings(db, "id", ids)


def endings_between(db: Connection, pairs: Iterable[Pair]) -> list[Ending]:
    return _endings(db, "pair", map(pair_text, pairs))


def pairs_ended_by(db: Connection, assertions: Iterable[str]) -> set[Pair]:
    return {each.pair for each in _endings(db, "assertion_id", assertions)}


def replace_endings(db: Connection, found: Mapping[str, Sequence[Ending]]) -> set[Pair]:
    """Store these in place of those of the same origins. Gives the pairs whose endings have changed."""
    before = set(_endings(db, "origin", found))
    if before:
        delete_in(db, endings, endings.c.origin, found)
    rows = {
        (origin, each.id, each.assertion_id): each._asdict()
        | {"origin": origin, "id": each.id, "pair": pair_text(each.pair)}
        for origin, some in found.items()
        for each in some
    }
    insert_all(db, endings, list(rows.values()))
    return {each.pair for each in before.symmetric_difference(each for some in found.values() for each in some)}


def _open(where: Filter) -> Select:
    bearing = _OPEN.join(relations, relations.c.id == _OPEN.c.relation_id)
    return select(_OPEN.c.id).select_from(bearing).where(*conditions(where)).group_by(_OPEN.c.id)


def open_ids(db: Connection, where: Filter, limit: int | None) -> list[str]:
    """Those that bear on the worthiest relations come first."""
    return list(db.scalars(_open(where).order_by(func.max(relations.c.priority).desc(), _OPEN.c.id).limit(limit)))


def count_open(db: Connection, where: Filter) -> int:
    return db.execute(select(func.count()).select_from(_open(where).subquery())).scalar_one()
