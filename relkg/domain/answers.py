"""Answers, in one sentence. They come from relations alone."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from relkg.domain.relation import Relation
from relkg.domain.schema import Schema
from relkg.domain.text import plural
from relkg.domain.thresholds import Thresholds

ANSWERS = ("CONFIRMED", "REFUTED", "CONTESTED", "UNCERTAIN", "NO_EVIDENCE")
"""In the order in which they answer an open question."""
NOT_ABSENCE = "that is not evidence of absence"
_LISTED = 4


@dataclass(frozen=True)
class Answer:
    answer: str
    sentence: str
    read_as: str
    """How the question was understood."""
    relations: list[Relation] = field(default_factory=list)
    """The live relations behind it."""
    history: list[Relation] = field(default_factory=list)
    """Those that were rejected or have ended."""
    did_you_mean: list[str] = field(default_factory=list)
    more: int = 0
    """How many further relations match."""

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {
            name: [each.to_dict() for each in getattr(self, name)] for name in ("relations", "history")
        }


def answer_from(found: Sequence[Relation], read_as: str, schema: Schema, limits: Thresholds, more: int = 0) -> Answer:
    live = sorted((each for each in found if each.answer != "NO_EVIDENCE"), key=lambda each: ANSWERS.index(each.answer))
    history = [each for each in found if each.answer == "NO_EVIDENCE"]
    if not live:
        past = "; ".join(past_in_words(each, schema) for each in history[:_LISTED])
        sentence = f"The graph holds nothing current on this{f' ({past})' if past else ''}; {NOT_ABSENCE}."
        return Answer("NO_EVIDENCE", sentence, read_as, [], history)
    leading = [each for each in live if each.answer == live[0].answer][:_LISTED]
    told = [f"{each.sentence(schema)}{_grounds(each, limits, brief=len(leading) > 1)}" for each in leading]
    if rest := len(live) - len(leading) + more:
        alike = all(each.answer == live[0].answer for each in live) and not more
        told.append(f"and {rest:,} more{'' if alike else ', each with its own answer'}")
    return Answer(live[0].answer, f"{'; '.join(told)}.", read_as, live, history, more=more)


def past_in_words(relation: Relation, schema: Schema) -> str:
    since = f", stated on {relation.stated_at[:10]}," if relation.stated_at else ""
    verb = "was marked ended" if relation.maturity == "ENDED" else "was rejected"
    return f"“{relation.sentence(schema)}”{since} {verb} on {(relation.decided_at or '')[:10]}"


def _grounds(relation: Relation, limits: Thresholds, *, brief: bool) -> str:
    sources = plural(relation.independent_sources, "independent source")
    notes = [] if brief else [f"according to {relation.decided_by or sources}"]
    if relation.answer == "CONFIRMED":
        notes += ["often hedged"] if relation.hedged_ratio > limits.noted_hedged_ratio else []
        notes += ["a source dissents"] if relation.negated_ratio or relation.opposed_ratio else []
    elif relation.answer == "CONTESTED":
        notes = ["the sources disagree"]
    elif relation.answer == "UNCERTAIN":
        notes = ["not validated" if brief else f"not validated: {relation.reasons[0]}"]
    return f" ({'; '.join(notes)})" if notes else ""
