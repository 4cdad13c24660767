"""What the page remembers between clicks."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import streamlit as st

from relkg.ui.graph.controls import CONCEPT, Request
from relkg.workspace.graph import concepts
from relkg.workspace.querying import exploring
from relkg.workspace.querying.exploring import View
from relkg.workspace.session import Store

_KEY = "graph-visit"


@dataclass
class Visit:
    store: Store
    request: Request
    view: View
    scene: str = field(default_factory=lambda: uuid4().hex)
    """While it stays the same, the browser moves nothing that it has drawn."""
    concept: str | None = None
    relation: str | None = None
    """The ids of what is selected. With both, the relation was opened from the concept's list."""
    framed: bool = False
    """Whether the browser is known to have the drawing's page, which is too large to send with every click."""

    def receive(self, event: dict[str, Any] | None) -> None:
        self.framed = bool(event and event["action"] != "lost")
        match event:
            case {"action": "relation" | "listed" as action, "id": relation}:
                self.view = exploring.including(self.store, self.view, relation)
                self.concept, self.relation = self.concept if action == "listed" else None, relation
            case {"action": "concept" | "expand" as action, "id": concept}:
                self.concept, self.relation = concept, None
                if action == "expand" and (node := concepts.get(self.store, concept)):
                    self.view = exploring.expand(self.store, self.view, node.key)
            case {"action": "nothing"}:
                self.concept = self.relation = None


def forget_if_arriving() -> None:
    """The graph may have changed while another page was open. Streamlit drops a page's widgets on leaving it."""
    if CONCEPT not in st.session_state:
        st.session_state.pop(_KEY, None)


def current(store: Store, request: Request) -> Visit:
    visit: Visit | None = st.session_state.get(_KEY)
    if visit is None or visit.request != request or not visit.view.keys:
        visit = st.session_state[_KEY] = Visit(store, request, request.view(store))
    return visit
