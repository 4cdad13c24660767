"""The register of duties as a workbook or as CSV."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any, BinaryIO

from openpyxl import Workbook
from openpyxl.cell import Cell
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from relkg.domain.duties.register import COLUMNS, UNREVIEWED, Register
from relkg.exchange import csv, xlsx

_WIDTHS = {"party": 22, "type": 11, "action": 48, "recipient": 22, "deadline": 30, "condition": 36, "exception": 48}
_WIDTHS |= {"document": 20, "citation": 26, "quote": 80, "verdict": 14, "reviewer": 14, "note": 28, "id": 17}
_WRAPPED = Alignment(horizontal="left", wrap_text=True, vertical="top")
_HEADER, _MARKED = (PatternFill("solid", start_color=colour) for colour in ("DCE6F7", "FFF2CC"))


def write_csv(register: Register, out: BinaryIO) -> None:
    csv.write_rows(COLUMNS, (entry.cells().values() for entry in register.entries), out)


def write_xlsx(register: Register, out: BinaryIO) -> None:
    book = Workbook()
    duties = book.worksheets[0]
    duties.title = "Duties"
    _append(duties, map(str.capitalize, COLUMNS), _HEADER)
    for entry in register.entries:
        _append(duties, entry.cells().values(), _MARKED if entry.verdict == UNREVIEWED else None)
    _set_widths(duties, _WIDTHS)
    duties.freeze_panes, duties.auto_filter.ref = "A2", duties.dimensions
    duties.print_title_rows, duties.page_setup.orientation = "1:1", "landscape"
    _write_basis(register, book.create_sheet("Basis"))
    book.save(out)


def _write_basis(register: Register, sheet: Worksheet) -> None:
    """What the register was made from, so that a reader can tell how far to trust it."""
    included = "included, and marked" if register.selection.unreviewed else "left out"
    _append(sheet, ("Made at (UTC)", register.made_at))
    _append(sheet, ("Filters", register.selection.in_words()))
    _append(sheet, ("Duties listed", len(register.entries)))
    _append(sheet, ("Still unreviewed", register.unreviewed, included))
    _append(sheet, ("",))
    header = {"Document": 34, "SHA-256": 68, "Document's date": 22, "Accepted": 12, "Unreviewed": 12}
    _append(sheet, header, _HEADER)
    for source in register.sources:
        _append(sheet, (source.name, source.sha256, source.date, source.accepted, source.unreviewed))
    _set_widths(sheet, header)


def _append(sheet: Worksheet, values: Iterable[Any], fill: PatternFill | None = None) -> None:
    cells = [Cell(sheet, value=xlsx.cell_text(value) or None if isinstance(value, str) else value) for value in values]
    for cell in cells:
        cell.alignment = _WRAPPED
        if isinstance(cell.value, str):
            cell.data_type = "s"  # Never a formula.
        if fill:
            cell.fill, cell.font = fill, Font(bold=fill is _HEADER)
    sheet.append(cells)


def _set_widths(sheet: Worksheet, widths: Mapping[str, int]) -> None:
    for number, width in enumerate(widths.values(), 1):
        sheet.column_dimensions[get_column_letter(number)].width = width


WRITERS: dict[str, Callable[[Register, BinaryIO], None]] = {"xlsx": write_xlsx, "csv": write_csv}
