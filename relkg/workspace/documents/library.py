"""Adding, cancelling, retrying and removing documents. A worker does the reading."""

from __future__ import annotations

import hashlib
import os
import uuid
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from datetime import date
from importlib.resources import files
from pathlib import Path, PurePosixPath
from typing import Any, Literal

from relkg.domain.config import EngineOptions
from relkg.domain.names import document_id, storable
from relkg.errors import RelkgError
from relkg.reading import SUFFIXES, check_size
from relkg.settings import now
from relkg.store import assertions, documents, log
from relkg.workspace.graph import consolidate
from relkg.workspace.session import Store, Tx

_BYTES_A_PROCESS = 50_000
_CHOICES = 500
CANCELLED = "Reading was cancelled; retry to finish it."
_EARLIER_STAYS = " The earlier version stays in the graph."


@dataclass(frozen=True)
class Document:
    name: str
    status: str
    """queued, running, done, partial or failed."""
    error: str | None
    passages: int
    assertions: int
    """Those that the gate kept."""
    set_aside: int
    passages_done: int
    pages: int
    unread_pages: list[int]
    title: str
    date: str | None
    added_at: str
    calls: int
    prompt_tokens: int
    completion_tokens: int
    """These three count all that the LLM engine has used for it."""

    @property
    def active(self) -> bool:
        return self.status in documents.ACTIVE


@dataclass(frozen=True)
class Added:
    name: str
    """For a duplicate, the name of the document that has these bytes."""
    outcome: Literal["new", "new version", "resumed", "unchanged", "duplicate", "refused"]


def listed(store: Store, *, active: bool = False) -> list[Document]:
    with store.read() as tx:
        return [_document(row) for row in documents.listed(tx.db, active=active)]


def matching(store: Store, text: str = "", limit: int = 200) -> list[Document]:
    """For a page: those that need attention, then the newest."""
    with store.read() as tx:
        return [_document(row) for row in documents.matching(tx.db, storable(text), limit)]


def choices(store: Store) -> list[str]:
    """Names to suggest in a filter, which must take any other name too."""
    return sorted(document.name for document in matching(store, limit=_CHOICES) if document.assertions)


def totals(store: Store) -> dict[str, int]:
    with store.read() as tx:
        return documents.totals(tx.db)


def named(store: Store, names: Iterable[str]) -> list[Document]:
    with store.read() as tx:
        rows = documents.by_id(tx.db, map(document_id, names)).values()
    return sorted(map(_document, rows), key=lambda document: document.name)


def _document(row: dict[str, Any]) -> Document:
    return Document(**{field.name: row[field.name] for field in fields(Document)})


def find(tx: Tx, name: str) -> dict[str, Any]:
    row = documents.get(tx.db, document_id(storable(name)))
    if row is None:
        raise RelkgError(f"There is no document '{name}'; `relkg documents` lists the names.")
    return row


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def add(store: Store, name: str, data: bytes, options: EngineOptions) -> Added:
    """Queue a file. The same bytes change nothing, but finish what was left; new bytes are a new version."""
    name = storable(name)
    try:
        check_size(len(data))
    except RelkgError as error:
        return refuse(store, name, str(error))
    sha256, document = checksum(data), document_id(name)
    with store.write() as tx:
        known = documents.get(tx.db, document)
        if known and known["sha256"] == sha256:
            if known["status"] == "done":
                return Added(name, "unchanged")
            if known["status"] not in documents.ACTIVE:
                _queue(tx, document, options)
            return Added(name, "resumed")
        if not known:
            if twin := _twin(tx, name, sha256, data):
                return Added(twin, "duplicate")
            documents.create(tx.db, {document: name}, now())
        documents.save_file(tx.db, document, sha256, data)
        documents.change(tx.db, document, sha256=sha256, added_at=now())
        _queue(tx, document, options)
    return Added(name, "new version" if known else "new")


def _twin(tx: Tx, name: str, sha256: str, data: bytes) -> str | None:
    """The document that has these bytes in the same format, and was or will be read."""
    for row in documents.with_bytes(tx.db, sha256) if data.strip() else ():
        if (
            row["status"] != "failed"
            and PurePosixPath(row["name"]).suffix.lower() == PurePosixPath(name).suffix.lower()
        ):
            return row["name"]
    return None


def refuse(store: Store, name: str, reason: str) -> Added:
    """Record a file that cannot be taken in. An earlier version's text and assertions stay."""
    document = document_id(name)
    with store.write() as tx:
        if not documents.get(tx.db, document):
            documents.create(tx.db, {document: name}, now())
        elif documents.text_version(tx.db, document):
            reason += _EARLIER_STAYS
        documents.change(tx.db, document, status="failed", error=reason, job=None)
    return Added(name, "refused")


def _queue(tx: Tx, document: str, options: EngineOptions) -> None:
    job = uuid.uuid4().hex
    run = {"options": options.model_dump_json(), "run": options.run, "run_tokens": 0}
    documents.change(tx.db, document, status="queued", error=None, job=job, **run)


def add_path(store: Store, name: str, path: Path, options: EngineOptions) -> Added:
    try:
        check_size(path.stat().st_size)
        data = path.read_bytes()
    except RelkgError as error:
        return refuse(store, name, str(error))
    except OSError as error:
        return refuse(store, name, f"The file cannot be opened ({error.strerror}); check its permissions.")
    return add(store, name, data, options)


def add_sample(store: Store) -> list[Added]:
    sample = sorted((files("relkg") / "sample").iterdir(), key=lambda file: file.name)
    return [add(store, f"sample/{file.name}", file.read_bytes(), EngineOptions()) for file in sample]


def is_wanted(relative_path: str) -> bool:
    """Whether a file found in a folder is a document: of a format that is read, and not hidden."""
    path = PurePosixPath(relative_path)
    return path.suffix.lower() in SUFFIXES and not any(part.startswith((".", "~$")) for part in path.parts)


def walk(folder: Path) -> Iterator[tuple[str, Path]]:
    """A folder's files with their relative names, but for hidden ones."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for path in (Path(parent, name) for name in sorted(names) if not name.startswith(".")):
            if path.is_file():
                yield storable(path.relative_to(folder).as_posix()), path


def cancel(store: Store, name: str) -> None:
    with store.write() as tx:
        row = find(tx, name)
        if row["status"] in documents.ACTIVE:
            stop(tx, row, CANCELLED)


def stop(tx: Tx, row: dict[str, Any], error: str, *, paused: bool = False) -> None:
    """End a document's job short. Finished passages stay, and results still on their way are dropped."""
    version = documents.text_version(tx.db, row["id"])
    if version and version != row["sha256"]:
        error += _EARLIER_STAYS
    status = "partial" if paused or (version == row["sha256"] and row["passages_done"]) else "failed"
    documents.change(tx.db, row["id"], status=status, error=error, job=None)


def embedded_workload(store: Store) -> int:
    """Roughly how many processes the waiting documents could keep busy in the embedded engine."""
    with store.read() as tx:
        rows = documents.listed(tx.db, active=True)
        ids = [row["id"] for row in rows if EngineOptions.model_validate_json(row["options"]).engine == "embedded"]
        return -(-documents.size_of(tx.db, ids) // _BYTES_A_PROCESS)


def retryable(store: Store, *, everything: bool = False) -> list[str]:
    """The documents with a stored file that are unfinished, or all of them."""
    with store.read() as tx:
        return documents.names_with_files(tx.db, unfinished=not everything)


def retry(store: Store, name: str, options: EngineOptions, *, everything: bool = False) -> None:
    """Read the passages that were not finished, or read all of them again."""
    with store.write() as tx:
        row = find(tx, name)
        if row["sha256"] is None:
            raise RelkgError(f"No file is stored for '{name}'; upload one under that name.")
        if everything:
            documents.mark_passages(tx.db, row["id"], range(row["passages"]), "pending")
        _queue(tx, row["id"], options)


def set_date(store: Store, name: str, when: str | None) -> None:
    """Correct the date by which a document is older or newer than others. None says that it is unknown."""
    try:
        value = date.fromisoformat(when).isoformat() if when else None
    except ValueError as error:
        raise RelkgError(f"'{when}' is not a date; write it as YYYY-MM-DD.") from error
    with store.write() as tx:
        document = find(tx, name)["id"]
        documents.change(tx.db, document, date=value)
        consolidate.update(tx, assertions.claims_by(tx.db, "document_id", [document]))


def remove(store: Store, name: str) -> bool:
    """Erase a document and all that was read from it, for good. Gives False while a reader keeps it in the file."""
    with store.write() as tx:
        document = find(tx, name)["id"]
        claims = assertions.claims_by(tx.db, "document_id", [document])
        log.drop_acronyms(tx.db, document)
        documents.remove(tx.db, document)
        consolidate.update(tx, claims)
    return store.database.erase_deleted()
