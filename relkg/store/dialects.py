"""Everything that differs between SQLite and PostgreSQL."""

from __future__ import annotations

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pydantic_core import from_json
from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, event, func, make_url, select
from sqlalchemy.exc import ArgumentError, DBAPIError

from relkg.errors import RelkgError, StorageError
from relkg.store import faults, tables

_WAIT_SECONDS = 300
_MIGRATION_LOCK = 0x72656C6B67
_MALFORMED = "The database URL is malformed; write postgresql://user@host/name, with %40 for an @ in a password."
_CLIENT = {
    "client_encoding": "utf8",
    "connect_timeout": 15,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 30_000,
}
"""With these, relkg notices within half a minute that the server's machine is gone. The URL may override them."""


def url_of(location: str) -> URL:
    if "://" not in location and not location.startswith(("postgres:", "postgresql:")):
        return URL.create("sqlite", database=str(Path(location).expanduser().resolve()))
    try:
        url = make_url(location)
    except (ArgumentError, ValueError) as error:
        raise RelkgError(_MALFORMED) from error
    if url.get_backend_name() in ("postgres", "postgresql"):
        if "@" in f"{url.host}{url.database}":  # The rest of a password, which messages would show.
            raise RelkgError(_MALFORMED)
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database:
        return url_of(url.database)
    raise RelkgError("The database must be a SQLite file or a postgresql:// URL; correct RELKG_DB or --db.")


def is_file(url: URL) -> bool:
    return url.drivername == "sqlite"


def is_missing(url: URL) -> bool:
    """Whether it is a file that opening would create."""
    return is_file(url) and not Path(str(url.database)).exists()


def connect(url: URL) -> Engine:
    if not is_file(url):
        return _server_engine(url, pool_pre_ping=True, max_overflow=15, pool_timeout=_WAIT_SECONDS)
    try:
        Path(str(url.database)).parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cause = f"The folder of {url.database} cannot be made ({error.strerror}); check RELKG_DB or --db."
        raise StorageError(cause) from error
    engine = create_engine(
        url, connect_args={"timeout": _WAIT_SECONDS}, max_overflow=-1, hide_parameters=True, json_deserializer=from_json
    )
    event.listen(engine, "connect", _configure)
    event.listen(engine, "begin", _begin)
    return engine


def _server_engine(url: URL, **options: Any) -> Engine:
    client = {name: value for name, value in _CLIENT.items() if name not in url.query}
    engine = create_engine(url, connect_args=client, hide_parameters=True, json_deserializer=from_json, **options)

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _record: Any) -> None:
        if connection.info.parameter_status("server_encoding") != "UTF8":
            connection.close()
            raise RelkgError(f"{faults.label(url)} cannot hold every script; create a database with ENCODING 'UTF8'.")
        # The server frees the locks of a machine that is gone, within half a minute.
        connection.execute(
            "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3;"
            " SET tcp_user_timeout = 30000"
        )
        connection.commit()

    return engine


def _configure(connection: sqlite3.Connection, _record: Any) -> None:
    connection.isolation_level = None  # The driver would not begin a transaction for reads or DDL.
    # secure_delete overwrites what is deleted, such as a document's earlier version.
    for pragma in ("foreign_keys=ON", "secure_delete=ON", "cache_size=-131072", "journal_size_limit=67108864"):
        connection.execute(f"PRAGMA {pragma}")


def _begin(connection: Connection) -> None:
    exclusive = connection.get_execution_options().get("migrating")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if exclusive else "BEGIN")


def snapshot_options(url: URL) -> dict[str, Any]:
    """Execution options under which all reads of a transaction see one state."""
    return {} if is_file(url) else {"isolation_level": "REPEATABLE READ"}


def lock_for_migration(connection: Connection) -> None:
    if not is_file(connection.engine.url):
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")


def allow_concurrent_reads(url: URL) -> None:
    _execute(url, "PRAGMA journal_mode=WAL", _WAIT_SECONDS)


def gather_statistics(connection: Connection) -> None:
    """After a bulk load, PostgreSQL would plan as if the tables were still empty."""
    if not is_file(connection.engine.url):
        for name in tables.metadata.tables:
            connection.exec_driver_sql(f"ANALYZE {name}")


def copy_file(url: URL, target: Path) -> None:
    """One moment of a SQLite database, without its free pages. Writers need not wait."""
    with closing(sqlite3.connect(str(url.database), timeout=_WAIT_SECONDS)) as connection:
        connection.execute("VACUUM INTO ?", [str(target)])


def erase_deleted(url: URL) -> None:
    """Rewrite the file and empty the write-ahead log.

    A page that was split keeps copies of its rows in its unused space, which secure_delete does not reach.
    """
    try:
        _execute(url, "VACUUM", _WAIT_SECONDS)
        _execute(url, "PRAGMA wal_checkpoint(TRUNCATE)", 5)
    except sqlite3.DatabaseError as error:
        raise StorageError(
            f"It is removed, but traces may remain in {url.database} ({error}); run VACUUM on that file to erase them."
        ) from error


def _execute(url: URL, statement: str, wait: float) -> None:
    if is_file(url):
        with closing(sqlite3.connect(str(url.database), timeout=wait)) as connection:
            connection.execute(statement)


@contextmanager
def holding(url: URL, name: str, *, wait: bool) -> Iterator[bool]:
    """Take a named lock that the system frees when its process dies. Gives whether it was got."""
    with (_file_lock if is_file(url) else _server_lock)(url, name, wait) as check:
        yield check is not None


@contextmanager
def keeping(url: URL, name: str) -> Iterator[Callable[[], None]]:
    """Hold a lock for long. Gives a check that raises `StorageError` once it is lost with its connection."""
    with (_file_lock if is_file(url) else _server_lock)(url, name, True) as check:
        assert check
        yield check


@contextmanager
def _file_lock(url: URL, name: str, wait: bool) -> Iterator[Callable[[], None] | None]:
    lock = FileLock(Path(f"{url.database}-locks", name))
    try:
        lock.acquire(blocking=wait)
    except Timeout:
        pass
    except OSError as error:
        raise faults.unusable(url, error) from error
    try:
        yield (lambda: None) if lock.is_locked else None
    finally:
        lock.release()


@contextmanager
def _server_lock(url: URL, name: str, wait: bool) -> Iterator[Callable[[], None] | None]:
    def check() -> None:
        with faults.explained(url):
            connection.execute(select(1))

    key = func.hashtextextended(name, 0)
    with faults.explained(url):
        connection = _server_engine(url, poolclass=NullPool, isolation_level="AUTOCOMMIT").connect()
    with connection:
        with faults.explained(url):
            # A statement that waited on the server would hold up the CREATE INDEX CONCURRENTLY of the lock's holder.
            while not (got := connection.scalar(select(func.pg_try_advisory_lock(key)))) and wait:
                time.sleep(0.1)
        try:
            yield check if got else None
        finally:
            if got and not connection.invalidated:
                with suppress(DBAPIError):  # Closing frees it too, but only a moment later.
                    connection.execute(select(func.pg_advisory_unlock(key)))


def forget_lock(url: URL, name: str) -> None:
    """Tidy away a lock that nobody will take again."""
    if is_file(url):
        with suppress(OSError):
            Path(f"{url.database}-locks", name).unlink()


def jobs_url(url: URL) -> URL:
    """Where DBOS keeps its tables: a file of its own, or a schema of the same database."""
    if not is_file(url):
        return url
    beside = url.set(database=f"{url.database}-jobs")
    with faults.explained(beside):
        allow_concurrent_reads(beside)
    return beside
