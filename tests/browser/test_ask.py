from playwright.sync_api import expect

from tests.browser.steps import sentence
from tests.support import maturities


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
