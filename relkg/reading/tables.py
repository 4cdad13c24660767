"""The one table that every reader fills. It settles merged cells, headers, and where one table ends."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from relkg.domain.tables import (
    CELL_JOINER,
    SAMPLE_ROWS,
    VALUE_JOINER,
    is_title,
    is_verb,
    names_relation,
    subject_column,
)
from relkg.reading.blocks import Block, clean, is_dangling
from relkg.reading.checkboxes import BOX_BULLETS

_MAX_ABOVE_HEADER = 15
_MAX_REPEATED = 200
"""A longer cell that spans rows is prose, and is read once."""


class Merge(NamedTuple):
    """A cell that spans rows. Readers leave the places that it covers empty."""

    row: int
    column: int
    height: int


@dataclass
class Table:
    """A grid of cells, which may hold several tables and their titles. A cell may have several lines."""

    rows: list[list[str]]
    merges: list[Merge] = field(default_factory=list)
    emphasised: set[int] = field(default_factory=set)
    """The rows that the format marks as headers or sets in bold."""
    pages: list[int] = field(default_factory=list)
    """Each row's page, where the format has pages."""

    def blocks(self) -> list[Block]:
        grid = [[_lines(cell) if cell else "" for cell in row] for row in self.rows]
        for top, column, height in self.merges:
            value = grid[top][column] if top < len(grid) and column < len(grid[top]) else ""
            for row in grid[top + 1 : top + height] if 0 < len(value) <= _MAX_REPEATED else ():
                row += [""] * (column + 1 - len(row))
                row[column] = row[column] or value
        blocks: list[Block] = []
        for left, right in _side_by_side(grid):
            rows = list(self._rows(grid, left, right))
            if _lists_relations(rows):
                blocks += _blocks(rows, next(at for at, row in enumerate(rows) if row.filled > 1))
            else:
                blocks += [block for table in _one_below_another(rows) for block in _blocks(table, _header_of(table))]
        return blocks

    def _rows(self, grid: list[list[str]], left: int, right: int | None) -> Iterator[_Row]:
        after_gap = False
        for at, whole in enumerate(grid):
            cells = whole[left:right]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield _Row(cells, at in self.emphasised, after_gap, self.pages[at] if self.pages else None)
            after_gap = not cells


class _Row(NamedTuple):
    cells: list[str]
    is_emphasised: bool
    after_gap: bool
    page: int | None

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")

    @property
    def titles(self) -> int:
        """How many cells read as column titles, or 0 if they are too few to tell. A relation counts twice."""
        cells = [cell for cell in self.cells if cell]
        relations = sum(map(names_relation, cells[1:]))
        count = sum(map(is_title, cells)) + relations
        is_telling = count >= max(2, len(cells) / 2) or (relations and is_title(cells[0]))
        return count if is_telling and len(cells) > 1 else 0


def _lines(cell: str) -> str:
    if "\n" in cell or "\r" in cell:
        return "\n".join(filter(None, map(_lines, cell.splitlines())))
    text = clean(cell)
    return f" {text} ".replace(" | ", " ¦ ").strip() if "|" in text else text


def _side_by_side(grid: list[list[str]]) -> list[tuple[int, int | None]]:
    """The columns of each table, where an empty column parts tables that each have a header."""
    used = sorted({at for row in grid for at, cell in enumerate(row) if cell})
    starts = used[:1]
    for before, after in pairwise(used):
        if after - before > 1 and before > starts[-1] and after + 1 in used:
            pairs = (row[after : after + 2] for row in grid[:_MAX_ABOVE_HEADER] if len(row) > after + 1)
            if any(name and not names_relation(name) and names_relation(other) for name, other in pairs):
                starts.append(after)
    return list(zip(starts, [*starts[1:], None], strict=False))


def _lists_relations(rows: list[_Row]) -> bool:
    """Whether a column's values are relations, as in "Kafka | requires | Java". Such rows only look like headers."""
    sample = [row.cells for row in rows[:SAMPLE_ROWS] if row.filled > 1]
    columns = Counter(at for cells in sample for at, cell in enumerate(cells[:8]) if at and names_relation(cell))
    return any(
        2 * count > len(sample) and not names_relation("".join(sample[0][at : at + 1])) for at, count in columns.items()
    )


def _one_below_another(rows: list[_Row]) -> Iterator[list[_Row]]:
    """Each table with the titles above it. An empty row alone does not end a table: another header does."""
    table: list[_Row] = []
    body = 0
    """How many rows of the table have several cells."""
    first: _Row | None = None
    relations: set[int] = set()
    """The columns in which the table's header names a relation."""
    for row in rows:
        has_new_relation = any(is_verb(cell) for at, cell in enumerate(row.cells) if at in relations)
        if first and body > 1 and row.filled > 1 and (has_new_relation or _is_another_header(row, table[-1], first)):
            cut = len(table)
            while table[cut - 1].filled == 1 and any(title.after_gap for title in table[-3:cut]):
                cut -= 1
            yield table[:cut]
            table, body, first, relations = table[cut:], 0, None, set()
        table.append(row)
        if not relations and body < _MAX_ABOVE_HEADER:
            relations = {at for at, cell in enumerate(row.cells) if (names_relation if at else is_verb)(cell)}
        if row.filled > 1:
            body, first = body + 1, first or row
    if table:
        yield table


def _is_another_header(row: _Row, above: _Row, first: _Row) -> bool:
    is_set_off = row.after_gap or above.filled == 1
    if row.cells == first.cells or (row.is_emphasised and not above.is_emphasised and row.after_gap):
        return True
    if row.after_gap and row.cells[0] and (is_title(row.cells[0]) or row.cells[0] == first.cells[0]):
        return True
    return (is_set_off or is_title(row.cells[0])) and row.titles > 0


def _header_of(rows: list[_Row]) -> int:
    """The row with the most column titles, else the first that is emphasised, else the first with several cells."""
    wide = [at for at, row in enumerate(rows[:_MAX_ABOVE_HEADER]) if row.filled > 1]
    if not wide:
        return next((at for at, row in enumerate(rows) if row.filled > 1), len(rows))
    first = rows[wide[0]]

    def rank(at: int) -> tuple[int, bool]:
        row = rows[at]
        has_body = at + 1 < len(rows)
        is_ruled_out = first.is_emphasised and not row.is_emphasised and first.filled >= row.filled
        if at != wide[0] and (is_ruled_out or not has_body):
            return -1, False
        return row.titles, row.is_emphasised and row.filled >= first.filled

    return max(wide, key=rank)


def _is_checklist(rows: list[_Row]) -> bool:
    """Whether the table only sets boxes beside their labels, as forms do."""
    filled = ([cell for cell in row.cells if cell] for row in rows if row.filled > 1)
    return all(len(cells) == 2 and not BOX_BULLETS.isdisjoint(cells) for cells in filled)


def _blocks(rows: list[_Row], at: int) -> Iterator[Block]:
    """The blocks of a table whose header is row `at`."""
    if _is_checklist(rows):
        for row in rows:
            box_first = sorted(row.cells, key=lambda cell: cell not in BOX_BULLETS)
            yield Block(clean(" ".join(box_first)), page=row.page)
        return
    # A header may leave the corner above the row names empty.
    if 0 < at < len(rows) and not rows[at].titles:
        above = rows[at - 1].cells
        at -= len(above) > 1 and names_relation(above[-1])
    for row in rows[:at]:
        cells = [cell.replace("\n", " ") for cell in row.cells if cell]
        yield _row_block(cells, row, True) if len(cells) > 1 else Block(cells[0], page=row.page)
    margin = min(next(n for n, cell in enumerate(row.cells) if cell) for row in rows[at:])
    header = [cell.replace("\n", " ") for cell in rows[at].cells[margin:]]
    body = [row.cells[margin:] for row in rows[at + 1 :]]
    subject = subject_column(header, body[:SAMPLE_ROWS])
    yield _row_block(header, rows[at], True)
    for cells, row in zip(body, rows[at + 1 :], strict=True):
        joined = [_values(cell, n == subject) if "\n" in cell else cell for n, cell in enumerate(cells)]
        yield _row_block(joined, row, False)


def _row_block(cells: list[str], row: _Row, opens_table: bool) -> Block:
    return Block(CELL_JOINER.join(cells), "row", page=row.page, cells=cells, opens_table=opens_table)


def _values(cell: str, is_name: bool) -> str:
    """A cell's lines are separate values, unless they only wrap a name or a sentence."""
    lines = [line.removeprefix("- ").removeprefix("• ").removeprefix("* ") for line in cell.split("\n")]
    text = lines[0]
    for above, line in pairwise(lines):
        wraps = line[0].islower() and (is_name or above.count(" ") > 3 or line.endswith("."))
        is_joined = wraps or line[0] == "(" or above[-1] in ".,;:!?。" or is_dangling(above)
        text += (" " if is_joined else VALUE_JOINER) + line
    return text
