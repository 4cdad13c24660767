"""Verdicts on relations."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

from relkg.domain.claims import Claim, Triple
from relkg.domain.decisions import Verdict
from relkg.domain.gate import MAX_NAME
from relkg.domain.maturity import Case
from relkg.domain.names import name_key, storable
from relkg.domain.records import Concept
from relkg.domain.schema import FALLBACK
from relkg.errors import RelkgError, StaleDecisionError
from relkg.store import views
from relkg.store.sql import Record
from relkg.workspace.graph import relations
from relkg.workspace.review.decisions import Author, record
from relkg.workspace.session import Store, Tx

ACTIONS = ("accept", "reject", "deny", "end", "reverse", "retype", "correct")


@dataclass(frozen=True)
class Choice:
    """A verdict on one relation."""

    relation: str
    action: str
    relation_type: str | None = None
    subject: str | None = None
    object: str | None = None
    """These three say what a retype or a correction makes of it."""
    scope: str | None = None
    """None keeps the scope that it has; an empty one clears it."""
    saw: int | None = None
    """The number of the decision that the reviewer saw standing, or 0 for none. None skips the check."""


def decide(store: Store, choices: Sequence[Choice], by: Author) -> int:
    """Apply verdicts as one batch: all of them, or none."""
    if not choices:
        raise RelkgError("Nothing was chosen; select at least one relation.")
    with store.write() as tx:
        return record(tx, verdicts(tx, choices), by)


def verdicts(tx: Tx, choices: Sequence[Choice]) -> list[Verdict]:
    rows = views.by_id(tx.db, {choice.relation for choice in choices})
    for choice in choices:
        _check_fresh(tx, choice, rows.get(choice.relation))
    found = relations.cases_of(tx, list(rows.values()))
    return [_verdict(tx, choice, rows[choice.relation], found[choice.relation]) for choice in choices]


def _check_fresh(tx: Tx, choice: Choice, row: Record | None) -> None:
    if row is None:
        for source, target in tx.rulings.redirects.items():
            if source.id == choice.relation and target in tx.rulings.verdicts:
                who = tx.rulings.verdicts[target].entry.reviewer
                raise StaleDecisionError(f"{who} has already corrected that relation to {target.id}; look at that one.")
        error = RelkgError if choice.saw is None else StaleDecisionError
        raise error(f"There is no relation {choice.relation} now; take an id from the queue as it stands.")
    if choice.saw is not None and row["decision"] not in (None, choice.saw):
        raise StaleDecisionError(
            f"{row['decided_by']} decided '{row['subject']} {tx.schema.reading(row['relation_type'])} {row['object']}'"
            f" first ({row['maturity'].lower()}), so yours was not saved; see the history to change it."
        )


def _verdict(tx: Tx, choice: Choice, row: Record, case: Case) -> Verdict:
    if choice.action not in ACTIONS:
        raise RelkgError(f"A relation cannot be given '{choice.action}'; choose from {', '.join(ACTIONS)}.")
    variants = _variants(tx, relations.triple_of(row), case)
    scope = row["scope"] if choice.scope is None else storable(choice.scope).strip() or None
    verdict = seeing(Verdict(action=cast(Any, choice.action), triples=variants), case)
    if choice.action in ("retype", "reverse", "correct"):
        return _redirected(tx, choice, replace(verdict, scope=scope))
    if row["relation_type"] == FALLBACK and choice.action != "reject":
        raise RelkgError("ASSOCIATED_WITH never becomes an edge; retype the relation, or reject it.")
    return replace(verdict, scope=scope) if choice.action in ("accept", "end") else verdict


def seeing(verdict: Verdict, case: Case) -> Verdict:
    """The verdict, knowing of this case's documents too."""
    supporting = {claim.document_id for claim in case.affirming}.union(verdict.seen_for)
    contrary = {claim.document_id for claim in (*case.denying, *case.opposing)}.union(verdict.seen_against)
    return replace(verdict, seen_for=tuple(sorted(supporting)), seen_against=tuple(sorted(contrary)))


def _variants(tx: Tx, shown: Triple, case: Case) -> tuple[Triple, ...]:
    """The relation, then the same under each pair of keys that its assertions use."""
    others = {in_own_keys(tx, shown, claim) for claim in case.claims}
    return (shown, *sorted(others - {shown}))


def in_own_keys(tx: Tx, triple: Triple, claim: Claim) -> Triple:
    """The triple under the keys by which this assertion names its concepts."""
    own = {tx.rulings.root(key): key for key in (claim.subject_key, claim.object_key)}
    return Triple(own.get(triple.subject, triple.subject), triple.type, own.get(triple.object, triple.object))


def _redirected(tx: Tx, choice: Choice, verdict: Verdict) -> Verdict:
    shown = verdict.triples[0]
    kind = shown.type if choice.relation_type is None else tx.schema.known(choice.relation_type)
    names = {end: concept_name(name) for end in ("subject", "object") if (name := getattr(choice, end)) is not None}
    if kind == FALLBACK:
        raise RelkgError("ASSOCIATED_WITH never becomes an edge; name the type to give it, or reject it.")
    if choice.action == "retype" and choice.relation_type is None:
        raise RelkgError("A retype needs the new type; name one, such as REQUIRES.")
    if choice.action == "reverse" and tx.schema.is_symmetric(kind):
        raise RelkgError(f"{kind} reads the same both ways, so it cannot be reversed; accept or retype it.")
    keys = {end: name_key(name) for end, name in names.items()}
    targets = [triple._replace(type=kind, **keys) for triple in verdict.triples]
    if choice.action == "reverse":
        targets = [triple.reversed() for triple in targets]
    target = tx.rulings.canonical(targets[0])
    if not tx.rulings.shows(target):
        raise RelkgError("That would relate a concept to itself or to a banned one; choose another name.")
    verdict = replace(
        verdict, sources=verdict.triples, triples=tuple(targets), concepts=tuple(map(Concept, names.values()))
    )
    return seeing(verdict, relations.case_of(tx, target))


def concept_name(typed: str) -> str:
    name = " ".join(storable(typed).split())
    if not 0 < len(name) < MAX_NAME:
        raise RelkgError(f"A name must have from 1 to {MAX_NAME - 1} characters; type another.")
    return name
