"""Reading and writing records, many at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import fields
from operator import attrgetter
from sys import intern
from typing import Any, TypeVar

from pydantic_core import to_json
from sqlalchemy import JSON, Boolean, ColumnElement, Connection, Row, Select, Table, bindparam, delete, select

from relkg.domain.batching import batches
from relkg.domain.triples import Pair
from relkg.store import dialects
from relkg.store.columns import AsText

R = TypeVar("R")


def names_of(kind: Any) -> Sequence[str]:
    """The fields of a named tuple or a dataclass."""
    return getattr(kind, "_fields", None) or [field.name for field in fields(kind)]


def selecting(table: Table, kind: type) -> Select:
    """A query for the columns that a kind of record has, in the order of its fields."""
    return select(*(table.c[name] for name in names_of(kind)))


def as_records(kind: Callable[..., R], rows: Iterable[Row]) -> list[R]:
    names = names_of(kind)
    return [kind(**dict(zip(names, row, strict=True))) for row in rows]


def select_in(db: Connection, query: Select, column: ColumnElement, values: Iterable[Any]) -> list[Row]:
    """The rows whose column has one of these values, of which databases take only so many at once."""
    if not (wanted := list(batches(values))):  # Building the statement is the larger part of a small query.
        return []
    statement = query.where(column.in_(bindparam("wanted", expanding=True)))
    return [row for batch in wanted for row in db.execute(statement, {"wanted": batch}).all()]


def delete_in(db: Connection, table: Table, column: ColumnElement, values: Iterable[Any]) -> None:
    for batch in batches(values):
        db.execute(delete(table).where(column.in_(bindparam("wanted", expanding=True))), {"wanted": batch})


def insert_records(db: Connection, table: Table, records: Sequence[Any], **computed: Callable[[Any], Any]) -> None:
    """Each column takes the record's attribute of that name, unless a function is given for it."""
    getters = {name: computed.get(name) or attrgetter(name) for name in table.c.keys()}  # noqa: SIM118
    _insert(db, table, {name: list(map(getter, records)) for name, getter in getters.items()} if records else {})


def insert_all(db: Connection, table: Table, rows: Sequence[Mapping[Any, Any]]) -> None:
    """The same from mappings, which all have the same columns."""
    _insert(db, table, {name: [row[name] for row in rows] for name in rows[0]} if rows else {})


def _insert(db: Connection, table: Table, given: dict[str, list[Any]]) -> None:
    """The values go straight to the driver, which is several times as fast."""
    if not given:
        return
    sqlite = dialects.is_file(db.engine.url)
    columns: dict[str, Iterable[Any]] = {}
    for name, values in given.items():
        column = table.c[name]
        if isinstance(column.type, AsText):
            values = list(map(column.type.write, values))
        # Python's sqlite3 takes a slow path for each None and each bool.
        if isinstance(column.type, JSON):
            columns[name] = map(bytes.decode, map(to_json, values))
        elif sqlite and isinstance(column.type, Boolean) and not column.nullable:
            columns[name] = map(int, values)
        elif values[0] is not None or values.count(None) < len(values):
            columns[name] = values
    quote, marks = db.dialect.identifier_preparer.quote, ", ".join(["?" if sqlite else "%s"] * len(columns))
    statement = f"INSERT INTO {quote(table.name)} ({', '.join(map(quote, columns))}) VALUES ({marks})"
    db.exec_driver_sql(statement, list(zip(*columns.values(), strict=True)))


def pair_text(pair: Pair) -> str:
    """A pair as one indexed value. No key holds a line break."""
    return "\n".join(pair)


def pair_from(text: str) -> Pair:
    """The pair, with one copy of each key in memory, since a million pairs are kept at a time."""
    low, high = text.split("\n")
    return intern(low), intern(high)
