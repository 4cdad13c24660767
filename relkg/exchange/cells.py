"""A relation as one row of a table."""

from __future__ import annotations

from typing import Any

from relkg.domain.relation import Evidence, Relation
from relkg.domain.text import gist

FACTS: dict[str, type] = {
    "scope": str, "maturity": str, "confidence_p50": float, "distinct_docs": int, "distinct_chunks": int,
    "independent_sources": int, "negated_ratio": float, "hedged_ratio": float, "conditional_ratio": float,
    "opposed_ratio": float, "decided_by": str, "decided_at": str, "last_seen": str,
}  # fmt: skip
"""What every format says of a relation, beside its ends and its quotes."""
COLUMNS = (
    "id", "subject", "relation_type", "object", *FACTS, "subject_id", "object_id", "subject_type", "object_type",
    "documents", "evidence",
)  # fmt: skip


def stances(relation: Relation) -> list[tuple[str, Evidence]]:
    """Each quote, and whether it supports the relation, denies it, or opposes it by stating an opposite one."""
    own = [("denies" if item.is_negated else "supports", item) for item in relation.evidence]
    return own + [("opposes", item) for item in relation.opposing]


def quotes(relation: Relation) -> list[str]:
    return [
        f"{'' if stance == 'supports' else 'Against: '}“{gist(item.evidence)}” ({item.citation})"
        for stance, item in stances(relation)
    ]


def documents(relation: Relation) -> list[str]:
    return list(dict.fromkeys(item.document for item in relation.evidence))


def flat(relation: Relation) -> dict[str, Any]:
    """Its `evidence` has a line for each quote, with the citation."""
    values = vars(relation) | {"documents": "; ".join(documents(relation)), "evidence": "\n".join(quotes(relation))}
    return {name: values[name] for name in COLUMNS}
