"""Excel workbooks: each visible sheet is a section that holds tables."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from typing import Any

from openpyxl.cell.rich_text import CellRichText
from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import BUILTIN_FORMATS, BUILTIN_FORMATS_MAX_SIZE
from openpyxl.utils import column_index_from_string, get_column_letter
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from relkg.reading import omissions
from relkg.reading.blocks import Block, Draft, clean, left_out
from relkg.reading.cell_formats import shown
from relkg.reading.checkboxes import box_in_font
from relkg.reading.numbers import raised
from relkg.reading.office import paragraph_texts, read_properties
from relkg.reading.tables import Merge, Table

_NO_RESULT = "A formula with no saved result"
_UNKNOWN_STRIKE = "The rule by which some cells are struck out"
_COLUMN_EQUALS = re.compile(r'\$([A-Z]{1,3})(\d+)(?: ?= ?(?:"([^"]*)"|(\w+)))?')
_DEFAULT_NAME = re.compile(r"(?:sheet|feuil|tabelle|hoja|foglio|blad|工作表) ?\d*", re.IGNORECASE)


def read(data: bytes) -> Draft:
    reader = _open(data)
    blocks: list[Block] = []
    for worksheet in reader.wb.worksheets:
        name = clean(worksheet.title)
        sheet = _Sheet(worksheet)
        rows = sheet.table.blocks()
        if worksheet.sheet_state != "visible":
            blocks += [left_out("A hidden sheet", place=f"“{name}”")] if rows else []
            continue
        if rows and not _DEFAULT_NAME.fullmatch(name):
            blocks.append(Block(name, "heading"))
        blocks += [*rows, *_text_boxes_and_comments(reader, worksheet)]
        blocks += [left_out(what, place=f"cell {cell} of “{name}”") for what, cell in sheet.omitted]
    title, saved = read_properties(data)
    return Draft(blocks, title, file_date=saved)


def cells(data: bytes) -> list[list[str]]:
    """The rows of the first visible sheet that has any."""
    sheets = (_Sheet(sheet).table.rows for sheet in _open(data).wb.worksheets if sheet.sheet_state == "visible")
    return next((rows for rows in sheets if any(map(any, rows))), [])


def _open(data: bytes) -> Any:
    reader = ExcelReader(io.BytesIO(data), read_only=True, data_only=True, keep_links=False, rich_text=True)
    reader.read()
    return reader


def _text_boxes_and_comments(reader: Any, worksheet: Any) -> Iterator[Block]:
    links = get_rels_path(worksheet._worksheet_path)
    for link in get_dependents(reader.archive, links) if links in reader.valid_files else ():
        if link.Type.endswith("/drawing") and link.target in reader.valid_files:
            yield from (Block(clean(line)) for line in paragraph_texts(reader.archive.read(link.target)))
        elif link.Type.endswith("/comments"):
            yield left_out(omissions.COMMENT, place=f"in “{clean(worksheet.title)}”")


class _Parser(WorkSheetParser):
    """openpyxl's streaming parser. Its public rows are padded to the sheet's width, and know no merged cells."""

    def parse_cell(self, element: Any) -> dict[str, Any]:
        cell: dict[str, Any] = super().parse_cell(element)
        is_blank = cell["value"] is None and element.get("t") != "str"
        cell["lacks_result"] = is_blank and element.find(FORMULA_TAG) is not None
        return cell


class _Sheet:
    def __init__(self, worksheet: Any) -> None:
        self._book = book = worksheet.parent
        self.table = Table([])
        self.omitted: list[tuple[str, str]] = []
        """What was left out, and from which cell."""
        with worksheet._get_source() as source:
            dates = book.epoch, book._date_formats, book._timedelta_formats
            parser = _Parser(source, worksheet._shared_strings, True, *dates, rich_text=True)
            for number, row in parser.parse():
                if filled := [cell for cell in row if cell["value"] is not None or cell["lacks_result"]]:
                    self._add(number, filled)
        merged = parser.merged_cells.mergeCell if parser.merged_cells else ()
        self.table.merges = [Merge(cell.min_row - 1, cell.min_col - 1, cell.size["rows"]) for cell in merged]
        for row, column in sorted(set(self._struck_by_rules(parser))):
            self.table.rows[row - 1][column - 1] = ""
            self._omit(omissions.STRUCK, row, column)
        self._remove_hidden(parser)

    def _add(self, number: int, cells: list[dict[str, Any]]) -> None:
        rows = self.table.rows
        rows += [[] for _ in range(number - len(rows))]
        row = rows[number - 1] = [""] * max(cell["column"] for cell in cells)
        is_bold = True
        for cell in cells:
            style = self._book._cell_styles[cell["style_id"] or 0]
            font = self._book._fonts[style.fontId]
            is_bold = is_bold and bool(font.b)
            if cell["lacks_result"]:
                self._omit(_NO_RESULT, number, cell["column"])
                continue
            pattern = self._pattern(style.numFmtId)
            if pattern == ";;;":
                self._omit(omissions.HIDDEN, number, cell["column"])
                continue
            pieces = _pieces(cell["value"], pattern, font)
            row[cell["column"] - 1] = "".join(text for text, is_struck in pieces if not is_struck)
            if any(is_struck and text.strip() for text, is_struck in pieces):
                self._omit(omissions.STRUCK, number, cell["column"])
        if is_bold:
            self.table.emphasised.add(number - 1)

    def _pattern(self, format_id: int) -> str:
        if format_id < BUILTIN_FORMATS_MAX_SIZE:
            return str(BUILTIN_FORMATS.get(format_id, "General"))
        return str(self._book._number_formats[format_id - BUILTIN_FORMATS_MAX_SIZE])

    def _struck_by_rules(self, parser: _Parser) -> Iterator[tuple[int, int]]:
        """The cells that conditional formatting strikes out, by a rule such as `$C2="dropped"`."""
        styles = self._book._differential_styles.styles
        striking = {at for at, style in enumerate(styles) if style.font and style.font.strike}
        for formatting in parser.formatting:
            for rule in (rule for rule in formatting.rules if rule.dxfId in striking):
                areas = sorted(formatting.sqref.ranges, key=lambda area: area.bounds[1::-1])
                test = _COLUMN_EQUALS.fullmatch("".join(rule.formula)) if rule.type == "expression" else None
                if not test:
                    self._omit(_UNKNOWN_STRIKE, areas[0].min_row, areas[0].min_col)
                    continue
                column, shift = column_index_from_string(test[1]), int(test[2]) - areas[0].min_row
                wanted = next((value for value in test.group(3, 4) if value is not None), "TRUE").casefold()
                for area in areas:
                    for row in range(area.min_row, min(area.max_row, len(self.table.rows)) + 1):
                        if self._text(row + shift, column).casefold() == wanted:
                            last = min(area.max_col, len(self.table.rows[row - 1]))
                            yield from ((row, at) for at in range(area.min_col, last + 1) if self._text(row, at))

    def _text(self, row: int, column: int) -> str:
        return "".join(text for cells in self.table.rows[row - 1 : row] for text in cells[column - 1 : column])

    def _remove_hidden(self, parser: _Parser) -> None:
        """Rows that a filter or a folded group hides are one click away, and stay."""
        ranges = [
            range(int(each["min"]), int(each["max"]) + 1)
            for each in parser.column_dimensions.values()
            if _is_hidden(each)
        ]
        is_filtered = bool(getattr(getattr(parser, "auto_filter", None), "filterColumn", None))
        for number, row in enumerate(self.table.rows, 1):
            is_row_hidden = not is_filtered and _is_hidden(parser.row_dimensions.get(str(number), {}))
            for column, text in enumerate(row, 1) if ranges or is_row_hidden else ():
                if text and (is_row_hidden or any(column in hidden for hidden in ranges)):
                    row[column - 1] = ""
                    self._omit(omissions.HIDDEN, number, column)

    def _omit(self, what: str, row: int, column: int) -> None:
        self.omitted.append((what, f"{get_column_letter(column)}{row}"))


def _pieces(value: Any, pattern: str, font: Any) -> list[tuple[str, bool]]:
    """The cell's runs of text, and whether each is struck out."""
    if not isinstance(value, CellRichText):
        text = shown(value, pattern)
        return [(box_in_font(text, font.name or "") or text, bool(font.strike))]
    texts, fonts = ["", *map(str, value), ""], [getattr(run, "font", font) for run in value]
    return [
        (raised(text, before, after) if own.vertAlign == "superscript" else text, bool(own.strike))
        for own, before, text, after in zip(fonts, texts, texts[1:], texts[2:], strict=False)
    ]


def _is_hidden(dimension: dict[str, str]) -> bool:
    return dimension.get("hidden") in ("1", "true") and dimension.get("outlineLevel", "0") == "0"
