"""Settings that come from the environment, and the files that ship beside the package."""

from __future__ import annotations

import getpass
import os
import sys
from datetime import UTC, datetime
from pathlib import Path

from platformdirs import user_data_path

_PACKAGE = Path(__file__).parent
BUNDLE = _PACKAGE / "_bundle" if (_PACKAGE / "_bundle").is_dir() else _PACKAGE.parent
"""The folder with app.py, pages/ and prompts/: inside an installed package, or the checkout."""


def default_database() -> str:
    return os.environ.get("RELKG_DB") or str(user_data_path("relkg") / "relkg.db")


def default_reviewer() -> str:
    try:
        return os.environ.get("RELKG_REVIEWER") or getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return "reviewer"


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def python_command(module: str) -> tuple[list[str], dict[str, str]]:
    """The command and the environment that run one of our modules, also from a checkout that is not installed."""
    env = dict(os.environ)
    if _PACKAGE.parent == BUNDLE:
        env["PYTHONPATH"] = os.pathsep.join(filter(None, (str(BUNDLE), env.get("PYTHONPATH"))))
    return [sys.executable, "-P", "-m", module], env
