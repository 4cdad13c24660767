"""The steps of a plan. Each is made together with the act that records it, and shows the verdicts that it meets."""

from __future__ import annotations

from dataclasses import dataclass, replace

from relkg.domain.concepts import Node
from relkg.domain.decisions import Act, Outcome
from relkg.domain.names import concept_name
from relkg.domain.records import DEFAULT_CONCEPT_TYPE, Concept
from relkg.domain.relation import Relation, qualification
from relkg.domain.rulings import Ruling
from relkg.domain.statements import Move
from relkg.domain.triples import Triple
from relkg.domain.verdicts import Choice
from relkg.store import views
from relkg.workspace.graph.facts import GraphFacts
from relkg.workspace.review import curation, verdicts
from relkg.workspace.session import Tx


@dataclass(frozen=True)
class MetVerdict:
    """A verdict that stands on a relation which a step touches."""

    number: int
    reviewer: str
    is_replaced: bool
    sentence: str


@dataclass(frozen=True)
class Step:
    action: str
    """add, deny, end, reject or remove_concept."""
    subject: str
    relation_type: str
    object: str
    context_hint: str | None
    sentence: str
    verdicts: tuple[MetVerdict, ...]

    def verdicts_of_others(self, reviewer: str) -> list[MetVerdict]:
        return [each for each in self.verdicts if each.reviewer != reviewer.strip()]


def stating(tx: Tx, move: Move, triple: Triple) -> tuple[Step, Act]:
    """Adds a relation, or denies it. A verdict that says the same already stays its author's."""
    known, denies = GraphFacts(tx), move.action == "deny"
    subject, target = ends = tuple(
        Concept(node.name, node.type) if (node := known.concept(name)) else
        Concept(concept_name(name), kind if kind in tx.schema.concepts else DEFAULT_CONCEPT_TYPE)
        for name, kind in ((move.subject, move.subject_type), (move.object, move.object_type))
    )  # fmt: skip
    before, outcome = known.relation(triple), Outcome.DENY if denies else Outcome.ACCEPT
    keeps_scope = before is not None and not before.is_denial
    scope = None if denies else move.scope or (before.scope if before and keeps_scope else None)
    standing = _standing(tx, triple)
    replaces = any((each.verdict.outcome, each.verdict.scope) != (outcome, scope) for each in standing)
    verdict = verdicts.stating(tx, outcome, triple, "", overrule=replaces)
    plain = f"{subject.name} {tx.schema.reading(triple.type)} {target.name}"
    met = tuple(_met(each, plain, is_replaced=replaces) for each in standing)
    sentence = f"{subject.name} {tx.schema.reading(triple.type, negated=denies)} {target.name}"
    sentence += qualification(scope, before.exceptions if before and keeps_scope and not denies else ())
    step = Step(move.action, subject.name, triple.type, target.name, scope, sentence, met)
    return step, replace(verdict, scope=scope, stated=True, concepts=ends)


def removing(tx: Tx, relation: Relation, action: str, until: str | None) -> tuple[Step, Act]:
    """Ends a relation, or rejects it. `until` is the date that the statement gives."""
    (verdict,) = verdicts.verdicts_for(tx, [Choice(relation.id, action, overrule=True)], "")
    sentence = plain = _plainly(tx, relation)
    if action == "end" and until:
        verdict, sentence = replace(verdict, until=until), f"{plain}, until {until}"
    met = tuple(_met(each, plain) for each in _standing(tx, relation.triple))
    step = Step(action, relation.subject, relation.relation_type, relation.object, relation.scope, sentence, met)
    return step, verdict


def removing_concept(tx: Tx, node: Node) -> tuple[Step, Act]:
    decided = views.by_id(tx.db, [triple.id for triple in tx.rulings.verdicts if node.key in triple.pair])
    met = [_met(ruling, _plainly(tx, each)) for each in decided.values() for ruling in _standing(tx, each.triple)]
    sentence = f"{node.name}, and its relations ({node.relations})"
    step = Step("remove_concept", node.name, "", "", None, sentence, tuple(sorted(met, key=lambda each: each.number)))
    return step, curation.removal(tx, node.key)


def _standing(tx: Tx, triple: Triple) -> list[Ruling]:
    return list(tx.rulings.verdicts.get(tx.rulings.canonical(triple), ()))


def _met(ruling: Ruling, plain: str, *, is_replaced: bool = True) -> MetVerdict:
    said = f"{ruling.in_words(f'“{plain}”', with_scope=True)} on {ruling.entry.made_at[:10]}"
    effect = "This step overrules that." if is_replaced else "This step agrees."
    return MetVerdict(ruling.entry.id, ruling.entry.reviewer, is_replaced, f"{said}. {effect}")


def _plainly(tx: Tx, relation: Relation) -> str:
    return f"{relation.subject} {tx.schema.reading(relation.relation_type)} {relation.object}"
