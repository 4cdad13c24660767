"""What a change to the documents may do, and did, to the edges."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from relkg.domain.relation import qualification
from relkg.domain.states import Queue
from relkg.domain.text import plural

_NAMED = 5

DocumentAction = Literal["replace", "reread", "rename", "remove"]


class Edge(NamedTuple):
    """As much of an edge as a report needs."""

    id: str
    subject: str
    relation_type: str
    object: str
    scope: str | None
    exceptions: list[str]
    since: str | None
    until: str | None
    deadline: str | None
    recipient: str | None
    decision: int | None
    """The number of the verdict that accepted it, if one did."""
    queue: Queue | None

    def __str__(self) -> str:
        return f"{self.subject} {self.relation_type} {self.object}{qualification(self.scope, self.exceptions)}"

    @property
    def qualifiers(self) -> tuple[str | list[str] | None, ...]:
        return self.scope, self.exceptions, self.since, self.until, self.deadline, self.recipient


@dataclass(frozen=True)
class EdgeChanges:
    gained: list[Edge] = field(default_factory=list)
    lost: list[Edge] = field(default_factory=list)
    changed: list[Edge] = field(default_factory=list)
    """They have other qualifiers, or have come into the queue `changed`."""

    @classmethod
    def between(cls, before: Mapping[str, Edge], after: Mapping[str, Edge]) -> EdgeChanges:
        def differs(old: Edge, new: Edge) -> bool:
            return old.qualifiers != new.qualifiers or (new.queue is Queue.CHANGED and old.queue is not Queue.CHANGED)

        gained, lost = (
            [one[id] for id in one.keys() - other.keys()] for one, other in ((after, before), (before, after))
        )
        changed = [after[id] for id in before.keys() & after.keys() if differs(before[id], after[id])]
        return cls(*(sorted(edges, key=str) for edges in (gained, lost, changed)))

    def __add__(self, other: EdgeChanges) -> EdgeChanges:
        return EdgeChanges(self.gained + other.gained, self.lost + other.lost, self.changed + other.changed)

    @property
    def accepted_lost(self) -> list[Edge]:
        """Not one that goes on under other names, as when a new version defines its acronym."""
        going_on = {edge.decision for edge in self.gained}
        return [edge for edge in self.lost if edge.decision and edge.decision not in going_on]

    @property
    def to_review(self) -> list[Edge]:
        return [edge for edge in self.changed if edge.queue is Queue.CHANGED]

    def lines(self) -> list[str]:
        return [f"{f'edge {name}':13} {edge}" for name, edges in vars(self).items() for edge in edges]

    def in_words(self) -> str:
        named = ([str(edge) for edge in edges] for edges in (self.accepted_lost, self.to_review))
        return effect_in_words(len(self.gained), len(self.lost), len(self.changed), *named)

    def to_dict(self) -> dict[str, Any]:
        return {name: [edge._asdict() for edge in edges] for name, edges in vars(self).items()}


@dataclass(frozen=True)
class DocumentEvent:
    """A line of the documents' history. It holds no word of a text, and no name once its document is erased."""

    id: int
    document_id: str
    name_digest: str
    """Of the document's name afterwards, so that one that comes back under it gets its id back."""
    action: DocumentAction
    earlier_name: str
    """For a rename."""
    made_at: str
    made_by: str
    gained: int
    lost: int
    changed: int
    """These three count edges."""
    accepted_lost: list[int]
    to_review: list[int]
    """These two have the numbers of the verdicts that had accepted them."""


@dataclass(frozen=True)
class Risk:
    """The edges that a change to some documents may take away."""

    accepted: list[Edge] = field(default_factory=list)
    unreviewed: int = 0

    def in_words(self) -> str:
        sentence = "No accepted edge will go."
        if self.accepted:
            sentence = f"{plural(len(self.accepted), 'accepted edge')} may go: {_some(list(map(str, self.accepted)))}."
        if self.unreviewed:
            sentence += f" {plural(self.unreviewed, 'edge')} that nobody has reviewed may go."
        return sentence


def effect_in_words(
    gained: int, lost: int, changed: int, accepted_lost: Sequence[str], to_review: Sequence[str]
) -> str:
    if not (gained or lost or changed):
        return "No edge changed."
    sentence = f"Edges: {gained:,} gained, {lost:,} lost, {changed:,} changed."
    if accepted_lost:
        sentence += f" {plural(len(accepted_lost), 'accepted edge')} went: {_some(accepted_lost)}."
    if to_review:
        sentence += f" {plural(len(to_review), 'accepted edge')} to review under Changed: {_some(to_review)}."
    return sentence


def _some(names: Sequence[str]) -> str:
    return "; ".join(names[:_NAMED]) + (f"; and {len(names) - _NAMED:,} more" if len(names) > _NAMED else "")
