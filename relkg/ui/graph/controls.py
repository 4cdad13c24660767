"""The row of controls. They show what the address says, and a change to one is written there."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict, fields
from typing import Any

import streamlit as st

from relkg.domain.schema import Schema
from relkg.exchange.palette import MATURITY_LOOKS
from relkg.ui.graph import address
from relkg.ui.graph.address import Request
from relkg.workspace.documents import library
from relkg.workspace.graph import concepts
from relkg.workspace.querying import exploring
from relkg.workspace.session import Store

_SUGGESTIONS = 1000


def is_arriving() -> bool:
    """Whether another page was open until now. Streamlit drops a page's widgets on leaving it."""
    return _key("concept") not in st.session_state


def ask(store: Store) -> Request:
    schema, state = store.config().types, st.session_state
    if is_arriving():  # Decided once a visit, so that the verdict which passes the limit redraws nothing.
        state["graph-few-validated"] = exploring.few_are_validated(store)
    request = address.read(schema, unreviewed=state["graph-few-validated"])
    for name, value in asdict(request).items():
        if _key(name) not in state or state[_key(name)] != value:
            state[_key(name)] = value
    if "unreviewed" not in st.query_params and request.unreviewed != exploring.few_are_validated(store):
        address.write(request, address.expansions())  # Whoever opened the address now would see another view.
    names = [node.name for node in concepts.search(store, limit=_SUGGESTIONS)]
    with st.container(horizontal=True, vertical_alignment="center"):
        _concept_box("Find a concept", "concept", request.concept, names)
        _concept_box("Path to another concept", "goal", request.goal, names, disabled=not request.concept)
        st.selectbox(
            "Depth",
            address.DEPTHS,
            format_func="Depth {}".format,
            label_visibility="collapsed",
            disabled=not request.concept or bool(request.goal),
            width=120,
            **_bound("depth"),
        )
        st.selectbox(
            "Size",
            exploring.SIZES,
            format_func="{:,} concepts".format,
            label_visibility="collapsed",
            width=160,
            **_bound("size"),
        )
        _filters(store, schema, request)
        st.toggle("Unreviewed, dashed", disabled=bool(request.maturities), **_bound("unreviewed"))
    return request


def _key(field: str) -> str:
    return f"graph-{field}"


def _bound(field: str) -> dict[str, Any]:
    """The arguments that tie a widget to a field of the request."""
    return {"key": _key(field), "on_change": _write_address}


def _write_address() -> None:
    address.write(Request(**{field.name: st.session_state[_key(field.name)] for field in fields(Request)}))


def _concept_box(label: str, field: str, chosen: str | None, names: list[str], *, disabled: bool = False) -> None:
    """It suggests the most connected names, and takes any other name or alias that is typed."""
    st.selectbox(
        label,
        names if not chosen or chosen in names else [chosen, *names],
        index=None,
        placeholder=label,
        accept_new_options=True,
        label_visibility="collapsed",
        disabled=disabled,
        **_bound(field),
    )


def _filters(store: Store, schema: Schema, request: Request) -> None:
    def several(label: str, field: str, choices: Iterable[str], **more: Any) -> None:
        # With "select all", Enter would take every name that resembles the typed one.
        st.multiselect(label, list(choices), select_all=False, width=340, **_bound(field), **more)

    active = sum(
        map(bool, (request.types, request.concept_types, request.maturities, request.documents, request.duties))
    )
    with st.popover(f"Filters ({active})" if active else "Filters", icon=":material/filter_list:", key="graph-filters"):
        several("Relation type", "types", schema.relations)
        several("Concept type, at both ends", "concept_types", schema.concepts)
        several("Maturity", "maturities", MATURITY_LOOKS, format_func=lambda maturity: MATURITY_LOOKS[maturity][0])
        documents = dict.fromkeys([*library.choices(store), *request.documents])
        several("Document", "documents", documents, accept_new_options=True)
        st.checkbox("Draw duties, with their actions", **_bound("duties"))
