"""The drawing, in a frame that lives as long as the page, and the line that says what it leaves out."""

from __future__ import annotations

import streamlit as st

from relkg.domain.schema import Schema
from relkg.domain.text import plural
from relkg.exchange import network
from relkg.ui.graph.visit import Visit
from relkg.ui.text import asset, muted
from relkg.workspace.querying.exploring import Drawing

_KEY = "graph-canvas"


def show(visit: Visit, drawing: Drawing, schema: Schema) -> None:
    nodes = [
        network.node(node.id, node.name, node.type)
        | {"hidden": drawing.hidden[node.key], "marked": node.key in visit.view.centres}
        for node in drawing.nodes
    ]
    scene = {
        "id": visit.scene,
        "nodes": nodes,
        "edges": [network.edge(relation, schema) for relation in drawing.relations],
        "selected": visit.relation or visit.concept,
    }
    canvas = st.components.v2.component(
        "relkg_graph", css=asset("graph.css"), js=asset("graph-clicks.js") + asset("graph.js")
    )
    canvas(
        key=_KEY,
        data={"scene": scene, "page": None if visit.framed else network.page()},
        on_pick_change=lambda: visit.receive(st.session_state[_KEY].get("pick")),
    )
    muted(_summary(visit, drawing))


def _summary(visit: Visit, drawing: Drawing) -> str:
    drawn = len(drawing.relations)
    shown = f"{plural(len(drawing.nodes), 'concept')} and {plural(drawn, 'relation')}"
    if drawn >= drawing.total:
        return f"Showing {shown}: all that pass the filters."
    lead = "Showing" if visit.view.centres else "Showing the most connected part:"
    return f"{lead} {shown}. Hidden: {drawing.total - drawn:,} of the {drawing.total:,} that pass the filters."
