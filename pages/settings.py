import streamlit as st

from relkg.ui import settings, shell, teaching

SECTIONS = {
    "Engine": settings.engine,
    "Examples": teaching.examples,
    "Thresholds": settings.thresholds,
    "Types": settings.types,
    "Glossary": settings.glossary,
}

with shell.page() as store:
    config = store.config()
    for tab, section in zip(st.tabs(list(SECTIONS)), SECTIONS.values(), strict=True):
        with tab, shell.explained():
            section(store, config)
