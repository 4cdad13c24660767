"""Ingesting paths, and waiting for the result."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from relkg.domain.config import EngineOptions
from relkg.domain.names import storable
from relkg.domain.states import DocumentStatus
from relkg.domain.stored import Document
from relkg.errors import RelkgError
from relkg.reading import SUFFIXES
from relkg.workspace.documents import library
from relkg.workspace.documents.worker_process import WorkerProcess
from relkg.workspace.session import Store

Progress = Callable[[list[Document]], None]

_MAX_STARTS = 5


@dataclass
class IngestReport:
    documents: list[Document] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What was skipped, and why."""
    errors: list[str] = field(default_factory=list)
    """A sentence for each path or document that was not read whole."""


def gather(paths: Iterable[str | Path], report: IngestReport) -> dict[str, Path]:
    """The documents under these paths, by name."""
    found: dict[str, Path] = {}
    for given in map(Path, paths):
        if not given.exists():
            report.errors.append(f"{given} does not exist; check the path.")
            continue
        files = [(storable(given.name), given)]
        if given.is_dir():
            everything = list(library.walk(given))
            files = [(name, path) for name, path in everything if library.is_wanted(name)]
            if not files:
                report.errors.append(f"{given} holds no document; relkg reads {', '.join(SUFFIXES)}.")
            elif skipped := [name for name, _ in everything if not library.is_wanted(name)]:
                report.notes.append(f"Skipped {len(skipped)} of another format in {given}, such as {skipped[0]}.")
        for name, path in files:
            if not found.setdefault(name, path).samefile(path):
                report.errors.append(
                    f"{path} would replace {found[name]}, as both are named {name}; ingest a folder that holds both."
                )
    return found


def ingest(
    store: Store, paths: Iterable[str | Path], options: EngineOptions, progress: Progress | None = None
) -> IngestReport:
    report = IngestReport()
    return ingest_files(store, gather(paths, report), options, report, progress)


def ingest_files(
    store: Store,
    found: dict[str, Path],
    options: EngineOptions,
    report: IngestReport,
    progress: Progress | None = None,
    *,
    reread: bool = False,
) -> IngestReport:
    names = set()
    known = {document.name for document in library.named(store, found)}
    # New versions go first, or a copy of an old version would be skipped as a duplicate of what is then replaced.
    for name in sorted(found, key=lambda name: name not in known):
        added = library.add_path(store, name, found[name], options)
        names.add(added.name)
        if reread and added.outcome in ("unchanged", "resumed"):
            library.retry(store, name, options, everything=True)
        if added.outcome == "duplicate":
            report.notes.append(f"Skipped {name}: it has the same bytes as {added.name}.")
    return finish(store, names, progress, report)


def finish(
    store: Store, names: set[str], progress: Progress | None = None, report: IngestReport | None = None
) -> IngestReport:
    """Run a worker until these documents, and any others left waiting, are finished."""
    report = report or IngestReport()
    awaited = names | {document.name for document in library.listed(store, active=True)}
    worker = WorkerProcess(store.database.location)
    try:
        while True:
            current = library.named(store, awaited)
            if progress:
                progress(current)
            if not any(document.active for document in current):
                break
            worker.ensure()
            if worker.starts > _MAX_STARTS:
                raise RelkgError("The worker keeps stopping; check the disk space and memory, and run this again.")
            time.sleep(0.1)
    finally:
        worker.stop()
    report.documents = [document for document in current if document.name in names]
    report.notes += [f"{each.name}: {note}" for each in report.documents for note in each.left_out]
    report.errors += [
        f"{each.name}: {each.error}" for each in report.documents if each.status is not DocumentStatus.DONE
    ]
    return report
