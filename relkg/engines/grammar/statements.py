"""Statements that add, deny and end relations. Where the wording leaves doubt, nothing is ended."""

from __future__ import annotations

import re
from dataclasses import replace
from datetime import date

from relkg.domain.schema import FALLBACK, Schema
from relkg.domain.statements import ANY, Interpretation, Known, Move, is_hedged
from relkg.domain.vague import why_no_concept
from relkg.engines.embedded.cues import Sense
from relkg.engines.embedded.lexicon import is_participle
from relkg.engines.grammar import rewriting
from relkg.engines.grammar.clauses import BE, Clause, best_clause, name, plain

_CONDITION = re.compile(r" (?:if|unless|when|where|provided|until|next|tomorrow|soon|starting|as long as)\b")
_QUALIFIER = re.compile(r",? (?=(?:for|in|on|during|within|under|because|to|as|if|unless|when|where|with|via|from) )")
_ALONGSIDE = re.compile(r"\b(?:also|too|as well|part[- ]time|on the side|sometimes|on \w+days|on weekends)\b")
_NO_PLACE = re.compile(r"(?:home|night|weekends?|times|free|fun|once|scale|\d[\d:.]* ?(?:am|pm)?)$")
_NO_NAME = re.compile(r"\b(?:that|which|who|whom|because|said|says|is|are|was|were|has|have|not|no|but|whether)\b")
_NEGATIVE = re.compile(r"(?:lack|incompatible|exempt)")
_COMMAND = re.compile(
    r"(?i)(?:please )?(?:delete|remove|forget|erase)(?: about| everything about| the concept| the fact)?(?: that)?:? "
)
_MODALS = {"can", "must", "shall"}
_MOST_WORDS = 9


class GrammarInterpreter:
    def __init__(self, schema: Schema, known: Known) -> None:
        self._schema, self._known = schema, known

    def interpret(self, statement: str, *, delete: bool) -> Interpretation:
        if delete:
            return self._deletion(plain(statement))
        found, subject = Interpretation(understood=False), ""
        if _COMMAND.match(statement.strip()):
            return Interpretation([], ["Nothing is deleted outside delete mode."])
        for sentence in rewriting.sentences(statement):
            if is_hedged(sentence):
                found.reasoning.append(f"“{sentence}” is not stated as a present fact, so it changes nothing.")
                found.understood = True
                continue
            for text in rewriting.clauses(plain(sentence), self._schema, self._is_known):
                text = rewriting.with_subject(text, subject)
                read = self._clause(text)
                subject = read.moves[0].subject if read.moves else subject
                found.moves += read.moves
                found.reasoning += read.reasoning or [f"“{text}” was not understood, and is left out."]
                found.understood |= bool(read.reasoning)
        return found

    def _is_known(self, text: str) -> bool:
        return self._known.type_of(text) is not None

    def _deletion(self, text: str) -> Interpretation:
        """Relations go, unless a concept itself is named."""
        if (command := _COMMAND.match(text)) and not self._is_known(text):
            text = text[command.end() :]
        if self._is_known(name(text)):
            return Interpretation([Move("remove_concept", name(text))], [f"It names the concept {name(text)} itself."])
        if owned := rewriting.possessed(text):
            return Interpretation(
                [Move("reject", *owned, ANY)], ["It names one kind of relation, so the concepts stay."]
            )
        moves = [move for move in self.interpret(text, delete=False).moves if move.action in ("add", "deny")]
        if not moves and command:
            return Interpretation([Move("remove_concept", name(text))], ["It names no relation."])
        if not moves:
            return Interpretation(understood=False)
        return Interpretation(
            [replace(m, action="reject") for m in moves], ["It names a relation, so the concepts stay."]
        )

    def _clause(self, text: str) -> Interpretation:
        alongside = bool(_ALONGSIDE.search(text))
        year = re.search(r"\bin (?:\w+ )?((?:19|20)\d\d)\b", text)
        if year and int(year[1]) > date.today().year:
            return Interpretation([], [f"“{text}” is about the future, so it changes nothing."])
        alongside = alongside or bool(year and int(year[1]) < date.today().year - 1)
        text = rewriting.without_time(text)
        if switch := rewriting.switch(text):
            return self._switch(*switch)
        if subject := rewriting.jobless(text):
            return Interpretation(
                [Move("end", subject, "WORKS_AT", ANY, 0.9)], [f"It says that {subject} has no job now."]
            )
        text, role = rewriting.employment(text)
        clause = best_clause(text, self._schema, self._is_known) or rewriting.kind_of(text)
        if clause is None or not self._is_name(name(clause.left)):
            return Interpretation()
        endings = [sense for sense in clause.senses if sense.ending]
        if clause.is_over or endings or text.endswith(("any more", "anymore", "any longer")):
            return self._ending(clause, endings)
        return self._fact(clause, role, alongside)

    def _is_name(self, text: str) -> bool:
        fits = 0 < len(text.split()) <= _MOST_WORDS and not _NO_NAME.search(text) and not why_no_concept(text)
        return fits or self._is_known(text)

    def _moves(self, action: str, clause: Clause, sense: Sense, targets: list[str], **more: object) -> list[Move]:
        plural = not clause.wording.split()[0].endswith("s") and not {"is", "has", "does", "was"} & set(clause.helpers)
        subjects = self._members(clause.left) if plural else [name(clause.left)]
        ends = [(b, a) if sense.reverse else (a, b) for a in subjects for b in targets]
        return [Move(action, a, sense.type, b, **more) for a, b in ends]  # type: ignore[arg-type]

    def _members(self, text: str) -> list[str]:
        if self._is_known(name(text)) or not re.search(r" (?:and|or|nor) ", text):
            return [name(text)]
        return [name(part) for part in re.split(r",? (?:and|or|nor) |, ", text.removeprefix("both "))]

    def _ending(self, clause: Clause, endings: list[Sense]) -> Interpretation:
        right = re.sub(r" any ?(?:more|longer)$", "", clause.right)
        doubled = (bool(endings) or clause.is_over) and clause.is_denied and right == clause.right
        pending = endings and clause.wording.split()[0].endswith("ing")
        if (
            doubled
            or pending
            or _CONDITION.search(right)
            or (_MODALS.intersection(clause.helpers) and "longer" not in clause.helpers)
        ):
            return Interpretation([], ["It does not say that anything has ended."])
        targets = self._members(right)
        moves = [move for sense in endings or clause.senses for move in self._moves("end", clause, sense, targets)]
        current = [move for move in moves if self._known.holds(move.subject, move.relation_type, move.object)]
        return Interpretation(
            current or moves[:1], [f"“{' '.join((*clause.helpers, clause.wording))}” says that it has ended."]
        )

    def _fact(self, clause: Clause, role: str | None, alongside: bool) -> Interpretation:
        sense = self._likeliest(clause)
        kind = self._schema.relations[sense.type]
        denied = clause.is_denied != bool(_NEGATIVE.match(clause.wording))
        right, scope = clause.right, None
        if not self._is_known(name(right)) and (cut := self._qualifier(right, proper=kind.exclusive)):
            right, scope = right[: cut.start()], right[cut.end() :]
        targets = [name(right)] if kind.exclusive and not sense.reverse else self._members(right)
        if sense.type == FALLBACK:
            return Interpretation([], ["ASSOCIATED_WITH never becomes an edge, so say how the two are related."])
        if not all(map(self._is_name, targets)) or (kind.exclusive and _NO_PLACE.match(targets[0])):
            return Interpretation()
        if denied and scope:
            return Interpretation([], [f"It denies the relation only “{scope}”, which does not refute it."])
        if (
            kind.exclusive
            and not denied
            and (_is_past(clause) or _MODALS.intersection(clause.helpers) or _CONDITION.search(clause.right))
        ):
            return Interpretation([], ["It is not about the present, so it adds and ends nothing."])
        if kind.exclusive:
            scope = role or (re.sub(r"^as (?:an? |the |its )?", "", scope) if scope else None)
        types = {"WORKS_AT": ("Person", "Organisation"), "LOCATED_IN": ("Concept", "Place")}.get(sense.type)
        typed = dict(zip(("subject_type", "object_type"), types or (), strict=False))
        moves = self._moves(
            "deny" if denied else "add", clause, sense, targets, scope=scope, alongside=alongside, **typed
        )
        return Interpretation(moves, [f"“{clause.wording}” {'denies' if denied else 'states'} {sense.type}."])

    def _qualifier(self, text: str, *, proper: bool) -> re.Match[str] | None:
        """Where a scope begins: after a known name, or else at the first preposition that is not part of a name."""
        cuts = list(_QUALIFIER.finditer(text))
        after_known = [cut for cut in cuts if self._is_known(name(text[: cut.start()]))]
        outside = [
            cut for cut in cuts if not (proper and re.match(r"(?:for|on|to|with) (?:the )?[A-Z]", text[cut.end() :]))
        ]
        return next(iter(after_known[::-1] or outside), None)

    def _likeliest(self, clause: Clause) -> Sense:
        """Of a cue's meanings, the one that the graph has already, or else the one that fits the two names."""
        left, right = name(clause.left), name(clause.right.split(" as ")[0])
        for sense in clause.senses:
            subject, target = (right, left) if sense.reverse else (left, right)
            if self._known.holds(subject, sense.type, target):
                return sense
        if clause.wording.startswith("mov") and self._known.type_of(right) == "Organisation":
            return Sense("WORKS_AT")
        for sense in clause.senses:
            person, body = (right, left) if sense.reverse else (left, right)
            is_person = self._known.type_of(person) == "Person" or (person[0].isupper() and not self._is_known(person))
            is_body = self._known.type_of(body) == "Organisation" or not re.match(
                r"(?:the|an?|h(?:is|er)) |[a-z]+$", clause.right
            )
            if sense.type == "WORKS_AT" and is_person and is_body:
                return sense
        return min(clause.senses, key=lambda sense: self._schema.relations[sense.type].family == "people")

    def _switch(self, subject: str, old: str, new: str) -> Interpretation:
        """Acme moved from Kafka to Pulsar: the type is that of the relation which ends."""
        kinds = [k for k in ("WORKS_AT", "LOCATED_IN", "USES", "REQUIRES") if self._known.holds(subject, k, old)]
        if not kinds or not self._is_name(new):
            return Interpretation([], [f"No current relation links {subject} to {old}; state the new fact by itself."])
        new, _, role = new.partition(" as ")
        added = Move(
            "add", subject, kinds[0], new, scope=name(role) or None, object_type=self._known.type_of(old) or ""
        )
        return Interpretation([Move("end", subject, kinds[0], old), added], [f"{new} takes the place of {old}."])


def _is_past(clause: Clause) -> bool:
    """ "Worked at" and "was based in" are past states. "Joined" and "was hired by" begin a present one."""
    verb = clause.wording.split()[0].lower()
    if re.match(r"join|hir|mov|relocat", verb):
        return verb.endswith("ing") or "had" in clause.helpers
    if {"was", "were", "had", "did", "once"} & set(clause.helpers):
        return True
    return is_participle(verb) and not BE.intersection(clause.helpers)
