"""Statements that add, deny and end relations. Where the wording leaves doubt, nothing is ended."""

from __future__ import annotations

import re
from dataclasses import replace

from relkg.domain.schema import FALLBACK, Schema
from relkg.domain.statements import ANY, Interpretation, Known, Move
from relkg.domain.updates import safety, times
from relkg.domain.updates.sorts import ORGANISATION, PERSON, PLACE, UNIT, may_be_one, sort_of, without_legal_form
from relkg.domain.vague import why_no_concept
from relkg.engines.embedded.cues import Sense
from relkg.engines.embedded.lexicon import is_participle
from relkg.engines.grammar import rewriting
from relkg.engines.grammar.clauses import BE, Clause, best_clause, members, name, plain

_CONDITION = re.compile(r" (?:if|unless|when|where|provided|until|next|tomorrow|soon|starting|as long as)\b")
_QUALIFIER = re.compile(r",? (?=(?:for|in|on|during|within|under|because|to|as|if|unless|when|where|with|via|from) )")
_MANNER = re.compile(
    r",? (?=(?:[a-z]{4,}(?<!supp)(?<!anoma)(?<!assemb)(?<!fami)(?<!monopo)ly"
    r"|daily|(?:full|part)[- ]time|on[- ]?site|remote|early|late|here|there)$)"
)
_NO_PLACE = re.compile(r"(?i)(?:home|night|weekends?|times|free|fun|once|scale|speed|work|\d[\d:.]* ?(?:am|pm)?)$")
_NO_NAME = re.compile(r"\b(?:that|which|who|whom|because|said|says|is|are|was|were|has|have|not|no|but|whether)\b")
_TURNS = re.compile(
    r"\b(?:rarely|hardly|seldom|barely|scarcely|never|instead|rather|yet|except|without|until|sometimes|every|partly"
    r"|partially|mostly|days|hours)\b|^to | (?:for|in|on|at|to|and|back)$|, (?!(?i:inc|ltd|llc|jr|sr)\b)"
)
_COMMAND = re.compile(
    r"(?i)(?:please )?(?:delete|remove|forget|erase)(?: about| everything about| the concept| the fact)?(?: that)?:? "
)
_WHOLE_GRAPH = re.compile(r" (?:from|in) (?:the |this |our )?(?:knowledge )?(?:graph|workspace|database)$| completely$")
_TWO_ENDS = re.compile(r"(?:the )?(?:(?:link|relation|relationship|edge|connection)s? between (.+) and|(.+) from) (.+)")
_MODALS = {"can", "must", "shall"}
_NOT_YET = "It has not happened yet, so it changes nothing; say it again when it has."
_EVENT = re.compile(r"join|mov")
_HAS_TAIL = re.compile(r" (?:for|with|of) ")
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
            if safety.is_hedged(sentence):
                found.reasoning.append(f"“{sentence}” is not stated as a present fact, so it changes nothing.")
                found.understood = True
                continue
            for text in rewriting.clauses(plain(sentence), self._schema, self._known):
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
            if links := self._links(text):
                return Interpretation(links, ["It names what links two concepts, so the concepts stay."])
            text = _WHOLE_GRAPH.sub("", text)
        if self._is_known(name(text)):
            return Interpretation([Move("remove_concept", name(text))], [f"It names the concept {name(text)} itself."])
        if owned := rewriting.possessed(text):
            return Interpretation(
                [Move("reject", *owned, ANY)], ["It names one kind of relation, so the concepts stay."]
            )
        moves = [move for move in self.interpret(text, delete=False).moves if move.action in ("add", "deny")]
        if not moves and command and _TWO_ENDS.fullmatch(text):
            return Interpretation([], ["No current relation links the two, so there is nothing to remove."])
        if not moves and command:
            return Interpretation([Move("remove_concept", name(text))], ["It names no relation."])
        if not moves:
            return Interpretation(understood=False)
        return Interpretation(
            [replace(m, action="reject") for m in moves], ["It names a relation, so the concepts stay."]
        )

    def _links(self, text: str) -> list[Move]:
        """ "Ana from Acme" stands for the current relations between the two."""
        match = _TWO_ENDS.fullmatch(text)
        if not match or self._is_known(name(text)) or _WHOLE_GRAPH.search(text):
            return []
        one, other = name(match[1] or match[2]), name(match[3])
        both_ways = ((a, kind, b) for kind in self._schema.relations for a, b in ((one, other), (other, one)))
        return [Move("reject", *triple) for triple in both_ways if self._known.holds(*triple)]

    def _clause(self, text: str) -> Interpretation:
        if safety.is_partly_denied(text):
            return Interpretation([], [f"“{text}” denies nothing outright, so it changes nothing."])
        is_future, text = times.is_future(text), times.without_time(rewriting.without_asides(text))
        if switch := rewriting.switch(text):
            return self._switch(*switch)
        if subject := rewriting.jobless(text):
            return Interpretation(
                [Move("end", subject, "WORKS_AT", ANY, 0.9)], [f"It says that {subject} has no job now."]
            )
        if (subject := rewriting.departure(text)) and self._is_name(subject):
            return self._departure(subject)
        text = re.sub(r" (?:switched|migrated) to ", " moved to ", text)
        text, role = rewriting.employment(rewriting.disuse(text, self._known), self._known)
        clause = best_clause(text, self._schema, self._is_known) or rewriting.kind_of(text)
        if clause is None or not self._is_name(name(clause.left)):
            return Interpretation(reasoning=[_NOT_YET] if is_future else [])
        if is_future and any(self._schema.relations[sense.type].exclusive or sense.ending for sense in clause.senses):
            return Interpretation([], [_NOT_YET])
        endings = [sense for sense in clause.senses if sense.ending]
        if clause.is_over or endings or text.endswith(("any more", "anymore", "any longer")):
            return self._ending(clause, endings)
        return self._fact(clause, role)

    def _departure(self, subject: str) -> Interpretation:
        jobs = self._known.objects(subject, "WORKS_AT")
        if len(jobs) > 1:
            return Interpretation([], [f"{subject} works at {' and '.join(jobs)}; say which job has ended."])
        return Interpretation([Move("end", subject, "WORKS_AT", ANY, 0.9)], [f"It says that {subject} has left a job."])

    def _is_name(self, text: str) -> bool:
        fits = (
            0 < len(text.split()) <= _MOST_WORDS
            and not _NO_NAME.search(text)
            and not _TURNS.search(text)
            and not why_no_concept(text)
        )
        return fits or self._is_known(text)

    def _moves(self, action: str, clause: Clause, sense: Sense, targets: list[str], **more: object) -> list[Move]:
        plural = not clause.wording.split()[0].endswith("s") and not {"is", "has", "does", "was"} & set(clause.helpers)
        subjects = self._members(clause.left) if plural else [name(clause.left)]
        ends = [(b, a) if sense.reverse else (a, b) for a in subjects for b in targets]
        return [Move(action, a, sense.type, b, **more) for a, b in ends]  # type: ignore[arg-type]

    def _members(self, text: str) -> list[str]:
        return members(text, self._is_known)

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
        targets = [self._as_held(clause, target) for target in self._members(right)]
        if len(targets) > 1 and any(target.islower() and not self._is_known(target) for target in targets):
            return Interpretation()
        moves = [move for sense in endings or clause.senses for move in self._moves("end", clause, sense, targets)]
        moves += [replace(move, relation_type="REQUIRES") for move in moves if move.relation_type == "USES"]
        current = [move for move in moves if self._known.holds(move.subject, move.relation_type, move.object)]
        return Interpretation(
            current or moves[:1], [f"“{' '.join((*clause.helpers, clause.wording))}” says that it has ended."]
        )

    def _as_held(self, clause: Clause, target: str) -> str:
        """ "Acme Corp" is the Acme that the subject already works at."""
        jobs = [] if self._is_known(target) else self._known.objects(name(clause.left), "WORKS_AT")
        return next((job for job in jobs if without_legal_form(job) == without_legal_form(target)), target)

    def _fact(self, clause: Clause, role: str | None) -> Interpretation:
        denied = clause.is_denied != clause.is_negative
        exclusive = any(self._schema.relations[sense.type].exclusive for sense in clause.senses)
        right, scope = clause.right, None
        if not self._is_known(name(right)) and (cut := self._qualifier(right, proper=exclusive)):
            right, scope = right[: cut.start()], right[cut.end() :]
        if clause.wording == "is a" and sort_of(clause.left, self._known) == PERSON and _HAS_TAIL.search(clause.right):
            return Interpretation()  # "A developer for Android" is neither a job nor a kind of person.
        sense = self._likeliest(clause, right)
        if sense is None:
            return Interpretation([], [_unclear(clause, right)])
        kind, targets = self._schema.relations[sense.type], self._members(right)
        if not denied and len(targets) > 1 and " or " in right:
            return Interpretation([], ["It does not say which of them holds."])
        if kind.exclusive and not sense.reverse:
            # "Procter and Gamble" is one employer, unless the graph knows a part of it.
            targets = targets if any(map(self._is_known, targets)) else [name(right)]
            targets = [self._as_held(clause, target) for target in targets]
            is_common = (
                right.islower() and (" " in right or sense.type == "LOCATED_IN") and not name(clause.left).islower()
            )
            if _NO_PLACE.match(targets[0]) or (is_common and not self._is_known(targets[0])):
                return Interpretation()
        if sense.type == FALLBACK:
            return Interpretation([], ["ASSOCIATED_WITH never becomes an edge, so say how the two are related."])
        if not all(map(self._is_name, targets)):
            return Interpretation()
        if _EVENT.match(clause.wording) and scope and not scope.startswith("as ") and not _MANNER.match(f" {scope}"):
            return Interpretation([], [_unclear(clause, clause.right)])
        if denied and {"must", "shall"}.intersection(clause.helpers):
            return Interpretation([], ["It says what is forbidden, which is not what is so."])
        if denied and scope:
            return Interpretation([], [f"It denies the relation only “{scope}”, which does not refute it."])
        if (
            kind.exclusive
            and not denied
            and (_is_past(clause) or _MODALS.intersection(clause.helpers) or _CONDITION.search(clause.right))
        ):
            return Interpretation([], ["It is not about the present, so it adds and ends nothing."])
        if not denied and (doubt := _not_so_now(clause, sense.type, kind.family)):
            return Interpretation([], [doubt])
        if kind.exclusive:
            scope = role or (re.sub(r"^as (?:an? |the |its )?", "", scope) if scope else None)
        types = {"WORKS_AT": (PERSON, ORGANISATION), "LOCATED_IN": ("Concept", PLACE)}.get(sense.type)
        typed = dict(zip(("subject_type", "object_type"), types or (), strict=False))
        moves = self._moves("deny" if denied else "add", clause, sense, targets, scope=scope, **typed)
        return Interpretation(moves, [f"“{clause.wording}” {'denies' if denied else 'states'} {sense.type}."])

    def _qualifier(self, text: str, *, proper: bool) -> re.Match[str] | None:
        """Where a scope begins: after a known name, or else at the first preposition that is not part of a name."""
        cuts = [*_QUALIFIER.finditer(text), *_MANNER.finditer(text)]
        after_known = [cut for cut in cuts if self._is_known(name(text[: cut.start()]))]
        outside = [
            cut for cut in cuts if not (proper and re.match(r"(?:for|on|to|with) (?:the )?[A-Z]", text[cut.end() :]))
        ]
        return next(iter(after_known[::-1] or outside), None)

    def _likeliest(self, clause: Clause, right: str) -> Sense | None:
        """Of a cue's meanings, the one that the graph has already, or else the one that fits the two names."""
        ends = (name(clause.left), name(right))
        for sense in clause.senses:
            if self._known.holds(ends[sense.reverse], sense.type, ends[not sense.reverse]):
                return sense
        sorts = [sort_of(end, self._known) for end in ends]
        if clause.wording.startswith("mov"):
            return _moving(*sorts)
        others = [sense for sense in clause.senses if sense.type != "WORKS_AT"]
        for sense in (each for each in clause.senses if each.type == "WORKS_AT"):
            person, body = sorts[::-1] if sense.reverse else sorts
            if body == PERSON and not clause.wording.endswith(" at"):
                return None  # One joins a colleague, or is hired by one.
            if clause.wording == "hired" and body is None:
                return None
            is_person = person == PERSON or (person is None and not ends[sense.reverse].islower())
            is_body = body == ORGANISATION or (body is None and not re.match(r"(?:the|an?|h(?:is|er)) |[a-z]+$", right))
            if not others or (is_person and is_body):
                return sense
        if sorts[0] == PERSON and sorts[1] != UNIT and any(sense.type == "LOCATED_IN" for sense in others):
            return Sense("LOCATED_IN")
        is_place = sorts[1] == PLACE or (sorts[1] is None and bool(self._known.objects(ends[0], "LOCATED_IN")))
        is_place &= any(sense.type == "LOCATED_IN" for sense in others)
        return min(others, key=lambda sense: (self._schema.relations[sense.type].family == "people") != is_place)

    def _switch(self, subject: str, old: str, new: str) -> Interpretation:
        """Acme moved from Kafka to Pulsar: the type is that of the relation which ends."""
        kinds = [k for k in ("WORKS_AT", "LOCATED_IN", "USES", "REQUIRES") if self._known.holds(subject, k, old)]
        if not kinds or not self._is_name(new):
            return Interpretation([], [f"No current relation links {subject} to {old}; state the new fact by itself."])
        new, _, role = new.partition(" as ")
        is_partial = not self._is_known(new) and re.search(
            r" (?:and|for|in|on|during|with|when|if) (?:the )?[a-z]", new
        )
        if is_partial or may_be_one(new, old):
            return Interpretation(
                [], [f"It does not say that {old} has gone altogether; state the new fact by itself."]
            )
        if kinds[0] == "WORKS_AT" and sort_of(new, self._known) in (UNIT, PLACE):
            return Interpretation([], [f"{new} is not clearly another employer; say “{subject} left {old}” if so."])
        added = Move(
            "add", subject, kinds[0], new, scope=name(role) or None, object_type=self._known.type_of(old) or ""
        )
        return Interpretation([Move("end", subject, kinds[0], old), added], [f"{new} takes the place of {old}."])


def _moving(mover: str | None, goal: str | None) -> Sense | None:
    """One moves to a place, a team, an employer or a product."""
    if goal == PLACE:
        return Sense("LOCATED_IN")
    if mover == PERSON and goal in (ORGANISATION, UNIT):
        return Sense("WORKS_AT" if goal == ORGANISATION else "PART_OF")
    return Sense("USES") if goal in ("Product", "Component") else None


def _unclear(clause: Clause, right: str) -> str:
    return f"“{clause.wording} {right}” can mean several things; say “works at”, “is located in” or “uses”."


def _not_so_now(clause: Clause, relation_type: str, family: str) -> str | None:
    """What was used, or can be, need not be in use. What caused or replaced something has done so for good."""
    is_passive = is_participle(clause.wording.split()[0]) and BE.intersection(clause.helpers)
    is_perfect = {"has", "have"}.intersection(clause.helpers) and relation_type != "USES"
    if family not in ("cause", "time") and _is_past(clause) and not is_passive and not is_perfect:
        return "It is not about the present, so it adds nothing."
    if relation_type == "USES" and _MODALS.intersection(clause.helpers):
        return "It says what is possible or obligatory, which is not what is so."
    return None


def _is_past(clause: Clause) -> bool:
    """ "Worked at" and "was based in" are past states. "Joined" and "was hired by" begin a present one."""
    verb = clause.wording.split()[0].lower()
    if re.match(r"join|hir|mov|relocat", verb):
        return verb.endswith("ing") or "had" in clause.helpers
    if {"was", "were", "had", "did", "once"} & set(clause.helpers):
        return True
    return is_participle(verb) and not BE.intersection(clause.helpers)
