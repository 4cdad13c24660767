import json

from playwright.sync_api import expect

from relkg.workspace import configuring
from tests.browser.steps import download, go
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
    concept.fill("Orion")
    concept.press("Enter")
    expect(page.get_by_text("1 relation, each with its maturity")).to_be_visible()
    concept.fill("Hydra")  # With no Enter.
    assert downloaded("maturity") == downloaded("maturity") == {"Hydra": "CANDIDATE"}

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


def test_importing_a_table_and_changing_settings(store, page, tmp_path):
    (tmp_path / "facts.csv").write_text("Subject,Relation,Object\nOrion,uses,Vega\nOrion,likes,Lyra\n")
    page.goto("/")
    page.get_by_text("Import relations").click()
    page.locator(".st-key-importing input[type=file]").set_input_files(tmp_path / "facts.csv")
    expect(page.get_by_text("Kept 1 assertion, set 1 aside")).to_be_visible()
    expect(page.get_by_text("'likes' is not a type in the schema")).to_be_visible()

    configuring.change(store, input_price=0.075, options={"engine": "llm"})
    go(page, "Settings")
    expect(page.get_by_label("Price of 1M tokens in")).to_have_value("0.075")
    page.get_by_role("tab", name="Thresholds").click()
    field = page.get_by_test_id("stForm").first.get_by_test_id("stNumberInputField").first
    for _ in range(2):
        field.fill("0.55")
        page.get_by_role("button", name="Restore the defaults").click()
        expect(field).to_have_value("0.7")
    page.get_by_role("tab", name="Types").click()
    page.get_by_label("Your own types").fill("[relations")
    page.get_by_role("button", name="Save the types").click()
    expect(page.get_by_role("alert")).to_be_in_viewport()
