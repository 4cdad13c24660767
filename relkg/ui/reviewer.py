"""The reviewer's name, which is asked once and kept in a cookie."""

from __future__ import annotations

from urllib.parse import quote, unquote

import streamlit as st

from relkg.settings import default_reviewer
from relkg.ui.text import asset

_COOKIE = "relkg_reviewer"


def known() -> str | None:
    cookie = st.context.cookies.get(_COOKIE)
    return st.session_state.get("reviewer") or (unquote(cookie) if isinstance(cookie, str) else None)


def name() -> str:
    """The name. Until there is one, the page asks for it and goes no further."""
    if not (reviewer := known()):
        form("Your name goes on your decisions. You are asked only once.")
        st.stop()
    return reviewer


def remember() -> None:
    if reviewer := st.session_state.get("reviewer"):
        cookie = st.components.v2.component("relkg_cookie", js=asset("cookie.js"))
        with st.container(key="rk-hidden"):
            cookie(data={"name": _COOKIE, "value": quote(reviewer, safe="")})


def menu() -> None:
    with st.popover("Reviewer", icon=":material/person:", type="tertiary"):
        form("It goes on your decisions from now on.")


def form(caption: str) -> None:
    with st.form("reviewer-form", width=420):
        typed = st.text_input("Your name", value=known() or default_reviewer(), max_chars=80)
        st.caption(caption)
        if st.form_submit_button("Continue", type="primary") and typed.strip():
            st.session_state["reviewer"] = typed.strip()
            st.rerun()
