"""The embedded engine on several cores: each process holds the model, and takes a passage at a time."""

from __future__ import annotations

import os
import threading
import uuid
from contextlib import suppress
from typing import Any

from relkg.domain.config import Config, EngineOptions
from relkg.domain.text import DocumentText, Passage
from relkg.errors import RelkgError
from relkg.processes import CrashError, Pool
from relkg.workspace.documents.pipeline import Outcome, Pipeline

_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_LIMIT = 900.0
"""Seconds for a passage. The first also pays for loading the model, and perhaps for fetching it."""
_KEPT = 2

_engines = Pool(min(_CORES, 4))
_pipelines: dict[str, Pipeline] = {}
"""In a child: those of the documents that it has worked on last."""


class ParallelPipeline(Pipeline):
    def __init__(self, document: DocumentText, config: Config, options: EngineOptions, title: str) -> None:
        super().__init__(document, config, options, title)
        self.concurrency = _engines.size
        self._key, self._setup = uuid.uuid4().hex, (document, config, options, title)

    def process(self, passage: Passage) -> Outcome:
        with _engines.child() as child:
            try:
                outcome = child.call(_process, self._key, passage, limit=_LIMIT)
                return outcome or child.call(_set_up_and_process, self._key, passage, self._setup, limit=_LIMIT)
            except (CrashError, TimeoutError) as error:
                cause = str(error) or "it took too long"
                return Outcome(passage, error=f"The engine failed ({cause}); check the free memory, and retry.")


def warm_up(processes: int) -> None:
    """Have the model loaded by the time that the first file has been read."""

    def load() -> None:
        with _engines.child() as child, suppress(RelkgError, CrashError, TimeoutError):  # A job will report it.
            child.call(_load_model, limit=_LIMIT)

    for _ in range(min(processes, _engines.size)):
        threading.Thread(target=load, daemon=True).start()


def _load_model() -> None:
    from relkg.workspace.documents.pipeline import extract

    extract("Zeta requires Alpha.", Config(), EngineOptions())


def _process(key: str, passage: Passage) -> Outcome | None:
    return _pipelines[key].process(passage) if key in _pipelines else None


def _set_up_and_process(key: str, passage: Passage, setup: Any) -> Outcome:
    for old in list(_pipelines)[: 1 - _KEPT or None]:
        del _pipelines[old]
    _pipelines[key] = Pipeline(*setup)
    return _pipelines[key].process(passage)
