"""Keeps the retraction proposals, which are derived, in step with the relations and the documents' dates."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping

from relkg.domain.claims import Pair, Placed
from relkg.domain.names import digest
from relkg.domain.retractions import Retraction, by_exclusion, by_wording
from relkg.domain.weighing import cases
from relkg.store import derived, documents
from relkg.store.sql import Record, pair_text
from relkg.workspace.session import Tx

PlacedIn = Callable[[Tx, Iterable[Pair]], dict[Pair, list[Placed]]]


def refresh(tx: Tx, placed: Mapping[Pair, list[Placed]], relations: Iterable[Record], placed_in: PlacedIn) -> None:
    """For these pairs, and for the subjects of those of their relations, old or new, that are exclusive.

    A pair comes with its assertions only if one of them may end a relation.
    """
    found: dict[str, Iterable[Retraction]] = {pair_text(pair): () for pair in placed}
    for pair, between in placed.items():
        if between:
            found[pair_text(pair)] = by_wording(
                between, cases(pair, between, tx.rulings), _dates(tx, between), tx.rulings
            )
    exclusive = {name for name, kind in tx.schema.relations.items() if kind.exclusive}
    for subject, kind in {(r["subject_key"], r["relation_type"]) for r in relations if r["relation_type"] in exclusive}:
        pairs = derived.pairs_from(tx.db, subject, kind)
        rivals = placed_in(tx, pairs) if len(pairs) > 1 else {}
        every = (each for pair, between in rivals.items() for each in cases(pair, between, tx.rulings).items())
        mine = {triple: case for triple, case in every if triple[:2] == (subject, kind)}
        dates = _dates(tx, [item for between in rivals.values() for item in between])
        found[f"{subject}\n\n{kind}"] = by_exclusion(mine, dates, tx.rulings)
    rows: dict[tuple[str, str], Record] = {}
    for origin, retractions in found.items():
        for triple, cause, reason in retractions:  # The newest cause comes first, and is the one shown.
            if (id := digest("p", "end", triple.id)) not in tx.rulings.closed:
                row = {"id": id, "origin": origin, "relation_id": triple.id, "assertion_id": cause.id, "reason": reason}
                rows.setdefault((id, origin), row)
    derived.replace_retractions(tx.db, found, list(rows.values()))


def _dates(tx: Tx, placed: list[Placed]) -> dict[str, str | None]:
    return {id: row["date"] for id, row in documents.by_id(tx.db, {item.claim.document_id for item in placed}).items()}
