"""The worker: runs each queued document as a durable DBOS workflow.

DBOS stores a workflow's arguments and results, so only ids are passed and nothing is returned.
"""

from __future__ import annotations

import logging
import time
import uuid
from collections.abc import Callable
from typing import NoReturn

from dbos import DBOS, Queue, SetWorkflowID

from relkg.domain.config import EngineOptions
from relkg.errors import RelkgError, StorageError
from relkg.store import dialects, documents
from relkg.workspace import extraction, imports
from relkg.workspace.session import Store

_VERSION = "1"
"""Pinned, or an upgrade would strand queued work. Raise it only if the workflow's steps change."""
_AT_ONCE = {"embedded": 2, "llm": 16}
"""Documents for each engine. A model's calls have their own limit, which small documents must be able to fill."""
_POLL_SECONDS = 0.2
_SWEEP_SECONDS = 2.0
_ENDED = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]

_log = logging.getLogger(__name__)


def run(store: Store) -> NoReturn:
    """Work until the process is ended."""
    url, me = store.database.url, f"worker-{uuid.uuid4().hex[:12]}"
    # The lock shows that this worker lives. Unlike a heartbeat, it lapses the moment that the worker dies.
    with dialects.holding(url, me, wait=True):
        try:
            _dispatch(store, me, *_launch(store, me))
        finally:
            dialects.forget_lock(url, me)


def _launch(store: Store, me: str) -> tuple[dict[str, Queue], Callable[[str, str], None]]:
    def attempt(step: Callable[[Store, str, str], None], document: str, job: str) -> None:
        try:
            step(store, document, job)
        except RelkgError as error:
            extraction.fail(store, document, job, str(error))
        except Exception as error:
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


def _dispatch(store: Store, me: str, queues: dict[str, Queue], ingest: Callable[[str, str], None]) -> NoReturn:
    imports.finish_interrupted(store)
    enqueued: set[str] = set()
    swept = 0.0
    while True:
        try:
            with store.database.read() as db:
                waiting = documents.listed(db, active=True)
            jobs = {row["job"]: row["id"] for row in waiting}
            for row in (row for row in waiting if row["job"] not in enqueued):
                engine = EngineOptions.model_validate_json(row["options"]).engine
                with SetWorkflowID(row["job"]):  # Whichever worker comes second changes nothing.
                    queues[engine].enqueue(ingest, row["id"], row["job"])
            enqueued = set(jobs)
            if jobs and time.monotonic() - swept > _SWEEP_SECONDS:
                _sweep(store, me, jobs)
                swept = time.monotonic()
        except StorageError as error:
            _log.warning("%s", error)
            time.sleep(_SWEEP_SECONDS)
        time.sleep(_POLL_SECONDS)


def _sweep(store: Store, me: str, jobs: dict[str, str]) -> None:
    """Take over from dead workers, and close the documents whose workflows ended without doing so."""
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
            cause = "Reading was interrupted and could not go on; check the disk space and memory, and retry."
            extraction.fail(store, jobs[flow.workflow_id], flow.workflow_id, cause)
