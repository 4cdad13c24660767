"""Everything that differs between SQLite and PostgreSQL."""

from __future__ import annotations

import re
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from filelock import FileLock, Timeout
from pydantic_core import from_json
from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, event, func, select
from sqlalchemy.exc import DBAPIError

from relkg.errors import RelkgError, StorageError, is_disk_full
from relkg.store import faults, sqlite_file, tables
from relkg.store.sqlite_file import WAIT_SECONDS

_MIGRATION_LOCK = 0x72656C6B67
_URL = re.compile(r"postgres(?:ql)?(?:\+\w+)?:")
_PASSWORD = re.compile(r"^(postgresql://[^:/@\[]*:)(?!\d+[/?])([^@]*)(?=@)")
_KEYWORDS = re.compile(r"\s*(?:\w+\s*=.*\s)?(?:host|hostaddr|port|dbname|user|password|service)\s*=", re.DOTALL)
_MALFORMED = (
    "The database's address is malformed or has an unknown option; write postgresql://user@host/name,"
    " with %40 for an @ in a password, or host=… dbname=…."
)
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
    """A location is a PostgreSQL URL or connection string, as psql takes them, or else a file's path."""
    if _URL.match(location) or _KEYWORDS.match(location):
        return _server_url(location)
    path = re.sub(r"^sqlite(?:\+\w+)?:///(?=.)", "", location)
    if "://" in path:
        raise RelkgError("The database must be a SQLite file or a postgresql:// URL; correct RELKG_DB or --db.")
    return URL.create("sqlite", database=str(Path(path).expanduser().resolve()))


def _server_url(location: str) -> URL:
    from psycopg import ProgrammingError
    from psycopg.conninfo import conninfo_to_dict

    try:
        if _URL.match(location):  # libpq knows no driver's name, and no bare space or slash in a password.
            location = _URL.sub("postgresql:", location, count=1)
            location = _PASSWORD.sub(lambda found: found[1] + quote(unquote(found[2]), safe=""), location)
        parsed = conninfo_to_dict(location)
    except (ProgrammingError, UnicodeError):
        raise RelkgError(_MALFORMED) from None  # Its message may quote the password.
    options = {name: str(value) for name, value in parsed.items()}
    host, port, name = options.get("host", ""), options.get("port", ""), options.pop("dbname", None)
    # An @ here, or a port that is no number, is the rest of a password, which messages would show.
    if "@" in f"{host.removeprefix('@')}{name}" or not re.fullmatch(r"[0-9,]*", port):
        raise RelkgError(_MALFORMED)
    if port and "," not in port:  # SQLAlchemy wants a port for each host.
        options["port"] = ",".join([port] * (host.count(",") + 1))
    user, password = options.pop("user", None), options.pop("password", None)
    if password and not user:  # A URL has no place for a password alone.
        options["password"], password = password, None
    return URL.create("postgresql+psycopg", user, password, database=name, query=options)


def is_file(url: URL) -> bool:
    return url.drivername == "sqlite"


def path_of(url: URL) -> Path:
    return Path(str(url.database))


def is_missing(url: URL) -> bool:
    """Whether it is a file that opening would create."""
    return is_file(url) and not path_of(url).exists()


def connect(url: URL, *, read_only: bool = False) -> Engine:
    """A file that is not there is created."""
    if not is_file(url):
        return _server_engine(url, pool_pre_ping=True, max_overflow=15, pool_timeout=WAIT_SECONDS)
    path, options = path_of(url), dict[str, Any](connect_args={"timeout": WAIT_SECONDS}, max_overflow=-1)
    if read_only:  # Unpooled, as its owner may write to it between two reads.
        options = {"creator": lambda: sqlite_file.open_to_read(path), "poolclass": NullPool}
    else:
        _create(path)
    engine = create_engine(url, hide_parameters=True, json_deserializer=from_json, **options)
    event.listen(engine, "connect", _configure)
    event.listen(engine, "begin", _begin)
    return engine


def _create(path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        sqlite_file.create_private(path)
    except OSError as error:
        remedy = "free some disk space" if is_disk_full(error) else "check RELKG_DB or --db"
        raise StorageError(f"{path} cannot be made ({error.strerror}); {remedy}.") from error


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
    if is_file(url):
        sqlite_file.execute(path_of(url), "PRAGMA journal_mode=WAL")


def gather_statistics(connection: Connection) -> None:
    """After a bulk load, PostgreSQL would plan as if the tables were still empty."""
    if not is_file(connection.engine.url):
        for name in tables.metadata.tables:
            connection.exec_driver_sql(f"ANALYZE {name}")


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
    """Where DBOS keeps its tables: a file of its own, or a schema of the same database, whose name it must be told."""
    if is_file(url):
        beside = url.set(database=f"{url.database}-jobs")
        _create(path_of(beside))
        with faults.explained(beside):
            allow_concurrent_reads(beside)
        return beside
    if url.database:
        return url
    with faults.explained(url), _server_engine(url, poolclass=NullPool).connect() as connection:
        return url.set(database=connection.scalar(select(func.current_database())))
