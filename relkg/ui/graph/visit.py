"""What the page remembers between clicks."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import streamlit as st

from relkg.ui.graph import address, controls
from relkg.ui.graph.address import Request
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
    expanded: list[str] = field(default_factory=list)
    """The address's expansions that the view has had."""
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
                if action == "expand":
                    address.write(self.request, [*self.expanded, concept])
            case {"action": "nothing"}:
                self.concept = self.relation = None


def forget_if_arriving() -> None:
    """The graph may have changed while another page was open."""
    if controls.is_arriving():
        st.session_state.pop(_KEY, None)


def current(store: Store, request: Request) -> Visit:
    """The visit goes on for as long as the address only gains expansions."""
    visit: Visit | None = st.session_state.get(_KEY)
    wanted = address.expansions()
    if not (visit and visit.view.keys and visit.request == request and visit.expanded == wanted[: len(visit.expanded)]):
        visit = Visit(store, request, request.view(store))
    for concept in wanted[len(visit.expanded) :]:
        if node := concepts.get(store, concept):
            visit.view = exploring.expand(store, visit.view, node.key)
        visit.expanded.append(concept)
    st.session_state[_KEY] = visit
    return visit
