"""The log that users can send when relkg stops on a fault of its own."""

from __future__ import annotations

import logging
import os
import traceback
from contextlib import closing
from logging.handlers import RotatingFileHandler
from pathlib import Path

from platformdirs import user_log_path

from relkg.errors import RelkgError, is_disk_full
from relkg.settings import now

_MOST_BYTES = 500_000
_database: str | None = None


class CrashError(Exception):
    """A child process died or took too long, or its function raised an error that is not meant for users."""

    def __init__(self, cause: str, trace: str = "") -> None:
        super().__init__(cause)
        self.trace = trace


def keep_beside(database: str | None) -> None:
    """Keep the log beside this SQLite file. With none, it is in the user's log folder."""
    global _database
    _database = database


def path() -> Path:
    return Path(f"{_database}-faults.log") if _database else user_log_path("relkg") / "faults.log"


def trace_of(error: BaseException) -> str:
    """Where an error and its causes were raised. Their messages are left out, as they can hold keys or text."""
    cause = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    earlier = error.trace if isinstance(error, CrashError) else trace_of(cause) if cause else ""
    return f"{earlier}{''.join(traceback.format_tb(error.__traceback__))}{type(error).__name__}\n"


def record(error: BaseException) -> str:
    """Log a fault, and give the words that tell the user what to send."""
    entry = logging.makeLogRecord({"msg": f"{now()}, process {os.getpid()}\n{trace_of(error)}"})
    try:
        path().parent.mkdir(parents=True, exist_ok=True)
        with closing(RotatingFileHandler(path(), maxBytes=_MOST_BYTES, backupCount=1, encoding="utf-8")) as log:
            log.emit(entry)
    except OSError:
        return "report it"
    return f"report it with {path()}"


def sentence_for(error: Exception, subject: str) -> str:
    """What to tell the user when this error has stopped `subject`, such as "The worker". A fault is logged."""
    if isinstance(error, RelkgError):
        return str(error)
    if is_disk_full(error):
        return f"{subject} stopped because a disk is full; free some space, in the temporary folder too, and try again."
    return f"{subject} stopped on a fault ({type(error).__name__}); try again, and if it recurs, {record(error)}."
