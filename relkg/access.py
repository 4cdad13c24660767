"""Who may come in. On loopback anyone at this machine may; on any other address they must sign in."""

from __future__ import annotations

import hmac
import ipaddress
import os
import re
import secrets
import sys
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from relkg.errors import RelkgError

SIGN_IN_SECONDS = 12 * 3600
_attempts = threading.Lock()


@dataclass
class SignIn:
    """One browser's admission. All its tabs share this object, so ending it ends it for each of them."""

    name: str
    expires: float

    @property
    def is_valid(self) -> bool:
        return time.time() < self.expires

    def end(self) -> None:
        self.expires = 0


class SignIns:
    """The server's record of who is signed in. It is never stored, so a restart signs everyone out."""

    def __init__(self) -> None:
        self._started = int(time.time())
        self._by_ticket: dict[str, SignIn] = {}
        self._by_token: dict[tuple[str, ...], SignIn] = {}

    def begin(self, name: str) -> str:
        """Signs in someone who knew the password, and gives the ticket for their browser to keep."""
        ticket = secrets.token_urlsafe(32)
        self._by_ticket[ticket] = SignIn(name, time.time() + SIGN_IN_SECONDS)
        return ticket

    def of_ticket(self, ticket: str) -> SignIn | None:
        return self._by_ticket.get(ticket)

    def of_claims(self, claims: Mapping[str, Any]) -> SignIn | None:
        """The sign-in that an OIDC provider's token began, or none if its holder is not an allowed user."""
        verified = str(claims.get("email_verified", True)).lower() == "true"
        email = str(claims.get("email") or "") if verified else ""
        if not is_allowed(email):
            return None
        issued = float(claims.get("iat") or 0)
        # An older token may have been signed out before the restart.
        expires = issued + SIGN_IN_SECONDS if issued >= self._started else 0
        token = tuple(str(claims.get(name)) for name in ("iss", "sub", "iat", "nonce"))
        return self._by_token.setdefault(token, SignIn(email or str(claims.get("name") or claims.get("sub")), expires))


@dataclass(frozen=True)
class PublicUrl:
    """The address that people type, where a proxy stands in front of the app."""

    host: str
    origin: str
    """The scheme, host and port, as a browser writes them."""
    path: str
    """Empty, or with a slash at its start and none at its end."""

    @classmethod
    def parse(cls, url: str) -> PublicUrl:
        parts = re.fullmatch(r"(?i)(https?)://([a-z0-9._-]+|\[[0-9a-f:]+\])(:\d{1,5})?((?:/[\w.~-]+)*)/?", url.strip())
        if not parts:
            raise RelkgError("The public URL is not a plain web address; write it like https://relkg.example/team.")
        scheme, host, port = (part.lower() for part in parts.groups("")[:3])
        usual_port = ":443" if scheme == "https" else ":80"
        return cls(host.strip("[]"), f"{scheme}://{host}{'' if port == usual_port else port}", parts[4])


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def password() -> str:
    return os.environ.get("RELKG_PASSWORD", "")


def require_sign_in(host: str | None, *, has_oidc: bool) -> None:
    """Refuses a set-up that would let strangers in."""
    if has_oidc and not _allowed_users():
        raise RelkgError(
            "OIDC would admit everyone whom the provider knows; set RELKG_ALLOWED_USERS to addresses and @domains,"
            " or to 'anyone'."
        )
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


def _allowed_users() -> list[str]:
    return os.environ.get("RELKG_ALLOWED_USERS", "").lower().replace(",", " ").split()


def is_allowed(email: str) -> bool:
    """A provider may know people outside the team. RELKG_ALLOWED_USERS lists addresses and @domains, or is "anyone"."""
    allowed, email = _allowed_users(), email.lower()
    return allowed == ["anyone"] or ("@" in email and (email in allowed or f"@{email.rpartition('@')[2]}" in allowed))


class Guard:
    """Checks the Host header where there is no sign-in, the REST routes' token, and which site opens a WebSocket."""

    def __init__(self, app: ASGIApp, *, signs_in: bool, rest_prefix: str, public_url: PublicUrl | None) -> None:
        self._app, self._signs_in, self._rest_prefix, self._public_url = app, signs_in, rest_prefix, public_url
        self._has_named_foreign_site = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(scope) if scope["type"] in ("http", "websocket") else None
        if scope["type"] == "websocket" and (refusal or self._is_from_foreign_site(Headers(scope=scope))):
            await send({"type": "websocket.close", "code": 1008})
        elif refusal:
            challenge = {"WWW-Authenticate": "Bearer"} if refusal[0] == 401 else None
            await JSONResponse({"error": refusal[1]}, refusal[0], challenge)(scope, receive, send)
        else:
            await self._app(scope, receive, send)

    def _refusal(self, scope: Scope) -> tuple[int, str] | None:
        headers, token = Headers(scope=scope), os.environ.get("RELKG_API_TOKEN", "")
        # Otherwise a web page could point a name of its own at 127.0.0.1, and read the graph.
        if not self._signs_in and not is_loopback(_host_name(headers.get("host", ""))):
            return 400, "With no sign-in relkg answers only to localhost; use that name, or set RELKG_PASSWORD."
        guarded = scope["path"].startswith(self._rest_prefix) and scope["path"] != f"{self._rest_prefix}/health"
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if guarded and (self._signs_in or token) and not (scheme.lower() == "bearer" and _same(given, token)):
            return 401, "These routes want a token; send the server's RELKG_API_TOKEN as 'Authorization: Bearer …'."
        return None

    def _is_from_foreign_site(self, headers: Headers) -> bool:
        """Streamlit's own check would ask an outside service for this machine's address, and name no remedy."""
        origin = headers.get("origin")
        if origin is None or origin.partition("://")[2] == headers.get("host"):
            return False
        if self._public_url and origin == self._public_url.origin:
            return False
        if not self._has_named_foreign_site:  # Once is enough, as a browser tries again every second.
            self._has_named_foreign_site = True
            print(f"A page at {origin!a} was refused; if that is your proxy, give it as --public-url.", file=sys.stderr)
        return True


def _host_name(header: str) -> str | None:
    try:
        return urlsplit(f"//{header}").hostname
    except ValueError:
        return None
