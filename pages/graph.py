import streamlit as st

from relkg.exchange import network
from relkg.store.views import Filter
from relkg.ui import shell
from relkg.workspace import relations

with shell.page() as store:
    unreviewed = ("CANDIDATE", "CONFLICTING", "AMBIGUOUS_TYPE", "CONTEXT_DEPENDENT")
    dashed = st.toggle("Show unreviewed relations, dashed", value=True)
    where = Filter(maturities=("VALIDATED", *(unreviewed if dashed else ())))
    shown = relations.best_first(store, where, 150, evidence=False)
    if not shown:
        st.write("There is nothing to draw yet.")
        shell.link("documents", "Upload documents, or try the sample")
        st.stop()
    st.caption(f"Showing {len(shown):,} of {relations.count(store, where):,} relations.")
    st.iframe(network.page(shown, store.config().types, dark=st.context.theme.type == "dark"), height=600)
