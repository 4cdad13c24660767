"""Concepts, derived from the relations that name them."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field

from relkg.domain.duties.identity import is_action_key, plain_key
from relkg.domain.records import DEFAULT_CONCEPT_TYPE, Concept
from relkg.domain.rulings import Rulings
from relkg.domain.schema import ACTION
from relkg.domain.triples import concept_id
from relkg.domain.weighing import Weighed


@dataclass(slots=True)
class Node:
    """A concept of the graph: the names that mean one thing, and a type."""

    id: str
    key: str
    name: str
    type: str
    relations: int
    spellings: dict[str, int]
    types: dict[str, int]
    """These two count its mentions."""

    @property
    def mentions(self) -> int:
        return sum(self.spellings.values())

    @property
    def aliases(self) -> list[str]:
        return [spelling for spelling in self.spellings if spelling not in ("", self.name)]


@dataclass(slots=True)
class Tally:
    """A change to a concept's counts. They are updated by difference, so that a hub costs no more than any other."""

    relations: int = 0
    spellings: dict[str, int] = field(default_factory=lambda: defaultdict(int))
    types: dict[str, int] = field(default_factory=lambda: defaultdict(int))


def count_relation(tallies: dict[str, Tally], relation: Weighed, sign: int) -> None:
    for key in (relation.subject_key, relation.object_key):
        tallies[key].relations += sign
    for key, spelling, kind, number in relation.mentions:
        tallies[key].spellings[spelling] += sign * number
        tallies[key].types[kind] += sign * number


def centrality(relations: int) -> int:
    """How central a concept is. It rises in coarse steps, so that a hub's relations are rarely reordered."""
    return 4 + min(relations.bit_length(), 5)


def recounted(key: str, change: Tally, old: Node | None, rulings: Rulings) -> Node | None:
    """The concept after a change to its counts; None once it has no relation."""
    relations = change.relations + (old.relations if old else 0)
    if relations <= 0:
        return None
    spellings = _added(change.spellings, old.spellings if old else {})
    types = _added(change.types, old.types if old else {})
    typed = rulings.typed.get(plain_key(key), Concept(key))
    specific = {kind: count for kind, count in types.items() if kind != DEFAULT_CONCEPT_TYPE}
    name = rulings.names.get(key) or _commonest(spellings) or typed.name
    kind = ACTION if is_action_key(key) else rulings.types.get(key) or _commonest(specific) or typed.type
    return Node(old.id if old else concept_id(key), key, name, kind, relations, spellings, types)


def _added(change: dict[str, int], counts: dict[str, int]) -> dict[str, int]:
    totals = ((name, change.get(name, 0) + counts.get(name, 0)) for name in sorted(change.keys() | counts.keys()))
    return {name: count for name, count in totals if count > 0}


def _commonest(counts: dict[str, int]) -> str | None:
    return min(filter(None, counts), key=lambda name: (-counts[name], name), default=None)
