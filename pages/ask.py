import streamlit as st

from relkg.ui import shell
from relkg.ui.asking import question, statement

with shell.page() as store:
    left, right = st.columns([2, 1], gap="large")
    with left, shell.explained():
        st.subheader("Ask", anchor=False)
        question.show(store)
    with right, shell.explained():
        st.subheader("Tell", anchor=False)
        st.caption("State a fact, or that one has ended. You see the plan before anything changes.")
        statement.show(store)
