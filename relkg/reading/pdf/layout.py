"""What a page's geometry tells: running headers, page numbers and columns."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import islice, pairwise, takewhile
from statistics import median

from relkg.domain.markers import marker_of
from relkg.reading import omissions
from relkg.reading.pdf.grids import grids_of
from relkg.reading.pdf.lines import Line, Page
from relkg.reading.plain import DIVISION

_MARGIN = 0.13
_PAGE_NUMBER = re.compile(
    r"[-–— ]*(?:(?:page|seite|página|p\.) ?)?(?:\d{1,4}|[ivx]{1,6})"
    r"(?: ?(?:of|/|sur|von|de) ?\d{1,4})?[-–— ]*",
    re.IGNORECASE,
)
_CONTENTS_ENTRY = re.compile(r"(?:\. ?){5} ?(?:\d{1,4}|[ivx]{1,6})$")


def strip_furniture(pages: list[Page]) -> None:
    """Remove running headers and footers, page numbers and entries of a table of contents."""
    margins = [_margins(page) for page in pages]
    repeats = _Repeats(pages, margins)
    usual_size = median([line.size for page in pages for line in page.lines] or [0])
    for page, sides in zip(pages, margins, strict=True):
        doomed: set[int] = set()
        for side in sides:
            peeled = list(takewhile(partial(repeats.is_furniture, page), side))
            while peeled and _belongs_to_body(peeled, page, repeats):
                peeled.pop()
            # A title set large on the first page may be repeated as the running header.
            doomed.update(id(line) for line in peeled if page.number > 1 or line.size < 1.2 * usual_size)
        if len(doomed) == len(page.lines) and not page.picture_share:
            doomed -= {id(line) for line in page.lines if line.text.endswith(".")}
        if any(omissions.holds_prose(line.text) for line in page.lines if id(line) in doomed):
            page.omitted.add(omissions.IN_MARGIN)
        page.lines = [
            line for line in page.lines if id(line) not in doomed and not _CONTENTS_ENTRY.search(line.text[-30:])
        ]


class _Repeats:
    """How often the lines in the margins come back on other pages."""

    def __init__(self, pages: list[Page], margins: list[tuple[list[Line], list[Line]]]) -> None:
        self._count = len(pages)
        self.are_few = len(pages) <= 3
        """Whether the pages are so few that a line may open them all by chance."""
        self._anywhere: Counter[str] = Counter()
        self._in_table: Counter[str] = Counter()
        self._at_height: Counter[tuple[str, int]] = Counter()
        for page, (top, bottom) in zip(pages, margins, strict=True):
            placed = {(key, round(line.bottom / 6)) for line in top + bottom for key in _patterns(page, line)}
            self._at_height.update(placed)
            self._anywhere.update({key for key, _ in placed})
            for line in top + bottom:
                self._in_table[line.text] += 1 if any(_share_columns(line, other) for other in page.lines) else -1

    def heads_table(self, line: Line) -> bool:
        """Whether the line mostly stands in line with a table's rows, as a running header does only by chance."""
        return self._in_table[line.text] > 0

    def is_furniture(self, page: Page, line: Line) -> bool:
        if DIVISION.fullmatch(line.text):
            return False
        height = round(line.bottom / 6)
        enough = 2 if self._count <= 6 else 3
        return bool(_PAGE_NUMBER.fullmatch(line.text)) or any(
            sum(self._at_height[key, height + step] for step in (-1, 0, 1)) >= enough
            or self._anywhere[key] > max(enough, self._count / 2)
            for key in _patterns(page, line)
        )

    def is_certain(self, page: Page, line: Line) -> bool:
        """Whether the line is furniture even if it is set like the body."""
        if _PAGE_NUMBER.fullmatch(line.text) and " " in line.text:
            return True
        is_everywhere = any(self._anywhere[key] >= max(2, 0.8 * self._count) for key in _patterns(page, line))
        return is_everywhere and not line.text[0].islower() and not line.text.endswith(".")


def _margins(page: Page) -> tuple[list[Line], list[Line]]:
    """The lines near the top and near the bottom, each from the edge inwards."""
    band = _MARGIN * (page.top - page.bottom)
    rising = sorted(page.lines, key=lambda line: line.bottom)
    top = [line for line in reversed(rising) if line.bottom > page.top - band]
    bottom = [line for line in rising if line.bottom < page.bottom + band]
    if not bottom and rising and _PAGE_NUMBER.fullmatch(rising[0].text):
        is_named = rising[0].text[0] in "Pp"
        bottom = rising[:1] if is_named or rising[0].bottom < page.bottom + 2 * band else []
    return top[:8], bottom[:8]


def _patterns(page: Page, line: Line) -> list[str]:
    """The line, and the line with each number that may be the page's made relative to the page."""
    text = line.text
    if (text[-1] in ".;:" and not re.search(r"(?i)\bpage \d", text)) or marker_of(text):
        return [text]
    return [re.sub(r"\b[ivx]+\b", "#", text)] + [
        f"{text[: number.start()]}#{int(number[0]) - page.number}#{text[number.end() :]}"
        for number in islice(re.finditer(r"\d{1,6}", text), 12)
    ]


def _belongs_to_body(peeled: list[Line], page: Page, repeats: _Repeats) -> bool:
    """Whether the innermost of these lines heads a table, or is set as close to the body as its own lines are."""
    inner = peeled[-1]
    rest = [line for line in page.lines if not any(line is other for other in peeled)]
    grids = [grid for grid in grids_of(page.rules) if grid.holds(inner)] if len(inner.spans) > 1 else []
    if any(grid.rows([line for line in rest if grid.holds(line)]) for grid in grids):
        return True
    if repeats.heads_table(inner) and any(_share_columns(inner, line) for line in rest):
        return True
    touching = [
        line
        for line in rest
        if 0.5 * inner.size < abs(line.bottom - inner.bottom) < 1.45 * inner.size
        and line.size == inner.size
        and abs(line.left - inner.left) < 3 * inner.size
    ]
    runs_on = any(line.bottom < inner.bottom and line.text[0].islower() for line in touching)
    opens_sentence = inner.text.count(" ") > 3 and inner.text.rpartition(" ")[2].islower()
    return bool(touching) and (not repeats.is_certain(page, inner) or (runs_on and (repeats.are_few or opens_sentence)))


def _share_columns(one: Line, other: Line) -> bool:
    if min(len(one.spans), len(other.spans)) < 2 or any(_PAGE_NUMBER.fullmatch(span.text) for span in one.spans):
        return False
    if not 0.5 * one.size < abs(one.bottom - other.bottom) < 3.2 * one.size:
        return False
    edges = [(span.left, span.left + span.right) for span in one.spans]
    return all(
        any(abs(span.left - left) < 2 or abs(span.left + span.right - twice_middle) < 4 for left, twice_middle in edges)
        for span in other.spans[:2]
    )


def in_reading_order(lines: list[Line]) -> list[Line]:
    """The order of drawing is the order of reading, unless it goes to and fro between two columns."""
    gutter = _gutter(lines)
    if gutter is None:
        return lines
    pieces = [piece for line in lines for piece in _split(line, gutter)]
    sides = [piece.left >= gutter for piece in pieces if piece.left >= gutter or piece.right <= gutter]
    switches = sum(before != after for before, after in pairwise(sides))
    if switches < len(sides) / 3 and not (switches == 1 and sides[0]):
        return lines
    ordered: list[Line] = []
    right: list[Line] = []
    for piece in sorted(pieces, key=lambda piece: -piece.bottom):
        if piece.left >= gutter:
            right.append(piece)
            continue
        if piece.right > gutter:
            ordered += right
            right = []
        ordered.append(piece)
    return ordered + right


def _gutter(lines: list[Line]) -> float | None:
    """Where the right column starts, if the page has two columns of running text."""
    spans = [span for line in lines for span in line.spans]
    if len(spans) < 4:
        return None
    left, right = min(span.left for span in spans), max(span.right for span in spans)
    starts = Counter(round(span.left) for span in spans if 0.4 < (span.left - left) / (right - left + 1) < 0.72)
    if not starts:
        return None
    gutter = starts.most_common(1)[0][0] - 2
    for column in ([s for s in spans if s.right <= gutter], [s for s in spans if s.left >= gutter]):
        wraps = sum(a.text[-1] not in ".!?" and not b.text[0].isupper() for a, b in pairwise(column))
        is_wide = bool(column) and median(s.right - s.left for s in column) > 0.22 * (right - left)
        if len(column) < 2 or not is_wide or wraps < len(column) / 4:
            return None
    return gutter


def _split(line: Line, gutter: float) -> list[Line]:
    before = [span for span in line.spans if span.left < gutter]
    after = line.spans[len(before) :]
    if not before or not after or before[-1].right > gutter:
        return [line]
    return [replace(line, spans=before), replace(line, spans=after)]
