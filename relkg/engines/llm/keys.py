"""API keys. Each belongs to one server address, and is sent to no other."""

from __future__ import annotations

import ipaddress
import json
import os
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

from platformdirs import user_config_path

from relkg.errors import RelkgError

OPENAI = "https://api.openai.com/v1"


def address(base_url: str) -> str:
    """The server's address in its one spelling. It is stored with jobs, so it may hold no secret."""
    url = base_url.strip().rstrip("/").removesuffix("/chat/completions") or OPENAI
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise RelkgError("The server's address is not a URL; write one such as http://localhost:11434/v1.")
    if "@" in parts.netloc or parts.query:
        raise RelkgError("The server's address may hold no password or query; give the key separately.")
    return url


def is_loopback(url: str) -> bool:
    """Whether the address is of this machine."""
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback or ipaddress.ip_address(host).is_unspecified
    except ValueError:
        return host.rstrip(".") == "localhost"


def from_environment(url: str) -> str:
    """OPENAI_API_KEY is for OPENAI_BASE_URL, or for OpenAI when that is not set."""
    meant_for = address(os.environ.get("OPENAI_BASE_URL", ""))
    return os.environ.get("OPENAI_API_KEY", "").strip() if address(url) == meant_for else ""


def key_for(url: str) -> str:
    return from_environment(url) or _stored().get(address(url), "")


def save(url: str, key: str) -> None:
    """Keep the key in a file that only this user can read. An empty key forgets it."""
    keys = {server: value for server, value in (_stored() | {address(url): key.strip()}).items() if value}
    try:
        _file().parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=_file().parent, delete=False) as draft:  # Made with mode 0600.
            json.dump(keys, draft)
        Path(draft.name).replace(_file())
    except OSError as error:
        raise RelkgError(f"The key cannot be saved ({error.strerror}); set OPENAI_API_KEY instead.") from error


def _file() -> Path:
    return user_config_path("relkg") / "keys.json"


def _stored() -> dict[str, str]:
    try:
        return json.loads(_file().read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return {}
