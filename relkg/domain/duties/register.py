"""The register: duties as the rows of a table that an analyst filters and cites."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, fields

from relkg.domain.names import fold, name_key
from relkg.domain.relation import Relation
from relkg.domain.schema import Schema
from relkg.domain.states import Maturity, Queue
from relkg.domain.text import gist

ACCEPTED, UNREVIEWED = "accepted", "UNREVIEWED"


@dataclass(frozen=True, slots=True)
class Entry:
    party: str
    type: str
    """As it reads between the party and the action: "must", "must not", "may", "prohibits" or "need not"."""
    action: str
    recipient: str
    deadline: str
    condition: str
    exception: str
    document: str
    citation: str
    quote: str
    verdict: str
    reviewer: str
    note: str
    id: str
    """Its relation's id."""

    def cells(self) -> dict[str, str]:
        return {name: getattr(self, name) for name in COLUMNS}


COLUMNS = tuple(each.name for each in fields(Entry))


@dataclass(frozen=True, slots=True)
class Source:
    """A document that the register covers."""

    name: str
    sha256: str
    date: str | None
    accepted: int
    unreviewed: int


@dataclass(frozen=True)
class Selection:
    """Which duties are wanted. What is left empty does not narrow them."""

    parties: tuple[str, ...] = ()
    """A party also matches those that it is a part of: "controller" finds "controller or processor"."""
    documents: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    with_deadline: bool = False
    deadline: str = ""
    """Words of the deadline, such as "72 hours"."""
    words: str = ""
    """Words that must all occur in the row. "or" between two gives a choice."""
    unreviewed: bool = False
    """Whether duties that nobody has reviewed are included."""

    def covers(self, entry: Entry) -> bool:
        """Whether the entry passes the filters, reviewed or not."""
        row = fold(" ".join((entry.party, entry.action, entry.deadline, entry.citation, entry.quote, entry.note)))
        return (
            (not self.parties or any(_names(entry.party, party) for party in self.parties))
            and (not self.documents or entry.document in self.documents)
            and (not self.types or entry.type in self.types)
            and (bool(entry.deadline) or not self.with_deadline)
            and fold(self.deadline) in fold(entry.deadline)
            and any(all(word in row for word in choice.split()) for choice in fold(self.words).split(" or "))
        )

    def in_words(self) -> str:
        named = {"party": self.parties, "document": self.documents, "type": self.types}
        parts = [f"{name}: {' or '.join(values)}" for name, values in named.items() if values]
        parts += [f"{name}: {value}" for name, value in (("deadline", self.deadline), ("words", self.words)) if value]
        return "; ".join([*parts, *["only with a deadline"] * self.with_deadline]) or "none"


@dataclass(frozen=True)
class Register:
    entries: list[Entry]
    selection: Selection
    unreviewed: int
    """How many duties pass the filters and are still unreviewed, whether or not they are among the entries."""
    made_at: str
    sources: list[Source] = field(default_factory=list)


def entries_of(relation: Relation, schema: Schema, titles: dict[str, str]) -> Iterator[Entry]:
    """A row for each quote of a duty that is accepted or still waits. `titles` has the documents' short titles."""
    if relation.maturity in (Maturity.REJECTED, Maturity.ENDED):
        return
    quotes = [each for each in relation.evidence if each.is_negated == relation.is_denial]
    verdict = relation.verdicts[-1] if relation.verdicts and relation.decided_by else None
    is_accepted = verdict is not None and relation.queue not in (Queue.CHANGED, Queue.CONFLICTING)
    for quote in quotes:
        own = quote.qualifiers
        # The relation has the reviewer's edits. Two quotes in one provision each keep their own words.
        condition = relation.scope if len(quotes) == 1 else own.context_hint
        exception = "\n".join(relation.exceptions) if len(quotes) == 1 else own.exception
        place = (titles.get(quote.document) or quote.document, quote.locator, quote.page and f"p. {quote.page}")
        yield Entry(
            party=relation.subject,
            type=schema.reading(relation.relation_type, negated=relation.is_denial),
            action=relation.object,
            recipient=own.recipient or "",
            deadline=own.deadline or "",
            condition=condition or "",
            exception=exception or "",
            document=quote.document,
            citation=", ".join(str(part) for part in place if part),
            quote=quote.evidence if ": " in relation.object else gist(quote.evidence),
            verdict=ACCEPTED if is_accepted else UNREVIEWED,
            reviewer=verdict.reviewer if verdict and is_accepted else "",
            note=verdict.note if verdict and is_accepted else "",
            id=relation.id,
        )


def _names(party: str, wanted: str) -> bool:
    words, run = _keys(party), _keys(wanted)
    return any(words[at : at + len(run)] == run for at in range(len(words)))


def _keys(name: str) -> list[str]:
    return [name_key(word) for word in fold(name).replace(",", " ").split() if word not in ("the", "a", "an")]
