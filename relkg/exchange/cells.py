"""A relation as one row of a table."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any, get_args

from relkg.domain.records import record_fields
from relkg.domain.relation import Evidence, Relation, Standing
from relkg.domain.states import Stance
from relkg.domain.text import gist

_STANCES = {Stance.SUPPORTS: "", Stance.EXCEPTS: "Exception: ", Stance.PREDATES: "Earlier: "}
_ELSEWHERE = ("id", "relation_type", "answer", "queue", "reasons", "decision", "stated_at")
_FIRST_COLUMNS = (
    "id", "subject", "relation_type", "object", "scope", "maturity", "confidence_p50", "distinct_docs",
    "distinct_chunks", "independent_sources", "negated_ratio", "hedged_ratio", "conditional_ratio", "opposed_ratio",
    "decided_by", "decided_at", "last_seen", "subject_id", "object_id", "subject_type", "object_type", "documents",
    "evidence",
)  # fmt: skip
"""Programs may read these by position, so any further field comes after them."""


def columns_of(kind: type, without: Collection[str] = ()) -> dict[str, type]:
    """A record's fields, each with the type of its cells: a number, a truth value, or else text."""
    hints = ((name, (hint, *get_args(hint))) for name, hint in record_fields(kind).items() if name not in without)
    return {name: next((each for each in (bool, int, float) if each in types), str) for name, types in hints}


FACTS = columns_of(Standing, without=_ELSEWHERE)
"""What every format says of a relation, beside its ends and its quotes."""
QUOTE_FACTS = columns_of(Evidence, without=("id", "stance", "evidence", "subject", "relation_type", "object"))
COLUMNS = tuple(dict.fromkeys((*_FIRST_COLUMNS, *FACTS, "sha256")))


def cell(value: Any) -> Any:
    """A list of texts becomes one text, or nothing if it is empty."""
    return ("; ".join(value) or None) if isinstance(value, list) else str(value) if isinstance(value, str) else value


def cited(relation: Relation) -> list[Evidence]:
    return [*relation.evidence, *relation.opposing]


def quotes(relation: Relation) -> list[str]:
    return [f"{_STANCES.get(e.stance, 'Against: ')}“{gist(e.evidence)}” ({e.citation})" for e in cited(relation)]


def documents(relation: Relation) -> list[str]:
    return list(dict.fromkeys(item.document for item in relation.evidence))


def checksums(relation: Relation) -> list[str]:
    """The SHA-256 and the name of each quoted file, as `sha256sum` prints them."""
    return sorted({f"{item.document_sha256}  {item.document}" for item in cited(relation) if item.document_sha256})


def flat(relation: Relation) -> dict[str, Any]:
    """Its `evidence` has a line for each quote, with the citation, and its `sha256` a line for each file."""
    values = vars(relation) | {
        "documents": "; ".join(documents(relation)),
        "evidence": "\n".join(quotes(relation)),
        "sha256": "\n".join(checksums(relation)) or None,
    }
    return {name: cell(values[name]) for name in COLUMNS}
