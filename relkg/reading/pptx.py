"""PowerPoint presentations: each slide's title, text boxes, tables and speaker notes."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator
from typing import Any

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.shapes.group import GroupShape
from pptx.shapes.picture import Picture

from relkg.reading.blocks import Block, Draft, clean, table_blocks
from relkg.reading.limits import check_pages
from relkg.reading.office import read_properties

_FURNITURE = (PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.HEADER, PP_PLACEHOLDER.DATE)
_BULLETED = (PP_PLACEHOLDER.BODY, PP_PLACEHOLDER.OBJECT)


def read(data: bytes) -> Draft:
    deck = Presentation(io.BytesIO(data))
    check_pages(len(deck.slides))
    blocks: list[Block] = []
    unread = []
    for number, slide in enumerate(deck.slides, 1):
        found = [block for block in _slide_blocks(slide) if block.text]
        for block in found:
            block.page = number
        blocks += found
        if not found and any(isinstance(shape, Picture) for shape in _flatten(slide.shapes)):
            unread.append(number)
    title, saved = read_properties(data)
    return Draft(blocks, title, file_date=saved, unread_pages=tuple(unread))


def _slide_blocks(slide: Any) -> Iterator[Block]:
    title = slide.shapes.title
    if title is not None and title.has_text_frame:
        yield Block(clean(title.text_frame.text), "heading")
    for shape in _flatten(slide.shapes):
        role = shape.placeholder_format.type if shape.is_placeholder else None
        if shape == title or role in _FURNITURE:
            continue
        if shape.has_text_frame:
            yield from _paragraphs(shape.text_frame, role in _BULLETED)
        elif getattr(shape, "has_table", False):
            yield from table_blocks([cell.text for cell in row.cells] for row in shape.table.rows)
    if slide.has_notes_slide and slide.notes_slide.notes_text_frame is not None:
        yield from _paragraphs(slide.notes_slide.notes_text_frame, is_bulleted=False)


def _flatten(shapes: Iterable[Any]) -> Iterator[Any]:
    for shape in shapes:
        if isinstance(shape, GroupShape):
            yield from _flatten(shape.shapes)
        else:
            yield shape


def _paragraphs(frame: Any, is_bulleted: bool) -> Iterator[Block]:
    for paragraph in frame.paragraphs:
        has_bullet = is_bulleted or paragraph._p.xpath("a:pPr/a:buChar|a:pPr/a:buAutoNum")
        text = clean(paragraph.text)
        if paragraph.level or (has_bullet and not text.endswith(":")):
            yield Block(text, "item", depth=paragraph.level + 1)
        else:
            yield Block(text)
