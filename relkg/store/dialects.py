"""Everything that differs between SQLite and PostgreSQL."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pydantic_core import from_json
from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, event, func, make_url, select
from sqlalchemy.exc import ArgumentError

from relkg.errors import RelkgError, StorageError

_WAIT_SECONDS = 300
_MIGRATION_LOCK = 0x72656C6B67


def url_of(location: str) -> URL:
    if "://" not in location:
        return URL.create("sqlite", database=str(Path(location).expanduser().resolve()))
    try:
        url = make_url(location)
    except (ArgumentError, ValueError) as error:
        raise RelkgError("The database URL is malformed; write postgresql://user@host/name.") from error
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database:
        return url_of(url.database)
    raise RelkgError("The database must be a SQLite file or a postgresql:// URL; correct RELKG_DB or --db.")


def is_file(url: URL) -> bool:
    return url.drivername == "sqlite"


def connect(url: URL) -> Engine:
    if not is_file(url):
        return create_engine(url, pool_pre_ping=True, max_overflow=30, hide_parameters=True)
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
    if is_file(url):
        lock = FileLock(Path(f"{url.database}-locks", name))
        try:
            lock.acquire(blocking=wait)
        except Timeout:
            yield False
            return
        try:
            yield True
        finally:
            lock.release()
        return
    engine = create_engine(url, poolclass=NullPool, isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        # Notice within half a minute that the holder's machine is gone.
        for setting in (
            "tcp_keepalives_idle = 10",
            "tcp_keepalives_interval = 5",
            "tcp_keepalives_count = 3",
        ):
            connection.exec_driver_sql(f"SET {setting}")
        take = func.pg_advisory_lock if wait else func.pg_try_advisory_lock
        yield connection.scalar(select(take(func.hashtextextended(name, 0)))) is not False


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
    allow_concurrent_reads(beside)
    return beside
