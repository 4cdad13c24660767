"""All queues behind one door: an item's id says what it is."""

from __future__ import annotations

from collections.abc import Sequence

from relkg.errors import RelkgError
from relkg.workspace import proposals, review
from relkg.workspace.review import Author, Choice
from relkg.workspace.session import Store


def decide(store: Store, choices: Sequence[Choice], by: Author) -> int:
    """Decide items of one kind, as one batch. Gives its number."""
    ids = [choice.relation for choice in choices]
    kinds = {id.partition("_")[0] for id in ids}
    if kinds == {"p"}:
        return proposals.decide(store, ids, choices[0].action, by)
    if "p" in kinds:
        raise RelkgError("Those items are of different kinds; decide relations and proposals separately.")
    return review.decide(store, choices, by)
