"""Navigation, and what every page does first."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import NoReturn

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from relkg import fault_log
from relkg.errors import RelkgError
from relkg.settings import BUNDLE, default_database
from relkg.ui import reviewer, signin
from relkg.ui.text import asset, notice
from relkg.workspace import opening
from relkg.workspace.documents.worker_process import WorkerProcess
from relkg.workspace.session import Store

_PAGES = {
    "documents": ("Documents", ":material/description:"),
    "review": ("Review", ":material/rule:"),
    "reader": ("Reader", ":material/menu_book:"),
    "duties": ("Duties", ":material/gavel:"),
    "concepts": ("Concepts", ":material/label:"),
    "graph": ("Graph", ":material/hub:"),
    "ask": ("Ask", ":material/help:"),
    "export": ("Export", ":material/download:"),
    "overview": ("Overview", ":material/monitoring:"),
    "history": ("History", ":material/history:"),
    "settings": ("Settings", ":material/settings:"),
}
_run = threading.local()
_opening = threading.Lock()


@cache
def _open(location: str) -> Store:
    store = opening.open_store(location)
    if not store.database.is_read_only:
        WorkerProcess(store.database.location).keep_alive()
    return store


def open_store(location: str) -> Store:
    """The process's one store for this database, with its worker running."""
    with _opening:
        return _open(location)


def _page(name: str) -> StreamlitPage:
    title, icon = _PAGES[name]
    return st.Page(BUNDLE / "pages" / f"{name}.py", title=title, icon=icon, default=name == "documents")


def navigate() -> None:
    st.set_page_config(page_title="relkg", page_icon="🕸️", layout="wide")
    st.html(f"<style>{asset('marks.css')}{asset('pages.css')}</style>")
    _run.navigating = True
    try:
        # Made even for a visitor who is turned away, or Streamlit would fall back on running pages/ directly.
        chosen = st.navigation([_page(name) for name in _PAGES], position="top")
        if signin.admitted():
            signin.account()
            _note_arrival(chosen.url_path)
            chosen.run()
    finally:
        _run.navigating = False


def _note_arrival(path: str) -> None:
    address = (path, st.query_params.to_dict())
    if st.session_state.get("address") != address:
        st.session_state["address"], st.session_state["unread-parameters"] = address, st.query_params.to_dict()


def linked(name: str) -> str | None:
    """A parameter of the link that led here, given once.

    It stays in the address. Taking it out would add a step to the browser's history, and so trap its Back button.
    """
    return st.session_state.get("unread-parameters", {}).pop(name, None)


@contextmanager
def page() -> Iterator[Store]:
    """Wraps each page: opens the workspace, and shows a failure as its one sentence."""
    if not getattr(_run, "navigating", False):
        # Under `streamlit run`, a deep link to a fresh server runs the page without app.py.
        navigate()
        st.stop()
    try:
        store = signin.guarded(open_store(default_database()))
    except RelkgError as error:
        notice(str(error), "error")
        st.stop()
    with st.container(key="rk-flashes"):  # Always there, so that a message does not move the page's widgets.
        for message, tone in st.session_state.pop("flashes", ()):
            notice(message, tone)
        reviewer.remember()
    with explained():
        yield store


@contextmanager
def explained() -> Iterator[None]:
    """For fragments and dialogs, which run without their page."""
    try:
        yield
    except Exception as error:
        if os.environ.get("RELKG_DEBUG") and not isinstance(error, RelkgError):
            raise
        notice(fault_log.sentence_for(error, "This page"), "error")


def flash(message: str, tone: str = "ok") -> None:
    """Show a message at the top of the next run."""
    st.session_state.setdefault("flashes", []).append((message, tone))


def link(name: str, label: str, **query: str) -> None:
    st.page_link(_page(name), label=label, icon=_PAGES[name][1], query_params=query or None)


def go(name: str, **query: str) -> None:
    st.switch_page(_page(name), query_params=query or None)


def nothing_yet(message: str) -> NoReturn:
    st.write(message)
    link("documents", "Upload documents, or try the sample")
    st.stop()
