"""Single requests to a server, and what comes back, with the key kept out of all that is stored or shown."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

import httpx2
import openai

from relkg.domain.names import storable
from relkg.engines.llm import keys
from relkg.engines.llm.dialect import Question, tokens_in
from relkg.engines.llm.failures import Complaint
from relkg.engines.protocol import Usage
from relkg.errors import PassageError, ServerError

_SHORTEST_SECRET = 16
"""A shorter key is a placeholder such as "ollama", which a document may well mention."""
_CONNECTING_SECONDS = 10
_SMALLEST_CONTEXT = 256


class UnreachableError(Exception):
    """No connection was made, or it broke."""


@dataclass(frozen=True)
class Completion:
    content: str
    usage: Usage
    finish_reason: str
    refusal: str
    prompt_was_cut: bool

    @property
    def thought(self) -> bool:
        """Whether the model thought aloud, or was paid for far more than it wrote."""
        return "<think>" in self.content or self.usage.completion_tokens > 200 + len(self.content)


class Endpoint:
    def __init__(self, base_url: str, key: str | None = None) -> None:
        self.url = keys.address(base_url)
        self._key = keys.key_for(self.url) if key is None else key
        if not self._key.isascii() or not self._key.isprintable():
            raise ServerError("The API key holds characters that no key has; paste it again.")

    def complete(
        self, model: str, question: Question, parameters: dict[str, Any], timeout: float
    ) -> Completion | Complaint:
        """Raises `TimeoutError`, `UnreachableError`, or `PassageError` for an answer that is no chat completion."""
        messages = [
            {"role": "system", "content": question.instructions},
            {"role": "user", "content": question.material},
        ]
        create = _sdk(self.url, self._key).chat.completions.with_raw_response.create
        body = _answer(create, timeout, model=model, messages=messages, **parameters)
        if isinstance(body, Complaint):
            return body
        try:
            return self._completion(question, body)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise PassageError(self._not_an_answer(body, "a chat completion")) from error

    def models(self, timeout: float) -> list[str] | Complaint:
        body = _answer(_sdk(self.url, self._key).models.with_raw_response.list, timeout)
        if isinstance(body, Complaint):
            return body
        try:
            listed = json.loads(body)
            return sorted({str(each["id"]) for each in (listed if isinstance(listed, list) else listed["data"] or ())})
        except (ValueError, LookupError, TypeError) as error:
            raise ServerError(self._not_an_answer(body, "a list of models")) from error

    def key_error(self, complaint: Complaint) -> ServerError:
        cause = "refused the key" if self._key else "wants a key"
        remedy = "set OPENAI_API_KEY or enter it in Settings, then retry"
        return ServerError(f"{self.url} {cause} ({complaint.status}); {remedy}.")

    def unreachable_error(self) -> ServerError:
        return ServerError(f"{self.url} cannot be reached; check the address and the server, then retry.")

    def excerpt(self, text: str) -> str:
        """A server's words, which may repeat the key, fit to be stored and shown."""
        safe = text.replace(self._key, "[key]") if self._key else text
        return " ".join(storable(safe).split())[:160]

    def _not_an_answer(self, body: str, expected: str) -> str:
        what = "a web page" if body.lstrip().startswith("<") else f"'{self.excerpt(body)}'"
        return f"The server sent {what}, not {expected}; check that its address ends in /v1."

    def _completion(self, question: Question, body: str) -> Completion | Complaint:
        reply = json.loads(body)
        reply = reply[0] if isinstance(reply, list) else reply
        if error := reply.get("error") or reply["choices"][0].get("error"):
            return Complaint.from_error(200, error)
        choice, used = reply["choices"][0], reply.get("usage") or {}
        if choice.get("finish_reason") == "error":
            return Complaint(500, "The provider broke off its reply.")
        content = choice["message"].get("content") or ""
        if isinstance(content, list):
            content = "".join(part.get("text", "") for part in content)
        content = storable(content.replace(self._key, "[key]") if len(self._key) >= _SHORTEST_SECRET else content)
        counted = int(used.get("prompt_tokens") or 0)
        sent = counted or tokens_in(question.text)
        # Some servers bill thinking in the total alone.
        received = max(
            int(used.get("completion_tokens") or tokens_in(content)), int(used.get("total_tokens") or 0) - sent
        )
        was_cut = _was_cut(question, counted + int(used.get("cache_read_input_tokens") or 0))
        refusal = self.excerpt(str(choice["message"].get("refusal") or ""))
        return Completion(content, Usage(1, sent, received), str(choice.get("finish_reason")), refusal, was_cut)


def _was_cut(question: Question, counted: int) -> bool:
    """Whether the server counted fewer tokens than any tokenizer would, or stopped just at a usual context size."""
    text = f"{question.instructions} {question.material}"
    if counted < _SMALLEST_CONTEXT:
        return False  # That is no context's size, so the server does not really count.
    fewest = min(len(text) / 5, len(re.findall(r"[^\w\s]?\w+|[^\w\s]+", text)))
    at_context_size = any(abs(counted - 2**power) <= 2 for power in range(10, 14))
    return counted < 0.9 * fewest or (at_context_size and counted < 0.95 * tokens_in(text))


def _answer(request: Any, timeout: float, **parameters: Any) -> str | Complaint:
    try:
        limits = httpx2.Timeout(timeout, connect=_CONNECTING_SECONDS)
        return str(request(timeout=limits, **parameters).http_response.text)
    except openai.APIStatusError as error:
        return Complaint.from_body(
            error.status_code, error.response.text, error.response.headers.get("retry-after", "")
        )
    except openai.APIConnectionError as error:
        if isinstance(error, openai.APITimeoutError) and not isinstance(error.__cause__, httpx2.ConnectTimeout):
            raise TimeoutError from error
        raise UnreachableError from error


@lru_cache(maxsize=4)
def _sdk(url: str, key: str) -> openai.OpenAI:
    try:
        # With a transport of its own, the client takes no proxy from the environment.
        http = openai.DefaultHttpx2Client(transport=httpx2.HTTPTransport() if keys.is_loopback(url) else None)
    except (ImportError, ValueError, httpx2.InvalidURL) as error:
        raise ServerError(
            "The proxy in ALL_PROXY, HTTPS_PROXY or HTTP_PROXY cannot be used; name an http:// proxy there,"
            " or install the package socksio for a socks5:// one."
        ) from error
    sdk = openai.OpenAI(base_url=url, api_key=key or "none", max_retries=0, http_client=http)
    if not f".{urlsplit(url).hostname}".endswith(".api.openai.com"):
        sdk.organization = sdk.project = None
    return sdk
