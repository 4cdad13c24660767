"""From the relations that match a question to its answer, with the question's polarity and tense applied."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from relkg.domain.answers import (
    ANSWERS,
    CONFIRMED,
    CONTESTED,
    NO_EVIDENCE,
    NO_LONGER,
    NOT_ABSENCE,
    REFUTED,
    UNCERTAIN,
    Answer,
)
from relkg.domain.answers.wording import LISTED, caveats, told
from relkg.domain.relation import Relation
from relkg.domain.schema import Schema
from relkg.domain.statements import Query, Tense
from relkg.domain.states import Flag, Maturity, Stance
from relkg.domain.thresholds import Thresholds

IMPLIED_BY = {"USES": "REQUIRES", "PREVENTS": "PROHIBITS"}
"""What is required is used, and what a law prohibits it forbids."""
_BY_SUPPORT = (CONFIRMED, CONTESTED, UNCERTAIN, NO_EVIDENCE, REFUTED)
_OPPOSITE = {CONFIRMED: REFUTED, REFUTED: CONFIRMED}


def answer_from(
    query: Query, parts: Sequence[Sequence[Relation]], schema: Schema, limits: Thresholds, more: int = 0
) -> Answer:
    """Answer a query from the relations that match each of its parts. `more` counts those that were not read."""
    parts = [_without_needless_implications(part, query) for part in parts]
    found = list({each.id: each for part in parts for each in part}.values())
    if query.is_open:
        verdict, behind = _listing(query, found)
        found = found if query.tense == "holds" and not query.negated else behind
    else:
        verdict, behind = _yes_or_no(query, parts)
    found.sort(key=lambda each: (each not in behind, ANSWERS.index(each.answer)))
    live, history = ([each for each in found if (each.answer != NO_EVIDENCE) == wanted] for wanted in (True, False))
    over = [each for each in history if each.maturity is Maturity.ENDED]
    if verdict == NO_EVIDENCE and over and not live:
        return Answer(verdict, told(over, schema, limits), "", NO_LONGER, ended=True, history=history)
    if verdict == NO_EVIDENCE:
        others = f" ({told(found, schema, limits)[:-1]})" if found else ""
        sentence = f"The graph holds nothing that settles this{others}; {NOT_ABSENCE}."
        return Answer(verdict, sentence, "", verdict, relations=live, history=history)
    rest = [
        each
        for each in live
        if each not in behind and (each.maturity is not Maturity.NEGATED or query.first.type is None)
    ]
    # A settled fact is Confirmed whichever way it answers. Only the denial of what was asked is called Refuted.
    is_denial = all(each.answer == REFUTED for each in behind) and not query.negated and query.tense != "ended"
    standing = verdict if verdict not in _OPPOSITE else REFUTED if is_denial else CONFIRMED
    is_flat = not any(_is_partial(each, verdict, query) for each in behind)
    return Answer(
        verdict,
        told(behind, schema, limits, more=len(rest) + more if query.is_open else 0),
        "",
        standing,
        ended=all(each.maturity is Maturity.ENDED for each in behind),
        reply={CONFIRMED: "yes", REFUTED: "no"}.get(verdict) if query.yes_or_no and is_flat else None,
        relations=live,
        history=history,
        more=more,
    )


def not_understood(found: Sequence[Relation], between: int, schema: Schema, limits: Thresholds) -> Answer:
    """No verdict, but what the graph holds. The first `between` relations join two concepts that were named."""
    live, history = ([each for each in found if (each.answer != NO_EVIDENCE) == wanted] for wanted in (True, False))
    sentence = "The question was not wholly understood, so there is no verdict."
    if between:
        sentence += f" The graph holds this: {told(found[:between], schema, limits)}"
    elif not found:
        sentence += f" It names no concept of the graph; {NOT_ABSENCE}."
    return Answer(UNCERTAIN if live else NO_EVIDENCE, sentence, "", understood=False, relations=live, history=history)


def along_path(steps: list[Relation], schema: Schema, limits: Thresholds) -> Answer:
    sentence = told(steps, schema, limits, most=len(steps))
    return Answer(CONFIRMED, sentence, "", CONFIRMED, relations=steps, paths=[[each.id for each in steps]])


def depending_on(name: str, chains: Sequence[Sequence[Relation]], limits: Thresholds) -> Answer:
    """Each chain leads from a dependant to the named concept, and is as sure as its weakest step."""
    if not chains:
        sentence = f"The graph holds nothing that requires or uses {name}; {NOT_ABSENCE}."
        return Answer(NO_EVIDENCE, sentence, "", NO_EVIDENCE)
    verdicts = [max((step.answer for step in chain), key=ANSWERS.index) for chain in chains]
    best = min(verdicts, key=ANSWERS.index)
    leading = [chain for chain, verdict in zip(chains, verdicts, strict=True) if verdict == best]
    named = []
    for chain in leading[: 2 * LISTED]:
        notes = [f"through {' and '.join(step.object for step in chain[:-1])}"] if chain[1:] else []
        notes += dict.fromkeys(step.qualification.lstrip(", ") for step in chain if step.qualification)
        notes += dict.fromkeys(note for step in chain for note in caveats(step, limits))
        named.append(chain[0].subject + (f" ({'; '.join(notes)})" if notes else ""))
    rest = f"; and {len(chains) - len(named):,} more, each with its own answer" if len(chains) > len(named) else ""
    sentence = f"{name} is required or used by {'; '.join(named)}{rest}."
    steps = list({step.id: step for chain in chains for step in chain}.values())
    return Answer(best, sentence, "", best, relations=steps, paths=[[step.id for step in chain] for chain in chains])


def _is_partial(relation: Relation, verdict: str, query: Query) -> bool:
    """Whether a plain yes or no would say more than the relation does."""
    is_narrow_denial = relation.is_denial and bool(relation.scope) and not query.scope
    may_be_excepted = bool(relation.exceptions) and (query.negated or verdict == REFUTED)
    return is_narrow_denial or may_be_excepted or Flag.ENDING_PROPOSED in relation.flags


def _verdict(relation: Relation, tense: Tense) -> str:
    """What one relation says to a question in that tense, before any "not" is applied."""
    if relation.maturity is Maturity.ENDED:
        return CONFIRMED if tense in ("held", "ended") else NO_EVIDENCE
    if relation.answer == REFUTED and tense == "ended" and relation.taking(Stance.ENDS):
        return CONFIRMED
    if relation.answer == REFUTED and tense != "holds":
        return UNCERTAIN  # That it is not so now says nothing of what was, or of what can be.
    return REFUTED if relation.answer == CONFIRMED and tense == "ended" else relation.answer


def _yes_or_no(query: Query, parts: Sequence[Sequence[Relation]]) -> tuple[str, list[Relation]]:
    """The verdict, and the relations that give it."""
    judged = []
    for part in parts:
        verdicts = {_verdict(each, query.tense) for each in part} - {NO_EVIDENCE} or {NO_EVIDENCE}
        # Of a wording's meanings one need hold, but all must have ended.
        verdict = (max if query.tense == "ended" else min)(verdicts, key=_BY_SUPPORT.index)
        judged.append((verdict, [each for each in part if _verdict(each, query.tense) == verdict]))
    verdict = (min if query.either else max)((each for each, _ in judged), key=_BY_SUPPORT.index)
    behind = [relation for each, relations in judged if each == verdict for relation in relations]
    return _OPPOSITE.get(verdict, verdict) if query.negated else verdict, behind


def _listing(query: Query, found: Sequence[Relation]) -> tuple[str, list[Relation]]:
    """An open question's verdict is the best of those relations that are of the kind that it asks for."""
    if query.first.type is None or query.negated:
        verdicts = [
            (each.answer, each) for each in found if query.first.type is None or each.maturity is Maturity.NEGATED
        ]
    elif query.tense == "ended":
        verdicts = [
            (_verdict(each, "ended"), each) for each in found if each.maturity in (Maturity.ENDED, Maturity.CONFLICTING)
        ]
    else:
        verdicts = [(_verdict(each, query.tense), each) for each in found if each.maturity is not Maturity.NEGATED]
    best = min((verdict for verdict, _ in verdicts), key=ANSWERS.index, default=NO_EVIDENCE)
    return best, [each for verdict, each in verdicts if verdict == best]


def _without_needless_implications(found: Sequence[Relation], query: Query) -> list[Relation]:
    """A relation that only implies what was asked counts if it is affirmed, and nothing direct says better."""
    asked = {pattern.type for part in query.parts for pattern in part}
    direct = defaultdict(list)
    for each in found:
        if each.relation_type in asked or None in asked:
            direct[each.subject_id, each.object_id].append(each)

    def counts(relation: Relation) -> bool:
        same_ends = direct[relation.subject_id, relation.object_id]
        if relation in same_ends:
            return True
        is_affirmed = relation.answer != NO_EVIDENCE and relation.maturity is not Maturity.NEGATED
        if not same_ends:
            return is_affirmed
        return relation.answer == CONFIRMED and all(
            e.answer == UNCERTAIN and e.maturity is not Maturity.NEGATED for e in same_ends
        )

    return list(filter(counts, found))
