import streamlit as st

from relkg.ui import shell
from relkg.ui.graph import canvas, controls, panel, visit
from relkg.workspace.graph import relations
from relkg.workspace.querying import exploring

with shell.page() as store:
    if relations.is_empty(store):
        shell.nothing_yet("There is nothing to draw yet.")
    visit.forget_if_arriving()
    here = visit.current(store, controls.ask(store))
    drawing = exploring.drawing(store, here.view, here.relation)
    schema = store.config().types
    left, right = st.columns([7, 3])
    with left:
        canvas.show(here, drawing, schema)
    with right, st.container(gap="xsmall", key="graph-panel"):
        panel.show(here, drawing, schema)
