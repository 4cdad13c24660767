"""The engines. Each is imported only when it is used, as both are slow to import."""

from __future__ import annotations

from relkg.domain.config import EngineOptions
from relkg.domain.schema import Schema
from relkg.domain.statements import Known, Query
from relkg.engines.protocol import Brief, Engine, Interpreter, Ledger


def make_engine(brief: Brief, options: EngineOptions, ledger: Ledger) -> Engine:
    if options.engine == "llm":
        from relkg.engines.llm.engine import LlmEngine

        return LlmEngine(brief, options, ledger)
    from relkg.engines.embedded.engine import EmbeddedEngine

    return EmbeddedEngine(brief)


def make_interpreter(schema: Schema, known: Known, options: EngineOptions) -> Interpreter:
    if options.engine == "llm":
        from relkg.engines.llm.statements import LlmInterpreter

        return LlmInterpreter(schema, known, options)
    from relkg.engines.grammar.statements import GrammarInterpreter

    return GrammarInterpreter(schema, known)


def read_question(text: str, schema: Schema, known: Known, options: EngineOptions) -> Query | None:
    """By its wording, which costs nothing. A model reads only what that cannot."""
    from relkg.engines.grammar import questions

    query = questions.read_question(text, schema, known)
    unsure = query is None or (query.kind == "about" and known.type_of(query.subject or "") is None)
    if unsure and options.engine == "llm":
        from relkg.engines.llm.statements import LlmInterpreter

        return LlmInterpreter(schema, known, options).read_question(text) or query
    return query
