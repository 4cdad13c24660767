"""Transactions that come with the workspace's settings and rulings."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from sqlalchemy import Connection

from relkg.domain.config import Config
from relkg.domain.decisions import Entry
from relkg.domain.rulings import Rulings
from relkg.domain.schema import Schema
from relkg.store import log
from relkg.store.database import Database


@dataclass(frozen=True)
class Snapshot:
    token: str
    config: Config
    log: tuple[Entry, ...]
    acronyms: frozenset[tuple[str, str]]
    rulings: Rulings


class Tx:
    """One transaction of one use case."""

    def __init__(self, db: Connection, snapshot: Snapshot | None) -> None:
        self.db = db
        self.snapshot = _current(db, snapshot)

    def reload(self) -> None:
        """See this transaction's own changes to decisions, acronyms and settings."""
        self.snapshot = _current(self.db, self.snapshot)

    @property
    def config(self) -> Config:
        return self.snapshot.config

    @property
    def rulings(self) -> Rulings:
        return self.snapshot.rulings

    @property
    def schema(self) -> Schema:
        return self.snapshot.rulings.schema


class Store:
    """A workspace's database, with its rulings kept between transactions. Threads may share it."""

    def __init__(self, location: str) -> None:
        self.database = Database(location)
        self._snapshot: Snapshot | None = None

    @contextmanager
    def read(self) -> Iterator[Tx]:
        with self.database.read() as db:
            tx = Tx(db, self._snapshot)
            self._snapshot = tx.snapshot
            yield tx

    @contextmanager
    def write(self) -> Iterator[Tx]:
        with self.database.write() as db:
            tx = Tx(db, self._snapshot)
            yield tx
        self._snapshot = tx.snapshot  # Only now is it committed.

    @contextmanager
    def rehearse(self) -> Iterator[Tx]:
        """A write that is rolled back, to see what it would do."""
        with self.database.write() as db:
            yield Tx(db, self._snapshot)
            db.rollback()

    def config(self) -> Config:
        with self.read() as tx:
            return tx.config


def _current(db: Connection, known: Snapshot | None) -> Snapshot:
    token = log.token(db)
    if known and known.token == token:
        return known
    config = log.config(db)
    entries = log.entries(db, known.log if known else ())
    acronyms, rulings = frozenset(log.all_acronyms(db)), None
    if known and len(known.log) <= len(entries) and (known.config, known.acronyms) == (config, acronyms):
        rulings = known.rulings.extended(entries[len(known.log) :])
    rulings = rulings or Rulings(config.types, entries, acronyms, config.glossary)
    return Snapshot(token, config, entries, acronyms, rulings)
