"""A model's good replies, and what they cost."""

from __future__ import annotations

from sqlalchemy import Connection, func, insert, select, update

from relkg.store.tables import documents, replies, state


def get(db: Connection, document: str, key: str) -> str | None:
    return db.scalar(select(replies.c.content).where(replies.c.document_id == document, replies.c.key == key))


def put(db: Connection, document: str, key: str, content: str) -> None:
    if get(db, document, key) is None:
        db.execute(insert(replies).values(document_id=document, key=key, content=content))


def add_usage(db: Connection, document: str, calls: int, sent: int, received: int) -> None:
    more = {"calls": calls, "prompt_tokens": sent, "completion_tokens": received}
    db.execute(update(state).values({name: state.c[name] + amount for name, amount in more.items()}))
    raised = {name: documents.c[name] + amount for name, amount in (more | {"run_tokens": sent + received}).items()}
    db.execute(update(documents).where(documents.c.id == document).values(raised))


def tokens_of_run(db: Connection, run: str) -> int:
    return int(db.scalar(select(func.sum(documents.c.run_tokens)).where(documents.c.run == run)) or 0)
