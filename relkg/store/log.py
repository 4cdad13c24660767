"""The decision log, the settings and the acronyms: all that rulings are made from."""

from __future__ import annotations

import uuid
from collections.abc import Iterable, Sequence

from sqlalchemy import Connection, delete, func, select, update

from relkg.domain.config import Config
from relkg.domain.decisions import ACTS, Entry
from relkg.store.sql import insert_all, select_in, selecting
from relkg.store.tables import acronyms, decisions, state


def revision(db: Connection) -> int:
    """A number that rises with every write."""
    return db.execute(select(state.c.revision)).scalar_one()


def token(db: Connection) -> str:
    return db.execute(select(state.c.rulings_token)).scalar_one()


def _changed(db: Connection, **values: str) -> None:
    db.execute(update(state).values(rulings_token=uuid.uuid4().hex, **values))


def config(db: Connection) -> Config:
    return Config.model_validate_json(db.execute(select(state.c.config)).scalar_one())


def save_config(db: Connection, new: Config) -> None:
    _changed(db, config=new.model_dump_json())


def drop_lessons(db: Connection, document: str, *, unless_in: str = "") -> None:
    """Drop the examples that quote a document, but for those whose quote is in this text."""
    if db.scalar(select(state.c.id).where(state.c.config.contains(document, autoescape=True))) is not None:
        save_config(db, config(db).with_lessons_borne_out(document, unless_in))


def entries(db: Connection, known: tuple[Entry, ...] = ()) -> tuple[Entry, ...]:
    """The whole log. It only grows, and ids count from 1, so entries already known are not read again."""
    known = known[: db.scalar(select(func.max(decisions.c.id))) or 0]
    rows = db.execute(selecting(decisions, Entry).where(decisions.c.id > len(known)).order_by(decisions.c.id)).all()
    return known + tuple(Entry(number, batch, ACTS.validate_json(act), *rest) for number, batch, act, *rest in rows)


def append(db: Connection, new: Sequence[Entry]) -> None:
    insert_all(db, decisions, [vars(entry) | {"act": ACTS.dump_json(entry.act).decode()} for entry in new])
    _changed(db)


def all_acronyms(db: Connection) -> list[tuple[str, str]]:
    return [(a, b) for a, b in db.execute(select(acronyms.c.acronym_key, acronyms.c.long_key).distinct())]


def add_acronyms(db: Connection, found: Iterable[tuple[str, str, str]]) -> None:
    """Store (document id, acronym key, long form's key) definitions."""
    new = set(found)
    new -= set(map(tuple, select_in(db, select(acronyms), acronyms.c.document_id, {row[0] for row in new})))
    if new:
        insert_all(db, acronyms, [dict(zip(acronyms.c.keys(), row, strict=True)) for row in new])
        _changed(db)


def has_acronyms(db: Connection, document: str) -> bool:
    return db.scalar(select(acronyms.c.long_key).where(acronyms.c.document_id == document).limit(1)) is not None


def drop_acronyms(db: Connection, document: str) -> None:
    if db.execute(delete(acronyms).where(acronyms.c.document_id == document)).rowcount:
        _changed(db)


def is_unweighed(db: Connection) -> bool:
    return db.execute(select(state.c.unweighed)).scalar_one()


def mark_unweighed(db: Connection, unweighed: bool) -> None:
    db.execute(update(state).values(unweighed=unweighed))
