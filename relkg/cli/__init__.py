"""The command line."""

from __future__ import annotations

import io
import os
import sys

from relkg import fault_log
from relkg.cli import asking, documents, duties, export, extracting, graph, review, running, settings, storage, training  # noqa: F401 (they add their commands)
from relkg.cli.base import relkg, say
from relkg.errors import RelkgError, is_disk_full


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        try:
            relkg(prog_name="relkg")
        finally:
            _flush_output()
    except Exception as error:
        if os.environ.get("RELKG_DEBUG") and not isinstance(error, RelkgError):
            raise
        say(fault_log.sentence_for(error, "relkg"))
        if is_disk_full(error):  # A library's half-written files would each print a traceback as they are collected.
            sys.unraisablehook = lambda _: None
        sys.exit(1)


def _flush_output() -> None:
    """Python would meet a full disk only as it exits, too late for a sentence."""
    try:
        sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            raise
