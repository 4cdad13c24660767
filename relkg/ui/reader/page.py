"""Choosing a document, and handing its outline and one of its parts to the reader's component."""

from __future__ import annotations

from typing import Any

import streamlit as st

from relkg.domain.schema import DUTY_TYPES, FALLBACK, Schema
from relkg.domain.stored import Document
from relkg.ui import reviewer, shell
from relkg.ui.documents import starting
from relkg.ui.reader import findings
from relkg.ui.reader.desk import EXEMPTION, ReaderDesk
from relkg.ui.review.desk import desk_for
from relkg.ui.text import asset, muted
from relkg.workspace.documents import library, reader
from relkg.workspace.documents.reader import Reading
from relkg.workspace.graph import relations
from relkg.workspace.session import Store

_KEY = "reader"


def show(store: Store) -> None:
    names = sorted(each.name for each in library.matching(store, limit=500) if each.passages)
    if not names:
        shell.nothing_yet("There is no document to read yet.")
    mine: ReaderDesk = st.session_state.setdefault(f"{_KEY}-desk", ReaderDesk(store))
    desk_for(store, reviewer.name(), _KEY)
    state = mine.state()
    starting.confirm_again(store)
    bar = st.container(horizontal=True, vertical_alignment="center")
    with bar:
        document = _chosen(store, names, mine.reviewer)
    linked = relations.get(store, shell.linked("relation") or "")
    quote = next((each for each in linked.evidence if each.document == document.name), None) if linked else None
    offset = quote.end - 1 if quote and quote.end else None
    index = mine.opened.get(document.name) if offset is None else None
    reading = reader.open_part(store, document.name, mine.reviewer, index, offset)
    mine.opened.setdefault(document.name, reading.index)
    if offset is not None:
        mine.opened[document.name] = reading.index
    with bar:
        _switch(store, document, reading)
        shell.link("duties", "Register of duties")
        reviewer.menu()
    component = st.components.v2.component(
        "relkg_reader",
        html='<div id="reader"></div>',
        css=asset("reader.css"),
        js="".join(map(asset, ("elements.js", "outbox.js", "reader-view.js", "reader.js"))),
        isolate_styles=False,  # Browsers differ in how they report words that are selected inside a shadow root.
    )
    data = state | view(reading, document.name, store.config().types) | {"key": _KEY, "linked": linked and linked.id}
    # The callback also runs when the reviewer has already left the page.
    component(key=_KEY, data=data, on_outbox_change=lambda: mine.receive(st.session_state.get(_KEY, {}).get("outbox")))


def _chosen(store: Store, names: list[str], name_of_reviewer: str) -> Document:
    """The document in the address, or else the one that was open last, or that the reviewer decided in last."""
    wanted = st.query_params.get("document") or st.session_state.get("reader-last")
    found = library.named(store, [wanted or reader.last_reviewed(store, name_of_reviewer) or names[0]])
    document = (found or library.named(store, names[:1]))[0]
    st.session_state["reader-document"] = st.session_state["reader-last"] = document.name

    def choose() -> None:
        st.query_params.from_dict({"document": st.session_state["reader-document"]})

    choices = dict.fromkeys([*names, document.name])
    st.selectbox("Document", choices, key="reader-document", on_change=choose, label_visibility="collapsed", width=420)
    return document


def _switch(store: Store, document: Document, reading: Reading) -> None:
    """Whether the document is read for duties; or, while it is being read, how far that is."""

    @st.fragment(run_every=1)
    def progress() -> None:
        current = next(iter(library.named(store, [document.name])), None)
        if current is None or not current.active:
            st.rerun()
        muted(f"Still being read: {current.passages_done:,} of {current.passages:,} passages.")

    if document.active:
        progress()
        return
    why = "Changing this reads the document again. Decisions stay."
    turn = st.session_state.get("upload-turn", 0)
    key = f"reader-duties-{document.name}-{reading.has_duties}-{turn}"
    if st.toggle("Read for duties", reading.has_duties, key=key, help=why) != reading.has_duties:
        starting.again(store, [document.name], reread=True, duties=not reading.has_duties)


def view(reading: Reading, name: str, schema: Schema) -> dict[str, Any]:
    text, progress = reading.text, reading.outline[reading.index]
    part = progress.part
    sentences = [each for each in text.sentences if part.start <= each.start < part.end]
    ends = [part.start, *(each.end for each in sentences)]
    types = [
        {"name": kind, "reading": schema.reading(kind), "isDuty": kind in DUTY_TYPES}
        for kind in schema.relations
        if kind != FALLBACK
    ]
    types.append({"name": EXEMPTION, "reading": schema.reading("MUST", negated=True), "isDuty": True})
    return {
        "document": name,
        "outline": [
            {
                "title": each.part.title,
                "under": each.part.under,
                "isPreamble": each.is_preamble,
                "findings": len(each.found),
                "waiting": each.waiting,
                "silent": len(each.silent),
            }
            for each in reading.outline
        ],
        "section": {
            "index": reading.index,
            "place": f"{name} {part.start}",
            "sentences": [
                {
                    "before": text.text[before : each.start],
                    "text": text.text[each.start : each.end],
                    "start": each.start,
                    "end": each.end,
                    "isHeading": each.kind == "heading",
                    "isSilent": each in progress.silent,
                }
                for before, each in zip(ends, sentences, strict=False)
            ],
        },
        "findings": [findings.view(each, text, sentences, schema) for each in reading.findings],
        "types": sorted(types, key=lambda kind: kind["isDuty"] != reading.has_duties),
    }
