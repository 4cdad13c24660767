"""What engines and imports say about a text."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from functools import cache
from operator import attrgetter
from typing import Any, cast, get_type_hints

DEFAULT_CONCEPT_TYPE = "Concept"
FLAGS = ("is_negated", "is_hedged", "is_conditional", "cross_sentence")


@dataclass(frozen=True, slots=True)
class Concept:
    name: str
    type: str = DEFAULT_CONCEPT_TYPE


@dataclass(frozen=True, slots=True)
class Term:
    """An entry of the glossary."""

    name: str
    type: str = DEFAULT_CONCEPT_TYPE
    aliases: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Qualifiers:
    """The words of the text without which the bare triple would say too much."""

    context_hint: str | None = None
    """The scope: a condition, or words that narrow either end, such as "on Windows"."""
    exception: str | None = None
    """An "unless" or an "except"."""
    since: str | None = None
    """When, or in which version, it began."""
    until: str | None = None
    """When, or in which version, it ended."""
    deadline: str | None = None
    """For a duty, by when."""
    recipient: str | None = None
    """For a duty, to whom."""

    def given(self) -> dict[str, str]:
        """Those that have a value, by name."""
        return {name: value for name in QUALIFIERS if (value := getattr(self, name))}


QUALIFIERS = tuple(each.name for each in fields(Qualifiers))
UNQUALIFIED = Qualifiers()


@dataclass(frozen=True, slots=True)
class Assertion:
    """One passage saying one thing once. Direction is logical: "B is required by A" is A REQUIRES B."""

    subject: str
    relation_type: str
    object: str
    type_confidence: float
    """How sure the type is, given that the two are related at all."""
    evidence: str
    predicate_raw: str
    alt_type: str | None = None
    alt_type_confidence: float | None = None
    relation_subtype_raw: str | None = None
    qualifiers: Qualifiers = UNQUALIFIED
    is_negated: bool = False
    is_ending: bool = False
    """It is a denial which says that the relation once held: "no longer", "was removed"."""
    is_hedged: bool = False
    is_conditional: bool = False
    cross_sentence: bool = False
    likelihood: float | None = None
    """The chance that the whole assertion is right. It orders the queues, and no rule uses it."""
    start: int | None = None
    """Where the evidence begins. The gate checks an engine's value, and finds the place if it is wrong."""
    end: int | None = None
    subject_type: str = DEFAULT_CONCEPT_TYPE
    """The gate fills in both concept types from the catalogue."""
    object_type: str = DEFAULT_CONCEPT_TYPE
    suggested_type: str | None = None
    """For ASSOCIATED_WITH, the type to offer a reviewer first."""

    def to_dict(self) -> dict[str, Any]:
        """The public record, in which each qualifier is a field of its own."""
        return {name: getattr(self, name) for name in record_fields(cast(Any, type(self)))}


# Users read the record's fields as attributes too.
for _name in QUALIFIERS:
    setattr(Assertion, _name, property(attrgetter(f"qualifiers.{_name}")))


@cache
def record_fields(kind: Any) -> dict[str, Any]:
    """The names and types of a dataclass's fields as users see them: with the qualifiers laid out one by one."""
    found: dict[str, Any] = {}
    for name, hint in get_type_hints(kind).items():
        found |= get_type_hints(Qualifiers) if hint is Qualifiers else {name: hint}
    return found


@dataclass(slots=True)
class Extraction:
    """What an engine found in one passage."""

    concepts: list[Concept] = field(default_factory=list)
    """The catalogue: every subject and object must be here."""
    assertions: list[Assertion] = field(default_factory=list)
    malformed: list[tuple[Assertion, str]] = field(default_factory=list)
    """What could be saved of broken items, each with the reason to set it aside."""


@dataclass(frozen=True, slots=True)
class Finding:
    """A mistake that reflexion sees."""

    code: str
    """A key of `proposals.KIND_OF_FINDING`."""
    about: Concept | Assertion | None
    reason: str
    new_type: str = ""


@dataclass(slots=True)
class Reflection:
    findings: list[Finding] = field(default_factory=list)
    added: Extraction = field(default_factory=Extraction)
    """What the first reading missed."""


@dataclass(frozen=True, slots=True)
class Provenance:
    engine: str
    model: str = ""
    prompt_version: str = ""
