"""A driver's errors, as sentences that hold no password."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from urllib.parse import quote

from sqlalchemy import URL, Engine, event, exc
from sqlalchemy.engine import ExceptionContext

from relkg.errors import RelkgError, StorageError

_NO_SPACE = ("is full", "I/O error", "No space", "could not extend", "could not write", "quota", "too large")
_REMEDIES = {
    _NO_SPACE: "free some disk space and try again",
    ("not a database",): "choose a new or a relkg database",
    ("malformed",): "restore a backup",
    ("is locked", "QueuePool"): "wait for the other writer and try again",
    ("authentication", "no password"): "check the user and the password",
    ("too many", "slots are reserved"): "raise the server's max_connections, or run fewer workers",
    ("permission denied",): "make your user the owner of the database",
    ("does not exist",): "create it on the server, or correct the URL",
    ("connection", "host"): "check the URL and that the server runs, and try again",
}
_NOT_OUR_FAULT = ("permission denied", "connection option", "connect_timeout")
_DATABASE = (exc.DatabaseError, exc.InterfaceError, exc.TimeoutError, sqlite3.DatabaseError)


def label(url: URL) -> str:
    """Safe to show."""
    if url.get_backend_name() == "sqlite":
        return str(url.database)
    user = f"{url.username}@" if url.username else ""
    host, port = (quote(str(url.query.get(name, "")), safe=",:") for name in ("host", "port"))
    return f"postgresql://{user}{host}{port and f':{port}'}/{url.database or ''}"


def cause_of(error: BaseException) -> str:
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    return str(getattr(error, "orig", error)).strip().partition("\n")[0] or type(error).__name__


def unusable(url: URL, error: BaseException) -> StorageError:
    cause = cause_of(error)
    fitting = (remedy for words, remedy in _REMEDIES.items() if any(word in cause for word in words))
    remedy = next(fitting, "check RELKG_DB or --db, and that you may write there")
    return StorageError(f"The database {label(url)} cannot be used ({cause}); {remedy}.")


@contextmanager
def explained(url: URL) -> Iterator[None]:
    try:
        yield
    except (*_DATABASE, PermissionError, FileExistsError, NotADirectoryError) as error:
        cause, state = cause_of(error), getattr(getattr(error, "orig", None), "sqlstate", None) or ""
        if isinstance(error, exc.IntegrityError | exc.ProgrammingError) and not any(w in cause for w in _NOT_OUR_FAULT):
            raise  # Our own fault, which no advice to the user would mend.
        if isinstance(error, exc.DataError) or state.startswith("54"):
            # The database is well, so this must fail one document or one request, and stop no worker.
            raise RelkgError(f"The database refused a value ({cause}); shorten or correct it.") from error
        raise unusable(url, error) from error


def on_full_disk(report: Callable[[BaseException], None]) -> None:
    """Hear of it from every engine of this process, even those of a library that would only try again."""

    @event.listens_for(Engine, "handle_error")
    def listen(context: ExceptionContext) -> None:
        cause = cause_of(context.original_exception)
        if isinstance(context.sqlalchemy_exception, exc.OperationalError) and any(w in cause for w in _NO_SPACE):
            report(context.original_exception)
