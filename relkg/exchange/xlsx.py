"""An Excel workbook, in which text is never a formula."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any, BinaryIO

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from relkg.domain.relation import Relation
from relkg.exchange import tabular
from relkg.exchange.change import Change
from relkg.exchange.xml_text import legal

MOST_ROWS = 1_048_576
MOST_UNITS = 32_767
"""Excel's limit on a cell, in UTF-16 units."""
CUT = "… [cut: too long for a cell]"
_WIDTHS = {"subject": 32, "object": 32, "name": 40, "document": 32, "documents": 32, "evidence": 90, "quote": 90}
_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")


def write(relations: Iterable[Relation], out: BinaryIO) -> None:
    _write(tabular.TABLES, tabular.rows(relations), out)


def write_changes(changes: Iterable[Change], out: BinaryIO) -> None:
    _write(tabular.CHANGE_TABLES, tabular.change_rows(changes), out)


def _write(tables: tabular.Tables, rows: Iterable[tabular.Row], out: BinaryIO) -> None:
    book = Workbook(write_only=True)
    sheets = {name: _Table(book, name, list(columns)) for name, columns in tables.items()}
    for name, values in rows:
        sheets[name].append(values)
    book.save(out)


class _Table:
    """A sheet, which goes on in "edges 2" and so on when it is full."""

    def __init__(self, book: Workbook, name: str, header: list[str]) -> None:
        self._book, self._name, self._header = book, name, header
        self._sheets = 0
        self._start_sheet()

    def append(self, values: Iterable[Any]) -> None:
        if self._rows == MOST_ROWS:
            self._start_sheet()
        self._sheet.append([self._text(value) if isinstance(value, str) else value for value in values])
        self._rows += 1
        self._sheet.auto_filter.ref = f"A1:{get_column_letter(len(self._header))}{self._rows}"

    def _start_sheet(self) -> None:
        self._sheets += 1
        self._sheet = self._book.create_sheet(self._name if self._sheets == 1 else f"{self._name} {self._sheets}")
        self._sheet.freeze_panes = "A2"
        header = [WriteOnlyCell(self._sheet, name) for name in self._header]
        for number, cell in enumerate(header, 1):
            cell.font = Font(bold=True)
            self._sheet.column_dimensions[get_column_letter(number)].width = _WIDTHS.get(cell.value, 21)
        self._sheet.append(header)
        self._rows: int = 1

    def _text(self, text: str) -> Any:
        text = cell_text(text)
        if not text.startswith(("=", "#")):
            return text
        cell = WriteOnlyCell(self._sheet, text)
        cell.data_type = "s"
        return cell


def cell_text(text: str) -> str:
    """Text as a cell can hold it. Excel reads _x0041_ as "A" unless the underscore is escaped."""
    return _fitted(_ESCAPE.sub("_x005F_", legal(text)))


def _fitted(text: str) -> str:
    units = text.encode("utf-16-le")
    if len(units) <= 2 * MOST_UNITS:
        return text
    return units[: 2 * (MOST_UNITS - len(CUT))].decode("utf-16-le", "ignore") + CUT
