"""Trying a server from the settings, before any document is sent to it."""

from __future__ import annotations

from pydantic import Field

from relkg.domain.config import EngineOptions
from relkg.domain.schema import load_schema
from relkg.engines.llm.client import Client
from relkg.engines.llm.dialect import Format, Question
from relkg.engines.llm.endpoint import Endpoint, UnreachableError
from relkg.engines.llm.failures import Complaint, Failure
from relkg.engines.llm.final_json import final_json
from relkg.engines.llm.shapes import Shape, json_schema
from relkg.engines.protocol import Ledger
from relkg.errors import ServerError

_MODES: dict[Format, str] = {
    "schema": "with a strict schema",
    "plain schema": "with a strict schema",
    "json": "in JSON mode",
    "text": "without a JSON mode",
}


class _TestReply(Shape):
    items: list[bool] = Field(max_length=1)


def test_connection(options: EngineOptions, key: str | None = None) -> str:
    """Ask the model one small question, as extraction would. Gives a sentence on how that went."""
    client = Client(options.model_copy(update={"timeout": min(options.timeout, 60)}), Ledger(), key)
    question = Question("test", "Reply with JSON.", 'Reply {"items":[]}', json_schema(_TestReply, load_schema()))
    client.ask(question, lambda content: final_json(content, ["items"]))
    return f"{options.model} answers, {_MODES[client.dialect.format]}."


def list_models(base_url: str, key: str | None = None) -> list[str]:
    """The names of the models that the server offers."""
    endpoint = Endpoint(base_url, key)
    try:
        models = endpoint.models(timeout=15)
    except (TimeoutError, UnreachableError) as error:
        raise endpoint.unreachable_error() from error
    if isinstance(models, Complaint) and models.failure in (Failure.BAD_KEY, Failure.FORBIDDEN):
        raise endpoint.key_error(models)
    if isinstance(models, Complaint) or not models:
        raise ServerError(f"{endpoint.url} lists no models; check the address, or type the model's name.")
    return models
