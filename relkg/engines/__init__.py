"""The table of engines. A new engine is a folder and a line here; callers ask what it can do, never its name."""

from __future__ import annotations

from dataclasses import dataclass
from pkgutil import resolve_name

from relkg.domain.config import EngineOptions
from relkg.domain.schema import Schema
from relkg.domain.statements import Known, Query
from relkg.engines.protocol import Brief, Engine, Interpreter, Ledger
from relkg.errors import RelkgError


@dataclass(frozen=True)
class EngineKind:
    label: str
    engine: str
    """Its class, as "module:name", since engines are slow to import. It takes a `Brief`."""
    interpreter: str = "relkg.engines.grammar.statements:GrammarInterpreter"
    """The class that reads typed statements."""
    runs_in_processes: bool = False
    """It computes here, so its passages go to a process for each core."""
    uses_a_server: bool = False
    """It sends text away. Its classes also take the options, with the address and the model, and a `Ledger`."""
    costs_money: bool = False
    """Its use is estimated before it starts, by its `estimate` method, and counted afterwards."""
    documents_at_once: int = 2
    edition: int = 0
    """Raise it when the engine gets so much better that users should be offered to read their documents again."""


ENGINES = {
    "embedded": EngineKind(
        "Embedded: English, no key", "relkg.engines.embedded.engine:EmbeddedEngine", runs_in_processes=True, edition=1
    ),
    "llm": EngineKind(
        "LLM: any language, any OpenAI-compatible server",
        "relkg.engines.llm.engine:LlmEngine",
        "relkg.engines.llm.statements:LlmInterpreter",
        uses_a_server=True,
        costs_money=True,
        documents_at_once=16,  # Its calls have a limit of their own, which small documents must be able to fill.
    ),
}


def kind_of(options: EngineOptions) -> EngineKind:
    if options.engine not in ENGINES:
        raise RelkgError(f"There is no engine '{options.engine}'; choose from {', '.join(ENGINES)}.")
    return ENGINES[options.engine]


def make_engine(brief: Brief, options: EngineOptions, ledger: Ledger) -> Engine:
    kind = kind_of(options)
    return resolve_name(kind.engine)(brief, *((options, ledger) if kind.uses_a_server else ()))


def make_interpreter(schema: Schema, known: Known, options: EngineOptions) -> Interpreter:
    kind = kind_of(options)
    return resolve_name(kind.interpreter)(schema, known, *((options,) if kind.uses_a_server else ()))


def read_question(text: str, schema: Schema, known: Known, options: EngineOptions) -> Query | None:
    """By its wording, which costs nothing. A model reads only what that cannot."""
    from relkg.engines.grammar.questions import QuestionReader

    reader, kind = QuestionReader(schema, known), kind_of(options)
    query = reader.read(text)
    if query is None and kind.uses_a_server and not reader.knows_wording(text):
        return resolve_name(kind.interpreter)(schema, known, options).read_question(text)
    return query
