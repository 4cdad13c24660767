"""The app is killed while someone reviews and its worker reads."""

import random
import socket
import time
import urllib.request
from contextlib import suppress

import pytest
from playwright.sync_api import expect

from tests.browser.steps import press, sentence
from tests.jobs.rig import CALLS, Model, Process, corpus, is_idle, outcome, queue, undisturbed
from tests.support import decide, graph, load, record


def is_up(port):
    with suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}/api/v1/health", timeout=5):
        return True


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def add_units(store):
    load(store, *(record("notes", f"Unit {n}") for n in range(12)))


@pytest.mark.databases("sqlite")
def test_a_killed_app_loses_no_acknowledged_decision_and_no_reading(store, visit, tmp_path):
    rng, texts, port, acknowledged = random.Random(f"app {store.database.is_file}"), corpus(), free_port(), {}
    add_units(store)
    with Model() as model:
        queue(store, texts)
        with (
            model.holding(rng.randrange(4, CALLS - 4)) as is_held,
            Process("serve", "--no-browser", "--port", port) as app,
        ):
            app.until(lambda: is_up(port))
            page = visit(f"http://127.0.0.1:{port}")
            page.goto("/review")
            page.get_by_placeholder("Part of a name").fill("unit")
            page.keyboard.press("Enter")
            app.until(is_held)
            expect(page.locator("nav .tab.on")).to_have_text("Candidates 12")
            sentence(page).click()
            for key in rng.choices("ar", k=rng.randrange(3, 8)):
                item = page.locator("article[data-id]").get_attribute("data-id")
                press(page, key)
                acknowledged[item] = {"a": "VALIDATED", "r": "REJECTED"}[key]
            page.keyboard.press("a")  # This one may or may not arrive.
            time.sleep(rng.uniform(0, 0.1))
            assert "Traceback" not in app.crash()
        page.close()
        assert not is_idle(store)
        with Process("serve", "--no-browser", "--port", free_port()) as app:
            app.until(lambda: is_idle(store))

        decided = {name: each for name, each in graph(store).items() if each.decided_by}
        assert acknowledged.items() <= {each.id: each.maturity for each in decided.values()}.items()
        assert len(acknowledged) <= len(decided) <= len(acknowledged) + 1
        with undisturbed(tmp_path, texts, first=add_units) as calm:
            for name, each in sorted(decided.items(), key=lambda pair: pair[1].decision):
                decide(calm, name, "accept" if each.maturity == "VALIDATED" else "reject")
            assert outcome(store) == outcome(calm)
