"""The view that the page's address holds. A link, a reload and the browser's Back all show what it says."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

import streamlit as st

from relkg.domain.filters import Filter
from relkg.domain.schema import ACTION, Schema
from relkg.exchange.palette import MATURITY_LOOKS
from relkg.workspace.querying import exploring
from relkg.workspace.querying.exploring import View
from relkg.workspace.session import Store

DEPTHS = (1, 2, 3)


@dataclass(frozen=True)
class Request:
    """What the controls ask for."""

    concept: str | None
    goal: str | None
    depth: int
    size: int
    types: list[str]
    concept_types: list[str]
    maturities: list[str]
    documents: list[str]
    unreviewed: bool
    duties: bool

    def view(self, store: Store) -> View:
        where = Filter(
            maturities=tuple(self.maturities) or exploring.maturities(unreviewed=self.unreviewed),
            types=tuple(self.types) or exploring.usual_types(store, duties=self.duties or ACTION in self.concept_types),
            concept_types=tuple(self.concept_types),
            documents=tuple(self.documents),
        )
        if self.concept and self.goal:
            return exploring.between(store, self.concept, self.goal, where)
        if self.concept:
            return exploring.around(store, self.concept, where, self.depth, self.size)
        return exploring.overview(store, where, self.size)


def read(schema: Schema, *, unreviewed: bool) -> Request:
    """`unreviewed` holds where the address does not say."""
    concept = st.query_params.get("concept") or None
    return Request(
        concept=concept,
        goal=(concept and st.query_params.get("to")) or None,
        depth=_number("depth", DEPTHS),
        size=_number("size", exploring.SIZES),
        types=_values("type", schema.relations),
        concept_types=_values("concept_type", schema.concepts),
        maturities=_values("maturity", MATURITY_LOOKS),
        documents=_values("document"),
        unreviewed={"yes": True, "no": False}.get(st.query_params.get("unreviewed", ""), unreviewed),
        duties=st.query_params.get("duties") == "yes",
    )


def expansions() -> list[str]:
    """The ids of the concepts that were expanded, in order. One may come twice."""
    return st.query_params.get_all("expand")


def write(request: Request, expanded: Collection[str] = ()) -> None:
    """Adds one step to the browser's history. Writing when the user has changed nothing would trap its Back button."""
    parameters = {
        "concept": request.concept,
        "to": request.concept and request.goal,
        "depth": request.depth != DEPTHS[0] and str(request.depth),
        "size": request.size != exploring.SIZES[0] and str(request.size),
        "type": request.types,
        "concept_type": request.concept_types,
        "maturity": request.maturities,
        "document": request.documents,
        "unreviewed": "yes" if request.unreviewed else "no",
        "duties": request.duties and "yes",
        "expand": list(expanded),
    }
    st.query_params.from_dict({name: value for name, value in parameters.items() if value})


def _number(name: str, choices: tuple[int, ...]) -> int:
    return next((choice for choice in choices if str(choice) == st.query_params.get(name)), choices[0])


def _values(name: str, choices: Collection[str] | None = None) -> list[str]:
    given = dict.fromkeys(filter(None, st.query_params.get_all(name)))
    return [value for value in given if choices is None or value in choices]
