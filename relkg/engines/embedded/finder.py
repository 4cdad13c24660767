"""From the sentences of a passage to matches."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from relkg.domain.text import Passage
from relkg.engines.embedded.candidates import Link, Match, pair
from relkg.engines.embedded.constructions import find_links
from relkg.engines.embedded.constructions.plain import plain_sentence
from relkg.engines.embedded.judging.naming import placed
from relkg.engines.embedded.mentions import Mention, mentions_at
from relkg.engines.embedded.parser import Parsed, Parser
from relkg.engines.embedded.parsing import word_of
from relkg.engines.embedded.reference import antecedent_of, enumerated, instances, proper_names, refers_back
from relkg.engines.embedded.syntax import is_noun
from relkg.engines.embedded.units import Row, Unit, units_of
from relkg.engines.embedded.words import Word
from relkg.engines.protocol import Brief

if TYPE_CHECKING:
    from spacy.tokens import Token


# In these the class is one noun, whatever list the parser has hung on it.
ONE_CLASS = ("such_as", "like", "including", "including_parts")


class Finder:
    def __init__(self, brief: Brief) -> None:
        self.parser = Parser(brief)
        self._cues = self.parser.cues
        self._glossary_only = brief.glossary_only

    def read(self, passage: Passage) -> Iterator[tuple[Parsed, list[Match]]]:
        """Each unit that may state a relation, and what the constructions find in it."""
        units = (unit for at in range(passage.first, passage.stop) for unit in units_of(self.parser.document, at))
        for parsed in self.parser.parse(units, self._may_relate):
            links = find_links(parsed.tree, self._cues)
            found = [match for link in links for match in self._pairs(link, parsed.unit)]
            yield parsed, self._kept(found or plain_sentence(parsed.unmended, self._cues), parsed.unit)

    def _kept(self, found: Iterable[Match], unit: Unit) -> list[Match]:
        usage = self.parser.usage
        kept = (each for each in found if self._counts(each, unit))
        return [Match(each.link, placed(each.subject, usage), placed(each.object, usage)) for each in kept]

    def _may_relate(self, words: list[Word]) -> bool:
        return len(words) >= 4 and (not self._glossary_only or any(word.term for word in words))

    def _counts(self, match: Match, unit: Unit) -> bool:
        ends = match.subject, match.object
        if f" to {match.link.predicate[0].lower_} " in ends[0].name:
            return False  # That "measures to prevent fraud" prevent fraud is no news.
        if self._glossary_only and not all(end.term for end in ends):
            return False
        if isinstance(unit.pieces, Row):
            return match.link.construction == "table_row"
        return len(unit.pieces) == 1 or _joins_item(match, unit.pieces[-1][0])

    def _pairs(self, link: Link, unit: Unit) -> Iterator[Match]:
        lefts, rights = self._meant(link.left, link, unit), self._meant(link.right, link, unit)
        if link.construction == "and_other":
            lefts, rights = [left for left in lefts if left.head.i < link.right.i], rights[:1]
        elif link.construction in ONE_CLASS:
            rights = [right for right in rights[:1] if right.head.i < link.predicate[0].i]
        elif link.construction == "nominalisation":  # "between Zeta and Alpha" is no list of one end.
            lefts = [left for left in lefts if all(left.head != right.head for right in rights)]
        for left in lefts:
            for right in rights:
                yield pair(link, left, right)

    def _meant(self, noun: Token, link: Link, unit: Unit) -> list[Mention]:
        """What an end stands for. A class stays a class, but "uses a tool called Zeta" is about Zeta."""
        found = self.named(noun, unit)
        if link.senses[0].type == "SUBTYPE_OF" or link.construction in ONE_CLASS:
            return found
        examples = [] if any(end.shape != "weak" for end in found) else instances(noun)
        return proper_names(noun) or enumerated(noun) or examples or found

    def named(self, noun: Token, unit: Unit) -> list[Mention]:
        meant = antecedent_of(noun, lambda: self.parser.previous(unit)) if refers_back(noun) else None
        return mentions_at(noun) if meant is None else proper_names(meant) or mentions_at(meant)


def _joins_item(match: Match, item: int) -> bool:
    """Whether a list item completes its lead-in. Each is read alone too, so nothing else is new."""
    first, last = sorted((match.subject.start, match.object.start))
    word = match.link.predicate[0]
    lead_in = [token for token in word.doc if word_of(token).start < item]
    if not lead_in or not first < item <= last or match.link.construction == "copula":
        return False
    if word.i < len(lead_in):  # "Zeta requires:"
        return not is_noun(lead_in[-1])
    awaits_verb = lead_in[-1].lower_ in ("to", "that", "which") or any(t.tag_ == "MD" for t in lead_in)
    return awaits_verb and word.i - len(lead_in) < 5  # "Operators shall:"
