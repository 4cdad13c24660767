"""The reviewer's name: the one signed in with, or else one that is asked once and kept in a cookie."""

from __future__ import annotations

from urllib.parse import quote, unquote

import streamlit as st

from relkg.settings import default_reviewer
from relkg.ui import signin

_COOKIE = "relkg_reviewer"
_YEAR = 365 * 24 * 3600


def known() -> str | None:
    if signin.is_needed():
        return signin.identity()
    return st.session_state.get("reviewer") or unquote(signin.cookie(_COOKIE)) or None


def name() -> str:
    """The name. Until there is one, the page asks for it and goes no further."""
    if reviewer := known():
        return reviewer
    if signin.is_needed():
        st.rerun()  # The sign-in has lapsed, and the whole app will ask for it.
    form("Your name goes on your decisions. You are asked only once.")
    st.stop()


def remember() -> None:
    signin.remember()
    if reviewer := st.session_state.get("reviewer"):
        signin.set_cookie(_COOKIE, quote(reviewer, safe=""), _YEAR)


def menu() -> None:
    """Where there is no sign-in, the name can be changed."""
    if not signin.is_needed():
        with st.popover("Reviewer", icon=":material/person:", type="tertiary"):
            form("It goes on your decisions from now on.")


def form(caption: str) -> None:
    with st.form("reviewer-form", width=420):
        typed = st.text_input("Your name", value=known() or default_reviewer(), max_chars=80)
        st.caption(caption)
        if st.form_submit_button("Continue", type="primary") and typed.strip():
            st.session_state["reviewer"] = typed.strip()
            st.rerun()
