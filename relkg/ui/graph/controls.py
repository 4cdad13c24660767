"""The row of controls, and the view that they ask for."""

from __future__ import annotations

from dataclasses import dataclass

import streamlit as st

from relkg.domain.palette import MATURITY_LOOKS
from relkg.store.views import Filter
from relkg.workspace.documents import library
from relkg.workspace.graph import concepts
from relkg.workspace.querying import exploring
from relkg.workspace.querying.exploring import View
from relkg.workspace.session import Store

CONCEPT, GOAL = "graph-concept", "graph-goal"
_SUGGESTIONS = 1000
_FILTERS = ("graph-types", "graph-concept-types", "graph-maturities", "graph-documents")


@dataclass(frozen=True)
class Request:
    concept: str | None
    goal: str | None
    depth: int
    size: int
    where: Filter

    def view(self, store: Store) -> View:
        if self.concept and self.goal:
            return exploring.between(store, self.concept, self.goal, self.where)
        if self.concept:
            return exploring.around(store, self.concept, self.where, self.depth, self.size)
        return exploring.overview(store, self.where, self.size)


def ask(store: Store) -> Request:
    state = st.session_state
    if CONCEPT not in state:
        state[CONCEPT], state[GOAL] = st.query_params.get("concept") or None, st.query_params.get("to") or None
        state["graph-unreviewed"] = exploring.few_are_validated(store)
    names = [node.name for node in concepts.search(store, limit=_SUGGESTIONS)]
    with st.container(horizontal=True, vertical_alignment="center"):
        concept = _concept_box("Find a concept", CONCEPT, names)
        goal = _concept_box("Path to another concept", GOAL, names, disabled=not concept)
        depth = st.selectbox(
            "Depth",
            (1, 2, 3),
            format_func="Depth {}".format,
            key="graph-depth",
            label_visibility="collapsed",
            disabled=not concept or bool(goal),
            width=120,
        )
        size = st.selectbox(
            "Size",
            exploring.SIZES,
            format_func="{:,} concepts".format,
            key="graph-size",
            label_visibility="collapsed",
            width=160,
        )
        where = _filter(store)
    for name, value in (("concept", concept), ("to", concept and goal)):
        if not value:
            st.query_params.pop(name, None)
        elif st.query_params.get(name) != value:
            st.query_params[name] = value
    return Request(concept, goal if concept else None, depth, size, where)


def _concept_box(label: str, key: str, names: list[str], *, disabled: bool = False) -> str | None:
    """It suggests the most connected names, and takes any other name or alias that is typed."""
    chosen = st.session_state.get(key)
    return st.selectbox(
        label,
        names if not chosen or chosen in names else [chosen, *names],
        index=None,
        key=key,
        placeholder=label,
        accept_new_options=True,
        label_visibility="collapsed",
        disabled=disabled,
    )


def _filter(store: Store) -> Filter:
    schema = store.config().types
    active = sum(bool(st.session_state.get(key)) for key in _FILTERS)
    with st.popover(f"Filters ({active})" if active else "Filters", icon=":material/filter_list:", key="graph-filters"):
        types = st.multiselect("Relation type", list(schema.relations), key=_FILTERS[0], width=340)
        kinds = st.multiselect("Concept type, at both ends", list(schema.concepts), key=_FILTERS[1], width=340)
        maturities = st.multiselect(
            "Maturity", list(MATURITY_LOOKS), format_func=lambda m: MATURITY_LOOKS[m][0], key=_FILTERS[2], width=340
        )
        documents = st.multiselect(
            "Document", library.choices(store), key=_FILTERS[3], accept_new_options=True, width=340
        )
    unreviewed = st.toggle("Unreviewed, dashed", key="graph-unreviewed", disabled=bool(maturities))
    return Filter(
        maturities=tuple(maturities) or exploring.maturities(unreviewed=unreviewed),
        types=tuple(types),
        concept_types=tuple(kinds),
        documents=tuple(documents),
    )
