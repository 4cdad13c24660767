import streamlit as st

from relkg.ui import history, shell

with shell.page() as store:
    everything = history.lines(store)
    if not everything:
        st.write("Nobody has decided anything yet.")
        shell.link("review", "Start reviewing")
        st.stop()
    shown = history.filtered(everything)
    history.actions(store, everything, shown, history.table(shown))
