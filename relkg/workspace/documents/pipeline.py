"""Passages through an engine, the gate and reflexion. Nothing is stored here."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from relkg.domain import proposals
from relkg.domain.config import Config, EngineOptions
from relkg.domain.duties.admitting import is_duty, repeats_duty, spares_duties, with_usual_scope
from relkg.domain.duties.exceptions import CarriedExceptions
from relkg.domain.gate import Gate, Gated, once_each, over_share
from relkg.domain.names import name_key
from relkg.domain.records import Assertion, Extraction, Term
from relkg.domain.schema import FALLBACK
from relkg.domain.text import DocumentText, Passage
from relkg.engines import make_engine
from relkg.engines.protocol import Brief, Ledger
from relkg.errors import PassageError, RelkgError
from relkg.fault_log import CrashError
from relkg.processes import Pool
from relkg.reading import read_text

_COMMIT_SECONDS = 1.0
_FAILURES_IN_A_ROW = 10
_LIMIT = 900.0
"""Seconds for a passage. The first also pays for loading the model, and perhaps for fetching it."""

_cores = Pool(min(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1, 4))


@dataclass
class Outcome:
    """What became of one passage."""

    passage: Passage
    gated: list[Gated] = field(default_factory=list)
    proposals: list[proposals.Draft] = field(default_factory=list)
    log: list[str] = field(default_factory=list)
    error: str | None = None


class Pipeline:
    def __init__(
        self,
        document: DocumentText,
        config: Config,
        options: EngineOptions,
        title: str = "",
        ledger: Ledger | None = None,
    ) -> None:
        schema = config.types_for(document, options)
        self._exceptions = CarriedExceptions(document) if schema.has_duties else None
        brief = Brief(document, schema, config.glossary, options.glossary_only, title, config.lessons)
        self.engine = make_engine(brief, options, ledger or Ledger())
        self.concurrency = self.engine.concurrency
        self._gate = Gate(schema, config.thresholds, config.glossary, document, title)
        self._prepare = partial(_processing, document, config, options, title)
        self._document, self._reflexion = document, options.reflexion
        self._listed = {name_key(name) for term in config.glossary for name in (term.name, *term.aliases)}

    def run(self, passages: Sequence[Passage]) -> Iterator[list[Outcome]]:
        """Outcomes, a few at a time, as they are ready. What is finished is given before any error is raised."""
        if not self.concurrency:
            yield list(map(self.process, passages))
            return
        halt, failures = threading.Event(), 0
        stopped_by: list[RelkgError] = []

        def attempt(passage: Passage) -> Outcome | None:
            nonlocal failures
            try:
                outcome = None if halt.is_set() else self.process(passage)
            except RelkgError as error:
                stopped_by.append(error)
                halt.set()
                return None
            failures = failures + 1 if outcome and outcome.error else 0
            if failures >= _FAILURES_IN_A_ROW:
                halt.set()  # Nothing works, so spend no more on it.
            return outcome

        pool = ThreadPoolExecutor(self.concurrency)
        try:
            pending = {pool.submit(attempt, passage) for passage in passages}
            while pending:
                finished, pending = wait(pending, _COMMIT_SECONDS)
                if ready := [outcome for future in finished if (outcome := future.result())]:
                    yield ready
        finally:
            halt.set()
            pool.shutdown(wait=False, cancel_futures=True)
        if stopped_by:
            raise stopped_by[0]

    def run_on_all_cores(self, passages: Sequence[Passage]) -> Iterator[list[Outcome]]:
        """The same for an engine that computes here. The first outcome comes at once."""
        ready, given_at, failures = list[Outcome](), 0.0, 0
        for passage, result in zip(passages, _cores.map(self._prepare, passages, limit=_LIMIT), strict=True):
            if isinstance(result, CrashError):
                result = Outcome(passage, error=f"The engine failed ({result}); check the free memory, and retry.")
            ready.append(result)
            failures = failures + 1 if result.error else 0
            if failures >= _FAILURES_IN_A_ROW:
                break
            if time.monotonic() - given_at > _COMMIT_SECONDS:
                yield ready
                ready, given_at = [], time.monotonic()
        yield ready

    def process(self, passage: Passage) -> Outcome:
        try:
            outcome = Outcome(passage, self._admit(self.engine.extract(passage), passage))
            if self._reflexion:
                self._reflect(outcome)
            return outcome
        except PassageError as error:
            # Unchecked assertions are not kept either: one of them could become an edge.
            return Outcome(passage, error=str(error))

    def _admit(self, extraction: Extraction, passage: Passage) -> list[Gated]:
        lead_in = self._document.lead_in_of(passage)
        gated = self._gate.admit(extraction, (lead_in.start if lead_in else passage.start, passage.end))
        return once_each(self._with_duties(gated, self._exceptions) if self._exceptions else gated)

    @staticmethod
    def _with_duties(gated: list[Gated], exceptions: CarriedExceptions) -> list[Gated]:
        """Each duty gains the exceptions that other provisions make, and its clause gives no REQUIRES as well."""
        duties = [item.assertion for item in gated if is_duty(item.assertion) and not item.set_aside]
        return [
            replace(item, assertion=exceptions.added_to(with_usual_scope(item.assertion)))
            if is_duty(item.assertion)
            else item
            for item in gated
            if not repeats_duty(item.assertion, duties)
        ]

    def _reflect(self, outcome: Outcome) -> None:
        kept = [item for item in outcome.gated if not item.set_aside]
        reflection = self.engine.reflect(outcome.passage, [item.assertion for item in kept])
        # A fact that comes back with another quote would escape the doubt cast on it.
        known = {_fact(item.assertion) for item in kept}
        added = [g for g in self._admit(reflection.added, outcome.passage) if _fact(g.assertion) not in known]
        outcome.gated += added
        kept += [item for item in added if not item.set_aside]
        findings = [each for each in reflection.findings if spares_duties(each, [item.assertion for item in kept])]
        outcome.proposals, outcome.log = proposals.drafts(findings, kept, self._gate.schema, self._listed)
        for item in added:
            verb = "Set aside" if item.set_aside else "Added"
            outcome.log.append(
                f"{verb} '{item.assertion.subject} {item.assertion.relation_type} {item.assertion.object}'."
            )


def _processing(
    document: DocumentText, config: Config, options: EngineOptions, title: str
) -> Callable[[Passage], Outcome]:
    return Pipeline(document, config, options, title).process


def warm_up(processes: int) -> None:
    """Have the model loaded by the time that the first file has been read."""

    def load() -> None:
        with _cores.child() as child, suppress(RelkgError, CrashError, TimeoutError):  # A job will report it.
            child.call(extract, "Zeta requires Alpha.", Config(), EngineOptions(), limit=_LIMIT)

    for _ in range(min(processes, _cores.size)):
        threading.Thread(target=load, daemon=True).start()


def _fact(assertion: Assertion) -> tuple[str, str, str, bool]:
    return name_key(assertion.subject), assertion.relation_type, name_key(assertion.object), assertion.is_negated


def extract(
    text: str,
    config: Config,
    options: EngineOptions,
    concepts: Sequence[str] | None = None,
    ledger: Ledger | None = None,
) -> list[Assertion]:
    """What ingesting this text would keep, less what reflexion proposes to remove.

    `concepts` is the whole catalogue, and counts as a glossary. Duties are read only if the options ask for them.
    """
    if concepts is not None:
        config = config.model_copy(update={"glossary": tuple(map(Term, concepts))})
        options = options.model_copy(update={"glossary_only": True})
    document, options = read_text(text), options.model_copy(update={"duties": bool(options.duties)})
    batches = Pipeline(document, config, options, ledger=ledger).run(document.passages)
    outcomes = sorted((outcome for ready in batches for outcome in ready), key=lambda each: each.passage.index)
    for outcome in outcomes:
        if outcome.error:
            raise PassageError(outcome.error)
    passed = [item for item in once_each(g for outcome in outcomes for g in outcome.gated) if not item.set_aside]
    loose = [(g.fingerprint, g.assertion.type_confidence) for g in passed if g.assertion.relation_type == FALLBACK]
    dropped = over_share(loose, len(passed) - len(loose), config.thresholds)
    dropped.update(*(draft.concerns for o in outcomes for draft in o.proposals if draft.kind in proposals.REMOVALS))
    return [item.assertion for item in passed if item.fingerprint not in dropped]
