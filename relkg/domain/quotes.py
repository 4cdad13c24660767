"""Finding a quote in its document, verbatim or nearly."""

from __future__ import annotations

import re

from rapidfuzz import fuzz

from relkg.domain.names import fold
from relkg.domain.records import Assertion

Span = tuple[int, int]

_NEARLY = 88
_ELLIPSIS = re.compile(r"\s*(?:\[?\.\.\.\]?|\[?…\]?)\s*")
_TYPOGRAPHY = str.maketrans("‘’“”–—\n\t\xa0", "''\"\"--   ")


def locate(assertion: Assertion, text: str, within: Span) -> Span | None:
    """Where the document has the assertion's evidence, looking in `within`."""
    quote, start = assertion.evidence, assertion.start
    if start is not None and start >= 0 and text.startswith(quote, start):
        return start, start + len(quote)
    span = _find(quote.strip(), text, within) or _find_pieces(quote, text, within)
    if span is None:
        return None
    # A quote that is near only because a name was swapped in is an invention.
    found, claimed = _letters(text[span[0] : span[1]]), _letters(quote)
    names = map(_letters, (assertion.subject, assertion.object))
    return None if any(name in claimed and name not in found for name in names) else span


def _find_pieces(quote: str, text: str, within: Span) -> Span | None:
    """The span from the first to the last piece of a quote that was shortened with an ellipsis."""
    pieces = [piece for piece in _ELLIPSIS.split(quote) if piece]
    if not pieces or pieces == [quote]:
        return None
    spans: list[Span] = []
    for piece in pieces:
        span = _find(piece, text, (spans[-1][1] if spans else within[0], within[1]))
        if span is None:
            return None
        spans.append(span)
    return spans[0][0], spans[-1][1]


def _find(quote: str, text: str, within: Span) -> Span | None:
    low, high = within
    if (at := text.find(quote, low, high)) >= 0:
        return at, at + len(quote)
    needle, haystack = _plain(" ".join(quote.split())), _plain(text[low:high])
    match = fuzz.partial_ratio_alignment(needle, haystack, score_cutoff=_NEARLY)
    if match is None or match.dest_end - match.dest_start < 0.8 * len(needle):
        return None
    return _whole_words(text, low + match.dest_start, low + match.dest_end)


def _plain(text: str) -> str:
    """Lower case and plain punctuation, with every character in its place."""
    return text.replace("İ", "i").lower().translate(_TYPOGRAPHY)


def _letters(text: str) -> str:
    return re.sub(r"\W", "", fold(text))


def _whole_words(text: str, start: int, end: int) -> Span:
    def inside_word(at: int) -> bool:
        pair = text[at - 1 : at + 1]
        return 0 < at < len(text) and pair.isalnum() and max(pair) < "\u0e00"  # Later scripts have no spaces.

    while inside_word(start):
        start -= 1
    while inside_word(end):
        end += 1
    piece = text[start:end]
    return start + len(piece) - len(piece.lstrip()), end - len(piece) + len(piece.rstrip())
