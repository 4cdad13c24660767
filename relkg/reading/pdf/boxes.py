"""Turns the boxes that OCR finds into lines as regular as typeset ones, which the layout code expects."""

from __future__ import annotations

import cmath
from statistics import median
from typing import NamedTuple

from relkg.domain.markers import is_marker
from relkg.reading.pdf.layout import in_reading_order
from relkg.reading.pdf.lines import Line, Page, Span

_SIZE_PER_HEIGHT = 0.8
_SIZE_NOISE = 0.2
"""Boxes around type of one size differ this much in height."""


class Box(NamedTuple):
    text: str
    corners: list[complex]
    """Clockwise from the top left, as x + yj in points with y upwards."""


class Sheet(NamedTuple):
    number: int
    height: float
    boxes: list[Box]


def pages_of(sheets: list[Sheet], typeset: list[Line]) -> list[Page]:
    """`typeset` is the document's other text, whose size the scans take on if theirs is close."""
    pages = [Page(sheet.number, 0, sheet.height, _levelled(sheet.boxes), 1.0) for sheet in sheets]
    body = _usual_size([line for page in pages for line in page.lines])
    known = _usual_size(typeset)
    for page in pages:
        sizes = [_local_size(line, page.lines) for line in page.lines]
        for line, size in zip(page.lines, sizes, strict=True):
            if _is_close(size, body):
                size = known if _is_close(known, body) else body
            line.size = round(size, 1)
            line.bottom -= size / 2
        _align(page.lines)
        page.lines = _arranged(page.lines)
    return pages


def _levelled(boxes: list[Box]) -> list[Line]:
    """A line for each box, with the page's skew taken out. `bottom` is still the box's middle."""
    slopes = [cmath.phase(box.corners[1] - box.corners[0]) for box in boxes if len(box.text) > 20]
    turn = cmath.rect(1, -median(slopes or [0]))
    lines = []
    for text, corners in boxes:
        top_left, top_right, bottom_right, bottom_left = (corner * turn for corner in corners)
        start, end = (top_left + bottom_left) / 2, (top_right + bottom_right) / 2
        height = abs(top_left - bottom_left)
        is_upright = abs(cmath.phase(end - start)) < 0.2 and (len(text) < 3 or abs(end - start) > 0.7 * height)
        if is_upright:
            size = max(1.0, _SIZE_PER_HEIGHT * height)
            lines.append(Line([Span(text, start.real, end.real)], (start + end).imag / 2, size, False))
    return lines


def _usual_size(lines: list[Line]) -> float:
    return median([line.size for line in lines for _ in range(len(line.text) // 10 + 1)] or [0])


def _is_close(size: float, other: float) -> bool:
    return abs(size - other) <= _SIZE_NOISE * max(size, other)


def _local_size(line: Line, lines: list[Line]) -> float:
    return median(
        other.size
        for other in lines
        if abs(other.bottom - line.bottom) < 5 * line.size and _is_close(other.size, line.size)
    )


def _align(lines: list[Line]) -> None:
    """Give lines that start at nearly the same place the same left edge."""
    edge = float("-inf")
    for line in sorted(lines, key=lambda line: line.left):
        if line.left - edge > 0.6 * line.size:
            edge = line.left
        line.spans[0].left = edge


def _arranged(lines: list[Line]) -> list[Line]:
    """Top to bottom. Boxes side by side make one line, unless the page is set in columns."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: -line.bottom):
        if rows and rows[-1][0].bottom - line.bottom < 0.5 * min(line.size, rows[-1][0].size):
            rows[-1].append(line)
        else:
            rows.append([line])
    rows = [_with_markers_attached(sorted(row, key=lambda line: line.left)) for row in rows]
    pieces = [line for row in rows for line in row]
    return pieces if in_reading_order(pieces) is not pieces else [_merged(row) for row in rows]


def _with_markers_attached(row: list[Line]) -> list[Line]:
    kept: list[Line] = []
    for line in row:
        if kept and is_marker(kept[-1].text):
            marker = kept.pop()
            line.spans = [Span(f"{marker.text} {line.text}", marker.left, line.right)]
        kept.append(line)
    return kept


def _merged(row: list[Line]) -> Line:
    main = max(row, key=lambda line: len(line.text))
    spans = list(row[0].spans)
    for line in row[1:]:
        if line.left - spans[-1].right > main.size:
            spans += line.spans
        else:
            spans[-1] = Span(f"{spans[-1].text} {line.text}", spans[-1].left, line.right)
    return Line(spans, main.bottom, main.size, False)
