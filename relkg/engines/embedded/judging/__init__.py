"""The one step that judges a pair of spans, whatever found them: its factuality, its qualifiers and its names."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from relkg.domain.names import name_key
from relkg.domain.records import Qualifiers
from relkg.domain.vague import SELF_REFERENCE
from relkg.engines.embedded.candidates import Candidate
from relkg.engines.embedded.judging import factuality, implied, naming, negation, scope, timing
from relkg.engines.embedded.judging.clauses import Clause, describes_some, governors, predicate_between, tokens_in
from relkg.engines.embedded.judging.context import in_context
from relkg.engines.embedded.judging.mood import mood_of
from relkg.engines.embedded.judging.truth import Truth
from relkg.engines.embedded.lexicon import pattern
from relkg.engines.embedded.mentions import Mention
from relkg.engines.embedded.parser import Parsed, Parser
from relkg.engines.embedded.parsing import word_of, written
from relkg.engines.embedded.reference import antecedent_of, refers_back
from relkg.engines.embedded.syntax import child
from relkg.engines.embedded.units import Row, Span

if TYPE_CHECKING:
    from spacy.tokens import Token


@dataclass(frozen=True, slots=True)
class Stance:
    negated: bool = False
    hedged: bool = False
    conditional: bool = False
    ending: bool = False


@dataclass(frozen=True, slots=True)
class Statement:
    """What the text says of a candidate."""

    subject: Mention
    type: str
    object: Mention
    stance: Stance
    qualifiers: Qualifiers
    wording: str
    evidence: Span
    cross_sentence: bool


class Judge:
    def __init__(self, parser: Parser) -> None:
        self._parser = parser
        self._text = parser.document.text

    def judge(self, parsed: Parsed, candidate: Candidate) -> Statement | None:
        """None if the text does not say it, or if an end is no concept."""
        if (found := self._locate(parsed, candidate)) is None:
            return None
        clause, names = found
        truth, evidence = in_context(self._text, parsed.unit, clause)
        aside = isinstance(parsed.unit.pieces, Row) or factuality.is_aside(clause)
        if aside and truth == Truth.DENIED:
            return None
        stance, ending = _stance(clause, truth, aside=aside, over=candidate.is_over)
        if stance is None:
            return None
        if stance.negated and not (candidate.cue or negation.reaches_both(clause)):
            return None
        subject, target = (self._settled(name, clause, stance, at) for at, name in enumerate(names))
        if name_key(subject.name) == name_key(target.name):
            return None
        if clause.type in ("USES", "SUBTYPE_OF") and SELF_REFERENCE.fullmatch(subject.name):
            return None  # A law does not use what is "used in this Regulation".
        condition = None if aside else scope.condition_of(clause)
        if condition and written(clause.predicate) in condition and any(n.name in condition for n in names):
            return None  # The relation is the condition.
        if not (aside or condition or stance.negated):
            condition = scope.only_some(clause)
        qualifiers = self._qualifiers(parsed, clause, (subject, target), stance, ending, condition, aside=aside)
        if clause.type == "SUBTYPE_OF" and naming.narrows(target, subject) and not qualifiers.context_hint:
            return None  # Only some systems are high-risk systems.
        stance = replace(stance, conditional=bool(condition) or (qualifiers.exception or "").startswith("unless"))
        if stance.negated and qualifiers.since and not qualifiers.context_hint and not timing.is_awaited(clause):
            # "Since v2, Zeta does not use Alpha" says that it once did.
            stance, qualifiers = replace(stance, ending=True), replace(qualifiers, since=None, until=qualifiers.since)
        earlier = [name.span[0] for name in names if name.head.doc is not parsed.tree]
        if earlier and parsed.unit.previous:
            evidence = min(evidence[0], parsed.unit.previous[0]), evidence[1]
        wording = written(sorted(clause.predicate, key=lambda token: token.i)) or clause.word.text
        return Statement(subject, clause.type, target, stance, qualifiers, wording, evidence, bool(earlier))

    def implied(self, parsed: Parsed, candidate: Candidate) -> list[Statement]:
        """What the sentence denies or ends in saying this: the use of Beta, in "uses Alpha instead of Beta"."""
        if (found := self._locate(parsed, candidate)) is None:
            return []
        others = (*implied.contrasts(candidate, found[0]), *implied.migration(found[0]))
        return [said for other in others if (said := self.judge(parsed, other)) and said.stance.negated]

    def _locate(self, parsed: Parsed, candidate: Candidate) -> tuple[Clause, list[Mention]] | None:
        """The candidate's place in the parse, and its two names."""
        tree, names, ends = parsed.tree, [], []
        for span in (candidate.subject, candidate.object):
            outside = span[1] <= parsed.unit.pieces[0][0]
            source = self._parser.previous(parsed.unit) if outside else tree
            if source is None or (name := naming.name_at(self._text, source, span)) is None:
                return None
            end = next(filter(refers_back, tree), None) if outside else name.head
            if end is None:
                return None
            names.append(name)
            ends.append(end)
        cue = tuple(token for span in candidate.cue for token in tokens_in(tree, span))
        clause = Clause(ends[0], candidate.type, ends[1], cue or predicate_between(ends[0], candidate.type, ends[1]))
        return (clause, names) if self._is_meant(parsed, clause, names) else None

    def _is_meant(self, parsed: Parsed, clause: Clause, names: list[Mention]) -> bool:
        """Where the relation's subject is a pronoun, whether it can only stand for one of the two names."""
        subject = child(governors(clause.word)[-1], "nsubj", "nsubjpass")
        pronoun = next((word for word in (*clause.ends, subject) if word is not None and refers_back(word)), None)
        if pronoun is None or any(name.head == pronoun for name in names if name.head.doc is parsed.tree):
            return True
        if all(name.head.doc is parsed.tree and name.head.i > pronoun.i for name in names):
            return True
        if child(pronoun.head, "acomp", "attr") is not None and child(pronoun.head, "xcomp", "ccomp") is not None:
            return True  # In "it is necessary to", it stands for nothing.
        meant = antecedent_of(pronoun, lambda: self._parser.previous(parsed.unit))
        first = min(names, key=lambda name: name.span)
        return meant is not None and meant.doc is first.head.doc and meant in (first.head, *first.head.ancestors)

    def _settled(self, name: Mention, clause: Clause, stance: Stance, at: int) -> Mention:
        name = naming.undated(name, clause.type, holds=bool(at) == (clause.type == "PART_OF"), ending=stance.ending)
        return naming.turned(naming.placed(name, self._parser.usage), clause.type)

    def _qualifiers(
        self,
        parsed: Parsed,
        clause: Clause,
        names: tuple[Mention, Mention],
        stance: Stance,
        ending: Token | None,
        condition: str | None,
        *,
        aside: bool,
    ) -> Qualifiers:
        version = next((name.when for name in names if name.when), None)
        release = version[3:] if version and version.startswith("in ") and version[-1].isdigit() else None
        if aside and not ending:
            return Qualifiers(version)
        denied = stance.negated and not stance.ending
        limits = [*scope.narrowing_of(clause, names, denied=denied), condition or ""]
        exception = scope.exception_of(clause)
        if denied or (condition and " " not in condition):
            limits[-1] = f"{limits[-1]} {self._announced(parsed, clause)}"
        since, until = timing.since_of(clause), timing.until_of(clause, ending)
        if stance.ending:
            since, until = None, until or release
        elif release and timing.is_release(clause):
            since = release
        else:
            limits.append(version or "")
        return Qualifiers(scope.joined(limits), exception and scope.shortened(exception), since, until)

    def _announced(self, parsed: Parsed, clause: Clause) -> str:
        """The list that completes a denial or a bare "where": "does not apply to processing: (a) in schools"."""
        end = parsed.unit.pieces[-1][1]
        if self._text[end - 1] != ":" or word_of(clause.word).start < parsed.unit.pieces[-1][0]:
            return ""
        items = pattern("items").match(self._text, end, end + 2 * scope.MAX_LENGTH)
        return " ".join(items[0].split()) if items else ""


def _stance(clause: Clause, context: Truth, *, aside: bool, over: bool) -> tuple[Stance | None, Token | None]:
    """How the relation is stated, and the word that ends it, if one does."""
    settled = aside or context == Truth.DENIED  # "We were wrong" settles what was only reported or asked.
    truths = [context] if settled else [context, factuality.truth_of(clause), mood_of(clause)]
    ending = timing.ending_word(clause) or (clause.word if over else None)
    if Truth.UNSAID in truths or scope.is_partial(clause) or negation.is_unlike_in_manner(clause):
        return None, None
    hedged, refuted = Truth.HEDGED in truths, Truth.DENIED in truths
    negated = not aside and negation.is_negated(clause)
    reversals = 0 if aside else negation.reversals(clause)
    if ending is not None:
        if refuted or reversals or not timing.is_announced(clause, ending, negated=negated):
            return None, None  # "Alpha was not removed from Zeta" ends nothing.
        return Stance(negated=True, hedged=hedged, ending=True), ending
    denied = bool((negated + reversals + refuted) % 2)
    if not denied and (refuted or timing.is_being_retired(clause)):
        return None, None
    if denied and describes_some(clause):
        return None, None
    elsewhen = not denied and not aside and timing.is_of_another_time(clause)
    return Stance(negated=denied, hedged=hedged or elsewhen), None
