"""Comparing two versions of a text: which sentences stayed, which were edited, and whether they say the same."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from operator import attrgetter, eq

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from relkg.domain.markers import marker_of
from relkg.domain.names import fold
from relkg.domain.quotes import Span
from relkg.domain.records import Assertion
from relkg.domain.text import DocumentText, gist
from relkg.domain.triples import KeyedAssertion

Words = tuple[str, ...]

_WORD = re.compile(r"""\d+(?:[.,]\d+)*|[\u3040-\u9fff]|[^\W\d\u3040-\u9fff]+|[^\s.,;:'"‘’“”()–—。、-]""")
_NUMBER = re.compile(
    r"\d.*|zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|million|billion|once|twice|half"
)
_LIMITING = re.compile(r"not|t|no|never|cannot|neither|nor|without|only|solely|unless|except|if|until|may|might|\?")
"""Words that deny or narrow what is said, whether or not an engine noticed. "t" is what is left of "n't"."""
_FEW_WORDS, _SMALL_SHARE = 3, 0.3


def words_of(text: str) -> Words:
    """A text without what makes no difference to it: case, spacing, and most punctuation."""
    return tuple(_WORD.findall(fold(text)))


def quoted_words(quote: str) -> Words:
    """The same for a quote, without the markers of its list items, or the items that it only passes over."""
    lines = re.split(r"\n| … ", gist(quote))
    return words_of(" ".join(line.removeprefix(marker_of(line)) for line in lines))


def numbers_in(words: Words) -> Words:
    return tuple(sorted(filter(_NUMBER.fullmatch, words)))


def limits_in(words: Words) -> Words:
    return tuple(sorted(filter(_LIMITING.fullmatch, words)))


def substance_of(affirmation: KeyedAssertion) -> tuple[object, ...]:
    """What must stay the same, beside its triple, for an affirmation to be the one that a reviewer accepted."""
    words, qualifiers = quoted_words(affirmation.evidence), affirmation.qualifiers.given()
    return (
        affirmation.is_hedged,
        affirmation.is_conditional,
        tuple((name, words_of(text)) for name, text in qualifiers.items()),
        numbers_in(words),
        limits_in(words),
    )


def is_small_edit(one: Words, other: Words) -> bool:
    return Levenshtein.distance(one, other) <= max(_FEW_WORDS, _SMALL_SHARE * max(len(one), len(other)))


def holds(words: Words, phrase: str) -> bool:
    return " ".join(words_of(phrase)) in " ".join(words)


class Version:
    """One version's sentences, by number."""

    def __init__(self, text: DocumentText) -> None:
        self.text = text

    @cached_property
    def words(self) -> list[Words]:
        return [words_of(self.text.text[each.start : each.end]) for each in self.text.sentences]

    @cached_property
    def places(self) -> dict[Words, list[int]]:
        found = defaultdict(list)
        for number, words in enumerate(self.words):
            found[words].append(number)
        return dict(found)

    def covering(self, span: Span) -> tuple[int, int]:
        """The first and the last sentence that a span touches."""
        sentences = self.text.sentences
        last = max(0, bisect_left(sentences, span[1], key=attrgetter("start")) - 1)
        return min(last, bisect_right(sentences, span[0], key=attrgetter("end"))), last

    def whole(self, span: Span) -> Span:
        """The span of the whole sentences that a span touches."""
        first, last = self.covering(span)
        return self.text.sentences[first].start, self.text.sentences[last].end

    def find_whole(self, quote: str) -> Span | None:
        """Where the quote stands as whole sentences, and not as a part of one."""
        spans = (match.span() for match in re.finditer(re.escape(quote), self.text.text))
        return next((span for span in spans if self.whole(span) == span), None)

    def opening(self, number: int) -> int:
        """The first sentence on this one's line."""
        line = self.text.text.rfind("\n", 0, self.text.sentences[number].start)
        return bisect_right(self.text.sentences, line, key=attrgetter("start"))

    def lead_ins(self, number: int) -> list[int]:
        """The sentences that lead in to this one's list item or table row, the nearest first."""
        lead_in = self.text.sentences[self.opening(number)].lead_in
        return [] if lead_in is None or lead_in >= number else [lead_in, *self.lead_ins(lead_in)]

    def own_sentences(self, span: Span) -> list[int]:
        """Those that a quote consists of. The items between a lead-in and the quote's own are not among them."""
        first, last = self.covering(span)
        return list(range(max(first, self.opening(last)) if self.lead_ins(last) else first, last + 1))

    def surroundings(self, span: Span) -> Words:
        """The heading and the sentences on either side, which can change what a quote means."""
        own = self.own_sentences(span)
        near = (at for at in (own[0] - 1, own[-1] + 1) if 0 <= at < len(self.words))
        heading = words_of(self.text.heading_at(span[1] - 1) or "")
        return (*heading, *(word for at in near for word in self.words[at]))


class Edits:
    """Finds the quotes of an old version in a new one."""

    def __init__(self, old: DocumentText, new: DocumentText) -> None:
        self.old, self.new = Version(old), Version(new)
        self._are_none = old == new

    def unchanged(self, span: Span) -> Span | None:
        """Where a quote is now, if its sentences and their lead-ins are all still there."""
        if self._are_none:
            return span
        opening = self.old.words[self.old.own_sentences(span)[0]]
        return self._find(span, self.new.places.get(opening, []), eq)

    def quote_now(self, said: Assertion, span: Span) -> Span | None:
        """The same for an assertion's quote, unless it took a name from its surroundings and they have lost it."""
        if not (found := self.unchanged(span)):
            return None
        before, after, own = self.old.surroundings(span), self.new.surroundings(found), quoted_words(said.evidence)
        taken = (name for name in (said.subject, said.object) if not holds(own, name) and holds(before, name))
        return found if before == after or all(holds(after, name) for name in taken) else None

    def edited(self, span: Span) -> Span | None:
        """Where a quote is now, after small edits to them."""
        opening = self.old.words[self.old.own_sentences(span)[0]]
        nearest = process.extractOne(opening, self._added, scorer=Levenshtein.distance)
        openings = [opening, nearest[0]] if nearest else [opening]
        return self._find(span, [at for words in openings for at in self.new.places.get(words, [])], is_small_edit)

    @cached_property
    def _added(self) -> list[Words]:
        return [words for words in self.new.places if words not in self.old.places]

    def _find(self, span: Span, openings: list[int], alike: Callable[[Words, Words], bool]) -> Span | None:
        old, new = self.old, self.new
        own = old.own_sentences(span)
        wanted = [*own, *old.lead_ins(own[0])]
        first = old.covering(span)[0]
        starts_in = wanted.index(first) if first in wanted else -1
        found = []
        for at in (at for at in openings if at + len(own) <= len(new.words)):
            there = [*range(at, at + len(own)), *new.lead_ins(at)]
            if len(there) == len(wanted) and all(
                alike(old.words[a], new.words[b]) for a, b in zip(wanted, there, strict=True)
            ):
                start = self._offset(span[0], wanted[starts_in], there[starts_in], "start")
                found.append((start, self._offset(span[1], own[-1], there[len(own) - 1], "end")))
        if len(found) > 1:  # The sentence is repeated.
            around = old.surroundings(span)
            found.sort(key=lambda each: (Levenshtein.distance(around, new.surroundings(each)), abs(each[0] - span[0])))
        return found[0] if found else None

    def _offset(self, offset: int, old_number: int, new_number: int, bound: str) -> int:
        """The same place in the new sentence or, unless that is the same to the letter, its start or its end."""
        old, new = self.old.text.sentences[old_number], self.new.text.sentences[new_number]
        is_same = self.old.text.text[old.start : old.end] == self.new.text.text[new.start : new.end]
        return new.start + offset - old.start if is_same and old.start <= offset <= old.end else getattr(new, bound)
