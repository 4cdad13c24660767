"""Groups one page's lines into paragraphs and table rows."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from relkg.domain.markers import BULLET, follows, marker_of, places
from relkg.reading.blocks import is_closed, is_dangling
from relkg.reading.pdf.grids import grids_of
from relkg.reading.pdf.lines import Line, Page
from relkg.reading.plain import DIVISION

_NOTE_NUMBER = re.compile(r"\(?(?:\d{1,3}|[*†‡])[).]? (?=[A-Z‘“])|[¹²³⁴-⁹][⁰¹²³⁴-⁹]* ?")


@dataclass(slots=True)
class Cell:
    left: float
    lines: list[tuple[str, int]]
    """Each line's text and page."""


@dataclass(slots=True)
class Paragraph:
    """With several cells, a table row."""

    first: Line
    last: Line
    page: int
    cells: list[Cell] = field(default_factory=list)
    is_note: bool = False
    is_heading: bool = False
    is_ruled: bool = False
    """Whether this is a row of a ruled table, which has a cell in each column."""
    fills_line: bool = False
    """Whether the last line reaches the margin, as it does if the text goes on elsewhere."""


class Style:
    """The size and line spacing of the document's body text."""

    def __init__(self, pages: list[Page]) -> None:
        styles: Counter[tuple[float, bool]] = Counter()
        pitches: Counter[float] = Counter()
        for page in pages:
            for line in page.lines:
                styles[line.size, line.is_bold] += len(line.text)
            for above, below in pairwise(page.lines):
                pitch = (above.bottom - below.bottom) / below.size
                if 0.8 < pitch < 2.6 and below.text[0].islower() and not is_closed(above.text):
                    pitches[round(pitch, 1)] += 1
        self.size, self.is_bold = styles.most_common(1)[0][0] if styles else (10.0, False)
        self.pitch = pitches.most_common(1)[0][0] if pitches else 1.3


def same_size(one: float, other: float) -> bool:
    return abs(one - other) <= 0.07 * max(one, other)


def paragraphs_of(page: Page, style: Style) -> list[Paragraph]:
    paragraphs: list[Paragraph] = []
    tables = _ruled_tables(page)
    for at, line in enumerate(page.lines):
        if id(line) in tables:
            paragraphs += tables[id(line)]
            continue
        near = page.lines[max(0, at - 8) : at + 9]
        spans = line.spans if _is_row(line, near) else []
        current = paragraphs[-1] if paragraphs and not paragraphs[-1].is_ruled else None
        if current and _extends_row(current, line, page.number, style):
            continue
        if current and not spans and len(current.cells) == 1 and _continues(current, line, style):
            current.cells[0].lines.append((line.text, page.number))
            current.last = line
        else:
            cells = [Cell(span.left, [(span.text, page.number)]) for span in spans]
            current = Paragraph(line, line, page.number, cells or [Cell(line.left, [(line.text, page.number)])])
            if line.opens_note or (not spans and line.size < 0.95 * style.size):
                _mark_note(current, page, style)
            paragraphs.append(current)
        current.fills_line = _fills_line(line, near, page.lines[at + 1 : at + 2])
    return paragraphs


def _ruled_tables(page: Page) -> dict[int, list[Paragraph]]:
    """By the identity of each line in a ruled table: the table's rows for its first line, and none for the others."""
    tables: dict[int, list[Paragraph]] = {}
    for grid in grids_of(page.rules):
        lines = [line for line in page.lines if grid.holds(line)]
        rows = []
        for row in grid.rows(lines):
            cells = [
                Cell(left, [(span.text, page.number) for span, _ in held] or [("", page.number)])
                for left, held in zip(grid.edges, row, strict=False)
            ]
            last = [held for held in row if held][-1]
            rows.append(Paragraph(last[0][1], last[-1][1], page.number, cells, is_ruled=True))
        if rows:
            tables |= {id(line): [] for line in lines} | {id(lines[0]): rows}
    return tables


def _fills_line(line: Line, near: list[Line], following: list[Line]) -> bool:
    """Whether the line ends near the margin, or so that the next word had no room."""
    margin = max(
        other.right
        for other in near
        if abs(other.left - line.left) < 6 * line.size and same_size(other.size, line.size)
    )
    next_word = max((len(other.text.split(" ")[0][:14]) + 1 for other in following), default=0)
    room = max(0.25 * (margin - line.left), 0.55 * line.size * next_word)
    return line.right > margin - room and line.right - line.left > 8 * line.size


def _mark_note(paragraph: Paragraph, page: Page, style: Style) -> None:
    """A footnote opens with a mark, and has no body text beneath it."""
    line = paragraph.first
    number = _NOTE_NUMBER.match(line.text)
    is_last = line.bottom < (page.top + page.bottom) / 2 and not any(
        other.bottom < line.bottom and other.size >= 0.95 * style.size and abs(other.left - line.left) < 60
        for other in page.lines
    )
    paragraph.is_note = line.opens_note or bool(number and is_last)
    if number and is_last and not line.opens_note:
        paragraph.cells[0].lines[0] = line.text[number.end() :] or line.text, page.number


def _is_row(line: Line, near: list[Line]) -> bool:
    """Gaps make a row if they are very wide or line up with others, which those of justified text do not."""
    is_numbered = len(line.spans) == 2 and re.fullmatch(r"[A-Z]?[\d.]+|[A-Z]", line.spans[0].text)
    if len(line.spans) < 2 or (is_numbered and line.is_bold):
        return False
    if any(after.left - before.right > 3 * line.size for before, after in pairwise(line.spans)):
        return True
    edges = [span.left for other in near if other is not line for span in other.spans[1:]]
    return any(abs(line.spans[1].left - edge) < 1 for edge in edges)


def _extends_row(row: Paragraph, line: Line, page: int, style: Style) -> bool:
    """Add the line to the row if it is a further cell, or the next line of cells that wrap."""
    is_narrow = row.last.right - row.first.left < 14 * line.size and len(row.cells[0].lines) < 5
    is_beside = abs(line.bottom - row.first.bottom) < 0.5 * line.size and line.left > row.last.right
    if is_beside and (len(row.cells) > 1 or is_narrow):
        row.cells += [Cell(span.left, [(span.text, page)]) for span in line.spans]
        row.last = line
        return True
    if len(row.cells) < 2 or not 0 < row.last.bottom - line.bottom < 1.2 * style.pitch * line.size:
        return False
    homes = [min(row.cells, key=lambda cell: abs(cell.left - span.left)) for span in line.spans]
    if any(abs(home.left - span.left) > 2 * line.size for home, span in zip(homes, line.spans, strict=True)):
        return False
    if homes[0] is row.cells[0] and (len(homes) > 1 or line.right > row.cells[1].left or line.text[0].isupper()):
        return False
    for home, span in zip(homes, line.spans, strict=True):
        home.lines.append((span.text, page))
    row.last = line
    return True


def _continues(paragraph: Paragraph, line: Line, style: Style) -> bool:
    above, text = paragraph.last, line.text
    pitch = (above.bottom - line.bottom) / line.size
    closed = is_closed(above.text)
    runs_on = not closed and (text[0].islower() or is_dangling(above.text))
    if line.opens_note or not 0.3 < pitch < style.pitch * (1.5 if runs_on else 1.22) + 0.05:
        return False
    if line.left > above.right or line.right < above.left:
        return False
    if paragraph.is_note and _NOTE_NUMBER.match(text) and closed:
        return False
    if marker := marker_of(text):
        is_next = follows(places(marker_of(paragraph.first.text)), places(marker))
        is_bullet = BULLET.match(marker) and (marker[0] not in "–—" or paragraph.first.text[0] == marker[0])
        if closed or is_next or is_bullet or not (paragraph.fills_line or is_dangling(above.text)):
            return False
    if not same_size(above.size, line.size) or above.is_bold != line.is_bold:
        return runs_on and paragraph.fills_line
    if runs_on:
        return True
    if DIVISION.fullmatch(paragraph.first.text) or DIVISION.fullmatch(text):
        return False
    if closed and line.left > above.left + 0.8 * line.size and not marker_of(above.text):
        return False
    return paragraph.fills_line or (line.size > 1.15 * style.size and not closed)
