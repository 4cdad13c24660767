"""What a format's reader hands over: clean blocks of text, in reading order."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

TERMINAL_CODE = "\x1b\\[[0-9;]{0,20}[mK]"
CJK = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"

_INVISIBLE = re.compile(
    TERMINAL_CODE + "|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069"
    "\ud800-\udfff\ufeff\ufffc\ufffe\uffff]"
)
_CLOSED = re.compile(r"""(?:[.!?:;。！？：；]["'’”)]?|; (?:and|or))$""")
_DANGLING = re.compile(
    r"(?:,|\b(?:the|an?|of|to|in|on|by|for|with|and|or|from|that|is|are|not|as|at|its|shall|must"
    r"|version|Article))$"
)
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_WRAP_IN_CJK = re.compile(f"(?<=[{CJK}])[ \t]*\r?\n[ \t]*(?=[{CJK}])")
_WRAP_AT_SOFT_HYPHEN = re.compile("\xad[ \t]*\r?\n[ \t]*")


@dataclass(slots=True)
class Block:
    """A paragraph, heading, list item or table row. Its text has been through `clean`."""

    text: str
    kind: Literal["prose", "heading", "item", "row", "left_out"] = "prose"
    depth: int = 0
    """How many lists enclose the block, where the format says so."""
    page: int | None = None
    turns: list[tuple[int, int]] = field(default_factory=list)
    """(offset, number) wherever another page begins inside the block."""
    cells: Sequence[str] = ()
    opens_table: bool = False
    place: str = ""
    """Where something was left out, if the format has a better name for it than the heading above."""


@dataclass
class Draft:
    blocks: list[Block]
    title: str = ""
    stated_date: str | None = None
    """A date that the author wrote. It outranks one in the file name."""
    file_date: str | None = None
    """A date that the software wrote. One in the file name outranks it."""
    unread_pages: tuple[int, ...] = ()


def clean(text: str) -> str:
    """One line of composed text, without invisible characters, ligatures or runs of spaces."""
    if text.isascii():
        return " ".join(_INVISIBLE.sub("", text).split())
    text = _INVISIBLE.sub("", _WRAP_AT_SOFT_HYPHEN.sub("", text))
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    text = _WRAP_IN_CJK.sub("", text).replace("\u2011", "-").replace("\u2010", "-")
    return " ".join(unicodedata.normalize("NFC", text).split())


def left_out(what: str, page: int | None = None, place: str = "") -> Block:
    """A note that something was not read here. `what` opens the sentence that tells the user."""
    return Block(what, "left_out", page=page, place=place or (f"page {page}" if page else ""))


def is_closed(line: str) -> bool:
    """Whether the line ends as a sentence or a list item does."""
    return bool(_CLOSED.search(line[-12:]))


def is_dangling(line: str) -> bool:
    """Whether the line ends as no sentence can."""
    return bool(_DANGLING.search(line[-12:]))
