"""The engines. Each is imported only when it is used, as both are slow to import."""

from __future__ import annotations

from relkg.domain.config import EngineOptions
from relkg.engines.protocol import Brief, Engine, Ledger


def make_engine(brief: Brief, options: EngineOptions, ledger: Ledger) -> Engine:
    if options.engine == "llm":
        from relkg.engines.llm.engine import LlmEngine

        return LlmEngine(brief, options, ledger)
    from relkg.engines.embedded.engine import EmbeddedEngine

    return EmbeddedEngine(brief)
