"""The parts of the export page."""

from __future__ import annotations

import io
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

import streamlit as st

from relkg.domain.relation import Relation
from relkg.domain.text import plural
from relkg.exchange import cells
from relkg.exchange.change import Change
from relkg.exchange.formats import FORMATS, Format
from relkg.ui import download
from relkg.workspace.documents import library
from relkg.workspace.querying import export
from relkg.workspace.querying.export import Selection
from relkg.workspace.session import Store

PREVIEWED = 50
_EDGES, _ALL, _CHANGES = "Validated edges", "Every relation", "Changes since a date"
_HEADINGS = {
    "change": "Change",
    "subject": "Subject",
    "relation_type": "Type",
    "object": "Object",
    "maturity": "Maturity",
    "independent_sources": "Sources",
    "scope": "Scope",
    "exceptions": "Exceptions",
    "since": "Since",
    "until": "Until",
    "deadline": "Deadline",
    "flags": "Flags",
    "decided_by": "Reviewer",
    "note": "Note",
    "id": "Id",
    "evidence": "Quotes",
}


def choose_format() -> Format:
    purposes = [each.purpose for each in FORMATS.values()]
    return FORMATS[st.radio("Format", list(FORMATS), format_func=lambda name: FORMATS[name].label, captions=purposes)]


def choose_selection(store: Store) -> Selection:
    what = st.radio("What to export", (_EDGES, _ALL, _CHANGES), horizontal=True)
    since = None
    if what == _CHANGES:
        today = datetime.now(UTC).date()
        since = st.date_input("Changes since (UTC)", today, format="YYYY-MM-DD", width=240)
    schema = store.config().types
    with st.expander("Filters"):
        left, middle, right = st.columns(3)
        return Selection(
            types=left.multiselect("Relation types", list(schema.relations), placeholder="Any", select_all=False),
            concept=left.text_input("Concept", placeholder="A name, at either end").strip(),
            concept_types=middle.multiselect(
                "Concept types, at both ends", list(schema.concepts), placeholder="Any", select_all=False
            ),
            documents=middle.multiselect(
                "Documents", library.choices(store), placeholder="Any", accept_new_options=True, select_all=False
            ),
            min_sources=right.number_input("Least independent sources", 0, 10**9),
            all=what == _ALL,
            since=since,
        )


def offer(store: Store, chosen: Format, selection: Selection) -> None:
    """The download button, and the first rows of what it gives."""
    if selection.since:
        chosen.require_removals()
    counts, first = export.preview(store, selection, PREVIEWED)

    def content() -> bytes:
        out = io.BytesIO()
        export.write(store, chosen, out, selection)
        return out.getvalue()

    stem = f"changes-since-{selection.since}" if selection.since else "relations" if selection.all else "edges"
    with st.container(horizontal=True, vertical_alignment="center"):
        name = stem + chosen.suffixes[0]
        download.button("Download", content, name, chosen.mime, key="export", type="primary", disabled=not first)
        st.caption(_summary(counts, selection))
    if first:
        _table(first)


def _summary(counts: Counter[str], selection: Selection) -> str:
    if not counts.total():
        return "No edge has changed since then." if selection.since else "Nothing matches."
    if selection.since:
        words = f"{export.in_words(counts).capitalize()}. Filters never hold back a removal."
    elif selection.all:
        words = f"{plural(counts.total(), 'relation')}, each with its maturity. Only the validated ones are facts."
    else:
        words = f"{plural(counts.total(), 'edge')} to export."
    return f"{words} The first {PREVIEWED} are below." if counts.total() > PREVIEWED else words


def _table(items: Sequence[Relation | Change]) -> None:
    rows = list(map(_row, items))
    shown = [name for name in _HEADINGS if any(row.get(name) is not None for row in rows)]
    st.dataframe([{_HEADINGS[name]: row.get(name) for name in shown} for row in rows], hide_index=True, placeholder="")


def _row(item: Relation | Change) -> dict[str, Any]:
    if isinstance(item, Relation):
        return cells.flat(item)
    return item.fields() | (cells.flat(item.relation) if item.relation else {})
