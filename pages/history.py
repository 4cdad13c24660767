import io
from dataclasses import astuple, fields

import pandas as pd
import streamlit as st

from relkg.exchange.csv import write_rows
from relkg.ui import reviewer, shell
from relkg.ui.text import plural
from relkg.workspace import history, review

MOST = 2000

with shell.page() as store:
    # A selection is a list of row numbers, so the lines must not move under it.
    turn = st.session_state.setdefault("history-turn", 0)
    if "history-text" not in st.session_state or st.session_state.get("history", [None])[0] != turn:
        st.session_state["history"] = turn, history.lines(store)
    everything = st.session_state["history"][1]
    if not everything:
        st.write("Nobody has decided anything yet.")
        shell.link("review", "Start reviewing")
        st.stop()
    columns = st.columns([3, 2, 2, 2])
    text = columns[0].text_input("Text", key="history-text", placeholder="A name, or words of a note")
    who = columns[1].selectbox(
        "Reviewer", sorted({line.reviewer for line in everything}), index=None, placeholder="Anyone"
    )
    action = columns[2].selectbox("Action", sorted({line.action for line in everything}), index=None, placeholder="Any")
    since = columns[3].date_input("Since", value=None)
    shown = [line for line in everything if line.matches(text, who, action, str(since or ""))]
    header = [field.name for field in fields(history.Line)]
    titles = ["No.", "Batch", "When (UTC)", "Who", "Action", "What", "Why", "Status"]
    frame = pd.DataFrame(map(astuple, shown[:MOST]), columns=titles)
    frame["When (UTC)"] = [line.made_at[:19].replace("T", " ") for line in shown[:MOST]]
    key = f"history-{turn}-{hash((text, who, action, since))}"
    event = st.dataframe(
        frame,
        hide_index=True,
        key=key,
        on_select="rerun",
        selection_mode="single-row",
        height=min(460, 38 + 35 * len(frame)),
    )
    chosen = next((shown[row] for row in event.selection.rows if shown[row].status == "standing"), None)

    def as_csv() -> bytes:
        out = io.BytesIO()
        write_rows(header, map(astuple, shown), out)
        return out.getvalue()

    with st.container(horizontal=True, vertical_alignment="center"):
        size = sum(line.batch == chosen.batch for line in everything) if chosen else 1
        undo = st.button(f"Undo its batch of {size}" if size > 1 else "Undo the selected", disabled=not chosen)
        st.download_button(
            f"Download {plural(len(shown), 'line')}", as_csv, "history.csv", "text/csv", on_click="ignore"
        )
        if len(shown) > MOST:
            st.caption(f"The table has the newest {MOST:,}.")
    if chosen:
        by = review.Author(reviewer.name())
        if undo:
            st.session_state["history-turn"] += 1
            review.undo(store, by, chosen.batch)
            shell.flash(f"Took back decision {chosen.batch}.")
            st.rerun()
