import streamlit as st

from relkg.ui import concepts as views
from relkg.ui import shell
from relkg.workspace.graph import concepts, relations

with shell.page() as store:
    if relations.is_empty(store):
        shell.nothing_yet("There are no concepts yet.")
    if concept := concepts.get(store, st.query_params.get("concept", "")):
        views.detail(store, concept)
    else:
        views.listing(store)
