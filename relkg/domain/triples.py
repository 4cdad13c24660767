"""Relations and stored assertions as the rules see them: by name key."""

from __future__ import annotations

from typing import NamedTuple

from relkg.domain.names import digest
from relkg.domain.records import Qualifiers
from relkg.domain.states import SetAside

Pair = tuple[str, str]
"""Two concept keys in alphabetical order. Relations between one pair are weighed together."""


def pair_of(one: str, other: str) -> Pair:
    return (one, other) if one <= other else (other, one)


class Triple(NamedTuple):
    subject: str
    type: str
    object: str

    @property
    def pair(self) -> Pair:
        return pair_of(self.subject, self.object)

    @property
    def id(self) -> str:
        return digest("r", *self)

    def reversed(self) -> Triple:
        return Triple(self.object, self.type, self.subject)


class KeyedAssertion(NamedTuple):
    """As much of a stored assertion as the rules read. It is a tuple because they read millions."""

    id: str
    document_id: str
    passage: int | None
    subject_key: str
    relation_type: str
    object_key: str
    subject: str
    object: str
    subject_type: str
    object_type: str
    type_confidence: float
    alt_type: str | None
    alt_type_confidence: float | None
    is_negated: bool
    is_ending: bool
    is_hedged: bool
    is_conditional: bool
    cross_sentence: bool
    likelihood: float | None
    evidence: str
    start: int | None
    locator: str | None
    created_at: str
    qualifiers: Qualifiers
    set_aside: SetAside | None


class Placed(NamedTuple):
    """An assertion after every decision about it, and the relation that it now belongs to."""

    assertion: KeyedAssertion
    triple: Triple
    live: bool
    flipped: bool
    """It states a symmetric relation with the two ends in the other order."""

    @property
    def as_said(self) -> Triple:
        return self.triple.reversed() if self.flipped else self.triple


def concept_id(key: str) -> str:
    return digest("c", key)
