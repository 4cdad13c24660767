"""What the triage component shows for a relation. Each queue has its own verdicts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

from relkg.domain.maturity import NEW_EVIDENCE
from relkg.domain.palette import MATURITY_LOOKS
from relkg.domain.relation import Evidence, Relation
from relkg.domain.schema import FALLBACK, Schema
from relkg.domain.text import plural
from relkg.ui.text import Parts, highlighted
from relkg.workspace.review.merges import Merge
from relkg.workspace.review.proposals import Proposal
from relkg.workspace.review.queues import Item

Card = dict[str, Any]

_QUOTES = 12
_FLAG_WORDS = {
    "is_negated": "denies it",
    "is_hedged": "hedged",
    "is_conditional": "conditional",
    "cross_sentence": "across sentences",
}


def claim(subject: str, kind: str, target: str, schema: Schema, *, negated: bool = False) -> Parts:
    reading = (schema.reading(kind, negated=negated), "denial" if negated else "")
    return [(subject, "subject"), (" ", ""), reading, (" ", ""), (target, "object")]


def verdict(key: str, label: str, action: str, **details: Any) -> dict[str, Any]:
    """A button with its key. It sends `action` with the details."""
    return {"key": key, "label": label, "event": {"action": action, **details}}


def quote(item: Evidence, copy_of: str | None = None) -> dict[str, Any]:
    tags = [word for flag, word in _FLAG_WORDS.items() if getattr(item, flag)]
    tags += [f"copy of {copy_of}"] if copy_of else []
    tags += [] if item.verified else ["quote unverified"]
    return {
        "id": item.id,
        "parts": highlighted(item),
        "citation": item.citation,
        "date": item.document_date,
        "tags": tags,
        "flags": {flag: getattr(item, flag) for flag in _FLAG_WORDS},
    }


def column(title: str, items: Sequence[Evidence], copies: dict[str, str] | None = None) -> dict[str, Any]:
    """One quote of each document comes before a second of any, and the newest document first."""
    seen: Counter[str] = Counter()
    turns = []
    for item in sorted(items, key=lambda e: (e.document_date or "", e.likelihood or 0), reverse=True):
        seen[item.document] += 1
        turns.append((seen[item.document], item))
    shown = [item for _, item in sorted(turns, key=lambda turn: turn[0])[:_QUOTES]]
    quotes = [quote(item, (copies or {}).get(item.document)) for item in shown]
    return {"title": f"{title} ({len(items):,})", "quotes": quotes, "more": len(items) - len(shown)}


def of_relation(relation: Relation, schema: Schema) -> Card:
    affirming = [item for item in relation.evidence if not item.is_negated]
    contrary = [item for item in relation.evidence if item.is_negated] + relation.opposing
    copies = {copy: source[0] for source in relation.sources for copy in source[1:]}
    sides = (("For", affirming), ("Against", contrary))
    word, colour = MATURITY_LOOKS[relation.maturity]
    denied = relation.maturity == "NEGATED"
    readings = _readings(relation, schema)
    card = {
        "id": relation.id,
        "saw": relation.decision or 0,
        "badge": {"word": f"{word}, new evidence" if NEW_EVIDENCE in relation.flags else word, "colour": colour},
        "claim": claim(relation.subject, relation.relation_type, relation.object, schema, negated=denied),
        "why": _sentence(relation.reasons),
        "columns": [column(title, items, copies) for title, items in sides if items],
        "readings": readings,
        "verdicts": _verdicts(relation, schema, denials=bool(contrary)),
        "triple": {"subject": relation.subject, "type": relation.relation_type, "object": relation.object},
        "concepts": {"subject": relation.subject_id, "object": relation.object_id},
        "statistics": statistics(relation),
    }
    if relation.queue == "conditional" or relation.scope:
        hints = Counter(item.context_hint for item in affirming if item.context_hint)
        card["scope"] = relation.scope or next((hint for hint, _ in hints.most_common(1)), "")
    return card


def _sentence(reasons: list[str]) -> str:
    text = "; ".join(reasons)
    return f"{text[:1].upper()}{text[1:]}."


def _readings(relation: Relation, schema: Schema) -> list[dict[str, Any]]:
    """The sentences to choose between, one key each."""
    if relation.queue == "ambiguous":
        alternatives = Counter(item.alt_type for item in relation.evidence if item.alt_type)
        kinds = [relation.relation_type, *(kind for kind, _ in alternatives.most_common(2))]
    elif relation.relation_type == FALLBACK:
        hints = Counter(kind for item in relation.evidence for kind in (item.suggested_type, item.alt_type) if kind)
        kinds = [*(kind for kind, _ in hints.most_common()), "USES", "REQUIRES", "PART_OF"]
    else:
        return []
    usable = [kind for kind in dict.fromkeys(kinds) if kind != FALLBACK and kind in schema.relations][:3]
    return [
        {
            **verdict(str(n), kind, "accept" if kind == relation.relation_type else "retype", relation_type=kind),
            "parts": claim(relation.subject, kind, relation.object, schema),
        }
        for n, kind in enumerate(usable, 1)
    ]


def _verdicts(relation: Relation, schema: Schema, *, denials: bool) -> list[dict[str, Any]]:
    reject = verdict("r", "Reject", "reject")
    if relation.relation_type == FALLBACK:
        return [reject]
    deny, end = verdict("d", "Confirm the denial", "deny"), verdict("e", "Mark it ended", "end")
    reverse = [] if schema.is_symmetric(relation.relation_type) else [verdict("v", "Reverse", "reverse")]
    if relation.maturity == "NEGATED":
        # The card shows the denial, so that is what accepting it means.
        return [{**deny, "key": "a", "also": "d"}, reject, end, verdict("y", "It does hold", "accept")]
    if relation.queue == "conflicting":
        return [
            verdict("a", "Keep it" if relation.maturity in ("CONFLICTING", "VALIDATED") else "Accept", "accept"),
            deny,
            end,
            reject,
            *reverse,
        ]
    accept = verdict("a", "Accept with this scope" if relation.queue == "conditional" else "Accept", "accept")
    return [accept, reject, *reverse, *([deny, end] if denials or relation.maturity == "VALIDATED" else [])]


def statistics(relation: Relation) -> list[tuple[str, str]]:
    return [
        ("Independent sources", str(relation.independent_sources)),
        ("Documents", str(relation.distinct_docs)),
        ("Passages", str(relation.distinct_chunks)),
        ("Median confidence", f"{relation.confidence_p50:.2f}"),
        ("Denied", f"{relation.negated_ratio:.0%}"),
        ("Opposed", f"{relation.opposed_ratio:.0%}"),
        ("Hedged", f"{relation.hedged_ratio:.0%}"),
        ("Conditional", f"{relation.conditional_ratio:.0%}"),
        ("Concept types", f"{relation.subject_type}, {relation.object_type}"),
        ("Id", relation.id),
    ]


_PROPOSALS = {
    "remove_concept": "Remove this concept",
    "remove_fact": "Strike this assertion",
    "reclassify_concept": "Change the concept's type",
    "correct_fact": "Correct this assertion",
    "end_relation": "Mark it ended",
}


def of_proposal(proposal: Proposal) -> Card:
    sides = {"Quotes": proposal.evidence}
    if proposal.kind == "end_relation":
        sides = {"It held": proposal.evidence[1:], "It has ended": proposal.evidence[:1]}
    return {
        "id": proposal.id,
        "saw": 0,
        "badge": {"word": f"Proposal: {_PROPOSALS[proposal.kind].lower()}", "colour": "var(--st-primary-color)"},
        "claim": [(proposal.before, "before"), *([(" → ", ""), (proposal.after, "after")] if proposal.after else [])],
        "why": proposal.reason,
        "effect": proposal.effect,
        "columns": [column(title, quotes) for title, quotes in sides.items() if quotes],
        "verdicts": [
            verdict("a", _PROPOSALS[proposal.kind], "accept"),
            {**verdict("d", "Dismiss the proposal", "dismiss"), "also": "r"},
        ],
    }


def of_merge(merge: Merge) -> Card:
    ends = (merge.concept, merge.into)
    columns = [
        column("", quotes) | {"title": f"{end.name}: {end.type}, {plural(end.relations, 'relation')}"}
        for end, quotes in zip(ends, merge.quotes, strict=True)
    ]
    gained = "; ".join(merge.would_validate)
    return {
        "id": merge.id,
        "saw": 0,
        "badge": {"word": "Likely duplicate", "colour": "var(--st-primary-color)"},
        "claim": [("Is ", ""), (ends[0].name, "subject"), (" the same as ", ""), (ends[1].name, "object"), ("?", "")],
        "why": merge.reason,
        "effect": f"Merging would validate: {gained}." if gained else "Merging would validate no edge yet.",
        "columns": columns,
        "verdicts": [
            verdict("a", f"Merge as {ends[1].name}", "accept", wait=True),
            verdict("v", f"Merge as {ends[0].name}", "reverse", wait=True),
            {**verdict("d", "Keep them apart", "dismiss"), "also": "r"},
        ],
    }


def of_item(item: Item, schema: Schema) -> Card:
    if isinstance(item, Relation):
        return of_relation(item, schema)
    return of_proposal(item) if isinstance(item, Proposal) else of_merge(item)


def for_audit(relation: Relation, audit: int, schema: Schema) -> Card:
    """It hides how the edge was validated, which would sway the judge."""
    scope = [(f" ({relation.scope})", "")] if relation.scope else []
    return {
        "id": relation.id,
        "badge": {"word": "Audit", "colour": "var(--st-primary-color)"},
        "claim": claim(relation.subject, relation.relation_type, relation.object, schema) + scope,
        "why": "Is this edge right?",
        "columns": of_relation(relation, schema)["columns"],
        "verdicts": [
            verdict("a", "Right", "judge", audit=audit, right=True),
            verdict("r", "Wrong", "judge", audit=audit, right=False),
        ],
    }
