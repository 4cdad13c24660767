"""What a typed statement or question is taken to mean."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Literal, Protocol

from relkg.domain.records import DEFAULT_CONCEPT_TYPE

ANY = "*"

# Lower case only, as May and Will are names.
_HEDGE = re.compile(
    r"\b(?:may|might|could|would|should|will|perhaps|maybe|possibly|probably|likely|reportedly|allegedly|apparently"
    r"|supposedly|rumou?r\w*|thinks?|thinking|thought|believes?|heard|seems?|considering|about to"
    r"|going to|almost|nearly"
    r"|(?:wants?|wanted|plans?|planned|planning|hopes?|intends?|expected|threaten\w*|tried|trying|applied) to)\b"
    r"|['’]ll\b|^(?:Perhaps|Maybe|Possibly|Probably|Reportedly|Allegedly|Apparently|Rumou?r|Suppose|If|Unless)\b|\?\s*$"
)


def is_hedged(statement: str) -> bool:
    return bool(_HEDGE.search(statement.strip()))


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


@dataclass(frozen=True)
class Query:
    """A question. An end that is None is asked for; no types means any."""

    subject: str | None = None
    types: tuple[str, ...] = ()
    object: str | None = None
    kind: Literal["relations", "about", "path"] = "relations"


class Known(Protocol):
    """What an interpreter may ask of the graph."""

    def type_of(self, name: str) -> str | None:
        """The concept's type, or None if there is no such concept."""
        ...

    def holds(self, subject: str, relation_type: str, target: str) -> bool:
        """Whether that relation is current."""
        ...

    def facts_about(self, text: str) -> list[tuple[str, str, str]]:
        """The current relations of the concepts that the text names."""
        ...
