"""Opening a database, bringing it up to date, and its transactions."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, column, inspect, select, table, update

from relkg.errors import RelkgError
from relkg.store import dialects, faults, tables

HEAD = "0001"
"""The newest migration. Knowing it spares every start the import of Alembic."""
MIGRATIONS = Path(__file__).parent / "migrations"
VERSION_TABLE = "relkg_version"


class Database:
    def __init__(self, location: str) -> None:
        self.url = dialects.url_of(location)
        self.is_file = dialects.is_file(self.url)
        self.label = faults.label(self.url)
        """Safe to show: it has no password."""
        self._turn = threading.RLock()
        """Writers of one process wait here, or each would hold one of the server's few connections meanwhile."""
        with faults.explained(self.url):
            self._engine = dialects.connect(self.url)
            with self._engine.connect() as connection:
                version = self._version(connection)
            if version != HEAD:
                self._migrate(version)
            dialects.allow_concurrent_reads(self.url)

    @property
    def location(self) -> str:
        return self.label if self.is_file else self.url.render_as_string(hide_password=False)

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with faults.explained(self.url), self._engine.connect() as connection:
            yield connection.execution_options(**dialects.snapshot_options(self.url))

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction, during which no other writer runs."""
        with self._turn, faults.explained(self.url), self._engine.begin() as connection:
            connection.execute(update(tables.state).values(revision=tables.state.c.revision + 1))
            yield connection

    def close(self) -> None:
        self._engine.dispose()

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
