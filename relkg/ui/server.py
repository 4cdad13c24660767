"""Starting the app."""

from __future__ import annotations

import logging
import os
import socket
import sys
import threading
import time
import tomllib
import webbrowser
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, suppress
from typing import Any

import streamlit as st
from starlette.middleware import Middleware

from relkg import access, api
from relkg.errors import RelkgError
from relkg.settings import BUNDLE, default_database
from relkg.ui import shell, signin

_USUAL_PORTS = range(8501, 8521)


def run(host: str, port: int | None, public_url: str | None, *, open_browser: bool) -> None:
    public = access.PublicUrl.parse(public_url) if public_url else None
    base = _base_path(public)
    for reached_at in (host, public.host) if public else (host,):
        access.require_sign_in(reached_at, has_oidc=bool(signin.providers()))
    if public:
        signin.require_callback(public.origin + base)
    guard = Middleware(access.Guard, signs_in=signin.is_needed(), rest_prefix=base + api.PREFIX, public_url=public)
    store = shell.open_store(default_database())
    database = store.database
    port = _free_port(host, port)
    shown = "127.0.0.1" if host in ("0.0.0.0", "::") else host
    local = f"http://[{shown}]:{port}" if ":" in shown else f"http://{shown}:{port}"
    url = (public.origin if public else local) + (base and f"{base}/")

    @asynccontextmanager
    async def announce(_app: object) -> AsyncIterator[None]:
        where = f"{url} (listening on {local})" if public else url
        print(f"relkg is at {where}, with its data in {database.label}. Stop it with Ctrl+C.", file=sys.stderr)
        if open_browser and _has_screen():
            threading.Thread(target=_open_when_ready, args=(shown, port, url), daemon=True).start()
        yield

    config = dict(_flattened(tomllib.loads((BUNDLE / ".streamlit" / "config.toml").read_text(encoding="utf-8"))))
    config |= {"server.address": host, "server.port": port, "server.headless": True}
    config |= {"logger.hideWelcomeMessage": True, "logger.level": "warning"}
    config["server.allowedHosts"] = ["*"]  # The guard checks the Host header, and on every route.
    config |= {"server.baseUrlPath": base.strip("/"), "server.corsAllowedOrigins": [public.origin] if public else []}
    # Streamlit asks for a restart when its options change, though its server has not started yet.
    logging.getLogger("streamlit.config").addFilter(lambda record: "[server] config" not in record.getMessage())
    with suppress(KeyboardInterrupt):
        st.App(shell.navigate, routes=api.routes(store, base), middleware=[guard], lifespan=announce).run(config=config)


def _base_path(public: access.PublicUrl | None) -> str:
    """What every address begins with: the public URL's path, or else Streamlit's own setting."""
    configured = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    if public and public.path and configured not in ("", public.path):
        raise RelkgError(f"The public URL ends in {public.path}, but server.baseUrlPath is {configured}; unset that.")
    return public.path if public and public.path else configured


def _flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        yield from _flattened(value, f"{prefix}{name}.") if isinstance(value, dict) else [(prefix + name, value)]


def _free_port(host: str, wanted: int | None) -> int:
    for port in [wanted] if wanted else _USUAL_PORTS:
        try:
            socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
            return port
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown host"
    raise RelkgError(f"relkg cannot listen on {host}:{port} ({cause}); choose another --port or --host.")


def _has_screen() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))


def _open_when_ready(host: str, port: int, url: str) -> None:
    for _ in range(100):
        with suppress(OSError), socket.create_connection((host, port), timeout=1):
            webbrowser.open(url)
            return
        time.sleep(0.1)
