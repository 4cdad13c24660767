"""The queue of proposals, and decisions on them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from relkg.domain.decisions import Act, Amendment, ConceptChange, Dismissal
from relkg.domain.endings import Ending
from relkg.domain.filters import Filter
from relkg.domain.proposals import CONCEPT_TESTS, StoredProposal
from relkg.domain.relation import Evidence, GivenVerdict, Relation
from relkg.domain.rulings import VERBS
from relkg.domain.states import Maturity, Stance
from relkg.domain.text import plural
from relkg.domain.triples import Placed, Triple
from relkg.domain.verdicts import AGREE, Choice, Shown, check_unopposed, in_own_keys
from relkg.domain.weighing import weigh
from relkg.errors import RelkgError, StaleDecisionError
from relkg.store import assertions, proposals, views
from relkg.workspace.graph import concepts, placing, relations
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
    """What accepting it would change, and whose verdicts that touches."""
    relation_ids: list[str]
    evidence: list[Evidence]
    shown: Shown

    def to_dict(self) -> dict[str, Any]:
        record = vars(self) | {"evidence": [item.to_dict() for item in self.evidence]}
        return {name: value for name, value in record.items() if name != "shown"}


def best_first(store: Store, where: Filter, limit: int | None = None) -> list[Proposal]:
    with store.read() as tx:
        ids = proposals.open_ids(tx.db, where, limit)
        stored, endings = _open(tx, ids), _open_endings(tx, ids)
        return [_of_ending(tx, endings[id]) if id in endings else _of_finding(tx, stored[id]) for id in ids]


def _open(tx: Tx, ids: Iterable[str]) -> dict[str, list[StoredProposal]]:
    grouped = defaultdict(list)
    for each in sorted(proposals.by_id(tx.db, ids), key=lambda each: each.assertion_id):
        if each.relation_id:
            grouped[each.id].append(each)
    return grouped


def _open_endings(tx: Tx, ids: Iterable[str]) -> dict[str, Ending]:
    """Each with its newest cause."""
    return {ending.id: ending for ending in reversed(proposals.endings_by_id(tx.db, ids))}


def _of_ending(tx: Tx, ending: Ending) -> Proposal:
    (relation,) = relations.detailed(tx, list(views.by_id(tx.db, [ending.relation_id]).values()))
    causes = sorted(relation.taking(Stance.ENDS), key=lambda item: item.id != ending.assertion_id)
    goes = ", so that its edge goes" * (relation.maturity is Maturity.VALIDATED)
    effect = f"Marks the relation ended{goes}; it stays in the history.{_whose(tx, [relation])}"
    before, quotes = relation.sentence(tx.schema), [*causes, *relation.supporting]
    return Proposal(
        ending.id,
        "end_relation",
        "retraction",
        ending.reason,
        before,
        "ended",
        effect,
        [relation.id],
        quotes,
        Shown.of(relation),
    )


def _of_finding(tx: Tx, stored: list[StoredProposal]) -> Proposal:
    first, change = stored[0], stored[0].change
    placed = list(map(tx.rulings.place, assertions.keyed(tx.db, (each.assertion_id for each in stored))))
    evidence = list(relations.evidence_of(tx, (item.assertion for item in placed)).values())
    reason, after = first.reason, None
    if "concept" in change:
        key = _concept_key(tx, first, placed[0])
        concept = concepts.by_key(tx, [key])[key]
        before = f"{concept.name} ({concept.type})"
        if first.kind == "remove_concept":
            edges = plural(views.count(tx.db, Filter(concept=key, maturities=(Maturity.VALIDATED,))), "edge")
            effect = (
                "Bans the concept, in every document and in all that come later, until this is undone."
                f" That takes away {plural(concept.relations, 'relation')} and {edges}."
            )
            reason = f"{CONCEPT_TESTS[first.finding].capitalize()}. {reason}"
        else:
            after, effect = f"{concept.name} ({change['type']})", "Changes the concept's type, and no relation."
    else:
        item, target = placed[0], _corrected(placed[0], change) if change else None
        before = _sentence(tx, item.as_said, item)
        after = _sentence(tx, target, item) if target else None
        effect = _effect(tx, first, item, target)
    touched = relations.detailed(tx, _decided_and_touched(tx, first, placed[0]))
    shown = Shown(tuple(each.number for relation in touched for each in relation.verdicts))
    ids = sorted({each.relation_id or "" for each in stored})
    effect += _whose(tx, touched)
    return Proposal(first.id, first.kind, first.finding, reason, before, after, effect, ids, evidence, shown)


def _decided_and_touched(tx: Tx, proposal: StoredProposal, item: Placed) -> list[Relation]:
    """The decided relations that accepting it would take a quote from, give one to, or remove."""
    if proposal.kind == "reclassify_concept":
        return []
    if proposal.kind == "remove_concept":
        key = _concept_key(tx, proposal, item)
        triples = [triple for triple in tx.rulings.verdicts if key in triple.pair]
    else:
        triples = [
            item.triple,
            *([tx.rulings.destination(_corrected(item, proposal.change))] if proposal.change else []),
        ]
    return list(views.by_id(tx.db, {triple.id for triple in triples if triple in tx.rulings.verdicts}).values())


def _whose(tx: Tx, touched: Iterable[Relation]) -> str:
    def told(verdict: GivenVerdict, relation: Relation) -> str:
        return f" {verdict.reviewer} {VERBS[verdict.outcome]} “{relation.sentence(tx.schema)}”."

    return "".join(told(each, relation) for relation in touched for each in relation.verdicts if not each.on_opposite)


def _concept_key(tx: Tx, proposal: StoredProposal, item: Placed) -> str:
    """The concept that stands where the proposal's did, as the mention may have been moved since."""
    key, said = tx.rulings.root(proposal.change["concept"]), item.as_said
    if key in item.triple.pair:
        return key
    return said.subject if item.assertion.subject_key == proposal.change["concept"] else said.object


def _corrected(item: Placed, change: dict[str, str]) -> Triple:
    triple = item.as_said._replace(type=change.get("type", item.triple.type))
    return triple.reversed() if "reverse" in change else triple


def _sentence(tx: Tx, triple: Triple, item: Placed) -> str:
    nodes = concepts.by_key(tx, triple.pair)
    reading = tx.schema.reading(triple.type, negated=item.assertion.is_negated)
    return f"{nodes[triple.subject].name} {reading} {nodes[triple.object].name}"


def _effect(tx: Tx, proposal: StoredProposal, item: Placed, target: Triple | None) -> str:
    """Weighs the two concepts' relations as they would be, without writing anything."""
    pair = item.triple.pair
    placed = placing.placed_in(tx, [pair])
    known = placing.background(tx, placed, placing.doubted(tx, placed[pair], but_for=proposal.id))

    def maturities(version: Placed) -> dict[str, str]:
        between = [version if each.assertion.id == item.assertion.id else each for each in placed[pair]]
        weighed = weigh(pair, between, known, tx.config.thresholds)
        return {each.id: each.maturity.lower().replace("_", " ") for each in weighed}

    moved = tx.rulings.destination(target) if target else item.triple
    accepted, dismissed = maturities(item._replace(triple=moved, live=bool(target))), maturities(item)
    left = accepted.get(item.triple.id)
    effect = f"{'Moves' if target else 'Strikes'} this quote; the relation {f'is then {left}' if left else 'goes'}"
    if target and moved.id in accepted:
        effect += f", and the corrected one is {accepted[moved.id]}"
    return f"{effect}. If dismissed, the relation is {dismissed[item.triple.id]}."


def decide(store: Store, choices: Sequence[Choice], by: Author) -> int:
    """Accept or dismiss proposals, as one batch."""
    for choice in choices:
        if choice.action not in ("accept", AGREE, "dismiss"):
            raise RelkgError(f"A proposal cannot be given '{choice.action}'; accept or dismiss it.")
    with decisions.deciding(store, by) as tx:
        return _decide(tx, list({choice.id: choice for choice in choices}.values()), by)


def auto_accept(tx: Tx, ids: Iterable[str]) -> None:
    """Accept those of the kinds that the settings name, unless that touches something that a person has decided."""
    if tx.config.auto_accept:
        fresh = _open(tx, set(ids) - {entry.proposal for entry in tx.snapshot.log})
        chosen = [
            Choice(id, "accept")
            for id, (first, *_) in sorted(fresh.items())
            if first.kind in tx.config.auto_accept and not _decided_and_touched(tx, first, _placed(tx, first))
        ]
        if chosen:
            _decide(tx, chosen, AUTOMATIC)


def _decide(tx: Tx, choices: Sequence[Choice], by: Author) -> int:
    ids = [choice.id for choice in choices]
    stored, endings = _open(tx, ids), _open_endings(tx, ids)
    acts = []
    for choice in choices:
        if choice.id in endings:
            acts.append(_on_ending(tx, endings[choice.id], choice, by.name))
        elif choice.id in stored:
            acts.append(_on_finding(tx, stored[choice.id][0], choice, by.name))
        elif closed := tx.rulings.closed.get(choice.id):
            verb = "dismissed" if isinstance(closed.act, Dismissal) else "accepted"
            raise StaleDecisionError(f"{closed.reviewer} has already {verb} that proposal; undo that to change it.")
        else:
            raise RelkgError(f"There is no open proposal {choice.id}; take an id from the queue as it stands.")
    return decisions.record(tx, acts, by, ids)


def _on_ending(tx: Tx, ending: Ending, choice: Choice, reviewer: str) -> Act:
    if choice.action != "dismiss":
        return verdicts.verdicts_for(tx, [replace(choice, id=ending.relation_id, action="end")], reviewer)[0]
    triple = tx.rulings.canonical(views.by_id(tx.db, [ending.relation_id])[ending.relation_id].triple)
    case, earlier = placing.case_of(tx, triple), tx.rulings.dismissal_of_ending(triple)
    causes = {each.document_id for each in case.endings}
    if choice.shown and choice.shown.documents_against is not None:
        causes &= set(choice.shown.documents_against)
    return Dismissal(keys=triple.pair, documents=tuple(sorted(causes.union((earlier and earlier.documents) or ()))))


def _placed(tx: Tx, proposal: StoredProposal) -> Placed:
    return tx.rulings.place(assertions.keyed(tx.db, [proposal.assertion_id])[0])


def _on_finding(tx: Tx, proposal: StoredProposal, choice: Choice, reviewer: str) -> Act:
    item, change = _placed(tx, proposal), proposal.change
    keys = tuple(tx.rulings.aliases.members(_concept_key(tx, proposal, item))) if "concept" in change else ()
    if choice.action == "dismiss":
        return Dismissal(keys=keys[:1] or item.triple.pair)
    for relation in _decided_and_touched(tx, proposal, item):
        standing = tx.rulings.verdicts[tx.rulings.canonical(relation.triple)]
        check_unopposed(
            [each for each in standing if each.entry.reviewer != reviewer],
            choice,
            reviewer,
            relation.sentence(tx.schema),
        )
    if proposal.kind == "remove_concept":
        return ConceptChange(action="ban", keys=keys)
    if proposal.kind == "reclassify_concept":
        return ConceptChange(action="classify", keys=keys, type=change["type"])
    struck = Amendment(action="strike", assertion=item.assertion.id, was=item.triple)
    if proposal.kind == "remove_fact":
        return struck
    return replace(struck, action="amend", triple=in_own_keys(_corrected(item, change), item.assertion, tx.rulings))
