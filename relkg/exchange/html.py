"""A graph in one HTML file that opens with no network. Clicking an edge shows what it rests on."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any, BinaryIO

from relkg.domain.batching import batches
from relkg.domain.relation import Evidence, Relation
from relkg.domain.schema import Schema
from relkg.exchange import network


def write(relations: Iterable[Relation], out: BinaryIO, schema: Schema) -> None:
    out.write(network.page(standalone=True).encode())
    for batch in batches((_record(relation, schema) for relation in relations), 500):
        # Without a "<", no name can close the script.
        data = json.dumps(batch, separators=(",", ":")).replace("<", "\\u003c")
        out.write(f'\n<script type="application/json">{data}</script>'.encode())


def _record(relation: Relation, schema: Schema) -> dict[str, Any]:
    facts = {
        "Scope": relation.scope,
        "Reviewer": relation.decided_by,
        "Decided": relation.decided_at,
        "Independent sources": relation.independent_sources,
        "Documents": relation.distinct_docs,
        "Passages": relation.distinct_chunks,
        "Median confidence": f"{relation.confidence_p50:.2f}",
        "Denied": f"{relation.negated_ratio:.0%}",
        "Opposed": f"{relation.opposed_ratio:.0%}",
        "Hedged": f"{relation.hedged_ratio:.0%}",
        "Conditional": f"{relation.conditional_ratio:.0%}",
        "Id": relation.id,
    }
    denials = [item for item in relation.evidence if item.is_negated]
    return network.edge(relation, schema) | {
        "ends": [
            network.node(relation.subject_id, relation.subject, relation.subject_type),
            network.node(relation.object_id, relation.object, relation.object_type),
        ],
        "facts": {name: str(value) for name, value in facts.items() if value is not None},
        "quotes": {
            "For": [_quote(item) for item in relation.evidence if not item.is_negated],
            "Against": [_quote(item) for item in (*denials, *relation.opposing)],
        },
    }


def _quote(item: Evidence) -> tuple[str, str]:
    return item.evidence, ", ".join(filter(None, (item.citation, item.document_date)))
