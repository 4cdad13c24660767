"""A typed statement becomes a plan, which is shown before it is applied as one decision."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from relkg.domain.config import EngineOptions
from relkg.domain.names import storable
from relkg.domain.statements import Move
from relkg.engines import make_interpreter
from relkg.errors import RelkgError, StaleDecisionError
from relkg.workspace.graph.facts import GraphFacts
from relkg.workspace.review import decisions
from relkg.workspace.review.decisions import Author
from relkg.workspace.review.planning import Planner
from relkg.workspace.review.steps import Step
from relkg.workspace.session import Store

_LONGEST = 2000


@dataclass(frozen=True)
class Plan:
    statement: str
    steps: list[Step]
    """Removals first, then additions. With none, the statement changes nothing."""
    reasoning: list[str]
    _moves: list[Move] = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        return {"statement": self.statement, "steps": list(map(asdict, self.steps)), "reasoning": self.reasoning}


def plan(store: Store, statement: str, options: EngineOptions, *, delete: bool = False) -> Plan:
    statement = storable(statement).strip()
    if not 0 < len(statement) <= _LONGEST:
        raise RelkgError(f"A statement has from 1 to {_LONGEST:,} characters; add longer text as a document.")
    with store.read() as tx:
        read = make_interpreter(tx.schema, GraphFacts(tx), options).interpret(statement, delete=delete)
        if not read.understood:
            example = "“Delete Acme” or “Acme uses Kafka”" if delete else "“Acme uses Kafka” or “Ana left Acme”"
            raise RelkgError(f"That was not understood, so nothing has changed; write something like {example}.")
        planner = Planner(tx, statement, read.moves)
    return Plan(statement, list(planner.acts), read.reasoning + planner.notes, read.moves)


def apply(store: Store, shown: Plan, by: Author, ticked: Collection[Step] | None = None) -> int:
    """Apply the plan, or the ticked steps of it, in one transaction, if the graph still gives the plan that was shown.

    A step replaces the verdicts that it shows, and no others.
    """
    with store.write() as tx:
        planned = Planner(tx, shown.statement, shown._moves).acts
        _check_unchanged(shown.steps, list(planned))
        acts = [act for step, act in planned.items() if ticked is None or step in ticked]
        if not acts:
            raise RelkgError("This plan changes nothing; reword the statement.")
        return decisions.record(tx, acts, replace(by, note=f"{shown.statement} {by.note}"))


def _check_unchanged(shown: Sequence[Step], now: Sequence[Step]) -> None:
    seen = {verdict.number for step in shown for verdict in step.verdicts}
    if new := [verdict for step in now for verdict in step.verdicts if verdict.number not in seen]:
        raise StaleDecisionError(f"{new[0].reviewer} has decided that since this plan was made; make the plan again.")
    if now != shown:
        raise StaleDecisionError("The graph has changed since this plan was made; make the plan again.")
