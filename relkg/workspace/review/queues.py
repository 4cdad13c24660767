"""All queues behind one door: an item's id says what it is."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from relkg.domain.maturity import QUEUES
from relkg.domain.relation import Relation
from relkg.errors import RelkgError
from relkg.store import views
from relkg.store.views import Filter
from relkg.workspace.graph import relations
from relkg.workspace.review import merges, proposals, verdicts
from relkg.workspace.review.decisions import Author
from relkg.workspace.review.verdicts import Choice
from relkg.workspace.session import Store

NAMES = (*QUEUES, "proposals", "merges")
Item = Relation | proposals.Proposal | merges.Merge


def counts(store: Store, where: Filter) -> dict[str, int | None]:
    """None stands for a count that is too dear to take on every page."""
    with store.read() as tx:
        found = dict.fromkeys(QUEUES, 0) | views.count_by(tx.db, "queue", where)
        waiting = views.count_proposals(tx.db, where)
    return {**found, "proposals": waiting, "merges": merges.count(store)}


def items(store: Store, name: str, where: Filter, limit: int | None = None) -> Sequence[Item]:
    """With those most worth deciding first."""
    if name not in NAMES:
        raise RelkgError(f"There is no queue '{name}'; choose from {', '.join(NAMES)}.")
    if name == "proposals":
        return proposals.best_first(store, where, limit)
    if name == "merges":
        return merges.best_first(store, where.text, limit)
    return relations.best_first(store, replace(where, queue=name), limit)


def decide(store: Store, choices: Sequence[Choice], by: Author) -> int:
    """Decide items of one kind, as one batch. Gives its number."""
    ids = [choice.relation for choice in choices]
    kinds = {id.partition("_")[0] for id in ids}
    if kinds == {"p"}:
        return proposals.decide(store, ids, choices[0].action, by)
    if kinds == {"m"}:
        return merges.decide(store, ids, choices[0].action, by)
    if kinds & {"p", "m"}:
        raise RelkgError("Those items are of different kinds; decide relations, proposals and merges separately.")
    return verdicts.decide(store, choices, by)
