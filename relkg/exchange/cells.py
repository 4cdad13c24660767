"""A relation as one row of a table."""

from __future__ import annotations

from typing import Any

from relkg.domain.relation import Relation
from relkg.domain.text import gist

COLUMNS = (
    "id", "subject", "relation_type", "object", "scope", "maturity", "confidence_p50", "distinct_docs",
    "distinct_chunks", "independent_sources", "negated_ratio", "hedged_ratio", "conditional_ratio",
    "opposed_ratio", "decided_by", "decided_at", "last_seen", "subject_id", "object_id", "subject_type",
    "object_type", "documents", "evidence",
)  # fmt: skip


def flat(relation: Relation) -> dict[str, Any]:
    """Its `evidence` has a line for each quote, with the citation."""
    quotes = [
        f"{'Against: ' if item.is_negated else ''}“{gist(item.evidence)}” ({item.citation})"
        for item in relation.evidence
    ]
    documents = "; ".join(dict.fromkeys(item.document for item in relation.evidence))
    values = vars(relation) | {"documents": documents, "evidence": "\n".join(quotes)}
    return {name: values[name] for name in COLUMNS}
