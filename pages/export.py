import io

import streamlit as st

from relkg.exchange.formats import FORMATS
from relkg.ui import shell
from relkg.ui.text import plural
from relkg.workspace import export, relations

with shell.page() as store:
    ready, waiting = relations.count(store, export.VALIDATED), relations.waiting(store)
    st.subheader(plural(ready, "validated edge"), anchor=False)
    if waiting:
        shell.link("review", f"{plural(waiting, 'relation')} still in review")
    elif not ready:
        shell.link("documents", "Upload documents, or try the sample")
    chosen = FORMATS[st.radio("Format", list(FORMATS), format_func=lambda name: FORMATS[name].label)]

    def content() -> bytes:
        out = io.BytesIO()
        export.write(store, chosen.name, out)
        return out.getvalue()

    st.download_button("Download", content, f"edges{chosen.suffix}", chosen.mime, type="primary", disabled=not ready)
