"""Relations as they are shown and exported."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Evidence:
    """An assertion, with its place in its document."""

    id: str
    document: str
    subject: str
    relation_type: str
    object: str
    type_confidence: float
    evidence: str
    predicate_raw: str
    alt_type: str | None
    alt_type_confidence: float | None
    suggested_type: str | None
    relation_subtype_raw: str | None
    context_hint: str | None
    is_negated: bool
    is_hedged: bool
    is_conditional: bool
    cross_sentence: bool
    likelihood: float | None
    page: int | None
    heading: str | None
    start: int | None
    end: int | None
    verified: bool
    """Whether the quote was found in the document's text. An import with no text has none to find it in."""
    document_date: str | None
    engine: str
    model: str
    prompt_version: str

    @property
    def citation(self) -> str:
        return ", ".join(filter(None, (self.document, self.heading, f"p. {self.page}" if self.page else None)))


@dataclass(frozen=True)
class Relation:
    id: str
    subject: str
    relation_type: str
    object: str
    maturity: str
    answer: str
    flags: list[str]
    reasons: list[str]
    confidence_p50: float
    negated_ratio: float
    hedged_ratio: float
    conditional_ratio: float
    opposed_ratio: float
    distinct_docs: int
    distinct_chunks: int
    independent_sources: int
    decided_by: str | None
    decided_at: str | None
    decision: int | None
    """The number, in the history, of the decision that stands."""
    stated_at: str | None
    """When a reviewer first stated it, if one did."""
    last_seen: str
    scope: str | None
    queue: str | None
    subject_id: str
    object_id: str
    subject_type: str
    object_type: str
    sources: list[list[str]] = field(default_factory=list)
    """The supporting documents. Those in one list are copies of one source."""
    evidence: list[Evidence] = field(default_factory=list)
    opposing: list[Evidence] = field(default_factory=list)
    """What is said for the opposite relations."""

    def to_dict(self) -> dict[str, Any]:
        quotes = {name: [dict(vars(item)) for item in getattr(self, name)] for name in ("evidence", "opposing")}
        hint = self.scope or next((item.context_hint for item in self.evidence if item.context_hint), None)
        return vars(self) | {"context_hint": hint} | quotes
