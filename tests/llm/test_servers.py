"""Servers that refuse, fail or hang."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from relkg.engines.llm.server import Pace
from relkg.workspace import configuring
from relkg.workspace.documents import extraction, library, pipeline
from tests.llm.scripted import error, faithful
from tests.llm.steps import TEXT, again, chapters, options, read, tasks
from tests.support import document, graph, job_of

BACK_OFF = Pace.back_off


@pytest.mark.parametrize(
    ("refused", "message", "instead"),
    [
        ("temperature", "Unsupported value: 'temperature'.", "max_tokens"),
        ("max_tokens", "'max_tokens' is not supported; use 'max_completion_tokens'.", "max_completion_tokens"),
        ("max_tokens", "max_tokens is too large.", "temperature"),
        ("max_tokens", "The maximum context length is 4096 (900 in the messages, 8000 in the completion).", "model"),
        ("json_schema", "This response_format type is unavailable.", "json_object"),
        ("response_format", "Unknown field: response_format.", "temperature"),
    ],
)
def test_a_refused_parameter_is_dropped_and_remembered(store, server, refused, message, instead):
    def parameters(request):
        return {*request.body, request.body.get("response_format", {}).get("type")}

    server.script = lambda request: error(400, message) if refused in parameters(request) else faithful(request)
    assert read(store).assertions == 2
    server.take()
    read(store, "Lyra uses Draco.", "b.md")
    assert [{refused, instead} & parameters(request) for request in server.take()] == [{instead}] * 2


def test_the_schema_is_strict(store, server):
    def check(shape):
        if shape["type"] == "object":
            assert shape["required"] == list(shape["properties"]) and shape["additionalProperties"] is False
        for part in [shape["items"]] if shape["type"] == "array" else shape.get("properties", {}).values():
            check(part)

    read(store)
    for request in server.requests:
        assert request.body["response_format"]["json_schema"]["strict"]
        check(request.body["response_format"]["json_schema"]["schema"])


@pytest.mark.parametrize("status", [429, 500, 503])
def test_a_passing_fault_loses_nothing(store, server, status):
    faults = [error(status, "Busy.")] * 3
    server.script = lambda request: faults.pop() if faults and "Zeta8" in request.text else faithful(request)
    done = read(store, chapters(10))
    assert (done.status, done.assertions, done.calls, len(server.requests)) == ("done", 10, 20, 23)


def test_a_back_off_holds_back_other_documents(store, server, monkeypatch):
    waits = []

    class WaitedError(Exception):
        pass

    def wait(self, limit):
        if entered := enter(self, limit):
            return entered
        waits.append(len(server.requests))
        raise WaitedError

    enter = Pace._enter
    monkeypatch.setattr(Pace, "_enter", wait)
    monkeypatch.setattr(Pace, "back_off", BACK_OFF)
    server.script = lambda request: error(429, "Slow down.", retry_after="100")
    for text in (TEXT, "Lyra uses Draco."):
        with pytest.raises(WaitedError):
            pipeline.extract(text, store.config(), options(store))
    assert waits == [1, 1]


@pytest.mark.parametrize("status", [429, 502])
def test_a_lasting_fault_makes_it_partial_and_a_retry_redoes_only_that(store, server, status):
    server.script = lambda request: error(status, "Busy.") if "Zeta8" in request.text else faithful(request)
    partial = read(store, chapters(10))
    assert (partial.status, partial.assertions) == ("partial", 9)
    assert "1 of 10" in partial.error and str(status) in partial.error
    server.script = faithful
    server.take()
    assert (again(store).status, len(graph(store))) == ("done", 10)
    assert ["Zeta8" in request.text for request in server.take()] == [True, True]


@pytest.mark.parametrize(
    ("reply", "advice"),
    [
        (error(401, "No."), "OPENAI_API_KEY"),
        (error(404, "The model does not exist.", "model_not_found"), "no model 'scripted'"),
        (error(429, "You exceeded your current quota.", "insufficient_quota"), "out of quota"),
    ],
)
def test_a_fault_that_only_the_user_can_mend_stops_the_whole_run(store, server, reply, advice):
    server.script = lambda request: reply if "Zeta1" in request.text else faithful(request)
    chosen = options(store, concurrency=1)
    for name, text in (("a.md", chapters(4)), ("b.md", TEXT.replace("Zeta", "Zeta1"))):
        library.add(store, name, text.encode(), chosen)
    for job in [job_of(store, name) for name in ("a.md", "b.md")]:
        extraction.read(*job)
        extraction.extract(*job)
    assert sum("Zeta1" in request.text for request in server.take()) == 1
    assert all(advice in each.error for each in library.listed(store))
    server.script = faithful
    kept = document(store, "a.md").passages_done
    assert again(store).status == "done"
    assert len(tasks(server)) == 2 * (4 - kept)


def test_a_server_that_has_gone_is_named(store, server):
    server.shutdown()
    server.server_close()
    assert f"{server.url} cannot be reached" in read(store).error


def test_a_hang_times_out_and_the_others_finish(store, server):
    server.script = lambda request: server.closing.wait() and "" if "Lyra" in request.text else faithful(request)
    library.add(store, "hangs.md", b"Lyra uses Draco.", options(store, timeout=0.2))
    assert read(store).status == "done"
    assert "did not answer within 0.2 seconds" in document(store, "hangs.md").error


def test_documents_share_one_limit(store, server):
    full = threading.Barrier(3, timeout=60)

    def script(request):
        full.wait()
        server.closing.wait(0.05)  # Gives a fourth call the chance to come.
        return faithful(request)

    server.script = script
    config, chosen = store.config(), options(store, concurrency=3, reflexion=False)
    with ThreadPoolExecutor(3) as pool:
        found = list(pool.map(lambda _: pipeline.extract(chapters(3), config, chosen), range(3)))
    assert (server.most_at_once, list(map(len, found))) == (3, [3, 3, 3])


def test_the_connection_test_names_the_mode(store):
    assert configuring.test_connection(options(store)) == "scripted answers, with a strict schema."
