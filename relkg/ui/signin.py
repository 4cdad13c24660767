"""The sign-in that comes before every page, where one is configured."""

from __future__ import annotations

from importlib.util import find_spec

import streamlit as st

from relkg import access
from relkg.errors import RelkgError
from relkg.ui.text import asset, notice

_COOKIE = "relkg_ticket"


def has_oidc() -> bool:
    configured = st.secrets.load_if_toml_exists() and "auth" in st.secrets
    if configured and not find_spec("authlib"):
        raise RelkgError("OIDC is configured, but its library is missing; install relkg with its [oidc] extra.")
    return configured


def is_needed() -> bool:
    return bool(access.password()) or has_oidc()


def cookie(name: str) -> str:
    value = st.context.cookies.get(name)
    return value if isinstance(value, str) else ""


def set_cookie(name: str, value: str, seconds: int) -> None:
    component = st.components.v2.component("relkg_cookie", js=asset("cookie.js"))
    with st.container(key=f"rk-hidden-{name}"):
        component(data={"name": name, "value": value, "seconds": seconds})


def identity() -> str | None:
    """The name of whoever has signed in."""
    if has_oidc():
        if not st.user.get("is_logged_in"):
            return None
        email = str(st.user.get("email") or "") if st.user.get("email_verified", True) else ""
        return (email or str(st.user.get("name") or st.user.get("sub"))) if access.is_allowed(email) else None
    return access.holder_of(st.session_state.get("ticket", cookie(_COOKIE))) if access.password() else None


def admitted() -> bool:
    """Whether the visitor may see the pages. If not, this has shown what they must do."""
    try:
        access.require_sign_in(st.get_option("server.address"), has_oidc=has_oidc())
    except RelkgError as error:
        notice(str(error), "error")
        return False
    if not is_needed() or identity():
        return True
    st.title("relkg", anchor=False)
    _oidc() if has_oidc() else _password()
    return False


def _oidc() -> None:
    if st.user.get("is_logged_in"):
        notice("This account is not in RELKG_ALLOWED_USERS; ask to be added, or use another.", "error")
        st.button("Sign out", on_click=st.logout)
    else:
        st.button("Sign in", type="primary", on_click=st.login)


def _password() -> None:
    with st.form("sign-in", width=420):
        name = st.text_input("Your name", max_chars=80, help="It goes on your decisions.").strip()
        typed = st.text_input("Password", type="password")
        if st.form_submit_button("Sign in", type="primary"):
            if name and access.is_password(typed):
                st.session_state["ticket"] = access.ticket_for(name)
                st.rerun()
            notice("The name is missing or the password is wrong; try again.", "error")
    remember()


def remember() -> None:
    """Keeps the browser's cookie in step with this session, so that a reload stays signed in or out."""
    if "ticket" in st.session_state:
        set_cookie(_COOKIE, st.session_state["ticket"], access.SIGN_IN_SECONDS)


def sign_out() -> None:
    st.session_state["ticket"] = ""
    if has_oidc():
        st.logout()
