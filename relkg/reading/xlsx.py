"""Excel workbooks: each visible sheet is a section that holds tables."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from datetime import datetime, time
from typing import Any

from openpyxl import load_workbook

from relkg.reading.blocks import Block, Draft, clean, table_blocks
from relkg.reading.office import read_properties

_DEFAULT_NAME = re.compile(r"(?:sheet|feuil|tabelle|hoja|foglio|blad|工作表) ?\d*", re.IGNORECASE)


def read(data: bytes) -> Draft:
    workbook = _open(data)
    blocks: list[Block] = []
    for sheet in workbook.worksheets:
        rows = table_blocks(_rows(sheet)) if sheet.sheet_state == "visible" else []
        if rows and not _DEFAULT_NAME.fullmatch(sheet.title):
            blocks.append(Block(clean(sheet.title), "heading"))
        blocks += rows
    workbook.close()
    title, saved = read_properties(data)
    return Draft(blocks, title, file_date=saved)


def cells(data: bytes) -> list[list[str]]:
    """The rows of the first visible sheet that has any."""
    sheets = (list(_rows(sheet)) for sheet in _open(data).worksheets if sheet.sheet_state == "visible")
    return next((rows for rows in sheets if any(map(any, rows))), [])


def _open(data: bytes) -> Any:
    return load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)


def _rows(sheet: Any) -> Iterator[list[str]]:
    # Many programs record a wrong size for the sheet.
    sheet.reset_dimensions()
    for row in sheet.iter_rows():
        yield [_shown(cell) for cell in row]


def _shown(cell: Any) -> str:
    """A value about as the spreadsheet shows it."""
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat(" ", "minutes")
    if isinstance(value, int | float):
        pattern = cell.number_format or ""
        if pattern.endswith("%"):
            return f"{value * 100:.12g}%"
        if fixed := re.fullmatch(r"(0+)(?:\.(0+))?", pattern):
            return f"{value:0{len(pattern)}.{len(fixed[2] or '')}f}"
        return f"{value:.15g}"
    return str(value)
