"""Asking in words or with the three pickers. The address holds the question, so Back and a shared link restore it."""

from __future__ import annotations

import streamlit as st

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
    text = st.text_input(
        "Question", placeholder=_HINT, label_visibility="collapsed", key="q", bind="query-params", on_change=_unpick
    ).strip()
    names, schema = [each.name for each in concepts.search(store, limit=_OFFERED)], store.config().types
    picked = []
    for column, key in zip(st.columns(3), _PICKERS, strict=True):
        is_type = key == "type"
        picked.append(
            column.selectbox(
                key.capitalize(),
                list(schema.relations) if is_type else names,
                index=None,
                format_func=schema.reading if is_type else str,
                placeholder="Any" if is_type else "Or pick a concept",
                accept_new_options=not is_type,
                key=key,
                bind="query-params",
                on_change=lambda: st.session_state.update(q=""),
            )
        )
    subject, kind, target = picked
    if text:
        answer.show(store, asking.ask(store, text, configuring.options_for(store.config())))
    elif subject or target:
        answer.show(store, asking.look_up(store, subject, kind, target))
    elif kind:
        st.caption("Pick a subject or an object as well.")
    elif not names:
        shell.link("documents", "The graph is empty. Upload documents, or try the sample")


def _unpick() -> None:
    st.session_state.update(dict.fromkeys(_PICKERS))
