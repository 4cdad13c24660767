"""The log of edges added and removed. It holds ids only, so a removed document leaves no word in it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from sqlalchemy import Connection, Row, func, select

from relkg.settings import now
from relkg.store.sql import insert_all
from relkg.store.tables import edge_changes


def last(db: Connection) -> int:
    return db.scalar(select(func.max(edge_changes.c.id))) or 0


def record(db: Connection, before: set[str], after: set[str]) -> None:
    moves = [(edge, "removed") for edge in sorted(before - after)] + [
        (edge, "added") for edge in sorted(after - before)
    ]
    if moves:
        first, at = last(db) + 1, now()
        rows = [
            {"id": first + n, "edge_id": edge, "change": change, "at": at} for n, (edge, change) in enumerate(moves)
        ]
        insert_all(db, edge_changes, rows)


def net(db: Connection, *, after: int = 0, since: str = "") -> dict[str, tuple[str, str]]:
    """By edge id, its last ("added" or "removed", time), without those that came back to where they were."""
    log = edge_changes.c
    query = select(log.edge_id, log.change, log.at).where(log.id > after, log.at >= since).order_by(log.id)
    first: dict[str, str] = {}
    latest: dict[str, tuple[str, str]] = {}
    for edge, change, at in db.execute(query):
        first.setdefault(edge, change)
        latest[edge] = change, at
    return {edge: state for edge, state in latest.items() if state[0] == first[edge]}


def latest(db: Connection, since: str, size: int = 1000) -> Iterator[Sequence[Row]]:
    """Batches of (edge id, change, time): the last change of each edge that changed at or after `since`, in order.

    Unlike `net`, it keeps an edge that came and went, which a reader may have copied in between.
    """
    log = edge_changes.c
    last_of_each = select(func.max(log.id)).where(log.at >= since).group_by(log.edge_id)
    query = select(log.edge_id, log.change, log.at).where(log.id.in_(last_of_each)).order_by(log.id)
    with db.execute(query.execution_options(yield_per=size)) as rows:
        yield from rows.partitions()
