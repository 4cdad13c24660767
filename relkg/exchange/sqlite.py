"""A SQLite file that stands alone."""

from __future__ import annotations

import shutil
import sqlite3
import tempfile
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import BinaryIO

from relkg.domain.relation import Relation
from relkg.exchange import tabular
from relkg.exchange.change import Change

_TYPES = {str: "TEXT", int: "INTEGER", bool: "INTEGER", float: "REAL"}
_INDEXES = """
CREATE UNIQUE INDEX edges_id ON edges (id);
CREATE INDEX edges_subject ON edges (subject_id);
CREATE INDEX edges_object ON edges (object_id);
CREATE INDEX evidence_edge ON evidence (edge_id);
CREATE UNIQUE INDEX concepts_id ON concepts (id);
"""


def write(relations: Iterable[Relation], out: BinaryIO) -> None:
    _write(tabular.TABLES, tabular.rows(relations), out)


def write_changes(changes: Iterable[Change], out: BinaryIO) -> None:
    _write(tabular.CHANGE_TABLES, tabular.change_rows(changes), out)


def _write(tables: tabular.Tables, rows: Iterable[tabular.Row], out: BinaryIO) -> None:
    inserts = {name: f"INSERT INTO {name} VALUES ({', '.join('?' * len(columns))})" for name, columns in tables.items()}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "edges.sqlite")
        with closing(sqlite3.connect(path)) as db:
            db.executescript("PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF")
            for name, columns in tables.items():
                declared = ", ".join(f'"{column}" {_TYPES[kind]}' for column, kind in columns.items())
                db.execute(f"CREATE TABLE {name} ({declared})")
            for name, values in rows:
                db.execute(inserts[name], tuple(values))
            db.commit()
            db.executescript(_INDEXES)
        with path.open("rb") as whole:
            shutil.copyfileobj(whole, out)
