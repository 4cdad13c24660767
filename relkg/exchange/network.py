"""The pyvis page that draws relations. The Graph page and the HTML export share it, and it needs no network."""

from __future__ import annotations

import json
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import DictLoader, Environment
from pyvis.network import Network

from relkg.domain.relation import Relation
from relkg.domain.schema import Schema
from relkg.exchange.palette import MATURITY_LOOKS

_TYPE_COLOURS = {
    "Product": "#3b82f6",
    "Component": "#06b6d4",
    "Standard": "#8b5cf6",
    "Organisation": "#f97316",
    "Role": "#eab308",
    "Person": "#ec4899",
    "Process": "#10b981",
    "Data": "#84cc16",
    "Risk": "#ef4444",
    "Concept": "#94a3b8",
}

# network-layout.js places the nodes, so that none moves once it is placed.
_OPTIONS = {
    "physics": {"enabled": False},
    "layout": {"improvedLayout": False},
    "interaction": {"hover": True, "selectConnectedEdges": False, "zoomSpeed": 0.6},
    "nodes": {"shape": "box", "margin": 6, "labelHighlightBold": False, "borderWidthSelected": 3},
    "edges": {"smooth": False, "selectionWidth": 2.5, "hoverWidth": 1, "arrowStrikethrough": False},
}


def node(concept: str, name: str, kind: str) -> dict[str, Any]:
    return {"id": concept, "name": name, "type": kind}


def edge(relation: Relation, schema: Schema) -> dict[str, Any]:
    return {
        "id": relation.id,
        "from": relation.subject_id,
        "to": relation.object_id,
        "reading": schema.reading(relation.relation_type, negated=relation.is_denial),
        "directed": not schema.is_symmetric(relation.relation_type),
        "maturity": relation.maturity,
        "sources": relation.independent_sources,
    }


def _text(name: str) -> str:
    return (files("relkg.exchange") / name).read_text(encoding="utf-8")


@cache
def page(*, standalone: bool = False) -> str:
    """An empty drawing. A frame gets its content by messages; a standalone page, from the scripts that follow it."""
    network = Network(directed=True)
    network.set_options(json.dumps(_OPTIONS))
    network.templateEnv = Environment(loader=DictLoader({network.path: _text("network.html")}))
    host = "network-export.js" if standalone else "network-frame.js"
    scripts = ("network-layout.js", "network-labels.js", "network.js", "network-tooltip.js", host)
    network.templateEnv.globals.update(
        library=(files("pyvis") / "lib" / "vis-9.1.2" / "vis-network.min.js").read_text(encoding="utf-8"),
        scripts="\n".join(map(_text, scripts)),
        maturities=list(MATURITY_LOOKS.items()),
        type_colours=list(_TYPE_COLOURS.items()),
        standalone=standalone,
    )
    return network.generate_html()
