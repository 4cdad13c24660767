"""Uploading and pasting."""

from __future__ import annotations

from collections.abc import Sequence

import streamlit as st

from relkg.domain.names import digest, storable
from relkg.domain.text import plural
from relkg.reading import MAX_BYTES, MAX_PAGES
from relkg.ui import shell
from relkg.ui.text import muted, notice
from relkg.workspace import configuring
from relkg.workspace.documents import costs, library
from relkg.workspace.engines import kind_of
from relkg.workspace.session import Store

Upload = tuple[str, bytes | None]


def controls(store: Store) -> None:
    # A new key empties the widgets once their files are stored.
    turn = st.session_state.setdefault("upload-turn", 0)
    files_tab, folder_tab, paste_tab = st.tabs(["Files", "Folder", "Paste text"])
    files = files_tab.file_uploader(
        "Files", accept_multiple_files=True, key=f"files-{turn}", label_visibility="collapsed"
    )
    files_tab.caption(
        f"PDF, Word, PowerPoint, Excel, CSV, HTML, Markdown, mail or text; up to {MAX_BYTES // 2**20} MB and"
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


def submit(store: Store, uploads: Sequence[Upload], *, reread: bool = False, duties: bool | None = None) -> None:
    """Start reading, or first show the estimate where it costs tokens. Bytes of None mean the stored file."""
    options = configuring.options_for(store.config())
    for name, _ in uploads:
        st.session_state.setdefault("duties-chosen", {})[name] = duties
    st.session_state["upload-turn"] = st.session_state.get("upload-turn", 0) + 1
    if kind_of(options).costs_money:
        staged, was_reread = st.session_state.get("staged", ([], reread))
        names = {name for name, _ in uploads}
        others = [(name, data) for name, data in staged if name not in names and (data or was_reread == reread)]
        st.session_state["staged"] = ([*others, *uploads], reread)
        st.session_state.pop("estimate", None)
    else:
        _start(store, uploads, reread=reread)
    st.rerun()


def confirmation(store: Store) -> None:
    """The estimate for what is waiting to be started."""
    if "staged" not in st.session_state:
        return
    uploads, reread = st.session_state["staged"]
    with st.container(border=True):
        with shell.explained():
            _estimate(store, uploads, reread=reread)
        with st.container(horizontal=True):
            start, discard = st.button("Start", type="primary"), st.button("Discard")
    if start:
        _start(store, uploads, reread=reread)
    if start or discard:
        del st.session_state["staged"]
        st.rerun()


def _estimate(store: Store, uploads: Sequence[Upload], *, reread: bool) -> None:
    """By the settings as they are now, which may have changed since the upload."""
    config = store.config()
    options = configuring.options_for(config)
    told = f"{plural(len(uploads), 'document')}."
    if kind_of(options).costs_money:
        if st.session_state.get("estimate", [None])[0] != config:
            with st.spinner("Estimating…"):
                st.session_state["estimate"] = config, costs.estimate(store, uploads, options, reread=reread)
        told += f" {st.session_state['estimate'][1].in_words(config, options)}"
    st.text(told)
    muted(configuring.what_leaves(options, config))


def _start(store: Store, uploads: Sequence[Upload], *, reread: bool) -> None:
    options, seen = configuring.options_for(store.config()), dict[str, bytes]()
    for name, data in uploads:
        if data is None:
            chosen = st.session_state.get("duties-chosen", {}).pop(name, None)
            library.retry(store, name, options.model_copy(update={"duties": chosen}), everything=reread)
        elif seen.setdefault(name, data) != data:
            shell.flash(f"Two different files are named {name}; upload the folder that holds both.", "error")
        elif (added := library.add(store, name, data, options)).outcome == "duplicate":
            shell.flash(f"Skipped {name}: it has the same bytes as {added.name}.", "info")
        elif added.outcome == "unchanged" and len(uploads) == 1:
            shell.flash(f"{name} has been read already, and has not changed.", "info")
        elif added.outcome == "new version":
            shell.flash(f"{name} replaces its earlier version.", "info")


def offer_newer_engine(store: Store) -> None:
    if older := library.read_by_older_engine(store):
        notice(f"An older engine read {plural(len(older), 'document')}. This one finds more, and your decisions stay.")
        if st.button("Read with the new engine", icon=":material/upgrade:", type="primary"):
            submit(store, [(name, None) for name in older], reread=True)


def again_buttons(store: Store) -> None:
    with st.container(horizontal=True):
        unfinished = library.retryable(store)
        if unfinished and st.button(f"Retry {len(unfinished):,} unfinished", icon=":material/refresh:"):
            submit(store, [(name, None) for name in unfinished])
        if st.button("Read all again", help="With the engine and the types now set. Decisions stay."):
            submit(store, [(name, None) for name in library.retryable(store, everything=True)], reread=True)


def sample_button(store: Store) -> None:
    if st.button("Try the sample", icon=":material/science:", type="primary"):
        library.add_sample(store)
        st.rerun()


def _name_for(text: str, typed: str) -> str:
    """Unnamed texts that begin alike must not replace each other, so the name ends in a hash of the text."""
    if typed:
        return typed if typed.lower().endswith((".txt", ".md", ".html", ".csv")) else f"{typed}.txt"
    return f"{' '.join(text.split()[:6])[:50]} ({digest('', storable(text), length=6)[1:]}).txt"
