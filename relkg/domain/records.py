"""What engines and imports say about a text."""

from __future__ import annotations

from dataclasses import dataclass, field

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
    context_hint: str | None = None
    is_negated: bool = False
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
    missed: list[str] = field(default_factory=list)
    added: Extraction = field(default_factory=Extraction)
    """What a second look for the missed items found."""


@dataclass(frozen=True, slots=True)
class Provenance:
    engine: str
    model: str = ""
    prompt_version: str = ""
