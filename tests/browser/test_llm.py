import os

from playwright.sync_api import expect

from tests.browser.steps import go, open_queue, press, sentence
from tests.llm.scripted import ScriptedServer, finding
from tests.support import graph, wait_for

KEY = "sk-made-up-0123456789abcdef"


def fill(page, label, value):
    field = page.get_by_label(label, exact=True)
    field.fill(value)
    field.press("Tab")


def test_from_settings_to_an_accepted_proposal(serve, visit, store, tmp_path):
    (tmp_path / "terms.csv").write_text("name,aliases,type\nZeta,Zed,Grant\n")
    (tmp_path / "notes.txt").write_text("Zeta requires Alpha. Orion uses Vega.")
    with ScriptedServer(finding(("Zeta REQUIRES Alpha", "wrong_direction"))) as model:
        os.environ["OPENAI_BASE_URL"] = model.url  # Set here, so that no slip of the page can reach another server.
        page = visit(serve())
        page.goto("/settings")
        expect(page.get_by_text("Nothing leaves this machine")).to_be_visible()
        page.get_by_text("LLM: any language").click()
        expect(page.get_by_text(f"Sent to {model.url}, on this machine")).to_be_visible()
        fill(page, "API key", KEY)
        page.get_by_role("button", name="List the server's models").click()
        page.get_by_role("combobox", name="Model").click()
        page.get_by_role("option", name="scripted").click()
        fill(page, "Price of 1M tokens in", "1000")
        page.get_by_role("button", name="Test connection").click()
        expect(page.get_by_text("scripted answers, with a strict schema.")).to_be_visible()
        page.get_by_role("button", name="Save", exact=True).click()
        expect(page.get_by_placeholder("Saved for this server")).to_be_empty()

        page.get_by_role("tab", name="Thresholds").click()
        fill(page, "Independent sources needed to validate", "1")
        page.get_by_role("button", name="Save the thresholds").click()
        wait_for(lambda: store.config().thresholds.min_sources == 1)

        page.get_by_role("tab", name="Types").click()
        fill(page, "Your own types, in TOML", '[concepts]\nGrant = "Money for a purpose."')
        page.get_by_role("button", name="Save the types").click()
        expect(page.get_by_text("look for new types")).to_be_visible()

        page.get_by_role("tab", name="Glossary").click()
        page.locator("input[type=file]").set_input_files(tmp_path / "terms.csv")
        page.get_by_role("button", name="Use 1 term").click()
        expect(page.get_by_role("button", name="Remove the glossary")).to_be_visible()

        go(page, "Documents")
        expect(page.get_by_role("button", name="Try the sample")).to_be_visible()
        page.locator("input[type=file]").first.set_input_files(tmp_path / "notes.txt")
        expect(page.get_by_text("1 passage to read with scripted: about 2 calls")).to_be_visible()
        assert [request.task for request in model.take()] == ["test"]
        page.get_by_role("button", name="Start", exact=True).click()
        expect(page.get_by_text("1 document, 2 assertions")).to_be_visible()
        expect(page.get_by_text("2 calls and 240 tokens, costing 0.20 USD")).to_be_visible()
        assert {request.headers["authorization"] for request in model.requests} == {f"Bearer {KEY}"}

    go(page, "Review")
    open_queue(page, "Proposals")
    expect(sentence(page)).to_have_text("Zeta requires Alpha → Alpha requires Zeta")
    expect(page.get_by_text("Because of wrong_direction.")).to_be_visible()
    press(page, "a")
    assert set(graph(store)) == {"Alpha REQUIRES Zeta", "Orion USES Vega"}

    go(page, "Settings")
    page.get_by_role("tab", name="Examples").click()
    page.get_by_role("button", name="Learn from my decisions").click()
    expect(page.get_by_text("Corrected: Zeta REQUIRES Alpha → Alpha REQUIRES Zeta")).to_be_visible()
    page.get_by_role("button", name="Forget the examples").click()
    wait_for(lambda: not store.config().lessons)


def test_a_preset_fills_in_the_address(serve, visit, store):
    page = visit(serve())
    page.goto("/settings")
    page.get_by_text("LLM: any language").click()
    page.get_by_role("combobox", name="Provider").click()
    page.get_by_role("option", name="Ollama").click()
    expect(page.get_by_text("Sent to http://localhost:11434/v1, on this machine")).to_be_visible()
    fill(page, "Model", "small")
    page.get_by_role("button", name="Save", exact=True).click()  # Saving sends nothing.
    wait_for(lambda: store.config().options.model == "small")
    assert (store.config().options.base_url, store.config().options.concurrency) == ("http://localhost:11434/v1", 1)
