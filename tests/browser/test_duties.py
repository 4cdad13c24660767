"""An analyst's way from a policy to a cited register."""

import io
import re
from importlib.resources import files

from openpyxl import load_workbook
from playwright.sync_api import expect

from relkg.workspace.review import decisions
from tests.browser.steps import download, go
from tests.support import BEN, decide, graph

POLICY = files("relkg") / "sample" / "incident-response-policy.md"
SELECT = """(node, words) => {
  const text = node.firstChild, at = text.data.indexOf(words);
  document.getSelection().setBaseAndExtent(text, at, text, at + words.length);
  node.dispatchEvent(new MouseEvent("mouseup", { bubbles: true }));
}"""


def settled(page):
    expect(page.locator("#reader [data-unsaved='0']")).to_be_attached()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        settled(page)


def decided(store):
    return {name: (each.maturity, each.decided_by) for name, each in graph(store).items() if each.decided_by}


def test_from_a_policy_to_a_cited_register(page, store):
    page.goto("/")
    page.locator("input[type=file]").first.set_input_files(str(POLICY))
    expect(page.get_by_text(re.compile(r"1 document, 1\d assertions"))).to_be_visible()
    go(page, "Reader")
    reader, active = page.locator("#reader"), page.locator("#reader article.active")
    expect(active).to_contain_text("within one hour of noticing it")
    expect(active).to_contain_text("Section 2.1 does not apply")
    expect(reader.locator(".coverage")).to_contain_text("0 of 3 sections")
    expect(reader.locator(".sentence.silent")).to_contain_text("There must be a named deputy")

    active.get_by_role("button", name="Accept").dblclick()
    settled(page)
    assert len(decided(store)) == 1

    # Ben is quicker, and Ana's batch does not overrule him.
    recording = "security officer MUST record each incident in the incident log"
    decide(store, recording, "reject", by=BEN)
    page.keyboard.press("Shift+A")
    expect(reader.get_by_role("alert")).to_contain_text("Ben")
    assert len(decided(store)) == 2
    press(page, "Escape", "Shift+A")
    assert len(decided(store)) == 5
    assert decided(store)[recording] == ("REJECTED", "Ben")
    press(page, "u")
    assert len(decided(store)) == 2
    press(page, "Shift+A")
    decisions.undo(store, BEN, own=True)

    reader.locator(".sentence.silent").evaluate(SELECT, "be a named deputy")
    reader.get_by_role("button", name="Add what was missed").click()
    expect(reader.get_by_label("Action")).to_have_value("be a named deputy")
    reader.get_by_label("Action").fill("name a deputy")
    page.keyboard.press("Enter")
    expect(reader.get_by_role("alert")).to_contain_text("needs its party")
    reader.get_by_label("Party").fill("security officer")
    page.keyboard.press("Enter")
    expect(reader.locator(".sentence.silent")).to_have_count(0)
    (quote,) = graph(store)["security officer MUST name a deputy"].evidence
    assert quote.evidence.endswith("There must be a named deputy whenever the security officer is away.")

    press(page, "q")
    expect(active).to_contain_text("discuss an incident with journalists")
    press(page, "a")
    page.reload()
    expect(active).to_contain_text("delete any logs")

    go(page, "Duties")
    page.get_by_text("Only with a deadline").click()
    expect(page.get_by_text("4 rows; 1 more unreviewed")).to_be_visible()
    sheet = load_workbook(io.BytesIO(download(page, "Download XLSX")))["Duties"]
    header, *rows = sheet.values
    listed = [dict(zip(header, row, strict=True)) for row in rows]
    assert [(row["Party"], row["Recipient"], row["Citation"]) for row in listed] == [
        ("Employees", "the security team", "Incident Response Policy, 2.1"),
        ("Suppliers", "the security officer", "Incident Response Policy, 2.2"),
        ("security officer", "the supervisory authority", "Incident Response Policy, 2.3(b)"),
        ("security officer", "the board", "Incident Response Policy, 2.3(c)"),
    ]
    assert listed[1]["Deadline"] == "no later than 24 hours after becoming aware of it"
