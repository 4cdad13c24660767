"""Audits: random samples of the edges, and what reviewers said of each."""

from __future__ import annotations

from typing import NamedTuple

from sqlalchemy import Connection, func, insert, select, update

from relkg.store import changes
from relkg.store.sql import as_records, insert_all, selecting
from relkg.store.tables import audit_items, audits, edges


class Sample(NamedTuple):
    id: int
    drawn_at: str
    drawn_by: str
    edges: int
    """How many the graph had then."""
    last_change: int


class Judgement(NamedTuple):
    edge_id: str
    is_right: bool | None
    judged_by: str | None


def draw(db: Connection, size: int, by: str, at: str) -> int:
    """Gives the size of the sample, which is empty if there is no edge."""
    sample = db.scalars(select(edges.c.id).order_by(func.random()).limit(size)).all()
    if sample:
        number = (db.scalar(select(func.max(audits.c.id))) or 0) + 1
        state = {"edges": db.scalar(select(func.count()).select_from(edges)), "last_change": changes.last(db)}
        db.execute(insert(audits).values(id=number, drawn_by=by, drawn_at=at, **state))
        insert_all(
            db, audit_items, [{"audit_id": number, "edge_id": edge, "place": n} for n, edge in enumerate(sample)]
        )
    return len(sample)


def newest_first(db: Connection) -> list[Sample]:
    return as_records(Sample, db.execute(selecting(audits, Sample).order_by(audits.c.id.desc())))


def items(db: Connection, audit: int) -> list[Judgement]:
    query = selecting(audit_items, Judgement).where(audit_items.c.audit_id == audit).order_by(audit_items.c.place)
    return as_records(Judgement, db.execute(query))


def judge(db: Connection, audit: int, edge: str, right: bool | None, by: str | None) -> None:
    mine = (audit_items.c.audit_id == audit) & (audit_items.c.edge_id == edge)
    db.execute(update(audit_items).where(mine).values(is_right=right, judged_by=by))
