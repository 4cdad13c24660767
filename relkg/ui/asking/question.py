"""Asking in words or with the three pickers. The address holds the question, so Back and a shared link restore it."""

from __future__ import annotations

import streamlit as st

from relkg.domain.schema import ACTION
from relkg.ui import shell
from relkg.ui.asking import answer
from relkg.workspace import configuring
from relkg.workspace.graph import concepts
from relkg.workspace.querying import asking
from relkg.workspace.session import Store

_HINT = "Does A require B? · What breaks if A goes down? · or any words to find in the documents"
_PICKERS = ("subject", "type", "object")
_OFFERED = 2000


def show(store: Store) -> None:
    schema = store.config().types
    text = st.session_state["q"] = st.query_params.get("q", "").strip()
    subject, kind, target = picked = [st.query_params.get(key) or None for key in _PICKERS]
    st.text_input("Question", placeholder=_HINT, label_visibility="collapsed", key="q", on_change=_write, args=("q",))
    names = [each.name for each in concepts.search(store, limit=_OFFERED) if each.type != ACTION]
    for column, key, value in zip(st.columns(3), _PICKERS, picked, strict=True):
        is_type, st.session_state[key] = key == "type", value
        column.selectbox(
            key.capitalize(),
            list(dict.fromkeys(filter(None, (*(schema.relations if is_type else names), value)))),
            index=None,
            format_func=schema.reading if is_type else str,
            placeholder="Any" if is_type else "Or pick a concept",
            accept_new_options=not is_type,
            key=key,
            on_change=_write,
            args=_PICKERS,
        )
    if text:
        answer.show(store, asking.ask(store, text, configuring.options_for(store.config())))
    elif subject or target:
        answer.show(store, asking.look_up(store, subject, kind, target))
    elif kind:
        st.caption("Pick a subject or an object as well.")
    elif not names:
        shell.link("documents", "The graph is empty. Upload documents, or try the sample")


def _write(*keys: str) -> None:
    """Put these fields in the address, and so clear the others."""
    st.query_params.from_dict({key: value for key in keys if (value := st.session_state[key])})
