"""Uploading and pasting."""

from __future__ import annotations

from collections.abc import Sequence

import streamlit as st

from relkg.domain.names import digest, storable
from relkg.reading import MAX_BYTES, MAX_PAGES
from relkg.ui import shell
from relkg.ui.text import notice, plural
from relkg.workspace import library, pipeline
from relkg.workspace.session import Store

Upload = tuple[str, bytes]


def controls(store: Store) -> None:
    # A new key empties the widgets once their files are stored.
    turn = st.session_state.setdefault("upload-turn", 0)
    files_tab, folder_tab, paste_tab = st.tabs(["Files", "Folder", "Paste text"])
    files = files_tab.file_uploader(
        "Files", accept_multiple_files=True, key=f"files-{turn}", label_visibility="collapsed"
    )
    files_tab.caption(
        f"PDF, Word, PowerPoint, Excel, CSV, HTML, Markdown or text; up to {MAX_BYTES // 2**20} MB and"
        f" {MAX_PAGES:,} pages each. A file with a known name replaces the earlier version."
    )
    folder = folder_tab.file_uploader(
        "Folder", accept_multiple_files="directory", key=f"folder-{turn}", label_visibility="collapsed"
    )
    if files:
        submit(store, [(file.name, file.getvalue()) for file in files])
    if folder:
        wanted = [file for file in folder if library.is_wanted(file.name.partition("/")[2] or file.name)]
        if skipped := len(folder) - len(wanted):
            shell.flash(f"Skipped {plural(skipped, 'file')} hidden or of a format that is not read.", "info")
        submit(store, [(file.name, file.getvalue()) for file in wanted])
    with paste_tab, st.form(f"paste-{turn}", border=False):
        name = st.text_input("Name", placeholder="Optional; the first words otherwise").strip()
        text = st.text_area("Text")
        if st.form_submit_button("Read this text"):
            if text.strip():
                submit(store, [(_name_for(text, name), text.encode(errors="replace"))])
            notice("There is no text; paste some into the box.", "warning")


def submit(store: Store, uploads: Sequence[Upload]) -> None:
    options, seen = pipeline.options_for(store.config()), dict[str, bytes]()
    for name, data in uploads:
        if seen.setdefault(name, data) != data:
            shell.flash(f"Two different files are named {name}; upload the folder that holds both.", "error")
            continue
        added = library.add(store, name, data, options)
        if added.outcome == "duplicate":
            shell.flash(f"Skipped {name}: it has the same bytes as {added.name}.", "info")
        elif added.outcome == "unchanged" and len(uploads) == 1:
            shell.flash(f"{name} has been read already, and has not changed.", "info")
        elif added.outcome == "new version":
            shell.flash(f"{name} replaces its earlier version.", "info")
    st.session_state["upload-turn"] += 1
    st.rerun()


def sample_button(store: Store) -> None:
    if st.button("Try the sample", icon=":material/science:", type="primary"):
        library.add_sample(store)
        st.rerun()


def _name_for(text: str, typed: str) -> str:
    """Unnamed texts that begin alike must not replace each other, so the name ends in a hash of the text."""
    if typed:
        return typed if typed.lower().endswith((".txt", ".md", ".html", ".csv")) else f"{typed}.txt"
    return f"{' '.join(text.split()[:6])[:50]} ({digest('', storable(text), length=6)[1:]}).txt"
