"""A sentence as the encoder sees it, in training and in use: words, their pieces, and which may head a name."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from typing import TYPE_CHECKING

from relkg.engines.embedded.units import Span

if TYPE_CHECKING:
    from tokenizers import Tokenizer

MOST_PIECES = 192
LONGEST_REACH = 9
"""How many words a name can have on either side of its head."""
FLAGS = ("is_negated", "is_hedged", "is_conditional")
SHAPES = 16

WORD = re.compile(r"\w+(?:[-./:+]\w+)*[+#]*|\S")
PREPOSITIONS = frozenset(["at", "by", "for", "from", "in", "of", "on", "to", "with"])
FUNCTION_WORDS = PREPOSITIONS | frozenset(
    re.findall(
        r"\w+",
        """a about all also an and any are as be because been being between both but can could did do does each either
        had has have how however if into is it its may might more most must no nor not only or other our shall should so
        some such than that the their them then there these they this those through under was we were what when where
        whether which while who whose will within without would you your""",
    )
)


@dataclass(frozen=True)
class Layout:
    text: str
    pieces: list[int]
    """The tokenizer's ids."""
    words: list[Span]
    first_pieces: list[int]
    last_pieces: list[int]
    heads: list[int]
    """The positions of the words that can head a name."""

    def word(self, at: int) -> str:
        start, end = self.words[at]
        return self.text[start:end]

    def inputs(self) -> dict[str, list[int]]:
        """The network's arguments, by name and in order."""
        return {
            "pieces": self.pieces,
            "first_pieces": self.first_pieces,
            "last_pieces": self.last_pieces,
            "shapes": [_shape(self.word(at)) for at in range(len(self.words))],
            "heads": self.heads,
        }


def lay_out(text: str, tokenizer: Tokenizer) -> Layout:
    """Words beyond the first `MOST_PIECES` pieces are left out."""
    encoding = tokenizer.encode(text)
    pieces, offsets = encoding.ids, encoding.offsets[1:-1][: MOST_PIECES - 2]
    starts, ends = [start for start, _ in offsets], [end for _, end in offsets]
    words: list[Span] = []
    first_pieces, last_pieces, heads = [], [], []
    for match in WORD.finditer(text):
        first, last = bisect_right(ends, match.start()), bisect_left(starts, match.end()) - 1
        if first > last:
            continue
        word = match.group()
        is_function_word = word in FUNCTION_WORDS or (word.istitle() and not words and word.lower() in FUNCTION_WORDS)
        if not is_function_word and (word[0].isalnum() or word[0] == "_"):
            heads.append(len(words))
        words.append(match.span())
        first_pieces.append(first + 1)
        last_pieces.append(last + 1)
    return Layout(text, [*pieces[: len(offsets) + 1], pieces[-1]], words, first_pieces, last_pieces, heads)


def _shape(word: str) -> int:
    marks = (word[0].isupper(), not word[1:].islower(), any(map(str.isdigit, word)), not word.isalnum())
    return sum(mark << bit for bit, mark in enumerate(marks))
