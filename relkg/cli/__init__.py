"""The command line."""

from __future__ import annotations

import io
import os
import sys

from relkg.cli import asking, documents, export, extracting, graph, review, running, settings, storage, training  # noqa: F401 (they add their commands)
from relkg.cli.base import relkg, say
from relkg.errors import RelkgError


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        relkg(prog_name="relkg")
    except RelkgError as error:
        say(str(error))
        sys.exit(1)
    except Exception as error:
        if os.environ.get("RELKG_DEBUG"):
            raise
        say(f"relkg stopped on a fault ({type(error).__name__}); set RELKG_DEBUG=1 to see where, and report it.")
        sys.exit(1)
