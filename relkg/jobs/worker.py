"""The worker: runs each queued document as a durable DBOS workflow.

DBOS stores a workflow's arguments and results, so only ids are passed and nothing is returned.
"""

from __future__ import annotations

import logging
import queue
import threading
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from dbos import DBOS, Queue, SetWorkflowID

from relkg.domain.batching import batches
from relkg.domain.config import EngineOptions
from relkg.errors import RelkgError, StorageError, is_disk_full, sentence_for
from relkg.store import dialects, documents, faults, log
from relkg.workspace.documents import extraction, imports
from relkg.workspace.session import Store

_VERSION = "1"
"""Pinned, or an upgrade would strand queued work. Raise it only if the workflow's steps change."""
_AT_ONCE = {"embedded": 2, "llm": 16}
"""Documents for each engine. A model's calls have their own limit, which small documents must be able to fill."""
_POLL_SECONDS = 0.2
_SWEEP_SECONDS = 2.0
_AGAIN = "-again"
"""Ends the id of a job that took the place of one whose workflow ended too early."""
_ENDED = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]

_log = logging.getLogger(__name__)


def run(store: Store) -> NoReturn:
    """Work until the process is ended. Raises `StorageError` when the database fails, and the process must then end."""
    url, me = store.database.url, f"worker-{uuid.uuid4().hex[:12]}"
    stops: queue.SimpleQueue[StorageError] = queue.SimpleQueue()
    faults.on_full_disk(lambda error: stops.put(faults.unusable(url, error)))

    def pause() -> None:
        with suppress(queue.Empty):
            raise stops.get(timeout=_POLL_SECONDS)
        check_lock()

    # The lock shows that this worker lives. Unlike a heartbeat, it lapses the moment that the worker dies.
    with dialects.keeping(url, me) as check_lock, faults.explained(url):
        try:
            _dispatch(store, me, *_launch(store, me, stops.put), pause)
        except Exception:
            if stops.empty():
                raise
            raise stops.get() from None  # DBOS wraps the cause in errors of its own.
        finally:
            dialects.forget_lock(url, me)


def _launch(
    store: Store, me: str, stop: Callable[[StorageError], None]
) -> tuple[dict[str, Queue], Callable[[str, str], None]]:
    def attempt(step: Callable[[Store, str, str], None], document: str, job: str) -> None:
        try:
            run_or_fail(step, document, job)
        except StorageError as error:
            # The document is not at fault. Its step never returns, so the next worker goes on from here.
            stop(error)
            threading.Event().wait()

    def run_or_fail(step: Callable[[Store, str, str], None], document: str, job: str) -> None:
        try:
            step(store, document, job)
        except StorageError:
            raise
        except RelkgError as error:
            extraction.fail(store, document, job, str(error))
        except Exception as error:
            if is_disk_full(error):
                raise StorageError(sentence_for(error, "The worker")) from error
            _log.debug("A job failed", exc_info=True)
            cause = f"Reading stopped on a fault in relkg ({type(error).__name__}); retry, and report it if it recurs."
            extraction.fail(store, document, job, cause)

    with dialects.holding(store.database.url, "launch", wait=True):
        DBOS(
            config={
                "name": "relkg",
                "system_database_url": dialects.jobs_url(store.database.url).render_as_string(hide_password=False),
                "application_version": _VERSION,
                "executor_id": me,
                "log_level": "CRITICAL",
                "enable_otlp": False,
                "sys_db_pool_size": 5,
                "use_listen_notify": False,
            }
        )

        @DBOS.step(name="read")
        def read(document: str, job: str) -> None:
            attempt(extraction.read, document, job)

        @DBOS.step(name="extract")
        def extract(document: str, job: str) -> None:
            attempt(extraction.extract, document, job)

        @DBOS.workflow(name="ingest", max_recovery_attempts=20)
        def ingest(document: str, job: str) -> None:
            read(document, job)
            extract(document, job)

        DBOS.launch()
        queues = {
            engine: DBOS.register_queue(engine, worker_concurrency=limit, polling_interval_sec=0.1)
            for engine, limit in _AT_ONCE.items()
        }
    return queues, ingest


def _dispatch(
    store: Store, me: str, queues: dict[str, Queue], ingest: Callable[[str, str], None], pause: Callable[[], None]
) -> NoReturn:
    enqueued: set[str] = set()
    swept = -_SWEEP_SECONDS
    while True:
        with store.database.read() as db:
            waiting, unweighed = documents.listed(db, active=True), log.is_unweighed(db)
        jobs = {row["job"]: row["id"] for row in waiting}
        for row in (row for row in waiting if row["job"] not in enqueued):
            engine = EngineOptions.model_validate_json(row["options"]).engine
            with SetWorkflowID(row["job"]):  # Whichever worker comes second changes nothing.
                queues[engine].enqueue(ingest, row["id"], row["job"])
        enqueued = set(jobs)
        if time.monotonic() - swept > _SWEEP_SECONDS:
            if unweighed:
                imports.finish_interrupted(store)
            for some in batches(jobs.items()):
                _sweep(store, me, dict(some))
            swept = time.monotonic()
        pause()


def _sweep(store: Store, me: str, jobs: dict[str, str]) -> None:
    """Take over from dead workers, and see to the documents that are still active after their workflows ended."""
    url = store.database.url
    found = DBOS.list_workflows(
        workflow_ids=list(jobs), status=["PENDING", *_ENDED], load_input=False, load_output=False
    )
    for other in {flow.executor_id for flow in found if flow.status == "PENDING" and flow.executor_id} - {me}:
        with dialects.holding(url, other, wait=False) as dead:
            if dead:
                DBOS.recover_workflows([other])
                dialects.forget_lock(url, other)
    for flow in found:
        if flow.status in _ENDED:
            _queue_again(store, jobs[flow.workflow_id], flow.workflow_id)


def _queue_again(store: Store, document: str, job: str) -> None:
    """A full disk or a restored backup deserves another try. A document that ends worker after worker does not."""
    if job.endswith(_AGAIN):
        cause = "Reading was interrupted and could not go on; check the disk space and memory, and retry."
        extraction.fail(store, document, job, cause)
        return
    with store.database.write() as db:
        if (row := documents.get(db, document)) and row["job"] == job:
            documents.change(db, document, status="queued", job=uuid.uuid4().hex + _AGAIN)
