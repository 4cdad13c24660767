"""The Duties page: the register as a table, its filters and its downloads."""

from __future__ import annotations

from functools import partial
from html import escape
from io import BytesIO
from urllib.parse import urlencode

import streamlit as st

from relkg.domain.duties.register import ACCEPTED, Entry, Register, Selection
from relkg.domain.text import plural
from relkg.ui import download, shell
from relkg.ui.text import muted, notice
from relkg.workspace.querying import register
from relkg.workspace.session import Store

_PAGE = 100
_LONG = 150
_DOWNLOADS = {
    "xlsx": ("Download XLSX", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    "csv": ("Download CSV", "text/csv"),
}
_COLUMNS = (
    "Party",
    "Type",
    "Action",
    "Recipient",
    "Deadline",
    "Condition",
    "Exception",
    "Citation and quote",
    "Verdict",
)


def show(store: Store) -> None:
    parties, documents, types = register.choices(store)
    if not documents:
        shell.nothing_yet("There are no duties yet. They are read from laws, contracts and policies.")
    filters, bar = st.container(horizontal=True), st.container(horizontal=True, vertical_alignment="center")
    several = partial(filters.multiselect, select_all=False, label_visibility="collapsed")
    typed = partial(filters.text_input, label_visibility="collapsed")
    selection = Selection(
        words=typed("Words", placeholder="Words, such as: breach or incident", key="duties-words"),
        parties=tuple(several("Party", parties, placeholder="Any party", accept_new_options=True, key="duties-party")),
        documents=tuple(several("Document", documents, placeholder="Any document", key="duties-document")),
        types=tuple(several("Type", types, placeholder="Any type", key="duties-type")),
        deadline=typed("Deadline", placeholder="Deadline, such as: hours", key="duties-deadline"),
        with_deadline=bar.toggle("Only with a deadline", key="duties-timed"),
        unreviewed=bar.toggle("Include unreviewed", key="duties-unreviewed"),
    )
    found = register.select(store, selection)
    for name, (label, media_type) in _DOWNLOADS.items():
        made = partial(_file, found, name)
        with bar:
            download.button(label, made, f"duties.{name}", media_type, key=f"as-{name}", disabled=not found.entries)
    pages = -(-len(found.entries) // _PAGE)
    with bar:
        muted(_summary(found))
        page = (
            st.selectbox("Page", range(pages), format_func=_rows, label_visibility="collapsed", width=190)
            if pages > 1
            else 0
        )
    if found.entries:
        rows = "".join(map(_row, found.entries[(page or 0) * _PAGE :][:_PAGE]))
        header = "".join(f"<th>{name}</th>" for name in _COLUMNS)
        st.html(f'<div class="rk-register"><table><thead><tr>{header}</tr></thead><tbody>{rows}</tbody></table></div>')
    elif found.unreviewed:
        notice("None of these duties has been accepted yet. Review them in the reader, or include the unreviewed ones.")
        shell.link("reader", "Open the reader", document=found.sources[0].name)
    else:
        notice("No duty matches the filters.")


def _rows(page: int) -> str:
    return f"From row {page * _PAGE + 1:,}"


def _summary(found: Register) -> str:
    waiting = "of them unreviewed" if found.selection.unreviewed else "more unreviewed"
    return plural(len(found.entries), "row") + (f"; {found.unreviewed:,} {waiting}" if found.unreviewed else "")


def _file(found: Register, format_name: str) -> bytes:
    out = BytesIO()
    register.write(found, format_name, out)
    return out.getvalue()


def _row(entry: Entry) -> str:
    address = "reader?" + urlencode({"document": entry.document, "relation": entry.id})
    cited = f'<a href="{escape(address)}" target="_blank">{escape(entry.citation)}</a>'
    cited += f"<details><summary>Quote</summary>{escape(entry.quote)}</details>"
    is_accepted = entry.verdict == ACCEPTED
    verdict = "\n".join(filter(None, (f"Accepted by {entry.reviewer}", entry.note))) if is_accepted else "Unreviewed"
    plain = map(escape, (entry.party, entry.type, entry.action, entry.recipient, entry.deadline))
    cells = (*plain, _folded(entry.condition), _folded(entry.exception), cited, escape(verdict))
    return f'<tr class="{"" if is_accepted else "rk-unreviewed"}"><td>{"</td><td>".join(cells)}</td></tr>'


def _folded(words: str) -> str:
    if len(words) <= _LONG:
        return escape(words)
    opening = words[: _LONG - 40].rpartition(" ")[0]
    return f"<details><summary>{escape(opening)}</summary>{escape(words[len(opening) :].lstrip())}</details>"
