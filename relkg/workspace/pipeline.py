"""Passages through an engine and the gate. Nothing is stored here."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from relkg.domain.config import Config, EngineOptions
from relkg.domain.gate import Gate, Gated, once_each, over_share
from relkg.domain.records import Assertion, Term
from relkg.domain.schema import FALLBACK
from relkg.domain.text import DocumentText, Passage
from relkg.engines.protocol import Brief, Engine
from relkg.errors import RelkgError
from relkg.reading import read_text
from relkg.store.sql import batches

_BATCH = 16


@dataclass
class Outcome:
    """What became of one passage."""

    passage: Passage
    gated: list[Gated] = field(default_factory=list)


def options_for(config: Config, engine: str | None = None) -> EngineOptions:
    """The workspace's options, overridden by the environment, and that by the caller."""
    engine = engine or os.environ.get("RELKG_ENGINE") or config.options.engine
    if engine not in ("embedded", "llm"):
        raise RelkgError(f"There is no engine '{engine}'; choose embedded or llm.")
    return config.options.model_copy(update={"engine": engine})


class Pipeline:
    def __init__(self, document: DocumentText, config: Config, options: EngineOptions, title: str = "") -> None:
        from relkg.engines.embedded.engine import EmbeddedEngine

        self.engine: Engine = EmbeddedEngine(Brief(document, config.types, config.glossary, options.glossary_only))
        self._gate = Gate(config.types, config.thresholds, config.glossary, document, title)
        self._document = document

    def run(self, passages: Sequence[Passage]) -> Iterator[list[Outcome]]:
        """Outcomes, a few at a time, as they are ready."""
        for batch in batches(passages, _BATCH):
            found = zip(batch, self.engine.extract(batch), strict=True)
            yield [Outcome(p, self._gate.admit(extraction, (p.start, p.end))) for p, extraction in found]


def extract(
    text: str, config: Config, options: EngineOptions, concepts: Sequence[str] | None = None
) -> list[Assertion]:
    """What ingesting this text would keep. `concepts` is the whole catalogue, and counts as a glossary."""
    if concepts is not None:
        config = config.model_copy(update={"glossary": tuple(map(Term, concepts))})
        options = options.model_copy(update={"glossary_only": True})
    document = read_text(text)
    outcomes = [outcome for ready in Pipeline(document, config, options).run(document.passages) for outcome in ready]
    passed = [item for item in once_each(g for outcome in outcomes for g in outcome.gated) if not item.set_aside]
    loose = [(g.fingerprint, g.assertion.type_confidence) for g in passed if g.assertion.relation_type == FALLBACK]
    excess = over_share(loose, len(passed) - len(loose), config.thresholds)
    return [item.assertion for item in passed if item.fingerprint not in excess]
