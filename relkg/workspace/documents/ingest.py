"""Carrying out a plan to take files in, and waiting for the result."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from relkg.domain.config import EngineOptions
from relkg.domain.states import DocumentStatus
from relkg.domain.stored import Document
from relkg.errors import RelkgError
from relkg.store import documents
from relkg.workspace.documents import library
from relkg.workspace.documents.plans import Action, Plan
from relkg.workspace.documents.worker_process import WorkerProcess
from relkg.workspace.review import history
from relkg.workspace.session import Store

Progress = Callable[[float, int], None]
"""Takes how many documents' worth of passages has been read, and how many documents there are."""

_MAX_STARTS = 5
_PAUSE_A_DOCUMENT = 0.0005
"""Seconds. A poll takes longer as more documents wait, so it comes less often."""


@dataclass
class IngestReport:
    documents: list[Document] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What was skipped or left out, and why."""
    errors: list[str] = field(default_factory=list)
    """A sentence for each path or document that was not read whole."""
    effects: list[str] = field(default_factory=list)
    """A sentence for each document whose change took away an accepted edge, or put one before a reviewer again."""


def carry_out(
    store: Store, plan: Plan, options: EngineOptions, by: str, progress: Progress | None = None, *, reread: bool = False
) -> IngestReport:
    """Deleting comes last, so that a fact that has moved to another file is never without its evidence."""
    with reporting(store, IngestReport(notes=list(plan.notes), errors=list(plan.errors))) as report:
        finish(store, start(store, plan, options, by, reread=reread), report, progress)
        delete(store, plan, by)
    return report


@contextmanager
def reporting(store: Store, report: IngestReport) -> Iterator[IngestReport]:
    """Adds to the report what the block did to the edges through its documents."""
    last = history.last_event(store)
    yield report
    report.effects += history.events_in_words(store, last)


def start(store: Store, plan: Plan, options: EngineOptions, by: str, *, reread: bool = False) -> set[str]:
    """Rename documents, and queue the files. Gives the names of their documents."""
    names = set()
    for step in plan.steps:
        if not step.arrival:
            continue
        if step.was and (step.was != step.name or step.source):
            library.move(store, step.was, step.name, step.source, by)
        names.add(step.name)
        if step.action is Action.UNCHANGED and not reread and options.duties is None:
            continue
        try:
            data = step.arrival.read()
        except RelkgError as error:
            library.refuse(store, step.name, str(error), step.source)
            continue
        added = library.add(store, step.name, data, options, source=step.source, by=by)
        if reread and added.outcome in ("unchanged", "resumed"):
            library.retry(store, step.name, options, everything=True, by=by)
    return names


def delete(store: Store, plan: Plan, by: str) -> None:
    if names := [step.name for step in plan.taking(Action.DELETED)]:
        library.remove(store, *(each.name for each in library.named(store, names)), by=by)


def finish(store: Store, names: set[str], report: IngestReport, progress: Progress | None = None) -> None:
    """Run a worker until these documents, and any others left waiting, are finished."""
    with store.read() as tx:
        awaited = documents.shares_read(tx.db).keys()
        ids = {each.id for each in documents.by_name(tx.db, names).values()}
    worker, total = WorkerProcess(store.database.location), len(awaited)
    try:
        while True:
            with store.read() as tx:
                shares = [share for id, share in documents.shares_read(tx.db).items() if id in awaited]
            if progress:
                progress(total - len(shares) + sum(shares), total)
            if not shares:
                break
            worker.ensure()
            if worker.starts > _MAX_STARTS:
                raise RelkgError("The worker keeps stopping; check the disk space and memory, and run this again.")
            time.sleep(max(0.1, len(shares) * _PAUSE_A_DOCUMENT))
    finally:
        worker.stop()
    with store.read() as tx:
        found = sorted(documents.by_id(tx.db, ids).values(), key=lambda each: each.name)
    report.documents += found
    report.notes += [f"{each.name}: {note}" for each in found if each.id in awaited for note in each.left_out]
    report.errors += [
        f"{each.name}: {each.error}" for each in report.documents if each.status is not DocumentStatus.DONE
    ]
