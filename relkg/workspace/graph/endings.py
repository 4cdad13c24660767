"""Keeps the proposals to end a relation, which are derived, in step with the assertions and the documents' dates."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from relkg.domain.cases import cases
from relkg.domain.endings import Ending, by_exclusion, by_wording
from relkg.domain.relation import KeyedRelation
from relkg.domain.triples import Pair, Placed
from relkg.store import derived, proposals
from relkg.store.sql import pair_text
from relkg.workspace.graph.placing import background, placed_in
from relkg.workspace.session import Tx


def refresh(tx: Tx, placed: Mapping[Pair, list[Placed]], relations: Iterable[KeyedRelation]) -> set[Pair]:
    """Derive the endings of these pairs, and of the subjects of those of these relations whose type is exclusive.

    A pair needs its assertions only if one of them is an ending. Gives the pairs whose endings have changed.
    """
    known = background(tx, {})
    found: dict[str, list[Ending]] = {
        pair_text(pair): list(by_wording(between, cases(pair, between, known), known)) if between else []
        for pair, between in placed.items()
    }
    exclusive = {name for name, kind in tx.schema.relations.items() if kind.exclusive}
    for subject, kind in {each.triple[:2] for each in relations if each.relation_type in exclusive}:
        pairs = derived.pairs_from(tx.db, subject, kind)
        rivals = placed_in(tx, pairs) if len(pairs) > 1 else {}
        every = (each for pair, between in rivals.items() for each in cases(pair, between, known).items())
        mine = {triple: case for triple, case in every if triple[:2] == (subject, kind)}
        found[f"{subject}\n\n{kind}"] = list(by_exclusion(mine, known))
    return proposals.replace_endings(tx.db, found)
