"""The scripted model of llm_cost.py: a loopback chat server that tells both programs the same facts."""

from __future__ import annotations

import json
import re
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple
from zlib import crc32

from relkg.domain.text import DocumentText
from relkg.domain.vague import why_no_concept

CHARACTERS_A_FACT = 3000 / 8
_WORD = re.compile(r"\b[^\W\d_]{3,}\b")

Request = dict[str, Any]


class Fact(NamedTuple):
    subject: str
    object: str
    wording: str
    quote: str


class Answer(NamedTuple):
    kind: str
    content: str
    facts: int = 0


Script = Callable[[Request, Sequence[Fact]], Answer]


@dataclass
class Traffic:
    calls: Counter[str] = field(default_factory=Counter)
    sent: Counter[str] = field(default_factory=Counter)
    """Characters of message contents and JSON schemas. Like the calls, by kind of call."""
    received: int = 0
    facts: int = 0
    peak: int = 0
    """The most calls that were open at once."""


def choose_facts(documents: Sequence[DocumentText]) -> list[Fact]:
    """One fact from each of some sentences, chosen by a hash so that they are spread evenly."""
    sentences = [each.text[s.start : s.end] for each in documents for s in each.sentences if s.kind != "heading"]
    candidates = [fact for sentence in sentences if (fact := _fact(sentence))]
    candidates.sort(key=lambda fact: crc32(fact.quote.encode()))
    wanted = round(sum(len(each.text) for each in documents) / CHARACTERS_A_FACT)
    return list(dict.fromkeys(candidates[:wanted]))


def _fact(sentence: str) -> Fact | None:
    """The two words that look most like names: those with a capital, then the longest."""
    if not 40 <= len(sentence) <= 400:
        return None
    words = {word[0].lower(): word for word in _WORD.finditer(sentence) if word.start() and not why_no_concept(word[0])}
    if len(words) < 2:
        return None
    best = sorted(words.values(), key=lambda word: (word[0].islower(), -len(word[0])))[:2]
    first, second = sorted(best, key=lambda word: word.start())
    wording = " ".join(sentence[first.end() : second.start()].split()[:3])
    return Fact(first[0], second[0], wording or "needs", sentence)


def _stated(request: Request, facts: Sequence[Fact]) -> tuple[list[Fact], dict[str, str]]:
    """The facts in the last message, and their names, each with a sentence about it."""
    found = [fact for fact in facts if fact.quote in request["messages"][-1]["content"]]
    return found, {name: fact.quote for fact in found for name in (fact.subject, fact.object)}


def answer_relkg(request: Request, facts: Sequence[Fact]) -> Answer:
    if request["response_format"]["json_schema"]["name"] == "reflexion":
        return Answer("second look", '{"findings":[],"missed":[]}')
    lines = re.findall(r"^\[(\d+)] (.*)", request["messages"][-1]["content"], re.MULTILINE)
    found = [(int(number), fact) for number, line in lines for fact in facts if line.endswith(fact.quote)]
    relations = [
        {
            "sentences": [number],
            "subject": fact.subject,
            "subject_type": "Concept",
            "type": "REQUIRES",
            "object": fact.object,
            "object_type": "Concept",
            "wording": fact.wording,
            "grade": 3,
            "flags": [],
            "details": [],
        }
        for number, fact in found
    ]
    reply = {"relations": relations}
    return Answer("extraction", json.dumps(reply, ensure_ascii=False, separators=(",", ":")), len(found))


def answer_lightrag(request: Request, facts: Sequence[Fact]) -> Answer:
    end, messages = "<|COMPLETE|>", request["messages"]
    if any(message["role"] == "assistant" for message in messages):
        return Answer("second look", end)
    if "Description List:" in messages[-1]["content"]:
        return Answer("summary", messages[-1]["content"].rpartition("Description List:")[2][:600])
    found, names = _stated(request, facts)
    rows: list[tuple[str, ...]] = [("entity", name, "concept", about) for name, about in names.items()]
    rows += [("relation", fact.subject, fact.object, "dependency", fact.quote) for fact in found]
    return Answer("extraction", "\n".join([*("<|#|>".join(row) for row in rows), end]), len(found))


@contextmanager
def serve(script: Script, facts: Sequence[Fact], delay: float) -> Iterator[tuple[str, Traffic]]:
    """The base URL of a server that takes `delay` seconds over every call, and its running totals."""
    traffic, lock, open_calls = Traffic(), threading.Lock(), 0

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_POST(self) -> None:
            nonlocal open_calls
            due = time.monotonic() + delay
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            answer, sent = script(request, facts), _characters(request)
            with lock:
                open_calls += 1
                traffic.peak = max(traffic.peak, open_calls)
                traffic.calls[answer.kind] += 1
                traffic.sent[answer.kind] += sent
                traffic.received += len(answer.content)
                traffic.facts += answer.facts
            time.sleep(max(0, due - time.monotonic()))
            with lock:
                open_calls -= 1
            body = json.dumps(_completion(answer.content, sent)).encode()
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: Any) -> None:
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 256

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1", traffic
        finally:
            server.shutdown()


def _characters(request: Request) -> int:
    schema = (request.get("response_format") or {}).get("json_schema", {}).get("schema")
    written = json.dumps(schema, ensure_ascii=False, separators=(",", ":")) if schema else ""
    return len(written) + sum(len(message["content"]) for message in request["messages"])


def _completion(content: str, sent: int) -> dict[str, Any]:
    read, written = sent // 4, len(content) // 4
    return {
        "id": "scripted",
        "object": "chat.completion",
        "created": 0,
        "model": "scripted",
        "choices": [{"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": content}}],
        "usage": {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written},
    }
