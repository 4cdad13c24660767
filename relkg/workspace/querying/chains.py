"""Answers that follow several relations: how two concepts are connected, and what depends on one."""

from __future__ import annotations

from dataclasses import replace

from relkg.domain.answers import NO_EVIDENCE, NOT_ABSENCE, Answer, concluding
from relkg.domain.filters import Filter
from relkg.domain.relation import Relation
from relkg.domain.statements import Pattern, Query
from relkg.domain.states import Maturity
from relkg.store import paths, views
from relkg.workspace.graph import relations
from relkg.workspace.graph.facts import CURRENT
from relkg.workspace.session import Tx

_DEPENDENCE = ("REQUIRES", "USES")
_MOST_PATHS = 200


def connection(tx: Tx, start: str, goal: str, *, yes_or_no: bool) -> Answer:
    """A shortest path of validated edges. Failing that, a yes or no rests on any direct link."""
    if start == goal:
        return Answer(NO_EVIDENCE, f"Both names are one concept; {NOT_ABSENCE}.", "", NO_EVIDENCE)
    if ids := paths.shortest(tx.db, start, goal, Filter(maturities=(Maturity.VALIDATED,))):
        found = concluding.along_path(list(detailed_by_id(tx, ids).values()), tx.schema, tx.config.thresholds)
        return replace(found, reply="yes" if yes_or_no else None)
    links = [Filter(maturities=CURRENT, subject=a, object=b) for a, b in ((start, goal), (goal, start))]
    if yes_or_no and (rows := [row for where in links for row in views.best_first(tx.db, where)]):
        query = Query.single(Pattern(start, None, goal))
        return concluding.answer_from(query, [relations.detailed(tx, rows)], tx.schema, tx.config.thresholds)
    sentence = f"No path of up to {paths.LONGEST} validated edges joins the two; {NOT_ABSENCE}."
    return Answer(NO_EVIDENCE, sentence, "", NO_EVIDENCE)


def impact(tx: Tx, key: str, name: str) -> Answer:
    """What requires or uses a concept, in any number of steps. A path of validated edges is preferred to any other."""
    routes: dict[str, list[str]] = {}
    for maturities in ((Maturity.VALIDATED,), CURRENT):
        where = Filter(maturities=maturities, types=_DEPENDENCE)
        for dependant, route in paths.leading_to(tx.db, key, where, _MOST_PATHS + 1).items():
            routes.setdefault(dependant, route)
    shown = list(routes.values())[:_MOST_PATHS]
    steps = detailed_by_id(tx, [id for route in shown for id in route])
    chains = [[steps[id] for id in route] for route in shown]
    return replace(concluding.depending_on(name, chains, tx.config.thresholds), more=len(routes) - len(shown))


def detailed_by_id(tx: Tx, ids: list[str]) -> dict[str, Relation]:
    rows = views.by_id(tx.db, set(ids))
    return {each.id: each for each in relations.detailed(tx, [rows[id] for id in dict.fromkeys(ids)])}
