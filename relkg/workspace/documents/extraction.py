"""The steps of a document's job. Each can run twice, and does nothing once the job is no longer wanted."""

from __future__ import annotations

from relkg.domain.config import EngineOptions
from relkg.domain.states import DocumentStatus, PassageStatus
from relkg.domain.stored import NOT_EXTRACTED, StoredDocument
from relkg.domain.titles import aliases_in
from relkg.engines import kind_of
from relkg.errors import PausedError, ServerError
from relkg.reading import unread_pages_note
from relkg.reading.isolated import read_in_isolation
from relkg.store import assertions, documents, log
from relkg.workspace.documents import imports, library, outcomes
from relkg.workspace.documents.costs import JobLedger
from relkg.workspace.documents.pipeline import Pipeline
from relkg.workspace.graph import consolidate
from relkg.workspace.session import Store, Tx


def _wanted(tx: Tx, document: str, job: str) -> StoredDocument | None:
    found = documents.get(tx.db, document)
    return found if found and found.job == job else None


def read(store: Store, document: str, job: str) -> None:
    """Turn the newest bytes into text. Only then does the earlier version go."""
    with store.write() as tx:
        if not (found := _wanted(tx, document, job)):
            return
        documents.change(tx.db, document, status=DocumentStatus.RUNNING)
        version, config = documents.text_version(tx.db, document), tx.config
        stored = documents.text(tx.db, document) if version == found.sha256 and found.unread_pages else None
        if version == found.sha256 and not stored:
            return
        data = documents.file(tx.db, document, found.sha256 or "") or b""
    text = read_in_isolation(found.name, data)
    if stored and (text.text == stored.text or not set(text.unread_pages) < set(stored.unread_pages)):
        return  # The same bytes replace their text only if that gains pages and loses none.
    if version:
        # An engine that cannot read the new text must say so while the earlier version is still here.
        Pipeline(text, config, EngineOptions.model_validate_json(found.options))
    defined = [(document, *keys) for keys in aliases_in(text)]
    with store.write() as tx:
        if not _wanted(tx, document, job):
            return
        earlier = assertions.of_document(tx.db, document)
        assertions.drop(tx.db, (each.id for each in earlier))
        documents.save_text(tx.db, document, found.sha256 or "", text)
        log.drop_acronyms(tx.db, document)
        log.add_acronyms(tx.db, defined)
        given = imports.regate(tx, found.name, text, [each for each in earlier if each.engine in NOT_EXTRACTED])
        consolidate.update(tx, [each.keyed() for each in earlier + given])
        consolidate.recount(tx, document)


def extract(store: Store, document: str, job: str) -> None:
    """Extract the passages that are not done, committing a few at a time, and finish the job."""
    with store.read() as tx:
        if not (found := _wanted(tx, document, job)) or not (text := documents.text(tx.db, document)):
            return
        config, states = tx.config, documents.passage_states(tx.db, document)
    options = EngineOptions.model_validate_json(found.options)
    title = text.title or found.name
    pipeline = Pipeline(text, config, options, title, JobLedger(store, document, job, options))
    run = pipeline.run_on_all_cores if kind_of(options).runs_in_processes else pipeline.run
    try:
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


def _stop_run(store: Store, job: str, run: str, error: ServerError) -> None:
    """A pause lets other documents commit what they have paid for. Any other fault would meet them all."""
    paused = isinstance(error, PausedError)
    with store.write() as tx:
        for found in documents.listed(tx.db, active=True):
            if found.job == job or (not paused and run and found.run == run):
                library.stop(tx, found, str(error), paused=paused)


def _finish(tx: Tx, found: StoredDocument) -> None:
    left = [state for state in documents.passage_states(tx.db, found.id) if state.status is not PassageStatus.DONE]
    if left:
        cause = next((state.error for state in left if state.error), "Retry to finish it.")
        library.stop(tx, found, f"{len(left)} of {found.passages} passages were not read. {cause}")
    else:
        note = unread_pages_note(found.unread_pages) or None
        documents.change(
            tx.db, found.id, status=DocumentStatus.PARTIAL if note else DocumentStatus.DONE, error=note, job=None
        )


def fail(store: Store, document: str, job: str, error: str) -> None:
    with store.write() as tx:
        if found := _wanted(tx, document, job):
            library.stop(tx, found, error)
