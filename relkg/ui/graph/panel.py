"""Beside the drawing: a relation's card, a concept's relations, or the steps of a path."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from relkg.domain.concepts import Node
from relkg.domain.relation import Relation
from relkg.domain.schema import Schema
from relkg.domain.text import plural
from relkg.exchange.palette import MATURITY_LOOKS
from relkg.ui import reviewer
from relkg.ui.graph import address
from relkg.ui.graph.visit import Visit
from relkg.ui.review import cards, desk
from relkg.ui.text import asset, heading, muted, notice
from relkg.workspace.graph import concepts, relations
from relkg.workspace.querying import exploring
from relkg.workspace.querying.exploring import LONGEST_PATH, Drawing

_CARD, _LIST = "graph-card", "graph-list"
_LISTED = 200


def show(visit: Visit, drawing: Drawing, schema: Schema) -> None:
    centres = [node for node in drawing.nodes if node.key in visit.view.centres]
    if visit.relation:
        _relation(visit, visit.relation, schema)
    elif visit.concept and (node := concepts.get(visit.store, visit.concept)):
        _concept(visit, node, drawing, schema)
    elif len(centres) == 2:
        _path(visit, centres, drawing, schema)
    elif centres:
        _concept(visit, centres[0], drawing, schema)
    elif drawing.relations:
        heading("Best supported in this view")
        muted("Click an edge for its quotes and verdicts, or a concept for its relations. Double-click to expand.")
        best = sorted(drawing.relations, key=lambda each: (each.maturity != "VALIDATED", -each.independent_sources))
        _list(visit, best[:_LISTED], schema)
    else:
        notice("No relation passes the filters; clear one, or turn on the unreviewed relations.")


def _relation(visit: Visit, chosen: str, schema: Schema) -> None:
    name = reviewer.known()
    state = desk.desk_for(visit.store, name or "", _CARD).state()
    relation = relations.get(visit.store, chosen)
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        back = {"action": "concept", "id": visit.concept} if visit.concept else {"action": "nothing"}
        st.button(
            "Back to the list", icon=":material/arrow_back:", type="tertiary", on_click=visit.receive, args=[back]
        )
        if not name:
            with st.popover("Give your name to decide", icon=":material/person:", type="tertiary"):
                reviewer.form("Your name goes on your decisions. You are asked only once.")
    deck = [cards.of_relation(relation, schema)] if relation else []
    empty = "This relation has been changed into another, or removed."
    desk.mount(_CARD, state, deck, schema, view=chosen, single=True, readonly=not name, empty=empty)


def _concept(visit: Visit, node: Node, drawing: Drawing, schema: Schema) -> None:
    listed, total = exploring.relations_of(visit.store, node.key, visit.view.where, _LISTED)
    hidden = drawing.hidden.get(node.key, total)
    heading(node.name)
    facts = [node.type, plural(total, "relation")]
    facts += [f"{hidden:,} not drawn"] if hidden else []
    facts += [f"{node.relations - total:,} more outside the filters"] if node.relations > total else []
    facts += [f"the first {len(listed)} listed"] if total > len(listed) else []
    muted(" · ".join(facts))
    with st.container(horizontal=True):
        expand = {"action": "expand", "id": node.id}
        st.button("Expand", icon=":material/open_in_full:", disabled=not hidden, on_click=visit.receive, args=[expand])
        st.button(
            "Centre on it",
            icon=":material/my_location:",
            disabled=visit.view.centres == (node.key,),
            on_click=lambda: address.write(replace(visit.request, concept=node.name, goal=None)),
        )
    _list(visit, listed, schema)


def _path(visit: Visit, ends: Sequence[Node], drawing: Drawing, schema: Schema) -> None:
    heading(f"From {ends[0].name} to {ends[1].name}")
    drawn = {relation.id: relation for relation in drawing.relations}
    if not visit.view.path:
        notice(f"No path of up to {LONGEST_PATH} steps passes the filters; clear one, or show unreviewed relations.")
    elif all(step in drawn for step in visit.view.path):
        muted(f"A shortest path has {plural(len(visit.view.path), 'step')}, whichever way its relations point.")
        _list(visit, [drawn[step] for step in visit.view.path], schema)
    else:
        notice("A step of this path no longer holds; reload the page to look for another.")


def _list(visit: Visit, listed: Sequence[Relation], schema: Schema) -> None:
    rows = [
        {
            "id": each.id,
            "sentence": cards.sentence_of(each, schema),
            "look": MATURITY_LOOKS[each.maturity],
            "sources": plural(each.independent_sources, "source"),
        }
        for each in listed
    ]
    listing = st.components.v2.component(
        "relkg_graph_list", css=asset("marks.css") + asset("graph.css"), js=asset("graph-list.js")
    )
    listing(key=_LIST, data=rows, on_pick_change=lambda: visit.receive(st.session_state[_LIST].get("pick")))
