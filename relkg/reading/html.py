"""HTML. Markdown and Word files are read through it too."""

from __future__ import annotations

import re
from typing import Literal

from lxml import etree

from relkg.domain.markers import is_marker, marker_of
from relkg.reading.blocks import TERMINAL_CODE, Block, Draft, clean, table_blocks
from relkg.reading.decoding import decode
from relkg.reading.html_noise import strip_noise
from relkg.reading.metadata import parse_date

Kind = Literal["prose", "heading", "item"]

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = _HEADINGS | {
    *("p", "div", "section", "article", "main", "aside", "header", "footer", "blockquote", "body", "hr"),
    *("dl", "dt", "dd", "figure", "figcaption", "caption", "details", "summary", "address", "center"),
    *("form", "fieldset", "tr", "td", "th", "li", "pre"),
}
_HEADING_CLASS = re.compile(r"\b(?:s?ti-(?:art|section|grseq)|doc-ti|s?title-(?:article|division|annex))")
_SUBTITLE_CLASS = re.compile(r"\b(?:sti-art|ti-section-2|stitle-article|title-division-2)")
_NOTE_ID = re.compile(r"(?:footnote|endnote|fn|cite_note)[-:\d]")
_DATE_NAMES = re.compile(r"article:published_time|date|datepublished|dc(?:terms)?\.(?:date|issued|created)")
_MAX_NESTING = 20
_LINE_BREAK = "\u2028"


def read(data: bytes) -> Draft:
    return parse(decode(data), is_web_page=True)


def parse(markup: str, is_web_page: bool = False) -> Draft:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    source = (
        re.sub(TERMINAL_CODE + "|[\x00-\x08\x0e-\x1f\ufffe\uffff]", "", markup).replace("\f", " ").replace("\v", " ")
    )
    root = etree.fromstring(source.encode(errors="ignore"), parser) if source.strip() else None
    if root is None:
        return Draft([])
    title, date = clean(root.findtext("head/title") or ""), _date(root)
    first_heading = clean("".join(h1.itertext())) if (h1 := root.find(".//h1")) is not None else ""
    if first_heading and title.startswith(first_heading):
        title = first_heading
    strip_noise(root, is_web_page)
    _flatten_deep_nesting(root)
    return Draft(_Walker().blocks_of(root), title, date)


def _date(root: etree._Element) -> str | None:
    for meta in root.iter("meta"):
        name = meta.get("property") or meta.get("name") or meta.get("itemprop") or ""
        if _DATE_NAMES.fullmatch(name.lower()) and (date := parse_date(meta.get("content", ""))):
            return date
    return parse_date(" ".join(root.xpath("(//article//time/@datetime)[1]")))


def _flatten_deep_nesting(root: etree._Element) -> None:
    """Lists and tables that were never closed nest without end. The deepest are read as paragraphs."""
    depth = 0
    for event, node in etree.iterwalk(root, events=("start", "end"), tag=("ul", "ol", "table")):
        if event == "start":
            depth += 1
        else:
            if depth > _MAX_NESTING:
                node.tag = "div"
            depth -= 1


class _Walker:
    def __init__(self) -> None:
        self._blocks: list[Block] = []
        self._pieces: list[str] = []
        self._kind: Kind = "prose"
        self._marker = ""
        self._depth = 0

    def blocks_of(self, element: etree._Element) -> list[Block]:
        self._children(element)
        self._flush()
        return self._blocks

    def _children(self, element: etree._Element) -> None:
        """Iterates, as unclosed tags can nest deeper than Python recurses."""
        walk = etree.iterwalk(element, events=("start", "end"))
        for event, node in walk:
            if event == "end":
                if node is not element:
                    self._leave(node)
                    self._pieces.append(node.tail or "")
            elif node is not element and node.tag in ("table", "ul", "ol"):
                self._flush()
                (self._table if node.tag == "table" else self._list)(node)
                walk.skip_subtree()
            else:
                if node is not element:
                    self._enter(node)
                text = node.text or ""
                self._pieces.append(text.replace("\n", _LINE_BREAK) if node.tag == "pre" else text)

    def _enter(self, node: etree._Element) -> None:
        if node.tag == "br":
            self._pieces.append(_LINE_BREAK)
        elif _is_block(node):
            self._flush()
            if _is_heading(node):
                self._kind = "heading"

    def _leave(self, node: etree._Element) -> None:
        if not _is_block(node):
            return
        count = len(self._blocks)
        self._flush()
        if _is_heading(node):
            self._kind = "prose"
            is_subtitle = _SUBTITLE_CLASS.search(node.get("class", ""))
            if is_subtitle and 0 < count < len(self._blocks) and self._blocks[count - 1].kind == "heading":
                self._blocks[count - 1].text += " " + self._blocks.pop().text

    def _flush(self) -> None:
        raw = "".join(self._pieces)
        self._pieces.clear()
        if not raw or raw.isspace():
            return
        for text in [clean(raw)] if self._kind == "heading" else _lines(raw):
            if is_marker(text):
                self._marker = text
                continue
            if self._marker and not marker_of(text):
                text = f"{self._marker} {text}"
            self._blocks.append(Block(text, self._kind, self._depth))
            self._marker = ""
            if self._kind == "item":
                self._kind = "prose"

    def _list(self, element: etree._Element) -> None:
        start = element.get("start", "1")
        number = int(start) if start.isdecimal() and len(start) < 4 else 1
        self._depth += 1
        for child in element:
            if child.tag in ("ul", "ol"):
                self._list(child)
                continue
            if child.tag == "li" and not _NOTE_ID.match(child.get("id", "")):
                self._kind = "item"
                self._marker = _enumerator(number, element.get("type", "1")) if element.tag == "ol" else ""
                number += 1
            self._children(child)
            self._flush()
            self._kind, self._marker = "prose", ""
        self._depth -= 1

    def _table(self, table: etree._Element) -> None:
        rows = [[cell for cell in row if cell.tag in ("td", "th")] for row in table.xpath("tr|*/tr")]
        for caption in table.findall("caption"):
            self.blocks_of(caption)
        if not rows:
            self.blocks_of(table)
        elif _is_layout(table, rows):
            for cell in (cell for row in rows for cell in row):
                self.blocks_of(cell)
        else:
            self._blocks += table_blocks(_grid(rows))


def _is_block(node: etree._Element) -> bool:
    return node.tag in _BLOCKS and not re.search(r"display: ?inline", node.get("style", ""))


def _is_heading(node: etree._Element) -> bool:
    return node.tag in _HEADINGS or bool(_HEADING_CLASS.search(node.get("class", "")))


def _lines(raw: str) -> list[str]:
    """A line break ends the block, unless it only wraps a sentence."""
    lines: list[list[str]] = []
    previous = ""
    for line in map(clean, raw.split(_LINE_BREAK)):
        wraps = previous and previous[-1] not in ".:!?" and not marker_of(line)
        if line and wraps and (line[0].islower() or previous.rpartition(" ")[2].islower()):
            lines[-1].append(line)
        elif line:
            lines.append([line])
        previous = line
    return [" ".join(line) for line in lines]


def _enumerator(number: int, style: str) -> str:
    if style in ("a", "A") and 0 < number <= 26:
        return f"({chr(ord(style) + number - 1)})"
    return f"{number}." if number < 1000 else ""


def _is_layout(table: etree._Element, rows: list[list[etree._Element]]) -> bool:
    """Whether the table only arranges things on the page, such as list items beside their markers."""
    if table.get("role") == "presentation" or all(len(row) < 2 for row in rows):
        return True
    has_header = any(cell.tag == "th" for cell in rows[0])
    if not has_header and table.xpath("boolean(.//table|.//h1|.//h2)"):
        return True
    for row in rows:
        leading = [text for cell in row[:-1] if (text := clean("".join(cell.itertext())))]
        if not all(map(is_marker, leading)):
            return False
    return not has_header


def _grid(rows: list[list[etree._Element]]) -> list[list[str]]:
    """The cells' text, in their columns. A cell that spans rows is repeated in each."""
    grid = []
    carried: dict[int, tuple[str, int]] = {}
    for row in rows:
        texts: list[str] = []
        for cell in [*row, None]:
            while len(texts) in carried:
                text, left = carried.pop(len(texts))
                if left > 1:
                    carried[len(texts)] = text, left - 1
                texts.append(text)
            if cell is not None:
                text = _cell_text(cell)
                if (span := _span(cell, "rowspan")) > 1:
                    carried[len(texts)] = text if len(text) < 80 else "", span - 1
                texts += [text] + [""] * (_span(cell, "colspan") - 1)
        grid.append(texts)
    return grid


def _cell_text(cell: etree._Element) -> str:
    if not len(cell):
        return cell.text or ""
    parts = [block.text for block in _Walker().blocks_of(cell)]
    return " ".join([part if part[-1] in ".,;:!?。" else part + ";" for part in parts[:-1]] + parts[-1:])


def _span(cell: etree._Element, name: str) -> int:
    value = cell.get(name, "1")
    return int(value) if value.isdecimal() and len(value) < 3 else 1
