"""Bringing documents up to date on the Documents page."""

import re

from playwright.sync_api import expect

from relkg.workspace.documents import library
from tests.browser.steps import click_row, go
from tests.jobs.rig import Model
from tests.support import decide, document, graph, wait_for
from tests.updating.steps import write

README = "Zeta requires Alpha. The harbour lay still under a pale sky. Orion uses Vega when the tide is out."


def button(page, name):
    return page.get_by_role("button", name=re.compile(f"(^| ){name}( |$)")).filter(visible=True)


def says(page, words):
    expect(page.get_by_text(words).first).to_be_in_viewport()


def test_a_folder_is_uploaded_again(serve, visit, store, tmp_path):
    folder = write(
        tmp_path / "docs", {"README.md": README, "old.txt": "Lyra uses Draco.", "a.txt": "Rigel uses Deneb."}
    )

    def upload():
        page.get_by_role("tab", name="Folder").click()
        page.locator("input[webkitdirectory]").set_input_files(folder)

    with Model():
        page = visit(serve())
        page.goto("/")
        upload()
        says(page, "Not started yet. Documents: 3 added.")
        page.reload()
        button(page, "Start").click()
        says(page, "3 documents, 4 assertions")
        decide(store, "Zeta REQUIRES Alpha", "accept")

        write(folder, {"README.md": README.replace("Alpha", "Gamma")})
        (folder / "a.txt").rename(folder / "b.txt")
        (folder / "old.txt").unlink()
        upload()
        says(page, "1 changed, 1 renamed, 1 deleted")
        says(page, "1 accepted edge may go: Zeta REQUIRES Alpha.")
        expect(button(page, "Start")).to_be_disabled()
        page.get_by_text("This erases 1 of the 3").click()
        button(page, "Start").click()
        says(page, "1 accepted edge went: Zeta REQUIRES Alpha.")
        assert [each.name for each in library.listed(store)] == ["docs/README.md", "docs/b.txt"]
        page.get_by_role("link", name="Review what changed").click()
        says(page, "What was accepted")
        go(page, "History")
        expect(page.get_by_test_id("stDataFrame")).to_contain_text("rename document")


def test_single_documents(serve, visit, store, tmp_path):
    def paste(text):
        page.get_by_role("tab", name="Paste text").click()
        page.get_by_label("Name").fill("memo")
        page.get_by_role("textbox", name="Text").fill(text)
        button(page, "Read this text").click()

    with Model():
        page = visit(serve())
        page.goto("/")
        paste(README)
        button(page, "Start").click()
        says(page, "1 document, 2 assertions")
        decide(store, "Zeta REQUIRES Alpha", "accept")
        paste("Lyra uses Draco.")
        button(page, "Start").click()
        says(page, "2 documents, 3 assertions")
        says(page, "kept beside it as memo (2).txt")
        page.get_by_role("tab", name="Files").click()
        page.locator("input[type=file]").first.set_input_files(write(tmp_path, {"photo.png": "…"}) / "photo.png")
        says(page, "photo.png: .png files are not supported")
        button(page, "Dismiss").click()
        expect(page.get_by_role("alert")).to_have_count(0)

        button(page, "Read all again").click()
        says(page, "No accepted edge will go.")
        button(page, "Discard").click()
        expect(button(page, "Discard")).to_have_count(0)

        for leave in (page.go_back, page.get_by_role("link", name="All documents").click, lambda: None):
            says(page, "Click a document to open it.")
            expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()
            expect(page.get_by_role("dialog")).to_have_count(0)
            click_row(page, 1)
            expect(page.locator(".rk-heading")).to_have_text("memo.txt")
            leave()
        button(page, "Date").click()
        page.get_by_test_id("stDateInput").locator("input, [role=spinbutton]").first.click()
        page.keyboard.type("2024-05-01")
        button(page, "Save the date").click()
        wait_for(lambda: document(store, "memo.txt").date == "2024-05-01")
        page.keyboard.press("Escape")

        button(page, "Remove").click()
        says(page, "1 accepted edge may go: Zeta REQUIRES Alpha.")
        button(page, "Remove for good").click()
        says(page, "1 accepted edge went: Zeta REQUIRES Alpha.")
        assert list(graph(store)) == ["Lyra USES Draco"]
