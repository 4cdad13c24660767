"""Documents, with their bytes, text and passages."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import astuple
from typing import Any

from sqlalchemy import Connection, bindparam, case, delete, func, insert, select, update

from relkg.domain.batching import batches
from relkg.domain.sources import word_runs
from relkg.domain.text import DocumentText, Passage, Sentence
from relkg.store.sql import insert_all, records, records_in, select_in
from relkg.store.tables import documents, files, passages, texts

ACTIVE = ("queued", "running")
UNFINISHED = ("partial", "failed")


def get(db: Connection, document: str) -> dict[str, Any] | None:
    return by_id(db, [document]).get(document)


def by_id(db: Connection, ids: Iterable[str]) -> dict[str, dict[str, Any]]:
    return {row["id"]: row for row in records_in(db, select(documents), documents.c.id, ids)}


def listed(db: Connection, *, active: bool = False) -> list[dict[str, Any]]:
    query = select(documents).where(documents.c.status.in_(ACTIVE)) if active else select(documents)
    return sorted(records(db, query), key=lambda row: row["name"])


def matching(db: Connection, text: str, limit: int) -> list[dict[str, Any]]:
    """Those with the text in their names: first what is waiting or in trouble, then the newest."""
    query = select(documents).where(documents.c.name.icontains(text, autoescape=True)).limit(limit)
    urgent = records(db, query.where(documents.c.status.in_((*ACTIVE, *UNFINISHED))).order_by(documents.c.name))
    rest = query.where(documents.c.status == "done").order_by(documents.c.added_at.desc(), documents.c.name)
    return (urgent + records(db, rest))[:limit]


def names_with_files(db: Connection, *, unfinished: bool) -> list[str]:
    query = select(documents.c.name).where(documents.c.sha256.is_not(None))
    return sorted(db.scalars(query.where(documents.c.status.in_(UNFINISHED)) if unfinished else query))


def totals(db: Connection) -> dict[str, int]:
    counted = ("passages", "assertions", "associated", "set_aside", "calls", "prompt_tokens", "completion_tokens")
    sums = db.execute(select(func.count(), *(func.sum(documents.c[name]) for name in counted))).one()
    return {name: int(number or 0) for name, number in zip(("documents", *counted), sums, strict=True)}


def with_bytes(db: Connection, sha256: str) -> list[dict[str, Any]]:
    return records(db, select(documents).where(documents.c.sha256 == sha256))


def create(db: Connection, named: dict[str, str], added_at: str) -> None:
    """Empty documents, from their ids and names."""
    counts = dict.fromkeys(("pages", "passages", "passages_done", "assertions", "associated", "set_aside"), 0)
    counts |= dict.fromkeys(("run_tokens", "calls", "prompt_tokens", "completion_tokens"), 0)
    blank = {
        "run": "",
        "status": "done",
        "options": "{}",
        "title": "",
        "unread_pages": [],
        "added_at": added_at,
        **counts,
    }
    insert_all(db, documents, [{"id": document, "name": name, **blank} for document, name in named.items()])


def change(db: Connection, document: str, **values: Any) -> None:
    db.execute(update(documents).where(documents.c.id == document).values(**values))


def add_to_counts(db: Connection, counts: dict[str, list[int]]) -> None:
    """Raise each document's counts of (kept, ASSOCIATED_WITH, set-aside) assertions."""
    names = ("assertions", "associated", "set_aside")
    raised = {name: documents.c[name] + bindparam(f"more_{name}") for name in names}
    rows = [
        {"document": document, **{f"more_{name}": count for name, count in zip(names, more, strict=True)}}
        for document, more in counts.items()
    ]
    if rows:
        db.execute(update(documents).where(documents.c.id == bindparam("document")).values(raised), rows)


def remove(db: Connection, document: str) -> None:
    db.execute(delete(documents).where(documents.c.id == document))


def save_file(db: Connection, document: str, sha256: str, data: bytes) -> None:
    """Store new bytes, and keep those that the present text came from."""
    current = text_version(db, document)
    db.execute(delete(files).where(files.c.document_id == document, files.c.sha256 != (current or "")))
    if sha256 != current:
        db.execute(insert(files).values(document_id=document, sha256=sha256, data=data))


def file(db: Connection, document: str, sha256: str) -> bytes | None:
    return db.scalar(select(files.c.data).where(files.c.document_id == document, files.c.sha256 == sha256))


def size_of(db: Connection, ids: Iterable[str]) -> int:
    return sum(row[0] for row in select_in(db, select(func.length(files.c.data)), files.c.document_id, ids))


def text_version(db: Connection, document: str) -> str | None:
    return db.scalar(select(texts.c.sha256).where(texts.c.document_id == document))


def text_versions(db: Connection, ids: Iterable[str]) -> dict[str, str]:
    rows = select_in(db, select(texts.c.document_id, texts.c.sha256), texts.c.document_id, ids)
    return {row[0]: row[1] for row in rows}


def save_text(db: Connection, document: str, sha256: str, text: DocumentText) -> None:
    """Replace the text and its passages, and forget older bytes."""
    layout = {
        "sentences": [(s.start, s.end, s.kind, s.lead_in) for s in text.sentences],
        "passages": [astuple(passage) for passage in text.passages],
        "pages": text.pages,
        "headings": text.headings,
    }
    for table in (texts, passages):
        db.execute(delete(table).where(table.c.document_id == document))
    db.execute(delete(files).where(files.c.document_id == document, files.c.sha256 != sha256))
    row = {"sha256": sha256, "text": text.text, "layout": layout, "runs": word_runs(text.text)}
    db.execute(insert(texts).values(document_id=document, **row))
    insert_all(
        db,
        passages,
        [{"document_id": document, "number": p.index, "status": "pending"} for p in text.passages],
    )
    pages = max((*(number for _, number in text.pages), *text.unread_pages), default=0)
    # A corrected date stays, unless this version gives another date than the last did.
    date = case((documents.c.own_date.is_not_distinct_from(text.date), documents.c.date), else_=text.date)
    facts = {"title": text.title, "date": date, "own_date": text.date, "language": text.language, "pages": pages}
    change(db, document, **facts, unread_pages=text.unread_pages, passages=len(text.passages), passages_done=0)


def text(db: Connection, document: str) -> DocumentText | None:
    facts = (documents.c.title, documents.c.date, documents.c.language, documents.c.unread_pages)
    query = select(texts.c.text, texts.c.layout, *facts).join_from(texts, documents)
    row = db.execute(query.where(texts.c.document_id == document)).first()
    if row is None:
        return None
    return DocumentText(
        row.text,
        sentences=tuple(Sentence(*fields) for fields in row.layout["sentences"]),
        passages=tuple(Passage(*fields) for fields in row.layout["passages"]),
        pages=tuple(map(tuple, row.layout["pages"])),
        headings=tuple(map(tuple, row.layout["headings"])),
        unread_pages=tuple(row.unread_pages),
        title=row.title,
        date=row.date,
        language=row.language,
    )


def excerpt(db: Connection, document: str, start: int, end: int) -> str:
    piece = func.substr(texts.c.text, start + 1, end - start)
    return db.scalar(select(piece).where(texts.c.document_id == document)) or ""


def runs(db: Connection, document: str) -> bytes:
    return db.scalar(select(texts.c.runs).where(texts.c.document_id == document)) or b""


def passage_states(db: Connection, document: str) -> list[dict[str, Any]]:
    return records(db, select(passages).where(passages.c.document_id == document).order_by(passages.c.number))


def mark_passages(db: Connection, document: str, numbers: Iterable[int], status: str, **notes: str | None) -> None:
    mine = passages.c.document_id == document
    for batch in batches(numbers):
        db.execute(update(passages).where(mine, passages.c.number.in_(batch)).values(status=status, **notes))
    change(db, document, passages_done=db.scalar(select(func.count()).where(mine, passages.c.status == "done")))
