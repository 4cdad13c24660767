import streamlit as st

from relkg.ui import importing, shell
from relkg.ui.documents import adding, detail, listing, results, starting
from relkg.ui.text import notice
from relkg.workspace import storage
from relkg.workspace.documents import library

with shell.page() as store:
    # These are read before the results, so that a reading which ends in between still refreshes the page.
    wanted, is_reading = st.query_params.get("document"), bool(library.shares_read(store))
    found = library.named(store, [wanted] if wanted else [])
    with st.container(key="rk-uploads"):  # Always there, so that what it shows does not rebuild the widgets below.
        starting.confirmation(store)
        results.show(store)
    if storage.is_erasing(store):
        notice(storage.STILL_ERASING, "warning")
    if found:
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
        listing.show(store, count, watching=is_reading)
        adding.again_buttons(store)
