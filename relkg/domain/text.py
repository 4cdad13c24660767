"""A document's text as it was read. Every offset counts code points of `DocumentText.text`."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass
from typing import Literal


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

    def page_at(self, offset: int) -> int | None:
        at = bisect_right(self.pages, offset, key=lambda mark: mark[0])
        return self.pages[at - 1][1] if at else None

    def heading_at(self, offset: int) -> str | None:
        at = bisect_right(self.headings, offset, key=lambda mark: mark[0])
        return self.headings[at - 1][1] if at else None

    def lead_in_of(self, passage: Passage) -> Sentence | None:
        """The lead-in or header, in an earlier passage, of the list or table that this one begins in."""
        index = self.sentences[passage.first].lead_in
        return None if index is None else self.sentences[index]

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
