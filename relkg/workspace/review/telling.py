"""A typed statement becomes a plan, which is shown before it is applied as one decision."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

from relkg.domain.config import EngineOptions
from relkg.domain.decisions import Act
from relkg.domain.names import concept_name, storable
from relkg.domain.records import DEFAULT_CONCEPT_TYPE, Concept
from relkg.domain.relation import Relation
from relkg.domain.schema import FALLBACK
from relkg.domain.statements import ANY, Move, is_hedged
from relkg.domain.thresholds import rounded
from relkg.domain.triples import Triple
from relkg.domain.verdicts import Choice
from relkg.engines import make_interpreter
from relkg.errors import RelkgError, StaleDecisionError
from relkg.workspace.graph.facts import CURRENT, GraphFacts
from relkg.workspace.review import curation, decisions, verdicts
from relkg.workspace.review.decisions import Author
from relkg.workspace.session import Store, Tx

_LONGEST = 2000
_ORDER = ("remove_concept", "reject", "end", "deny", "add")


@dataclass(frozen=True)
class Step:
    action: str
    """add, deny, end, reject or remove_concept."""
    subject: str
    relation_type: str
    object: str
    context_hint: str | None
    sentence: str


@dataclass(frozen=True)
class Plan:
    statement: str
    steps: list[Step]
    """Removals first, then additions. With none, the statement changes nothing."""
    reasoning: list[str]
    _moves: list[Move] = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        return {"statement": self.statement, "steps": [vars(step) for step in self.steps], "reasoning": self.reasoning}


def plan(store: Store, statement: str, options: EngineOptions, *, delete: bool = False) -> Plan:
    statement = storable(statement).strip()
    if not 0 < len(statement) <= _LONGEST:
        raise RelkgError(f"A statement has from 1 to {_LONGEST:,} characters; add longer text as a document.")
    with store.read() as tx:
        read = make_interpreter(tx.schema, GraphFacts(tx), options).interpret(statement, delete=delete)
        if not read.understood:
            example = "“Delete Acme” or “Acme uses Kafka”" if delete else "“Acme uses Kafka” or “Ana left Acme”"
            raise RelkgError(f"That was not understood, so nothing has changed; write something like {example}.")
        planner = _Planner(tx, statement, read.moves)
    return Plan(statement, [step for step, _ in planner.steps], read.reasoning + planner.notes, read.moves)


def apply(store: Store, shown: Plan, by: Author) -> int:
    """Apply the plan in one transaction, if the graph still gives the plan that was shown."""
    with store.write() as tx:
        steps = _Planner(tx, shown.statement, shown._moves).steps
        if [step for step, _ in steps] != shown.steps:
            raise StaleDecisionError("The graph has changed since this plan was made; make the plan again.")
        if not steps:
            raise RelkgError("This plan changes nothing; reword the statement.")
        return decisions.record(tx, [act for _, act in steps], replace(by, note=f"{shown.statement} {by.note}"))


class _Planner:
    """Checks an interpreter's moves against the graph. Wrongly ending a true fact is the worst outcome."""

    def __init__(self, tx: Tx, statement: str, moves: list[Move]) -> None:
        self._tx, self._known, self._statement = tx, GraphFacts(tx), statement
        self._named = self._known.named_in(statement)
        self.notes: list[str] = []
        planned: dict[object, tuple[Step, Act]] = {}
        usable = [move for move in moves if self._is_usable(move)]
        added = {tx.rulings.canonical(self._triple(move)) for move in usable if move.action == "add"}
        for move in usable:
            if move.action == "remove_concept":
                planned |= self._concept_removal(move)
            elif move.action in ("add", "deny"):
                planned[tx.rulings.canonical(self._triple(move))] = self._statement_of(move)
            for row in self._removed_by(move, added):
                if (triple := tx.rulings.canonical(row.triple)) not in added:
                    planned.setdefault(triple, self._removal_of(row, "reject" if move.action == "reject" else "end"))
        self.steps = sorted(planned.values(), key=lambda each: _ORDER.index(each[0].action))

    def _triple(self, move: Move) -> Triple:
        return Triple(self._known.key(move.subject), move.relation_type, self._known.key(move.object))

    def _is_usable(self, move: Move) -> bool:
        limits, adds = self._tx.config.thresholds, move.action in ("add", "deny")
        # A denial of a current relation takes it out of the graph, so it must be as sure as a removal.
        removes = not adds or (
            move.action == "deny" and self._known.holds(move.subject, move.relation_type, move.object)
        )
        least = limits.remove_confidence if removes else limits.add_confidence
        what = " ".join(filter(None, (move.subject, move.relation_type, move.object)))
        why = None
        if move.action != "remove_concept" and move.relation_type not in self._tx.schema.relations.keys() - (
            {FALLBACK} if adds else set()
        ):
            why = "no edge can have that type"
        elif rounded(move.confidence) <= least:
            why = f"its confidence, {move.confidence:g}, is not above {least:g}"
        elif adds and (move.object.strip() in ("", ANY) or not self._tx.rulings.shows(self._triple(move))):
            why = "it needs two different concepts that are not banned"
        elif removes and self._known.key(move.subject) not in self._named and self._known.concept(move.subject):
            why = f"the statement does not name {move.subject}"
        elif removes and move.action in ("end", "deny") and self._is_doubtful(move):
            why = "the statement is hedged"
        if why:
            self.notes.append(f"Left out {what}: {why}.")
        return why is None

    def _is_doubtful(self, move: Move) -> bool:
        """Whether every sentence that names the subject is hedged."""
        key = self._known.key(move.subject)
        parts = [part for part in self._statement.replace("\n", ". ").split(". ") if key in self._known.named_in(part)]
        return all(map(is_hedged, parts or [self._statement]))

    def _removed_by(self, move: Move, added: set[Triple]) -> list[Relation]:
        if move.action in ("deny", "remove_concept"):
            return []
        triple, exclusive = self._triple(move), self._tx.schema.relations[move.relation_type].exclusive
        if move.action == "add":
            return self._displaced(move, triple) if exclusive else []
        replaced = any(other[:2] == triple[:2] for other in added)
        if move.object == ANY or triple.object not in self._named:
            if move.action == "end" and exclusive and replaced:
                return []  # The addition says what it displaces.
            if move.action == "end" and any(other.subject == triple.subject for other in added):
                self.notes.append(f"Left out a removal of {triple.type}: the statement is about another relation.")
                return []
            if move.object == ANY and (exclusive or move.action == "reject"):
                found = self._known.current(triple.subject, triple.type)
            elif move.object == ANY or self._known.concept(move.object):
                self.notes.append(f"Left out a removal of {triple.type}: the statement does not name its object.")
                return []
            else:
                found = []
        else:
            row = self._known.relation(triple)
            removable = CURRENT if move.action == "end" else (*CURRENT, "NEGATED", "ENDED")
            found = [row] if row and row.maturity in removable else []
        if not found:
            sentence = f"{move.subject} {self._tx.schema.reading(triple.type)} {move.object.replace(ANY, 'anything')}"
            self.notes.append(f"The graph does not hold that {sentence}, so there is nothing to remove.")
        return found

    def _displaced(self, move: Move, triple: Triple) -> list[Relation]:
        """The wildcard: the subject's other current relations of an exclusive type."""
        current = self._known.current(triple.subject, triple.type)
        others = [row for row in current if row.object_key != triple.object]
        repeat = any(row.object_key == triple.object and row.maturity == "VALIDATED" for row in current)
        if not others or repeat:
            return []
        unsure = rounded(move.confidence) <= self._tx.config.thresholds.remove_confidence
        if move.alongside or unsure or triple.subject not in self._named or self._is_doubtful(move):
            self.notes.append(f"It does not clearly replace {others[0].object}, so that stays; say so if it has ended.")
            return []
        self.notes.append(f"{triple.type} is exclusive, so ({move.subject}, {triple.type}, *) ends.")
        return others

    def _statement_of(self, move: Move) -> tuple[Step, Act]:
        triple, schema = self._triple(move), self._tx.schema
        ends = [
            Concept(row.name, row.type) if (row := self._known.concept(name)) else
            Concept(concept_name(name), kind if kind in schema.concepts else DEFAULT_CONCEPT_TYPE)
            for name, kind in ((move.subject, move.subject_type), (move.object, move.object_type))
        ]  # fmt: skip
        before = self._known.relation(triple)
        scope = None if move.action == "deny" else move.scope or (before.scope if before else None)
        verdict = verdicts.stating(self._tx, "deny" if move.action == "deny" else "accept", triple, "", overrule=True)
        verdict = replace(verdict, scope=scope, stated=True, concepts=tuple(ends))
        sentence = f"{ends[0].name} {schema.reading(triple.type, negated=move.action == 'deny')} {ends[1].name}"
        sentence += f" ({scope})" if scope else ""
        return Step(move.action, ends[0].name, triple.type, ends[1].name, scope, sentence), verdict

    def _removal_of(self, row: Relation, action: str) -> tuple[Step, Act]:
        (verdict,) = verdicts.verdicts_for(self._tx, [Choice(row.id, action, overrule=True)], "")
        sentence = f"{row.subject} {self._tx.schema.reading(row.relation_type)} {row.object}"
        return Step(action, row.subject, row.relation_type, row.object, row.scope, sentence), verdict

    def _concept_removal(self, move: Move) -> dict[object, tuple[Step, Act]]:
        if not (row := self._known.concept(move.subject)):
            self.notes.append(f"There is no concept {move.subject}, so there is nothing to remove.")
            return {}
        sentence = f"{row.name}, and its relations ({row.relations})"
        return {row.key: (Step(move.action, row.name, "", "", None, sentence), curation.removal(self._tx, row.key))}
