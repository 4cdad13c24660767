"""Transactions that come with the workspace's settings and rulings."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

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


class Known(NamedTuple):
    """What one transaction hands on to the next."""

    token: str
    config: Config
    schema: Schema
    snapshot: Snapshot | None
    """The last that was needed, which may be of an earlier token."""


class Tx:
    """One transaction of one use case. A reader folds the decisions only if it asks for them."""

    def __init__(self, db: Connection, known: Known | None, *, writing: bool = True) -> None:
        self.db, self.known = db, _current(db, known)
        if writing:  # It must see the rulings as they were before its own changes.
            self._fold()

    def reload(self) -> None:
        """See this transaction's own changes to decisions, acronyms and settings."""
        self.known = _current(self.db, self.known)
        self._fold()

    @property
    def config(self) -> Config:
        return self.known.config

    @property
    def schema(self) -> Schema:
        return self.known.schema

    @property
    def snapshot(self) -> Snapshot:
        return self._fold()

    @property
    def rulings(self) -> Rulings:
        return self._fold().rulings

    def _fold(self) -> Snapshot:
        snapshot = self.known.snapshot
        if snapshot is None or snapshot.token != self.known.token:
            snapshot = _folded(self.db, self.known)
            self.known = self.known._replace(snapshot=snapshot)
        return snapshot


class Store:
    """A workspace's database, with its rulings kept between transactions. Threads may share it."""

    def __init__(self, location: str) -> None:
        self.database = Database(location)
        self._known: Known | None = None

    @contextmanager
    def read(self) -> Iterator[Tx]:
        with self.database.read() as db:
            tx = Tx(db, self._known, writing=False)
            at_start = self._known = tx.known
            yield tx
            if self._known is at_start:  # Otherwise another transaction has handed on something newer.
                self._known = tx.known

    @contextmanager
    def write(self) -> Iterator[Tx]:
        with self.database.write() as db:
            tx = Tx(db, self._known)
            yield tx
        self._known = tx.known  # Only now is it committed.

    @contextmanager
    def rehearse(self) -> Iterator[Tx]:
        """A write that is rolled back, to see what it would do."""
        with self.database.write() as db:
            yield Tx(db, self._known)
            db.rollback()

    def config(self) -> Config:
        with self.read() as tx:
            return tx.config


def _current(db: Connection, known: Known | None) -> Known:
    token = log.token(db)
    if known and known.token == token:
        return known
    config = log.config(db)
    return Known(token, config, config.types, known.snapshot if known else None)


def _folded(db: Connection, known: Known) -> Snapshot:
    earlier, config = known.snapshot, known.config
    entries = log.entries(db, earlier.log if earlier else ())
    acronyms, rulings = frozenset(log.all_acronyms(db)), None
    if earlier and len(earlier.log) <= len(entries) and (earlier.config, earlier.acronyms) == (config, acronyms):
        rulings = earlier.rulings.extended(entries[len(earlier.log) :])
    rulings = rulings or Rulings(known.schema, entries, acronyms, config.glossary)
    return Snapshot(known.token, config, entries, acronyms, rulings)
