"""Tables whose cells are ruled. The rules say which lines share a cell, and which cells are merged."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import pairwise

from relkg.reading.pdf.lines import Line, Rect, Span

_SLACK = 3.0
"""Rules this close to each other, in points, meet."""
_MAX_RULES = 3000

Place = tuple[int, int]
"""A row, counted from the top, and a column."""


class Grid:
    def __init__(self, rules: list[Rect]) -> None:
        level = [rule for rule in rules if rule[2] - rule[0] > rule[3] - rule[1]]
        upright = [rule for rule in rules if rule[2] - rule[0] <= rule[3] - rule[1]]
        lefts, bottoms, rights, tops = zip(*rules, strict=True)
        # The outer rules are often left out.
        self.edges = _distinct([min(lefts), max(rights), *(rule[0] for rule in upright)])
        self._depths = _distinct([-max(tops), -min(bottoms), *(-rule[3] for rule in level)])
        self._ruled_above = {
            (_nearest(self._depths, -top), column)
            for left, _, right, top in level
            for column in _covered(self.edges, left, right)
        }
        self._ruled_left = {
            (row, _nearest(self.edges, left))
            for left, bottom, _, top in upright
            for row in _covered(self._depths, -top, -bottom)
        }

    def holds(self, line: Line) -> bool:
        is_level = self._depths[0] < -(line.bottom + line.size / 2) < self._depths[-1]
        return is_level and self.edges[0] - _SLACK < line.left and line.right < self.edges[-1] + _SLACK

    def rows(self, lines: list[Line]) -> list[list[list[tuple[Span, Line]]]]:
        """What each cell of each row holds. Nothing if the rules do not make a table, as a chart's do not."""
        cells: dict[Place, list[tuple[Span, Line]]] = {}
        for line in sorted(lines, key=lambda line: -line.bottom):
            row = bisect_left(self._depths, -(line.bottom + line.size / 2)) - 1
            for span in line.spans:
                column = min(max(0, bisect_left(self.edges, span.left + _SLACK) - 1), len(self.edges) - 2)
                cells.setdefault(self._origin(row, column), []).append((span, line))
        rows = []
        for row in range(len(self._depths) - 1):
            origins = [self._origin(row, column) for column in range(len(self.edges) - 1)]
            if any(origin[0] == row and origin in cells for origin in origins):
                rows.append([_shown(cells, origin, (row, column)) for column, origin in enumerate(origins)])
        full = sum(sum(map(bool, row)) > 1 for row in rows)
        return rows if full > 1 and 2 * full >= len(rows) and not any(map(self._holds_rows, rows)) else []

    def _origin(self, row: int, column: int) -> Place:
        """The top left place of the cell that covers this one."""
        while column > 0 and (row, column) not in self._ruled_left:
            column -= 1
        while row > 0 and (row, column) not in self._ruled_above:
            row -= 1
        return row, column

    def _holds_rows(self, row: list[list[tuple[Span, Line]]]) -> bool:
        """Whether the first cells each list several things, as they do if the table has no rules between its rows."""
        lists = [
            any(_had_room(above, below, right - left) for (above, _), (below, _) in pairwise(cell))
            for cell, (left, right) in zip(row, pairwise(self.edges), strict=True)
            if cell
        ]
        return len(lists) > 1 and all(lists[:2])


def grids_of(rules: list[Rect]) -> Iterator[Grid]:
    """A grid for each group of rules that no clear gap parts."""
    pending = [rules] if len(rules) <= _MAX_RULES else []
    while pending:
        group = pending.pop()
        if len(group) > 2:
            if len(parts := max(_apart(group, 0), _apart(group, 1), key=len)) > 1:
                pending += parts
            elif len((grid := Grid(group)).edges) > 2:
                yield grid


def _apart(rules: list[Rect], axis: int) -> list[list[Rect]]:
    groups: list[list[Rect]] = []
    reach = float("-inf")
    for rule in sorted(rules, key=lambda rule: rule[axis]):
        if rule[axis] > reach + _SLACK:
            groups.append([])
        groups[-1].append(rule)
        reach = max(reach, rule[axis + 2])
    return groups


def _shown(cells: dict[Place, list[tuple[Span, Line]]], origin: Place, place: Place) -> list[tuple[Span, Line]]:
    """A merged cell counts in each of its rows if it is short, and only in its first column."""
    held = cells.get(origin, [])
    return held if origin == place or (origin[1] == place[1] and len(held) <= 3) else []


def _had_room(above: Span, below: Span, width: float) -> bool:
    word = (below.right - below.left) * (len(below.text.split(" ")[0]) + 1) / len(below.text)
    return above.right - above.left + word + 16 < width and above.text[-1] not in ".:;"


def _distinct(positions: Iterable[float]) -> list[float]:
    kept: list[float] = []
    for position in sorted(positions):
        if not kept or position - kept[-1] > _SLACK:
            kept.append(position)
    return kept


def _nearest(positions: list[float], position: float) -> int:
    return bisect_left(positions, position - _SLACK)


def _covered(positions: list[float], start: float, end: float) -> range:
    """The gaps between the positions that a rule runs along."""
    return range(_nearest(positions, start), bisect_left(positions, end + _SLACK) - 1)
