"""Puts what was filled into a form, or typed onto a page, among the page's lines."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from relkg.reading.blocks import clean
from relkg.reading.checkboxes import EMPTY, TICKED
from relkg.reading.pdf.drawings import annotations_of
from relkg.reading.pdf.lines import Line, Rect, Span

_BOXES = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)


def add_answers(page: pypdfium2.PdfPage, lines: list[Line]) -> None:
    form, rect = page.pdf.formenv, pdfium.FS_RECTF()
    in_sentence: dict[int, Line] = {}
    for field in annotations_of(page, pdfium.FPDF_ANNOT_WIDGET, pdfium.FPDF_ANNOT_FREETEXT):
        pdfium.FPDFAnnot_GetRect(field, rect)
        kind = pdfium.FPDFAnnot_GetFormFieldType(form, field) if form else -1
        if kind in _BOXES:
            answer = TICKED if pdfium.FPDFAnnot_IsChecked(form, field) else EMPTY
        elif kind >= 0:
            answer = _string(partial(pdfium.FPDFAnnot_GetFormFieldValue, form, field))
        else:
            key = b"V" if pdfium.FPDFAnnot_GetSubtype(field) == pdfium.FPDF_ANNOT_WIDGET else b"Contents"
            answer = _string(partial(pdfium.FPDFAnnot_GetStringValue, field, key))
        if answer.strip():
            _place(answer, rect, lines, in_sentence)
    for line in in_sentence.values():  # The others are the rows of a table.
        line.spans = [Span(line.text, line.left, line.right)]


def add_drawn_boxes(boxes: dict[Rect, bool], lines: list[Line]) -> None:
    """Open each line with the box that is drawn before it. Where all are alike, they are bullets."""
    labelled = {
        at: is_marked
        for (_, bottom, right, top), is_marked in boxes.items()
        for at, line in enumerate(lines)
        if bottom < line.bottom + line.size / 2 < top and -1 < line.left - right < 2 * line.size
    }
    for at, is_marked in labelled.items() if len(set(labelled.values())) > 1 else ():
        lines[at].spans[0].text = f"{TICKED if is_marked else EMPTY} {lines[at].spans[0].text}"


def _string(getter: Callable[[Any, int], int]) -> str:
    buffer = ctypes.create_string_buffer(getter(None, 0))
    getter(ctypes.cast(buffer, ctypes.POINTER(pdfium.FPDF_WCHAR)), len(buffer))
    return buffer.raw[:-2].decode("utf-16-le", errors="ignore")


def _place(answer: str, rect: Any, lines: list[Line], in_sentence: dict[int, Line]) -> None:
    """A short answer joins the line that it stands on. Any other goes under the last line above it."""
    size = median([line.size for line in lines] or [10.0])
    bottom, top = sorted((rect.bottom, rect.top))
    parts = [text for part in answer.splitlines() if (text := clean(part))]
    is_short = len(parts) == 1 and top - bottom < 3 * size
    level = [line for line in lines if bottom < line.bottom + line.size / 2 < top]
    if level and is_short:
        line = min(level, key=lambda line: max(line.left - rect.right, rect.left - line.right))
        printed = [span for span in line.spans if not span.is_answer]
        if len(printed) == 1 or answer in (EMPTY, TICKED) or (printed and printed[0].text.endswith(":")):
            in_sentence[id(line)] = line
        line.spans = sorted([*line.spans, Span(parts[0], rect.left, rect.right, True)], key=lambda span: span.left)
        return
    at = max((at + 1 for at, line in enumerate(lines) if line.bottom + line.size > top), default=0)
    lines[at:at] = [
        Line(
            [Span(text, rect.left, min(rect.right, rect.left + len(text) * size / 2), True)],
            (top + bottom - size) / 2 if is_short else top - (2 * n + 1) * size,
            size,
            False,
        )
        for n, text in enumerate(parts)
    ]
