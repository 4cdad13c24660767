"""Groups sentences into passages.

Every gap between sentences is ranked by its kind, then by a hash of the words that follow it, and the best
gaps become cuts. As no rank depends on a position, an edit leaves the cuts elsewhere where they were.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from enum import IntEnum
from itertools import pairwise
from zlib import crc32

from relkg.domain.text import Passage, Sentence

# Long enough that a prompt's fixed text is spread thin, and short enough for a small model's context.
SHORTEST = 2800
LONGEST = 6400


class _Gap(IntEnum):
    BEFORE_HEADING = 0
    BETWEEN_PARAGRAPHS = 1
    IN_LIST = 2
    IN_PARAGRAPH = 3
    AFTER_OPENER = 4


def make_passages(text: str, sentences: Sequence[Sentence]) -> tuple[Passage, ...]:
    if not sentences:
        return ()
    offsets = [sentence.start for sentence in sentences] + [len(text)]
    cuts = [0, len(sentences)]
    if len(text) > 2 * SHORTEST:
        ranked = sorted(
            (_gap(text, sentences[at - 1], sentences[at]), crc32(text[start : start + 24].encode()), at)
            for at, start in enumerate(offsets[1:-1], 1)
        )
        for shortest, worst in ((SHORTEST, _Gap.IN_PARAGRAPH), (SHORTEST // 4, _Gap.AFTER_OPENER)):
            for gap, _, at in ranked:
                slot = bisect_left(cuts, at)
                left, right = offsets[at] - offsets[cuts[slot - 1]], offsets[cuts[slot]] - offsets[at]
                is_welcome = gap <= _Gap.BETWEEN_PARAGRAPHS and shortest == SHORTEST
                if gap <= worst and min(left, right) >= shortest and (is_welcome or left + right > LONGEST):
                    cuts.insert(slot, at)
    return tuple(
        Passage(index, _line_start(text, sentences, first), sentences[stop - 1].end, first, stop)
        for index, (first, stop) in enumerate(pairwise(cuts))
    )


def _gap(text: str, before: Sentence, after: Sentence) -> _Gap:
    if before.kind == "heading" or text[before.end - 1] in ":：":
        return _Gap.AFTER_OPENER
    if after.kind == "heading":
        return _Gap.BEFORE_HEADING
    if "\n" not in text[before.end : after.start]:
        return _Gap.IN_PARAGRAPH
    return _Gap.BETWEEN_PARAGRAPHS if after.lead_in is None else _Gap.IN_LIST


def _line_start(text: str, sentences: Sequence[Sentence], index: int) -> int:
    """Where the sentence starts, with the enumerator before it."""
    if index == 0:
        return 0
    return text.rfind("\n", sentences[index - 1].end, sentences[index].start) + 1 or sentences[index].start
