import csv
import io
import sys

from playwright.sync_api import expect

from relkg.domain.states import Queue
from relkg.settings import BUNDLE
from relkg.workspace.documents import library
from relkg.workspace.graph import relations
from tests.browser.steps import download, drawn_edges, go, open_queue, press, sentence
from tests.support import graph, ingest, load, record, wait_for

FIRST = """Zeta requires Alpha. Orion relies on Vega. Lyra is associated with Draco.
If the link fails, Hydra uses Pavo. Cygnus replaces Aquila."""


def test_from_upload_to_export(serve, visit, store, tmp_path):
    folder = tmp_path / "notes"
    (folder / "deep").mkdir(parents=True)
    (folder / "deep" / "second.md").write_text("Zeta does not require Alpha.")
    (folder / "logo.png").write_bytes(b"not a document")
    (tmp_path / "first.txt").write_text(FIRST)
    (tmp_path / "broken.pdf").write_bytes(b"")
    page = visit(serve(), reviewer=None)
    page.goto("/")
    page.locator("input[type=file]").first.set_input_files([tmp_path / "first.txt", tmp_path / "broken.pdf"])
    expect(page.get_by_role("alert")).to_contain_text("broken.pdf: The file is empty")
    page.get_by_role("tab", name="Folder").click()
    page.locator("input[webkitdirectory]").set_input_files(folder)
    expect(page.get_by_text("3 documents, 6 assertions")).to_be_visible()

    go(page, "Review")
    page.get_by_label("Your name").fill("Ana")
    page.get_by_role("button", name="Continue").click()
    expect(sentence(page)).to_have_text("Zeta requires Alpha")
    expect(page.locator("blockquote .said")).to_have_text(["Zeta requires Alpha.", "Zeta does not require Alpha."])
    page.get_by_role("button", name="Reject").click()
    open_queue(page, "Ambiguous")
    page.get_by_role("button", name="Orion uses Vega").click()
    open_queue(page, "Quarantine")
    page.get_by_role("button", name="Retype").click()
    page.get_by_role("button", name="Lyra enables Draco").click()
    open_queue(page, "Context-dependent")
    page.get_by_label("Scope").fill("during an outage")
    page.get_by_role("button", name="Accept with this scope").click()
    open_queue(page, "Candidates")
    press(page, "a", "u", "v")

    validated = {name: each for name, each in graph(store).items() if each.maturity == "VALIDATED"}
    assert set(validated) == {"Orion USES Vega", "Lyra ENABLES Draco", "Hydra USES Pavo", "Aquila REPLACES Cygnus"}
    go(page, "Graph")
    solid = {key for key, edge in drawn_edges(page).items() if not edge["dashes"]}
    assert solid == {each.id for each in validated.values()}

    go(page, "Export")
    rows = {row["subject"]: row for row in csv.DictReader(io.StringIO(download(page).decode("utf-8-sig")))}
    assert set(rows) == {"Orion", "Lyra", "Hydra", "Aquila"}
    assert (rows["Hydra"]["scope"], rows["Hydra"]["decided_by"]) == ("during an outage", "Ana")
    assert "Orion relies on Vega." in rows["Orion"]["evidence"]

    page.goto("/review")
    expect(page.locator("#triage nav")).to_be_visible()  # The name is not asked again.


def test_the_sample_fills_every_queue_with_the_tab_closed(page, store):
    page.goto("/")
    page.get_by_role("button", name="Try the sample").click()
    expect(page.get_by_text("6 documents")).to_be_visible()
    page.close()
    wait_for(lambda: all(document.status == "done" for document in library.listed(store)))
    assert all(relations.queue_counts(store)[name] for name in Queue if name is not Queue.CHANGED)
    assert relations.stats(store)["edges"] >= 8


def test_a_document_is_pasted_inspected_replaced_and_removed(page, store, tmp_path):
    page.goto("/")
    page.get_by_role("tab", name="Paste text").click()
    page.get_by_label("Name").fill("memo")
    page.get_by_role("textbox", name="Text").fill("🎉 数 comes first. Zeta requires Alpha. Vega is not part of Orion.")
    page.get_by_role("button", name="Read this text").click()
    expect(page.get_by_text("1 document, 1 assertion")).to_be_visible()
    page.goto("/?document=memo.txt")
    expect(page.locator(".rk-text mark")).to_have_text("Zeta requires Alpha.")
    expect(page.get_by_role("tab", name="Set aside (1)")).to_be_visible()

    (tmp_path / "other.txt").write_text("Zeta requires Gamma.")
    page.get_by_role("button", name="Replace").click()
    page.locator("input[type=file]").set_input_files(tmp_path / "other.txt")
    expect(page.locator(".rk-text mark")).to_have_text("Zeta requires Gamma.")
    assert list(graph(store)) == ["Zeta REQUIRES Gamma"]

    page.keyboard.press("Escape")
    page.get_by_role("button", name="Remove").click()
    page.get_by_role("button", name="Remove for good").click()
    expect(page.get_by_role("button", name="Try the sample")).to_be_visible()
    assert graph(store) == {}


def test_names_stay_text_on_every_page(page, store):
    name = '<img src=x onerror="throw 1"> **b** $x$ ![i](/i.png) </script>'
    load(store, *(record(source, name, object="=1+1") for source in ("one", "two")), record(name, name))
    ingest(store, "**bold** <b>.txt", b"\x00")
    page.goto("/")
    expect(page.get_by_role("alert")).to_contain_text("**bold** <b>.txt")
    go(page, "Review")
    expect(sentence(page)).to_have_text(f"{name} requires Alpha")
    expect(page.locator("img")).to_have_count(0)
    go(page, "Graph")
    assert len(drawn_edges(page)) == 2


def test_streamlit_run_serves_a_deep_link_first(serve, visit, store):
    load(store, record("one"))
    command = [sys.executable, "-m", "streamlit", "run", "app.py", "--server.headless", "true", "--server.port"]
    page = visit(serve(*command, cwd=BUNDLE))
    page.goto("/review")
    expect(sentence(page)).to_have_text("Zeta requires Alpha")
    go(page, "Export")
    expect(page.get_by_text("0 validated edges")).to_be_visible()
