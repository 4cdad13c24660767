"""The server's side of the triage component.

The browser holds a deck of cards and moves on at once, so no key press waits for the server. It sends every
event that is not yet acknowledged, each numbered and naming its card, and the desk applies each exactly once.
"""

from __future__ import annotations

import threading
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from relkg.domain.decisions import Entry
from relkg.domain.filters import Filter
from relkg.domain.schema import DUTY_TYPES, FALLBACK, Schema
from relkg.domain.verdicts import Choice, Shown
from relkg.errors import RelkgError
from relkg.ui.review.cards import Card
from relkg.ui.text import asset
from relkg.workspace.documents import inspection
from relkg.workspace.graph import concepts
from relkg.workspace.review import audit, corrections, curation, decisions, history, queues
from relkg.workspace.review.decisions import Author
from relkg.workspace.session import Store

Event = dict[str, Any]

_PROBLEMS = 200


@dataclass
class Desk:
    """It lives in the session, and is shared by script runs that may overlap, so it never calls Streamlit."""

    store: Store
    reviewer: str = ""
    queue: str | None = None
    filter: Filter | None = None
    skipped: set[str] = field(default_factory=set)
    cards: dict[str, Card] = field(default_factory=dict)
    """The deck, by the state of each card's relation."""
    client: str = ""
    acknowledged: int = 0
    problems: list[dict[str, Any]] = field(default_factory=list)
    """The latest refusals, each with the number of its event."""
    undone: dict[str, Any] | None = None
    """What the latest undo or redo did."""
    context: dict[str, Any] | None = None
    _batches: dict[int, int] = field(default_factory=dict)
    """The batch that each event made."""
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def receive(self, outbox: dict[str, Any] | None) -> None:
        with self._lock:
            if outbox and outbox["client"] != self.client:
                self.client, self.acknowledged, self._batches, self.problems = outbox["client"], 0, {}, []
                self.undone = None
            for event in outbox["events"] if outbox else ():
                if event["seq"] > self.acknowledged:
                    try:
                        if batch := self._apply(event):
                            self._batches[event["seq"]] = batch
                    except RelkgError as error:
                        self.problems = [*self.problems[-_PROBLEMS:], {"seq": event["seq"], "text": str(error)}]
                    if event.get("fix") or event["action"] in ("undo", "redo", "queue"):
                        self.cards = {}  # A quote can change while its relation's figures do not.
                    self.acknowledged = event["seq"]

    def _apply(self, event: Event) -> int | None:
        # A verdict on a card that the reviewer has gone back to takes the place of their earlier one.
        by = Author(self.reviewer, event.get("note", ""), instead_of=self._batches.get(event.get("after", 0)))
        match event["action"]:
            case "queue":
                self.queue, self.skipped = event["queue"], set()
            case "skip":
                self.skipped.add(event["id"])
            case "context":
                self.context = _context(self.store, event["assertion"])
            case "judge":
                audit.judge(self.store, event["audit"], event["id"], event["right"], self.reviewer)
            case "undo" if "audit" in event:
                audit.judge(self.store, event["audit"], event["id"], None, self.reviewer)
            case "strike":
                return corrections.strike(self.store, event["assertion"], by)
            case "flag":
                return corrections.set_flag(self.store, event["assertion"], event["flag"], event["value"], by)
            case "ban":
                concept = concepts.get(self.store, event["concept"])
                return curation.ban(self.store, concept.key if concept else "", by)
            case "undo" if "of" not in event:
                self._tell(event, "Undone", decisions.undo(self.store, by, own=True))
            case "undo":
                if batch := self._batches.pop(event["of"], None):
                    self._tell(event, "Undone", decisions.undo(self.store, by, batch))
            case "redo":
                self._tell(event, "Brought back", decisions.redo(self.store, by, event["batch"]))
                return int(event["batch"])
            case _:
                return queues.decide(self.store, [choice_of(event)], by)
        return None

    def _tell(self, event: Event, label: str, batch: list[Entry]) -> None:
        redoable = batch[0].batch if event["action"] == "undo" else None
        self.undone = {
            "seq": event["seq"],
            "label": label,
            "text": history.in_words(self.store, batch),
            "batch": redoable,
        }

    def state(self) -> dict[str, Any]:
        """Taken before the cards are read, so that the cards are never older than the acknowledgement."""
        with self._lock:
            told = {"problems": self.problems, "undone": self.undone, "context": self.context}
            return {"client": self.client, "reviewer": self.reviewer, "ack": self.acknowledged, **told}


def choice_of(event: Event) -> Choice:
    """The verdict that the browser has sent, with what its card showed."""
    shown: Any = {
        name: tuple(value) if isinstance(value, list) else value for name, value in event.get("shown", {}).items()
    }
    details: Any = {name: event.get(name) for name in ("relation_type", "subject", "object", "scope")}
    exceptions = tuple(event["exceptions"].split(";")) if "exceptions" in event else None
    return Choice(event["id"], event["action"], exceptions=exceptions, shown=Shown(**shown), **details)


def _context(store: Store, assertion: str) -> dict[str, Any]:
    found = inspection.context(store, assertion)
    item = found.evidence
    return {
        "id": assertion,
        "parts": [(found.before, ""), (item.evidence, "quote"), (found.after, "")],
        "source": item.citation,
        "citation": f"“{item.evidence}” ({', '.join(filter(None, (item.citation, item.document_date)))})",
        "link": {"document": item.document, "passage": (found.passage or 0) + 1},
    }


def desk_for(store: Store, reviewer: str, key: str) -> Desk:
    """The session's desk, having taken in what the browser has sent."""
    desk: Desk = st.session_state.setdefault(f"{key}-desk", Desk(store))
    desk.reviewer = reviewer
    _receive(key)
    return desk


def _receive(key: str) -> None:
    st.session_state[f"{key}-desk"].receive(st.session_state.get(key, {}).get("outbox"))


def mount(key: str, state: dict[str, Any], cards: list[Card], schema: Schema, **view: Any) -> None:
    triage = st.components.v2.component(
        "relkg_triage",
        html='<div id="triage"></div>',
        css=asset("marks.css") + asset("triage.css"),
        js="".join(map(asset, ("elements.js", "outbox.js", "triage-view.js", "triage.js"))),
    )
    types = [
        {
            "name": name,
            "reading": kind.reading,
            "denial": schema.reading(name, negated=True),
            "isDuty": name in DUTY_TYPES,
        }
        for name, kind in schema.relations.items()
        if name != FALLBACK
    ]
    # The callback also runs when the reviewer has already left the page.
    triage(
        key=key,
        data={**state, **view, "key": key, "cards": cards, "types": types},
        on_outbox_change=lambda: _receive(key),
    )
