"""CSV, safe to open in a spreadsheet."""

from __future__ import annotations

import codecs
import csv
from collections.abc import Iterable, Sequence
from typing import Any, BinaryIO

from relkg.domain.relation import Relation
from relkg.exchange import change
from relkg.exchange.cells import COLUMNS, flat


def write(relations: Iterable[Relation], out: BinaryIO) -> None:
    write_rows(COLUMNS, (flat(relation).values() for relation in relations), out)


def write_changes(changes: Iterable[change.Change], out: BinaryIO) -> None:
    header = (*change.COLUMNS, *COLUMNS)
    rows = (each.fields() | (flat(each.relation) if each.relation else {}) for each in changes)
    write_rows(header, (map(row.get, header) for row in rows), out)


def write_rows(header: Sequence[str], rows: Iterable[Iterable[Any]], out: BinaryIO) -> None:
    """With a byte-order mark, without which Excel does not take the file for UTF-8."""
    writer = csv.writer(codecs.getwriter("utf-8-sig")(out))
    writer.writerow(header)
    writer.writerows(map(_inert, row) for row in rows)


def _inert(value: Any) -> Any:
    """An apostrophe in front keeps a spreadsheet from running text as a formula."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if is_formula else value
