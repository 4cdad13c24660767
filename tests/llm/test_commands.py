import os

import pytest

from relkg.workspace.documents import library
from tests.llm.scripted import error, faithful, finding
from tests.llm.steps import BOTH, TEXT, read
from tests.support import graph, run, write_lines


def test_extract_prints_in_order_without_what_reflexion_would_remove(server, tmp_path):
    del os.environ["RELKG_ENGINE"]
    checking = finding(("Orion USES Vega", "nonexistent_relationship"))
    server.script = lambda request: "" if "Lyra" in request.text else checking(request)
    file = write_lines(tmp_path / "in.jsonl", [{"id": 1, "text": TEXT}, {"id": 2, "text": "Lyra uses Draco."}])
    result = run("extract", file, "--engine", "llm")
    good, bad = result.records
    assert [(each["subject"], each["object"]) for each in good["relations"]] == [("Zeta", "Alpha")]
    assert "empty" in bad["error"] and result.code == 1 and "3 calls" in result.err


def test_extract_stops_at_a_refused_key(server, tmp_path):
    server.script = lambda request: error(401, "No.")
    file = write_lines(tmp_path / "in.jsonl", [{"id": n, "text": TEXT} for n in range(20)])
    result = run("extract", file, "--concurrency", 1)
    assert (result.code, result.out, len(server.requests)) == (1, "", 1) and "wants a key" in result.err


def test_an_estimate_reads_and_sends_nothing(store, server, tmp_path):
    (tmp_path / "a.txt").write_text(TEXT)
    assert "1 passage to read with scripted: about 2 calls" in run("ingest", tmp_path, "--estimate").out
    assert (server.requests, library.listed(store)) == ([], [])


def test_a_real_worker_retries_what_failed(store, server):
    server.script = lambda request: ""
    assert read(store).status == "failed"
    server.script = faithful
    assert run("retry").code == 0
    assert set(graph(store)) == BOTH and "3 calls and 360 tokens" in run("documents").out


def test_proposals_are_listed_decided_and_undone(store, server):
    server.script = finding(("Zeta REQUIRES Alpha", "wrong_direction"), ("Vega", "self_explanatory"))
    read(store)
    listed = run("queue", "proposals").out
    for part in ("Zeta requires Alpha → Alpha requires Zeta", "Because of wrong_direction.", "Moves this quote"):
        assert part in listed
    ids = [each["id"] for each in run("queue", "proposals", "--json").records]
    assert "accept or dismiss" in run("decide", ids[0], "reject").err
    assert run("decide", ",".join(ids), "accept").code == 0
    assert set(graph(store)) == {"Alpha REQUIRES Zeta"}
    assert run("undo").code == run("decide", ids[0], "dismiss").code == 0
    assert [each["id"] for each in run("queue", "proposals", "--json").records] == ids[1:]


def test_settings_are_changed_and_printed(store, tmp_path):
    (tmp_path / "types.toml").write_text('[concepts]\nGrant = "Money for a purpose."')
    (tmp_path / "terms.csv").write_text("name,aliases,type\nHorizon,H2020,grant\n")
    files = "--types", tmp_path / "types.toml", "--glossary", tmp_path / "terms.csv"
    assert run("settings", "min_sources=3", "reflexion=off", "auto_accept=remove_fact", *files).code == 0
    (now,) = run("settings", "--json").records
    assert (now["min_sources"], now["reflexion"], now["auto_accept"]) == (3, False, ["remove_fact"])
    assert "min_sources=3" in run("settings").out and store.config().glossary[0].type == "Grant"


@pytest.mark.parametrize(
    "wrong", ["colour=red", "concurrency=0", "min_confidence=2", "input_price=inf", "base_url=nowhere", "auto_accept=x"]
)
def test_a_wrong_setting_gets_one_sentence_and_changes_nothing(store, wrong):
    before, result = store.config(), run("settings", "min_sources=3", wrong)
    assert (result.code, len(result.err.splitlines()), store.config()) == (1, 1, before)
