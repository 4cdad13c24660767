import streamlit as st

from relkg.ui import importing, shell
from relkg.ui.documents import adding, detail, listing, results, starting
from relkg.ui.text import notice
from relkg.workspace import storage
from relkg.workspace.documents import library

with shell.page() as store:
    starting.confirmation(store)
    results.show(store)
    if storage.is_erasing(store):
        notice(storage.STILL_ERASING, "warning")
    wanted = st.query_params.get("document")
    if wanted and (found := library.named(store, [wanted])):
        detail.show(store, found[0])
        st.stop()
    count = library.totals(store).documents
    if wanted:
        notice(f"There is no document '{wanted}'; choose one below.", "warning")
    if not count:
        st.title("relkg", anchor=False)
        st.write("Turn documents into a knowledge graph that you can trust: every edge has its quote and its reason.")
        adding.sample_button(store)
        st.write("Or upload your own:")
    adding.controls(store)
    importing.controls(store)
    if count:
        adding.offer_newer_engine(store)
        listing.show(store, count)
        adding.again_buttons(store)
