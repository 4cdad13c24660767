"""Whether two texts are versions of one document."""

from __future__ import annotations

from typing import NamedTuple

from relkg.domain.edits import words_of
from relkg.domain.sources import overlap, word_runs

SHARES_SOME = 0.1
"""With less, a file shares only its name with a document."""
SHARES_MOST = 0.5
"""With this much, a file under another name is the document that has gone."""
_SAME_WORDS = 0.4
_SHORT = 100


class Likeness(NamedTuple):
    """As much of a text as comparing needs."""

    runs: bytes
    words: frozenset[str]
    """Only of a short text, in which one edit breaks most five-word runs."""

    @classmethod
    def of(cls, text: str) -> Likeness:
        words = words_of(text[: 40 * _SHORT])
        return cls(word_runs(text), frozenset(word for word in words if len(word) > 3 and len(words) < _SHORT))

    def to(self, other: Likeness) -> float:
        """From 0 to 1, about how much of the shorter text is in the longer."""
        words = len(self.words & other.words) / len(self.words | other.words) if self.words else 0.0
        return max(overlap(self.runs, other.runs), words if words >= _SAME_WORDS else 0.0)
