"""The shapes of the records that programs are given. They derive from the domain's types, so they cannot drift."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING, Any, NotRequired

from typing_extensions import TypedDict

from relkg.domain.answers import RELATION_LISTS, Answer
from relkg.domain.duties.register import Entry
from relkg.domain.records import record_fields
from relkg.domain.relation import QUOTE_LISTS, RECORD, Evidence
from relkg.domain.search.excerpts import Excerpt
from relkg.workspace.review.history import Line

BRIEF = (
    "id", "subject", "relation_type", "object", "maturity", "answer", "flags", "scope", "exceptions", "since", "until",
    "deadline", "recipient", "fact",
)  # fmt: skip
"""What even the simple view says of a relation."""
COSTLY = (*QUOTE_LISTS, "sources", "verdicts")
"""What a list of relations has only in the expert view."""


def shape(name: str, fields: dict[str, Any], required: Collection[str] | None = None) -> Any:
    hints = {key: hint if required is None or key in required else NotRequired[hint] for key, hint in fields.items()}
    return TypedDict(name, hints)  # type: ignore[operator]


if TYPE_CHECKING:
    RelationRecord = dict[str, Any]
    AnswerRecord = dict[str, Any]
    Page = dict[str, Any]
    Duties = dict[str, Any]
    Passages = dict[str, Any]
    Neighbours = dict[str, Any]
else:
    _QUOTES = dict.fromkeys(QUOTE_LISTS, list[shape("Quote", record_fields(Evidence))])
    RelationRecord = shape("Relation", RECORD | _QUOTES | {"fact": str, "decisions": list[Line]}, required=BRIEF)
    AnswerRecord = shape(
        "Answer", record_fields(Answer) | dict.fromkeys(RELATION_LISTS, list[RelationRecord]) | {"headline": str}
    )
    _PAGE = {"items": list[RelationRecord], "next": str | None}
    _NEIGHBOUR = {"id": str, "name": str, "type": str}
    _CONCEPT = shape("Concept", _NEIGHBOUR | {"aliases": list[str], "mentions": int, "relations": int})
    Page = shape("Page", _PAGE)
    Duties = shape("Duties", {"items": list[Entry], "next": str | None, "unreviewed": int})
    Passages = shape("Passages", {"items": list[Excerpt]})
    Neighbours = shape("Neighbours", {"concept": _CONCEPT, "neighbours": list[shape("Neighbour", _NEIGHBOUR)], **_PAGE})
