"""A passage as numbered sentences. The model cites numbers, and this turns them into the document's own words."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from relkg.domain.names import fold
from relkg.domain.text import DocumentText, Passage

_LOOK_BACK = 3
"""How many sentences before its own a pronoun's antecedent, or a list's subject, is looked for."""
_ARTICLES = {"a", "an", "the"}
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")


def mentions(text: str, phrase: str) -> bool:
    """Whether the text has every word of the phrase, allowing for other endings and another order."""
    text = fold(text)
    words = set(_WORD.findall(text))

    def has(word: str) -> bool:
        if word in words or word in _ARTICLES:
            return True
        if not word.isalpha():
            return bool(re.search(rf"(?<!\d){word}(?!\d)", text))
        is_in_compound = word in text and (len(word) > 3 or not word.isascii())
        return is_in_compound or any(_share_a_stem(word, other) for other in words)

    return all(map(has, _WORD.findall(fold(phrase))))


def _share_a_stem(one: str, other: str) -> bool:
    shorter, longer = sorted((len(one), len(other)))
    stem = max(3, shorter - 2, longer - 4)
    return shorter >= stem and one[:stem] == other[:stem]


class NumberedText:
    """Numbers start at 1 in every passage, so that an edit elsewhere leaves the cached reply valid."""

    def __init__(self, document: DocumentText, passage: Passage) -> None:
        self._document, self._passage = document, passage
        own = range(passage.first, passage.stop)
        earlier = {lead for index in own for lead in self._lead_ins(index) if lead < passage.first}
        self._indexes = [*sorted(earlier), *own]
        self.heading = document.heading_at(passage.start) or ""
        self.text = "\n".join(f"[{number}] {self._line(index)}" for number, index in enumerate(self._indexes, 1))

    def number_at(self, end: int) -> int:
        """The number of the sentence in which a quote ends."""
        return sum(self._document.sentences[index].start < end for index in self._indexes)

    def has(self, numbers: Sequence[int]) -> bool:
        return all(1 <= number <= len(self._indexes) for number in numbers)

    def repeats_earlier_passage(self, numbers: Sequence[int]) -> bool:
        return all(self._indexes[number - 1] < self._passage.first for number in numbers)

    def cited(self, numbers: Sequence[int]) -> list[int]:
        """The cited sentences, as indexes of the document's."""
        return sorted({self._indexes[number - 1] for number in numbers})

    def naming(self, cited: Sequence[int], is_named: Callable[[str], bool]) -> list[int] | None:
        """The cited sentences, with the lead-in or the sentence before that a name needs. None if none has it."""
        if is_named(self._words(cited)):
            return list(cited)
        before = range(cited[0] - 1, max(-1, cited[0] - 1 - _LOOK_BACK), -1)
        for index in (*self._lead_ins(cited[-1]), *before):
            if is_named(self._words([index, *cited])):
                return sorted({index, *cited})
        return None

    def span(self, indexes: Sequence[int]) -> tuple[int, int]:
        return self._document.sentences[indexes[0]].start, self._document.sentences[indexes[-1]].end

    def quote(self, indexes: Sequence[int]) -> str:
        return self._document.text[slice(*self.span(indexes))]

    def is_one_sentence(self, indexes: Sequence[int]) -> bool:
        """A list item and its lead-in, or a row and its header, count as one."""
        return set(indexes[:-1]) <= set(self._lead_ins(indexes[-1]))

    def _words(self, indexes: Sequence[int]) -> str:
        return " ".join(self.quote([index]) for index in indexes)

    def _lead_ins(self, index: int) -> list[int]:
        lead = self._document.sentences[index].lead_in
        return [] if lead is None or lead >= index else [lead, *self._lead_ins(lead)]

    def _line(self, index: int) -> str:
        """The sentence on one line, after its enumerator or a mark of its kind."""
        text, sentences = self._document.text, self._document.sentences
        sentence = sentences[index]
        enumerator = text[sentences[index - 1].end if index else 0 : sentence.start].rpartition("\n")[2].strip()
        mark = "#" if sentence.kind == "heading" else "-" if sentence.kind == "item" and not enumerator else ""
        return " ".join(f"{mark} {enumerator} {text[sentence.start : sentence.end]}".split())
