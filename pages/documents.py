import streamlit as st

from relkg.ui import shell
from relkg.ui.documents import adding, detail, listing
from relkg.ui.text import notice
from relkg.workspace import library

with shell.page() as store:
    adding.confirmation(store)
    wanted = st.query_params.get("document")
    if wanted and (found := library.named(store, [wanted])):
        detail.show(store, found[0])
        st.stop()
    documents = library.listed(store)
    if wanted:
        notice(f"There is no document '{wanted}'; choose one below.", "warning")
    if not documents:
        st.title("relkg", anchor=False)
        st.write("Turn documents into a knowledge graph that you can trust: every edge has its quote and its reason.")
        adding.sample_button(store)
        st.write("Or upload your own:")
    adding.controls(store)
    if documents:
        listing.show(store, documents)
        names = [document.name for document in documents]
        if chosen := st.selectbox("Open a document", names, index=None, placeholder="Click a row, or search here"):
            shell.go("documents", document=chosen)
        adding.again_buttons(store)
