"""From the sentences of a passage to candidates."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from relkg.domain.names import name_key
from relkg.domain.text import Passage
from relkg.domain.vague import SELF_REFERENCE
from relkg.engines.embedded.candidates import Candidate, Link, pair
from relkg.engines.embedded.constructions import find_links
from relkg.engines.embedded.constructions.plain import plain_sentence
from relkg.engines.embedded.cues import compile_cues
from relkg.engines.embedded.lexicon import stem, stems
from relkg.engines.embedded.mentions import Mention, mentions_at
from relkg.engines.embedded.parsing import is_english_word, parse, word_of
from relkg.engines.embedded.reference import (
    agrees,
    earlier_subject,
    enumerated,
    instances,
    proper_names,
    refers_back,
    topic_of,
)
from relkg.engines.embedded.repair import repaired
from relkg.engines.embedded.settling import placed, undated
from relkg.engines.embedded.syntax import is_noun
from relkg.engines.embedded.tables import row_words
from relkg.engines.embedded.units import MAX_CHARACTERS, Row, Span, Unit, units_of, without_label
from relkg.engines.embedded.usage import Usage
from relkg.engines.embedded.words import Word, index_glossary, split
from relkg.engines.protocol import Brief

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token


# In these the class is one noun, whatever list the parser has hung on it.
ONE_CLASS = ("such_as", "like", "including", "including_parts", "naming", "colon_list", "namely")


class Finder:
    def __init__(self, brief: Brief) -> None:
        self._document = brief.document
        self._cues = compile_cues(brief.schema)
        self._glossary = index_glossary(tuple(brief.glossary))
        self._glossary_only = brief.glossary_only

    def read(self, passage: Passage) -> Iterator[tuple[Unit, Doc, list[Candidate]]]:
        """Each unit's parse, and what the constructions find in it.

        A passage is one batch for the parser, so no other passage can sway the result.
        """
        units = (unit for at in range(passage.first, passage.stop) for unit in units_of(self._document, at))
        worded = [(unit, words) for unit in units if self._may_relate(words := self._words(unit.pieces))]
        for (unit, _), tree in zip(worded, parse([words for _, words in worded]), strict=True):
            mended = repaired(tree, self._cues)
            found = [candidate for link in find_links(mended, self._cues) for candidate in self._pairs(link, unit)]
            yield unit, mended, self._kept(found or plain_sentence(tree, self._cues), unit)

    def _kept(self, found: Iterable[Candidate], unit: Unit) -> list[Candidate]:
        return [
            Candidate(each.link, placed(each.subject, self._usage), placed(each.object, self._usage))
            for each in found
            if self._counts(each, unit)
        ]

    @cached_property
    def _usage(self) -> Usage:
        return Usage(self._document)

    def _words(self, pieces: tuple[Span, ...]) -> list[Word]:
        if isinstance(pieces, Row):
            return row_words(self._document.text, pieces, self._glossary, self._cues)
        text = self._document.text
        if len(pieces) == 1:
            pieces = (without_label(text, pieces[0], self._cues),)
        return split(text, pieces, self._glossary, self._is_known)

    def _is_known(self, word: str) -> bool:
        return is_english_word(word) or stem(word) in self._cues or is_english_word(word.replace("isation", "ization"))

    def _may_relate(self, words: list[Word]) -> bool:
        if len(words) < 4 or (self._glossary_only and not any(word.term for word in words)):
            return False
        found = {stem(word.shown) for word in words}
        return not (found.isdisjoint(self._cues) and found.isdisjoint(stems("triggers")))

    def _counts(self, candidate: Candidate, unit: Unit) -> bool:
        ends = candidate.subject, candidate.object
        if name_key(ends[0].name) == name_key(ends[1].name):
            return False
        if candidate.type in ("USES", "SUBTYPE_OF") and SELF_REFERENCE.fullmatch(ends[0].name):
            return False  # A law does not use what is "used in this Regulation".
        if f" to {candidate.link.predicate[0].lower_} " in ends[0].name:
            return False  # That "measures to prevent fraud" prevent fraud is no news.
        if self._glossary_only and not all(end.term for end in ends):
            return False
        if isinstance(unit.pieces, Row):
            return candidate.link.construction == "table_row"
        return len(unit.pieces) == 1 or _joins_item(candidate, unit.pieces[-1][0])

    def _pairs(self, link: Link, unit: Unit) -> Iterator[Candidate]:
        lefts, rights = self._meant(link.left, link, unit), self._meant(link.right, link, unit)
        if link.construction == "and_other":
            lefts, rights = [left for left in lefts if left.head.i < link.right.i], rights[:1]
        elif link.construction in ONE_CLASS:
            rights = [right for right in rights[:1] if right.head.i < link.predicate[0].i]
        elif link.construction == "appositive_name":
            rights = [right for right in rights if right.head == link.right]
        elif link.construction == "nominalisation":  # "between Zeta and Alpha" is no list of one end.
            lefts = [left for left in lefts if all(left.head != right.head for right in rights)]
        for left in lefts:
            for right in rights:
                yield undated(pair(link, left, right))

    def _meant(self, noun: Token, link: Link, unit: Unit) -> list[Mention]:
        """What an end stands for. A class stays a class, but "uses a tool called Zeta" is about Zeta."""
        found = self.named(noun, unit)
        if link.senses[0].type == "SUBTYPE_OF" or link.construction in ONE_CLASS:
            return found
        examples = [] if any(end.shape != "weak" for end in found) else instances(noun)
        return proper_names(noun) or enumerated(noun) or examples or found

    def named(self, noun: Token, unit: Unit) -> list[Mention]:
        if not refers_back(noun):
            return mentions_at(noun)
        antecedent = None if is_noun(noun) else earlier_subject(noun)
        if antecedent is None and unit.previous and unit.previous[1] - unit.previous[0] <= MAX_CHARACTERS:
            words = self._words((unit.previous,))
            antecedent = topic_of(parse([words])[0]) if words else None
        if antecedent is None or not agrees(noun, antecedent):
            return mentions_at(noun)
        return proper_names(antecedent) or mentions_at(antecedent)


def _joins_item(candidate: Candidate, item: int) -> bool:
    """Whether a list item completes its lead-in. Each is read alone too, so nothing else is new."""
    first, last = sorted((candidate.subject.start, candidate.object.start))
    word = candidate.link.predicate[0]
    lead_in = [token for token in word.doc if word_of(token).start < item]
    if not lead_in or not first < item <= last or candidate.link.construction == "copula":
        return False
    if word.i < len(lead_in):  # "Zeta requires:"
        return not is_noun(lead_in[-1])
    awaits_verb = lead_in[-1].lower_ in ("to", "that", "which") or any(t.tag_ == "MD" for t in lead_in)
    return awaits_verb and word.i - len(lead_in) < 5  # "Operators shall:"
