"""Joins lines, telling a hyphen that splits a word from one that belongs to it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from relkg.reading.blocks import CJK

_WORD = re.compile(r"[^\W_]+(?:-[^\W_]+)*")
_LAST_WORD = re.compile(r"[\w-]+$")
_CJK = re.compile(f"[{CJK}]")
_HEADS = re.compile(r"high|low|non|self|third|cross|well|long|short|real|open|large|small|full|end|two|three")
_TAILS = re.compile(
    r"based|related|specific|driven|level|term|party|risk|making|wide|free|scale|oriented|purpose|source|up"
    r"|native|time|aware|facing|friendly|grained|owned|hosted|defined|critical|only|readable|compliant"
)


class LineJoiner:
    """Decides from how the document spells the same words elsewhere."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._words: Counter[str] = Counter()
        splits = []
        for before, line in pairwise(["", *lines]):
            words = _WORD.findall(line.lower())
            if words and before.endswith(("-", "\xad")):
                splits.append((_last_word(before), words.pop(0)))
            self._words.update(words[:-1] if line.endswith(("-", "\xad")) else words)
        compounds = [word.split("-") for word in self._words if "-" in word]
        self._pairs = {pair for parts in compounds for pair in pairwise(parts)}
        self._heads = {head for head, _ in self._pairs}
        self._tails = {tail for _, tail in self._pairs}
        whole = sum(head + tail in self._words for head, tail in splits)
        self._never_splits_words = whole * 10 < sum(split in self._pairs for split in splits) - 2

    def join(self, before: str, after: str) -> tuple[str, str]:
        """`before` as it should end, and what goes between the two."""
        if before.endswith("\xad"):
            return before[:-1], ""
        if before.endswith("-") and before[-2:-1].isalnum():
            if after.startswith(("and ", "or ", "und ", "oder ")) and self._keeps(before, after, True):
                return before, " "
            return before if self._keeps(before, after) else before[:-1], ""
        is_glued = (_CJK.match(before[-1:]) and _CJK.match(after)) or re.search(r"\w/$", before[-2:])
        return before, "" if is_glued else " "

    def _keeps(self, before: str, after: str, otherwise: bool = False) -> bool:
        found = _WORD.match(after.lower())
        compound = _last_word(before)
        head, tail = compound.rpartition("-")[2], found[0].partition("-")[0] if found else ""
        if (head, tail) in self._pairs and (
            self._words[f"{head}-{tail}"] >= self._words[head + tail] or head + tail not in self._words
        ):
            return True
        if head + tail in self._words:
            return False
        if otherwise or self._never_splits_words or not (after[0].islower() and before[-2].islower()):
            return True
        if _TAILS.fullmatch(tail) and tail not in ("time", "wide") and len(head) > 2:
            return True
        is_head = head in self._heads or head in self._words
        is_tail = tail in self._tails or tail in self._words
        if _HEADS.fullmatch(head):
            return is_tail or len(tail) > 4 or head in ("non", "self")
        return is_head and is_tail and min(len(head), len(tail)) > 3


def _last_word(line: str) -> str:
    found = _LAST_WORD.search(line[-60:-1].lower())
    return found[0] if found else ""
