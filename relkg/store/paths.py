"""Paths through the graph, whichever way its relations point."""

from __future__ import annotations

from sqlalchemy import Connection, select

from relkg.domain.filters import Filter
from relkg.store.neighbourhoods import ENDS, passing
from relkg.store.sql import select_in
from relkg.store.tables import relations

LONGEST = 8


def shortest(db: Connection, start: str, goal: str, where: Filter) -> list[str]:
    """The ids of the relations on a shortest path between two concept keys. It searches from both ends."""
    routes: tuple[dict[str, list[str]], ...] = ({start: []}, {goal: []})
    frontiers = [[start], [goal]]
    for _ in range(LONGEST):
        side = int(len(frontiers[1]) < len(frontiers[0]))
        mine, reached = routes[side], []
        for near, far in (ENDS, ENDS[::-1]):
            query = select(relations.c.id, near, far).where(passing(where))
            for id, source, target in sorted(map(tuple, select_in(db, query, near, frontiers[side]))):
                if target not in mine:
                    mine[target] = [*mine[source], id]
                    reached.append(target)
        if met := [key for key in reached if key in routes[1 - side]]:
            return min((routes[0][key] + routes[1][key][::-1] for key in met), key=lambda path: (len(path), path))
        if not reached:
            break
        frontiers[side] = reached
    return []


def leading_to(db: Connection, goal: str, where: Filter, most: int) -> dict[str, list[str]]:
    """The nearest concepts from which relations lead to the goal, each with the ids of those on a shortest path."""
    routes: dict[str, list[str]] = {goal: []}
    frontier = [goal]
    query = select(relations.c.id, *ENDS).where(passing(where))
    while frontier and len(routes) <= most:
        steps, frontier = sorted(map(tuple, select_in(db, query, relations.c.object_key, frontier))), []
        for id, source, target in steps:
            if source not in routes:
                routes[source] = [id, *routes[target]]
                frontier.append(source)
    return dict(list(routes.items())[1 : most + 1])
