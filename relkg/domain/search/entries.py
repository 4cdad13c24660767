"""A document's sentences, as the search index holds them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from relkg.domain.acronyms import find_acronyms
from relkg.domain.search.terms import all_terms_of, terms_of
from relkg.domain.text import DocumentText, Sentence

CONTEXT, TITLE = "§", "¶"
"""Marks before the terms of a sentence's heading or lead-in, and before those of its document's name and title."""
_PIECE = re.compile(r"\S.{0,1199}(?<=\S)(?=\s|$)|\S{1,1200}", re.DOTALL)
_LONGEST_CONTEXT = 30


@dataclass(frozen=True, slots=True)
class Entry:
    """One sentence, or a piece of a very long one. A document's entries have consecutive ids."""

    id: int
    document_id: str
    start: int
    end: int
    is_heading: bool
    page: int | None
    locator: str | None
    terms: str
    """With a space between them."""


def entries_of(document_id: str, name: str, text: DocumentText, first_id: int) -> Iterator[Entry]:
    acronyms = {f" {' '.join(terms_of(long))} ": terms_of(short) for short, long in find_acronyms(text.text)}

    def with_acronyms(terms: list[str]) -> list[str]:
        joined = f" {' '.join(terms)} "
        return terms + [term for long, short in acronyms.items() if long in joined for term in short]

    title = dict.fromkeys(with_acronyms(terms_of(f"{PurePosixPath(name).stem} {text.title}")))
    pieces = ((s, piece) for s in text.sentences for piece in _PIECE.finditer(text.text, s.start, s.end))
    for number, (sentence, piece) in enumerate(pieces):
        context = dict.fromkeys(with_acronyms(_context(text, sentence)))
        terms = [*with_acronyms(all_terms_of(piece[0])), *(CONTEXT + t for t in context), *(TITLE + t for t in title)]
        start, end = piece.span()
        place = (text.page_at(start), text.locator_at(start))
        yield Entry(first_id + number, document_id, start, end, sentence.kind == "heading", *place, " ".join(terms))


def _context(text: DocumentText, sentence: Sentence) -> list[str]:
    terms = terms_of(text.heading_at(sentence.start) or "")[:_LONGEST_CONTEXT]
    if sentence.lead_in is not None:
        lead_in = text.sentences[sentence.lead_in]
        terms += terms_of(text.text[lead_in.start : lead_in.end][-400:])[-_LONGEST_CONTEXT:]
    return terms
