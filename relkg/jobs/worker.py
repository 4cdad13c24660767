"""The worker: runs each queued document as a durable DBOS workflow.

DBOS stores a workflow's arguments and results, so only ids are passed and nothing is returned.
"""

from __future__ import annotations

import queue
import threading
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from dbos import DBOS, Queue, SetWorkflowID

from relkg import fault_log
from relkg.domain.batching import batches
from relkg.errors import RelkgError, StorageError, is_disk_full
from relkg.workspace import opening
from relkg.workspace.documents import dispatch, extraction
from relkg.workspace.engines import ENGINES
from relkg.workspace.session import Store

_VERSION = "1"
"""Pinned, or an upgrade would strand queued work. Raise it only if the workflow's steps change."""
_POLL_SECONDS = 0.2
_SWEEP_SECONDS = 2.0
_ENDED = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]


def run(store: Store) -> NoReturn:
    """Work until the process is ended. Raises `StorageError` when the database fails, and the process must then end."""
    me = f"worker-{uuid.uuid4().hex[:12]}"
    stops: queue.SimpleQueue[StorageError] = queue.SimpleQueue()

    def pause() -> None:
        with suppress(queue.Empty):
            raise stops.get(timeout=_POLL_SECONDS)
        check_lock()

    with dispatch.alive(store, me, stops.put) as check_lock:
        try:
            _dispatch(store, me, *_launch(store, me, stops.put), pause)
        except Exception:
            if stops.empty():
                raise
            raise stops.get() from None  # DBOS wraps the cause in errors of its own.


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
                raise StorageError(fault_log.sentence_for(error, "The worker")) from error
            extraction.fail(store, document, job, fault_log.sentence_for(error, "Reading"))

    with dispatch.launching(store):
        DBOS(
            config={
                "name": "relkg",
                "system_database_url": dispatch.jobs_database(store),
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
            engine: DBOS.register_queue(engine, worker_concurrency=kind.documents_at_once, polling_interval_sec=0.1)
            for engine, kind in ENGINES.items()
        }
    return queues, ingest


def _dispatch(
    store: Store, me: str, queues: dict[str, Queue], ingest: Callable[[str, str], None], pause: Callable[[], None]
) -> NoReturn:
    enqueued: set[str] = set()
    swept = -_SWEEP_SECONDS
    while True:
        waiting = dispatch.waiting(store)
        jobs = {job.id: job.document for job in waiting}
        for job in (job for job in waiting if job.id not in enqueued):
            with SetWorkflowID(job.id):  # Whichever worker comes second changes nothing.
                queues[job.engine].enqueue(ingest, job.document, job.id)
        enqueued = set(jobs)
        if time.monotonic() - swept > _SWEEP_SECONDS:
            opening.finish_interrupted(store)
            for some in batches(jobs.items()):
                _sweep(store, me, dict(some))
            swept = time.monotonic()
        pause()


def _sweep(store: Store, me: str, jobs: dict[str, str]) -> None:
    """Take over from dead workers, and see to the documents that are still active after their workflows ended."""
    found = DBOS.list_workflows(
        workflow_ids=list(jobs), status=["PENDING", *_ENDED], load_input=False, load_output=False
    )
    for other in {flow.executor_id for flow in found if flow.status == "PENDING" and flow.executor_id} - {me}:
        dispatch.if_dead(store, other, DBOS.recover_workflows)
    for flow in found:
        if flow.status in _ENDED:
            dispatch.queue_again(store, jobs[flow.workflow_id], flow.workflow_id)
