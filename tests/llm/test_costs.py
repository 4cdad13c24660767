"""The cache, the estimate, the cap, and reading again."""

import os

from sqlalchemy import select

from relkg.engines.llm import prompts
from relkg.store import tables
from relkg.workspace import configuring
from relkg.workspace.documents import costs, library
from tests.llm.scripted import finding
from tests.llm.steps import TEXT, again, chapters, estimate, options, queue, read, stored, tasks
from tests.support import decide, derived_rows, maturities, rebuilt_rows, work


def test_a_rerun_is_free_and_an_edit_pays_for_its_passage(store, server):
    text = chapters(4)
    assert estimate(store, text).usage.calls == 8 and not server.requests
    assert read(store, text).calls == len(server.take()) == 8
    assert estimate(store, reread=True).usage.calls == 0
    assert (again(store, everything=True).assertions, server.take()) == (4, [])
    edited = text.replace("Zeta2 requires", "Zeta2 uses")
    assert estimate(store, edited).usage.calls == 2
    assert read(store, edited).assertions == 4
    assert ["Zeta2 uses" in request.text for request in server.take()] == [True, True]


def test_the_estimate_counts_reflexion_that_is_still_to_be_paid(store, server):
    read(store, reflexion=False)
    server.take()
    assert estimate(store, reread=True).usage.calls == 1
    again(store, everything=True)
    assert tasks(server) == ["reflexion"]


def test_another_model_or_prompt_finds_nothing_cached(store, server, monkeypatch):
    read(store)
    again(store, everything=True, model="another")
    assert [request.body["model"] for request in server.take()] == ["scripted"] * 2 + ["another"] * 2
    before, template = stored(store)[0], prompts._template
    monkeypatch.setattr(prompts, "_template", lambda name: f"{template(name)} Be brief.")
    again(store, everything=True, model="another")
    assert len(server.take()) == 2
    assert stored(store)[0].prompt_version != before.prompt_version


def test_replies_are_erased_with_their_document(store, server):
    server.script = finding(("Zeta", "connectable"))
    read(store)
    library.remove(store, "a.md")
    with store.read() as tx:
        assert not tx.db.execute(select(tables.replies)).all() and not tx.db.execute(select(tables.proposals)).all()
    assert (read(store).calls, library.totals(store).calls) == (2, 4)  # What was spent stays spent.


def test_use_is_shown_in_money_where_there_are_prices(store):
    used = costs.used_by([read(store)])
    assert costs.in_words(used, store.config()) == "2 calls and 240 tokens"
    priced = configuring.change(store, input_price=1000, output_price=5000, currency="EUR")
    assert costs.in_words(used, priced) == "2 calls and 240 tokens, costing 0.40 EUR"


def test_the_cap_pauses_and_a_retry_pays_for_nothing_twice(store, server):
    paused = read(store, chapters(4), token_cap=300, concurrency=1)
    assert (paused.status, paused.passages_done, paused.calls) == ("partial", 1, 3)
    assert "cap of 300 tokens" in paused.error
    assert estimate(store).usage.calls == 5
    done = again(store)
    assert (done.status, done.assertions, len(server.requests)) == ("done", 4, 8)


def test_the_cap_is_for_the_whole_run(store, server):
    chosen = options(store, token_cap=200)
    for name in ("a.md", "b.md"):
        library.add(store, name, f"{TEXT} See {name}".encode(), chosen)
    work(store)
    assert sorted(each.status for each in library.listed(store)) == ["done", "partial"]
    assert len(server.requests) == 2


def test_another_engine_replaces_the_assertions_and_keeps_the_decisions(store, server):
    server.script = finding(("Vega", "connectable"))
    read(store, f"{TEXT} Cygnus replaces Aquila.")
    decide(store, "Zeta REQUIRES Alpha", "accept")
    decide(store, "Orion USES Vega", "reject")
    decided = maturities(store)
    for engine, more in (("embedded", {"Cygnus REPLACES Aquila": "CANDIDATE"}), ("llm", {})):
        os.environ["RELKG_ENGINE"] = engine
        again(store, everything=True)
        assert {row.engine for row in stored(store)} == {engine}
        assert maturities(store) == decided | more
        assert engine == "llm" or not queue(store)
        assert derived_rows(store) == rebuilt_rows(store)
