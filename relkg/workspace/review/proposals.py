"""The queue of proposals, and decisions on them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from relkg.domain import answers
from relkg.domain.claims import Pair, Placed, Triple
from relkg.domain.decisions import Act, Amendment, ConceptChange, Dismissal
from relkg.domain.proposals import CONCEPT_TESTS, DOUBTS
from relkg.domain.relation import Evidence
from relkg.domain.weighing import weigh
from relkg.errors import RelkgError, StaleDecisionError
from relkg.store import assertions, derived, views
from relkg.store.sql import Record
from relkg.store.views import Filter
from relkg.workspace.graph import consolidate, relations
from relkg.workspace.review import decisions, verdicts
from relkg.workspace.review.decisions import Author
from relkg.workspace.session import Store, Tx

AUTOMATIC = Author("auto-accept", "Accepted by a setting.")


@dataclass(frozen=True)
class Proposal:
    id: str
    kind: str
    finding: str
    reason: str
    before: str
    after: str | None
    """None for a removal."""
    effect: str
    """What accepting it would change."""
    relation_ids: list[str]
    evidence: list[Evidence]

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"evidence": [dict(vars(item)) for item in self.evidence]}


def best_first(store: Store, where: Filter, limit: int | None = None) -> list[Proposal]:
    with store.read() as tx:
        ids = views.open_proposals(tx.db, where, limit)
        rows = _open_rows(tx, ids)
        endings = derived.retractions_by_id(tx.db, ids)
        return [_retraction(tx, endings[id]) if id in endings else _proposal(tx, rows[id]) for id in ids]


def _retraction(tx: Tx, row: Record) -> Proposal:
    (relation,) = relations.detailed(tx, list(views.by_id(tx.db, [row["relation_id"]]).values()))
    (cause,) = relations.evidence_of(tx, assertions.claims_by(tx.db, "id", [row["assertion_id"]])).values()
    support = [item for item in relation.evidence if not item.is_negated]
    before = answers.claim(relation, tx.schema)
    effect = (
        f"Marks the relation ended{', so that its edge goes' * (relation.maturity == 'VALIDATED')}; it"
        " stays in the history."
    )
    return Proposal(
        row["id"],
        "end_relation",
        "retraction",
        row["reason"],
        before,
        "ended",
        effect,
        [relation.id],
        [cause, *support],
    )


def _open_rows(tx: Tx, ids: Iterable[str]) -> dict[str, list[Record]]:
    grouped: dict[str, list[Record]] = defaultdict(list)
    for row in sorted(assertions.proposals_by(tx.db, "id", ids), key=lambda row: row["assertion_id"]):
        if row["relation_id"]:
            grouped[row["id"]].append(row)
    return grouped


def _proposal(tx: Tx, rows: list[Record]) -> Proposal:
    first, change = rows[0], rows[0]["change"]
    placed = [tx.rulings.place(c) for c in assertions.claims_by(tx.db, "id", (row["assertion_id"] for row in rows))]
    evidence = list(relations.evidence_of(tx, (item.claim for item in placed)).values())
    reason, after = first["reason"], None
    if "concept" in change:
        key = _concept_key(tx, first, placed[0])
        concept = derived.concepts_by_key(tx.db, [key])[key]
        before = f"{concept['name']} ({concept['type']})"
        if first["kind"] == "remove_concept":
            edges = views.count(tx.db, Filter(concept=key, maturities=("VALIDATED",)))
            effect = f"Removes the concept from every document; relations lost: {concept['relations']}, edges: {edges}."
            reason = f"{CONCEPT_TESTS[first['finding']].capitalize()}. {reason}"
        else:
            after, effect = f"{concept['name']} ({change['type']})", "Changes the concept's type, and no relation."
    else:
        item, target = placed[0], _corrected(placed[0], change) if change else None
        before = _sentence(tx, item.as_said, item)
        after = _sentence(tx, target, item) if target else None
        effect = _effect(tx, first, item, target)
    ids = sorted({row["relation_id"] for row in rows})
    return Proposal(first["id"], first["kind"], first["finding"], reason, before, after, effect, ids, evidence)


def _concept_key(tx: Tx, row: Record, item: Placed) -> str:
    """The concept that stands where the proposal's did, as the mention may have been moved since."""
    key, said = tx.rulings.root(row["change"]["concept"]), item.as_said
    if key in item.triple.pair:
        return key
    return said.subject if item.claim.subject_key == row["change"]["concept"] else said.object


def _corrected(item: Placed, change: dict[str, str]) -> Triple:
    triple = item.as_said._replace(type=change.get("type", item.triple.type))
    return triple.reversed() if "reverse" in change else triple


def _sentence(tx: Tx, triple: Triple, item: Placed) -> str:
    names = {key: row["name"] for key, row in derived.concepts_by_key(tx.db, triple.pair).items()}
    reading = tx.schema.reading(triple.type, negated=item.claim.is_negated)
    return f"{names[triple.subject]} {reading} {names[triple.object]}"


def _effect(tx: Tx, proposal: Record, item: Placed, target: Triple | None) -> str:
    """Weighs the two concepts' relations as they would be, without writing anything."""
    pair: Pair = item.triple.pair
    placed = consolidate.placed_in(tx, [pair])[pair]
    others = assertions.proposals_by(tx.db, "assertion_id", (each.claim.id for each in placed))
    doubted = frozenset(
        row["assertion_id"]
        for row in others
        if row["relation_id"] and row["kind"] in DOUBTS and row["id"] != proposal["id"]
    )
    are_copies = consolidate.copy_test(tx, [placed])

    def maturities(version: Placed) -> dict[str, str]:
        between = [version if each.claim.id == item.claim.id else each for each in placed]
        rows = weigh(pair, between, tx.rulings, doubted, tx.config.thresholds, are_copies)
        return {row["id"]: row["maturity"].lower().replace("_", " ") for row in rows}

    moved = tx.rulings.canonical(target) if target else item.triple
    moved = tx.rulings.redirects.get(moved, moved)
    accepted, dismissed = maturities(item._replace(triple=moved, live=bool(target))), maturities(item)
    left = accepted.get(item.triple.id)
    effect = f"{'Moves' if target else 'Strikes'} this quote; the relation {f'is then {left}' if left else 'goes'}"
    if target and moved.id in accepted:
        effect += f", and the corrected one is {accepted[moved.id]}"
    return f"{effect}. If dismissed, the relation is {dismissed[item.triple.id]}."


def decide(store: Store, ids: Sequence[str], action: str, by: Author) -> int:
    """Accept or dismiss proposals, as one batch."""
    if action not in ("accept", "dismiss"):
        raise RelkgError(f"A proposal cannot be given '{action}'; accept or dismiss it.")
    with store.write() as tx:
        return _decide(tx, list(dict.fromkeys(ids)), action, by)


def auto_accept(tx: Tx, ids: Iterable[str]) -> None:
    """Accept those of the kinds that the settings name, unless someone has decided them before."""
    if tx.config.auto_accept:
        fresh = set(ids) - {entry.proposal for entry in tx.snapshot.log}
        chosen = [id for id, rows in sorted(_open_rows(tx, fresh).items()) if rows[0]["kind"] in tx.config.auto_accept]
        if chosen:
            _decide(tx, chosen, "accept", AUTOMATIC)


def _decide(tx: Tx, ids: Sequence[str], action: str, by: Author) -> int:
    rows, endings = _open_rows(tx, ids), derived.retractions_by_id(tx.db, ids)
    for id in ids:
        if closed := tx.rulings.closed.get(id):
            verb = "dismissed" if isinstance(closed.act, Dismissal) else "accepted"
            raise StaleDecisionError(f"{closed.reviewer} has already {verb} that proposal; undo that to change it.")
        if id not in rows and id not in endings:
            raise RelkgError(f"There is no open proposal {id}; take an id from the queue as it stands.")
    acts = [_ending(tx, endings[id], action) if id in endings else _act(tx, rows[id][0], action) for id in ids]
    return decisions.record(tx, acts, by, ids)


def _ending(tx: Tx, row: Record, action: str) -> Act:
    (verdict,) = verdicts.verdicts(tx, [verdicts.Choice(row["relation_id"], "end")])
    return verdict if action == "accept" else Dismissal(keys=verdict.triples[0].pair)


def _act(tx: Tx, row: Record, action: str) -> Act:
    item = tx.rulings.place(assertions.claims_by(tx.db, "id", [row["assertion_id"]])[0])
    change = row["change"]
    if "concept" in change:
        keys = tuple(tx.rulings.aliases.members(_concept_key(tx, row, item)))
        if action == "dismiss":
            return Dismissal(keys=keys[:1])
        if row["kind"] == "remove_concept":
            return ConceptChange(action="ban", keys=keys)
        return ConceptChange(action="classify", keys=keys, type=change["type"])
    if action == "dismiss":
        return Dismissal(keys=item.triple.pair)
    struck = Amendment(action="strike", assertion=item.claim.id, was=item.triple)
    if row["kind"] == "remove_fact":
        return struck
    return replace(struck, action="amend", triple=verdicts.in_own_keys(tx, _corrected(item, change), item.claim))
