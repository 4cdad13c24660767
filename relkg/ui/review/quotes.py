"""The columns of quotes on a card."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

from relkg.domain.relation import Evidence, Relation
from relkg.domain.states import Stance
from relkg.ui.text import highlighted

Column = dict[str, Any]

_QUOTES = 12
_FLAG_WORDS = {
    "is_negated": "denies it",
    "is_hedged": "hedged",
    "is_conditional": "conditional",
    "cross_sentence": "across sentences",
}
_STANCE_WORDS = {Stance.EXCEPTS: "exception", Stance.ENDS: "ended", Stance.PREDATES: "contests nothing"}
_QUALIFIER_WORDS = {
    "context_hint": "scope: ",
    "exception": "",
    "since": "since ",
    "until": "until ",
    "recipient": "to ",
}


def quote(item: Evidence, copy_of: str | None = None) -> dict[str, Any]:
    tags = [word for flag, word in _FLAG_WORDS.items() if getattr(item, flag)]
    if item.stance in _STANCE_WORDS:
        tags = [_STANCE_WORDS[item.stance], *(tag for tag in tags if tag != _FLAG_WORDS["is_negated"])]
    tags += [f"{_QUALIFIER_WORDS.get(name, '')}{words}" for name, words in item.qualifiers.given().items()]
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


def column(title: str, items: Sequence[Evidence], copies: dict[str, str] | None = None) -> Column:
    """One quote of each document comes before a second of any, and the newest document first."""
    seen: Counter[str] = Counter()
    turns = []
    for item in sorted(items, key=lambda e: (e.document_date or "", e.likelihood or 0), reverse=True):
        seen[item.document] += 1
        turns.append((seen[item.document], item))
    shown = [item for _, item in sorted(turns, key=lambda turn: turn[0])[:_QUOTES]]
    quotes = [quote(item, (copies or {}).get(item.document)) for item in shown]
    return {"title": f"{title} ({len(items):,})", "quotes": quotes, "more": len(items) - len(shown)}


def time_line(held: Sequence[Evidence], ended: Sequence[Evidence]) -> Column:
    """The quotes for a relation and for its ending, the oldest first."""
    before, after = column("", held), column("", ended)
    quotes = [each | {"point": "held"} for each in before["quotes"]] + [
        each | {"point": "ended"} for each in after["quotes"]
    ]
    quotes.sort(key=lambda each: (each["date"] or ("9" if each["point"] == "ended" else ""), each["point"] == "ended"))
    return {"title": "Time line", "quotes": quotes, "more": before["more"] + after["more"]}


def of_relation(relation: Relation) -> list[Column]:
    copies = {copy: source[0] for source in relation.sources for copy in source[1:]}
    supporting, against, endings = relation.supporting, relation.against, relation.taking(Stance.ENDS)
    first = []
    if endings and supporting and not relation.superseded:
        first, supporting, against = (
            [time_line(supporting, endings)],
            [],
            relation.taking(Stance.DENIES, Stance.OPPOSES),
        )
    sides = {
        "What was accepted": relation.superseded,
        "The new version" if relation.superseded else "For": supporting,
        "Exceptions": relation.excepting,
        "Against": against,
        "Earlier": relation.taking(Stance.PREDATES),
    }
    return first + [column(title, items, copies) for title, items in sides.items() if items]
