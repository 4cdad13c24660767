"""One document: its state, its text as it was read, and what was kept and set aside."""

from __future__ import annotations

import re
from datetime import date

import pandas as pd
import streamlit as st

from relkg.domain.stored import Document
from relkg.domain.text import DocumentText, gist, plural
from relkg.ui import reviewer, shell, signin
from relkg.ui.documents import results, starting
from relkg.ui.text import heading, marked, markup, muted, notice
from relkg.workspace.documents import costs, effects, inspection, library
from relkg.workspace.documents.arrivals import Arrival, Gathered
from relkg.workspace.documents.inspection import Finding
from relkg.workspace.review import corrections
from relkg.workspace.review.decisions import Author
from relkg.workspace.session import Store


def show(store: Store, document: Document) -> None:
    shell.link("documents", "All documents")
    heading(document.name)

    @st.fragment(run_every=1 if document.active else None)
    def state() -> None:
        current = next(iter(library.named(store, [document.name])), None)
        if current is None or current.active != document.active:
            st.rerun()
        facts = (
            current.status.capitalize(),
            f"{current.passages_done:,} of {plural(current.passages, 'passage')} read",
            plural(current.pages, "page") if current.pages else None,
            current.title,
            current.date,
            costs.in_words(costs.used_by([current]), store.config()) if current.calls else None,
        )
        muted(" · ".join(filter(None, facts)))

    state()
    if document.error:
        notice(document.error, "error" if document.status == "failed" else "warning")
    if document.left_out:
        notice(" ".join(document.left_out))
    _actions(store, document)
    if not reviewer.known():
        with st.expander("To restore assertions, give your name"):
            reviewer.form("It goes on your decisions. You are asked only once.")
    found = inspection.findings(store, document.name)
    kept, aside = [each for each in found if not each.set_aside], [each for each in found if each.set_aside]
    text_tab, kept_tab, aside_tab = st.tabs(["Text as read", f"Kept ({len(kept):,})", f"Set aside ({len(aside):,})"])
    with text_tab:
        if text := inspection.text_of(store, document.name):
            _passage(store, document, text, kept)
        else:
            st.caption("No text has been read from this document.")
    with kept_tab:
        _kept(document, kept)
    with aside_tab:
        _set_aside(store, aside)


def _actions(store: Store, document: Document) -> None:
    with st.container(horizontal=True):
        if document.passages and st.button("Review in the reader", icon=":material/menu_book:", type="primary"):
            shell.go("reader", document=document.name)
        if document.active and st.button("Cancel", icon=":material/stop_circle:"):
            library.cancel(store, document.name)
            st.rerun()
        if document.status in ("failed", "partial") and st.button("Retry", icon=":material/refresh:"):
            starting.again(store, [document.name])
        again = "With the engine and the types now set. Decisions stay."
        if not document.active and document.passages and st.button("Read again", help=again):
            starting.again(store, [document.name], reread=True)
        turn = st.session_state.setdefault("upload-turn", 0)
        with st.popover("Replace", icon=":material/upload_file:", key=f"replacing-{turn}"):  # A new key closes it.
            if file := st.file_uploader("The new version, in the same format", key=f"replace-{turn}"):
                starting.upload(store, Gathered([Arrival(document.name, file.getvalue())]), replace=True)
        with st.popover("Date", icon=":material/event:"), st.form("date", border=False):
            now = date.fromisoformat(document.date) if document.date else None
            st.caption("An older document never retires a newer fact.")
            with st.container(horizontal=True, vertical_alignment="bottom", width=440):  # The calendar opens below.
                when = st.date_input("The document's date", now, date.min, date.max, format="YYYY-MM-DD")
                is_saved = st.form_submit_button("Save the date", type="primary")
            if is_saved:
                library.set_date(store, document.name, when.isoformat() if when else None)
                st.rerun()
        if st.button("Remove", icon=":material/delete:"):
            _confirm_removal(store, document)


@st.dialog("Remove this document?")
def _confirm_removal(store: Store, document: Document) -> None:
    st.text(document.name)
    st.write(
        f"Its text and {plural(document.assertions, 'assertion')} are erased, and so are relations with no other"
        " evidence. Decisions are kept. This cannot be undone."
    )
    with shell.explained():
        risk = effects.risk_of(store, {document.name: None})
        notice(risk.in_words(), "warning" if risk.accepted else "info")
        if st.button("Remove for good", type="primary"):
            with st.spinner("Erasing…"):
                edges = library.remove(store, document.name, by=reviewer.known() or "").edges
            results.say(
                store, f"Removed {document.name}. {edges.in_words()}", "warning" if edges.accepted_lost else "ok"
            )
            shell.go("documents")


def _passage(store: Store, document: Document, text: DocumentText, kept: list[Finding]) -> None:
    asked = st.query_params.get("passage", "")
    first = min(max(int(asked), 1), len(text.passages)) if asked.isdecimal() else 1
    sought = re.fullmatch(r"([0-9]{1,9})-([0-9]{1,9})", st.query_params.get("at", ""))  # A search result's offsets.
    first = text.passage_at(int(sought[1])) + 1 if sought else first
    with st.container(horizontal=True, vertical_alignment="bottom"):
        number = st.number_input(f"Passage, of {len(text.passages):,}", 1, len(text.passages), first, width=190)
        whole = signin.guarded(lambda: text.text)
        st.download_button("Download the text", whole, "text.txt", "text/plain", on_click="ignore")
    passage = text.passages[number - 1]
    page = text.page_at(passage.start)
    muted(" · ".join(filter(None, (f"Page {page}" if page else None, text.heading_at(passage.start)))))
    error, log = inspection.passage_notes(store, document.name, passage.index)
    if error:
        notice(error, "error")
    if log:
        st.expander("What reflexion found").text(log)
    quotes = (each.evidence for each in kept if each.passage == passage.index)
    spans = [(max(0, (e.start or 0) - passage.start), (e.end or 0) - passage.start, "quote") for e in quotes]
    if sought and number == first:
        spans = [(max(0, int(sought[1]) - passage.start), int(sought[2]) - passage.start, "quote")]
    st.html(f'<div class="rk-text">{markup(marked(text.text[passage.start : passage.end], spans))}</div>')


def _kept(document: Document, found: list[Finding]) -> None:
    if not found:
        st.caption("Nothing was kept from this document.")
        return
    shell.link("review", "Review this document's items", document=document.name)
    st.dataframe(_frame(found), hide_index=True, placeholder="")


def _set_aside(store: Store, found: list[Finding]) -> None:
    if not found:
        st.caption("The gate set nothing aside.")
        return
    key = f"aside-{hash(tuple(each.evidence.id for each in found))}"
    event = st.dataframe(_frame(found), hide_index=True, placeholder="", key=key, on_select="rerun")
    if st.button("Restore the selected", disabled=not event.selection.rows):
        corrections.restore(
            store, [found[row].evidence.id for row in event.selection.rows], Author(reviewer.known() or "")
        )
        shell.flash(f"Restored {plural(len(event.selection.rows), 'assertion')}.")
        st.rerun()


def _frame(found: list[Finding]) -> pd.DataFrame:
    rows = (
        {
            "Subject": each.evidence.subject,
            "Type": ("not " if each.evidence.is_negated else "") + each.evidence.relation_type,
            "Object": each.evidence.object,
            **({"Why": each.set_aside} if each.set_aside else {}),
            "Page": each.evidence.page,
            "Quote": gist(each.evidence.evidence),
        }
        for each in found
    )
    return pd.DataFrame(rows)
