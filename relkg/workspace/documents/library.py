"""Adding, cancelling, retrying and removing documents. A worker does the reading."""

from __future__ import annotations

import hashlib
import json
import uuid
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from importlib.resources import files
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

from relkg.domain.config import EngineOptions
from relkg.domain.effects import EdgeChanges
from relkg.domain.names import storable
from relkg.domain.states import DocumentStatus
from relkg.domain.stored import Document, StoredDocument
from relkg.engines import kind_of
from relkg.errors import RelkgError
from relkg.reading import check_size
from relkg.settings import now
from relkg.store import assertions, document_log, documents, log
from relkg.workspace.documents import effects
from relkg.workspace.graph import consolidate
from relkg.workspace.session import Store, Tx

_BYTES_A_PROCESS = 50_000
_CHOICES = 500
CANCELLED = "Reading was cancelled; retry to finish it."
_EARLIER_STAYS = " The earlier version stays in the graph."


@dataclass(frozen=True)
class Added:
    name: str
    """For a duplicate, the name of the document that has these bytes."""
    outcome: Literal["new", "new version", "resumed", "unchanged", "duplicate", "refused"]


class Removal(NamedTuple):
    edges: EdgeChanges
    is_erased: bool
    """False while a reader keeps the text in the database's file."""


def listed(store: Store, *, active: bool = False) -> list[Document]:
    with store.read() as tx:
        return list(documents.listed(tx.db, active=active))


def shares_read(store: Store) -> list[float]:
    """How much has been read of each document that is waiting or being read."""
    with store.read() as tx:
        return list(documents.shares_read(tx.db).values())


def matching(store: Store, text: str = "", limit: int = 200) -> list[Document]:
    """The documents with this text in their names: first those that need attention, then the newest."""
    with store.read() as tx:
        return list(documents.matching(tx.db, storable(text), limit))


def choices(store: Store) -> list[str]:
    """Names to suggest in a filter, which must take any other name too."""
    return sorted(document.name for document in matching(store, limit=_CHOICES) if document.assertions)


def totals(store: Store) -> documents.Totals:
    with store.read() as tx:
        return documents.totals(tx.db)


def named(store: Store, names: Iterable[str]) -> list[Document]:
    with store.read() as tx:
        known = documents.by_name(tx.db, map(storable, names)).values()
    return sorted(known, key=lambda document: document.name)


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def add(
    store: Store, name: str, data: bytes, options: EngineOptions, *, source: str | None = None, by: str = ""
) -> Added:
    """Queue a file. The same bytes change nothing, but finish what was left; new bytes are a new version."""
    name = storable(name)
    try:
        check_size(len(data))
    except RelkgError as error:
        return refuse(store, name, str(error), source)
    sha256 = checksum(data)
    with store.write() as tx:
        document = documents.ids_for(tx.db, [name])[name]
        known = documents.get(tx.db, document)
        if known and known.sha256 == sha256:
            if known.status == DocumentStatus.DONE and options.duties in (None, _duties_chosen(known)):
                return Added(name, "unchanged")
            if not known.active:
                _queue(tx, document, options, by)
            return Added(name, "resumed")
        if not known:
            if twin := _twin(tx, name, sha256, data):
                return Added(twin, "duplicate")
            documents.create(tx.db, {document: name}, now())
        documents.save_file(tx.db, document, sha256, data)
        documents.change(tx.db, document, sha256=sha256, added_at=now(), source=source or (known and known.source))
        _queue(tx, document, options, by)
    return Added(name, "new version" if known else "new")


def _twin(tx: Tx, name: str, sha256: str, data: bytes) -> str | None:
    """The document that has these bytes in the same format, and was or will be read."""
    for found in documents.with_bytes(tx.db, sha256) if data.strip() else ():
        if (
            found.status != DocumentStatus.FAILED
            and PurePosixPath(found.name).suffix.lower() == PurePosixPath(name).suffix.lower()
        ):
            return found.name
    return None


def refuse(store: Store, name: str, reason: str, source: str | None = None) -> Added:
    """Record a file that cannot be taken in. An earlier version's text and assertions stay."""
    with store.write() as tx:
        document = documents.ids_for(tx.db, [name])[name]
        if not documents.get(tx.db, document):
            documents.create(tx.db, {document: name}, now())
            documents.change(tx.db, document, source=source)
        elif documents.text_version(tx.db, document):
            reason += _EARLIER_STAYS
        documents.change(tx.db, document, status=DocumentStatus.FAILED, error=reason, job=None)
    return Added(name, "refused")


def _queue(tx: Tx, document: str, options: EngineOptions, by: str) -> None:
    job, options = uuid.uuid4().hex, options.model_copy(update={"edition": kind_of(options).edition})
    known = documents.get(tx.db, document)
    if known and options.duties is None:  # The choice belongs to the document, and outlives its jobs and versions.
        options = options.model_copy(update={"duties": _duties_chosen(known)})
    elif known and options.duties != _duties_chosen(known):
        documents.change(tx.db, document, rereading=True)
    run = {"options": options.model_dump_json(), "run": options.run, "run_tokens": 0, "queued_by": storable(by)}
    documents.change(tx.db, document, status=DocumentStatus.QUEUED, error=None, job=job, **run)


def _duties_chosen(document: StoredDocument) -> bool | None:
    return EngineOptions.model_validate_json(document.options).duties


def add_sample(store: Store) -> list[Added]:
    sample = sorted((files("relkg") / "sample").iterdir(), key=lambda file: file.name)
    return [add(store, f"sample/{file.name}", file.read_bytes(), EngineOptions()) for file in sample]


def cancel(store: Store, name: str) -> None:
    with store.write() as tx:
        found = documents.named(tx.db, name)
        if found.active:
            stop(tx, found, CANCELLED)


def stop(tx: Tx, found: StoredDocument, error: str, *, paused: bool = False) -> None:
    """End a document's job short. Finished passages stay, and results still on their way are dropped."""
    version = documents.text_version(tx.db, found.id)
    if version and version != found.sha256:
        error += _EARLIER_STAYS
    elif version and found.rereading:
        error += " The earlier reading stays in the graph."
    status = (
        DocumentStatus.PARTIAL if paused or (version == found.sha256 and found.passages_done) else DocumentStatus.FAILED
    )
    documents.change(tx.db, found.id, status=status, error=error, job=None)


def processes_wanted(store: Store) -> int:
    """Roughly how many processes the waiting documents could keep busy."""
    with store.read() as tx:
        known = documents.listed(tx.db, active=True)
        ids = [
            found.id for found in known if kind_of(EngineOptions.model_validate_json(found.options)).runs_in_processes
        ]
        return -(-documents.size_of(tx.db, ids) // _BYTES_A_PROCESS)


def retryable(store: Store, *, everything: bool = False) -> list[str]:
    """The documents with a stored file that are unfinished, or all of them."""
    with store.read() as tx:
        return documents.names_with_files(tx.db, unfinished=not everything)


def read_by_older_engine(store: Store) -> list[str]:
    """The finished documents that an earlier edition of the engine now set has read."""
    with store.read() as tx:
        current = tx.config.options
        read_with = {name: json.loads(options) for name, options in documents.finished_options(tx.db).items()}
    return sorted(
        name
        for name, options in read_with.items()
        if options.get("engine") == current.engine and options.get("edition", 0) < kind_of(current).edition
    )


def retry(store: Store, name: str, options: EngineOptions, *, everything: bool = False, by: str = "") -> None:
    """Read the passages that were not finished, or read all of them again."""
    with store.write() as tx:
        found = documents.named(tx.db, name)
        if found.sha256 is None:
            raise RelkgError(f"No file is stored for '{name}'; upload one under that name.")
        if everything:
            documents.change(tx.db, found.id, rereading=True)
        _queue(tx, found.id, options, by)


def set_date(store: Store, name: str, when: str | None) -> None:
    """Correct the date by which a document is older or newer than others. None says that it is unknown."""
    try:
        value = date.fromisoformat(when).isoformat() if when else None
    except ValueError as error:
        raise RelkgError(f"'{when}' is not a date; write it as YYYY-MM-DD.") from error
    with store.write() as tx:
        document = documents.named(tx.db, name).id
        documents.change(tx.db, document, date=value)
        consolidate.update(tx, assertions.keyed_in(tx.db, [document]))


def move(store: Store, name: str, new_name: str, source: str | None, by: str) -> None:
    """Give a document another name, or a source, or both. All that was read from it and decided stays."""
    with store.write() as tx:
        found = documents.named(tx.db, name)
        documents.change(tx.db, found.id, source=source or found.source)
        if new_name != name:
            if documents.by_name(tx.db, [new_name]):
                raise RelkgError(f"A document named '{new_name}' has just been added; try again.")
            documents.rename(tx.db, found.id, new_name)
            consolidate.update(tx, assertions.keyed_in(tx.db, [found.id]))  # Their citations change.
            effects.record(tx, replace(found, name=new_name), "rename", EdgeChanges(), by, earlier_name=name)


def remove(store: Store, *names: str, by: str = "") -> Removal:
    """Erase documents and all that was read from them, for good."""
    changes = EdgeChanges()
    with store.write() as tx:
        for found in [documents.named(tx.db, name) for name in names]:
            erased = assertions.keyed_in(tx.db, [found.id])
            log.drop_acronyms(tx.db, found.id)
            documents.remove(tx.db, found.id)
            document_log.forget_names(tx.db, found.id)
            watch = effects.Watch(tx, erased)
            consolidate.update(tx, erased)
            effects.record(tx, found, "remove", own := watch.changes(), by)
            changes += own
    return Removal(changes, store.database.erase_deleted())
