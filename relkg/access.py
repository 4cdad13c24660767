"""Who may come in. On loopback anyone at this machine may; on any other address they must sign in."""

from __future__ import annotations

import hmac
import ipaddress
import os
import secrets
import threading
import time
from collections.abc import Iterable
from urllib.parse import quote, unquote, urlsplit

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from relkg.errors import RelkgError

SIGN_IN_SECONDS = 12 * 3600
_SECRET = secrets.token_bytes(32)
"""Signs cookies. It is never stored, so a restart signs everyone out."""
_attempts = threading.Lock()


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def password() -> str:
    return os.environ.get("RELKG_PASSWORD", "")


def require_sign_in(host: str | None, *, has_oidc: bool) -> None:
    if not is_loopback(host) and not has_oidc and not password():
        raise RelkgError(
            f"Others could reach relkg on {host or 'every address'}, so it needs a sign-in;"
            " set RELKG_PASSWORD or configure OIDC, or use 127.0.0.1."
        )


def _same(given: str, wanted: str) -> bool:
    return bool(wanted) and hmac.compare_digest(given.encode(errors="replace"), wanted.encode(errors="replace"))


def is_password(typed: str) -> bool:
    """Wrong guesses take turns and a second each, however many sessions make them."""
    with _attempts:
        if not (right := _same(typed, password())):
            time.sleep(1)
    return right


def _signature(text: str) -> str:
    return hmac.new(_SECRET, text.encode(errors="replace"), "sha256").hexdigest()


def ticket_for(name: str) -> str:
    text = f"{int(time.time()) + SIGN_IN_SECONDS}:{quote(name, safe='')}"
    return f"{_signature(text)}:{text}"


def holder_of(ticket: str) -> str | None:
    signature, _, text = ticket.partition(":")
    expiry, _, name = text.partition(":")
    return unquote(name) if _same(signature, _signature(text)) and int(expiry) > time.time() else None


def is_allowed(email: str) -> bool:
    """A provider may know people outside the team. RELKG_ALLOWED_USERS lists addresses and @domains."""
    allowed = os.environ.get("RELKG_ALLOWED_USERS", "").lower().replace(",", " ").split()
    return (
        not allowed or email.lower() in allowed or ("@" in email and f"@{email.lower().rpartition('@')[2]}" in allowed)
    )


class Guard:
    """Checks the Host header where there is no sign-in, and the REST routes' token where there is."""

    def __init__(self, app: ASGIApp, *, signs_in: bool, protected: str, public: Iterable[str]) -> None:
        self._app, self._signs_in, self._protected, self._public = app, signs_in, protected, set(public)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(scope) if scope["type"] in ("http", "websocket") else None
        if refusal is None:
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            challenge = {"WWW-Authenticate": "Bearer"} if refusal[0] == 401 else None
            await JSONResponse({"error": refusal[1]}, refusal[0], challenge)(scope, receive, send)

    def _refusal(self, scope: Scope) -> tuple[int, str] | None:
        headers, token = Headers(scope=scope), os.environ.get("RELKG_API_TOKEN", "")
        # Otherwise a web page could point a name of its own at 127.0.0.1, and read the graph.
        if not self._signs_in and not is_loopback(_host_name(headers.get("host", ""))):
            return 400, "With no sign-in relkg answers only to localhost; use that name, or set RELKG_PASSWORD."
        guarded = scope["path"].startswith(self._protected) and scope["path"] not in self._public
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if guarded and (self._signs_in or token) and not (scheme.lower() == "bearer" and _same(given, token)):
            return 401, "These routes want a token; send the server's RELKG_API_TOKEN as 'Authorization: Bearer …'."
        return None


def _host_name(header: str) -> str | None:
    try:
        return urlsplit(f"//{header}").hostname
    except ValueError:
        return None
