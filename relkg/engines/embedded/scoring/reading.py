"""The finder's trees, with a way to turn further links into candidates."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from relkg.domain.text import Passage
from relkg.engines.embedded.candidates import Candidate, Link
from relkg.engines.embedded.constructions import find_links
from relkg.engines.embedded.constructions.plain import plain_sentence
from relkg.engines.embedded.finder import Finder as Base
from relkg.engines.embedded.parsing import parse
from relkg.engines.embedded.repair import repaired
from relkg.engines.embedded.units import Unit, units_of

if TYPE_CHECKING:
    from spacy.tokens import Doc


class Finder(Base):
    def readings(self, passage: Passage) -> Iterator[tuple[Unit, Doc, list[Candidate]]]:
        units = (unit for at in range(passage.first, passage.stop) for unit in units_of(self._document, at))
        worded = [(unit, words) for unit in units if self._may_relate(words := self._words(unit.pieces))]
        for (unit, _), tree in zip(worded, parse([words for _, words in worded]), strict=True):
            mended = repaired(tree, self._cues)
            found = [candidate for link in find_links(mended, self._cues) for candidate in self._pairs(link, unit)]
            yield unit, mended, self._kept(found or plain_sentence(tree, self._cues), unit)

    def candidates_of(self, link: Link, unit: Unit) -> list[Candidate]:
        return self._kept(self._pairs(link, unit), unit)

    def named(self, noun, unit):
        return self._named(noun, unit)

    def _kept(self, found, unit):
        return [
            Candidate(c.link, self._placed(c.subject), self._placed(c.object)) for c in found if self._counts(c, unit)
        ]
