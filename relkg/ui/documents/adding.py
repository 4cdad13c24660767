"""Uploading and pasting."""

from __future__ import annotations

import streamlit as st

from relkg.domain.names import digest, storable
from relkg.domain.text import plural
from relkg.reading import MAX_BYTES, MAX_PAGES
from relkg.ui.documents import starting
from relkg.ui.text import notice
from relkg.workspace.documents import arrivals, library
from relkg.workspace.session import Store


def controls(store: Store) -> None:
    # A new key empties the widgets once their files are stored.
    turn = st.session_state.setdefault("upload-turn", 0)
    files_tab, folder_tab, paste_tab = st.tabs(["Files", "Folder", "Paste text"])
    files = files_tab.file_uploader(
        "Files", accept_multiple_files=True, key=f"files-{turn}", label_visibility="collapsed"
    )
    files_tab.caption(
        f"PDF, Word, PowerPoint, Excel, CSV, HTML, Markdown, mail or text; up to {MAX_BYTES // 2**20} MB and"
        f" {MAX_PAGES:,} pages each."
    )
    folder = folder_tab.file_uploader(
        "Folder", accept_multiple_files="directory", key=f"folder-{turn}", label_visibility="collapsed"
    )
    folder_tab.caption("Upload a folder again to bring its documents up to date. You see what would change first.")
    if files:
        starting.upload(store, arrivals.uploaded_files((file.name, file.getvalue()) for file in files))
    if folder:
        starting.upload(store, arrivals.uploaded_folder((file.name, file.getvalue()) for file in folder))
    with paste_tab, st.form(f"paste-{turn}", border=False):
        name = st.text_input("Name", placeholder="Optional; the first words otherwise").strip()
        text = st.text_area("Text")
        if st.form_submit_button("Read this text"):
            if text.strip():
                starting.upload(
                    store, arrivals.uploaded_files([(_name_for(text, name), text.encode(errors="replace"))])
                )
            notice("There is no text; paste some into the box.", "warning")


def offer_newer_engine(store: Store) -> None:
    if older := library.read_by_older_engine(store):
        notice(f"An older engine read {plural(len(older), 'document')}. This one finds more, and your decisions stay.")
        if st.button("Read with the new engine", icon=":material/upgrade:", type="primary"):
            starting.again(store, older, reread=True)


def again_buttons(store: Store) -> None:
    with st.container(horizontal=True):
        unfinished = library.retryable(store)
        if unfinished and st.button(f"Retry {len(unfinished):,} unfinished", icon=":material/refresh:"):
            starting.again(store, unfinished)
        if st.button("Read all again", help="With the engine and the types now set. Decisions stay."):
            starting.again(store, library.retryable(store, everything=True), reread=True)


def sample_button(store: Store) -> None:
    if st.button("Try the sample", icon=":material/science:", type="primary"):
        library.add_sample(store)
        st.rerun()


def _name_for(text: str, typed: str) -> str:
    """Unnamed texts that begin alike must not replace each other, so the name ends in a hash of the text."""
    if typed:
        return typed if typed.lower().endswith((".txt", ".md", ".html", ".csv")) else f"{typed}.txt"
    return f"{' '.join(text.split()[:6])[:50]} ({digest('', storable(text), length=6)[1:]}).txt"
