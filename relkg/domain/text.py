"""A document's text as it was read. Every offset counts code points of `DocumentText.text`."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import Literal

from relkg.domain.locators import Outline, Section
from relkg.domain.tables import SAMPLE_ROWS, TableRow, cell_spans, subject_column

_MAX_LINES_IN_QUOTE = 30
_MAX_MARKER = 12


@dataclass(frozen=True, slots=True)
class Sentence:
    start: int
    end: int
    kind: Literal["prose", "heading", "item", "row"] = "prose"
    lead_in: int | None = None
    """For a list item, the index in `DocumentText.sentences` of the sentence that introduces it.

    That sentence may be an item with a lead-in of its own. For a table row, it is the header row.
    """


@dataclass(frozen=True, slots=True)
class Passage:
    """Whole sentences that an engine reads together. Passages do not overlap."""

    index: int
    start: int
    end: int
    first: int
    """The passage holds `DocumentText.sentences[first:stop]`."""
    stop: int


@dataclass(frozen=True)
class DocumentText:
    text: str
    """Paragraphs, headings, list items and table rows, one to a line."""
    sentences: tuple[Sentence, ...]
    passages: tuple[Passage, ...]
    pages: tuple[tuple[int, int], ...] = ()
    """(offset, number) wherever a page or slide begins."""
    headings: tuple[tuple[int, str], ...] = ()
    """(offset, heading) wherever a section begins."""
    unread_pages: tuple[int, ...] = ()
    """Pages that hold a picture and no text."""
    title: str = ""
    """The short title, which "this Regulation" and the like stand for. Empty if none was found."""
    date: str | None = None
    """The ISO date that the front matter, the metadata or the file name gives."""
    language: str = "en"
    left_out: tuple[str, ...] = ()
    """Sentences that say what a person could read in the file but is not in the text, and where."""

    def page_at(self, offset: int) -> int | None:
        at = bisect_right(self.pages, offset, key=lambda mark: mark[0])
        return self.pages[at - 1][1] if at else None

    def heading_at(self, offset: int) -> str | None:
        at = bisect_right(self.headings, offset, key=lambda mark: mark[0])
        return self.headings[at - 1][1] if at else None

    def locator_at(self, offset: int) -> str | None:
        """The place as a person cites it: "Article 33(1)", "Recital 28", "5.2", or else the heading."""
        return self._outline.locator_at(offset)

    def locator_of(self, start: int, end: int) -> str | None:
        """The locator of a quote. One that runs from a lead-in to its item is cited by the item."""
        last = max(start, end - 1)
        at = bisect_right(self.sentences, last, key=lambda sentence: sentence.start) - 1
        line = self.text.rfind("\n", start, last) + 1
        is_led_in = line and at >= 0 and (self.sentences[at].lead_in is not None or ":\n" in self.text[start:line])
        return self.locator_at(last if is_led_in else start) or self.title or None

    @property
    def sections(self) -> tuple[Section, ...]:
        """The articles, annexes, recitals, numbered clauses and headings. They cover the text and do not overlap."""
        return self._outline.sections

    @cached_property
    def _outline(self) -> Outline:
        items = {sentence.start: sentence.lead_in is not None for sentence in self.sentences if sentence.kind == "item"}
        return Outline(self.text, self.headings, items)

    def quote(self, start: int, end: int) -> str:
        """The text of a span. From a lead-in to an item far down its list, an ellipsis stands for the items between."""
        if self.text.count("\n", start, end) > _MAX_LINES_IN_QUOTE:
            line = self.text.rfind("\n", start, end) + 1
            item = self.sentences[
                bisect_left(self.sentences, line, hi=len(self.sentences) - 1, key=attrgetter("start"))
            ]
            pieces = [self.text[line:end]]
            while item.kind == "item" and item.lead_in is not None and item.start > start:
                item = self.sentences[item.lead_in]
                pieces.insert(0, self.text[max(start, item.start) : item.end])
            if len(pieces) > 1 and item.start <= start + _MAX_MARKER and start < item.end:
                return " … ".join(pieces)
        return self.text[start:end]

    def table_row(self, index: int) -> TableRow | None:
        """The row that this sentence opens, under its header. Cells of prose cut a row into several sentences."""
        sentence = self.sentences[index]
        if sentence.kind != "row" or sentence.lead_in is None:
            return None
        cells = cell_spans(self.text, sentence.start)
        first = bisect_right(self.sentences, cells[0][0] - 1, key=lambda each: each.start)
        if any(earlier.kind == "row" for earlier in self.sentences[first:index]):
            return None
        header = cell_spans(self.text, self.sentences[sentence.lead_in].start)
        return TableRow(header, cells, self._subject_columns[sentence.lead_in])

    @cached_property
    def _subject_columns(self) -> dict[int, int]:
        def cells(sentence: Sentence) -> list[str]:
            return [self.text[start:end] for start, end in cell_spans(self.text, sentence.start)]

        samples: dict[int, list[list[str]]] = {}
        for row in self.sentences:
            if row.kind == "row" and row.lead_in is not None:
                sample = samples.setdefault(row.lead_in, [])
                if len(sample) < SAMPLE_ROWS and sample[-1:] != [found := cells(row)]:
                    sample.append(found)
        return {at: subject_column(cells(self.sentences[at]), sample) for at, sample in samples.items()}

    def lead_in_of(self, passage: Passage) -> Sentence | None:
        """The lead-in or header, in an earlier passage, of the list or table that this one begins in."""
        index = self.sentences[passage.first].lead_in
        return None if index is None else self.sentences[index]

    def with_lead_in(self, offset: int) -> int:
        """Where a quote must begin so that the list item at this place can be understood."""
        sentence = self.sentences[max(0, bisect_right(self.sentences, offset, key=lambda each: each.start) - 1)]
        is_item = sentence.kind == "item" and sentence.lead_in is not None
        return min(offset, self.sentences[sentence.lead_in or 0].start) if is_item else offset

    def passage_at(self, offset: int) -> int:
        return max(0, bisect_right(self.passages, offset, key=lambda passage: passage.start) - 1)


def gist(quote: str) -> str:
    """A quote without the list items that lie between its lead-in and its last item."""
    lines = [line for line in quote.split("\n") if line.strip()]
    if len(lines) < 3 or not lines[0].rstrip().endswith(":"):
        return quote
    return f"{lines[0]} … {lines[-1]}"


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
