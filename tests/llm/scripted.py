"""An OpenAI-compatible server on loopback. Its script is a function from a `Request` to a reply.

A reply is a dictionary or a list (sent as the model's JSON), a string (the model's words) or a `Raw` response.
"""

import json
import re
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

NOTHING_WRONG = {"findings": [], "missed": []}
VERBS = {"requires": "REQUIRES", "uses": "USES", "is associated with": "ASSOCIATED_WITH"}


@dataclass
class Request:
    body: dict
    headers: dict

    @property
    def instructions(self):
        return self.body["messages"][0]["content"]

    @property
    def material(self):
        return self.body["messages"][-1]["content"]

    def section(self, name):
        found = re.search(rf"(?:^|\n\n){name}:\n(.*?)(?=\n\n[A-Z]+:\n|\Z)", self.material, re.DOTALL)
        return found[1] if found else ""

    @property
    def sentences(self):
        """The sentences that were sent, by number."""
        return {int(number): text for number, text in re.findall(r"^\[(\d+)] (.*)", self.section("TEXT"), re.MULTILINE)}

    @property
    def text(self):
        return " ".join(self.sentences.values())

    @property
    def task(self):
        """extraction, reflexion, or test (of the connection)."""
        return "reflexion" if self.section("FACTS") else "extraction" if self.section("TEXT") else "test"

    @property
    def concepts(self):
        """The ids of the concepts that were sent, by name."""
        return dict(re.findall(r"(?:] |\|)([^|\n]*) \((c\d+) \w+\)", self.section("FACTS")))

    @property
    def facts(self):
        """The ids of the facts that were sent, by "subject TYPE object"."""
        lines = re.findall(r"^(f\d+) \[\d+] (.*)", re.sub(r" \(c\d+ \w+\)", "", self.section("FACTS")), re.MULTILINE)
        return {" ".join(parts.split("|")[:3]): id for id, parts in lines}

    @property
    def schema(self):
        return self.body["response_format"]["json_schema"]["schema"]

    @property
    def budget(self):
        return self.body.get("max_tokens") or self.body.get("max_completion_tokens") or 0

    @property
    def tokens(self):
        return len(self.instructions + self.material) // 4


@dataclass
class Raw:
    status: int
    body: str
    headers: dict = field(default_factory=dict)


HANG_UP = Raw(0, "")
"""Closes the connection with no response."""


def completion(content, finish_reason="stop", usage=None, **message):
    """Unless told otherwise, it reports 100 tokens in and 20 out."""
    words = content if content is None or isinstance(content, str) else json.dumps(content, ensure_ascii=False)
    choice = {"index": 0, "finish_reason": finish_reason, "message": {"role": "assistant", "content": words, **message}}
    return Raw(
        200, json.dumps({"choices": [choice], "usage": usage or {"prompt_tokens": 100, "completion_tokens": 20}})
    )


def error(status, message, code=None, retry_after=None, **more):
    body = json.dumps({"error": {"message": message, "code": code, **more}})
    return Raw(status, body, {"Retry-After": retry_after} if retry_after else {})


def relation(number, subject, relation_type, target, wording="needs", **more):
    ends = {"subject": subject, "subject_type": "Product", "object": target, "object_type": "Product"}
    return {"sentences": [number], **ends, "type": relation_type, "wording": wording, "grade": 3, **more}


def extracting(*relations):
    """A script that gives these relations, and finds no fault with them."""
    return lambda request: {"relations": list(relations)} if request.task == "extraction" else NOTHING_WRONG


def faithful(request):
    """Reads sentences such as "Zeta requires Alpha …", and finds no fault with them."""
    if request.task in ("reflexion", "test"):
        return NOTHING_WRONG if request.task == "reflexion" else {"items": []}
    pattern = re.compile(rf"([A-Z]\w+) ({'|'.join(VERBS)}) ([A-Z]\w+)")
    found = ((number, said) for number, text in request.sentences.items() for said in pattern.finditer(text))
    return {"relations": [relation(number, said[1], VERBS[said[2]], said[3], said[2]) for number, said in found]}


def finding(*findings):
    """`faithful`, but with these (concept or fact, finding, optional new type) wherever they are sent."""

    def script(request):
        if request.task != "reflexion":
            return faithful(request)
        ids = request.concepts | request.facts
        found = [
            {"id": ids[about], "finding": code, "new_type": next(iter(new), None), "reason": f"Because of {code}."}
            for about, code, *new in findings
            if about in ids
        ]
        return {"findings": found, "missed": []}

    return script


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reply = self.server.answer(Request(body, {name.lower(): value for name, value in self.headers.items()}))
        if reply is HANG_UP:
            self.close_connection = True
        else:
            self._send(reply)

    def do_GET(self):
        self._send(self.server.models)

    def _send(self, reply):
        data = reply.body.encode()
        with suppress(OSError):  # The client may have stopped waiting.
            self.send_response(reply.status)
            for name, value in {
                "Content-Type": "application/json",
                "Content-Length": len(data),
                **reply.headers,
            }.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *_):
        pass


class ScriptedServer(ThreadingHTTPServer):
    """A context manager. `script` can be replaced at any time; one that hangs should wait for `closing`."""

    request_queue_size = 64

    def __init__(self, script=faithful):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.requests, self.closing = script, [], threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.models = Raw(200, json.dumps({"data": [{"id": "scripted"}, {"id": "another"}]}))
        self.most_at_once, self._running, self._lock = 0, 0, threading.Lock()

    def answer(self, request):
        with self._lock:
            self.requests.append(request)
            self._running += 1
            self.most_at_once = max(self.most_at_once, self._running)
        try:
            reply = self.script(request)
            return reply if isinstance(reply, Raw) else completion(reply)
        finally:
            with self._lock:
                self._running -= 1

    def take(self):
        """The requests since the last time that they were taken."""
        taken, self.requests = self.requests, []
        return taken

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()
