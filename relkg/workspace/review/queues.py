"""Listing and deciding the items of any queue. An item's id says whether it is a relation, a proposal or a merge."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from relkg.domain.filters import Filter
from relkg.domain.relation import Relation
from relkg.domain.states import Queue
from relkg.domain.verdicts import Choice, Shown
from relkg.errors import RelkgError
from relkg.workspace.graph import relations
from relkg.workspace.review import merges, proposals, verdicts
from relkg.workspace.review.decisions import Author
from relkg.workspace.session import Store

NAMES = (*map(str, Queue), "proposals", "merges")
Item = Relation | proposals.Proposal | merges.Merge


def counts(store: Store, where: Filter) -> dict[str, int | None]:
    """Count the items of each queue; None where counting is too slow."""
    with store.read() as tx:
        found = relations.count_by_queue(tx, where)
    return {**found, "merges": merges.count(store, where)}


def items(store: Store, name: str, where: Filter, limit: int | None = None) -> Sequence[Item]:
    """A queue's items, with those most worth deciding first."""
    if name not in NAMES:
        raise RelkgError(f"There is no queue '{name}'; choose from {', '.join(NAMES)}.")
    if name == "proposals":
        return proposals.best_first(store, where, limit)
    if name == "merges":
        return merges.best_first(store, where, limit)
    return relations.best_first(store, replace(where, queue=name), limit)


def shown(item: Item) -> Shown:
    """What a reviewer has seen, who has this item on the screen."""
    return (
        Shown.of(item)
        if isinstance(item, Relation)
        else item.shown
        if isinstance(item, proposals.Proposal)
        else Shown()
    )


def decide(store: Store, choices: Sequence[Choice], by: Author) -> int:
    """Decide items of one kind, as one batch. Gives its number."""
    ids = [choice.id for choice in choices]
    kinds = {id.partition("_")[0] for id in ids}
    if kinds == {"p"}:
        return proposals.decide(store, choices, by)
    if kinds == {"m"}:
        return merges.decide(store, ids, choices[0].action, by)
    if kinds & {"p", "m"}:
        raise RelkgError("Those items are of different kinds; decide relations, proposals and merges separately.")
    return verdicts.decide(store, choices, by)
