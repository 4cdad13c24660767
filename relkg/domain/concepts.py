"""Concepts, derived from the relations that name them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from relkg.domain.claims import concept_id
from relkg.domain.names import fold
from relkg.domain.records import DEFAULT_CONCEPT_TYPE, Concept
from relkg.domain.rulings import Rulings


@dataclass(slots=True)
class Tally:
    """Counts that are updated by difference, so that a hub costs no more than any other concept."""

    relations: int = 0
    spellings: dict[str, int] = field(default_factory=lambda: defaultdict(int))
    types: dict[str, int] = field(default_factory=lambda: defaultdict(int))


def count_relation(tallies: dict[str, Tally], row: Mapping[Any, Any], sign: int) -> None:
    for key in (row["subject_key"], row["object_key"]):
        tallies[key].relations += sign
    for key, spelling, kind, count in row["mentions"]:
        tallies[key].spellings[spelling] += sign * count
        tallies[key].types[kind] += sign * count


def centrality(relations: int) -> int:
    """Coarse, so that a hub's relations are rarely reordered."""
    return 4 + min(relations.bit_length(), 5)


def concept_row(key: str, change: Tally, old: Mapping[Any, Any] | None, rulings: Rulings) -> dict[str, Any] | None:
    """The concept after a change to its counts; None once it has no relation."""
    relations = change.relations + (old["relations"] if old else 0)
    if relations <= 0:
        return None
    spellings = _added(change.spellings, old["spellings"] if old else {})
    types = _added(change.types, old["types"] if old else {})
    typed = rulings.typed.get(key, Concept(key))
    name = rulings.names.get(key) or _commonest(spellings) or typed.name
    specific = {kind: count for kind, count in types.items() if kind != DEFAULT_CONCEPT_TYPE}
    chosen = rulings.types.get(key)
    return {
        "key": key,
        "id": old["id"] if old else concept_id(key),
        "name": name,
        "type": chosen or _commonest(specific) or typed.type,
        "spellings": spellings,
        "types": types,
        "mentions": sum(spellings.values()),
        "relations": relations,
        "centrality": centrality(relations),
        "search": "\n".join(sorted({fold(spelling) for spelling in (name, *spellings)})),
    }


def _added(change: dict[str, int], counts: dict[str, int]) -> dict[str, int]:
    totals = ((name, change.get(name, 0) + counts.get(name, 0)) for name in sorted(change.keys() | counts.keys()))
    return {name: count for name, count in totals if count > 0}


def _commonest(counts: dict[str, int]) -> str | None:
    return min(filter(None, counts), key=lambda name: (-counts[name], name), default=None)
