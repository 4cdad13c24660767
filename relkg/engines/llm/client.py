"""One question to a model: cached, retried, counted, and never failing silently."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeVar

import openai

from relkg.domain.config import EngineOptions
from relkg.domain.names import digest, storable
from relkg.engines.llm import keys
from relkg.engines.llm.server import Dialect, server_for
from relkg.engines.protocol import Ledger, Usage
from relkg.errors import PassageError, ServerError

T = TypeVar("T")

_FIRST_PAUSE = 0.5
_LONGEST_PAUSE = 120.0
_SHORTEST_SECRET = 16
"""A shorter key is a placeholder such as "ollama", which a document may well mention."""
_SPLIT = "(asked in halves)"
_TRIES = {"busy": 8, "broken": 5, "unreachable": 3}
_OUT_OF_QUOTA = re.compile(r"insufficient[_ ](quota|funds|balance|credits)|current quota|billing")
_NO_SUCH_MODEL = re.compile(
    r"model_not_found|(unknown|invalid) model|model.{0,80}(not found|not exist)|deploymentnotfound"
)
_TOO_LONG = re.compile(r"context[_ ](length|size|window)|too (long|large)|maximum context")


class TooLongError(PassageError):
    """The question or its answer did not fit, so less text may."""

    question: Question | None = None


class NoAnswerError(PassageError):
    """The server, not the model, failed."""


@dataclass(frozen=True)
class Question:
    task: str
    instructions: str
    material: str
    shape: dict[str, Any]

    @property
    def text(self) -> str:
        return self.instructions + json.dumps(self.shape, separators=(",", ":")) + self.material


def tokens_in(text: str) -> int:
    """A rough count: four characters of a Latin script, or one of another, make a token."""
    other = len(re.findall(r"[^\x00-\u024f\u2000-\u206f]", text))
    return (len(text) - other) // 4 + other


@lru_cache(maxsize=4)
def _sdk(url: str, key: str) -> openai.OpenAI:
    return openai.OpenAI(base_url=url, api_key=key or "none", max_retries=0)


class Client:
    def __init__(self, options: EngineOptions, ledger: Ledger, key: str | None = None) -> None:
        self._options, self._ledger = options, ledger
        self._url = keys.address(options.base_url)
        self._key = keys.key_for(self._url) if key is None else key
        self._server = server_for(self._url, options.model)
        if not self._key.isascii() or not self._key.isprintable():
            raise ServerError("The API key holds characters that no key has; paste it again.")

    @property
    def dialect(self) -> Dialect:
        return self._server.dialect

    def cached(self, question: Question) -> str | None:
        return self._ledger.recall(self._cache_key(question))

    def ask(self, question: Question, read: Callable[[str], T]) -> T:
        """`read` raises `PassageError` for a bad reply, which is then not cached."""
        known = self.cached(question)
        try:
            if known == _SPLIT:
                raise TooLongError("The passage is too long for the model; give it a longer context, and retry.")
            content = self._complete(question) if known is None else known
        except TooLongError as error:
            error.question = question
            raise
        answer = read(content)
        if known is None:
            self._ledger.remember(self._cache_key(question), content)
        return answer

    def remember_split(self, question: Question) -> None:
        """Its halves were answered, so a later run need not pay to learn that the whole is too long."""
        self._ledger.remember(self._cache_key(question), _SPLIT)

    def _cache_key(self, question: Question) -> str:
        return digest("q", self._url, self._options.model, question.text, length=40)

    def _complete(self, question: Question) -> str:
        failures = drops = 0
        while True:
            with self._server.turn(self._options.concurrency, self._ledger.check):
                dialect = self._server.dialect
                try:
                    return self._content(question, self._send(question, dialect))
                except openai.APITimeoutError as error:
                    wait = f"{self._options.timeout:g} seconds"
                    raise NoAnswerError(
                        f"The server did not answer within {wait}; retry, or raise the timeout."
                    ) from error
                except openai.APIConnectionError as error:
                    drops += 1
                    if drops >= _TRIES["unreachable"]:
                        raise ServerError(
                            f"{self._url} cannot be reached; check the address and the server, then retry."
                        ) from error
                    self._server.back_off(_FIRST_PAUSE * 2 ** (drops - 1))
                except openai.APIStatusError as error:
                    failures += self._handle(error, dialect, failures)

    def _send(self, question: Question, dialect: Dialect) -> str:
        return (
            _sdk(self._url, self._key)
            .chat.completions.with_raw_response.create(
                model=self._options.model,
                messages=[
                    {"role": "system", "content": question.instructions},
                    {"role": "user", "content": question.material},
                ],
                timeout=self._options.timeout,
                **dialect.parameters(question.task, question.shape),
            )
            .http_response.text
        )

    def _content(self, question: Question, body: str) -> str:
        try:
            reply = json.loads(body)
            choice = reply["choices"][0]
            content, refusal = choice["message"].get("content") or "", choice["message"].get("refusal")
            if isinstance(content, list):
                content = "".join(part.get("text", "") for part in content)
            content, used = storable(content), reply.get("usage") or {}
            sent = int(used.get("prompt_tokens") or tokens_in(question.text))
            received = int(used.get("completion_tokens") or tokens_in(content))
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            what = "a web page" if body.lstrip().startswith("<") else f"'{self._excerpt(body)}'"
            raise NoAnswerError(
                f"The server sent {what}, not a chat completion; check that its address ends in /v1."
            ) from error
        self._ledger.spend(Usage(1, sent, received))
        if choice.get("finish_reason") == "length":
            raise TooLongError("The reply was cut off at the length limit; give the model a longer context, and retry.")
        if refusal or choice.get("finish_reason") == "content_filter":
            raise PassageError(f"The model refused ({self._excerpt(str(refusal or 'content filter'))}); use another.")
        if not content.strip():
            raise PassageError("The model's reply was empty; retry, or use another model.")
        return content.replace(self._key, "[key]") if len(self._key) >= _SHORTEST_SECRET else content

    def _handle(self, error: openai.APIStatusError, dialect: Dialect, failures: int) -> int:
        """Prepare the next try, or raise. Gives 1 if this counts as a failure."""
        status, body = error.status_code, error.response.text
        complaint = body.lower()
        said = self._excerpt(str(error.body.get("message") or body) if isinstance(error.body, dict) else body)
        if status in (401, 403):
            cause = "refused the key" if self._key else "wants a key"
            raise ServerError(
                f"{self._url} {cause} ({status}); set OPENAI_API_KEY or enter it in Settings, then retry."
            )
        if status == 402 or (_OUT_OF_QUOTA.search(complaint) and "rate_limit" not in complaint):
            raise ServerError("The account is out of quota; add credit with the provider, then retry.")
        if status in (404, 405) or _NO_SUCH_MODEL.search(complaint):
            raise ServerError(
                f"{self._url} has no model '{self._options.model}'; check the name and the address, then retry."
            )
        if status not in (408, 429):
            # A complaint about length may mention the schema, which is no reason to give that up.
            too_long = status == 413 or _TOO_LONG.search(complaint)
            plainer = dialect.with_plainer_length(complaint) if too_long else dialect.plainer(complaint)
            if plainer and (status in (400, 422) or "response_format" in complaint):
                self._server.learn(dialect, plainer)
                return 0
            if too_long:
                raise TooLongError("The passage does not fit the model's context; give it a longer one, and retry.")
            if status < 500:
                raise NoAnswerError(f"The server refused the request ({status}: {said}); check the model, and retry.")
        if failures + 1 >= _TRIES["busy" if status == 429 else "broken"]:
            raise NoAnswerError(f"The server kept answering {status} ({said}); retry later, or lower the concurrency.")
        asked = error.response.headers.get("retry-after", "")
        pause = float(asked) if re.fullmatch(r"\d+(\.\d+)?", asked) else _FIRST_PAUSE * 2**failures
        self._server.back_off(min(pause, _LONGEST_PAUSE))
        return 1

    def _excerpt(self, text: str) -> str:
        """A server's words, which may repeat the key, fit to be stored and shown."""
        safe = text.replace(self._key, "[key]") if self._key else text
        return " ".join(storable(safe).split())[:160]
