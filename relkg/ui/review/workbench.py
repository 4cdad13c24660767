"""The Review page's filters, and its two views of a queue."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from relkg.domain.filters import Filter
from relkg.domain.schema import Schema
from relkg.domain.states import Queue
from relkg.ui import reviewer, shell
from relkg.ui.review import cards, desk, table
from relkg.workspace.documents import library
from relkg.workspace.graph import concepts, relations
from relkg.workspace.review import queues
from relkg.workspace.session import Store

LABELS = {
    "conflicting": "Conflicting",
    "changed": "Changed",
    "ambiguous": "Ambiguous",
    "quarantine": "Quarantine",
    "conditional": "Context-dependent",
    "proposals": "Proposals",
    "merges": "Merges",
    "candidates": "Candidates",
    "duties": "Duties",
}
_DECK = 12
_CHOICES = 300


def show(store: Store) -> None:
    mine, schema = desk.desk_for(store, reviewer.name(), "triage"), store.config().types
    where, as_table = _filters(store, schema)
    state, counts = mine.state(), queues.counts(store, where)
    if (asked := shell.linked("queue")) in LABELS:
        mine.queue = asked
    if mine.queue is None or (where != mine.filter and not counts[mine.queue]):
        mine.queue = next((name for name in LABELS if counts[name]), mine.queue or "candidates")
    mine.filter, queue = where, mine.queue
    deck = [] if as_table else _deck(mine, queue, where, schema)
    if (linked := shell.linked("relation")) and (relation := relations.get(store, linked)):
        deck.insert(0, cards.of_item(mine.store, relation, schema))
    others = any(count for name, count in counts.items() if name != queue)
    empty = "Nothing here matches the filters." if where != Filter() else "This queue is done."
    desk.mount(
        "triage",
        state,
        deck,
        schema,
        view=repr((queue, where, as_table)),
        queue=queue,
        queues=[{"name": name, "label": label, "count": counts[name]} for name, label in LABELS.items()],
        skipped=len(mine.skipped),
        empty=f"{empty} {'Press Q for the next queue.' if others else 'Next, see the graph or export it.'}",
        cards_hidden=as_table,
    )
    if as_table:
        table.show(store, queue, where, schema, mine.reviewer)


def _deck(mine: desk.Desk, queue: str, where: Filter, schema: Schema) -> list[cards.Card]:
    """A verdict leaves the other cards as they were, so only a relation that has changed has its quotes read."""
    skipped, made = set(mine.skipped), mine.cards
    if queue not in list(Queue):
        found = queues.items(mine.store, queue, where, _DECK + len(skipped))
        return [cards.of_item(mine.store, item, schema) for item in found if item.id not in skipped][:_DECK]
    listed = relations.best_first(mine.store, replace(where, queue=queue), _DECK + len(skipped), evidence=False)
    states = {each.id: repr(each) for each in [each for each in listed if each.id not in skipped][:_DECK]}
    for relation in relations.by_id(mine.store, [id for id, state in states.items() if state not in made]):
        made[states[relation.id]] = cards.of_item(mine.store, relation, schema)
    deck = {state: made[state] for state in states.values() if state in made}
    if mine.cards is made:  # Otherwise a fix has come in meanwhile.
        mine.cards = deck
    return list(deck.values())


def _filters(store: Store, schema: Schema) -> tuple[Filter, bool]:
    # The choices are taken once a visit, as reading them after every verdict would slow the cards down.
    if "filter-text" not in st.session_state or "filter-choices" not in st.session_state:
        names = [each.name for each in concepts.search(store, limit=_CHOICES)]
        st.session_state["filter-choices"] = library.choices(store), names
    for name in ("document", "concept"):
        if asked := shell.linked(name):
            st.session_state["filter-choices"][name == "concept"].append(asked)
            st.session_state[f"filter-{name}"] = asked
    documents, names = st.session_state["filter-choices"]
    columns = st.columns([3, 3, 3, 3, 1.5, 1.8], vertical_alignment="center")
    text = columns[0].text_input("Text", key="filter-text", placeholder="Part of a name", label_visibility="collapsed")

    def pick(at: int, label: str, choices: Sequence[str]) -> str | None:
        return columns[at].selectbox(
            label,
            list(dict.fromkeys(choices)),
            index=None,
            key=f"filter-{label.lower()}",
            placeholder=f"Any {label.lower()}",
            label_visibility="collapsed",
            accept_new_options=True,
        )

    document, concept = pick(1, "Document", documents), pick(2, "Concept", names)
    kind = pick(3, "Type", list(schema.relations))
    as_table = columns[4].toggle("Table")
    with columns[5]:
        reviewer.menu()
    where = Filter(
        types=(kind,) if kind else (),
        documents=(document,) if document else (),
        concept=concepts.key_of(store, concept) if concept else None,
        text=text,
    )
    return where, as_table
