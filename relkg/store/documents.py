"""Documents, with their bytes, text and passages."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import astuple
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, Select, bindparam, case, delete, func, insert, select, update

from relkg.domain.batching import batches
from relkg.domain.names import digest, document_id, storable
from relkg.domain.sources import word_runs
from relkg.domain.states import DocumentStatus, PassageStatus
from relkg.domain.stored import ACTIVE, UNFINISHED, PassageState, StoredDocument
from relkg.domain.text import DocumentText, Passage, Sentence
from relkg.errors import RelkgError
from relkg.store import log, sentences
from relkg.store.sql import as_records, insert_all, select_in, selecting
from relkg.store.tables import document_log, documents, files, passages, state, texts

_DOCUMENTS = selecting(documents, StoredDocument)


def _fetch(db: Connection, query: Select) -> list[StoredDocument]:
    return as_records(StoredDocument, db.execute(query))


def get(db: Connection, document: str) -> StoredDocument | None:
    return by_id(db, [document]).get(document)


def named(db: Connection, name: str) -> StoredDocument:
    """Raises if there is none, since the name is a user's."""
    if found := by_name(db, [storable(name)]):
        return found[storable(name)]
    raise RelkgError(f"There is no document '{name}'; `relkg documents` lists the names.")


def by_name(db: Connection, names: Iterable[str]) -> dict[str, StoredDocument]:
    return {each.name: each for each in as_records(StoredDocument, select_in(db, _DOCUMENTS, documents.c.name, names))}


def ids_for(db: Connection, names: Iterable[str]) -> dict[str, str]:
    """By name, each document's id, or the one that a new document gets.

    That is the id that was last removed under the name, so that decisions hold again, or else a hash of the name.
    """
    wanted, pairs = list(names), select(documents.c.name, documents.c.id)
    ids = {row.name: row.id for row in select_in(db, pairs, documents.c.name, wanted)}
    new = {document_id(name): name for name in wanted if name not in ids}
    logged = select(document_log.c.name_digest, document_log.c.document_id, document_log.c.action)
    logged = logged.order_by(document_log.c.id)
    events = select_in(db, logged, document_log.c.name_digest, new)
    removed = {name_digest: id for name_digest, id, action in events if action == "remove"}
    ids |= {name: removed.get(name_digest, name_digest) for name_digest, name in new.items()}
    # A document that was renamed, even one that has been removed since, holds on to the id of its first name.
    events = select_in(db, logged, document_log.c.document_id, map(ids.get, new.values()))
    holders = {id: name_digest for name_digest, id, _ in events}
    for name_digest, name in new.items():
        if holders.get(ids[name], name_digest) != name_digest:
            ids[name] = digest("d", name, db.scalar(select(func.max(document_log.c.id))))
    return ids


def by_id(db: Connection, ids: Iterable[str]) -> dict[str, StoredDocument]:
    return {each.id: each for each in as_records(StoredDocument, select_in(db, _DOCUMENTS, documents.c.id, ids))}


def listed(db: Connection, *, active: bool = False) -> list[StoredDocument]:
    query = _DOCUMENTS.where(documents.c.status.in_(ACTIVE)) if active else _DOCUMENTS
    return sorted(_fetch(db, query), key=lambda each: each.name)


def shares_read(db: Connection) -> dict[str, float]:
    """By id, how much has been read of each document that is waiting or being read."""
    query = select(documents.c.id, documents.c.passages_done, documents.c.passages)
    rows = db.execute(query.where(documents.c.status == DocumentStatus.RUNNING))
    queued = db.scalars(select(documents.c.id).where(documents.c.status == DocumentStatus.QUEUED))
    return dict.fromkeys(queued, 0.0) | {id: done / (passages or 1) for id, done, passages in rows}


def next_jobs(db: Connection, engine: str, most_queued: int) -> list[Row]:
    """The (job, document id) of all that an engine is reading, and of the first that wait for it."""
    its_own = documents.c.options.contains(f'"engine":"{engine}"')
    query = select(documents.c.job, documents.c.id).where(its_own)
    queued = query.where(documents.c.status == DocumentStatus.QUEUED).order_by(documents.c.added_at, documents.c.name)
    running = query.where(documents.c.status == DocumentStatus.RUNNING)
    return [*db.execute(running), *db.execute(queued.limit(most_queued))]


def matching(db: Connection, text: str, limit: int) -> list[StoredDocument]:
    """Those with the text in their names: first what is waiting or in trouble, then the newest."""
    query = _DOCUMENTS.where(documents.c.name.icontains(text, autoescape=True)).limit(limit)
    urgent = _fetch(db, query.where(documents.c.status.in_((*ACTIVE, *UNFINISHED))).order_by(documents.c.name))
    done = query.where(documents.c.status == DocumentStatus.DONE)
    return (urgent + _fetch(db, done.order_by(documents.c.added_at.desc(), documents.c.name)))[:limit]


def date(db: Connection, document: str) -> str | None:
    return db.scalar(select(documents.c.date).where(documents.c.id == document))


def names(db: Connection, ids: Iterable[str]) -> dict[str, str]:
    return {row.id: row.name for row in select_in(db, select(documents.c.id, documents.c.name), documents.c.id, ids)}


def names_with_files(db: Connection, *, unfinished: bool) -> list[str]:
    query = select(documents.c.name).where(documents.c.sha256.is_not(None))
    return sorted(db.scalars(query.where(documents.c.status.in_(UNFINISHED)) if unfinished else query))


def finished_options(db: Connection) -> dict[str, str]:
    """By name, the engine options that each finished document with a stored file was read with."""
    query = select(documents.c.name, documents.c.options).where(documents.c.sha256.is_not(None))
    return {row.name: row.options for row in db.execute(query.where(documents.c.status == DocumentStatus.DONE))}


class Totals(NamedTuple):
    documents: int
    passages: int
    assertions: int
    associated: int
    set_aside: int
    calls: int
    prompt_tokens: int
    completion_tokens: int
    """These three include what was spent on documents that have been removed since."""


def totals(db: Connection) -> Totals:
    counted = (func.sum(documents.c[name]) for name in ("passages", "assertions", "associated", "set_aside"))
    sums = db.execute(select(func.count(), *counted)).one()
    spent = db.execute(select(state.c.calls, state.c.prompt_tokens, state.c.completion_tokens)).one()
    return Totals._make(int(number or 0) for number in (*sums, *spent))


def with_bytes(db: Connection, sha256: str) -> list[StoredDocument]:
    return _fetch(db, _DOCUMENTS.where(documents.c.sha256 == sha256))


def create(db: Connection, named: dict[str, str], added_at: str) -> None:
    """Empty documents, from their ids and names."""
    counts = dict.fromkeys(("pages", "passages", "passages_done", "assertions", "associated", "set_aside"), 0)
    counts |= dict.fromkeys(("run_tokens", "calls", "prompt_tokens", "completion_tokens"), 0)
    blank = {
        "run": "",
        "queued_by": "",
        "rereading": False,
        "status": DocumentStatus.DONE,
        "options": "{}",
        "title": "",
        "unread_pages": [],
        "left_out": [],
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


def rename(db: Connection, document: str, name: str) -> None:
    change(db, document, name=name)
    if read := text(db, document):
        sentences.index(db, document, read)  # The name is among the terms.


def remove(db: Connection, document: str) -> None:
    log.drop_lessons(db, document)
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
    """Replace the text, its passages and its entries in the search index, and forget older bytes."""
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
        [{"document_id": document, "number": p.index, "status": PassageStatus.PENDING} for p in text.passages],
    )
    sentences.index(db, document, text)
    log.drop_lessons(db, document, unless_in=text.text)
    pages = max((*(number for _, number in text.pages), *text.unread_pages), default=0)
    # A corrected date stays, unless this version gives another date than the last did.
    date = case((documents.c.own_date.is_not_distinct_from(text.date), documents.c.date), else_=text.date)
    facts = {"title": text.title, "date": date, "own_date": text.date, "language": text.language, "pages": pages}
    unread = {"unread_pages": text.unread_pages, "left_out": text.left_out}
    change(db, document, **facts, **unread, passages=len(text.passages), passages_done=0)


def text(db: Connection, document: str) -> DocumentText | None:
    facts = (documents.c.title, documents.c.date, documents.c.language, documents.c.unread_pages, documents.c.left_out)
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
        left_out=tuple(row.left_out),
        title=row.title,
        date=row.date,
        language=row.language,
    )


def index_texts(db: Connection) -> None:
    """Put in the search index the texts that were stored before there was one."""
    for document in sentences.unindexed(db):
        if read := text(db, document):
            sentences.index(db, document, read)


def excerpt(db: Connection, document: str, start: int, end: int) -> str:
    piece = func.substr(texts.c.text, start + 1, end - start)
    return db.scalar(select(piece).where(texts.c.document_id == document)) or ""


def runs(db: Connection, document: str) -> bytes:
    return db.scalar(select(texts.c.runs).where(texts.c.document_id == document)) or b""


def passage_states(db: Connection, document: str) -> list[PassageState]:
    query = selecting(passages, PassageState).where(passages.c.document_id == document).order_by(passages.c.number)
    return as_records(PassageState, db.execute(query))


def mark_passages(
    db: Connection, document: str, numbers: Iterable[int], status: PassageStatus, **notes: str | None
) -> None:
    mine = passages.c.document_id == document
    for batch in batches(numbers):
        db.execute(update(passages).where(mine, passages.c.number.in_(batch)).values(status=status, **notes))
    change(
        db, document, passages_done=db.scalar(select(func.count()).where(mine, passages.c.status == PassageStatus.DONE))
    )
