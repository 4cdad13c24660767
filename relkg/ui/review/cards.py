"""What the triage component shows for a relation. Each queue has its own verdicts."""

from __future__ import annotations

from collections import Counter
from dataclasses import asdict
from typing import Any

from relkg.domain.relation import Evidence, Relation
from relkg.domain.rulings import VERBS
from relkg.domain.schema import FALLBACK, Schema
from relkg.domain.states import Flag, Maturity, Queue, Stance
from relkg.domain.text import plural
from relkg.domain.verdicts import AGREE, OPPOSITE, Shown, agreeing, offered
from relkg.exchange.palette import MATURITY_LOOKS
from relkg.ui.review import quotes
from relkg.ui.text import Parts
from relkg.workspace.documents import inspection
from relkg.workspace.review.merges import Merge
from relkg.workspace.review.proposals import Proposal
from relkg.workspace.review.queues import Item
from relkg.workspace.session import Store

Card = dict[str, Any]

_QUOTES_IN_CONTEXT = 3
_BUTTONS = {
    "reject": ("r", "Reject"),
    "deny": ("d", "Confirm the denial"),
    "end": ("e", "Mark it ended"),
    "reverse": ("v", "Reverse"),
    OPPOSITE: ("w", "The opposite holds"),
}
_BADGES = {Flag.NEW_EVIDENCE: "new evidence", Flag.QUOTE_CHANGED: "quote changed", Flag.UNVERIFIED: "quotes unverified"}


def sentence_of(relation: Relation, schema: Schema, kind: str | None = None) -> Parts:
    """The relation as one true sentence; or as it would read with another type."""
    reading = schema.reading(kind or relation.relation_type, negated=relation.is_denial)
    wording = [(" ", ""), (reading, "denial" if relation.is_denial else ""), (" ", "")]
    parts = [
        (relation.subject, "subject"),
        *wording,
        (relation.object, "object"),
        (relation.qualification, "qualifier"),
    ]
    return [part for part in parts if part[0]]


def verdict(key: str, label: str, action: str, **details: Any) -> dict[str, Any]:
    """A button with its key. It sends `action` with the details."""
    return {"key": key, "label": label, "event": {"action": action, **details}}


def of_relation(relation: Relation, schema: Schema) -> Card:
    word, colour = MATURITY_LOOKS[relation.maturity]
    return {
        "id": relation.id,
        "shown": asdict(Shown.of(relation)),
        "badge": {"word": ", ".join([word, *(_BADGES[f] for f in relation.flags if f in _BADGES)]), "colour": colour},
        "sentence": sentence_of(relation, schema),
        "why": _sentence(relation.reasons),
        "effect": _effect(relation),
        "columns": quotes.of_relation(relation),
        "readings": _readings(relation, schema),
        "verdicts": [_button(relation, action) for action in offered(relation, schema)],
        "triple": {"subject": relation.subject, "type": relation.relation_type, "object": relation.object},
        "concepts": {"subject": relation.subject_id, "object": relation.object_id},
        "statistics": statistics(relation),
        "scope": relation.scope or "",
        "exceptions": "; ".join(relation.exceptions),
        "qualified": bool(relation.queue is Queue.CONDITIONAL or relation.scope or relation.exceptions),
    }


def _effect(relation: Relation) -> str:
    if not relation.taking(Stance.OPPOSES):
        return ""
    theirs = (f" {each.reviewer} {VERBS[each.outcome]} the opposite." for each in relation.verdicts if each.on_opposite)
    return f"Keeping this relation rejects its opposite, quoted under Against.{''.join(theirs)}"


def _sentence(reasons: list[str]) -> str:
    text = "; ".join(reasons)
    return f"{text[:1].upper()}{text[1:]}."


def _readings(relation: Relation, schema: Schema) -> list[dict[str, Any]]:
    """The sentences to choose between, one key each."""
    if relation.queue is Queue.AMBIGUOUS:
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
            **verdict(str(n), kind, AGREE if kind == relation.relation_type else "retype", relation_type=kind),
            "parts": sentence_of(relation, schema, kind),
        }
        for n, kind in enumerate(usable, 1)
    ]


def _button(relation: Relation, action: str) -> dict[str, Any]:
    """The key A always agrees with what the card shows."""
    agrees = action == agreeing(relation)
    if action == "accept" and not agrees:
        return verdict("y", "It still holds" if relation.superseded else "It does hold", action)
    if action == "accept":
        kept = relation.maturity in (Maturity.CONFLICTING, Maturity.VALIDATED)
        qualified = relation.queue is Queue.CONDITIONAL
        return verdict("a", "Keep it" if kept else "Accept with this scope" if qualified else "Accept", AGREE)
    key, label = _BUTTONS[action]
    return verdict("a" if agrees else key, label, action) | {"also": key if agrees else ""}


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
    "remove_concept": "Ban this concept",
    "remove_fact": "Strike this assertion",
    "reclassify_concept": "Change the concept's type",
    "correct_fact": "Correct this assertion",
    "end_relation": "Mark it ended",
}


def of_proposal(proposal: Proposal) -> Card:
    columns = [quotes.column("Quotes", proposal.evidence)]
    if proposal.kind == "end_relation":
        held, ended = (
            [e for e in proposal.evidence if e.stance is stance] for stance in (Stance.SUPPORTS, Stance.ENDS)
        )
        columns = [quotes.time_line(held, ended)]
    return {
        "id": proposal.id,
        "shown": asdict(proposal.shown),
        "badge": {"word": f"Proposal: {_PROPOSALS[proposal.kind].lower()}", "colour": "var(--st-primary-color)"},
        "sentence": [
            (proposal.before, "before"),
            *([(" → ", ""), (proposal.after, "after")] if proposal.after else []),
        ],
        "why": proposal.reason,
        "effect": proposal.effect,
        "columns": columns,
        "verdicts": [
            verdict("a", _PROPOSALS[proposal.kind], "accept"),
            {**verdict("d", "Dismiss the proposal", "dismiss"), "also": "r"},
        ],
    }


def of_merge(merge: Merge) -> Card:
    ends = (merge.concept, merge.into)
    columns = [
        quotes.column("", mentions) | {"title": f"{end.name}: {end.type}, {plural(end.relations, 'relation')}"}
        for end, mentions in zip(ends, merge.quotes, strict=True)
    ]
    gained = "; ".join(merge.would_validate)
    effect = f"Merging would validate: {gained}." if gained else "Merging would validate no edge yet."
    effect += "".join(f" {clash}: merging sends that relation to Conflicting." for clash in merge.clashes)
    return {
        "id": merge.id,
        "badge": {"word": "Likely duplicate", "colour": "var(--st-primary-color)"},
        "sentence": [
            ("Is ", ""),
            (ends[0].name, "subject"),
            (" the same as ", ""),
            (ends[1].name, "object"),
            ("?", ""),
        ],
        "why": merge.reason,
        "effect": effect,
        "columns": columns,
        "verdicts": [
            verdict("a", f"Merge as {ends[1].name}", "accept", wait=True),
            verdict("v", f"Merge as {ends[0].name}", "reverse", wait=True),
            {**verdict("d", "Keep them apart", "dismiss"), "also": "r"},
        ],
    }


def of_item(store: Store, item: Item, schema: Schema) -> Card:
    """The item's card, with the sentences around its first quotes."""
    cited: list[Evidence]
    if isinstance(item, Relation):
        card, cited = of_relation(item, schema), [*item.evidence, *item.opposing]
    elif isinstance(item, Proposal):
        card, cited = of_proposal(item), item.evidence
    else:
        card, cited = of_merge(item), [*item.quotes[0], *item.quotes[1]]
    first = {quote["id"]: quote for column in card["columns"] for quote in column["quotes"][:_QUOTES_IN_CONTEXT]}
    for id, around in inspection.neighbouring(store, (each for each in cited if each.id in first)).items():
        first[id]["around"] = around
    return card


def for_audit(relation: Relation, audit: int, schema: Schema) -> Card:
    """It hides how the edge was validated, which would sway the judge."""
    return {
        "id": relation.id,
        "badge": {"word": "Audit", "colour": "var(--st-primary-color)"},
        "sentence": sentence_of(relation, schema),
        "why": "Is this edge right?",
        "columns": quotes.of_relation(relation),
        "verdicts": [
            verdict("a", "Right", "judge", audit=audit, right=True),
            verdict("r", "Wrong", "judge", audit=audit, right=False),
        ],
    }
