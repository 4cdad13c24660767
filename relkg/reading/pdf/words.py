"""Words with their places on a page, and the rows and columns that they form."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

CELL_GAP = 1.3
"""A gap of so many font sizes parts two cells. A smaller one does only at the edge of a column."""
LEAST_CELL_GAP = 0.7


class Word(NamedTuple):
    """`start` and `end` count the page's characters."""

    start: int
    end: int
    left: float
    right: float
    bottom: float
    top: float


def rows_of(words: list[Word]) -> Iterator[list[Word]]:
    row: list[Word] = []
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


def opens_column(word: Word, size: float, nearby: list[list[Word]]) -> bool:
    """Whether the word starts just where cells of nearby rows do, though the cell before it nearly fills its column."""
    return any(
        abs(other.left - word.left) < 0.2 and other.left - before.right > CELL_GAP * size
        for row in nearby
        for before, other in pairwise(row)
    )
