"""The verdicts that a merge would take quotes away from.

A retype follows its concepts into a merge, and so reaches the other concept's quotes too. Usually their verdicts go
with them, and clash openly. But a chain of corrections can lead a quote to a relation where its verdict does not stand.
"""

from __future__ import annotations

from collections.abc import Iterable

from relkg.domain.rulings import Ruling, Rulings
from relkg.domain.triples import Pair, Placed, Triple


def pairs_at_risk(before: Rulings, after: Rulings) -> set[Pair]:
    """Where a verdict could lose quotes, going by the decisions alone."""
    if not after.redirects:
        return set()
    verdicts = (each.verdict for standing in before.verdicts.values() for each in standing)
    named = {*before.redirects, *(triple for verdict in verdicts for triple in (*verdict.triples, *verdict.sources))}
    moves = ((before.destination(triple), after.destination(triple)) for triple in named)
    return {was.pair for was, now in moves if _left_behind(before, was, after, now)}


def displaced(before: Rulings, after: Rulings, quotes: Iterable[Placed]) -> tuple[Ruling, Triple] | None:
    """A verdict that loses one of these quotes, as they were placed before, and the relation that it was on."""
    for was in quotes:
        now = after.place(was.assertion)
        if was.live and now.live and (lost := _left_behind(before, was.triple, after, now.triple)):
            return lost[-1], was.triple
    return None


def _left_behind(before: Rulings, was: Triple, after: Rulings, now: Triple) -> list[Ruling]:
    kept = {number for each in after.verdicts.get(now, ()) for number in (each.entry.id, *each.verdict.replaces)}
    return [each for each in before.verdicts.get(was, ()) if each.entry.id not in kept]
