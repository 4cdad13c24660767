"""The pieces of the Overview page."""

from __future__ import annotations

from typing import Any

import streamlit as st

from relkg.domain.states import Queue
from relkg.domain.text import plural
from relkg.exchange.palette import MATURITY_LOOKS
from relkg.ui import reviewer, shell
from relkg.ui.review import cards, desk
from relkg.ui.review.workbench import LABELS
from relkg.ui.text import muted, notice
from relkg.workspace.documents import library
from relkg.workspace.review import audit, history
from relkg.workspace.session import Store

_PLAIN = "#4c7fe8"
_WHY = {
    "conflicting": "sources disagree",
    "changed": "their quotes have changed",
    "proposals": "they hold edges back",
    "ambiguous": "one key each",
    "conditional": "each needs a scope",
    "quarantine": "they need a type",
    "candidates": "the best come first",
    "duties": "quickest in the reader",
}


def figures(stats: dict[str, Any]) -> None:
    columns = st.columns(6)
    for column, name in zip(columns, ("documents", "concepts", "relations", "edges"), strict=False):
        column.metric(name.capitalize(), f"{stats[name]:,}")
    columns[4].metric("ASSOCIATED_WITH", f"{stats['associated_with_share']:.1%}", help="Of the assertions kept.")
    columns[5].metric("Set aside", f"{stats['set_aside_share']:.1%}", help="Of all assertions, by the gate.")


def charts(stats: dict[str, Any]) -> None:
    waiting = sum(stats["queues"][name] for name in Queue)
    automatic = max(0, stats["relations"] - waiting - stats["decided"])
    progress = [("Decided", stats["decided"]), ("Validated by sources", automatic)]
    progress += [(LABELS[name], stats["queues"][name]) for name in Queue]
    left, middle, right = st.columns(3)
    with left:
        _bars("Maturity", [(*MATURITY_LOOKS[name], count) for name, count in stats["maturities"].items()])
    with middle:
        _bars("Types", [(name, _PLAIN, n) for name, n in sorted(stats["types"].items(), key=lambda item: -item[1])])
    with right:
        settled = 1 - waiting / stats["relations"]
        _bars(
            f"Review: {settled:.0%} settled",
            [(word, _PLAIN if at < 2 else "#7c8aa0", n) for at, (word, n) in enumerate(progress)],
        )


def _bars(title: str, bars: list[tuple[str, str, int]]) -> None:
    x = {"field": "count", "type": "quantitative", "axis": None, "scale": {"domainMax": 1.2 * max(n for *_, n in bars)}}
    colour = {"field": "colour", "type": "nominal", "scale": None}
    ink = "#fafafa" if st.context.theme.type == "dark" else "#31333f"
    spec = {
        "title": title,
        "data": {"values": [{"name": name, "colour": shade, "count": count} for name, shade, count in bars]},
        "encoding": {
            "x": x,
            "y": {
                "field": "name",
                "type": "nominal",
                "sort": None,
                "axis": {"title": None, "labelLimit": 170, "labelOverlap": False},
            },
        },
        "layer": [
            {"mark": "bar", "encoding": {"color": colour}},
            {
                "mark": {"type": "text", "align": "left", "dx": 4, "color": ink},
                "encoding": {"text": {"field": "count", "format": ","}},
            },
        ],
    }
    st.vega_lite_chart(spec=spec, height=270, width="stretch")


def next_steps(store: Store, stats: dict[str, Any]) -> None:
    st.subheader("What to do next", anchor=False)
    if unfinished := library.retryable(store):
        shell.link("documents", f"Look at {plural(len(unfinished), 'document')} not read whole")
    for name in [name for name in _WHY if stats["queues"][name]][:3]:
        shell.link("review", f"{LABELS[name]} ({stats['queues'][name]:,}): {_WHY[name]}", queue=name)
    if stats["edges"]:
        shell.link("export", f"Export {plural(stats['edges'], 'edge')}")
    kept, decided = history.recent_acceptance(store)
    if decided >= 10:
        advice = "The best come first, so it may be time to stop." if kept < decided / 3 else "Reviewing still pays."
        st.caption(f"{kept} of the last {decided} verdicts kept the relation. {advice}")


def audit_in_progress(store: Store) -> bool:
    """Shows the cards of an audit that this reviewer is working through, if there is one."""
    if not st.session_state.get("auditing"):
        return False
    mine = desk.desk_for(store, reviewer.name(), "audit")
    if size := st.session_state.pop("audit-size", None):  # Only now is the reviewer's name known.
        audit.start(store, size, mine.reviewer)
    state, (current,), schema = mine.state(), audit.recent(store, by=mine.reviewer), store.config().types
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text(f"Audit: {current.judged} judged, {len(current.waiting)} to go")
        if st.button("See the result", type="secondary" if current.waiting else "primary"):
            st.session_state["auditing"] = False
            st.rerun()
    deck = [cards.for_audit(each, current.number, schema) for each in current.waiting[:12]]
    desk.mount("audit", state, deck, schema, view=current.number, empty=current.in_words(), unskippable=True)
    return True


def audit_summary(store: Store, edges: int) -> None:
    st.subheader("How good is this graph?", anchor=False)
    audits = audit.recent(store, 4)
    for at, each in enumerate(audits):
        (notice if at == 0 else st.caption)(each.in_words())
        if at == 0 and (each.added_since or each.removed_since):
            moved = f"{plural(each.added_since, 'edge')} added and {each.removed_since:,} removed"
            notice(f"The graph has changed since: {moved}. Draw a new sample to measure it as it is.", "warning")
    if not audits:
        st.caption("Judge a random sample of the edges, and get the graph's precision with its margin of error.")
    own = next(iter(audit.recent(store, by=reviewer.known() or "")), None)
    shown, st.session_state["judged-wrong"] = st.session_state.get("judged-wrong", []), own.wrong if own else []
    with st.container(horizontal=True, vertical_alignment="bottom"):
        size = st.number_input("Sample size", 5, 500, 50, 5, width=150)
        if st.button("Draw a sample", disabled=not edges):
            st.session_state["auditing"], st.session_state["audit-size"] = True, size
            st.rerun()
        if own and own.waiting and st.button(f"Judge the other {len(own.waiting)}", type="primary"):
            st.session_state["auditing"] = True
            st.rerun()
        if own and own.wrong and st.button(f"Reject the {len(own.wrong)} judged wrong", key="reject-wrong"):
            audit.reject_wrong(store, shown, reviewer.name())
            st.rerun()
    for relation in own.wrong if own else ():
        accepted = "".join(f", accepted by {each.reviewer}" for each in relation.verdicts)
        muted(f"Judged wrong: {relation.sentence(store.config().types)}{accepted}")
