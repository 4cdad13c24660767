"""The steps of a document's job. Each can run twice, and does nothing once the job is no longer wanted."""

from __future__ import annotations

from typing import Any

from relkg.domain.acronyms import find_acronyms
from relkg.domain.config import EngineOptions
from relkg.domain.names import name_key
from relkg.errors import PausedError, ServerError
from relkg.reading import unread_pages_note
from relkg.reading.isolated import read_in_isolation
from relkg.store import assertions, documents, log
from relkg.workspace.documents import imports, library, outcomes
from relkg.workspace.documents.costs import JobLedger
from relkg.workspace.documents.parallel import ParallelPipeline
from relkg.workspace.documents.pipeline import Pipeline
from relkg.workspace.graph import consolidate
from relkg.workspace.session import Store, Tx


def _wanted(tx: Tx, document: str, job: str) -> dict[str, Any] | None:
    row = documents.get(tx.db, document)
    return row if row and row["job"] == job else None


def read(store: Store, document: str, job: str) -> None:
    """Turn the newest bytes into text. Only then does the earlier version go."""
    with store.write() as tx:
        if not (row := _wanted(tx, document, job)):
            return
        documents.change(tx.db, document, status="running")
        version, config = documents.text_version(tx.db, document), tx.config
        stored = documents.text(tx.db, document) if version == row["sha256"] and row["unread_pages"] else None
        if version == row["sha256"] and not stored:
            return
        data = documents.file(tx.db, document, row["sha256"]) or b""
    text = read_in_isolation(row["name"], data)
    if stored and (text.text == stored.text or not set(text.unread_pages) < set(stored.unread_pages)):
        return  # The same bytes replace their text only if that gains pages and loses none.
    if version:
        # An engine that cannot read the new text must say so while the earlier version is still here.
        Pipeline(text, config, EngineOptions.model_validate_json(row["options"]))
    defined = [(document, name_key(short), name_key(long)) for short, long in find_acronyms(text.text)]
    with store.write() as tx:
        if not _wanted(tx, document, job):
            return
        earlier = assertions.of_document(tx.db, document)
        assertions.drop(tx.db, (each["id"] for each in earlier))
        documents.save_text(tx.db, document, row["sha256"], text)
        log.drop_acronyms(tx.db, document)
        log.add_acronyms(tx.db, defined)
        given = imports.regate(tx, row["name"], text, [each for each in earlier if each["engine"] in assertions.GIVEN])
        consolidate.update(tx, map(assertions.claim_of, earlier + given))
        consolidate.recount(tx, document)


def extract(store: Store, document: str, job: str) -> None:
    """Extract the passages that are not done, committing a few at a time, and finish the job."""
    with store.read() as tx:
        if not (row := _wanted(tx, document, job)) or not (text := documents.text(tx.db, document)):
            return
        config, states = tx.config, documents.passage_states(tx.db, document)
    options = EngineOptions.model_validate_json(row["options"])
    title = text.title or row["name"]
    if options.engine == "embedded":
        pipeline: Pipeline = ParallelPipeline(text, config, options, title)
    else:
        pipeline = Pipeline(text, config, options, title, JobLedger(store, document, job, options))
    try:
        for ready in pipeline.run([text.passages[state["number"]] for state in states if state["status"] != "done"]):
            with store.write() as tx:
                if not _wanted(tx, document, job):
                    return
                outcomes.save(tx, document, text, ready, pipeline.engine.provenance)
    except ServerError as error:
        _stop_run(store, job, options.run, error)
    with store.write() as tx:
        if row := _wanted(tx, document, job):
            _finish(tx, row)


def _stop_run(store: Store, job: str, run: str, error: ServerError) -> None:
    """A pause lets other documents commit what they have paid for. Any other fault would meet them all."""
    paused = isinstance(error, PausedError)
    with store.write() as tx:
        for row in documents.listed(tx.db, active=True):
            if row["job"] == job or (not paused and run and row["run"] == run):
                library.stop(tx, row, str(error), paused=paused)


def _finish(tx: Tx, row: dict[str, Any]) -> None:
    left = [state for state in documents.passage_states(tx.db, row["id"]) if state["status"] != "done"]
    if left:
        cause = next((state["error"] for state in left if state["error"]), "Retry to finish it.")
        library.stop(tx, row, f"{len(left)} of {row['passages']} passages were not read. {cause}")
    else:
        note = unread_pages_note(row["unread_pages"]) or None
        documents.change(tx.db, row["id"], status="partial" if note else "done", error=note, job=None)


def fail(store: Store, document: str, job: str, error: str) -> None:
    with store.write() as tx:
        if row := _wanted(tx, document, job):
            library.stop(tx, row, error)
