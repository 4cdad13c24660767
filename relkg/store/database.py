"""Opening a database, bringing it up to date, and its transactions."""

from __future__ import annotations

import os
import sqlite3
import tempfile
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import Connection, column, inspect, select, table, update

from relkg.errors import RelkgError, StorageError
from relkg.store import dialects, documents, faults, sqlite_file, tables

HEAD = "0007"
"""The newest migration. Knowing it spares every start the import of Alembic."""
MIGRATIONS = Path(__file__).parent / "migrations"
VERSION_TABLE = "relkg_version"


def has_tables(location: str) -> bool:
    """Looks without creating anything."""
    url = dialects.url_of(location)
    with faults.explained(url):
        if dialects.is_file(url):
            return os.path.exists(dialects.path_of(url)) and dialects.path_of(url).stat().st_size > 0
        engine = dialects.connect(url)
        try:
            return bool(inspect(engine).get_table_names())
        finally:
            engine.dispose()


def is_workspace_file(path: Path) -> bool:
    """Whether it is a workspace, a backup, or a database too damaged to tell."""
    if not path.is_file():
        return False
    try:
        with closing(sqlite_file.open_to_read(path)) as connection:
            return bool(connection.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [VERSION_TABLE]).fetchone())
    except sqlite3.DatabaseError as error:
        return error.sqlite_errorname != "SQLITE_NOTADB"


class Database:
    def __init__(self, location: str) -> None:
        self.url = dialects.url_of(location)
        self.is_file = dialects.is_file(self.url)
        self.label = faults.label(self.url)
        """Safe to show: it has no password."""
        self.location = self.label if self.is_file else location
        """What another process opens."""
        self._turn = threading.RLock()
        """Writers of one process wait here, or each would hold one of the server's few connections meanwhile."""
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        with faults.explained(self.url):
            self.is_read_only = self.is_file and sqlite_file.is_read_only(dialects.path_of(self.url))
            self._engine = dialects.connect(self.url, read_only=self.is_read_only)
            with self._engine.connect() as connection:
                version = self._version(connection)
            if version != HEAD:
                if self.is_read_only:
                    self._turn_to_scratch_copy()
                self._migrate(version)
            if not self.is_read_only:
                dialects.allow_concurrent_reads(self.url)

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with faults.explained(self.url), self._engine.connect() as connection:
            yield connection.execution_options(**dialects.snapshot_options(self.url))
        self._finish_erasing()  # This reader may have held it up. If another did, a worker's next poll comes here.

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction, during which no other writer runs."""
        if self.is_read_only:
            raise StorageError(
                f"{self.label} or its folder is read-only; work on a copy, which `relkg copy NEW.db` makes,"
                " or allow writing."
            )
        with self._turn, faults.explained(self.url), self._engine.begin() as connection:
            connection.execute(update(tables.state).values(revision=tables.state.c.revision + 1))
            yield connection

    @contextmanager
    def scratch_copy_writable(self) -> Iterator[bool]:
        """For finishing the upgrade of a read-only file's private copy. Gives whether there is one."""
        was, self.is_read_only = self.is_read_only, self.is_read_only and not self._scratch
        try:
            yield self._scratch is not None
        finally:
            self.is_read_only = was

    def close(self) -> None:
        self._engine.dispose()
        self._finish_erasing()
        if self._scratch:
            self._scratch.cleanup()

    def erase_deleted(self) -> bool:
        """Gives False if a reader holds up the erasure, which is then finished later."""
        return not self.is_file or sqlite_file.erase_deleted(dialects.path_of(self.url))

    def is_erasing(self) -> bool:
        return self.is_file and sqlite_file.is_erasing(dialects.path_of(self.url))

    def require_intact(self) -> None:
        """A copy of a damaged file might lack rows, and yet take the place of a good backup."""
        if self.is_file:
            with self.read() as db:
                if db.exec_driver_sql("PRAGMA quick_check(1)").scalar() != "ok":
                    raise StorageError(f"The database {self.label} is damaged; restore a backup.")

    def copy_file(self, target: Path) -> None:
        """One moment of a SQLite database, without its free pages. Writers need not wait."""
        sqlite_file.create_private(target)
        with closing(self._engine.raw_connection()) as connection:
            connection.cursor().execute("VACUUM INTO ?", [str(target)])

    def _finish_erasing(self) -> None:
        if self.is_file and not self.is_read_only:
            sqlite_file.finish_erasing(dialects.path_of(self.url))

    def _turn_to_scratch_copy(self) -> None:
        """An older file that may not be changed is upgraded, and read, in a private copy."""
        self._scratch = tempfile.TemporaryDirectory(prefix="relkg-")
        copy = Path(self._scratch.name, "upgraded.db")
        self.copy_file(copy)
        self._engine = dialects.connect(dialects.url_of(str(copy)))

    def _version(self, connection: Connection) -> str | None:
        names = inspect(connection).get_table_names()
        if VERSION_TABLE in names:
            return connection.scalar(select(column("version_num")).select_from(table(VERSION_TABLE)))
        if names:
            raise RelkgError(f"{self.label} holds another program's tables; choose a new or a relkg database.")
        return None

    def _migrate(self, version: str | None) -> None:
        from alembic import command
        from alembic.config import Config
        from alembic.script import ScriptDirectory

        config = Config()
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
        if version is not None and version not in known:
            raise RelkgError(f"{self.label} was written by a newer relkg; upgrade relkg to open it.")
        with self._engine.execution_options(migrating=True).begin() as connection:
            dialects.lock_for_migration(connection)
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
            documents.index_texts(connection)
