"""The history of the documents: which was replaced, read again, renamed or removed, and what that did to the edges."""

from __future__ import annotations

from collections.abc import Iterable

from sqlalchemy import Connection, func, select, update

from relkg.domain.effects import DocumentEvent, Edge
from relkg.domain.states import Maturity
from relkg.domain.triples import Pair
from relkg.store.derived import NAMED, OBJECT, SUBJECT
from relkg.store.sql import as_records, insert_records, pair_text, select_in, selecting
from relkg.store.tables import document_log, relations


def last(db: Connection) -> int:
    return db.scalar(select(func.max(document_log.c.id))) or 0


def append(db: Connection, event: DocumentEvent) -> None:
    insert_records(db, document_log, [event])


def events(db: Connection, after: int = 0) -> list[DocumentEvent]:
    query = selecting(document_log, DocumentEvent).where(document_log.c.id > after).order_by(document_log.c.id)
    return as_records(DocumentEvent, db.execute(query))


def forget_names(db: Connection, document: str) -> None:
    db.execute(update(document_log).where(document_log.c.document_id == document).values(earlier_name=""))


def edges(db: Connection, pairs: Iterable[Pair] | None = None) -> dict[str, Edge]:
    """By id, the edges between these pairs of concepts, or all of them."""
    named = {"subject": SUBJECT.name, "object": OBJECT.name}
    columns = (named[name] if name in named else relations.c[name] for name in Edge._fields)
    query = select(*columns, relations.c.maturity).select_from(NAMED)
    if pairs is None:
        rows = db.execute(query.where(relations.c.maturity == Maturity.VALIDATED)).all()
    else:  # Asked for the maturity too, SQLite would go through every edge by that index.
        rows = select_in(db, query, relations.c.pair, map(pair_text, pairs))
    return {row.id: Edge(*row[:-1]) for row in rows if row.maturity is Maturity.VALIDATED}
