"""The steps of a document's job. Each can run twice, and does nothing once the job is no longer wanted."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from itertools import chain

from relkg.domain.config import EngineOptions
from relkg.domain.records import Provenance
from relkg.domain.states import DocumentStatus, PassageStatus
from relkg.domain.stored import StoredDocument
from relkg.domain.text import DocumentText
from relkg.engines import kind_of
from relkg.engines.protocol import Engine
from relkg.errors import PausedError, RelkgError, ServerError
from relkg.reading import unread_pages_note
from relkg.reading.isolated import read_in_isolation
from relkg.store import documents
from relkg.workspace.documents import library, outcomes, swapping
from relkg.workspace.documents.costs import JobLedger
from relkg.workspace.documents.pipeline import Outcome, Pipeline
from relkg.workspace.session import Store, Tx


def _wanted(tx: Tx, document: str, job: str | None) -> StoredDocument | None:
    found = documents.get(tx.db, document)
    return found if found and found.job == job else None


def read(store: Store, document: str, job: str) -> None:
    """Store a document's first text, so that its findings can be shown as they come. A later one waits for them."""
    with store.write() as tx:
        if not (found := _wanted(tx, document, job)):
            return
        documents.change(tx.db, document, status=DocumentStatus.RUNNING)
        if documents.text_version(tx.db, document):
            return
        data = documents.file(tx.db, document, found.sha256 or "") or b""
    text = read_in_isolation(found.name, data)
    with store.write() as tx:
        if (found := _wanted(tx, document, job)) and not documents.text_version(tx.db, document):
            swapping.swap(tx, found, text, [], Provenance(""))


def extract(store: Store, document: str, job: str) -> None:
    """Extract what is left of a first reading, or else all of a new version or reading, and finish the job."""
    with store.read() as tx:
        if not (found := _wanted(tx, document, job)) or not (stored := documents.text(tx.db, document)):
            return
        config, states = tx.config, documents.passage_states(tx.db, document)
    options, anew = EngineOptions.model_validate_json(found.options), _text_to_read_anew(store, found, stored)
    text = anew or stored
    config = config.with_lessons_borne_out(document, text.text)
    pipeline = Pipeline(text, config, options, text.title or found.name, JobLedger(store, document, job, options))
    run = pipeline.run_on_all_cores if kind_of(options).runs_in_processes else pipeline.run
    try:
        if anew:
            _read_whole(store, found, text, run(text.passages), pipeline.engine)
            return
        for ready in run([text.passages[state.number] for state in states if state.status is not PassageStatus.DONE]):
            with store.write() as tx:
                if not _wanted(tx, document, job):
                    return
                outcomes.save(tx, document, text, ready, pipeline.engine.provenance)
    except ServerError as error:
        _stop_run(store, job, options.run, error)
    with store.write() as tx:
        if found := _wanted(tx, document, job):
            _finish(tx, found)


def _text_to_read_anew(store: Store, found: StoredDocument, stored: DocumentText) -> DocumentText | None:
    """None if the stored text's own reading is to go on."""
    with store.read() as tx:
        is_new_version = documents.text_version(tx.db, found.id) != found.sha256
        if not (is_new_version or found.rereading or found.unread_pages):
            return None
        data = documents.file(tx.db, found.id, found.sha256 or "") or b""
    if is_new_version:
        return read_in_isolation(found.name, data)
    # The same bytes give another text once OCR is installed, or a reader has been improved.
    with suppress(RelkgError):
        text = read_in_isolation(found.name, data)
        if text.text != stored.text and set(text.unread_pages) < set(stored.unread_pages):
            return text
        if found.rereading and set(text.unread_pages) <= set(stored.unread_pages):
            with store.read() as tx:
                return stored if swapping.loses_a_sentence(tx, found.id, stored, text) else text
    return stored if found.rereading else None


def _read_whole(
    store: Store, found: StoredDocument, text: DocumentText, batches: Iterable[list[Outcome]], engine: Engine
) -> None:
    """Nothing is stored until every passage is read. A model's replies are kept, so a retry pays for none twice."""
    read, failures, total = list[Outcome](), list[str](), len(text.passages)
    for ready in chain([[]], batches):
        read += (each for each in ready if not each.error)
        failures += (each.error for each in ready if each.error)
        with store.write() as tx:
            if not _wanted(tx, found.id, found.job):
                return
            documents.change(tx.db, found.id, passages=total, passages_done=len(read))
    with store.write() as tx:
        if not (current := _wanted(tx, found.id, found.job)):
            return
        if len(read) < total:
            library.stop(tx, current, _not_read(total - len(read), total, failures))
        else:
            swapping.swap(tx, current, text, sorted(read, key=lambda each: each.passage.index), engine.provenance)
            _finish(tx, documents.named(tx.db, current.name))


def _stop_run(store: Store, job: str, run: str, error: ServerError) -> None:
    """A pause lets other documents commit what they have paid for. Any other fault would meet them all."""
    paused = isinstance(error, PausedError)
    with store.write() as tx:
        for found in documents.listed(tx.db, active=True):
            if found.job == job or (not paused and run and found.run == run):
                library.stop(tx, found, str(error), paused=paused)


def _finish(tx: Tx, found: StoredDocument) -> None:
    states = documents.passage_states(tx.db, found.id)
    left = [state for state in states if state.status is not PassageStatus.DONE]
    # A version that failed, and was then taken back, has left its own counts.
    documents.change(tx.db, found.id, passages=len(states), passages_done=len(states) - len(left))
    if left:
        library.stop(tx, found, _not_read(len(left), len(states), [each.error for each in left if each.error]))
    else:
        note = unread_pages_note(found.unread_pages) or None
        documents.change(
            tx.db, found.id, status=DocumentStatus.PARTIAL if note else DocumentStatus.DONE, error=note, job=None
        )


def _not_read(left: int, total: int, causes: list[str]) -> str:
    return f"{left} of {total} passages were not read. {causes[0] if causes else 'Retry to finish it.'}"


def fail(store: Store, document: str, job: str, error: str) -> None:
    with store.write() as tx:
        if found := _wanted(tx, document, job):
            library.stop(tx, found, error)
