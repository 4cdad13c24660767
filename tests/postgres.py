"""Scratch databases on the PostgreSQL server that RELKG_TEST_POSTGRES names."""

import uuid
from contextlib import contextmanager

from sqlalchemy import NullPool, create_engine

from relkg.store import dialects


class Server:
    def __init__(self, location):
        self._url = dialects.url_of(location)
        self._engine = create_engine(self._url, poolclass=NullPool, isolation_level="AUTOCOMMIT")

    def execute(self, statement):
        with self._engine.connect() as connection:
            connection.exec_driver_sql(statement)

    @contextmanager
    def database(self, like=None, options=""):
        """The location of a new database: an empty one, or a copy of another."""
        name, template = f"relkg_test_{uuid.uuid4().hex}", dialects.url_of(like).database if like else "template0"
        self.execute(f"CREATE DATABASE {name} TEMPLATE {template} {options}")
        try:
            yield self._url.set(drivername="postgresql", database=name).render_as_string(hide_password=False)
        finally:
            self.execute(f"DROP DATABASE {name} WITH (FORCE)")
