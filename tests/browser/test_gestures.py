"""One gesture is one verdict, on the item shown, and its fate is visible."""

import pytest
from playwright.sync_api import expect

from relkg.workspace.review import history
from tests.browser.servers import free_port, is_listening
from tests.browser.steps import click_row, open_queue, press, saved, sentence
from tests.jobs.rig import Process
from tests.support import BEN, decide, graph, load, maturities, record, wait_for


@pytest.fixture
def units(store):
    load(store, *(record("a", f"Unit {n}", object=f"Valve {n}", likelihood=1 - n / 20) for n in range(1, 6)))


def decided(store):
    return {name: each.maturity for name, each in graph(store).items() if each.decided_by}


def test_a_double_click_is_one_verdict_and_one_undo(page, store, units):
    page.goto("/review")
    for left in (2, 3):
        page.get_by_role("button", name="Accept").dblclick(delay=60)
        saved(page)
        expect(sentence(page)).to_have_text(f"Unit {left} requires Valve {left}")
    assert set(decided(store)) == {"Unit 1 REQUIRES Valve 1", "Unit 2 REQUIRES Valve 2"}
    page.get_by_text("Table", exact=True).click()
    page.get_by_role("button", name="Undo my last").dblclick(delay=60)
    expect(page.get_by_role("button", name="Redo")).to_be_visible()
    assert set(decided(store)) == {"Unit 1 REQUIRES Valve 1"}


def test_back_takes_the_place_of_a_retype_and_an_undo_after_a_reload_is_named_and_redone(page, store, units):
    page.goto("/review")
    expect(sentence(page)).to_have_text("Unit 1 requires Valve 1")
    press(page, "t")
    page.get_by_role("button", name="Unit 1 uses Valve 1").click()
    saved(page)
    assert decided(store) == {"Unit 1 USES Valve 1": "VALIDATED"}
    press(page, "b", "r")
    assert decided(store) == {"Unit 1 REQUIRES Valve 1": "REJECTED"}
    page.reload()
    expect(sentence(page)).to_have_text("Unit 2 requires Valve 2")
    press(page, "u")
    expect(page.locator("#triage .status")).to_contain_text("Unit 1 requires Valve 1")
    assert decided(store) == {}
    press(page, "z")
    assert decided(store) == {"Unit 1 REQUIRES Valve 1": "REJECTED"}


def test_a_refusal_stays_until_it_is_dismissed(page, store, units):
    page.goto("/review")
    expect(sentence(page)).to_have_text("Unit 1 requires Valve 1")
    decide(store, "Unit 1 REQUIRES Valve 1", "reject", by=BEN)
    press(page, "a")
    press(page, "a")
    expect(page.get_by_role("alert")).to_contain_text("Not saved: Unit 1 requires Valve 1. Ben rejected")
    press(page, "Escape")
    expect(page.get_by_role("alert")).to_have_count(0)
    assert decided(store) == {"Unit 1 REQUIRES Valve 1": "REJECTED", "Unit 2 REQUIRES Valve 2": "VALIDATED"}


def test_verdicts_keyed_while_the_server_is_away_are_counted_and_then_saved(visit, store, units):
    port = free_port()
    with Process("serve", "--no-browser", "--port", port) as app:
        app.until(lambda: is_listening(port))
        page = visit(f"http://127.0.0.1:{port}")
        page.goto("/review")
        expect(sentence(page)).to_have_text("Unit 1 requires Valve 1")
        app.crash()
    for key in "ar":
        page.keyboard.press(key)
    expect(page.get_by_text("2 not saved yet: waiting for the server")).to_be_visible()
    with Process("serve", "--no-browser", "--port", port):
        saved(page)
    assert decided(store) == {"Unit 1 REQUIRES Valve 1": "VALIDATED", "Unit 2 REQUIRES Valve 2": "REJECTED"}
    assert len(history.lines(store)) == 2


def test_the_table_agrees_with_a_denial_and_keeps_a_scope(page, store):
    load(store, record("a", "heater", object="gas", is_negated=True), record("a", context_hint="on Windows"))
    page.goto("/review")
    open_queue(page, "Candidates")
    page.get_by_text("Table", exact=True).click()
    click_row(page, -1, select=True)
    expect(page.get_by_text("2 selected")).to_be_visible()
    page.get_by_role("button", name="Accept").click()
    wait_for(lambda: len(decided(store)) == 2)
    assert maturities(store) == {"heater REQUIRES gas": "NEGATED", "Zeta REQUIRES Alpha": "VALIDATED"}
    assert graph(store)["Zeta REQUIRES Alpha"].scope == "on Windows"
