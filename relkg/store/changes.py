"""The log of what happened to each edge. It holds ids only, so a removed document leaves no word in it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from sqlalchemy import Connection, Row, Select, case, func, select

from relkg.domain.states import EdgeChange
from relkg.store.sql import delete_in, insert_all, select_in
from relkg.store.tables import documents, edge_changes, removed_edges

_LOG = edge_changes.c
_FIRST, _LAST = edge_changes.alias("earliest"), edge_changes.alias("latest")
_TRIPLE = ("subject", "relation_type", "object")


class Logged(NamedTuple):
    """All that happened to an edge in a period, as one change."""

    edge_id: str
    change: EdgeChange
    at: str
    """To the second, as all times are shown."""


def last(db: Connection) -> int:
    return db.scalar(select(func.max(_LOG.id))) or 0


def next_time(db: Connection) -> datetime:
    """Every entry so far is earlier than this, and no later entry will be."""
    latest = db.scalar(select(_LOG.at).order_by(_LOG.id.desc()).limit(1))
    return datetime.fromisoformat(latest or "1970-01-01T00:00:00Z") + timedelta(microseconds=1)


def as_text(moment: datetime) -> str:
    """As the log writes times. One without a zone is in UTC."""
    moment = moment.astimezone(UTC) if moment.tzinfo else moment
    return f"{moment.replace(tzinfo=None).isoformat(timespec='microseconds')}Z"


def _now() -> datetime:
    return datetime.now(UTC)


def record(db: Connection, happened: Mapping[str, EdgeChange]) -> None:
    if happened:
        numbered, at = enumerate(sorted(happened.items()), last(db) + 1), as_text(max(_now(), next_time(db)))
        insert_all(
            db, edge_changes, [{"id": n, "edge_id": edge, "change": str(c), "at": at} for n, (edge, c) in numbered]
        )


def keep_names(db: Connection, removed: Sequence[Row]) -> None:
    """Keep the triples of these rows of `edges` for as long as one of their documents is stored."""
    quoted = {document for edge in removed for document in edge.documents}
    stored = {None, *(row.id for row in select_in(db, select(documents.c.id), documents.c.id, quoted))}
    delete_in(db, removed_edges, removed_edges.c.edge_id, (edge.id for edge in removed))
    rows = [
        {"edge_id": edge.id, "document_id": document} | {name: getattr(edge, name) for name in _TRIPLE}
        for edge in removed
        for document in edge.documents or [None]
        if document in stored
    ]
    insert_all(db, removed_edges, rows)


def kept_names(db: Connection, ids: Iterable[str]) -> dict[str, dict[str, str]]:
    """By edge id, the subject, type and object that it had when it was last removed."""
    query = select(removed_edges.c.edge_id, *(removed_edges.c[name] for name in _TRIPLE)).distinct()
    rows = select_in(db, query, removed_edges.c.edge_id, ids)
    return {edge: dict(zip(_TRIPLE, triple, strict=True)) for edge, *triple in rows}


def net(db: Connection, *, after: int) -> dict[str, EdgeChange]:
    """By id, the edges added, changed and removed after that entry. One that came and went is left out."""
    came_and_went = (_FIRST.c.change == EdgeChange.ADDED) & (_LAST.c.change == EdgeChange.REMOVED)
    rows = db.execute(_summed_up(after=after).where(~came_and_went))
    return {edge: EdgeChange(change) for edge, change, _ in rows if change != EdgeChange.REFRESHED}


def latest(db: Connection, since: str, size: int = 1000) -> Iterator[list[Logged]]:
    """In batches, each edge to which something happened at or after `since`.

    Unlike `net`, it keeps an edge that came and went, which a reader may have copied in between.
    """
    with db.execute(_summed_up(since=since).execution_options(yield_per=size)) as rows:
        for batch in rows.partitions():
            yield [Logged(edge, EdgeChange(change), f"{at[:19]}Z") for edge, change, at in batch]


def _summed_up(*, after: int = 0, since: str = "") -> Select:
    """For each edge, how its state now differs from its state before the period, and when that last changed."""
    period = (
        select(
            func.min(_LOG.id).label("first_id"),
            func.max(_LOG.id).label("last_id"),
            func.count().filter(_LOG.change != EdgeChange.REFRESHED).label("changes"),
        )
        .where(_LOG.id > after if after else _LOG.at >= since)
        .group_by(_LOG.edge_id)
        .subquery()
    )
    change = case(
        (_LAST.c.change == EdgeChange.REMOVED, EdgeChange.REMOVED.value),
        (_FIRST.c.change == EdgeChange.ADDED, EdgeChange.ADDED.value),
        (period.c.changes > 0, EdgeChange.CHANGED.value),
        else_=EdgeChange.REFRESHED.value,
    )
    ends = period.join(_FIRST, _FIRST.c.id == period.c.first_id).join(_LAST, _LAST.c.id == period.c.last_id)
    return select(_LAST.c.edge_id, change, _LAST.c.at).select_from(ends).order_by(_LAST.c.id)
