"""What a user does on the pages."""

import re

from playwright.sync_api import expect


def go(page, title):
    page.get_by_test_id("stTopNavLink").filter(has_text=title).first.click()


def open_queue(page, label):
    tab = page.locator("#triage nav button.tab").filter(has_text=re.compile(f"^{label}"))
    tab.click()
    expect(tab).to_have_class(re.compile(r"\bon\b"))
    saved(page)


def sentence(page):
    return page.locator("#triage h2")


def saved(page):
    expect(page.locator("#triage [data-unsaved='0']")).to_be_attached()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    saved(page)


def canvas(page):
    """The graph's frame, once it has drawn something."""
    frame = page.locator("iframe").first.element_handle().content_frame()
    frame.wait_for_function("document.body?.dataset.drawn > 0")
    return frame


def drawn_edges(page):
    """The edges in the graph's frame, by id."""
    return {edge["id"]: edge for edge in canvas(page).evaluate("network.body.data.edges.get()")}


def download(page, label="Download"):
    with page.expect_download() as started:
        page.get_by_role("button", name=label).click()
    return started.value.path().read_bytes()


def click_row(page, row, *, select=False):
    """Clicks a row of the visible table, which is a canvas: its checkbox, or else its first cell."""
    table = page.locator("[data-testid=stDataFrame]:visible .dvn-scroller").first
    expect(table).to_be_visible()
    page.wait_for_timeout(500)
    table.click(position={"x": 16 if select else 80, "y": 35 * (row + 1) + 17})
