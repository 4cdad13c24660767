"""What a typed statement or question is taken to mean."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Protocol

from relkg.domain.records import DEFAULT_CONCEPT_TYPE

ANY = "*"


@dataclass(frozen=True)
class Move:
    """One change that a statement asks for, by name."""

    action: Literal["add", "deny", "end", "reject", "remove_concept"]
    subject: str
    relation_type: str = ""
    object: str = ""
    """`ANY` stands for all of the subject's current relations of the type."""
    confidence: float = 0.95
    scope: str | None = None
    subject_type: str = DEFAULT_CONCEPT_TYPE
    object_type: str = DEFAULT_CONCEPT_TYPE
    alongside: bool = False
    """It is said to hold as well as what is known, so that even an exclusive type ends nothing."""


@dataclass
class Interpretation:
    moves: list[Move] = field(default_factory=list)
    reasoning: list[str] = field(default_factory=list)
    understood: bool = True


class Pattern(NamedTuple):
    """The relations that a question is about. An end that is None is asked for, and no type means any."""

    subject: str | None = None
    type: str | None = None
    object: str | None = None


Tense = Literal["holds", "held", "can hold", "ended"]


@dataclass(frozen=True)
class Query:
    """A question in which every word is accounted for."""

    parts: tuple[tuple[Pattern, ...], ...]
    """One part for each name in a list ("Kafka or Redis"), with a pattern for each meaning of the wording."""
    kind: Literal["relations", "about", "path", "impact", "duties"] = "relations"
    tense: Tense = "holds"
    negated: bool = False
    either: bool = False
    """The names were joined by "or", so one part is enough."""
    scope: str | None = None
    """Words after the object, which the relation's own scope must match. For duties, the document."""
    noun: str | None = None
    """The kind of thing that is asked for: "database" in "Which database does it use?"."""
    yes_or_no: bool = False

    @classmethod
    def single(cls, pattern: Pattern, kind: Literal["relations", "about", "path", "impact"] = "relations") -> Query:
        return cls(((pattern,),), kind)

    @property
    def first(self) -> Pattern:
        return self.parts[0][0]

    @property
    def names(self) -> list[str]:
        ends = (end for part in self.parts for pattern in part for end in (pattern.subject, pattern.object))
        return list(dict.fromkeys(filter(None, ends)))

    @property
    def is_open(self) -> bool:
        return self.first.subject is None or self.first.object is None


class Known(Protocol):
    """What an interpreter may ask of the graph."""

    def type_of(self, name: str) -> str | None:
        """The concept's type, or None if there is no such concept."""
        ...

    def holds(self, subject: str, relation_type: str, target: str) -> bool:
        """Whether that relation is current."""
        ...

    def objects(self, subject: str, relation_type: str) -> list[str]:
        """The objects of the subject's current relations of that type."""
        ...

    def concepts_in(self, text: str) -> list[str]:
        """The concepts that the text names, without those whose name is only part of a longer one there."""
        ...

    def is_named(self, name: str, text: str) -> bool:
        """Whether the text has that name, or another name of the same concept."""
        ...

    def facts_about(self, text: str) -> list[tuple[str, str, str]]:
        """The current relations of the concepts that the text names."""
        ...
