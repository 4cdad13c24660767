"""The list of documents, with live progress."""

from __future__ import annotations

import pandas as pd
import streamlit as st

from relkg.domain.config import Config
from relkg.ui import shell
from relkg.ui.text import notice, plural
from relkg.workspace import costs, library, relations
from relkg.workspace.library import Document
from relkg.workspace.session import Store

_SHOWN_ERRORS = 5


def show(store: Store, documents: list[Document]) -> None:
    watching = any(document.active for document in documents)

    @st.fragment(run_every=1 if watching else None)
    def live() -> None:
        with shell.explained():
            current = library.listed(store)
            if watching and not any(document.active for document in current):
                st.rerun()
            _summary(store, current)
            _table(current, store.config())

    live()


def _share_read(document: Document) -> float:
    return document.passages_done / document.passages if document.passages else float(document.status == "done")


def _summary(store: Store, documents: list[Document]) -> None:
    if active := [document for document in documents if document.active]:
        share = (len(documents) - len(active) + sum(map(_share_read, active))) / len(documents)
        st.progress(share, f"Reading {plural(len(active), 'document')}. You can review now, or close this tab.")
    with st.container(horizontal=True, vertical_alignment="center"):
        kept = sum(document.assertions for document in documents)
        st.text(f"{plural(len(documents), 'document')}, {plural(kept, 'assertion')}")
        if (used := costs.used_by(documents)).calls:
            st.text(f"Used {costs.in_words(used, store.config())}")
        if waiting := sum(relations.queue_counts(store).values()):
            shell.link("review", f"Review {plural(waiting, 'item')}")
        if kept:
            shell.link("graph", "See the graph")
    troubled = [document for document in documents if document.error]
    for document in troubled[:_SHOWN_ERRORS]:
        notice(f"{document.name}: {document.error}", "error" if document.status == "failed" else "warning")
    if len(troubled) > _SHOWN_ERRORS:
        st.caption(f"The table names {len(troubled) - _SHOWN_ERRORS} more problems.")


def _table(documents: list[Document], config: Config) -> None:
    frame = pd.DataFrame(
        {
            "Document": each.name,
            "Status": each.status,
            "Read": _share_read(each),
            "Pages": each.pages or None,
            "Kept": each.assertions,
            "Set aside": each.set_aside,
            "Date": each.date,
            "Tokens": costs.used_by([each]).tokens or None,
            "Cost": costs.price(costs.used_by([each]), config) or None,
            "Problem": each.error,
        }
        for each in documents
    ).dropna(axis="columns", how="all")
    event = st.dataframe(
        frame,
        hide_index=True,
        key=f"documents-{len(documents)}",
        on_select="rerun",
        selection_mode="single-cell",
        placeholder="",
        column_config={
            "Read": st.column_config.ProgressColumn(min_value=0, max_value=1, format="percent"),
            "Cost": st.column_config.NumberColumn(f"Cost ({config.currency})", format="%.4f"),
        },
    )
    row = next((row for row, _ in event.selection.cells), None)
    if row != st.session_state.get("clicked-row"):
        st.session_state["clicked-row"] = row
        if row is not None:
            shell.go("documents", document=documents[row].name)
