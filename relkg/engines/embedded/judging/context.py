"""What the text around a clause makes of it: a label, quotation marks, a "No" after it."""

from __future__ import annotations

import re
from itertools import pairwise

from relkg.engines.embedded.judging.clauses import Clause, before, governors
from relkg.engines.embedded.judging.truth import Truth
from relkg.engines.embedded.lexicon import listed, pattern, stem, stems
from relkg.engines.embedded.parsing import word_of
from relkg.engines.embedded.units import Span, Unit

_QUOTED = re.compile(r"\"[^\"]*\"|“[^“”]*”|‘[^‘’]*’|(?<!\w)'[^']*'(?!\w)")
_REACH = 120


def in_context(text: str, unit: Unit, clause: Clause) -> tuple[Truth, Span]:
    """The truth that the context allows, and the evidence, which takes in the words that deny the relation."""
    start, end = unit.evidence
    places = [word_of(token) for token in (*clause.ends, clause.word)]
    first, last = min(word.start for word in places), max(word.end for word in places)
    opening = text[unit.pieces[-1][0] if first >= unit.pieces[-1][0] else start : first]
    for lead, span in ((opening, (start, end)), *((text[a:b].rstrip(":") + ":", (a, end)) for a, b in unit.labels)):
        if pattern("refuting_label").match(lead):
            return Truth.DENIED, span if span[1] - span[0] < 10 * _REACH else (start, end)
        if pattern("supposing_label").match(lead):
            return Truth.UNSAID, span
    is_main = governors(clause.word)[-1].dep_ not in ("relcl", "acl", "appos")
    if is_main and pattern("refuting_tail").search(text, last, end):
        return Truth.DENIED, (start, end)
    if pattern("named_claim").search(opening) and pattern("refuted_claim").search(text, last, end):
        return Truth.DENIED, (start, end)
    reply = pattern("refuting_reply").match(text, end, end + _REACH) if is_main else None
    if reply and end - last < _REACH // 2:
        return Truth.DENIED, (start, reply.end())
    asks = pattern("question").match(before(clause.word)) or text[start:end].rstrip("\"'”’)").endswith("?")
    made_up = pattern("made_up").search(text, first - len(opening), last)
    if asks or made_up or (is_main and pattern("planned_tail").search(text, last, end)):
        return Truth.UNSAID, (start, end)
    one, other = sorted(word.start for word in places[:2])
    quotes = (quote for quote in _QUOTED.finditer(text, start, end) if quote[0].count(" ") > 1)
    if any(quote.start() < one and other < quote.end() for quote in quotes):
        spoken = pattern("speech").search(text, start, end)
        return Truth.HEDGED if spoken else Truth.UNSAID, (start, end)
    reported = pattern("reporting_opening").search(opening) or pattern("reporting_tail").search(text, last, end)
    return Truth.HEDGED if reported or _opens_in_doubt(opening) else Truth.PASSED, (start, end)


def _opens_in_doubt(opening: str) -> bool:
    """Whether a label or a phrase before the clause has a word of doubt: "Under the mayor's plan,"."""
    frame = pattern("frame").match(opening)
    if frame is None:
        return False
    words = re.findall(r"[a-z]+(?:-[a-z]+)*", frame[0].lower())
    if opening[frame.end()] == ",":  # Only its head counts: "On the roadmap page" casts no doubt.
        words = [word for word, following in pairwise([*words, "of"]) if following in listed("prepositions")]
    elif "example" in words and "for" not in words:
        return True
    return any(stem(word) in stems("unreal_words") for word in words)
