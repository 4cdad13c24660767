from playwright.sync_api import expect

from tests.browser.steps import sentence
from tests.support import BEN, decide, load, maturities, record, store_text


def test_tell_then_ask_then_review(page, store):
    page.goto("/ask")
    for statement, step in (
        ("Ana is an auditor at Initech", "Add Ana works at"),
        ("Ana joined Hooli", "End Ana works at Initech"),
    ):
        before = maturities(store)
        page.get_by_label("Statement").fill(statement)
        page.get_by_role("button", name="Show the plan").click()
        expect(page.get_by_text(step)).to_be_visible()
        assert maturities(store) == before
        page.get_by_role("button", name="Apply").click()
        expect(page.get_by_role("button", name="Apply")).to_have_count(0)
        expect(page.get_by_label("Statement")).to_have_count(1)
    page.get_by_label("Question").fill("Where does Ana work?")
    page.keyboard.press("Enter")
    expect(page.locator(".rk-answer")).to_have_text("Confirmed: Ana works at Hooli (according to Ana).")
    page.get_by_text("Details", exact=True).click()
    expect(page.get_by_text("Ana: end (Ana joined Hooli)")).to_be_visible()
    page.get_by_role("link", name="Review it").first.click()
    expect(sentence(page)).to_have_text("Ana works at Hooli")


def test_a_plan_can_be_unticked_shows_verdicts_and_goes_with_its_text(page, store):
    load(store, record("cv", "Eva", "WORKS_AT", "Initech"))
    decide(store, "Eva WORKS_AT Initech", "accept", by=BEN)
    page.goto("/ask")
    statement, apply = page.get_by_label("Statement"), page.get_by_role("button", name="Apply")
    statement.fill("Eva left Initech")
    statement.press("Enter")
    expect(page.get_by_text("Ben accepted “Eva works at Initech”")).to_be_visible()
    statement.fill("Eva works at Hooli")
    expect(apply).to_have_count(0)
    page.get_by_role("button", name="Show the plan").click()
    expect(apply).to_be_visible()
    page.locator("label").filter(has=page.get_by_label("Step 1")).click()
    apply.click()
    expect(page.get_by_text("Applied.")).to_be_visible()
    assert set(maturities(store).values()) == {"VALIDATED"} and len(maturities(store)) == 2


def test_a_question_that_is_not_understood_leads_to_its_passage(page, store):
    filler = "".join(f"## Part {n}\n\n{'Nothing is said here. ' * 60}\n\n" for n in range(4))
    store_text(
        store, "policy.md", f"# Policy\n\n{filler}## Retention\n\nZeta keeps *invoices* for ten years. So it is."
    )
    load(store, record("a"))
    page.goto("/ask")
    page.get_by_label("Question").fill("How long does Zeta keep an invoice?")
    page.keyboard.press("Enter")
    expect(page.locator(".rk-answer")).to_contain_text("no verdict")
    page.get_by_role("link", name="Open it").click()
    expect(page.get_by_text("Download the text")).to_be_visible()
    expect(page.locator(".rk-text mark")).to_have_text("Zeta keeps invoices for ten years.")
    page.go_back()
    expect(page.locator(".rk-answer")).to_contain_text("no verdict")
    page.get_by_role("combobox", name="Object").fill("Alpha")
    page.keyboard.press("Enter")
    expect(page.locator(".rk-answer")).to_contain_text("Uncertain: Zeta requires Alpha")
