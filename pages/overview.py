import streamlit as st

from relkg.ui import overview, shell
from relkg.workspace.graph import relations

with shell.page() as store:
    if relations.is_empty(store):
        shell.nothing_yet("There is nothing to count yet.")
    if not overview.audit_in_progress(store):
        stats = relations.stats(store)
        overview.figures(stats)
        overview.charts(stats)
        left, right = st.columns([2, 3])
        with left:
            overview.next_steps(store, stats)
        with right:
            overview.audit_summary(store, stats["edges"])
