"""The pieces of the Ask page."""

from __future__ import annotations

from html import escape

import pandas as pd
import streamlit as st

from relkg.domain.answers import Answer
from relkg.domain.relation import Relation
from relkg.domain.schema import Schema
from relkg.exchange.palette import ANSWER_LOOKS, MATURITY_LOOKS, STEP_WORDS
from relkg.ui import reviewer, shell
from relkg.ui.review.cards import statistics
from relkg.ui.text import badge, highlighted, markup, muted
from relkg.workspace import configuring
from relkg.workspace.graph import concepts
from relkg.workspace.querying import asking
from relkg.workspace.review import history, telling
from relkg.workspace.review.decisions import Author
from relkg.workspace.session import Store

_DETAILED = 20
_QUOTES = 50


def question(store: Store) -> None:
    words_tab, pickers_tab = st.tabs(["In words", "Pick"])
    with words_tab, shell.explained():
        hint = "Does A require B? · What uses A? · What is known about A? · How is A connected to B?"
        if text := st.text_input("Question", placeholder=hint, label_visibility="collapsed").strip():
            _answer(store, asking.ask(store, text, configuring.options_for(store.config())), "words")
    with pickers_tab, shell.explained():
        names, columns = [each.name for each in concepts.search(store, limit=2000)], st.columns(3)
        subject = columns[0].selectbox("Subject", names, index=None, accept_new_options=True, placeholder="Any")
        kind = columns[1].selectbox("Type", list(store.config().types.relations), index=None, placeholder="Any")
        target = columns[2].selectbox("Object", names, index=None, accept_new_options=True, placeholder="Any")
        if subject or target:
            _answer(store, asking.look_up(store, subject, kind, target), "pickers")


def _answer(store: Store, found: Answer, key: str) -> None:
    schema = store.config().types
    st.html(f'<div class="rk-answer">{badge(*ANSWER_LOOKS[found.answer])}<p>{escape(found.sentence)}</p></div>')
    muted(f"Read as: {found.read_as}")
    everything = [*found.relations, *found.history]
    if len(everything) > 1:
        rows = (
            (
                each.sentence(schema),
                ANSWER_LOOKS[each.answer][0],
                MATURITY_LOOKS[each.maturity][0],
                each.independent_sources,
            )
            for each in everything
        )
        frame = pd.DataFrame(rows, columns=["Relation", "Answer", "Maturity", "Sources"])
        st.dataframe(frame, hide_index=True, height=min(250, 38 + 35 * len(frame)), key=f"relations-{key}")
    if everything and st.toggle("Details", key=f"details-{key}"):
        for relation in everything[:_DETAILED]:
            with st.container(border=True):
                _details(store, relation, schema)
        if len(everything) > _DETAILED:
            st.caption(f"These are the first {_DETAILED}; a narrower question shows the others.")


def _details(store: Store, relation: Relation, schema: Schema) -> None:
    figures = " · ".join(f"{name}: {value}" for name, value in statistics(relation))
    quotes = [*relation.evidence, *relation.opposing]
    lines = [
        f"<b>{escape(relation.sentence(schema))}</b> &nbsp;{badge(*MATURITY_LOOKS[relation.maturity])}",
        escape("; ".join(relation.reasons)),
        f'<span class="rk-muted">{escape(figures)}</span>',
    ]
    for item in quotes[:_QUOTES]:
        side = "Against" if item.is_negated or item in relation.opposing else "For"
        source = ", ".join(filter(None, (item.citation, item.document_date)))
        lines.append(f'{side}: “{markup(highlighted(item))}” <span class="rk-muted">{escape(source)}</span>')
    lines += [f"and {len(quotes) - _QUOTES:,} more quotes, which an export holds"] if len(quotes) > _QUOTES else []
    for line in history.lines(store, relation.id):
        remarks = "".join(f" ({remark})" for remark in (line.note, line.status) if remark not in ("", "standing"))
        lines.append(escape(f"{line.made_at[:10]}, {line.reviewer}: {line.action}{remarks}"))
    st.html("".join(f'<p class="rk-line">{line}</p>' for line in lines))
    shell.link("review", "Review it", relation=relation.id)


def statement(store: Store) -> None:
    if not reviewer.known():
        reviewer.form("To tell the graph something, give your name. It goes on your decisions.")
        return
    turn = st.session_state.setdefault("tell-turn", 0)
    with st.form(f"tell-{turn}", border=False):
        hint = "Acme uses Kafka · Ana left Acme · Acme does not use Redis"
        text = st.text_input("Statement", placeholder=hint, label_visibility="collapsed")
        with st.container(horizontal=True, vertical_alignment="center"):
            planned = st.form_submit_button("Show the plan")
            delete = st.toggle(
                "Delete mode", help="Rejects the relation that you state, or removes the concept that you name."
            )
    if planned:
        st.session_state.pop("plan", None)
        with st.spinner("Reading…"):
            st.session_state["plan"] = telling.plan(store, text, configuring.options_for(store.config()), delete=delete)
    if plan := st.session_state.get("plan"):
        with st.container(border=True):
            _plan(store, plan)


def _plan(store: Store, plan: telling.Plan) -> None:
    for step in plan.steps:
        role = "after" if step.action == "add" else "before"
        st.html(markup([(STEP_WORDS[step.action], role), (f" {step.sentence}", "")]))
    muted(" ".join(plan.reasoning))
    if not plan.steps:
        st.write("This changes nothing.")
        return
    with st.container(horizontal=True):
        apply, discard = st.button("Apply", type="primary"), st.button("Discard")
    if apply or discard:
        del st.session_state["plan"]
        if apply:
            telling.apply(store, plan, Author(reviewer.known() or ""))
            shell.flash("Applied. One undo in History takes back the whole plan.")
            st.session_state["tell-turn"] += 1
        st.rerun()
