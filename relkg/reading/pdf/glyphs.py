"""Makes lines from a page's characters, in the order that they were drawn."""

from __future__ import annotations

import ctypes
import math
import re
import threading
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from relkg.domain.markers import is_marker
from relkg.reading import omissions
from relkg.reading.blocks import clean
from relkg.reading.pdf import drawings
from relkg.reading.pdf.forms import add_answers, add_drawn_boxes
from relkg.reading.pdf.ligatures import Ligatures
from relkg.reading.pdf.lines import Line, Page, Rect, Span
from relkg.reading.pdf.words import CELL_GAP, LEAST_CELL_GAP, Word, opens_column, rows_of

# pdfium is not thread-safe, so every object of it is opened and closed under this lock.
PDFIUM_LOCK = threading.Lock()
# pdfium writes a line-end hyphen as one of these two characters, and no line break after it.
_WORD = re.compile(r"[^\s\x02\ufffe]+[\x02\ufffe]?|[\x02\ufffe]")
_MAY_BE_NOTE_MARK = re.compile(r"[-−–]?\d[\d,]*(?<!,)|[*∗†‡+]+")
_BASE_OF_POWER = re.compile(r"\(?(?:10|2|[kcm]?m)")
_SYMBOL_BULLETS = ("o", "§", "Ø", "ü", "l", "n")
"""The letters that stand for bullets in symbol fonts."""
_RAISED = "\ufdd0"
_GONE = "\ufdd2"
"""Takes the place of a character that is struck out or hidden, so that the line keeps its shape."""
_MAY_BE_LIGATURE = re.compile(r"[^\w \r\n.,;:()’‘'/-]|[^\x00-\x7f’‘](?=[a-z])|\r(?!\n)")
_FIRST_LIGATURE = 0xF0000
_UNKNOWN_LETTERS = "Some text in a font that does not name its letters"
_NOTE_MARK = re.compile(rf" ?\( ?{_RAISED} ?\)| ?\[ ?{_RAISED} ?\]| {_RAISED}(?=[ ,.;]|$)|{_RAISED}")
_BOLD_NAME = re.compile(rb"bold|black|heavy|demi|-medi\b|cmbx", re.IGNORECASE)
_LONGEST_STAMP = 6
"""In words."""


def read_page(document: pypdfium2.PdfDocument, index: int, ligatures: Ligatures) -> list[Page]:
    """The page's upright text, and then any that runs sideways."""
    page = document[index]
    try:
        glyphs = _Glyphs(page)
        glyphs.name_ligatures(index, ligatures)
        share = drawings.picture_share(page) if len(glyphs.text) < 500 else 0
        pages: list[Page] = []
        for lines in glyphs.lines_by_direction():
            _, bottom, _, top = glyphs.upright(*page.get_bbox())
            pages.append(
                Page(index + 1, bottom, top, lines, 0 if pages else share, glyphs.omitted, glyphs.rules, bool(pages))
            )
        add_drawn_boxes(drawings.drawn_boxes(glyphs.paths), pages[0].lines)
        add_answers(page, pages[0].lines)
        if any(True for _ in drawings.annotations_of(page, pdfium.FPDF_ANNOT_TEXT)):
            glyphs.omitted.add(omissions.COMMENT)
        if 0.25 < share < 0.8 and pages[0].lines:  # One that fills the page is a scan or a background.
            glyphs.omitted.add(omissions.PICTURE)
        return pages
    finally:
        page.close()


class _Glyphs:
    """A page's characters. Positions are turned so that most of the text is upright."""

    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self._page = page
        self.paths = drawings.paths_of(page)
        self._thin_lines = list(drawings.thin_lines(page, self.paths))
        self._owner = text_page = page.get_textpage()
        self.omitted: set[str] = set()
        self._ligatures: dict[int, str] = {}
        self._gone: set[int] = set()
        self.rules: list[Rect] = []
        self._borders: list[Rect] = []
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

    def upright(self, left: float, bottom: float, right: float, top: float) -> Rect:
        for _ in range(self._quarter_turns):
            left, bottom, right, top = bottom, -right, top, -left
        return left, bottom, right, top

    def name_ligatures(self, index: int, ligatures: Ligatures) -> None:
        """Give each unmapped ligature a private character, which stands for its letters until a line is made."""

        def named(found: re.Match[str]) -> str:
            at = found.start()
            if not pdfium.FPDFText_HasUnicodeMapError(self._raw, at):
                return found[0]
            code = pdfium.FPDFText_GetUnicode(self._raw, at)
            if letters := ligatures.letters(index, self._font(at).decode("latin-1"), code):
                self._ligatures[private := _FIRST_LIGATURE + len(self._ligatures) % 0xFFFD] = letters
                return chr(private)
            if code < 32 and re.search("[a-z]{2}", self.text[at + 1 : at + 3]):
                self.omitted.add(_UNKNOWN_LETTERS)
            return found[0]

        self.text = _MAY_BE_LIGATURE.sub(named, self.text)

    def lines_by_direction(self) -> Iterator[list[Line]]:
        """Text at any other angle is a watermark or a stamp."""
        main = self._quarter_turns
        spans = [found.span() for found in _WORD.finditer(self.text)]
        words = list(self._words(spans))
        probes = [row[at].start for row in rows_of(words) for at in {0, len(row) // 2, len(row) - 1}]
        if any(map(self._is_unseen, probes)):
            self._remove_hidden(words)
        turns = [self._turn(start) for start, _ in spans] if any(self._turn(at) != main for at in probes) else []
        if turns.count(None) > _LONGEST_STAMP:
            self.omitted.add("Text set at a slant")
        yield self._lines([word for word, turn in zip(words, turns, strict=True) if turn == main] if turns else words)
        for other in sorted({turn for turn in turns if turn not in (main, None)}):
            self._quarter_turns = other or 0
            yield self._lines(
                list(self._words([span for span, turn in zip(spans, turns, strict=True) if turn == other]))
            )

    def _lines(self, words: list[Word]) -> list[Line]:
        rows = list(rows_of(words))
        self.rules = [self.upright(*line) for line in self._thin_lines]
        self._borders = sorted(rule for rule in self.rules if rule[2] - rule[0] < rule[3] - rule[1])
        level = sorted(((rule[1] + rule[3]) / 2, rule) for rule in self.rules if rule[2] - rule[0] > rule[3] - rule[1])
        on_words = {rule for row in rows for rule in self._remove_struck(row, level)} if level else set()
        self.rules = [rule for rule in self.rules if rule not in on_words]
        return [line for at, row in enumerate(rows) if (line := self._line(row, rows[max(0, at - 3) : at + 4]))]

    def _remove_struck(self, row: list[Word], level: list[tuple[float, Rect]]) -> Iterator[Rect]:
        """Gives the strikes and underlines. Unlike the rules of a chart or table, they end where the words do."""
        low, high = (bisect_left(level, (y,)) for y in (min(w.bottom for w in row), max(w.top for w in row)))
        for y, rule in level[low:high]:
            crossed = [
                word for word in row if word.left < rule[2] and word.right > rule[0] and word.bottom < y < word.top
            ]
            if not crossed:
                continue
            main = max(crossed, key=lambda word: word.top - word.bottom)
            height = main.top - main.bottom
            overshoot = max(crossed[0].left - rule[0], rule[2] - crossed[-1].right)
            is_strike = 0.3 < (y - main.bottom) / height < 0.7 and overshoot < 3 * height
            if is_strike or overshoot < 1:
                yield rule
            for at in (at for word in crossed for at in range(word.start, word.end)) if is_strike else ():
                box = self._box(at)
                if rule[0] < (box[0] + box[2]) / 2 < rule[2]:
                    self._gone.add(at)
                    self.omitted.add(omissions.STRUCK)

    def _has_border(self, before: Word, after: Word) -> bool:
        low, high = (bisect_left(self._borders, (x,)) for x in (before.right - 1, after.left))
        return any(bottom < (after.bottom + after.top) / 2 < top for _, bottom, _, top in self._borders[low:high])

    def _is_unseen(self, at: int) -> bool:
        drawn = pdfium.FPDFText_GetTextObject(self._raw, at)
        mode = pdfium.FPDFTextObj_GetTextRenderMode(drawn)
        is_filled = mode == pdfium.FPDF_TEXTRENDERMODE_FILL
        return mode == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE or (is_filled and drawings.is_white(drawn))

    def _remove_hidden(self, words: list[Word]) -> None:
        behind = [self.upright(*rect) for rect in drawings.backgrounds(self._page)]
        for word in words:
            if self._is_unseen(word.start) and not any(
                left < word.right and word.left < right and bottom < (word.bottom + word.top) / 2 < top
                for left, bottom, right, top in behind
            ):
                self._gone.update(range(word.start, word.end))
                self.omitted.add(omissions.HIDDEN)

    def _words(self, spans: list[tuple[int, int]]) -> Iterator[Word]:
        for start, end in spans:
            left, bottom, right, top = self._box(start)
            if end - start > 1:
                last = self._box(end - 1)
                right = max(right, last[2])
                if last[1] < bottom and last[3] - last[1] > top - bottom:
                    bottom, top = last[1], last[3]
            yield Word(start, end, left, right, bottom, top)

    def _line(self, words: list[Word], nearby: list[list[Word]]) -> Line | None:
        main = max(words, key=lambda word: word.end - word.start)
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
            gap = word.left - previous.right
            is_wide = gap > CELL_GAP * size or (gap > LEAST_CELL_GAP * size and opens_column(word, size, nearby))
            is_apart = not spans or (is_wide and not is_justified)
            is_new_cell = bool(self._borders) and self._has_border(previous, word)
            if is_new_cell or (is_apart and not (spans and is_marker(spans[-1].text))):
                spans.append(Span(text, word.left, word.right))
            else:
                # pdfium also breaks the line around raised characters.
                is_glued = self.text[previous.end : word.start] == "\r\n" and gap < size / 8
                spans[-1].text += text if is_glued else " " + text
                spans[-1].right = max(word.right, spans[-1].right)
            previous = word
        opens_note = _RAISED in spans[0].text[:3]
        for span in spans:
            span.text = _tidy(span.text.translate(self._ligatures) if self._ligatures else span.text)
        spans = [span for span in spans if span.text]
        is_bold = all(self._is_bold(word.start) for word in (main, words[len(words) // 2], words[-1]))
        return Line(spans, main.bottom, round(size, 1), is_bold, opens_note) if spans else None

    def _without_note_marks(self, word: Word, main: Word) -> str:
        text = self.text[word.start : word.end]
        if self._gone and not self._gone.isdisjoint(range(word.start, word.end)):
            return "".join(_GONE if at in self._gone else sign for at, sign in enumerate(text, word.start))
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
            if re.match(r"\s*[/⁄]\s*\d", self.text[word.start + found.end() : word.end + 8]):
                return f"{base} {raised}"
            is_power = raised.isdigit() and _BASE_OF_POWER.fullmatch(text[: found.start()] + base)
            is_negative_power = raised[1:].isdigit() and raised[0] in "-−–"
            if is_negative_power:
                return f"{base}^-{raised[1:]}"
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
        return bool(_BOLD_NAME.search(self._font(at)))

    def _font(self, at: int) -> bytes:
        name = ctypes.create_string_buffer(128)
        pdfium.FPDFText_GetFontInfo(self._raw, at, name, len(name), None)
        return name.value


def _tidy(text: str) -> str:
    """Clean text. A line-end hyphen stays, as a soft one if the file says that it is."""
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    text = _NOTE_MARK.sub("", text) if _RAISED in text else text
    text = re.sub(f"(?: ?{_GONE})+(?= ?[,.;:]| |$)|{_GONE}", "", text) if _GONE in text else text
    hyphen = {"\x02": "-", "\ufffe": "-", "\xad": "\xad"}.get(text[-1:], "")
    return clean(text) + hyphen
