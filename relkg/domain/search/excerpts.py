"""A place in a document that a search has found."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from relkg.domain.search.entries import Entry

LONGEST = 1450
_GROWTH = (1, -1, 1, -1, 1, 1)
"""An excerpt grows by a sentence at a time, forwards and backwards in this order."""
REACH = _GROWTH.count(1)


@dataclass(frozen=True)
class Excerpt:
    document: str
    locator: str | None
    """The place as a person cites it, such as "Article 33(1)"."""
    page: int | None
    text: str
    """The sentence with its neighbours."""
    sentence: str
    start: int
    end: int
    """The sentence's offsets in the document's text."""

    @property
    def citation(self) -> str:
        return ", ".join(filter(None, (self.document, self.locator, f"p. {self.page}" if self.page else None)))


def window(hit: Entry, entries: Mapping[int, Entry]) -> tuple[Entry, Entry]:
    """The first and last of the sentences to show around a hit. They do not reach into another section."""
    first = last = hit
    for step in _GROWTH:
        edge = first if step < 0 else last
        other = entries.get(edge.id + step)
        if not other or other.document_id != hit.document_id:
            continue
        crosses = edge.is_heading if step < 0 else other.is_heading and not edge.is_heading
        if not crosses and max(last.end, other.end) - min(first.start, other.start) <= LONGEST:
            first, last = (other, last) if step < 0 else (first, other)
    return first, last
