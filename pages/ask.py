import streamlit as st

from relkg.ui import asking, shell

with shell.page() as store:
    left, right = st.columns([3, 2], gap="large")
    with left:
        st.subheader("Ask", anchor=False)
        asking.question(store)
    with right, shell.explained():
        st.subheader("Tell", anchor=False)
        st.caption("State a fact, or that one has ended. You see the plan before anything changes.")
        asking.statement(store)
