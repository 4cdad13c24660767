"""Plain text: finds the paragraphs in lines that may be hard-wrapped."""

from __future__ import annotations

import re
from itertools import groupby

from relkg.domain.markers import BULLET, follows, is_marker, marker_of, places
from relkg.domain.tables import is_title
from relkg.reading.blocks import CJK, Block, Draft, clean, is_closed, is_dangling
from relkg.reading.decoding import decode
from relkg.reading.tables import Table

DIVISION = re.compile(
    r"(?:Article|Chapter|Section|Annex|Title|Part|Appendix|Schedule|Chapitre|Annexe|Artikel|Kapitel|Artículo)"
    r" (?:\d+[a-z]?|[IVXLC]+|[A-Z]|premier)",
    re.IGNORECASE,
)
_RULE = re.compile(r"([-=~_*#])\1{2,}")
_RULING = "|-:+= \t"
_COLUMN_TITLE = re.compile(r"\S+(?: \S+)*")
_HASH_HEADING = re.compile(r"#{1,6} (.+)")
_PUNCTUATED = re.compile(r"[.!?;](?:\s|$)|[。！？；]|-$")
_IDEOGRAPH = re.compile(f"[{CJK}]")
_WRAPPED_AT_HYPHEN = re.compile(r"(?<=[^\W\d_]-)\n(?!(?:and|or) )(?=\w)")


def read(data: bytes) -> Draft:
    return parse(decode(data))


def parse(text: str) -> Draft:
    lines = text.splitlines()
    blocks: list[Block] = []
    for is_blank, group in groupby(lines, key=lambda line: not line.strip()):
        if not is_blank:
            blocks += _blocks(list(group))
    _attach_markers(blocks)
    for block in blocks[:-1]:
        if block.kind == "prose" and _looks_like_heading(block.text):
            block.kind = "heading"
    return Draft(blocks)


def _blocks(lines: list[str]) -> list[Block]:
    if len(lines) > 1 and (rows := _between_bars(lines) or _between_tabs(lines) or _in_columns(lines)):
        return Table(rows).blocks()
    width = sorted(len(line.rstrip()) for line in lines)[len(lines) * 9 // 10]
    is_unwrapped = not any(line.lstrip()[0].islower() or _PUNCTUATED.search(line) for line in lines)
    blocks: list[Block] = []
    pending: list[str] = []
    marker = ""
    depth = 0

    def flush() -> None:
        if pending:
            blocks.append(Block(clean(_WRAPPED_AT_HYPHEN.sub("", "\n".join(pending))), depth=depth))
            pending.clear()

    previous = ""
    for raw in lines:
        line = raw.strip()
        if _RULE.fullmatch(line):
            is_underline = len(pending) == 1 and not is_closed(pending[0])
            flush()
            if is_underline:
                blocks[-1].kind = "heading"
        elif heading := _HASH_HEADING.fullmatch(line):
            flush()
            blocks.append(Block(clean(heading[1]), "heading"))
        else:
            if (
                not pending
                or (is_unwrapped and not is_dangling(previous))
                or _starts_block(previous, clean(line), marker, width)
            ):
                flush()
                marker = marker_of(clean(line))
                depth = len(raw) - len(raw.lstrip()) if BULLET.match(marker) else 0
            pending.append(line)
        previous = raw.rstrip()
    flush()
    return blocks


def _between_bars(lines: list[str]) -> list[list[str]]:
    rows = [line for line in lines if line.strip(_RULING)]
    if not all(line.count("|") > 1 or " | " in line for line in rows):
        return []
    return [line.strip().strip("|").split("|") for line in rows]


def _between_tabs(lines: list[str]) -> list[list[str]]:
    rows = [line.split("\t") for line in lines]
    is_table = len(set(map(len, rows))) == 1 and all("\t" in line.strip() for line in lines)
    return rows if is_table and not any(is_marker(row[0].strip()) for row in rows) else []


def _in_columns(lines: list[str]) -> list[list[str]]:
    """A table that is set out with spaces, under titles that start where its cells do."""
    rows = [line for line in lines if line.strip(_RULING)]
    titles = list(_COLUMN_TITLE.finditer(rows[0])) if len(rows) > 1 else []
    starts = [title.start() for title in titles[1:]]
    is_clear = all(not row[start - 1 : start].strip() for row in rows for start in starts)
    if not starts or not is_clear or not any(is_title(title[0]) for title in titles):
        return []
    return [[row[start:end] for start, end in zip([0, *starts], [*starts, None], strict=True)] for row in rows]


def _starts_block(previous: str, line: str, open_marker: str, width: int) -> bool:
    if line.startswith(("☐", "☒", "☑", "[ ] ", "[x] ", "[X] ", "( ) ")):
        return True
    closed = is_closed(previous)
    opening = _IDEOGRAPH.match(line)
    had_room = len(previous) + len(opening[0] if opening else line.split(" ")[0]) < width * 0.7
    if marker := marker_of(line + " "):
        is_next = bool(follows(places(open_marker), places(marker)))
        is_bullet = bool(BULLET.match(marker)) and (marker[0] not in "-–—" or bool(open_marker))
        return closed or is_next or is_bullet or (had_room and not is_dangling(previous))
    if closed:
        return (had_room or width > 130) and previous[-1] not in ";" and not line[:1].islower()
    if is_dangling(previous) or not (opening or line[:1].isupper() or line[:1].isdigit()):
        return False
    return had_room or bool(DIVISION.fullmatch(previous.strip()))


def _attach_markers(blocks: list[Block]) -> None:
    """Text copied from a web page often has "(a)" on a line of its own."""
    for at in reversed(range(len(blocks) - 1)):
        if is_marker(blocks[at].text) and blocks[at + 1].kind == "prose":
            blocks[at].text += " " + blocks[at + 1].text
            blocks[at + 1].text = ""


def _looks_like_heading(text: str) -> bool:
    if len(text) > 80 or not text or text[-1] in ".,;:!?。，；：！？" or BULLET.match(text):
        return False
    words = text[len(marker_of(text)) :].split()
    is_title_case = all(not word[0].islower() or word in ("of", "and", "the", "for", "a") for word in words)
    return bool(DIVISION.fullmatch(text)) or (
        is_title_case and text[0] != "(" and text != text.lower() and not marker_of(text)
    )
