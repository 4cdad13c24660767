"""Turns blocks into a `DocumentText`."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import pairwise

from relkg.domain.language import detect_language
from relkg.domain.markers import BULLET, marker_of
from relkg.domain.tables import CELL_JOINER
from relkg.domain.text import DocumentText, Sentence
from relkg.reading.blocks import CJK, Block, Draft
from relkg.reading.checkboxes import without_unticked
from relkg.reading.lists import OpenLists, inline_items
from relkg.reading.metadata import date_of, title_of
from relkg.reading.omissions import describe
from relkg.reading.passages import make_passages
from relkg.reading.sentences import bounded_spans, split_sentences

_MAX_HEADING = 300
_ASIDE = re.compile(r"\([^()]*\)")
_FULL_STOP = re.compile(r"""[.!?]["'’”)]?$""")
_CJK_SENTENCE = re.compile(f"[{CJK}][。！？]")
_VERB_INSIDE = re.compile(
    r" (?:is|are|was|were|has|have|shall|must|may|can|cannot|will|should|does|do|[a-z]{2,}(?:[^siu\W]s|ed))"
    r" (?!and |or |of )\w"
)


def assemble(draft: Draft, name: str = "") -> DocumentText:
    writer = _Writer()
    for block in without_unticked(draft.blocks):
        if block.text:
            writer.add(block)
    draft = replace(draft, blocks=[block for block in draft.blocks if block.kind != "left_out"])
    text = "\n".join(writer.lines)
    document = DocumentText(
        text=text,
        sentences=tuple(writer.sentences),
        passages=make_passages(text, writer.sentences),
        pages=tuple(writer.pages),
        headings=tuple(writer.headings),
        unread_pages=draft.unread_pages,
        title=title_of(draft),
        date=date_of(draft, name),
        language=detect_language(text),
    )
    return replace(document, left_out=describe(document, writer.omissions))


def _holds_sentence(cell: str) -> bool:
    spaces = cell.count(" ")
    if spaces >= 2 and (_FULL_STOP.search(cell) or spaces >= 8) and re.search(r" [^\W\dA-Z]", cell):
        return True
    return bool(_VERB_INSIDE.search(cell) or _CJK_SENTENCE.search(cell))


class _Writer:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.sentences: list[Sentence] = []
        self.pages: list[tuple[int, int]] = []
        self.headings: list[tuple[int, str]] = []
        self.omissions: list[tuple[str, int, str]] = []
        self._offset = 0
        self._lists = OpenLists()
        self._header: int | None = None
        self._recital: int | None = None
        """Within a law's preamble, the number of the last recital."""

    def add(self, block: Block) -> None:
        if block.kind == "left_out":
            self.omissions.append((block.text, self._offset - 2, block.place))
            return
        if block.page is not None:
            self._turn(self._offset, block.page)
        if block.kind == "row":
            self._row(block)
        elif block.kind == "heading" and len(block.text) <= _MAX_HEADING:
            self._lists.close()
            self._recital = None
            if not _ASIDE.fullmatch(block.text):
                self.headings.append((self._offset, block.text))
            self._lists.saw_sentence(len(self.sentences), block.text)
            self._sentence(len(marker_of(block.text)), len(block.text), Sentence(0, 0, "heading"))
            self._end_line(block.text)
        else:
            self._paragraph(block)

    def _paragraph(self, block: Block) -> None:
        turns = block.turns[::-1]
        for start, end in pairwise([0, *inline_items(block.text), len(block.text)]):
            line = block.text[start:end].rstrip()
            marker = marker_of(line)
            if BULLET.match(marker):
                line, start = line[len(marker) :], start + len(marker)
            while turns and turns[-1][0] < end:
                offset, page = turns.pop()
                self._turn(self._offset + max(0, offset - start), page)
            if line:
                self._line(line, marker, block)

    def _line(self, line: str, marker: str, block: Block) -> None:
        model = Sentence(0, 0)
        self._cite_recital(line, marker)
        if marker or block.kind == "item":
            lead_in = self._lists.lead_in(marker, block.depth)
            is_numbered_paragraph = block.kind != "item" and any(sign.isdigit() for sign in marker)
            if lead_in is not None or not is_numbered_paragraph:
                model = Sentence(0, 0, "item", lead_in)
        else:
            self._lists.saw_paragraph(block.depth)
        skip = 0
        for _ in range(2):
            skip += len(marker_of(line[skip : skip + 40]))
        for start, end in split_sentences(line, skip):
            self._lists.saw_sentence(len(self.sentences), line[start:end])
            self._sentence(start, end, model)
            model = Sentence(0, 0)
        self._end_line(line)

    def _cite_recital(self, line: str, marker: str) -> None:
        """Lawyers cite a recital by its number, though it has no heading."""
        if line.casefold() == "whereas:":
            self._recital = 0
        elif self._recital is not None and marker.strip() == f"({self._recital + 1})":
            self._recital += 1
            self.headings.append((self._offset, f"Recital {self._recital}"))

    def _row(self, block: Block) -> None:
        """A row is one sentence, unless cells that hold sentences of their own interrupt it."""
        self._lists.close()
        model = Sentence(0, 0, "row", None if block.opens_table else self._header)
        first = len(self.sentences)
        start = at = 0
        for cell in block.cells:
            if _holds_sentence(cell) and not (block.opens_table and not _FULL_STOP.search(cell)):
                self._sentence(start, at, model, block.text)
                start = at + len(cell)
                for span in split_sentences(block.text, at + len(marker_of(cell)), start):
                    self._sentence(*span, Sentence(0, 0))
            at += len(cell) + len(CELL_JOINER)
        self._sentence(start, len(block.text), model, block.text)
        if block.opens_table:
            is_header = len(self.sentences) > first and self.sentences[first].kind == "row"
            self._header = first if is_header else None
        self._end_line(block.text)

    def _sentence(self, start: int, end: int, model: Sentence, unbounded: str = "") -> None:
        for first, last in bounded_spans(unbounded, start, end) if unbounded else [(start, end)]:
            self.sentences.append(Sentence(self._offset + first, self._offset + last, model.kind, model.lead_in))

    def _end_line(self, line: str) -> None:
        self.lines.append(line)
        self._offset += len(line) + 1

    def _turn(self, offset: int, page: int) -> None:
        if not self.pages or self.pages[-1][1] != page:
            self.pages.append((offset, page))
