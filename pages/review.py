import streamlit as st

from relkg.ui import shell
from relkg.ui.review import workbench
from relkg.workspace.graph import relations

with shell.page() as store:
    if relations.is_empty(store) and "triage" not in st.session_state:
        shell.nothing_yet("There is nothing to review yet.")
    workbench.show(store)
