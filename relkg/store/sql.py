"""Statements over many values, which databases limit."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from operator import itemgetter
from sys import intern
from typing import Any

from pydantic_core import to_json
from sqlalchemy import JSON, Boolean, ColumnElement, Connection, Row, Select, Table, bindparam, delete

from relkg.domain.batching import batches
from relkg.domain.claims import Pair
from relkg.store import dialects

Record = Mapping[Any, Any]


def select_in(db: Connection, query: Select, column: ColumnElement, values: Iterable[Any]) -> list[Row]:
    statement = query.where(column.in_(bindparam("wanted", expanding=True)))
    return [row for batch in batches(values) for row in db.execute(statement, {"wanted": batch}).all()]


def records_in(db: Connection, query: Select, column: ColumnElement, values: Iterable[Any]) -> list[dict[str, Any]]:
    names = list(query.selected_columns.keys())
    return [dict(zip(names, row, strict=True)) for row in select_in(db, query, column, values)]


def records(db: Connection, query: Select) -> list[dict[str, Any]]:
    return [dict(row) for row in db.execute(query).mappings()]


def delete_in(db: Connection, table: Table, column: ColumnElement, values: Iterable[Any]) -> None:
    for batch in batches(values):
        db.execute(delete(table).where(column.in_(bindparam("wanted", expanding=True))), {"wanted": batch})


def insert_all(db: Connection, table: Table, rows: Sequence[Record]) -> None:
    """All rows have the same columns. They go straight to the driver, which is several times as fast."""
    if not rows:
        return
    given = [column for column in table.c if column.name in rows[0]]
    sqlite = dialects.is_file(db.engine.url)
    columns: dict[str, Iterable[Any]] = {}
    for column, values in zip(given, zip(*map(itemgetter(*(c.name for c in given)), rows), strict=True), strict=True):
        # Python's sqlite3 takes a slow path for each None and each bool.
        if isinstance(column.type, JSON):
            columns[column.name] = map(bytes.decode, map(to_json, values))
        elif sqlite and isinstance(column.type, Boolean) and not column.nullable:
            columns[column.name] = map(int, values)
        elif values[0] is not None or values.count(None) < len(values):
            columns[column.name] = values
    quote, marks = db.dialect.identifier_preparer.quote, ", ".join(["?" if sqlite else "%s"] * len(columns))
    statement = f"INSERT INTO {quote(table.name)} ({', '.join(map(quote, columns))}) VALUES ({marks})"
    db.exec_driver_sql(statement, list(zip(*columns.values(), strict=True)))


def pair_text(pair: Pair) -> str:
    """A pair as one indexed value. No key holds a line break."""
    return "\n".join(pair)


def pair_from(text: str) -> Pair:
    """With one copy of each key, since a million pairs are kept at a time."""
    low, high = text.split("\n")
    return intern(low), intern(high)
