"""The stretches of a document that are parsed as one sentence each."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from relkg.domain.tables import TableRow, cell_spans
from relkg.domain.text import DocumentText, Sentence
from relkg.engines.embedded.lexicon import listed, pattern, stem

Span = tuple[int, int]

MAX_CHARACTERS = 1500
_MARKER = re.compile(r"(?:(?:\(\w{1,4}\)|\d{1,3}[.)]|[a-z]\)|[-*•–—])\s+)*")
_CELL = re.compile(r"[^|\t]+")
_VALUE = re.compile(r"(?:\([^()]*\)|[^;])+")
_SENTENCE_IN_CELL = re.compile(
    r"\w \w+[.!?](?: |$)|\b(?:is|are|was|were|has|have|shall|must|may|will|should|no longer) "
)
_MEMBER = re.compile(r"([^,;()]+?)(?: ?\([^()]*\))?(?:[,;](?: and| or)? | and | or |$)")
_BRACKETED = re.compile(r"\(([^()]+)\)\.?")
_LABEL = re.compile(r"((?:[^\s:]+ ){0,4}[^\s:]+): (?![Aa]n? )")
_ITEM_END = re.compile(r"[;,]\s*(?:and|or)?\s*$|\s*$")
_GLOSS = re.compile(r":\s| [-–—] |;|$")
_CONDITIONS = re.compile(
    r"(?:\b(?:if|where|when|unless|whether|provided that),?"
    r"|\bfollowing (?:\w+ )?(?:conditions|grounds|circumstances|cases|situations|appl(?:y|ies))\b[^:.]{0,30}):$"
)
_ANNOUNCEMENT = re.compile(
    r"(?:,? (?:at least|inter alia|in particular|as a minimum),?)?"
    r"(?: (?:(?:all|one|any|each|one or more) of )?"
    r"(?:the following|these|(?:the )?(?:two|three|four|five|six|several))(?: \w+){0,2})?\s*:$"
)


class Row(NamedTuple):
    """The pieces of a table that read as one statement."""

    subject: Span
    header: Span
    value: Span


@dataclass(frozen=True, slots=True)
class Unit:
    pieces: tuple[Span, ...]
    """Read one after the other: a sentence, or lead-ins and then their item."""
    evidence: Span
    previous: Span | None = None
    """The sentence before, in the same paragraph, where a pronoun's antecedent may be."""
    labels: tuple[Span, ...] = ()
    """A list item's lead-in, or a cell's column header and first cell, which may say "Myths" or "Wishlist"."""


def units_of(document: DocumentText, index: int) -> Iterator[Unit]:
    """A sentence by itself, each cell of a row, and a list item once more behind its lead-in."""
    sentence, text = document.sentences[index], document.text
    if sentence.kind == "row":
        for cell in _CELL.finditer(text, sentence.start, sentence.end):
            for unit in _alone(text, _trimmed(text, cell.span())):
                yield replace(unit, labels=_labels_of_cell(document, sentence, cell.start()))
        if row := document.table_row(index):
            yield from _under_header(text, row)
        return
    body = _body(text, sentence)
    if _is_condition(document, sentence, body):
        return
    before = document.sentences[index - 1] if index else None
    follows = before is not None and "\n" not in text[before.end : sentence.start]
    for unit in _alone(text, body):
        previous = _body(text, before) if before and follows else None
        yield Unit(unit.pieces, (sentence.start, sentence.end), previous, _labels(document, index))
    if sentence.kind == "item" and not follows:
        yield from _with_lead_in(document, sentence)


def _labels(document: DocumentText, index: int) -> tuple[Span, ...]:
    """What introduces a list item, or a heading that has this sentence alone under it."""
    sentences = document.sentences
    at = index
    while at and sentences[at].kind == "item":
        at = sentences[at].lead_in or at - 1
    alone = index + 1 == len(sentences) or sentences[index + 1].kind == "heading"
    if at == index and index and alone and sentences[index - 1].kind == "heading":
        at -= 1
    return (_body(document.text, sentences[at]),) if at != index else ()


def _labels_of_cell(document: DocumentText, row: Sentence, start: int) -> tuple[Span, ...]:
    cells = cell_spans(document.text, row.start)
    column = sum(end < start for _, end in cells)
    titles = cell_spans(document.text, document.sentences[row.lead_in].start) if row.lead_in is not None else []
    return (*titles[column : column + 1], *cells[: min(column, 1)])


def _is_condition(document: DocumentText, item: Sentence, body: Span) -> bool:
    """Whether a list item is only supposed, as those behind "... where one of the following grounds applies:" are."""
    if item.kind != "item" or item.lead_in is None or not document.text[body[0] : body[0] + 1].islower():
        return False
    lead = document.sentences[item.lead_in]
    return bool(_CONDITIONS.search(document.text, max(lead.start, lead.end - 120), lead.end))


def without_label(text: str, span: Span, cues: Container[str]) -> Span:
    """The clause in "Faster builds: Zeta now uses Alpha", whose label the parser would take for the subject."""
    label = _LABEL.match(text, *span)
    if label is None or any(stem(word) in cues or word in listed("auxiliaries") for word in label[1].split()):
        return span
    rest = text[label.end() : span[1]].split()
    has_verb = any(stem(word) in cues or word in listed("auxiliaries") for word in rest[1:8])
    return (label.end(), span[1]) if has_verb else span


def _alone(text: str, span: Span) -> Iterator[Unit]:
    words = text[span[0] : span[1]]
    if whole := _BRACKETED.fullmatch(words):
        span = (span[0] + whole.start(1), span[0] + whole.end(1))
    asks = words.rstrip("\"'”’)").endswith("?") and not pattern("refuting_reply").match(text, span[1])
    if " " in words and len(words) <= MAX_CHARACTERS and not asks:
        yield Unit((span,), span)


def _under_header(text: str, row: TableRow) -> Iterator[Unit]:
    if not row.subject < len(row.cells) <= len(row.header):
        return
    top, (start, _), (_, end) = row.header[0][0], row.cells[0], row.cells[-1]
    subjects = [_trimmed(text, name.span()) for name in _VALUE.finditer(text, *row.cells[row.subject])]
    for column, (title, cell) in enumerate(zip(row.header, row.cells, strict=False)):
        if column == row.subject or _SENTENCE_IN_CELL.search(text, *cell):
            continue
        # A very long row is quoted only as far as it is needed.
        last = end if end - start <= MAX_CHARACTERS else max(cell[1], row.cells[row.subject][1])
        evidence = _trimmed(text, (top if last - top <= MAX_CHARACTERS else start, last))
        for member in _MEMBER.finditer(text, *cell):
            yield from (Unit(Row(name, title, _trimmed(text, member.span(1))), evidence) for name in subjects)


def _with_lead_in(document: DocumentText, item: Sentence) -> Iterator[Unit]:
    text = document.text
    start, end = _body(text, item)
    pieces = [(start, _find(_GLOSS, text, start, _find(_ITEM_END, text, start, end)))]
    lead = item
    while lead.lead_in is not None and len(pieces) < 4:
        above = document.sentences[lead.lead_in]
        if above.start >= lead.start or text[above.end - 1] != ":":
            break
        lead = above
        start, end = _body(text, lead)
        pieces.insert(0, (start, _find(_ANNOUNCEMENT, text, start, end)))
    if len(pieces) > 1 and sum(end - start for start, end in pieces) <= MAX_CHARACTERS:
        yield Unit(tuple(pieces), (lead.start, item.end))


def _find(pattern: re.Pattern[str], text: str, start: int, end: int) -> int:
    match = pattern.search(text, start, end)
    return match.start() if match else end


def _body(text: str, sentence: Sentence) -> Span:
    marker = _MARKER.match(text, sentence.start, sentence.end)
    return (marker.end() if marker else sentence.start), sentence.end


def _trimmed(text: str, span: Span) -> Span:
    cell = text[span[0] : span[1]]
    start = span[0] + len(cell) - len(cell.lstrip())
    return start, start + len(cell.strip())
