"""The sign-in that comes before every page and every action, where one is configured."""

from __future__ import annotations

from collections.abc import Mapping
from importlib.util import find_spec
from typing import Any, TypeVar, cast

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from relkg import access
from relkg.errors import RelkgError
from relkg.ui.text import asset, muted, notice

_COOKIE = "relkg_ticket"
_UNNAMED_PROVIDER = "default"
_PROVIDER_KEYS = ("client_id", "client_secret", "server_metadata_url")
_sign_ins = access.SignIns()
_Guarded = TypeVar("_Guarded")


def providers() -> list[str]:
    """The OIDC providers in Streamlit's secrets: `[auth]` itself, and each `[auth.NAME]`."""
    if not (st.secrets.load_if_toml_exists() and "auth" in st.secrets):
        return []
    if not find_spec("authlib"):
        raise RelkgError("OIDC is configured, but its library is missing; install relkg with its [oidc] extra.")
    auth = st.secrets["auth"]
    _require_keys("auth", auth, ("redirect_uri", "cookie_secret"))
    named = [name for name, table in auth.items() if isinstance(table, Mapping) and table.keys() & _PROVIDER_KEYS]
    for name in named:
        if not name.replace("-", "").isalnum():
            raise RelkgError(f"A provider's name may hold only letters, digits and hyphens; rename [auth.{name}].")
        _require_keys(f"auth.{name}", auth[name], _PROVIDER_KEYS)
    if named and "client_id" not in auth:
        return named
    _require_keys("auth", auth, _PROVIDER_KEYS)
    return list(dict.fromkeys([_UNNAMED_PROVIDER, *named]))


def _require_keys(title: str, table: Mapping[str, Any], keys: tuple[str, ...]) -> None:
    if missing := [key for key in keys if key not in table]:
        raise RelkgError(f"[{title}] in .streamlit/secrets.toml lacks {', '.join(missing)}; add what is missing.")


def require_callback(address: str) -> None:
    """A provider that sent people back to another address would leave them signed out, with no word of why."""
    if providers() and st.secrets["auth"]["redirect_uri"] != (wanted := f"{address}/oauth2callback"):
        raise RelkgError(f"redirect_uri in .streamlit/secrets.toml is not at the public URL; set it to {wanted}.")


def is_needed() -> bool:
    return bool(access.password() or providers())


def cookie(name: str) -> str:
    value = st.context.cookies.get(name)
    return value if isinstance(value, str) else ""


def set_cookie(name: str, value: str, seconds: int) -> None:
    component = st.components.v2.component("relkg_cookie", js=asset("cookie.js"))
    path = "/" + st.get_option("server.baseUrlPath").strip("/")
    with st.container(key=f"rk-hidden-{name}"):
        component(data={"name": name, "value": value, "seconds": seconds, "path": path})


def _current() -> access.SignIn | None:
    """This tab's sign-in, which may have ended."""
    if providers():
        return _sign_ins.of_claims(st.user) if st.user.get("is_logged_in") else None
    return _sign_ins.of_ticket(st.session_state.get("ticket") or cookie(_COOKIE))


def identity() -> str | None:
    """The name of whoever is signed in."""
    sign_in = _current()
    return sign_in.name if sign_in and sign_in.is_valid else None


class _WhileSignedIn:
    """Stands in for an object, and checks the sign-in at each use of it."""

    def __init__(self, target: object, sign_in: access.SignIn | None) -> None:
        self._target, self._sign_in = target, sign_in

    def __getattr__(self, name: str) -> Any:
        if self._sign_in and self._sign_in.is_valid:
            return getattr(self._target, name)
        if get_script_run_ctx(suppress_warning=True):
            st.rerun()  # The whole app, which asks for a new sign-in.
        raise RelkgError("Your sign-in has ended; reload the page and sign in again.")

    def __call__(self) -> Any:
        return self.__getattr__("__call__")()


def guarded(target: _Guarded) -> _Guarded:
    """The store, or a download's function, usable only for as long as the visitor's present sign-in lasts.

    Callbacks, fragments, dialogs, component events and downloads all run without `admitted`, but none of them can
    read or decide without the store that its page was given.
    """
    return cast(_Guarded, _WhileSignedIn(target, _current())) if is_needed() else target


def admitted() -> bool:
    """Whether the visitor may see the pages. If not, this has shown what they must do."""
    try:
        access.require_sign_in(st.get_option("server.address"), has_oidc=bool(providers()))
    except RelkgError as error:
        notice(str(error), "error")
        return False
    if not is_needed():
        return True
    if identity():
        st.session_state["admitted"] = True
        return True
    if st.session_state.get("admitted"):
        st.session_state.clear()  # Whoever signs in next inherits nothing.
        st.session_state["interrupted"] = True
    st.title("relkg", anchor=False)
    if st.session_state.get("interrupted"):
        notice("Your sign-in has ended, and nothing that you did since was saved. Sign in again.", "warning")
    _oidc() if providers() else _password()
    return False


def _oidc() -> None:
    if st.user.get("is_logged_in") and not _current():
        notice("This account is not in RELKG_ALLOWED_USERS; ask to be added, or use another.", "error")
        st.button("Sign out", on_click=st.logout)
        return
    for name in providers():
        label = "Sign in" if name == _UNNAMED_PROVIDER else f"Sign in with {name.capitalize()}"
        st.button(label, type="primary", on_click=st.login, args=[name])


def _password() -> None:
    with st.form("sign-in", width=420):
        name = st.text_input("Your name", max_chars=80, help="It goes on your decisions.").strip()
        typed = st.text_input("Password", type="password")
        if st.form_submit_button("Sign in", type="primary"):
            if name and access.is_password(typed):
                st.session_state["ticket"] = _sign_ins.begin(name)
                st.rerun()
            notice("The name is missing or the password is wrong; try again.", "error")


def remember() -> None:
    """Gives the browser its ticket, so that a reload or another tab stays signed in."""
    if ticket := st.session_state.get("ticket"):
        set_cookie(_COOKIE, ticket, access.SIGN_IN_SECONDS)


def account() -> None:
    """Who is signed in, and the way out, at the right of the navigation."""
    if not is_needed() or not (sign_in := _current()):
        return
    with st.container(key="rk-account", horizontal=True, vertical_alignment="center", width="content", wrap=False):
        muted(sign_in.name)
        leaving = st.button("Sign out", type="tertiary")
    if leaving:
        sign_in.end()
        st.session_state.clear()
        if providers():
            st.logout()
            st.stop()
        st.rerun()
