"""Checking an interpreter's moves against the statement and the graph."""

from __future__ import annotations

from relkg.domain.decisions import Act
from relkg.domain.relation import Relation
from relkg.domain.schema import DUTY_TYPES, FALLBACK
from relkg.domain.statements import ANY, Move
from relkg.domain.states import Maturity
from relkg.domain.thresholds import rounded
from relkg.domain.triples import Triple
from relkg.domain.updates import replacing, safety, times
from relkg.workspace.graph.facts import CURRENT, GraphFacts
from relkg.workspace.review import steps
from relkg.workspace.review.steps import Step
from relkg.workspace.session import Tx

_ORDER = ("remove_concept", "reject", "end", "deny", "add")


class Planner:
    def __init__(self, tx: Tx, statement: str, moves: list[Move]) -> None:
        self._tx, self._known, self._statement = tx, GraphFacts(tx), statement
        self._named = self._known.named_in(statement)
        self.notes: list[str] = []
        usable = [move for move in moves if self._is_usable(move)]
        self._added = {tx.rulings.canonical(self._triple(move)) for move in usable if move.action == "add"}
        ended = (self._triple(move) for move in usable if move.action == "end")
        self._ended = {triple for triple in ended if triple.object in self._named}
        planned: dict[Triple | str, tuple[Step, Act]] = {}
        for move in usable:
            planned = planned | self._own_step(move)
            until = times.date_in(safety.sentences_on(move, statement, self._known))
            for relation in self._removed_by(move):
                if (triple := tx.rulings.canonical(relation.triple)) not in (*self._added, *planned):
                    planned[triple] = steps.removing(
                        tx, relation, "reject" if move.action == "reject" else "end", until
                    )
        self.acts = dict(sorted(planned.values(), key=lambda each: _ORDER.index(each[0].action)))
        """Each step, with the act that records it."""

    def _triple(self, move: Move) -> Triple:
        return Triple(self._known.key(move.subject), move.relation_type, self._known.key(move.object))

    def _own_step(self, move: Move) -> dict[Triple | str, tuple[Step, Act]]:
        if move.action in ("add", "deny"):
            triple = self._triple(move)
            return {self._tx.rulings.canonical(triple): steps.stating(self._tx, move, triple)}
        if move.action == "remove_concept":
            if node := self._known.concept(move.subject):
                return {node.key: steps.removing_concept(self._tx, node)}
            self.notes.append(f"There is no concept {move.subject}, so there is nothing to remove.")
        return {}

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
        elif move.relation_type in DUTY_TYPES:
            why = "a duty belongs to its document, and is decided there"
        elif rounded(move.confidence) <= least:
            why = f"its confidence, {move.confidence:g}, is not above {least:g}"
        elif adds and (move.object.strip() in ("", ANY) or not self._tx.rulings.shows(self._triple(move))):
            why = "it needs two different concepts that are not banned"
        elif removes and self._known.key(move.subject) not in self._named and self._known.concept(move.subject):
            why = f"the statement does not name {move.subject}"
        else:
            why = safety.why_not_said(move, self._statement, self._tx.schema, self._known)
        if why:
            self.notes.append(f"Left out {what}: {why}.")
        return why is None

    def _removed_by(self, move: Move) -> list[Relation]:
        if move.action in ("deny", "remove_concept"):
            return []
        triple, exclusive = self._triple(move), self._tx.schema.relations[move.relation_type].exclusive
        if move.action == "add":
            return self._displaced(move, triple) if exclusive else []
        replaced = any(other[:2] == triple[:2] for other in self._added)
        if move.object == ANY or triple.object not in self._named:
            if move.action == "end" and exclusive and replaced:
                return []  # The addition says what it displaces.
            if move.action == "end" and any(other.subject == triple.subject for other in self._added):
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
            removable = CURRENT if move.action == "end" else (*CURRENT, Maturity.NEGATED, Maturity.ENDED)
            found = [row] if row and row.maturity in removable else []
        if move.action == "end" and found and (why := safety.why_not_ended(found[0], self._statement)):
            self.notes.append(f"{found[0].object} stays, as {why}; say so if the job has ended.")
            return []
        if not found:
            sentence = f"{move.subject} {self._tx.schema.reading(triple.type)} {move.object.replace(ANY, 'anything')}"
            self.notes.append(f"The graph does not hold that {sentence}, so there is nothing to remove.")
        return found

    def _displaced(self, move: Move, triple: Triple) -> list[Relation]:
        """The wildcard: the subject's other current relations of an exclusive type."""
        current = self._known.current(triple.subject, triple.type)
        others = [row for row in current if row.triple not in (triple, *self._ended)]
        repeat = any(row.object_key == triple.object and row.maturity is Maturity.VALIDATED for row in current)
        if not others or repeat:
            return []
        unsure = rounded(move.confidence) <= self._tx.config.thresholds.remove_confidence
        several = sum(other[:2] == triple[:2] for other in self._added) > 1
        ended = []
        for row in others:
            why = replacing.why_not_replaced(move, row.object, self._statement, self._known)
            if why or unsure or several or triple.subject not in self._named:
                why = why or "it is not clearly replaced"
                self.notes.append(f"{row.object} stays, as {why}; say so if it has ended.")
            else:
                ended.append(row)
        if ended:
            self.notes.append(f"{triple.type} is exclusive, so ({move.subject}, {triple.type}, *) ends.")
        return ended
