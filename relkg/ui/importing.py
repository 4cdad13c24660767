"""Importing relations on the Documents page."""

from __future__ import annotations

import io

import streamlit as st

from relkg.ui import shell
from relkg.ui.text import muted, notice
from relkg.workspace.documents import imports
from relkg.workspace.session import Store

_ERRORS_SHOWN = 20


def controls(store: Store) -> None:
    """The report stays until the next import."""
    turn, report = st.session_state.get("imported", (0, None))
    with st.expander("Import relations from a table or another extractor", key="importing"):
        st.caption(
            "A CSV or XLSX file with the columns subject, relation_type and object, and if you have them document and"
            " evidence. Or JSON Lines: assertion records, or an export of relkg."
        )
        file = st.file_uploader("Relations to import", key=f"import-{turn}", label_visibility="collapsed")
        if file:
            with shell.explained(), st.spinner("Importing…"):
                report = imports.import_stream(store, file.name, io.BytesIO(file.getvalue()))
                st.session_state["imported"] = turn + 1, report
                st.rerun()
        elif report:
            _show(report)


def _show(report: imports.ImportReport) -> None:
    summary, *reasons = report.in_words()
    notice(summary, "warning" if reasons or report.errors else "ok")
    for reason in reasons:
        muted(reason)
    for error in report.errors[:_ERRORS_SHOWN]:
        notice(error, "error")
    if len(report.errors) > _ERRORS_SHOWN:
        muted(f"And {len(report.errors) - _ERRORS_SHOWN:,} more errors; `relkg import` lists them all.")
