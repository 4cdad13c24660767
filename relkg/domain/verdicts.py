"""Which verdicts a relation allows, and what each one does. Every page and command only presents these rules."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, cast

from relkg.domain.cases import Assertions, Background, Case
from relkg.domain.decisions import Outcome, Verdict
from relkg.domain.duties.identity import is_action_key, reworded
from relkg.domain.names import concept_name, storable
from relkg.domain.qualifying import ending_date, shared_scope
from relkg.domain.records import Concept
from relkg.domain.relation import Evidence, Relation
from relkg.domain.rulings import Ruling, Rulings
from relkg.domain.schema import DUTY_TYPES, FALLBACK, Schema
from relkg.domain.states import Flag, Maturity, Queue
from relkg.domain.triples import KeyedAssertion, Triple
from relkg.errors import RelkgError, StaleDecisionError

AGREE = "agree"
"""Accept what is shown: the relation, or its denial."""
OPPOSITE = "opposite"
"""Accept the opposite relation, and so reject this one."""
REDIRECTS = ("retype", "reverse", "correct")
ACTIONS = ("accept", "reject", "deny", "end", *REDIRECTS, OPPOSITE, AGREE)
_MOST_LISTED = 300


@dataclass(frozen=True)
class Shown:
    """What a reviewer had on the screen. It is plain data, so that it can travel with a card."""

    verdicts: tuple[int, ...] = ()
    """The numbers of the verdicts shown as standing."""
    is_denial: bool = False
    scope: str | None = None
    documents_for: tuple[str, ...] | None = None
    documents_against: tuple[str, ...] | None = None
    """Their ids. None stands for all, where they are too many to list."""
    quotes_for: tuple[str, ...] = ()
    """The ids of the supporting assertions, unless they are too many to list."""

    @classmethod
    def of(cls, relation: Relation) -> Shown:
        """From a relation that was read with its evidence."""

        def documents(quotes: Iterable[Evidence]) -> tuple[str, ...] | None:
            ids = {each.document_id for each in quotes}
            return tuple(sorted(ids)) if len(ids) <= _MOST_LISTED else None

        numbers = tuple(each.number for each in relation.verdicts)
        supporting = documents(relation.supporting + relation.excepting)
        quotes = tuple(each.id for each in relation.supporting) if len(relation.supporting) <= _MOST_LISTED else ()
        return cls(numbers, relation.is_denial, relation.scope, supporting, documents(relation.against), quotes)


@dataclass(frozen=True)
class Choice:
    """What a reviewer asks for on one item of a queue."""

    id: str
    action: str
    relation_type: str | None = None
    subject: str | None = None
    object: str | None = None
    """These three say what a retype or a correction makes of it."""
    scope: str | None = None
    """None keeps the scope that is shown; an empty one clears it."""
    exceptions: tuple[str, ...] | None = None
    """None keeps the exceptions that the quotes give."""
    shown: Shown | None = None
    """None from a command or a program, which has no screen."""
    overrule: bool = False
    """Whether it may replace another person's verdict that was not shown."""


def agreeing(relation: Relation) -> str | None:
    """The verdict that agrees with what is shown. None if it lacks a type, or anything that states it."""
    is_stated = relation.distinct_docs or relation.maturity in (Maturity.VALIDATED, Maturity.NEGATED)
    if relation.relation_type == FALLBACK or not is_stated:
        return None
    return "deny" if relation.is_denial else "accept"


def is_routine(relation: Relation) -> bool:
    """Whether it waits for a reviewer and nothing contests or questions it, so that it can be accepted with others."""
    is_plain = relation.queue in (Queue.DUTIES, Queue.CANDIDATES, Queue.CONDITIONAL) and agreeing(relation) is not None
    is_disputed = relation.supporting and relation.against
    return is_plain and not is_disputed and not is_guess(relation) and Flag.QUESTIONED not in relation.flags


def is_guess(relation: Relation) -> bool:
    """Whether the engine itself takes each of its quotes to be more likely misread than not."""
    chances = [each.likelihood for each in relation.supporting]
    return bool(chances) and all(chance is not None and chance < 0.5 for chance in chances)


def refusal(relation: Relation, action: str, schema: Schema, new_type: str | None = None) -> str | None:
    """Why the relation cannot be given this verdict, or None if it can."""
    kind = new_type if action in REDIRECTS and new_type else relation.relation_type
    if action not in ACTIONS:
        return f"A relation cannot be given '{action}'; choose from {', '.join(ACTIONS)}."
    if kind == FALLBACK and action != "reject":
        return "ASSOCIATED_WITH never becomes an edge; retype the relation, or reject it."
    if action == "retype" and new_type is None:
        return "A retype needs the new type; name one, such as REQUIRES."
    if (kind in DUTY_TYPES) != (relation.relation_type in DUTY_TYPES):
        return "A duty and a relation between two things cannot become each other; reject it, and add the right one."
    if action == "reverse" and kind in DUTY_TYPES:
        return "A duty cannot be reversed; correct its party or its action."
    if action == "reverse" and schema.is_symmetric(kind):
        return f"{kind} reads the same both ways, so it cannot be reversed; accept or retype it."
    if action == OPPOSITE and not relation.opposed_ratio:
        return "No document states the opposite; reverse or retype the relation instead."
    if (
        action in (AGREE, *REDIRECTS)
        and not agreeing(relation)
        and not (new_type and relation.relation_type == FALLBACK)
    ):
        return "No document affirms this; reject it, mark it ended, or say on its card that it holds."
    return None


def offered(relation: Relation, schema: Schema) -> list[str]:
    """The allowed verdicts that are worth a button, the one that agrees with what is shown first."""
    disputed = relation.against or relation.maturity is Maturity.VALIDATED or relation.queue is Queue.CHANGED
    if relation.is_denial:
        wanted = ["deny", "reject", "end", "accept"]
    elif relation.queue is Queue.CONFLICTING:
        wanted = ["accept", OPPOSITE, "deny", "end", "reject", "reverse"]
    else:
        wanted = ["accept", "reject", "reverse", *(("deny", "end") if disputed else ())]
    return [action for action in wanted if not refusal(relation, action, schema)]


def consequences(relation: Relation, action: str, schema: Schema) -> list[str]:
    """What a verdict does that its name does not say, in sentences."""
    told = [
        f"It takes the place of {each.reviewer}'s verdict ({each.outcome})."
        for each in relation.verdicts
        if action == "accept" or not each.on_opposite
    ]
    if action == "accept" and relation.is_denial:
        told.append(f"It overrules the denial “{relation.sentence(schema)}”, and makes an edge.")
    if action == "accept" and relation.opposed_ratio:
        told.append("It rejects the opposite relation.")
    return told


def check_unopposed(standing: Iterable[Ruling], choice: Choice, reviewer: str, sentence: str) -> None:
    """Refuse to replace a verdict that the reviewer has not seen, and say whose it is."""
    for ruling in standing:
        if choice.overrule or (choice.shown and ruling.entry.id in choice.shown.verdicts):
            continue
        if choice.shown or ruling.entry.reviewer != reviewer:
            remedy = (
                "look at it again to change that" if choice.shown else "give --overrule (overrule=True) to change it"
            )
            raise StaleDecisionError(
                f"{ruling.in_words(f'“{sentence}”', with_scope=True)} first, so yours was not saved; {remedy}."
            )


def verdicts_for(choice: Choice, relation: Relation, case: Case, known: Background) -> list[Verdict]:
    """The verdict that a choice stands for and, with an acceptance, the rejections of the opposites that it saw."""
    rulings, shown = known.rulings, choice.shown or Shown(is_denial=relation.is_denial, scope=relation.scope)
    shown_as = relation.triple
    new_type = rulings.schema.known(choice.relation_type) if choice.relation_type else None
    if reason := refusal(relation, choice.action, rulings.schema, new_type):
        raise RelkgError(reason)
    if choice.action == OPPOSITE:
        raise StaleDecisionError("The opposite has changed since it was shown; look at it again.")
    action = ("deny" if shown.is_denial else "accept") if choice.action == AGREE else choice.action
    affirming = _among(case.affirming, shown.documents_for)
    affirms = action == "accept" or (action in REDIRECTS and not shown.is_denial)
    overrules = choice.action == "accept" and (not choice.shown or shown.documents_for == ())
    if affirms and not (affirming or case.is_stated or overrules):
        raise StaleDecisionError("The quotes for that relation have gone since it was shown; look at it again.")
    if affirms and _are_replaced(shown.quotes_for, affirming):
        raise StaleDecisionError(
            "A new version has changed that relation's quotes since it was shown; look at it again."
        )
    scope = shown.scope
    if action not in REDIRECTS and (action == "deny") != shown.is_denial:
        scope = shared_scope(case.denying if action == "deny" else affirming)  # The scope shown is the other side's.
    if choice.scope is not None:
        scope = storable(choice.scope).strip() or None
    verdict = _verdict(action, shown_as, case, shown, rulings)
    if action == "reject":
        return [verdict]
    verdict = replace(verdict, scope=scope, exceptions=_exceptions(choice, case))
    if action in REDIRECTS:
        return [_redirected(replace(verdict, denied=shown.is_denial), choice, new_type or shown_as.type, rulings)]
    if action == "end":
        return [replace(verdict, until=ending_date(case, known))]
    if action == "deny":
        return [verdict]
    swapped = Shown(documents_for=shown.documents_against)
    rejections = [_verdict("reject", each.triple, each, swapped, rulings) for each in opposites_shown(case, shown)]
    return [replace(verdict, stated=not (affirming or case.is_stated)), *rejections]


def _are_replaced(shown: Iterable[str], affirming: Assertions) -> bool:
    """Whether a quote that was shown has gone, while one that was not has come."""
    before, now = set(shown), {each.id for each in affirming}
    return bool(before - now and now - before)


def opposites_shown(case: Case, shown: Shown | None) -> list[Case]:
    return [each for each in case.opposites if _among(each.affirming, shown.documents_against if shown else None)]


def statement(action: str, triple: Triple, case: Case, rulings: Rulings) -> Verdict:
    """The verdict of a reviewer who accepts or denies a relation without its card, and so sees no quote against."""
    unseen = Shown(documents_against=()) if action == "accept" else Shown(documents_for=())
    return _verdict(action, triple, case, unseen, rulings)


def _verdict(action: str, shown_as: Triple, case: Case, shown: Shown, rulings: Rulings) -> Verdict:
    """It names the relation under each key that its assertions use, so that it outlives the undoing of a merge."""
    followed = _among(case.affirming, shown.documents_for) if action == "accept" else case.live
    variants = {in_own_keys(shown_as, each, rulings) for each in followed}
    return Verdict(
        action=cast(Any, action),
        triples=(shown_as, *sorted(variants - {shown_as})),
        replaces=_numbers(case),
        seen_for=_documents(_among([*case.affirming, *case.excepting], shown.documents_for)),
        seen_against=_documents(_among(case.against, shown.documents_against)),
        seen_superseded=tuple(
            sorted({each.id for each in case.superseded}.union(*(r.verdict.seen_superseded for r in case.verdicts)))
        ),
    )


def _numbers(case: Case) -> tuple[int, ...]:
    """Of the verdicts that stand, and of those that they replaced, which an undo could bring back."""
    return tuple(sorted({number for each in case.verdicts for number in (each.entry.id, *each.verdict.replaces)}))


def _among(assertions: Assertions, documents: Iterable[str] | None) -> Assertions:
    if documents is None:
        return assertions
    wanted = set(documents)
    return [each for each in assertions if each.document_id in wanted]


def _documents(assertions: Assertions) -> tuple[str, ...]:
    return tuple(sorted({each.document_id for each in assertions}))


def _exceptions(choice: Choice, case: Case) -> tuple[str, ...] | None:
    if choice.exceptions is not None:
        return tuple(filter(None, (storable(words).strip() for words in choice.exceptions)))
    return case.ruling.verdict.exceptions if case.ruling else None


def carried_along(standing: Iterable[Ruling], leaving: Assertions, to: Triple) -> list[Verdict]:
    """The verdicts that follow these assertions in a split. An acceptance follows only affirmations that it saw."""
    affirming = {each.document_id for each in leaving if not each.is_negated}
    return [
        replace(
            verdict,
            action=cast(Any, str(verdict.outcome)),
            triples=(to,),
            sources=(),
            stated=False,
            replaces=(),
            carried=entry.id,
        )
        for verdict, entry in standing
        if verdict.outcome is not Outcome.ACCEPT or not affirming.isdisjoint(verdict.seen_for)
    ]


def in_own_keys(triple: Triple, assertion: KeyedAssertion, rulings: Rulings) -> Triple:
    """The triple under the keys by which this assertion names its concepts."""
    own = {rulings.root(key): key for key in (assertion.subject_key, assertion.object_key)}
    return Triple(own.get(triple.subject, triple.subject), triple.type, own.get(triple.object, triple.object))


def _redirected(verdict: Verdict, choice: Choice, kind: str, rulings: Rulings) -> Verdict:
    names = {end: concept_name(name) for end in ("subject", "object") if (name := getattr(choice, end)) is not None}
    keys = {end: rulings.namesakes.key_of(name) for end, name in names.items()}
    if "object" in names and is_action_key(action := verdict.triples[0].object):
        keys["object"] = reworded(action, names["object"])
    targets = [triple._replace(type=kind, **keys) for triple in verdict.triples]
    if choice.action == "reverse":
        targets = [triple.reversed() for triple in targets]
    if not rulings.shows(rulings.canonical(targets[0])):
        raise RelkgError("That would relate a concept to itself or to a banned one; choose another name.")
    concepts = tuple(map(Concept, names.values()))
    return replace(verdict, sources=verdict.triples, triples=tuple(targets), concepts=concepts)


def arriving(
    redirect: Verdict, target: Case, choice: Choice, reviewer: str, sentence: str, rulings: Rulings
) -> Verdict:
    """A redirect to a relation that has a verdict: it joins one that it agrees with, and overrules none unseen."""
    if not target.verdicts or target.triple == rulings.canonical(redirect.sources[0]):
        return redirect
    theirs = target.verdicts[-1]
    agrees = all(each.verdict.outcome is redirect.outcome for each in target.verdicts)
    if agrees and (not choice.scope or redirect.scope == theirs.verdict.scope):
        return replace(
            redirect,
            carried=theirs.entry.id,
            scope=theirs.verdict.scope,
            exceptions=theirs.verdict.exceptions,
            seen_for=tuple(sorted({*redirect.seen_for, *theirs.verdict.seen_for})),
            seen_against=tuple(sorted({*redirect.seen_against, *theirs.verdict.seen_against})),
        )
    check_unopposed([each for each in target.verdicts if each.entry.reviewer != reviewer], choice, reviewer, sentence)
    return replace(redirect, replaces=(*redirect.replaces, *_numbers(target)))
