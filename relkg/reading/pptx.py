"""PowerPoint presentations: each slide's title, text boxes, tables and speaker notes."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from lxml import etree
from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.shapes.group import GroupShape
from pptx.shapes.picture import Picture

from relkg.reading import omissions
from relkg.reading.blocks import Block, Draft, clean, left_out
from relkg.reading.checkboxes import BOX_BULLETS
from relkg.reading.limits import check_pages
from relkg.reading.numbers import counted, raised
from relkg.reading.office import equation_text, paragraph_texts, read_properties
from relkg.reading.tables import Merge, Table

_LETTERED = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}
_FURNITURE = (PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.HEADER, PP_PLACEHOLDER.DATE)
_BULLETED = (PP_PLACEHOLDER.BODY, PP_PLACEHOLDER.OBJECT)


def read(data: bytes) -> Draft:
    deck = Presentation(io.BytesIO(data))
    check_pages(len(deck.slides))
    blocks: list[Block] = []
    unread = []
    for number, slide in enumerate(deck.slides, 1):
        if slide.element.get("show") in ("0", "false"):
            blocks.append(left_out("A hidden slide", place=f"slide {number}"))
            continue
        found = [block for block in _slide_blocks(slide, deck) if block.text]
        for block in found:
            block.page, block.place = number, f"slide {number}"
        blocks += found
        if not found and any(isinstance(shape, Picture) for shape in _flatten(slide.shapes)):
            unread.append(number)
    title, saved = read_properties(data)
    return Draft(blocks, title, file_date=saved, unread_pages=tuple(unread))


def _slide_blocks(slide: Any, deck: Any) -> Iterator[Block]:
    # python-pptx passes over shapes that hold equations.
    for alternatives in list(slide.shapes.element.iter("{*}AlternateContent")):
        for shape in alternatives.findall("{*}Choice/{*}sp") + alternatives.findall("{*}Choice/{*}graphicFrame"):
            alternatives.addprevious(shape)
    title = slide.shapes.title
    if title is not None and title.has_text_frame:
        lines = list(_paragraphs(title.text_frame, is_bulleted=False))
        yield Block(" ".join(line.text for line in lines if line.kind != "left_out").strip(), "heading")
        yield from (line for line in lines if line.kind == "left_out")
    shapes = [shape for shape in slide.shapes if shape != title]
    yield from _shapes_blocks((shape for shape in shapes if not _is_off_the_slide(shape, deck)), slide)
    if _shapes_blocks((shape for shape in shapes if _is_off_the_slide(shape, deck)), slide):
        yield left_out(omissions.HIDDEN)
    if any(link.reltype.endswith("/comments") for link in slide.part.rels.values()):
        yield left_out(omissions.COMMENT)
    if slide.has_notes_slide and slide.notes_slide.notes_text_frame is not None:
        yield from _paragraphs(slide.notes_slide.notes_text_frame, is_bulleted=False)


def _is_off_the_slide(shape: Any, deck: Any) -> bool:
    """Authors park old text beside a slide, where no audience sees it."""
    if None in (shape.left, shape.top, shape.width, shape.height, deck.slide_width) or shape.rotation:
        return False
    is_before = shape.left + shape.width < 0 or shape.top + shape.height < 0
    return bool(is_before or shape.left > deck.slide_width or shape.top > deck.slide_height)


class _Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int
    blocks: list[Block]


def _shapes_blocks(shapes: Iterable[Any], slide: Any) -> list[Block]:
    boxes = []
    for shape in shapes:
        if blocks := [block for block in _shape_blocks(shape, slide) if block.text]:
            if shape.element.xpath("*[1]/p:cNvPr[@hidden='1' or @hidden='true']"):
                blocks = [left_out(omissions.HIDDEN)]
            left, top, width, height = (shape.left or 0, shape.top or 0, shape.width or 0, shape.height or 0)
            # Boxes are often drawn larger than their text, so that neighbours overlap a little.
            boxes.append(_Box(left, top, left + width * 4 // 5, top + height * 4 // 5, blocks))
    return [block for box in _in_reading_order(boxes) for block in box.blocks]


def _in_reading_order(boxes: list[_Box]) -> Iterator[_Box]:
    """From top to bottom, and column by column where boxes stand side by side."""
    pending = [boxes]
    while pending:
        boxes = pending.pop()
        columns, bands = _apart(boxes, 0), _apart(boxes, 1)
        is_labelled = bool(boxes) and all(box.blocks[-1].text.endswith(":") for box in columns[0])
        if len(columns) > 1 and len(bands) < len(boxes) and not (is_labelled and len(bands) > 1):
            pending += reversed(columns)
        elif len(bands) > 1:
            # What spans the columns, such as a subtitle or a closing line, is cut off first.
            cut = next((at for at, band in enumerate(bands) if at and len(_apart(band, 0)) == 1), 1)
            cut = 1 if len(_apart(bands[0], 0)) == 1 else cut
            pending += [[box for band in part for box in band] for part in (bands[cut:], bands[:cut])]
        else:
            yield from sorted(boxes, key=lambda box: (box.top, box.left))


def _apart(boxes: list[_Box], axis: int) -> list[list[_Box]]:
    """The groups that clear gaps part: from left to right for axis 0, from top to bottom for axis 1."""
    groups: list[list[_Box]] = []
    reach = 0
    for start, end, at in sorted((box[:4][axis], box[:4][axis + 2], at) for at, box in enumerate(boxes)):
        if not groups or start > reach:
            groups.append([])
            reach = end
        groups[-1].append(boxes[at])
        reach = max(reach, end)
    return groups


def _shape_blocks(shape: Any, slide: Any) -> Iterator[Block]:
    role = shape.placeholder_format.type if shape.is_placeholder else None
    if role in _FURNITURE:
        return
    if isinstance(shape, GroupShape):
        yield from _shapes_blocks(shape.shapes, slide)
    elif shape.has_text_frame:
        yield from _paragraphs(shape.text_frame, role in _BULLETED)
    elif getattr(shape, "has_table", False):
        yield from _table_blocks(shape.table)
    elif getattr(shape, "has_chart", False):
        yield left_out(omissions.CHART)
    elif links := shape.element.xpath(".//*[local-name()='relIds']/@r:dm"):
        yield from (Block(clean(line)) for line in paragraph_texts(slide.part.related_part(links[0]).blob))
    elif shape.element.xpath(".//p:oleObj"):
        yield left_out(omissions.EMBEDDED)


def _table_blocks(source: Any) -> list[Block]:
    table, notes = Table([]), []
    for at, row in enumerate(source.rows):
        table.rows.append([])
        for column, cell in enumerate(row.cells):
            lines = [] if cell.is_spanned else list(_paragraphs(cell.text_frame, False, line_break="\n"))
            notes += [line for line in lines if line.kind == "left_out"]
            table.rows[-1].append("\n".join(line.text for line in lines if line.kind != "left_out"))
            if cell.is_merge_origin:
                table.merges.append(Merge(at, column, cell.span_height))
    return table.blocks() + notes


def _flatten(shapes: Iterable[Any]) -> Iterator[Any]:
    for shape in shapes:
        if isinstance(shape, GroupShape):
            yield from _flatten(shape.shapes)
        else:
            yield shape


def _paragraphs(frame: Any, is_bulleted: bool, line_break: str = " ") -> Iterator[Block]:
    counts: dict[int, int] = {}
    for paragraph in frame.paragraphs:
        element, level = paragraph._p, paragraph.level
        struck = element.xpath("a:r[a:rPr/@strike != 'noStrike']")
        raw = "".join(_run_text(run) for run in element if run not in struck)
        text = line_break.join(filter(None, map(clean, raw.split("\n"))))
        counts = {above: count for above, count in counts.items() if above <= level}
        numbered = element.xpath("a:pPr/a:buAutoNum")
        if numbered and (text or struck):
            counts[level] = counts.get(level, int(numbered[0].get("startAt", "1")) - 1) + 1
            text = text and f"{_number(counts[level], numbered[0].get('type', ''))} {text}"
        elif text:
            counts.pop(level, None)
        bullet = "".join(element.xpath("a:pPr/a:buChar/@char"))
        if len(bullet) == 1 and element.xpath("a:pPr/a:buFont[@typeface='Wingdings']"):
            bullet = chr(ord(bullet) | 0xF000)
        if text and bullet in BOX_BULLETS:
            text = f"{bullet} {text}"
        if level or ((is_bulleted or bullet or numbered) and not text.endswith(":")):
            yield Block(text, "item", depth=level + 1)
        else:
            yield Block(text)
        if struck:
            yield left_out(omissions.STRUCK)


def _run_text(run: Any) -> str:
    name = etree.QName(run).localname
    if name not in ("r", "fld"):
        return "\n" if name == "br" else equation_text(run)
    text, properties = str(run.findtext("{*}t") or ""), run.find("{*}rPr")
    if properties is None or properties.get("baseline", "0").startswith(("0", "-")):
        return text
    before, after = ("" if near is None else near.findtext("{*}t") or "" for near in (run.getprevious(), run.getnext()))
    return raised(text, before, after)


def _number(count: int, style: str) -> str:
    label = counted(count, _LETTERED.get(style[:7], "1"))
    return f"({label})" if style.endswith("ParenBoth") or not label.isdigit() else f"{label}."
