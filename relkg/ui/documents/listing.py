"""The list of documents, with live progress."""

from __future__ import annotations

import pandas as pd
import streamlit as st

from relkg.domain.config import Config
from relkg.domain.stored import Document
from relkg.domain.text import plural
from relkg.ui import shell
from relkg.ui.documents import starting
from relkg.ui.text import notice
from relkg.workspace.documents import costs, library
from relkg.workspace.graph import relations
from relkg.workspace.session import Store

_SHOWN_ERRORS = 5
_MANY = 10
_ROWS = 200


def show(store: Store, count: int, *, watching: bool) -> None:
    text = st.text_input("Find", placeholder="Find a document", label_visibility="collapsed") if count > _MANY else ""

    @st.fragment(run_every=1 if watching else None)
    def live() -> None:
        with shell.explained():
            active = library.shares_read(store)
            if watching and not active:
                st.session_state.pop("reading", None)
                st.rerun()
            shown = sorted(library.matching(store, text, _ROWS), key=lambda document: document.name)
            _summary(store, active, shown)
            if shown:
                _table(shown, store.config())
            more = f" These are {_ROWS} of them; search for the others." * (len(shown) == _ROWS)
            st.caption(f"Click a document to open it.{more}" if shown else "No name holds that text.")

    live()


def _share_read(document: Document) -> float:
    return document.passages_done / document.passages if document.passages else float(document.status == "done")


def _summary(store: Store, active: list[float], shown: list[Document]) -> None:
    totals = library.totals(store)
    if active:
        at_start = st.session_state["reading"] = max(len(active), st.session_state.get("reading", 0))
        share = (at_start - len(active) + sum(active)) / at_start
        st.progress(share, f"Reading {plural(len(active), 'document')}. You can review now, or close this tab.")
    with st.container(horizontal=True, vertical_alignment="center"):
        kept = totals.assertions
        st.text(f"{plural(totals.documents, 'document')}, {plural(kept, 'assertion')}")
        if totals.calls:
            used = costs.used_by([totals])
            st.text(f"Used {costs.in_words(used, store.config())}")
        if waiting := sum(relations.queue_counts(store).values()):
            shell.link("review", f"Review {plural(waiting, 'item')}")
        if kept:
            shell.link("graph", "See the graph")
    troubled = [document for document in shown if document.error]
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
        key=f"documents-{len(documents)}-{st.session_state.get('upload-turn', 0)}",
        on_select="rerun",
        selection_mode="single-cell",
        placeholder="",
        column_config={
            "Read": st.column_config.ProgressColumn(min_value=0, max_value=1, format="percent"),
            "Cost": st.column_config.NumberColumn(f"Cost ({config.currency})", format="%.4f"),
        },
    )
    for row, _ in event.selection.cells:
        starting.empty_the_widgets()  # So that the same row can be clicked again.
        shell.go("documents", document=documents[row].name)
