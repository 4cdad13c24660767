"""Choosing a part of the graph that is small enough to read.

A `View` fixes which concepts are shown. `drawing` reads their relations afresh, so that a decision changes an edge
and never the cast.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest

from relkg.domain.concepts import Node
from relkg.domain.filters import Filter
from relkg.domain.relation import Relation
from relkg.domain.schema import DUTY_TYPES
from relkg.domain.states import Maturity
from relkg.errors import RelkgError
from relkg.store import neighbourhoods, paths, views
from relkg.store.neighbourhoods import Link
from relkg.workspace.graph import concepts, relations
from relkg.workspace.session import Store, Tx

UNREVIEWED = (Maturity.CANDIDATE, Maturity.CONFLICTING, Maturity.AMBIGUOUS_TYPE, Maturity.CONTEXT_DEPENDENT)
SIZES = (25, 50, 100, 250, 1000)
"""How many concepts a view may open with."""
_FEW_VALIDATED = 50
_EXPANSION = 10
_COUNTABLE = 5000
LONGEST_PATH = paths.LONGEST


@dataclass(frozen=True)
class View:
    where: Filter
    keys: tuple[str, ...]
    centres: tuple[str, ...] = ()
    """The concepts that were asked for."""
    expanded: tuple[str, ...] = ()
    path: tuple[str, ...] = ()
    """The ids of the relations that lead from the first centre to the second."""


@dataclass(frozen=True)
class Drawing:
    nodes: list[Node]
    relations: list[Relation]
    hidden: dict[str, int]
    """By key: how many of the concept's relations pass the filter and are not drawn."""
    total: int
    """How many relations pass the filter, in the whole graph."""


def few_are_validated(store: Store) -> bool:
    """Whether the validated edges alone would make a poor picture."""
    return relations.count(store, Filter(maturities=(Maturity.VALIDATED,), types=usual_types(store))) < _FEW_VALIDATED


def usual_types(store: Store, *, duties: bool = False) -> tuple[str, ...]:
    """The types to draw where none is chosen; empty for all. A law's hundreds of actions are drawn only on request."""
    if duties or not relations.count(store, Filter(types=DUTY_TYPES)):
        return ()
    return tuple(name for name in store.config().types.relations if name not in DUTY_TYPES)


def maturities(*, unreviewed: bool) -> tuple[str, ...]:
    return (Maturity.VALIDATED, *(UNREVIEWED if unreviewed else ()))


def overview(store: Store, where: Filter, size: int) -> View:
    """The most connected part. Each concept brings only a few neighbours, so that one hub can't fill the view."""
    with store.read() as tx:
        keys: list[str] = []
        for seed in _seeds(tx, where, size):
            if seed not in keys:
                keys.append(seed)
                _spread(tx, keys, [seed], where, size, depth=size, each=max(5, size // 10))
            if len(keys) + 2 > size:
                break
        _spread(tx, keys, list(keys), where, size, depth=1)
    return View(where, tuple(keys))


def _seeds(tx: Tx, where: Filter, size: int) -> Iterator[str]:
    """The busiest concepts. Where many relations pass, the whole graph's hubs are tried before those are counted."""
    if views.count(tx.db, where) > _COUNTABLE:
        yield from (key for key in neighbourhoods.busiest(tx.db, size) if neighbourhoods.degrees(tx.db, [key], where))
    yield from neighbourhoods.busiest_within(tx.db, where, size)


def around(store: Store, name: str, where: Filter, depth: int, size: int) -> View:
    """A concept and what lies within `depth` steps of it. Every step gets a share of the room."""
    with store.read() as tx:
        centre = concepts.find(tx, name).key
        keys, rings = [centre], [[centre]]
        for step in range(1, depth + 1):
            rings.append(_spread(tx, keys, rings[-1], where, max(2, size * step // depth), depth=1))
        # Room that the outer steps had no use for goes back to the inner ones.
        for step in range(depth):
            rings[step + 1] += _spread(tx, keys, rings[step], where, size, depth=1)
    return View(where, tuple(keys), (centre,))


def between(store: Store, name: str, other: str, where: Filter) -> View:
    """A shortest path, whichever way its relations point. With none, just the two concepts."""
    with store.read() as tx:
        start, goal = (concepts.find(tx, each).key for each in (name, other))
        if start == goal:
            raise RelkgError("Both ends of the path are the same concept; choose another for one of them.")
        ids = paths.shortest(tx.db, start, goal, where)
        steps = views.by_id(tx.db, ids)
    passed = (key for step in ids for key in (steps[step].subject_key, steps[step].object_key))
    return View(where, tuple(dict.fromkeys((start, *passed, goal))), (start, goal), path=tuple(ids))


def expand(store: Store, view: View, key: str) -> View:
    """The view with some more of this concept's neighbours, and all its relations to those in view."""
    keys = list(dict.fromkeys((*view.keys, key)))
    with store.read() as tx:
        _spread(tx, keys, [key], view.where, len(keys) + _EXPANSION, depth=1)
    return replace(view, keys=tuple(keys), expanded=(*view.expanded, key))


def including(store: Store, view: View, relation: str) -> View:
    with store.read() as tx:
        rows = views.by_id(tx.db, [relation]).values()
    ends = (key for each in rows for key in (each.subject_key, each.object_key))
    return replace(view, keys=tuple(dict.fromkeys((*view.keys, *ends))))


def _spread(
    tx: Tx, keys: list[str], frontier: list[str], where: Filter, size: int, *, depth: int, each: int | None = None
) -> list[str]:
    """Add neighbours to `keys`, one from each of the frontier in turn. Gives those that the last step added."""
    seen = set(keys)
    for _ in range(depth):
        if not frontier or len(keys) >= size:
            return []
        found = neighbourhoods.neighbours(tx.db, frontier, where).values()
        turns = zip_longest(*([key for key in near if key not in seen][:each] for near in found))
        frontier = [key for key in dict.fromkeys(chain.from_iterable(turns)) if key is not None][: size - len(keys)]
        keys += frontier
        seen.update(frontier)
    return frontier


def drawing(store: Store, view: View, selected: str | None = None) -> Drawing:
    """`selected` is a relation that stays drawn even when a verdict takes it out of the filter."""
    with store.read() as tx:
        found = concepts.by_key(tx, view.keys)
        passing = _readable(neighbourhoods.among(tx.db, view.keys, view.where), view)
        rows = views.by_id(tx.db, {*(row.id for row in passing), *filter(None, [selected])})
        hidden = neighbourhoods.degrees(tx.db, view.keys, view.where)
        total = views.count(tx.db, view.where)
    hidden.subtract(Counter(key for row in passing for key in row.ends))
    return Drawing(
        [found[key] for key in view.keys if key in found],
        [row for _, row in sorted(rows.items()) if row.subject_key in found and row.object_key in found],
        {key: hidden[key] for key in view.keys},
        total,
    )


def _readable(rows: Sequence[Link], view: View) -> list[Link]:
    """A dense view keeps the edges that hold it together, those asked for, and then the best supported."""
    asked = {*view.centres, *view.expanded}
    groups = {key: key for key in view.keys}

    def group(key: str) -> str:
        while groups[key] != key:
            groups[key] = groups[groups[key]]
            key = groups[key]
        return key

    kept, spare = list[Link](), list[Link]()
    for row in sorted(rows, key=lambda row: (asked.isdisjoint(row.ends), -row.worth, row.id)):
        one, other = map(group, row.ends)
        (kept if one != other or row.id in view.path or not asked.isdisjoint(row.ends) else spare).append(row)
        groups[one] = other
    return kept + spare[: max(0, len(view.keys) * 6 // 5 + 10 - len(kept))]


def relations_of(store: Store, key: str, where: Filter, limit: int) -> tuple[list[Relation], int]:
    """The concept's strongest relations, and how many it has."""
    with store.read() as tx:
        ids = neighbourhoods.strongest(tx.db, key, where, limit)
        rows = views.by_id(tx.db, ids)
        return [rows[each] for each in ids], neighbourhoods.degrees(tx.db, [key], where)[key]
