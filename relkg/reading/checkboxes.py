"""Check boxes. Every reader writes its own as ☐ or ☒, and what is not ticked is then left out."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from relkg.domain.markers import marker_of
from relkg.domain.tables import CELL_JOINER
from relkg.reading.blocks import Block, left_out
from relkg.reading.omissions import UNTICKED

EMPTY, TICKED = "☐", "☒"

BOX_BULLETS = frozenset("☐☑☒\uf0fe\uf0a8\uf06f")
"""The bullets that may be boxes. The last three are those of the Wingdings font."""

_SYMBOL_FONTS = {
    "wingdings": {**dict.fromkeys("o¨", EMPTY), **dict.fromkeys("þýx", TICKED)},
    "wingdings 2": {"£": EMPTY, **dict.fromkeys("QRST", TICKED)},
}
_ANY = re.compile(r"[☐☑☒□❏❑◻⬜🗹🗷]|^[✅❌✗✘\uf0fe\uf0a8\uf06f]|\[[ xX✓✔]\]|^\( \)")
_BRACKETS = re.compile(r"(?<!\S)\[[ xX✓✔]\](?= |$)|^\( \)(?= )")
_OTHER_TICKED = re.compile("(?:[☑🗹🗷]|^[✅\uf0fe])\ufe0f?")
_SQUARE = re.compile("(?:[□❏❑◻⬜]|^[❌✗✘\uf0a8\uf06f])\ufe0f?")
_BOX_FIRST = re.compile(r"☐[^☐☒]*")
_LABEL_FIRST = re.compile(r"[^☐☒:?.]{0,200}☐")
_NEAR = 8


def box_in_font(symbol: str, font: str) -> str:
    """The box that a character shows in a font of symbols, if it shows one."""
    letter = chr(ord(symbol) & 0xFF) if len(symbol) == 1 else ""
    return _SYMBOL_FONTS.get(font.lower(), {}).get(letter, "")


def without_unticked(blocks: list[Block]) -> Iterator[Block]:
    if not any(_ANY.search(block.text) for block in blocks):
        yield from blocks
        return
    ticks = [TICKED in _plain(block.text, False) or block.text.startswith(("✓", "✔")) for block in blocks]
    dropped_depth: int | None = None
    for at, block in enumerate(blocks):
        if dropped_depth is not None and block.kind == "item" and block.depth > dropped_depth:
            continue  # It is a sub-item of an unticked one.
        dropped_depth = None
        if block.kind == "left_out" or not _ANY.search(block.text):
            yield block
            continue
        # A square or a cross is a bullet, unless there are ticked boxes around it.
        has_boxes = any(ticks[max(0, at - _NEAR) : at + _NEAR])
        kept = _row(block, has_boxes) if block.kind == "row" else _line(block, _plain(block.text, has_boxes))
        if kept.text:
            yield kept
        elif block.kind == "item":
            dropped_depth = block.depth
        if not kept.text or kept.text.count(EMPTY) < _plain(block.text, has_boxes).count(EMPTY):
            yield left_out(UNTICKED, block.page, block.place)


def _plain(text: str, squares_are_boxes: bool) -> str:
    text = _OTHER_TICKED.sub(TICKED, text)
    # Inside a sentence, one pair of brackets may as well be a blank or a variable.
    boxes = list(_BRACKETS.finditer(text))
    if boxes and (boxes[0].start() <= len(marker_of(text)) or len({box[0] == "[ ]" for box in boxes}) > 1):
        text = _BRACKETS.sub(lambda box: EMPTY if box[0][1] == " " else TICKED, text)
    return _SQUARE.sub(EMPTY, text) if squares_are_boxes else text


def _ticked_only(text: str) -> str:
    """In "☒ Yes ☐ No" a label follows its box, and in "Yes ☒ No ☐" it comes first."""
    is_label_first = text.endswith((EMPTY, TICKED)) and not text.startswith((EMPTY, TICKED))
    return " ".join((_LABEL_FIRST if is_label_first else _BOX_FIRST).sub(" ", text).split())


def _line(block: Block, text: str) -> Block:
    marker = marker_of(text)
    words = _ticked_only(text[len(marker) :])
    if words.startswith(TICKED):
        return replace(block, text=(marker or "• ") + words[1:].strip().replace(f" {TICKED}", ","), turns=[])
    if f": {TICKED} " in words:
        words = words.replace(f": {TICKED}", ":").replace(f" {TICKED}", ",")
    return replace(block, text=words and marker + words, turns=[])


def _row(block: Block, has_boxes: bool) -> Block:
    cells = [_plain(cell, has_boxes) for cell in block.cells]
    boxes = [cell for cell in cells if cell in (EMPTY, TICKED)]
    if boxes == [EMPTY] and (cells[0] == EMPTY or len(cells) <= 3) and not block.opens_table:
        return replace(block, text="")
    cells = [cell if cell in (EMPTY, TICKED) else _cell(cell) for cell in cells]
    return replace(block, text=CELL_JOINER.join(cells), cells=cells)


def _cell(cell: str) -> str:
    if EMPTY not in cell and TICKED not in cell:
        return cell
    return "; ".join(filter(None, (value.strip(" ;") for value in _ticked_only(cell).split(TICKED))))
