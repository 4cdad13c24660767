"""Telling the graph something: the statement, and its plan as steps that can be unticked."""

from __future__ import annotations

import streamlit as st

from relkg.exchange.palette import STEP_WORDS
from relkg.ui import reviewer, shell
from relkg.ui.text import markup, muted, notice
from relkg.workspace import configuring
from relkg.workspace.review import telling
from relkg.workspace.review.decisions import Author
from relkg.workspace.session import Store

_HINT = "Acme uses Kafka · Ana left Acme"
_DELETE_HELP = "Rejects the relation that you state, or removes the concept that you name."


def show(store: Store) -> None:
    if not reviewer.known():
        reviewer.form("To tell the graph something, give your name. It goes on your decisions.")
        return
    state = st.session_state
    # While a plan is shown, each edit is reported at once, so that the plan goes as soon as it is out of date.
    text = st.text_input(
        "Statement",
        placeholder=_HINT,
        label_visibility="collapsed",
        key=f"statement-{state.setdefault('tell-turn', 0)}",
        live="plan" in state,
        on_change=lambda: state.update(entered=state.pop("plan", None) is None),
    ).strip()
    with st.container(horizontal=True, vertical_alignment="center"):
        asked = st.button("Show the plan")
        delete = st.toggle("Delete mode", help=_DELETE_HELP, on_change=lambda: state.pop("plan", None))
    if "plan" in state and state["plan"].statement != text:  # The field is empty again after a visit to another page.
        del state["plan"]
    if ((state.pop("entered", False) and text) or asked) and "plan" not in state:
        with st.spinner("Reading…"):
            state["plan"] = telling.plan(store, text, configuring.options_for(store.config()), delete=delete)
        state["plan-number"] = state.get("plan-number", 0) + 1
        st.rerun()
    if "plan" in state:
        with st.container(border=True):
            _plan(store, state["plan"], state["plan-number"])


def _plan(store: Store, plan: telling.Plan, number: int) -> None:
    by, ticked = Author(reviewer.known() or ""), []
    for at, step in enumerate(plan.steps):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            if st.checkbox(f"Step {at + 1}", True, f"step-{number}-{at}", label_visibility="collapsed"):
                ticked.append(step)
            role = "after" if step.action == "add" else "before"
            st.html(markup([(STEP_WORDS[step.action], role), (f" {step.sentence}", "")]))
        for verdict in step.verdicts_of_others(by.name):
            notice(verdict.sentence, "warning" if verdict.is_replaced else "info")
    muted(" ".join(plan.reasoning))
    if not plan.steps:
        st.write("This changes nothing.")
        return
    with st.container(horizontal=True):
        apply = st.button("Apply", type="primary", disabled=not ticked, key=f"apply-{number}")
        discard = st.button("Discard")
    if apply or discard:
        del st.session_state["plan"]
        if apply:
            telling.apply(store, plan, by, ticked)
            shell.flash("Applied. One undo in History takes back the whole plan.")
            st.session_state["tell-turn"] += 1
        st.rerun()
