"""Relations as they are shown and exported."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from relkg.domain.decisions import Outcome
from relkg.domain.records import Assertion, record_fields
from relkg.domain.schema import Schema
from relkg.domain.states import Flag, Maturity, Queue, Stance
from relkg.domain.triples import Triple

_CITED = re.compile(r"((?:[A-Z§]\w* )?\d[\w.()]*): (.+)")
"""Another provision that lifts a duty, after its locator."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Evidence(Assertion):
    """An assertion, with its place in its document."""

    id: str
    document: str
    document_id: str
    """It stays the same when the document is renamed."""
    stance: Stance
    locator: str | None
    """The place as a person cites it: "Article 33(1)", "5.2", or else the heading."""
    page: int | None
    heading: str | None
    verified: bool
    """Whether the quote was found in the document's text. An import with no text has none to find it in."""
    document_date: str | None
    document_sha256: str | None
    """Of the file that the text was read from."""
    engine: str
    model: str
    prompt_version: str

    @property
    def citation(self) -> str:
        place = self.locator or self.heading
        return ", ".join(filter(None, (self.document, place, f"p. {self.page}" if self.page else None)))


@dataclass(frozen=True, slots=True)
class GivenVerdict:
    """A verdict that stands on a relation, or on its opposite."""

    number: int
    """Its number in the history."""
    reviewer: str
    outcome: Outcome
    made_at: str
    note: str
    scope: str | None
    on_opposite: bool


@dataclass(kw_only=True)
class Standing:
    """What the rules conclude about a relation."""

    id: str
    relation_type: str
    maturity: Maturity
    answer: str
    queue: Queue | None
    flags: list[Flag]
    reasons: list[str]
    scope: str | None
    exceptions: list[str]
    since: str | None
    until: str | None
    deadline: str | None
    recipient: str | None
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
    note: str | None
    """The reviewer's note on that decision."""
    decision: int | None
    """The number, in the history, of the decision that stands."""
    stated_at: str | None
    """When a reviewer first stated it, if one did."""
    last_seen: str


@dataclass(kw_only=True)
class KeyedRelation(Standing):
    """A relation by name key."""

    subject_key: str
    object_key: str
    source_ids: list[list[str]]
    """Ids of the supporting documents. Those in one list are copies of one source."""

    @property
    def triple(self) -> Triple:
        """Its keys, in the order shown."""
        return Triple(self.subject_key, self.relation_type, self.object_key)


@dataclass(kw_only=True)
class Relation(KeyedRelation):
    """A relation with the names of its concepts and, where it was read in detail, its quotes and verdicts."""

    subject: str
    object: str
    subject_id: str
    object_id: str
    subject_type: str
    object_type: str
    sources: list[list[str]] = field(default_factory=list)
    """The same documents as `source_ids`, by name."""
    evidence: list[Evidence] = field(default_factory=list)
    """Its live assertions: affirmations, denials and exceptions."""
    opposing: list[Evidence] = field(default_factory=list)
    """What is said for the opposite relations, and what else says that it has ended."""
    superseded: list[Evidence] = field(default_factory=list)
    """The quotes that a reviewer accepted, where a new version has changed them since."""
    verdicts: list[GivenVerdict] = field(default_factory=list)

    @property
    def supporting(self) -> list[Evidence]:
        return self.taking(Stance.SUPPORTS)

    @property
    def against(self) -> list[Evidence]:
        return self.taking(Stance.DENIES, Stance.ENDS, Stance.OPPOSES)

    @property
    def excepting(self) -> list[Evidence]:
        return self.taking(Stance.EXCEPTS)

    def taking(self, *stances: Stance) -> list[Evidence]:
        """The quotes that take one of these stances."""
        return [item for item in (*self.evidence, *self.opposing) if item.stance in stances]

    @property
    def is_denial(self) -> bool:
        """Whether it is shown as "A does not…"."""
        return self.maturity is Maturity.NEGATED or (self.maturity is Maturity.CANDIDATE and self.negated_ratio == 1)

    @property
    def context_hint(self) -> str | None:
        return self.scope

    def sentence(self, schema: Schema) -> str:
        """The relation as one true sentence, with all that qualifies it, and no full stop."""
        reading = schema.reading(self.relation_type, negated=self.is_denial)
        return f"{self.subject} {reading} {self.object}{self.qualification}"

    @property
    def qualification(self) -> str:
        """The words that follow the object: " (on Windows), except in test mode, since v1.21"."""
        dates = [
            _led_by("since", self.since, ("since", "from", "as of", "starting", "after")),
            _led_by("until", self.until, ("until", "till", "before", "up to")),
        ]
        return qualification(self.scope, self.exceptions) + "".join(
            f", {words}" for words in (self.deadline, *dates) if words
        )

    def to_dict(self) -> dict[str, Any]:
        quotes = {name: [item.to_dict() for item in getattr(self, name)] for name in QUOTE_LISTS}
        verdicts = [{name: getattr(each, name) for name in each.__slots__} for each in self.verdicts]
        return {name: getattr(self, name) for name in RECORD} | {"verdicts": verdicts} | quotes


_INTERNAL = ("subject_key", "object_key", "source_ids")
_FIRST = {"id": str, "subject": str, "relation_type": str, "object": str}
RECORD: dict[str, Any] = _FIRST | {
    name: hint for name, hint in record_fields(Relation).items() if name not in _INTERNAL
}
"""The fields of the public relation record, and their types."""
RECORD["context_hint"] = RECORD["scope"]
QUOTE_LISTS = ("evidence", "opposing", "superseded")


def qualification(scope: str | None, exceptions: Sequence[str]) -> str:
    """A scope and exceptions, as they follow the object in a sentence."""
    carved = "; ".join(filter(None, (_exception_in_words(words) for words in exceptions)))
    return (f" ({scope})" if scope else "") + (f", {carved}" if carved else "")


def _exception_in_words(words: str) -> str | None:
    """The words "used solely for research" read "except those used solely for research"."""
    if cited := _CITED.fullmatch(words):
        return f"except under {cited[1]} (“{cited[2].rstrip('.')}”)"
    first = next((word for word in words.casefold().split() if not word.endswith("ly")), "")
    narrows_a_noun = first in ("that", "which", "who", "whose", "of") or (
        first.endswith(("ed", "ing")) and words[0].islower()
    )
    leads = ("except", "unless", "excluding", "save", "other than", "with the exception", "apart from", "provided")
    return _led_by("except those" if narrows_a_noun and first != "during" else "except", words, leads)


def _led_by(lead: str, words: str | None, own_leads: tuple[str, ...]) -> str | None:
    return words if not words or words.casefold().startswith(own_leads) else f"{lead} {words}"
