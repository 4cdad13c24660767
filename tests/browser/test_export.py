import json

from playwright.sync_api import expect

from tests.browser.steps import download
from tests.support import decide, load, record


def test_choosing_what_to_export(store, page):
    load(store, *(record(source, name) for source in "ab" for name in ("Orion", "**Lyra**")), record("a", "Hydra"))
    decide(store, "Orion REQUIRES Alpha", "end")

    def downloaded(field):
        return {each["subject"]: each[field] for each in map(json.loads, download(page).splitlines())}

    page.goto("/export")
    expect(page.get_by_text("1 relation still in review")).to_be_visible()
    expect(page.get_by_test_id("stDataFrame")).to_contain_text("**Lyra**")

    page.get_by_text("JSON Lines").click()
    page.get_by_text("Every relation").click()
    expect(page.get_by_text("3 relations, each with its maturity")).to_be_visible()
    assert downloaded("maturity") == {"Orion": "ENDED", "**Lyra**": "VALIDATED", "Hydra": "CANDIDATE"}

    page.get_by_text("Filters", exact=True).click()
    concept = page.get_by_role("textbox", name="Concept", exact=True)
    concept.fill("Hydro")
    concept.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("did you mean Hydra")
    concept.fill("Hydra")
    concept.press("Enter")
    expect(page.get_by_text("1 relation, each with its maturity")).to_be_visible()

    types = page.get_by_role("combobox", name="Relation types")
    types.press_sequentially("USES")
    types.press("Enter")
    expect(page.get_by_test_id("stMultiSelect").first).to_have_text("Relation typesUSES")
    types.press("Escape")
    types.press("Backspace")

    page.get_by_text("Changes since a date").click()
    expect(page.get_by_text("0 added, 0 changed, 1 removed")).to_be_visible()
    assert downloaded("change") == {"Orion": "removed"}
    page.get_by_text("GraphML", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("GraphML cannot express a removal")
