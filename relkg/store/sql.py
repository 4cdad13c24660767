"""Statements over many values, which databases limit."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Connection, Row, Select, Table, bindparam, delete, insert

from relkg.domain.claims import Pair

T = TypeVar("T")
Record = Mapping[Any, Any]


def batches(items: Iterable[T], size: int = 5000) -> Iterator[list[T]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch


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
    if rows:
        db.execute(insert(table), rows)


def pair_text(pair: Pair) -> str:
    """A pair as one indexed value. No key holds a line break."""
    return "\n".join(pair)
