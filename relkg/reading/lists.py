"""Lists inside a paragraph, and which sentence introduces an item."""

from __future__ import annotations

import re
from dataclasses import dataclass

from relkg.domain.markers import LABEL, RECITALS, Place, follows, marker_of, places

_INLINE = re.compile(rf"(?<= )(?:\({LABEL}\)|{LABEL}\)|\d{{1,2}}\.|•) ")
_PAUSE = re.compile(r"(?:[;,.](?: and| or| and/or)?| and| or) $")
_CITATION = re.compile(r"(?:\(\w{1,4}\)|\b(?:points?|paragraphs?|items?))(?:,| and| or|, and|, or)? $")
_MAX_NESTING = 12


def inline_items(text: str) -> list[int]:
    """Where the items start in a paragraph such as "It shall have: (a) one; and (b) two"."""
    starts: list[int] = []
    opening = marker_of(text)
    runs: list[tuple[set[Place], list[int]]] = []
    if opening.endswith(") "):
        runs.append((places(opening), [0]))
    for found in _INLINE.finditer(text, len(opening)):
        before = text[max(0, found.start() - 24) : found.start()]
        here = places(found[0])
        if before.endswith(": ") and (not here or any(n == 1 for _, n in here)):
            runs = [*runs[-_MAX_NESTING:], ({p for p in here if p[1] == 1}, [found.start()])]
            continue
        if here and (not _PAUSE.search(before) or _CITATION.search(before)):
            continue
        for at in reversed(range(len(runs))):
            last, run = runs[at]
            if (onward := follows(last, here)) or not (last or here):
                run.append(found.start())
                starts += run if len(run) == 2 else run[-1:]
                runs[at:] = [(onward, run)]
                break
    if runs and len(runs[-1][1]) == 1 and text.endswith((";", "; and", "; or")):
        starts += runs[-1][1]  # The list goes on in the next block.
    return sorted({start for start in starts if start})


@dataclass(slots=True)
class _Level:
    bullet: str
    last: set[Place]
    depth: int
    lead_in: int | None


class OpenLists:
    """The lists that the next item may belong to, outermost first."""

    def __init__(self) -> None:
        self._levels: list[_Level] = []
        self._colon: int | None = None

    def close(self) -> None:
        self._levels.clear()
        self._colon = None

    def saw_sentence(self, index: int, text: str) -> None:
        introduces = text.endswith((":", "：", ":—", ":-")) and not RECITALS.fullmatch(text[:-1].strip())
        self._colon = index if introduces else None

    def saw_paragraph(self, depth: int) -> None:
        """A paragraph ends the lists it lies outside, unless their numbering can show that they go on."""
        self._levels = [level for level in self._levels if level.last or 0 < level.depth <= depth]

    def lead_in(self, marker: str, depth: int) -> int | None:
        """Take in the next item, and say which sentence introduces it."""
        here = places(marker)
        bullet = "" if here else marker.strip()
        first = {place for place in here if place[1] == 1}
        if not (first and self._colon is not None):
            for within in (1, 3):
                for at in reversed(range(len(self._levels))):
                    level = self._levels[at]
                    onward = follows(level.last, here, within)
                    same_bullet = not here and not level.last and level.bullet == bullet
                    if level.depth == depth and (onward or same_bullet):
                        level.last = onward
                        del self._levels[at + 1 :]
                        return level.lead_in
        styles = {style for style, _ in first or here}
        if self._colon is None:
            self._levels = [
                level
                for level in self._levels
                if level.depth < depth or not any(style in styles for style, _ in level.last)
            ]
        self._levels = [*self._levels[-_MAX_NESTING:], _Level(bullet, first or here, depth, self._colon)]
        return self._colon
