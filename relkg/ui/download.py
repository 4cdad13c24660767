"""A download that holds what the page shows."""

from __future__ import annotations

import uuid
from collections.abc import Callable
from typing import Any

import streamlit as st

from relkg.ui.text import asset


def button(
    label: str,
    content: Callable[[], bytes],
    file_name: str,
    mime: str,
    *,
    key: str,
    disabled: bool = False,
    **looks: Any,
) -> None:
    """Streamlit's own button gives the file of the run that drew it, and so misses a filter that is still being typed.

    This one runs the page first, and makes the file in the run that shows the filter.
    """
    if st.button(label, key=key, disabled=disabled, **looks) and not disabled:
        with st.spinner("Making the file…"):
            data, made = content(), f"file-{uuid.uuid4().hex}"
        with st.container(key=f"rk-download-{key}"):
            st.download_button("File", data, file_name, mime, key=made, on_click="ignore")
            st.components.v2.component("relkg_download", js=asset("download.js"))(data={"key": made})
