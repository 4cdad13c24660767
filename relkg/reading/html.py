"""HTML. Markdown and Word files are read through it too."""

from __future__ import annotations

import re
from typing import Literal

from lxml import etree

from relkg.domain.markers import is_marker, marker_of
from relkg.domain.tables import is_title
from relkg.reading.blocks import Block, Draft, clean, left_out
from relkg.reading.checkboxes import EMPTY, TICKED
from relkg.reading.decoding import decode
from relkg.reading.html_noise import LEFT_OUT, strip_noise
from relkg.reading.html_tree import parse_tree, style_of
from relkg.reading.metadata import parse_date
from relkg.reading.numbers import counted
from relkg.reading.omissions import near
from relkg.reading.tables import Merge, Table

Kind = Literal["prose", "heading", "item"]

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = _HEADINGS | {
    *("p", "div", "section", "article", "main", "aside", "header", "footer", "blockquote", "body", "hr"),
    *("dl", "dt", "dd", "figure", "figcaption", "caption", "details", "summary", "address", "center"),
    *("form", "fieldset", "tr", "td", "th", "li", "pre", "button", "legend", "textarea"),
}
_HEADING_CLASS = re.compile(r"\b(?:s?ti-(?:art|section|grseq)|doc-ti|s?title-(?:article|division|annex))")
_SUBTITLE_CLASS = re.compile(r"\b(?:sti-art|ti-section-2|stitle-article|title-division-2)")
_NOTE_ID = re.compile(r"(?:footnote|endnote|fn|cite_note)[-:\d]")
_DATE_NAMES = re.compile(r"article:published_time|date|datepublished|dc(?:terms)?\.(?:date|issued|created)")
_LIST_STYLE = re.compile(r"(lower|upper)-(alpha|latin|roman)")
_MAX_NESTING = 20
_LINE_BREAK = "\u2028"


def read(data: bytes) -> Draft:
    return parse(decode(data), is_web_page=True)


def parse(markup: str, is_web_page: bool = False) -> Draft:
    root = parse_tree(markup)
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
        self._notes: list[Block] = []
        """What was left out of the block that is being read."""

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
        elif node.tag == LEFT_OUT:
            self._notes.append(left_out(node.get("title", "")))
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
            if (
                is_subtitle
                and 0 < count < len(self._blocks)
                and self._blocks[count - 1].kind == self._blocks[-1].kind == "heading"
            ):
                self._blocks[count - 1].text += " " + self._blocks.pop().text

    def _flush(self) -> None:
        raw = "".join(self._pieces)
        self._pieces.clear()
        if raw and not raw.isspace():
            self._write(raw)
        self._blocks += self._notes
        self._notes.clear()

    def _write(self, raw: str) -> None:
        for text in [clean(raw)] if self._kind == "heading" else self._lines(raw):
            if is_marker(text) or (text in (EMPTY, TICKED) and self._depth):
                self._marker = text
                continue
            if self._marker and not marker_of(text):
                text = f"{self._marker} {text}"
            self._blocks.append(Block(text, self._kind, self._depth))
            self._marker = ""
            if self._kind == "item":
                self._kind = "prose"

    def _lines(self, raw: str) -> list[str]:
        return _unwrapped(raw)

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
                number = int(value) if (value := child.get("value", "")).isdecimal() and len(value) < 4 else number
                self._marker = _enumerator(number, element) if element.tag == "ol" else ""
                number += 1
            self._children(child)
            self._flush()
            self._kind, self._marker = "prose", ""
        self._depth -= 1

    def _table(self, element: etree._Element) -> None:
        rows = [[cell for cell in row if cell.tag in ("td", "th")] for row in element.xpath("tr|*/tr")]
        for caption in element.findall("caption"):
            self.blocks_of(caption)
        if _is_layout(element, rows):
            for cell in (cell for row in rows for cell in row):
                self.blocks_of(cell)
        else:
            table, asides = _table_of(rows)
            self._blocks += table.blocks() + asides
        notes = element.xpath(f"*[not(self::caption)]/{LEFT_OUT}")
        self._blocks += [left_out(note.get("title", "")) for note in notes]


class _CellWalker(_Walker):
    """In a cell, the table decides whether a line break parts two values."""

    def _lines(self, raw: str) -> list[str]:
        return [line for line in map(clean, raw.split(_LINE_BREAK)) if line]


def _is_block(node: etree._Element) -> bool:
    return node.tag in _BLOCKS and not re.search(r"display: ?inline", node.get("style", ""))


def _is_heading(node: etree._Element) -> bool:
    return node.tag in _HEADINGS or bool(_HEADING_CLASS.search(node.get("class", "")))


def _unwrapped(raw: str) -> list[str]:
    """A line break ends the block, unless it only wraps a sentence."""
    lines: list[list[str]] = []
    previous = ""
    for line in map(clean, raw.split(_LINE_BREAK)):
        wraps = previous and previous[-1] not in ".:!?" and not marker_of(line) and line[:1] not in "☐☒☑"
        if line and wraps and (line[0].islower() or previous.rpartition(" ")[2].islower()):
            lines[-1].append(line)
        elif line:
            lines.append([line])
        previous = line
    return [" ".join(line) for line in lines]


def _enumerator(number: int, holder: etree._Element) -> str:
    style = holder.get("type", "1")
    if styled := _LIST_STYLE.search(" ".join(style_of(holder).values())):
        style = "i" if styled[2] == "roman" else "a"
        style = style.upper() if styled[1] == "upper" else style
    label = counted(number, style)
    if not label.isdigit() and is_marker(f"({label})"):
        return f"({label})"
    return f"{number}." if number < 1000 else ""


def _is_layout(table: etree._Element, rows: list[list[etree._Element]]) -> bool:
    """Whether the table only arranges things on the page, such as list items beside their markers."""
    if table.get("role") == "presentation" or all(len(row) < 2 for row in rows):
        return True
    has_header = any(cell.tag == "th" for cell in rows[0])
    if not has_header and table.xpath("boolean(.//table|.//h1|.//h2)") and not _opens_with_titles(rows):
        return True
    for row in rows:
        leading = [text for cell in row[:-1] if (text := clean("".join(cell.itertext())))]
        if not all(map(is_marker, leading)):
            return False
    return not has_header


def _opens_with_titles(rows: list[list[etree._Element]]) -> bool:
    titles = [clean("".join(cell.itertext())) for cell in rows[0]]
    is_plain = not any(cell.xpath("boolean(.//table|.//h1|.//h2|.//a|.//img)") for cell in rows[0])
    is_short = all(0 < len(title) < 40 for title in titles) or any(map(is_title, titles))
    return len(rows) > 1 and len(titles) > 1 and is_plain and is_short


def _table_of(rows: list[list[etree._Element]]) -> tuple[Table, list[Block]]:
    """The table, and what is read after it: the tables inside its cells, and notes of what was left out."""
    table, asides = Table([]), list[Block]()
    covered_until: dict[int, int] = {}
    for at, row in enumerate(rows):
        texts: list[str] = []
        first_aside = len(asides)
        for cell in row:
            while covered_until.get(len(texts), 0) > at:
                texts.append("")
            blocks = _CellWalker().blocks_of(cell) if len(cell) else [Block(clean(cell.text or ""))]
            asides += [block for block in blocks if block.kind in ("row", "left_out")]
            height, width = _span(cell, "rowspan"), _span(cell, "colspan")
            if height > 1:
                table.merges.append(Merge(at, len(texts), height))
                covered_until |= dict.fromkeys(range(len(texts), len(texts) + width), at + height)
            lines = (block.text for block in blocks if block.kind not in ("row", "left_out"))
            texts += ["\n".join(lines)] + [""] * (width - 1)
        table.rows.append(texts)
        landmark = next((text for cells in table.rows[:-3:-1] for text in cells if text), "")
        for aside in asides[first_aside:]:
            aside.place = aside.place or (landmark and near(landmark.partition("\n")[0]))
        if row and all(map(_is_emphasised, row)):
            table.emphasised.add(at)
    return table, asides


def _is_emphasised(cell: etree._Element) -> bool:
    return cell.tag == "th" or (
        len(cell) > 0 and not cell.xpath(".//text()[normalize-space()][not(ancestor::b or ancestor::strong)]")
    )


def _span(cell: etree._Element, name: str) -> int:
    value = cell.get(name, "1")
    return max(1, int(value)) if value.isdecimal() and len(value) < (5 if name == "rowspan" else 3) else 1
