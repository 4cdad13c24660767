"""What a question gets: a verdict on it as it was asked, and the facts behind that. Both come from relations alone."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from relkg.domain.relation import Relation
from relkg.domain.search.excerpts import Excerpt
from relkg.domain.states import Maturity

ANSWERS = ("CONFIRMED", "REFUTED", "CONTESTED", "UNCERTAIN", "NO_EVIDENCE")
"""In the order in which they answer an open question."""
CONFIRMED, REFUTED, CONTESTED, UNCERTAIN, NO_EVIDENCE = ANSWERS
NO_LONGER = "NO_LONGER"
"""No answer of its own: it is how NO_EVIDENCE is shown when the relation has ended."""
NOT_ABSENCE = "that is not evidence of absence"
RELATION_LISTS = ("relations", "history", "related")


@dataclass(frozen=True)
class Answer:
    answer: str
    """The verdict on the question as it was asked. Never CONFIRMED or REFUTED unless it was understood."""
    sentence: str
    """The facts as the graph holds them."""
    read_as: str
    """How the question was understood."""
    standing: str | None = None
    """How sure the sentence is: an answer, or NO_LONGER. "Has Ana left?" is REFUTED by a fact that is CONFIRMED."""
    understood: bool = True
    ended: bool = False
    reply: str | None = None
    """Yes or no, where the question asks for one and the graph settles it."""
    relations: list[Relation] = field(default_factory=list)
    """The live relations behind it. If it was not understood, those of the concepts that it names."""
    history: list[Relation] = field(default_factory=list)
    """Those that were rejected or have ended."""
    related: list[Relation] = field(default_factory=list)
    """Where nothing answers the question, what else the graph holds on its concepts."""
    paths: list[list[str]] = field(default_factory=list)
    """Chains of the relations, by their ids."""
    passages: list[Excerpt] = field(default_factory=list)
    did_you_mean: list[str] = field(default_factory=list)
    more: int = 0
    """How many further relations match."""

    @property
    def headline(self) -> str:
        return f"{self.lead} {self.sentence}".strip()

    @property
    def lead(self) -> str:
        """What stands before the sentence: "Yes. Confirmed:"."""
        reply = f"{self.reply.capitalize()}. " if self.reply else ""
        return f"{reply}{label(self.standing)}:" if self.standing else ""

    def to_dict(self) -> dict[str, Any]:
        lists = {name: [r.to_dict() for r in getattr(self, name)] for name in RELATION_LISTS}
        return vars(self) | lists | {"headline": self.headline, "passages": [vars(each) for each in self.passages]}


def label(standing: str) -> str:
    return standing.replace("_", " ").capitalize()


def standing_of(relation: Relation) -> str:
    return NO_LONGER if relation.maturity is Maturity.ENDED else relation.answer
