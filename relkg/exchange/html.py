"""A graph in one HTML file that opens with no network. Clicking an edge shows what it rests on."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any, BinaryIO

from relkg.domain.batching import batches
from relkg.domain.relation import Evidence, Relation
from relkg.domain.schema import Schema
from relkg.domain.states import Stance
from relkg.exchange import network
from relkg.exchange.cells import cell


def write(relations: Iterable[Relation], out: BinaryIO, schema: Schema) -> None:
    out.write(network.page(standalone=True).encode())
    for batch in batches((_record(relation, schema) for relation in relations), 500):
        # Without a "<", no name can close the script.
        data = json.dumps(batch, separators=(",", ":")).replace("<", "\\u003c")
        out.write(f'\n<script type="application/json">{data}</script>'.encode())


def _record(relation: Relation, schema: Schema) -> dict[str, Any]:
    facts = {
        "Scope": relation.scope,
        "Exceptions": cell(relation.exceptions),
        "Since": relation.since,
        "Until": relation.until,
        "Deadline": relation.deadline,
        "Recipient": relation.recipient,
        "Flags": cell(relation.flags),
        "Reviewer": relation.decided_by,
        "Decided": relation.decided_at,
        "Note": relation.note,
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
    sides = {
        "For": relation.supporting,
        "Exceptions": relation.excepting,
        "Against": relation.against,
        "Earlier": relation.taking(Stance.PREDATES),
    }
    return network.edge(relation, schema) | {
        "ends": [
            network.node(relation.subject_id, relation.subject, relation.subject_type),
            network.node(relation.object_id, relation.object, relation.object_type),
        ],
        "qualification": relation.qualification,
        "facts": {name: str(value) for name, value in facts.items() if value is not None},
        "quotes": {side: list(map(_quote, quotes)) for side, quotes in sides.items()},
    }


def _quote(item: Evidence) -> tuple[str, str, str]:
    """Its words, its citation, and its file's checksum."""
    cited = (item.citation, item.document_date, None if item.verified else "unverified")
    return (
        item.evidence,
        ", ".join(filter(None, cited)),
        f"SHA-256 {item.document_sha256}" if item.document_sha256 else "",
    )
