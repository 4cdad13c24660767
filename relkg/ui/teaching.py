"""The section of Settings in which reviewers' decisions become examples for the LLM engine."""

from __future__ import annotations

import streamlit as st

from relkg.domain.config import Config
from relkg.ui import shell
from relkg.ui.text import muted
from relkg.workspace.review import teaching
from relkg.workspace.session import Store


def examples(store: Store, config: Config) -> None:
    st.write(
        "The LLM engine can be shown a few of the relations that were accepted, corrected and rejected here. "
        "**They go to its server, with their sentences, in every call.** The embedded engine does not use them."
    )
    st.caption(
        "The examples change only when you ask, or when their document is removed or loses the sentence. "
        "After a change, reading a document again is paid for again."
    )
    with st.container(horizontal=True):
        learn = st.button("Learn from my decisions", type="primary")
        forget = bool(config.lessons) and st.button("Forget the examples")
    for lesson in config.lessons:
        with st.container(border=True, gap=None):
            st.text(lesson.in_words())
            muted(f"“{lesson.sentence}”")
    if learn:
        shell.flash(teaching.learn(store))
        st.rerun()
    if forget:
        teaching.forget(store)
        shell.flash("No examples are sent any more.")
        st.rerun()
