"""Turns a PDF's paragraphs into blocks, rejoining those that a page, column, figure or footnote cut."""

from __future__ import annotations

import re
from itertools import pairwise

from relkg.domain.markers import BULLET, marker_of
from relkg.domain.tables import names_relation
from relkg.reading.blocks import Block, is_closed, is_dangling
from relkg.reading.pdf.hyphens import LineJoiner
from relkg.reading.pdf.lines import Page
from relkg.reading.pdf.paragraphs import Cell, Paragraph, Style, paragraphs_of, same_size
from relkg.reading.plain import DIVISION
from relkg.reading.tables import Table

_CAPTION = re.compile(r"(?:Fig(?:ure|\.)|Table) [\dA-Z][\d.-]*[:.] ")
_MAX_INTERRUPTION = 60
_LAST_COLUMN = 12
"""The width that a table's last column is taken to have, in font sizes."""


def make_blocks(pages: list[Page]) -> list[Block]:
    style = Style(pages)
    paragraphs = [paragraph for page in pages for paragraph in paragraphs_of(page, style)]
    for paragraph in paragraphs:
        paragraph.is_heading = _is_heading(paragraph, style)
    joiner = LineJoiner([line.text for page in pages for line in page.lines])
    blocks: list[Block] = []
    rows: list[Paragraph] = []
    paragraphs = _rejoined(paragraphs, style)
    for at, paragraph in enumerate(paragraphs):
        if rows and paragraph.is_ruled and len(paragraph.cells) != len(rows[-1].cells):
            blocks += _table_blocks(rows, joiner)
            rows = []
        if len(paragraph.cells) > 1 or (rows and _is_in_table(paragraph, rows, paragraphs[at + 1 : at + 2])):
            rows.append(paragraph)
            continue
        blocks += _table_blocks(rows, joiner)
        rows = []
        text, turns = _joined(paragraph.cells[0], joiner)
        block = Block(text, "heading" if paragraph.is_heading else "prose", page=paragraph.page, turns=turns)
        previous = blocks[-1] if blocks else Block("")
        is_name = paragraph.is_heading or (len(text) < 160 and not is_closed(text))
        is_name = is_name and not DIVISION.fullmatch(text) and not marker_of(text)
        if previous.kind == "heading" and DIVISION.fullmatch(previous.text) and is_name:
            previous.text += " " + text
        else:
            blocks.append(block)
    return blocks + _table_blocks(rows, joiner)


def _is_in_table(paragraph: Paragraph, rows: list[Paragraph], following: list[Paragraph]) -> bool:
    """Whether a paragraph is a row with one cell filled: it stands in a later column, or fits into the first."""
    second, line = rows[0].cells[1].left, paragraph.first
    if paragraph.is_heading or paragraph.is_note or rows[-1].is_ruled:
        return False
    if line.left >= second - 2 * line.size:
        return any(abs(line.left - cell.left) < 2 * line.size for row in (rows[0], rows[-1]) for cell in row.cells)
    goes_on = any(len(row.cells) > 1 and abs(row.cells[1].left - second) < 2 for row in following)
    return goes_on and line.right < second and not line.text.endswith((".", ":"))


def _table_blocks(rows: list[Paragraph], joiner: LineJoiner) -> list[Block]:
    if not rows:
        return []
    table = Table([])
    columns = [cell.left for cell in max(rows[:_MAX_INTERRUPTION], key=lambda row: len(row.cells)).cells]
    titles: list[str] = []
    for above, row in pairwise([rows[0], *rows]):
        if above.last.bottom - row.first.bottom > 3 * row.first.size and not row.is_ruled:
            table.rows.append([])
            table.pages.append(row.page)
        if row.first.is_bold:
            table.emphasised.add(len(table.rows))
        texts: list[str] = []
        for remaining, cell in zip(range(len(row.cells), 0, -1), row.cells, strict=True):
            nearest = min((abs(edge - cell.left), at) for at, edge in enumerate(columns))[1]
            texts += [""] * (min(nearest, len(columns) - remaining) - len(texts))
            at = len(texts)
            room = (columns[at + 1] - cell.left) / row.first.size if at + 1 < len(columns) else _LAST_COLUMN
            holds_values = at < len(titles) and names_relation(titles[at])
            texts.append(_cell_text(cell, joiner, room if holds_values else 0))
        titles = titles or texts
        table.rows.append(texts)
        table.pages.append(row.page)
    if any(map(names_relation, titles)):
        return table.blocks()
    # Elsewhere, a cell that stands alone in its row is one of several paragraphs of the cell above.
    alone = [(block, [cell for cell in block.cells if cell]) for block in table.blocks()]
    return [Block(filled[0], page=block.page) if len(filled) == 1 else block for block, filled in alone]


def _cell_text(cell: Cell, joiner: LineJoiner, room: float) -> str:
    """A line that ends although the next word had `room`, in font sizes, ends a value."""
    values = [Cell(cell.left, cell.lines[:1])]
    for (above, _), line in pairwise(cell.lines):
        had_room = 0.55 * (len(above) + len(line[0].split(" ")[0])) + 2 < room and not above.endswith(("-", "\xad"))
        is_item = BULLET.match(line[0]) and (line[0][0] not in "-–—" or line[0][0] == cell.lines[0][0][:1])
        if had_room or is_item:
            values.append(Cell(cell.left, []))
        values[-1].lines.append(line)
    return "\n".join(_joined(value, joiner)[0] for value in values)


def _is_heading(paragraph: Paragraph, style: Style) -> bool:
    lines = paragraph.cells[0].lines
    text = " ".join(line for line, _ in lines)
    if len(paragraph.cells) > 1 or paragraph.is_note or len(lines) > 3 or len(text) > 250:
        return False
    if DIVISION.fullmatch(text):
        return True
    if text[-1] in ".,;。" or _CAPTION.match(text) or BULLET.match(text) or not re.search(r"[^\W\d]{2}", text):
        return False
    size = paragraph.first.size
    is_bold = paragraph.first.is_bold and paragraph.last.is_bold and not style.is_bold
    return size > 1.14 * style.size or (is_bold and size > 0.9 * style.size)


def _rejoined(paragraphs: list[Paragraph], style: Style) -> list[Paragraph]:
    """Whatever interrupted a paragraph comes after it. Footnotes and figures wait for a list's end."""
    kept: list[Paragraph] = []
    notes: list[Paragraph] = []
    unfinished: Paragraph | None = None
    interruptions = 0
    for paragraph in paragraphs:
        text = paragraph.first.text
        if paragraph.is_note:
            notes.append(paragraph)
            continue
        if unfinished and _resumes(unfinished, paragraph, interruptions):
            unfinished.cells[0].lines += paragraph.cells[0].lines
            unfinished.last, unfinished.fills_line = paragraph.last, paragraph.fills_line
            interruptions = 0
            continue
        is_body = same_size(paragraph.first.size, style.size) and len(paragraph.cells) == 1
        is_aside = not is_body or bool(_CAPTION.match(text))
        is_listed = bool(marker_of(text)) and (
            not re.match(r"\(?\d", text) or bool(kept and kept[-1].last.text[-1] in ":;")
        )
        awaits_list = bool(kept) and kept[-1].last.text.endswith(":")
        if awaits_list and is_aside and not (is_listed or paragraph.is_heading):
            notes.append(paragraph)
            continue
        if paragraph.is_heading or not (is_listed or is_aside):
            kept += notes
            notes = []
        kept.append(paragraph)
        is_open = unfinished is not None and unfinished.fills_line and not is_closed(unfinished.last.text)
        if is_aside and is_open and not paragraph.is_heading and interruptions < _MAX_INTERRUPTION:
            interruptions += 1
        else:
            is_text = len(paragraph.cells) == 1 and not paragraph.is_heading
            unfinished, interruptions = paragraph if is_text else None, 0
    return kept + notes


def _resumes(earlier: Paragraph, later: Paragraph, interruptions: int) -> bool:
    above, below = earlier.last, later.first
    if len(later.cells) > 1 or later.is_heading or not same_size(above.size, below.size):
        return False
    if is_closed(above.text) or _CAPTION.match(below.text) or BULLET.match(below.text):
        return False
    if marker_of(below.text):
        return bool(re.search(r" (?:point|paragraph|Article|version)s?$", above.text))
    has_jumped = later.page != earlier.cells[0].lines[-1][1] or below.bottom > above.bottom
    if below.text[0].islower():
        is_cut = has_jumped or interruptions > 0
        is_near = above.bottom - below.bottom < 2.6 * below.size
        return is_cut or (is_near and earlier.fills_line and above.text[-1] != ",")
    is_cut_short = is_dangling(above.text) and above.text[-1] != ","
    is_running_text = earlier.first is not above or above.right - above.left > 20 * above.size
    return has_jumped and (is_cut_short or (earlier.fills_line and is_running_text and not interruptions))


def _joined(cell: Cell, joiner: LineJoiner) -> tuple[str, list[tuple[int, int]]]:
    pieces: list[str] = []
    turns = []
    length = 0
    before, page = cell.lines[0]
    for text, number in cell.lines[1:]:
        pieces.append("".join(joiner.join(before, text)))
        length += len(pieces[-1])
        if number != page:
            turns.append((length, number))
        before, page = text, number
    return "".join([*pieces, before.rstrip("\xad")]).strip(), turns
