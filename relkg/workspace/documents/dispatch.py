"""What a worker needs of the workspace: the waiting jobs, and the locks that tell living workers from dead ones."""

from __future__ import annotations

import uuid
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import NamedTuple

from relkg.domain.states import DocumentStatus
from relkg.errors import StorageError
from relkg.store import dialects, documents, faults
from relkg.workspace.documents import extraction
from relkg.workspace.engines import ENGINES
from relkg.workspace.session import Store

_AGAIN = "-again"
"""Ends the id of a job that took the place of one whose workflow ended too early."""
_AHEAD = 50
"""Only so many queued jobs are handed out at a time, so that a poll costs no more when thousands wait."""


class Job(NamedTuple):
    id: str
    document: str
    engine: str


def waiting(store: Store) -> list[Job]:
    """The jobs that are running, and those that come next for each engine."""
    with store.database.read() as db:
        return [Job(row.job, row.id, engine) for engine in ENGINES for row in documents.next_jobs(db, engine, _AHEAD)]


def queue_again(store: Store, document: str, job: str) -> None:
    """A full disk or a restored backup deserves another try. A document that ends worker after worker does not."""
    if job.endswith(_AGAIN):
        cause = "Reading was interrupted and could not go on; check the disk space and memory, and retry."
        extraction.fail(store, document, job, cause)
        return
    with store.database.write() as db:
        if (found := documents.get(db, document)) and found.job == job:
            documents.change(db, document, status=DocumentStatus.QUEUED, job=uuid.uuid4().hex + _AGAIN)


def jobs_database(store: Store) -> str:
    return dialects.jobs_url(store.database.url).render_as_string(hide_password=False)


@contextmanager
def alive(store: Store, worker: str, on_full_disk: Callable[[StorageError], None]) -> Iterator[Callable[[], None]]:
    """Hold the lock that shows that a worker lives. Unlike a heartbeat, it lapses the moment that the worker dies.

    Gives a check that raises once the lock is lost.
    """
    url = store.database.url
    faults.on_full_disk(lambda error: on_full_disk(faults.unusable(url, error)))
    with dialects.keeping(url, worker) as check, faults.explained(url):
        try:
            yield check
        finally:
            dialects.forget_lock(url, worker)


def launching(store: Store) -> AbstractContextManager[bool]:
    """Workers set up the jobs' tables one at a time."""
    return dialects.holding(store.database.url, "launch", wait=True)


def if_dead(store: Store, worker: str, take_over: Callable[[list[str]], object]) -> None:
    with dialects.holding(store.database.url, worker, wait=False) as dead:
        if dead:
            take_over([worker])
            dialects.forget_lock(store.database.url, worker)
