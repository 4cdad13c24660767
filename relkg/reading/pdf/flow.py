"""Turns a PDF's paragraphs into blocks, rejoining those that a page, column, figure or footnote cut."""

from __future__ import annotations

import re

from relkg.domain.markers import BULLET, marker_of
from relkg.reading.blocks import CELL_JOINER, Block
from relkg.reading.pdf.hyphens import LineJoiner
from relkg.reading.pdf.lines import Page
from relkg.reading.pdf.paragraphs import Cell, Paragraph, Style, paragraphs_of, same_size
from relkg.reading.plain import DIVISION, is_closed, is_dangling

_CAPTION = re.compile(r"(?:Fig(?:ure|\.)|Table) [\dA-Z][\d.-]*[:.] ")
_MAX_INTERRUPTION = 60


def make_blocks(pages: list[Page]) -> list[Block]:
    style = Style(pages)
    paragraphs = [paragraph for page in pages for paragraph in paragraphs_of(page, style)]
    for paragraph in paragraphs:
        paragraph.is_heading = _is_heading(paragraph, style)
    joiner = LineJoiner([line.text for page in pages for line in page.lines])
    blocks: list[Block] = []
    header: list[Cell] = []
    for paragraph in _rejoined(paragraphs, style):
        block = _block(paragraph, joiner)
        previous = blocks[-1] if blocks else Block("")
        is_name = paragraph.is_heading or (
            block.kind == "prose" and len(block.text) < 160 and not is_closed(block.text)
        )
        is_name = is_name and not DIVISION.fullmatch(block.text) and not marker_of(block.text)
        if previous.kind == "heading" and DIVISION.fullmatch(previous.text) and is_name:
            previous.text += " " + block.text
            continue
        if block.kind == "row":
            block.opens_table = not header
            header = header or paragraph.cells
            block.cells = [""] * _missing_cells(header, paragraph) + list(block.cells)
            block.text = CELL_JOINER.join(block.cells)
        elif header and (paragraph.is_heading or paragraph.first.left < header[1].left - 2 * style.size):
            header = []
        blocks.append(block)
    return blocks


def _missing_cells(header: list[Cell], row: Paragraph) -> int:
    """How many of the table's first columns are empty in this row."""
    nearest = min(range(len(header)), key=lambda at: abs(header[at].left - row.cells[0].left))
    return max(0, min(nearest, len(header) - len(row.cells)))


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


def _block(paragraph: Paragraph, joiner: LineJoiner) -> Block:
    if len(paragraph.cells) > 1:
        cells = [_joined(cell, joiner)[0] for cell in paragraph.cells]
        return Block(CELL_JOINER.join(cells), "row", page=paragraph.page, cells=cells)
    text, turns = _joined(paragraph.cells[0], joiner)
    return Block(text, "heading" if paragraph.is_heading else "prose", page=paragraph.page, turns=turns)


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
