"""Storing what came of a batch of passages: their assertions and proposals together."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from relkg.domain.gate import fingerprint, over_share
from relkg.domain.names import digest
from relkg.domain.proposals import Draft, StoredProposal
from relkg.domain.records import Provenance
from relkg.domain.states import PassageStatus, SetAside
from relkg.domain.stored import StoredAssertion, assertion_id, to_store
from relkg.domain.succession import rests_on
from relkg.domain.text import DocumentText
from relkg.domain.triples import KeyedAssertion, pair_of
from relkg.settings import now
from relkg.store import assertions, documents, proposals
from relkg.workspace.documents.pipeline import Outcome
from relkg.workspace.graph import consolidate
from relkg.workspace.review.proposals import auto_accept
from relkg.workspace.session import Tx


def save(tx: Tx, document: str, text: DocumentText, outcomes: Sequence[Outcome], made_by: Provenance) -> None:
    """Add what a first reading found in these passages."""
    for outcome in outcomes:
        if outcome.error:
            documents.mark_passages(tx.db, document, [outcome.passage.index], PassageStatus.FAILED, error=outcome.error)
    outcomes = [outcome for outcome in outcomes if not outcome.error]
    fresh, outranked = assertions_in(document, text, outcomes, made_by), []
    ids = {id: id for id in fresh}
    for twin in assertions.by_id(tx.db, fresh):
        if _precedence(twin) <= _precedence(fresh[twin.id]):
            del fresh[twin.id]
        else:
            outranked.append(twin)
    assertions.drop(tx.db, (each.id for each in outranked))
    assertions.add(tx.db, list(fresh.values()))
    conclude(tx, document, outcomes, [each.keyed() for each in (*outranked, *fresh.values())], ids)


def assertions_in(
    document: str, text: DocumentText, outcomes: Sequence[Outcome], made_by: Provenance
) -> dict[str, StoredAssertion]:
    """By id, as they are to be stored."""
    found: dict[str, StoredAssertion] = {}
    at = now()
    for outcome in outcomes:
        for gated in outcome.gated:
            new = replace(to_store(document, gated, text, made_by, at), passage=outcome.passage.index)
            found[new.id] = min(found.get(new.id, new), new, key=_precedence)
    return found


def conclude(
    tx: Tx, document: str, outcomes: Sequence[Outcome], changed: list[KeyedAssertion], ids: Mapping[str, str]
) -> None:
    """Once these passages' assertions are stored: mark them as read, store their proposals, and let the graph follow.

    `ids` has, for each assertion that they gave, the id that it is stored under.
    """
    by_log = defaultdict(list)
    for outcome in outcomes:
        by_log["\n".join(outcome.log) or None].append(outcome.passage.index)
    for findings, numbers in by_log.items():
        documents.mark_passages(tx.db, document, numbers, PassageStatus.DONE, error=None, log=findings)
    proposed = _propose(tx, document, [draft for outcome in outcomes for draft in outcome.proposals], ids)
    questioned = assertions.keyed(tx.db, {each.assertion_id for each in proposed} - {each.id for each in changed})
    consolidate.update(tx, changed + questioned + _limit_associated(tx, document))
    auto_accept(tx, (each.id for each in proposed))
    consolidate.recount(tx, document)


def _propose(tx: Tx, document: str, drafts: Sequence[Draft], ids: Mapping[str, str]) -> list[StoredProposal]:
    """Store the proposals that are new, and give them. An id hashes the change, so a dismissed one stays so."""
    new = {}
    for draft in drafts:
        for assertion in filter(None, (ids.get(assertion_id(document, each)) for each in draft.concerns)):
            id = digest("p", draft.kind, "" if "concept" in draft.change else assertion, sorted(draft.change.items()))
            new[id, assertion] = StoredProposal(id, assertion, draft.kind, draft.finding, draft.reason, draft.change)
    for known in proposals.about(tx.db, {assertion for _, assertion in new}):
        new.pop((known.id, known.assertion_id), None)
    proposals.add(tx.db, list(new.values()))
    return list(new.values())


def _precedence(assertion: StoredAssertion) -> tuple[bool, int]:
    """Of equal assertions, one that passed the gate is stored, and of those the first."""
    return assertion.set_aside not in (None, SetAside.OVER_SHARE), assertion.passage or 0


def _limit_associated(tx: Tx, document: str) -> list[KeyedAssertion]:
    """Apply the gate's limit on ASSOCIATED_WITH to the document so far. Gives the assertions that it moved."""
    loose, typed = assertions.subject_to_share(tx.db, document)
    # Ties break by fingerprint, as in `relkg extract`: an id depends on the document's name.
    by_print = {
        fingerprint(pair_of(a.subject_key, a.object_key), a.relation_type, a.is_negated, a.evidence): a for a in loose
    }
    ranked = ((key, each.type_confidence) for key, each in by_print.items())
    excess = {by_print[key].id for key in over_share(ranked, typed, tx.config.thresholds)}
    excess -= {each.id for each in loose if rests_on(tx.rulings.place(each), tx.rulings)}  # It may have been retyped.
    moved = [each for each in loose if (each.id in excess) != bool(each.set_aside)]
    for is_over in (True, False):
        assertions.mark_over_share(tx.db, (each.id for each in moved if (each.id in excess) == is_over), is_over)
    return moved
