"""From what reflexion found in a passage to proposals."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from relkg.domain.gate import Gated
from relkg.domain.names import name_key
from relkg.domain.records import Assertion, Concept, Finding
from relkg.domain.schema import Schema

CONCEPT_TESTS = {
    "lasting_value": "it has no lasting value beyond this document",
    "connectable": "it cannot connect to other concepts",
    "self_explanatory": "its name does not explain itself",
    "domain_knowledge": "it is a document artefact, not domain knowledge",
}
KIND_OF_FINDING = {
    **dict.fromkeys(CONCEPT_TESTS, "remove_concept"),
    "nonexistent_relationship": "remove_fact",
    "wrong_concept_type": "reclassify_concept",
    "wrong_relation_type": "correct_fact",
    "wrong_direction": "correct_fact",
}
"""In the order in which they are handled."""
REMOVALS = ("remove_concept", "remove_fact")
DOUBTS = (*REMOVALS, "correct_fact")
"""While one of these is open, the assertions that it questions validate nothing."""


@dataclass
class Draft:
    """A proposal that is not stored yet."""

    kind: str
    finding: str
    reason: str
    concerns: list[str]
    """The fingerprints of the assertions that it is about."""
    change: dict[str, str] = field(default_factory=dict)
    """Any of `concept` (a key), `type` and `reverse`."""

    @property
    def item(self) -> tuple[str, ...]:
        """The same for all drafts about one concept, or one fact."""
        return self.change.get("concept", ""), *self.concerns


class StoredProposal(NamedTuple):
    """A proposal, and one assertion that it questions. One about a concept is stored once for each."""

    id: str
    assertion_id: str
    kind: str
    finding: str
    reason: str
    change: dict[str, str]
    relation_id: str | None = None
    """Derived: the relation that it bears on while it is open."""


def drafts(
    findings: Iterable[Finding], kept: Sequence[Gated], schema: Schema, listed: set[str]
) -> tuple[list[Draft], list[str]]:
    """The proposals, and a line of log for each finding. `listed` has the keys of the glossary."""
    made: dict[tuple[str, ...], Draft] = {}
    log = []
    for finding in sorted(findings, key=lambda each: list(KIND_OF_FINDING).index(each.code)):
        draft = _draft(finding, kept, schema, listed)
        if not isinstance(draft, str):
            draft = _after(made, draft, finding, schema)
        if isinstance(draft, str):
            log.append(f"Ignored {finding.code} on {_name(finding.about)}: {draft}.")
            continue
        log.append(f"Proposed {draft.kind} on {_name(finding.about)} ({finding.code}): {finding.reason}")
        first = made.setdefault((draft.kind, *draft.item), draft)
        if draft.kind == "correct_fact" and not draft.change.keys() <= first.change.keys():
            first.change |= draft.change  # A wrong type and a wrong direction are one correction.
            first.reason += f" {draft.reason}"
    return list(made.values()), log


def _after(made: dict[tuple[str, ...], Draft], draft: Draft, finding: Finding, schema: Schema) -> Draft | str:
    """The draft, or why those made before it leave it pointless."""
    if any((kind, *draft.item) in made for kind in REMOVALS):
        return "its removal is proposed already"
    if "reverse" in draft.change and isinstance(finding.about, Assertion):
        retyped = made.get((draft.kind, *draft.item), draft).change
        if schema.is_symmetric(retyped.get("type", finding.about.relation_type)):
            return "the type reads the same both ways"
    return draft


def _draft(finding: Finding, kept: Sequence[Gated], schema: Schema, listed: set[str]) -> Draft | str:
    """The proposal, or why there is none."""
    about, kind = finding.about, KIND_OF_FINDING[finding.code]
    if isinstance(about, Concept):
        key = name_key(about.name)
        concerns = [g.fingerprint for g in kept if key in map(name_key, (g.assertion.subject, g.assertion.object))]
        change = {"concept": key}
        if key in listed:
            return "the glossary defines it"
    else:
        concerns, change = [g.fingerprint for g in kept if g.assertion == about], {}
    if about is None or not concerns:
        return "there is no such item"
    if finding.code in ("wrong_concept_type", "wrong_relation_type"):
        known, now = (
            (schema.concepts, about.type) if isinstance(about, Concept) else (schema.relations, about.relation_type)
        )
        new_type = next((name for name in known if name.casefold() == finding.new_type.strip().casefold()), now)
        if new_type == now:
            return "it names no other type of the schema"
        change["type"] = new_type
    if finding.code == "wrong_direction":
        change["reverse"] = "yes"
    return Draft(kind, finding.code, finding.reason, concerns, change)


def _name(about: Concept | Assertion | None) -> str:
    if isinstance(about, Assertion):
        return f"'{about.subject} {about.relation_type} {about.object}'"
    return f"'{about.name}'" if about else "an unknown id"
