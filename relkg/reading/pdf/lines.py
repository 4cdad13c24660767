"""A PDF page as lines of text with their positions, in the order that they were drawn."""

from __future__ import annotations

import ctypes
import math
import re
import threading
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from relkg.domain.markers import is_marker
from relkg.reading.blocks import clean

# pdfium is not thread-safe, so every object of it is opened and closed under this lock.
PDFIUM_LOCK = threading.Lock()
# pdfium writes a line-end hyphen as one of these two characters, and no line break after it.
_WORD = re.compile(r"[^\s\x02\ufffe]+[\x02\ufffe]?|[\x02\ufffe]")
_MAY_BE_NOTE_MARK = re.compile(r"\d[\d,]*(?<!,)|[*∗†‡+]+")
_BASE_OF_POWER = re.compile(r"\(?(?:10|2|[kcm]?m)")
_SYMBOL_BULLETS = ("o", "§", "Ø", "ü", "l", "n")
"""The letters that stand for bullets in symbol fonts."""
_RAISED = "\ufdd0"
_NOTE_MARK = re.compile(rf" ?\( ?{_RAISED} ?\)| ?\[ ?{_RAISED} ?\]| {_RAISED}(?=[ ,.;]|$)|{_RAISED}")
_BOLD_NAME = re.compile(rb"bold|black|heavy|demi|-medi\b|cmbx", re.IGNORECASE)
_CELL_GAP = 1.3
"""In font sizes."""


@dataclass(slots=True)
class Span:
    """Words with no wide gap between them."""

    text: str
    left: float
    right: float


@dataclass(slots=True)
class Line:
    spans: list[Span]
    bottom: float
    size: float
    is_bold: bool
    opens_note: bool = False

    @property
    def text(self) -> str:
        return " ".join(span.text for span in self.spans)

    @property
    def left(self) -> float:
        return self.spans[0].left

    @property
    def right(self) -> float:
        return self.spans[-1].right


@dataclass(slots=True)
class Page:
    number: int
    bottom: float
    top: float
    lines: list[Line]
    picture_share: float
    """How much of the page pictures cover. Measured only where there is little text."""


class _Word(NamedTuple):
    start: int
    end: int
    left: float
    right: float
    bottom: float
    top: float


def read_page(document: pypdfium2.PdfDocument, index: int) -> Page:
    page = document[index]
    try:
        glyphs = _Glyphs(page.get_textpage())
        lines = [line for words in _rows(glyphs.words()) if (line := glyphs.line(words))]
        _, bottom, _, top = glyphs.upright(*page.get_bbox())
        share = _picture_share(page) if len(glyphs.text) < 500 else 0
        return Page(index + 1, bottom, top, lines, share)
    finally:
        page.close()


def _picture_share(page: pypdfium2.PdfPage) -> float:
    area = 0.0
    for drawn in page.get_objects(max_depth=1):
        is_form = drawn.type == pdfium.FPDF_PAGEOBJ_FORM
        if drawn.type == pdfium.FPDF_PAGEOBJ_IMAGE or (
            is_form and any(page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE], form=drawn.raw))
        ):
            left, bottom, right, top = drawn.get_bounds()
            area += (right - left) * (top - bottom)
    return area / max(1.0, float(page.get_width() * page.get_height()))


def _rows(words: Iterator[_Word]) -> Iterator[list[_Word]]:
    row: list[_Word] = []
    for word in words:
        if row:
            last = row[-1]
            height = min(word.top - word.bottom, last.top - last.bottom)
            overlap = min(word.top, last.top) - max(word.bottom, last.bottom)
            if overlap < 0.45 * height or word.right < last.left - 20 * height:
                yield row
                row = []
        row.append(word)
    if row:
        yield row


class _Glyphs:
    """A page's characters. Positions are turned so that most of the text is upright."""

    def __init__(self, text_page: pypdfium2.PdfTextPage) -> None:
        self._owner = text_page
        self._raw: Any = text_page.raw
        self._rect = pdfium.FS_RECTF()
        self._matrix = pdfium.FS_MATRIX()
        count = text_page.count_chars()
        self.text: str = text_page.get_text_range() if count > 0 else ""
        if len(self.text) != count:
            codes = (pdfium.FPDFText_GetUnicode(self._raw, at) for at in range(count))
            self.text = "".join(chr(code) if code <= 0x10FFFF else "\0" for code in codes)
        starts = [found.start() for found in _WORD.finditer(self.text)]
        turns = Counter(self._turn(at) for at in starts[:: len(starts) // 15 + 1])
        self._quarter_turns = (turns.most_common(1)[0][0] or 0) if turns else 0

    def upright(self, left: float, bottom: float, right: float, top: float) -> tuple[float, ...]:
        for _ in range(self._quarter_turns):
            left, bottom, right, top = bottom, -right, top, -left
        return left, bottom, right, top

    def words(self) -> Iterator[_Word]:
        for found in _WORD.finditer(self.text):
            start, end = found.span()
            left, bottom, right, top = self._box(start)
            if end - start > 1:
                last = self._box(end - 1)
                right = max(right, last[2])
                if last[1] < bottom and last[3] - last[1] > top - bottom:
                    bottom, top = last[1], last[3]
            yield _Word(start, end, left, right, bottom, top)

    def line(self, words: list[_Word]) -> Line | None:
        """The words as a line. None for a watermark or a stamp set at an angle."""
        main = max(words, key=lambda word: word.end - word.start)
        if self._turn(main.start) != self._quarter_turns:
            return None
        size = max(self._size(word.start) for word in (main, words[len(words) // 2]))
        gaps = [after.left - before.right for before, after in pairwise(words)]
        is_even = len(gaps) > 1 and max(gaps) < min(min(gaps) + 0.1 * size, 6 * size)
        is_justified = is_even and any(self.text[word.start].islower() for word in words)
        spans: list[Span] = []
        previous = words[0]
        for word in words:
            text = self._without_note_marks(word, main)
            is_set_off = word is words[0] and len(words) > 1 and words[1].left - word.right > 0.55 * size
            if is_set_off and text in _SYMBOL_BULLETS:
                text = "◦"
            is_apart = not spans or (word.left - previous.right > _CELL_GAP * size and not is_justified)
            if is_apart and not (spans and is_marker(spans[-1].text)):
                spans.append(Span(text, word.left, word.right))
            else:
                # pdfium also breaks the line around raised characters.
                is_glued = self.text[previous.end : word.start] == "\r\n" and word.left - previous.right < size / 8
                spans[-1].text += text if is_glued else " " + text
                spans[-1].right = max(word.right, spans[-1].right)
            previous = word
        opens_note = _RAISED in spans[0].text[:3]
        for span in spans:
            span.text = _tidy(span.text)
        spans = [span for span in spans if span.text]
        is_bold = all(self._is_bold(word.start) for word in (main, words[len(words) // 2], words[-1]))
        return Line(spans, main.bottom, round(size, 1), is_bold, opens_note) if spans else None

    def _without_note_marks(self, word: _Word, main: _Word) -> str:
        text = self.text[word.start : word.end]
        if text.isalpha():
            return text
        height = main.top - main.bottom

        def mark(found: re.Match[str]) -> str:
            _, bottom, _, top = self._box(word.start + found.end() - 1)
            is_raised = bottom - main.bottom > 0.18 * height and top - bottom < 0.9 * height
            if not is_raised:
                return found[0]
            # A year may have a mark straight after it.
            level = [self._box(word.start + at)[1] < bottom - 0.1 * height for at in range(*found.span())]
            base, raised = found[0][: sum(level)], found[0][sum(level) :]
            is_power = raised.isdigit() and _BASE_OF_POWER.fullmatch(text[: found.start()] + base)
            return f"{base}^{raised}" if is_power else base + _RAISED

        return _MAY_BE_NOTE_MARK.sub(mark, text)

    def _box(self, at: int) -> tuple[float, ...]:
        rect = self._rect
        pdfium.FPDFText_GetLooseCharBox(self._raw, at, rect)
        box = rect.left, rect.bottom, rect.right, rect.top
        return self.upright(*box) if self._quarter_turns else box

    def _turn(self, at: int) -> int | None:
        pdfium.FPDFText_GetMatrix(self._raw, at, self._matrix)
        turns = math.atan2(self._matrix.b, self._matrix.a) / (math.pi / 2)
        return round(turns) % 4 if abs(turns - round(turns)) < 0.1 else None

    def _size(self, at: int) -> float:
        pdfium.FPDFText_GetMatrix(self._raw, at, self._matrix)
        scale = math.hypot(self._matrix.c, self._matrix.d)
        return max(1.0, abs(float(pdfium.FPDFText_GetFontSize(self._raw, at))) * scale)

    def _is_bold(self, at: int) -> bool:
        if pdfium.FPDFText_GetFontWeight(self._raw, at) >= 600:
            return True
        name = ctypes.create_string_buffer(128)
        pdfium.FPDFText_GetFontInfo(self._raw, at, name, len(name), None)
        return bool(_BOLD_NAME.search(name.value))


def _tidy(text: str) -> str:
    """Clean text. A line-end hyphen stays, as a soft one if the file says that it is."""
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    text = _NOTE_MARK.sub("", text) if _RAISED in text else text
    hyphen = {"\x02": "-", "\ufffe": "-", "\xad": "\xad"}.get(text[-1:], "")
    return clean(text) + hyphen
