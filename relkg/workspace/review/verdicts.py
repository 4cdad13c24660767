"""Verdicts on relations. What each one means is in `domain.verdicts`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from relkg.domain import verdicts as rules
from relkg.domain.cases import Background, Case
from relkg.domain.decisions import Verdict
from relkg.domain.relation import Relation
from relkg.domain.triples import Triple
from relkg.domain.verdicts import OPPOSITE, Choice, Shown
from relkg.errors import RelkgError, StaleDecisionError
from relkg.store import views
from relkg.workspace.graph import placing
from relkg.workspace.review.decisions import Author, deciding, record
from relkg.workspace.session import Store, Tx


def decide(store: Store, choices: Sequence[Choice], by: Author) -> int:
    """Apply verdicts as one batch: all of them, or none."""
    if not choices:
        raise RelkgError("Nothing was chosen; select at least one relation.")
    with deciding(store, by) as tx:
        return record(tx, verdicts_for(tx, choices, by.name), by)


def verdicts_for(tx: Tx, choices: Sequence[Choice], reviewer: str) -> list[Verdict]:
    """Raises if a choice is not allowed, or would overrule someone unseen."""
    found = views.by_id(tx.db, {choice.id for choice in choices})
    for choice in choices:
        if choice.id not in found:
            raise _gone(tx, choice)
    cases, known = placing.cases_of(tx, [relation.triple for relation in found.values()])
    given = [v for choice in choices for v in _verdicts(tx, choice, found[choice.id], cases, known, reviewer)]
    outcomes = {tx.rulings.canonical(verdict.triples[0]): verdict.outcome for verdict in given}
    if any(outcomes[tx.rulings.canonical(verdict.triples[0])] is not verdict.outcome for verdict in given):
        raise RelkgError("Two of those verdicts contradict each other; decide those relations one at a time.")
    return given


def _gone(tx: Tx, choice: Choice) -> RelkgError:
    for source, target in tx.rulings.redirects.items():
        if source.id == choice.id and target in tx.rulings.verdicts:
            who = tx.rulings.verdicts[target][-1].entry.reviewer
            now = next(iter(views.by_id(tx.db, [target.id]).values()), None)
            corrected = f"“{now.sentence(tx.schema)}” ({target.id})" if now else target.id
            return StaleDecisionError(f"{who} has already corrected that relation to {corrected}; look at that one.")
    error = StaleDecisionError if choice.shown else RelkgError
    return error(f"There is no relation {choice.id} now; take an id from the queue as it stands.")


def _verdicts(
    tx: Tx, choice: Choice, relation: Relation, cases: dict[str, Case], known: Background, reviewer: str
) -> list[Verdict]:
    case = cases[relation.id]
    if choice.action == OPPOSITE and (opposites := rules.opposites_shown(case, choice.shown)):
        best = max(opposites, key=lambda each: (len(each.affirming), each.triple)).triple.id
        other, shown = views.by_id(tx.db, [best])[best], choice.shown
        turned = shown and Shown(shown.verdicts, False, other.scope, shown.documents_against, shown.documents_for)
        return _verdicts(
            tx, Choice(best, "accept", shown=turned, overrule=choice.overrule), other, cases, known, reviewer
        )
    rules.check_unopposed(case.verdicts, choice, reviewer, _plainly(tx, relation))
    own, *rejections = rules.verdicts_for(choice, relation, case, known)
    for rejection in rejections:
        _check_statement(tx, rejection.triples[0], cases[rejection.triples[0].id], choice, reviewer)
    if own.sources:
        target = placing.case_of(tx, own.triples[0])
        own = rules.arriving(own, target, choice, reviewer, _named(tx, target.triple), tx.rulings)
    return [own, *rejections]


def stating(tx: Tx, action: str, triple: Triple, reviewer: str, *, overrule: bool = False) -> Verdict:
    """The verdict of a reviewer who accepts or denies a relation in their own words. It keeps the scope that stands.

    Another person's verdict is refused unless it agrees, or `overrule` says that the reviewer was shown it.
    """
    case = placing.case_of(tx, triple)
    verdict = rules.statement(action, triple, case, tx.rulings)
    if case.verdicts and all(each.verdict.outcome is verdict.outcome for each in case.verdicts):
        theirs = case.verdicts[-1]
        return replace(
            theirs.verdict,
            action=verdict.action,
            triples=verdict.triples,
            sources=(),
            denied=False,
            carried=None if overrule or theirs.entry.reviewer == reviewer else theirs.entry.id,
            replaces=verdict.replaces,
        )
    _check_statement(tx, triple, case, Choice(triple.id, action, overrule=overrule), reviewer)
    return verdict


def _check_statement(tx: Tx, triple: Triple, case: Case, choice: Choice, reviewer: str) -> None:
    if case.verdicts:
        rules.check_unopposed(case.verdicts, choice, reviewer, _named(tx, tx.rulings.canonical(triple)))


def _named(tx: Tx, triple: Triple) -> str:
    relation = views.by_id(tx.db, [triple.id]).get(triple.id)
    return _plainly(tx, relation) if relation else f"{triple.subject} {tx.schema.reading(triple.type)} {triple.object}"


def _plainly(tx: Tx, relation: Relation) -> str:
    return f"{relation.subject} {tx.schema.reading(relation.relation_type)} {relation.object}"
