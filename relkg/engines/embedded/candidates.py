"""What is found in a sentence, before it is judged and worded as an assertion."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from relkg.engines.embedded.cues import Sense
from relkg.engines.embedded.mentions import Mention
from relkg.engines.embedded.parsing import span_of
from relkg.engines.embedded.units import Span

if TYPE_CHECKING:
    from spacy.tokens import Token


@dataclass(frozen=True, slots=True)
class Candidate:
    """Two spans of the document that a type may relate, in logical order."""

    subject: Span
    type: str
    object: Span
    cue: tuple[Span, ...] = ()
    """The words that state it, the main one first, if the finder knows them."""
    is_over: bool = False
    """The cue is one of the schema's ending cues."""


@dataclass(frozen=True, slots=True)
class Link:
    """Two noun phrases that a construction relates. Each may be a list or a pronoun."""

    construction: str
    left: Token
    senses: tuple[Sense, ...]
    right: Token
    predicate: tuple[Token, ...]
    """The words that state it. Negation, hedges and conditions hang on the first."""


@dataclass(frozen=True, slots=True)
class Match:
    """One pair of concepts from a link, in logical order."""

    link: Link
    subject: Mention
    object: Mention

    @property
    def type(self) -> str:
        return self.link.senses[0].type

    @property
    def alt_type(self) -> str | None:
        first, *others = self.link.senses
        return next((sense.type for sense in others if sense.reverse == first.reverse), None)

    @property
    def candidate(self) -> Candidate:
        cue = tuple(map(span_of, self.link.predicate))
        return Candidate(self.subject.span, self.type, self.object.span, cue, self.link.senses[0].ending)

    @property
    def cross_sentence(self) -> bool:
        return self.subject.head.doc is not self.object.head.doc


def pair(link: Link, left: Mention, right: Mention) -> Match:
    return Match(link, right, left) if link.senses[0].reverse else Match(link, left, right)
