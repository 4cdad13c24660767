import streamlit as st

from relkg.domain.text import plural
from relkg.ui import export as parts
from relkg.ui import shell
from relkg.workspace.graph import relations
from relkg.workspace.querying import export

with shell.page() as store:
    ready, waiting = relations.count(store, export.VALIDATED), relations.waiting(store)
    st.subheader(plural(ready, "validated edge"), anchor=False)
    if waiting:
        shell.link("review", f"{plural(waiting, 'relation')} still in review")
    elif not ready:
        shell.link("documents", "Upload documents, or try the sample")
    formats, contents = st.columns([1, 3], gap="large")
    with formats:
        chosen = parts.choose_format()
    with contents, shell.explained():
        parts.offer(store, chosen, parts.choose_selection(store))
