"""Relations as an answer tells them."""

from __future__ import annotations

import re
from collections.abc import Sequence

from relkg.domain.answers import CONFIRMED, CONTESTED, UNCERTAIN
from relkg.domain.relation import Relation, qualification
from relkg.domain.schema import DUTY_TYPES, Schema
from relkg.domain.states import Flag, Maturity
from relkg.domain.text import plural
from relkg.domain.thresholds import Thresholds

LISTED = 4
_FLAGS = {
    Flag.ENDING_PROPOSED: "a source says that it has ended",
    Flag.QUOTE_CHANGED: "its quote has changed since it was accepted",
    Flag.UNVERIFIED: "its quotes are UNVERIFIED",
}


def fact(relation: Relation, schema: Schema) -> str:
    """The relation as the graph holds it: affirmed, denied, ended or rejected, with its scope, exceptions and dates."""
    if relation.maturity is Maturity.REJECTED:
        return f"“{relation.sentence(schema)}” was rejected"
    if relation.maturity is not Maturity.ENDED:
        return relation.sentence(schema)
    reading = schema.reading(relation.relation_type)
    reading = f"is no longer {reading[3:]}" if reading.startswith("is ") else f"no longer {reading}"
    since = ", since " + re.sub(r"(?i)^(?:until|till|before|up to) ", "", relation.until) if relation.until else ""
    return f"{relation.subject} {reading} {relation.object}{qualification(relation.scope, relation.exceptions)}{since}"


def caveats(relation: Relation, limits: Thresholds) -> list[str]:
    """What a reader must know of its sources."""
    notes = []
    if relation.answer == CONFIRMED:
        notes += ["often hedged"] if relation.hedged_ratio > limits.noted_hedged_ratio else []
        notes += ["a source dissents"] if relation.negated_ratio or relation.opposed_ratio else []
    return notes + [words for flag, words in _FLAGS.items() if flag in relation.flags]


def noted_fact(relation: Relation, schema: Schema, limits: Thresholds, grounds: Sequence[str] = ()) -> str:
    notes = [*grounds, *caveats(relation, limits)]
    return fact(relation, schema) + (f" ({'; '.join(notes)})" if notes else "")


def told(found: Sequence[Relation], schema: Schema, limits: Thresholds, more: int = 0, most: int = LISTED) -> str:
    """One sentence on relations that share an answer. `more` counts those that have another."""
    most = min(most, 2) if found and found[0].relation_type in DUTY_TYPES else most  # They are long.
    facts = [noted_fact(each, schema, limits, _grounds(each, brief=len(found) > 1)) for each in found[:most]]
    if rest := len(found) - len(facts) + more:
        facts.append(f"and {rest:,} more{', each with its own answer' if more else ''}")
    return f"{'; '.join(facts)}."


def _grounds(relation: Relation, *, brief: bool) -> list[str]:
    if relation.relation_type in DUTY_TYPES and relation.evidence:
        return [relation.evidence[0].citation, *(() if relation.decided_by else ("not reviewed",))]
    if relation.answer == CONTESTED:
        return ["the sources disagree"]
    if relation.answer == UNCERTAIN:
        return ["not validated" if brief else f"not validated: {relation.reasons[0]}"]
    sources = plural(relation.independent_sources, "independent source")
    return [] if brief else [f"according to {relation.decided_by or sources}"]
