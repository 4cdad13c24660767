"""A queue as a table, for deciding many items at once."""

from __future__ import annotations

from typing import Any

import pandas as pd
import streamlit as st

from relkg.domain.filters import Filter
from relkg.domain.relation import Relation
from relkg.domain.schema import FALLBACK, Schema
from relkg.domain.text import gist, plural
from relkg.domain.verdicts import AGREE, Choice
from relkg.errors import RelkgError
from relkg.ui import shell
from relkg.workspace.review import decisions, history, queues
from relkg.workspace.review.decisions import Author
from relkg.workspace.review.proposals import Proposal
from relkg.workspace.session import Store

_ROWS = 300
_ACTIONS = {
    "proposals": {"Accept": "accept", "Dismiss": "dismiss"},
    "merges": {"Merge": "accept", "Keep apart": "dismiss"},
    "quarantine": {"Reject": "reject"},
}
_ON_RELATIONS = {"Accept": AGREE, "Reject": "reject", "Reverse": "reverse", "Confirm the denial": "deny"}


def show(store: Store, queue: str, where: Filter, schema: Schema, reviewer: str) -> None:
    # A selection is a list of row numbers, so the rows must stay as they were shown until it is used.
    key = f"table-{queue}-{hash(where)}-{st.session_state.setdefault('table-turn', 0)}"
    if key not in st.session_state:
        st.session_state["table-items"] = queues.items(store, queue, where, _ROWS)
    items = st.session_state["table-items"]
    bar = st.container(horizontal=True, vertical_alignment="center")
    chosen = []
    if items:
        frame = pd.DataFrame(_row(item, schema) for item in items)
        event = st.dataframe(frame, hide_index=True, key=key, on_select="rerun", selection_mode="multi-row", height=440)
        chosen = [items[row] for row in event.selection.rows]
    if len(items) in (0, _ROWS):
        st.caption(f"These are the first {_ROWS}." if items else "There is nothing here.")
    with bar:
        actions = _ACTIONS.get(queue, _ON_RELATIONS)
        pressed = [action for label, action in actions.items() if st.button(label, disabled=not chosen)]
        kind = None
        if queue not in ("proposals", "merges"):
            kinds = [name for name in schema.relations if name != FALLBACK]
            kind = st.selectbox(
                "New type", kinds, index=None, placeholder="New type", label_visibility="collapsed", width=190
            )
            pressed += ["retype"] if st.button("Retype", disabled=not (chosen and kind)) else []
        by = Author(reviewer, st.text_input("Why", placeholder="Why (optional)", label_visibility="collapsed"))
        st.text(f"{len(chosen)} selected")
        undo = st.button("Undo my last", icon=":material/undo:")
        undone = st.session_state.get("table-undone")
        redo = undone and st.button("Redo", icon=":material/redo:")
    if not (pressed or undo or redo):
        return
    try:
        st.session_state["table-undone"] = None
        if undo:
            batch = decisions.undo(store, by, own=True)
            st.session_state["table-undone"] = batch[0].batch
            shell.flash(f"Took back {plural(len(batch), 'decision')} ({history.in_words(store, batch)}).")
        elif redo:
            shell.flash(f"Brought back {history.in_words(store, decisions.redo(store, by, undone))}.")
        else:
            new_type = kind if pressed[0] == "retype" else None
            queues.decide(
                store, [Choice(item.id, pressed[0], new_type, shown=queues.shown(item)) for item in chosen], by
            )
            shell.flash(f"Saved {plural(len(chosen), 'decision')}, which one undo takes back.")
    except RelkgError as error:
        shell.flash(f"Nothing was saved. {error}", "error")
    st.session_state["table-turn"] += 1
    st.rerun()


def _row(item: queues.Item, schema: Schema) -> dict[str, Any]:
    if isinstance(item, Relation):
        return {
            "Subject": item.subject,
            "Relation": schema.reading(item.relation_type, negated=item.is_denial),
            "Object": f"{item.object}{item.qualification}",
            "Sources": item.independent_sources,
            "Quote": next((gist(each.evidence) for each in (*item.supporting, *item.evidence, *item.superseded)), ""),
            "Against": gist(item.against[0].evidence) if item.against and not item.is_denial else "",
            "Why": "; ".join(
                item.reasons + [f"{v.reviewer} accepted the opposite" for v in item.verdicts if v.on_opposite]
            ),
        }
    if isinstance(item, Proposal):
        change = {"Before": item.before, "After": item.after or "removed", "Reason": item.reason}
        return change | {"Quote": gist(item.evidence[0].evidence), "Effect": item.effect}
    merge = {"Merge": item.concept.name, "Into": item.into.name, "Reason": item.reason}
    return merge | {"Would validate": "; ".join(item.would_validate), "Verdicts that clash": "; ".join(item.clashes)}
