"""What came of an upload, a re-reading or a removal. It stays on the page until it is dismissed."""

from __future__ import annotations

from dataclasses import dataclass, field

import streamlit as st

from relkg.domain.effects import Edge, EdgeChanges
from relkg.ui import shell
from relkg.ui.text import notice
from relkg.workspace.documents import library, syncing
from relkg.workspace.documents.plans import Action, Plan
from relkg.workspace.review import history
from relkg.workspace.session import Store

_SHOWN = 5


@dataclass
class Result:
    last_event: int
    """In the documents' history, before it began."""
    notices: list[tuple[str, str]] = field(default_factory=list)
    """Each with its tone."""
    names: set[str] = field(default_factory=set)
    """Of the documents that it queued."""
    before: dict[str, Edge] | None = None
    """For a sync that is not over, the edges as they were."""
    edges: EdgeChanges | None = None


def expect(store: Store, plan: Plan | None = None, *, is_folder: bool = False) -> Result:
    """Call it just before the documents are changed."""
    result = st.session_state["result"] = Result(history.last_event(store))
    if plan:
        result.notices = [*((each, "error") for each in plan.errors), *((each, "info") for each in plan.notes)]
        if is_folder or (len(plan.steps) > 1 and plan.taking(Action.CHANGED, Action.UNCHANGED)):
            result.notices.append((plan.in_words(), "info"))
        elif unchanged := plan.taking(Action.UNCHANGED):
            result.notices.append((f"{unchanged[0].name} has been read already, and has not changed.", "info"))
        result.before = syncing.edges_now(store) if is_folder and plan.in_folder else None
    return result


def say(store: Store, message: str, tone: str) -> None:
    expect(store).notices.append((message, tone))


def dismiss(store: Store) -> None:
    """What is still being read may yet have something to say."""
    if result := st.session_state.get("result"):
        st.session_state["result"] = Result(history.last_event(store), names=result.names, before=result.before)


def show(store: Store) -> None:
    result: Result | None = st.session_state.get("result")
    if not result:
        return
    if result.before is not None and not any(each.active for each in library.named(store, result.names)):
        result.edges = EdgeChanges.between(result.before, syncing.edges_now(store))
        result.before = None
    if result.edges:
        is_loss = result.edges.accepted_lost or result.edges.to_review
        effects = [(result.edges.in_words(), "warning" if is_loss else "ok")]
    else:
        effects = [(each, "warning") for each in history.events_in_words(store, result.last_event)]
    if not (notices := effects + result.notices):
        return
    for message, tone in notices[:_SHOWN]:
        notice(message, tone)
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Dismiss", icon=":material/close:", type="tertiary"):
            dismiss(store)
            st.rerun()
        if rest := [message for message, _ in notices[_SHOWN:]] + (result.edges.lines() if result.edges else []):
            st.popover("Show all", type="tertiary").text("\n".join(rest))
        if any(tone == "warning" for _, tone in effects):
            shell.link("review", "Review what changed", queue="changed")
