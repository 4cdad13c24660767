"""What differs between two sets of rulings, and so has to be weighed again."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

from relkg.domain.decisions import Dismissal
from relkg.domain.namesakes import shared_key
from relkg.domain.rulings import Rulings
from relkg.domain.triples import Pair, pair_of

K = TypeVar("K")


@dataclass(frozen=True)
class Differences:
    keys: set[str]
    assertions: set[str]
    proposals: set[str]
    pairs: set[Pair]
    concepts: set[str]


def differences(old: Rulings, new: Rulings) -> Differences:
    hidden = (new.banned ^ old.banned) | _differing(new.removed, old.removed)
    keys = _differing(new.aliases.roots, old.aliases.roots)
    keys |= {key for side in (old, new) for root in hidden for key in side.aliases.members(root)}
    if (rejudged := new.rejudged_since(old)) is None:
        rejudged = _differing(new.verdicts, old.verdicts)
    triples = rejudged | _differing(new.stated, old.stated)
    triples |= new.vouched ^ old.vouched
    assertions = _differing(new.edits, old.edits)
    proposals = _differing(new.closed, old.closed)
    redirected = _differing(new.redirects, old.redirects)
    for side in (old, new):
        triples |= redirected | {side.redirects[source] for source in redirected & side.redirects.keys()}
        if keys:
            moved = (*side.stated, *side.redirects.values())
            triples |= {triple for triple in moved if not keys.isdisjoint(triple.pair)}
            edited = ((name, edit.triple) for name, edit in side.edits.items() if edit.triple)
            assertions |= {name for name, triple in edited if not keys.isdisjoint(triple.pair)}
    # A dismissed ending has no row to be found by, but its dismissal names the pair.
    answered = [side.closed[id].act for side in (old, new) for id in side.closed.keys() & proposals]
    pairs = {pair_of(*map(new.root, act.keys)) for act in answered if isinstance(act, Dismissal) and len(act.keys) == 2}
    concepts = _differing(new.names, old.names) | _differing(new.types, old.types)
    return Differences(
        keys=set(map(shared_key, keys)),
        assertions=assertions,
        proposals=proposals,
        pairs=pairs | {triple.pair for triple in triples},
        concepts=concepts | _differing(new.typed, old.typed),
    )


def _differing(one: Mapping[K, object], other: Mapping[K, object]) -> set[K]:
    if one == other:  # Far quicker, and the usual case.
        return set()
    return {key for key, value in one.items() if other.get(key) != value} | (other.keys() - one.keys())
