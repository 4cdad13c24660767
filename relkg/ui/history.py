"""The pieces of the History page."""

from __future__ import annotations

import io
from dataclasses import astuple, fields

import pandas as pd
import streamlit as st

from relkg.domain.text import plural
from relkg.exchange.csv import write_rows
from relkg.ui import download, reviewer, shell
from relkg.ui.text import muted
from relkg.workspace.review import decisions, history
from relkg.workspace.review.history import Line
from relkg.workspace.session import Store

_MOST = 2000
_ROW = 65
"""Pixels, the fewest at which a cell wraps."""
_TITLES = ["No.", "Batch", "When (UTC)", "Who", "Action", "What", "Why", "Status", "Relation"]


def lines(store: Store) -> list[Line]:
    """Read once a visit. A selection is a list of row numbers, so the lines must not move under it."""
    if "history-text" not in st.session_state or "history" not in st.session_state:
        st.session_state["history"] = history.lines(store)
    return st.session_state["history"]


def filtered(everything: list[Line]) -> list[Line]:
    columns = st.columns([3, 2, 2, 2])
    text = columns[0].text_input("Text", key="history-text", placeholder="A name, or words of a note")
    who = columns[1].selectbox("Reviewer", sorted({e.reviewer for e in everything}), index=None, placeholder="Anyone")
    action = columns[2].selectbox("Action", sorted({e.action for e in everything}), index=None, placeholder="Any")
    since = columns[3].date_input("Since", value=None)
    return [line for line in everything if line.matches(text, who, action, str(since or ""))]


def table(shown: list[Line]) -> Line | None:
    """Gives the selected line, if it can be undone or brought back."""
    frame = pd.DataFrame(map(astuple, shown[:_MOST]), columns=_TITLES)
    frame["When (UTC)"] = [line.made_at[:19].replace("T", " ") for line in shown[:_MOST]]
    event = st.dataframe(
        frame,
        hide_index=True,
        placeholder="",
        key=f"history-{hash(tuple(shown[:_MOST]))}",
        on_select="rerun",
        selection_mode="single-row",
        height=min(460, 38 + _ROW * len(frame)),
        row_height=_ROW,
        column_order=["No.", "When (UTC)", "Who", "Action", "What", "Why", "Status"],
        column_config={"What": st.column_config.TextColumn(width=520), "Why": st.column_config.TextColumn(width=150)},
    )
    chosen = next((shown[row] for row in event.selection.rows), None)
    if chosen:
        muted(f"{chosen.action}: {chosen.what}{f' ({chosen.note})' if chosen.note else ''}")
    return chosen if chosen and chosen.status else None


def actions(store: Store, everything: list[Line], shown: list[Line], chosen: Line | None) -> None:
    def as_csv() -> bytes:
        out = io.BytesIO()
        write_rows([field.name for field in fields(Line)], map(astuple, shown), out)
        return out.getvalue()

    with st.container(horizontal=True, vertical_alignment="center"):
        size = sum(line.batch == chosen.batch for line in everything) if chosen else 1
        verb = "Redo" if chosen and chosen.status == "undone" else "Undo"
        undo = st.button(f"{verb} its batch of {size}" if size > 1 else f"{verb} the selected", disabled=not chosen)
        label = f"Download {plural(len(shown), 'line')}"
        download.button(label, as_csv, "history.csv", "text/csv", key="history-file")
        if len(shown) > _MOST:
            st.caption(f"The table has the newest {_MOST:,}.")
    if chosen:
        by = decisions.Author(reviewer.name())
        if undo:
            del st.session_state["history"]
            batch = (
                decisions.redo(store, by, chosen.batch) if verb == "Redo" else decisions.undo(store, by, chosen.batch)
            )
            done = "Brought back" if verb == "Redo" else "Took back"
            shell.flash(f"{done} decision {chosen.batch} ({history.in_words(store, batch)}).")
            st.rerun()
