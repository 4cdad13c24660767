import csv
import io

from playwright.sync_api import expect

from relkg.workspace.review import history
from tests.browser.steps import click_row, download, go, open_queue, press, saved, sentence
from tests.support import graph, ingest, load, maturities, only, record, wait_for


def test_fifty_quick_presses_give_fifty_decisions_each_on_the_item_shown(page, store):
    load(store, *(record("a", f"Unit {n}") for n in range(70)))
    page.goto("/review")
    expect(sentence(page)).to_be_visible()
    expected = {}
    for n in range(50):
        key, maturity = ("r", "REJECTED") if n % 3 == 0 else ("a", "VALIDATED")
        expected[page.locator("article[data-id]").get_attribute("data-id")] = maturity
        page.keyboard.press(key)
        page.wait_for_timeout(200)
    saved(page)
    assert len(expected) == len(history.lines(store)) == 50
    assert {each.id: each.maturity for each in graph(store).values() if each.decided_by} == expected


def test_moving_and_fixing_from_the_keyboard(page, store):
    load(store, record("a", "Junk", likelihood=0.5), record("a", "Junk", object="Beta", likelihood=0.1))
    load(
        store,
        record("a", "Unit one", object="Gamma", likelihood=0.99),
        record("a", "Unit two", object="Delta", likelihood=0.9),
    )
    page.goto("/review")
    expect(sentence(page)).to_have_text("Unit one requires Gamma")
    press(page, "s")
    expect(sentence(page)).to_have_text("Unit two requires Delta")
    press(page, "b", "a", "b", "n")
    page.keyboard.type("a slip")
    press(page, "Enter", "r")
    assert (history.lines(store)[0].note, maturities(store)["Unit one REQUIRES Gamma"]) == ("a slip", "REJECTED")

    expect(sentence(page)).to_have_text("Unit two requires Delta")
    press(page, "c")
    page.keyboard.type("rear unit")
    press(page, "Enter")
    assert maturities(store)["rear unit REQUIRES Delta"] == "VALIDATED"

    expect(sentence(page)).to_have_text("Junk requires Alpha")
    press(page, "k", "1")
    expect(page.get_by_text("This queue is done")).to_be_visible()
    press(page, "u")
    expect(sentence(page)).to_have_text("Junk requires Alpha")
    press(page, "f", "2")
    expect(page.locator("blockquote .tag").first).to_have_text("hedged")
    press(page, "f", "x")
    expect(sentence(page)).to_have_text("Junk requires Beta")
    assert "Junk REQUIRES Alpha" not in graph(store)


def test_a_conflict_is_read_in_context_and_the_second_reviewer_is_told(serve, visit, store):
    ingest(store, "old.md", "---\ndate: 2020-05-01\n---\n# Parts\n\nThis comes first. Zeta requires Alpha.")
    ingest(store, "new.md", "Zeta does not require Alpha.")
    url = serve()
    ana, ben = visit(url), visit(url, "Ben")
    for page in (ana, ben):
        page.goto("/review")
        expect(page.locator("blockquote footer").first).to_contain_text("2020-05-01old.md, Parts")
    press(ana, "o")
    expect(ana.locator(".context")).to_contain_text("This comes first. Zeta requires Alpha.")
    press(ana, "x")
    expect(ana.locator(".status")).to_contain_text("“Zeta requires Alpha.” (old.md, Parts, 2020-05-01)")
    press(ana, "e")
    ben.keyboard.press("a")
    expect(ben.get_by_role("alert")).to_contain_text("Ana ended “Zeta requires Alpha” first")
    assert (only(store).maturity, only(store).decided_by) == ("ENDED", "Ana")


def test_filter_bulk_decide_and_undo_from_the_history(page, store):
    load(store, *(record("a", f"Pump {n}") for n in range(3)), record("a", "Valve"))
    page.goto("/review")
    page.get_by_placeholder("Part of a name").fill("pump")
    page.keyboard.press("Enter")
    expect(page.locator("nav .tab.on")).to_have_text("Candidates 3")
    page.get_by_text("Table", exact=True).click()
    click_row(page, -1, select=True)
    expect(page.get_by_text("3 selected")).to_be_visible()
    page.get_by_role("button", name="Accept").click()
    expect(page.get_by_text("Saved 3 decisions")).to_be_visible()
    assert list(maturities(store).values()).count("VALIDATED") == 3

    go(page, "History")
    lines = list(csv.DictReader(io.StringIO(download(page, "Download 3 lines").decode("utf-8-sig"))))
    assert {(line["reviewer"], line["action"]) for line in lines} == {("Ana", "accept")}
    click_row(page, 1, select=True)
    page.get_by_role("button", name="Undo its batch of 3").click()
    wait_for(lambda: set(maturities(store).values()) == {"CANDIDATE"})


def test_concepts_are_merged_renamed_split_and_audited(page, store):
    load(
        store, record("a", "e-mail gateway"), record("b", "email gateway"), record("b", "email gateway", object="Beta")
    )
    page.goto("/review")
    open_queue(page, "Merges")
    expect(page.get_by_text("Merging would validate: email gateway requires Alpha.")).to_be_visible()
    press(page, "a")
    go(page, "Concepts")
    expect(page.get_by_placeholder("Search names and aliases")).to_be_visible()
    click_row(page, 0)
    expect(page.get_by_text("also written e-mail gateway")).to_be_visible()
    page.get_by_role("button", name="Rename").click()
    page.get_by_label("New name").fill("mail relay")
    page.get_by_role("button", name="Save the name").click()
    expect(page.locator(".rk-heading")).to_have_text("mail relay")
    page.keyboard.press("Escape")
    page.get_by_role("tab", name="Mentions").click()
    click_row(page, 2, select=True)
    page.get_by_label("Their name").fill("spam filter")
    page.get_by_role("button", name="Split them off").click()
    expect(page.locator(".rk-heading")).to_have_text("spam filter")
    assert maturities(store) == {"mail relay REQUIRES Alpha": "VALIDATED", "spam filter REQUIRES Beta": "CANDIDATE"}

    go(page, "Overview")
    page.get_by_role("button", name="Draw a sample").click()
    expect(sentence(page)).to_have_text("mail relay requires Alpha")
    press(page, "a", "u", "r")
    page.get_by_role("button", name="See the result").click()
    page.get_by_role("button", name="Reject the 1 judged wrong").click()
    expect(page.get_by_text("Precision 0%")).to_be_visible()
    expect(page.get_by_text("The graph has changed since")).to_be_visible()


def test_restoring_on_a_document(page, store):
    ingest(store, "memo.txt", "Without the fob, the gate stays shut.")
    load(store, record("memo.txt", type_confidence=0.4))
    page.goto("/?document=memo.txt")
    page.get_by_role("tab", name="Set aside (1)").click()
    click_row(page, 0, select=True)
    page.get_by_role("button", name="Restore the selected").click()
    expect(page.get_by_text("Restored 1 assertion.")).to_be_visible()
    assert maturities(store) == {"Zeta REQUIRES Alpha": "CANDIDATE"}
