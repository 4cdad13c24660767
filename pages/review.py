import streamlit as st

from relkg.store.views import Filter
from relkg.ui import reviewer, shell
from relkg.ui.review import cards, desk
from relkg.workspace import proposals, relations

LABELS = {
    "conflicting": "Conflicting",
    "ambiguous": "Ambiguous",
    "quarantine": "Quarantine",
    "conditional": "Context-dependent",
    "candidates": "Candidates",
    "proposals": "Proposals",
}

with shell.page() as store:
    if not relations.count(store, Filter()):
        st.write("There is nothing to review yet.")
        shell.link("documents", "Upload documents, or try the sample")
        st.stop()
    mine = desk.desk_for(store, reviewer.name(), "triage")
    state, counts, schema = mine.state(), relations.queue_counts(store), store.config().types
    mine.queue = mine.queue or next((name for name in LABELS if counts[name]), "candidates")
    if mine.queue == "proposals":
        deck = [cards.of_proposal(each) for each in proposals.best_first(store, Filter(), 20 + len(mine.skipped))]
    else:
        found = relations.best_first(store, Filter(queue=mine.queue), 20 + len(mine.skipped))
        deck = [cards.of_relation(each, schema) for each in found]
    deck = [card for card in deck if card["id"] not in mine.skipped]
    queues = [{"name": name, "label": label, "count": counts[name]} for name, label in LABELS.items()]
    desk.mount(
        "triage",
        state,
        deck,
        schema,
        view=mine.queue,
        queue=mine.queue,
        queues=queues,
        skipped=len(mine.skipped),
        empty="This queue is done.",
    )
