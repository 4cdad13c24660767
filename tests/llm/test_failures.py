"""Each kind of failure, from a stand-in that answers as the provider does."""

import json
import os
import threading

import pytest

from relkg.domain.config import EngineOptions
from relkg.engines.llm import connection, endpoint, failures
from relkg.engines.llm import server as shared
from relkg.errors import RelkgError
from tests.llm.scripted import HANG_UP, Raw, ScriptedServer, completion, error, faithful
from tests.llm.steps import BOTH, TEXT, again, chapters, options, read
from tests.support import graph

QUOTA = "You exceeded your current quota, please check your plan and billing details."
MODERATED = error(403, 'The model requires moderation. Your input was flagged for "violence".', 403)
WRONG_JSON = error(400, "Failed to generate JSON.", "json_validate_failed", failed_generation="billing service: 401")
Failure = failures.Failure


def in_a_list(status, message):
    return Raw(status, json.dumps([{"error": {"code": status, "message": message, "status": "ANY"}}]))


def failing(*replies, about="Zeta"):
    """A script that first gives these replies to the passage with that word."""
    left = list(replies)
    return lambda request: left.pop(0) if left and about in request.text else faithful(request)


ROWS = [
    (WRONG_JSON, Failure.BAD_OUTPUT),
    (MODERATED, Failure.MODERATED),
    (error(401, "No."), Failure.BAD_KEY),
    (in_a_list(400, "API key not valid. Please pass a valid API key."), Failure.BAD_KEY),
    (Raw(413, "<html>nginx</html>"), Failure.TOO_LARGE),
    (error(429, "Request too large for m: Limit 3000, Requested 5000.", "rate_limit_exceeded"), Failure.TOO_LARGE),
    (error(402, "Pay."), Failure.NO_QUOTA),
    (error(429, QUOTA, "insufficient_quota"), Failure.NO_QUOTA),
    (in_a_list(429, f"{QUOTA} Please retry in 1.2s."), Failure.BUSY),
    (error(429, QUOTA), Failure.NO_QUOTA),
    (Raw(429, ""), Failure.BUSY),
    (Raw(403, "<html>Blocked</html>"), Failure.FORBIDDEN),
    (error(400, "the request exceeds the available context size", 400), Failure.TOO_LARGE),
    (error(400, "`max_tokens` must be less than or equal to `2048`"), Failure.TOO_LARGE),
    (Raw(404, "404 page not found"), Failure.NO_MODEL),
    (error(400, "m is not a valid model ID", 400), Failure.NO_MODEL),
    (error(400, "Unsupported value.", param="temperature"), Failure.REFUSED_TEMPERATURE),
    (Raw(422, '{"detail": "Extra input: max_tokens"}'), Failure.REFUSED_BUDGET),
    (Raw(400, '{"object": "error", "message": "The JSON schema has unsupported features."}'), Failure.REFUSED_FORMAT),
    (Raw(500, '{"error": "failed to parse grammar"}'), Failure.REFUSED_FORMAT),
    (error(503, "Loading model"), Failure.AWAY),
    (error(500, "Oops."), Failure.BROKEN),
    (in_a_list(400, "Request contains an invalid argument."), Failure.UNEXPLAINED),
    (error(409, "No."), Failure.REFUSED),
]


@pytest.mark.parametrize(("row", "reply", "meaning"), [(row, *each) for row, each in enumerate(ROWS)])
def test_each_row_of_the_table_is_reached(server, monkeypatch, row, reply, meaning):
    assert len(ROWS) == len(failures._TABLE)
    server.script = lambda request: reply
    with pytest.raises(RelkgError) as raised:
        connection.test_connection(EngineOptions(base_url=server.url, model="m"))
    assert "{" not in str(raised.value)
    monkeypatch.setattr(failures, "_TABLE", [(*each[:2], (at, each[2])) for at, each in enumerate(failures._TABLE)])
    assert failures.Complaint.from_body(reply.status, reply.body).failure == (row, meaning)


def test_a_server_with_one_slot_gets_fewer_calls_at_once(store, server, monkeypatch):
    """The stand-in keeps the first eight calls waiting until all have timed out."""
    crowd, real, crowds = threading.Barrier(8, timeout=60), endpoint.Endpoint.complete, []

    def with_a_short_first_wait(self, model, question, parameters, timeout):
        crowds.append(len(next(iter(shared._servers.values())).pace._turns))
        if is_first := len(crowds) <= 8:
            crowd.wait()
        return real(self, "queued" if is_first else model, question, parameters, 0.05 if is_first else timeout)

    monkeypatch.setattr(endpoint.Endpoint, "complete", with_a_short_first_wait)
    server.script = lambda r: server.closing.wait() and "" if r.body["model"] == "queued" else faithful(r)
    done = read(store, chapters(8), reflexion=False)
    assert (done.status, done.assertions) == ("done", 8)
    assert crowds[8] <= 4


def test_a_server_that_never_answers_stops_the_run(store, server):
    server.script = lambda request: server.closing.wait() and ""
    assert "did not answer within" in read(store, chapters(6), timeout=0.02, concurrency=1).error
    assert len(server.requests) <= 3


@pytest.mark.parametrize(
    "refusal",
    [
        lambda n: error(
            413, f"Request too large on tokens per minute (TPM): Limit 4096, Requested {n}", "rate_limit_exceeded"
        ),
        lambda n: error(400, f"This model's maximum context length is 4096 tokens. However, you requested {n} tokens."),
        lambda n: error(400, "'max_tokens' or 'max_completion_tokens' is too large."),
        lambda n: error(402, "This request requires more credits, or fewer max_tokens."),
    ],
)
def test_the_budget_shrinks_before_the_text_does(store, server, refusal):
    server.script = lambda r: refusal(r.tokens + r.budget) if r.tokens + r.budget > 4096 else faithful(r)
    done = read(store, chapters(3), concurrency=1)
    assert (done.status, done.assertions, done.calls) == ("done", 3, 6)
    assert len(server.requests) <= 8 and all(request.budget for request in server.requests)


def test_the_budget_is_sized_from_the_passage(store, server):
    read(store, reflexion=False)
    read(store, chapters(1), "b.md", reflexion=False)
    short, long = server.requests
    assert short.budget < long.budget < 8000 - long.tokens


def test_a_model_that_thinks_is_given_room_for_it(store, server):
    def script(request):
        spent = {"prompt_tokens": request.tokens, "completion_tokens": request.budget}
        return completion("", "length", spent) if request.budget < 8000 else faithful(request)

    server.script = script
    assert (read(store).assertions, len(server.requests)) == (2, 3)


def test_output_that_the_server_found_invalid_is_asked_for_again_in_the_same_way(store, server):
    server.script = failing(WRONG_JSON, WRONG_JSON)
    assert read(store).status == "done"
    assert server.requests[0].body == server.requests[2].body


@pytest.mark.parametrize(
    ("reply", "seconds"),
    [
        (in_a_list(429, f"{QUOTA}\nPlease retry in 1.2s."), 1.2),
        (error(429, "Rate limit reached. Please try again in 1m2.5s. See /billing", "rate_limit_exceeded"), 62.5),
        (error(429, "Slow down.", retry_after="7"), 7),
        (error(200, "Slow down.", 429), 0.5),
        (error(200, "Provider returned error", 502), 0.5),
        (Raw(200, json.dumps({"choices": [{"error": {"code": 502, "message": "Gone."}, "message": {}}]})), 0.5),
    ],
)
def test_a_passing_limit_is_waited_for(store, server, pauses, reply, seconds):
    server.script = failing(reply)
    assert (read(store).status, pauses) == ("done", [seconds])


@pytest.mark.parametrize(
    ("reply", "advice"),
    [
        (in_a_list(400, "API key not valid. Please pass a valid API key."), "refused the key"),
        (error(200, "No auth credentials found", 401), "refused the key"),
        (error(200, "Add credits.", 402), "out of quota"),
        (error(429, "Rate limit reached on tokens per day. Please try again in 2h30m."), "retry in 150 min"),
    ],
)
def test_what_only_the_user_can_mend_stops_at_the_first_call(store, server, reply, advice):
    os.environ["OPENAI_API_KEY"] = "made-up"
    server.script = lambda request: reply
    assert advice in read(store, chapters(3), concurrency=1).error
    assert len(server.requests) == 1


def test_a_bare_refusal_of_the_schema_leads_to_a_plainer_one(store, server):
    refusal = in_a_list(400, "Request contains an invalid argument.")
    server.script = lambda request: refusal if "maxItems" in str(request.body) else faithful(request)
    assert read(store).status == "done"
    assert [request.body["response_format"]["type"] for request in server.requests] == ["json_schema"] * 3


@pytest.mark.parametrize("about", ["Zeta0", "Zeta1"])
@pytest.mark.parametrize(
    "reply", [MODERATED, WRONG_JSON, error(400, "Invalid argument."), error(400, "", "content_filter")]
)
def test_one_refused_passage_fails_alone_and_changes_nothing_for_the_others(store, server, reply, about):
    server.script = lambda request: reply if about in request.text else faithful(request)
    partial = read(store, chapters(3), concurrency=1)
    assert (partial.status, partial.assertions) == ("partial", 2)
    assert "maxItems" in str(server.requests[-1].body)


@pytest.mark.parametrize("away", [HANG_UP, error(503, "Restarting.")])
def test_a_server_that_has_answered_is_waited_for_and_one_that_has_not_is_not(store, server, pauses, away):
    server.script = lambda request: away
    assert read(store).status == "failed" and sum(pauses) < 5
    server.script = failing(*[away] * 12, about="Zeta1")
    assert read(store, chapters(2), "b.md", concurrency=1).status == "done"
    assert sum(pauses) > 180


def test_a_person_is_not_kept_waiting_for_a_server_that_has_gone(store, server, pauses):
    read(store)
    server.script = lambda request: HANG_UP
    with pytest.raises(RelkgError, match="cannot be reached"):
        connection.test_connection(options(store))
    assert sum(pauses) < 5


def cutting_at(context):
    return lambda r: completion(faithful(r), usage={"prompt_tokens": min(r.tokens, context), "completion_tokens": 9})


def test_a_passage_that_the_server_cut_is_split(store, server):
    server.script = cutting_at(2048)
    done = read(store, chapters(1) + "The sea was grey and the wind had dropped. " * 45, reflexion=False)
    assert (done.status, done.passages) == ("done", 1)
    assert len(server.requests) >= 3


def test_a_prompt_that_is_always_cut_fails_with_the_remedy_and_is_not_cached(store, server):
    server.script = cutting_at(512)
    assert "OLLAMA_CONTEXT_LENGTH" in read(store).error and not graph(store)
    server.script = cutting_at(8192)
    server.take()
    assert again(store).status == "done" and server.requests[0].text == TEXT
    assert set(graph(store)) == BOTH


def test_thinking_that_is_billed_only_in_the_total_counts_against_the_cap(store, server):
    usage = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 5000}
    server.script = lambda request: completion(faithful(request), usage=usage)
    paused = read(store, token_cap=1000)
    assert (paused.completion_tokens, len(server.requests)) == (4900, 1) and "cap" in paused.error


@pytest.mark.parametrize("scheme", ["http", "socks4"])
def test_nothing_for_this_machine_goes_to_a_proxy(store, monkeypatch, scheme):
    with ScriptedServer() as proxy:
        for name in ("http_proxy", "all_proxy", "HTTP_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, f"{scheme}://127.0.0.1:{proxy.server_port}")
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        endpoint._sdk.cache_clear()
        assert (read(store).status, proxy.requests) == ("done", [])


def test_a_proxy_that_cannot_be_used_gets_one_sentence(store, server, monkeypatch):
    monkeypatch.setattr(endpoint.keys, "is_loopback", lambda url: False)
    monkeypatch.setenv("all_proxy", f"socks4://127.0.0.1:{server.server_port}")
    endpoint._sdk.cache_clear()
    assert "The proxy in ALL_PROXY" in read(store).error


def test_openais_organisation_goes_only_to_openai(store, server, monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "org-private")
    monkeypatch.setenv("OPENAI_PROJECT_ID", "proj-private")
    endpoint._sdk.cache_clear()
    assert read(store).status == "done" and "private" not in str([request.headers for request in server.requests])
    assert endpoint._sdk(endpoint.keys.OPENAI, "made-up").organization == "org-private"  # Built, and never called.


def test_the_servers_models_are_listed(server):
    assert connection.list_models(server.url) == ["another", "scripted"]
    for reply, advice in ((error(401, "No."), "wants a key"), (Raw(200, "<html>"), "/v1"), (Raw(404, ""), "type the")):
        server.models = reply
        with pytest.raises(RelkgError, match=advice):
            connection.list_models(server.url)
