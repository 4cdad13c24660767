"""The pieces of the Concepts page."""

from __future__ import annotations

import pandas as pd
import streamlit as st

from relkg.domain.concepts import Node
from relkg.domain.filters import Filter
from relkg.domain.text import gist, plural
from relkg.exchange.palette import MATURITY_LOOKS
from relkg.ui import reviewer, shell
from relkg.ui.text import heading, muted
from relkg.workspace.graph import concepts, relations
from relkg.workspace.review import curation, merges
from relkg.workspace.review.decisions import Author
from relkg.workspace.session import Store

_MOST = 500


def listing(store: Store) -> None:
    left, right, aside = st.columns([3, 2, 2], vertical_alignment="center")
    text = left.text_input("Search", placeholder="Search names and aliases", label_visibility="collapsed")
    kinds = list(store.config().types.concepts)
    kind = right.selectbox("Type", kinds, index=None, placeholder="Any type", label_visibility="collapsed")
    with aside:
        shell.link("review", "Likely duplicates", queue="merges")
    found = concepts.search(store, text, kind, _MOST)
    if not found:
        st.write("No concept matches; try fewer letters.")
        return
    if text and len(found) == 1:
        shell.link("concepts", "Open it", concept=found[0].id)
    rows = ((each.name, each.type, each.relations, each.mentions, "; ".join(each.aliases)) for each in found)
    frame = pd.DataFrame(rows, columns=["Concept", "Type", "Relations", "Mentions", "Aliases"])
    event = st.dataframe(
        frame, hide_index=True, on_select="rerun", selection_mode="single-cell", height=min(540, 38 + 35 * len(found))
    )
    st.caption(f"Click a concept to open it.{f' These are the {_MOST} most connected.' * (len(found) == _MOST)}")
    for row, _ in event.selection.cells:
        shell.go("concepts", concept=found[row].id)


def detail(store: Store, concept: Node) -> None:
    by = reviewer.name()
    with st.container(horizontal=True):
        shell.link("concepts", "All concepts")
        shell.link("review", "Review its items", concept=concept.name)
        shell.link("graph", "See it in the graph", concept=concept.name)
    heading(concept.name)
    aliases = f" · also written {'; '.join(concept.aliases)}" if concept.aliases else ""
    muted(f"{concept.type} · {plural(concept.relations, 'relation')} · {plural(concept.mentions, 'mention')}{aliases}")
    with st.container(horizontal=True):
        for action in (_rename, _classify, _merge, _remove):
            action(store, concept, by)
    relations_tab, mentions_tab = st.tabs(["Relations", "Mentions"])
    with relations_tab:
        _relations(store, concept)
    with mentions_tab:
        _mentions(store, concept, by)


def _done(message: str, concept: str | None) -> None:
    shell.flash(f"{message} History can undo it.")
    shell.go("concepts", **({"concept": concept} if concept else {}))


def _author(name: str, form: str) -> Author:
    return Author(name, st.text_input("Why (optional)", key=f"why-{form}"))


def _rename(store: Store, concept: Node, name: str) -> None:
    with st.popover("Rename"), st.form("rename", border=False), shell.explained():
        new_name, by = st.text_input("New name", concept.name), _author(name, "rename")
        if st.form_submit_button("Save the name", type="primary"):
            curation.rename(store, concept.key, new_name, by)
            _done("Renamed.", concept.id)


def _classify(store: Store, concept: Node, name: str) -> None:
    kinds = list(dict.fromkeys([concept.type, *store.config().types.concepts]))
    with st.popover("Retype"), st.form("classify", border=False), shell.explained():
        kind, by = st.selectbox("New type", kinds), _author(name, "classify")
        if st.form_submit_button("Save the type", type="primary"):
            curation.classify(store, concept.key, kind, by)
            _done("Retyped.", concept.id)


def _merge(store: Store, concept: Node, name: str) -> None:
    others = [each.name for each in concepts.search(store, limit=2000) if each.id != concept.id]
    with st.popover("Merge"), st.form("merge", border=False), shell.explained():
        into = st.selectbox("Into", others, index=None, accept_new_options=True, placeholder="The concept to keep")
        by = _author(name, "merge")
        if st.form_submit_button("Merge them", type="primary") and into:
            for clash in merges.clashes_of(store, concept.name, into):
                shell.flash(f"{clash}; that relation is now in the Conflicting queue.", "warning")
            curation.merge(store, concept.name, into, by)
            _done(f"Merged {concept.name} into {into}.", concepts.named(store, into).id)


def _remove(store: Store, concept: Node, name: str) -> None:
    with st.popover("Remove or ban"), st.form("remove", border=False), shell.explained():
        st.write(
            f"Both take its {plural(concept.relations, 'relation')} out of the graph and the queues. A removed concept"
            " can come back with a new document; a banned one cannot."
        )
        by = _author(name, "remove")
        with st.container(horizontal=True):
            if st.form_submit_button("Remove it"):
                curation.remove(store, concept.key, by)
                _done(f"Removed {concept.name}.", None)
            if st.form_submit_button("Ban it"):
                curation.ban(store, concept.key, by)
                _done(f"Banned {concept.name}.", None)


def _relations(store: Store, concept: Node) -> None:
    found, schema = (
        relations.best_first(store, Filter(concept=concept.key), _MOST, evidence=False),
        store.config().types,
    )
    rows = (
        (
            r.subject,
            schema.reading(r.relation_type, negated=r.is_denial),
            f"{r.object}{r.qualification}",
            MATURITY_LOOKS[r.maturity][0],
            r.independent_sources,
        )
        for r in found
    )
    frame = pd.DataFrame(rows, columns=["Subject", "Relation", "Object", "Maturity", "Sources"])
    tints = {word: f"background-color: {colour}33" for word, colour in MATURITY_LOOKS.values()}
    event = st.dataframe(
        frame.style.map(tints.get, subset=["Maturity"]),
        hide_index=True,
        on_select="rerun",
        selection_mode="single-cell",
    )
    st.caption("Click a relation to see its quotes and decide it.")
    for row, _ in event.selection.cells:
        shell.go("review", relation=found[row].id)


def _mentions(store: Store, concept: Node, name: str) -> None:
    key = f"mentions-{concept.id}-{concept.mentions}"
    if key not in st.session_state:  # A selection is a list of row numbers, so the rows must not move under it.
        st.session_state["mentions"] = concepts.mentions_of(store, concept.key)
    found, schema = st.session_state["mentions"], store.config().types
    rows = (
        (
            gist(e.evidence),
            f"{e.subject} {schema.reading(e.relation_type, negated=e.is_negated)} {e.object}",
            "denies" if e.is_negated else "affirms",
            e.citation,
        )
        for e in found
    )
    st.caption("If this name means two things, select the mentions of one, and give them a name of their own.")
    frame = pd.DataFrame(rows, columns=["Quote", "Assertion", "Stance", "Source"])
    event = st.dataframe(frame, hide_index=True, key=key, on_select="rerun", selection_mode="multi-row", height=250)
    with st.form("split", border=False), st.container(horizontal=True, vertical_alignment="bottom"), shell.explained():
        new_name, by = st.text_input("Their name"), _author(name, "split")
        if st.form_submit_button("Split them off", disabled=not event.selection.rows):
            curation.split(store, concept.key, [found[row].id for row in event.selection.rows], new_name, by)
            _done(f"Split off {new_name}.", concepts.named(store, new_name).id)
