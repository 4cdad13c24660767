"""What is drawn on a page besides its text: lines that may strike words out, and what lies behind the words."""

from __future__ import annotations

import ctypes
import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix

from relkg.reading.pdf.lines import Rect

_THIN = 3.0
_MAX_SEGMENTS = 200
_MAX_NESTING = 4
_MAX_SMALL_PATHS = 400
_CLOSED = 5
"""A shape with this many segments is an outline, and one with fewer a tick or a cross."""


class Path(NamedTuple):
    drawn: Any
    matrix: PdfMatrix
    bounds: Rect


def paths_of(page: pypdfium2.PdfPage) -> list[Path]:
    paths = ((drawn, matrix) for drawn, kind, matrix in _objects(page) if kind == pdfium.FPDF_PAGEOBJ_PATH)
    return [Path(drawn, matrix, matrix.on_rect(*_bounds(drawn))) for drawn, matrix in paths]


def thin_lines(page: pypdfium2.PdfPage, paths: list[Path]) -> Iterator[Rect]:
    """The page's level and upright lines, whether drawn or added by a reviewer's strike-out tool."""
    for drawn, matrix, bounds in paths:
        if _is_thin(bounds):
            yield bounds
        elif not _is_filled(drawn):
            yield from filter(_is_thin, _segments(drawn, matrix))
    for annotation in annotations_of(page, pdfium.FPDF_ANNOT_STRIKEOUT):
        corners = pdfium.FS_QUADPOINTSF()
        for at in range(pdfium.FPDFAnnot_CountAttachmentPoints(annotation)):
            pdfium.FPDFAnnot_GetAttachmentPoints(annotation, at, corners)
            across, up = (corners.x1, corners.x2, corners.x3), (corners.y1, corners.y2, corners.y3)
            middle = (min(up) + max(up)) / 2
            yield min(across), middle, max(across), middle


def drawn_boxes(paths: list[Path]) -> dict[Rect, bool]:
    """The small squares and circles, as on a printed form, and whether each has a mark in it."""
    small = [path for path in paths if all(3 < side < 20 for side in _sides(path.bounds))]
    outlines = {path.bounds for path in small if pdfium.FPDFPath_CountSegments(path.drawn) >= _CLOSED}
    boxes = {}
    for drawn, _, box in small if len(small) < _MAX_SMALL_PATHS else ():
        width, height = _sides(box)
        if box in outlines and width > 7 and abs(width - height) < 1:
            inside = (mark.bounds for mark in small if _is_centred_in(mark.bounds, box))
            is_marked = any(mark not in outlines or _sides(mark)[0] < 0.75 * width for mark in inside)
            if is_marked or not _is_filled(drawn) or is_white(drawn):
                boxes[box] = is_marked
    return boxes


def _sides(rect: Rect) -> tuple[float, float]:
    return rect[2] - rect[0], rect[3] - rect[1]


def _is_centred_in(inner: Rect, outer: Rect) -> bool:
    return outer[0] < (inner[0] + inner[2]) / 2 < outer[2] and outer[1] < (inner[1] + inner[3]) / 2 < outer[3]


def backgrounds(page: pypdfium2.PdfPage) -> Iterator[Rect]:
    """The pictures and coloured shapes. White text shows on them, and invisible text stands for what they show."""
    for drawn, kind, matrix in _objects(page):
        if kind != pdfium.FPDF_PAGEOBJ_PATH or (_is_filled(drawn) and not is_white(drawn)):
            yield matrix.on_rect(*_bounds(drawn))


def picture_share(page: pypdfium2.PdfPage) -> float:
    """How much of the page its pictures cover."""
    pictures = ((drawn, matrix) for drawn, kind, matrix in _objects(page) if kind == pdfium.FPDF_PAGEOBJ_IMAGE)
    area = sum(math.prod(_sides(matrix.on_rect(*_bounds(drawn)))) for drawn, matrix in pictures)
    return area / max(1.0, float(page.get_width() * page.get_height()))


def annotations_of(page: pypdfium2.PdfPage, *kinds: int) -> Iterator[Any]:
    for at in range(pdfium.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium.FPDFPage_GetAnnot(page, at)
        try:
            is_shown = not pdfium.FPDFAnnot_GetFlags(annotation) & pdfium.FPDF_ANNOT_FLAG_HIDDEN
            if is_shown and pdfium.FPDFAnnot_GetSubtype(annotation) in kinds:
                yield annotation
        finally:
            pdfium.FPDFPage_CloseAnnot(annotation)


def is_white(drawn: Any) -> bool:
    """Whether the object's fill cannot be seen on white paper."""
    *colour, opacity = channels = [ctypes.c_uint() for _ in range(4)]
    is_known = pdfium.FPDFPageObj_GetFillColor(drawn, *channels)
    return bool(is_known) and (min(channel.value for channel in colour) > 250 or opacity.value == 0)


def _objects(page: pypdfium2.PdfPage) -> Iterator[tuple[Any, int, PdfMatrix]]:
    """All but the text, each with the matrix of the forms that it lies in."""
    whole = (pdfium.FPDFPage_GetObject(page.raw, at) for at in range(pdfium.FPDFPage_CountObjects(page)))
    pending: list[tuple[Any, PdfMatrix, int]] = [(whole, PdfMatrix(), 0)]
    while pending:
        objects, matrix, depth = pending.pop()
        for drawn in objects:
            kind = pdfium.FPDFPageObj_GetType(drawn)
            if kind == pdfium.FPDF_PAGEOBJ_FORM and depth < _MAX_NESTING:
                inside = [pdfium.FPDFFormObj_GetObject(drawn, n) for n in range(pdfium.FPDFFormObj_CountObjects(drawn))]
                pending.append((inside, _matrix(drawn).multiply(matrix), depth + 1))
            elif kind != pdfium.FPDF_PAGEOBJ_TEXT:
                yield drawn, kind, matrix


def _matrix(drawn: Any) -> PdfMatrix:
    pdfium.FPDFPageObj_GetMatrix(drawn, raw := pdfium.FS_MATRIX())
    return PdfMatrix.from_raw(raw)


def _bounds(drawn: Any) -> list[float]:
    edges = [ctypes.c_float() for _ in range(4)]
    pdfium.FPDFPageObj_GetBounds(drawn, *edges)
    return [edge.value for edge in edges]


def _is_filled(path: Any) -> bool:
    pdfium.FPDFPath_GetDrawMode(path, fill := ctypes.c_int(), ctypes.c_int())
    return fill.value != pdfium.FPDF_FILLMODE_NONE


def _is_thin(rect: Rect) -> bool:
    shorter, longer = sorted(_sides(rect))
    return shorter <= _THIN < longer


def _segments(path: Any, outer: PdfMatrix) -> Iterator[Rect]:
    count = pdfium.FPDFPath_CountSegments(path)
    matrix, x, y = _matrix(path).multiply(outer), ctypes.c_float(), ctypes.c_float()
    points = []
    for at in range(count if count <= _MAX_SEGMENTS else 0):
        pdfium.FPDFPathSegment_GetPoint(segment := pdfium.FPDFPath_GetPathSegment(path, at), x, y)
        points.append((*matrix.on_point(x.value, y.value), pdfium.FPDFPathSegment_GetType(segment)))
    for (x0, y0, _), (x1, y1, kind) in pairwise(points):
        if kind == pdfium.FPDF_SEGMENT_LINETO:
            yield min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)
