"""Storing what came of a batch of passages: their assertions and proposals together."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from relkg.domain.gate import fingerprint, over_share
from relkg.domain.names import digest
from relkg.domain.proposals import Draft, StoredProposal
from relkg.domain.records import Provenance
from relkg.domain.states import PassageStatus, SetAside
from relkg.domain.stored import NOT_EXTRACTED, StoredAssertion, assertion_id, to_store
from relkg.domain.text import DocumentText
from relkg.domain.triples import KeyedAssertion, pair_of
from relkg.settings import now
from relkg.store import assertions, documents, proposals
from relkg.workspace.documents.pipeline import Outcome
from relkg.workspace.graph import consolidate
from relkg.workspace.review.proposals import auto_accept
from relkg.workspace.session import Tx


def save(tx: Tx, document: str, text: DocumentText, outcomes: Sequence[Outcome], made_by: Provenance) -> None:
    """Put these passages' assertions in the place of those of any earlier reading."""
    for outcome in outcomes:
        if outcome.error:
            documents.mark_passages(tx.db, document, [outcome.passage.index], PassageStatus.FAILED, error=outcome.error)
    outcomes = [outcome for outcome in outcomes if not outcome.error]
    numbers, at = [outcome.passage.index for outcome in outcomes], now()
    fresh: dict[str, StoredAssertion] = {}
    for outcome in outcomes:
        for gated in outcome.gated:
            new = replace(to_store(document, gated, text, made_by, at), passage=outcome.passage.index)
            fresh[new.id] = min(fresh.get(new.id, new), new, key=_precedence)
    stale = {old.id: old for old in assertions.of_document(tx.db, document, numbers) if old.engine not in NOT_EXTRACTED}
    done = {each.number for each in documents.passage_states(tx.db, document) if each.status is PassageStatus.DONE}
    for twin in assertions.by_id(tx.db, fresh.keys() - stale.keys()):
        current = twin.engine in NOT_EXTRACTED or twin.passage in done
        if current and _precedence(twin) <= _precedence(fresh[twin.id]):
            del fresh[twin.id]
        else:
            stale[twin.id] = twin
    for id in fresh.keys() & stale.keys():  # A duty keeps its key, and so its verdict, when its clause is renumbered.
        fresh[id] = replace(fresh[id], object_key=stale[id].object_key)
    assertions.drop(tx.db, stale)
    assertions.add(tx.db, list(fresh.values()))
    for outcome in outcomes:
        findings = "\n".join(outcome.log) or None
        documents.mark_passages(tx.db, document, [outcome.passage.index], PassageStatus.DONE, error=None, log=findings)
    proposed = _propose(tx, document, [draft for outcome in outcomes for draft in outcome.proposals])
    changed = [each.keyed() for each in (*stale.values(), *fresh.values())]
    changed += assertions.keyed(tx.db, {each.assertion_id for each in proposed} - fresh.keys())
    consolidate.update(tx, changed + _limit_associated(tx, document))
    auto_accept(tx, (each.id for each in proposed))
    consolidate.recount(tx, document)


def _propose(tx: Tx, document: str, drafts: Sequence[Draft]) -> list[StoredProposal]:
    """Store the proposals that are new, and give them. An id hashes the change, so a dismissed one stays so."""
    new = {}
    for draft in drafts:
        for assertion in (assertion_id(document, each) for each in draft.concerns):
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
    moved = [each for each in loose if (each.id in excess) != bool(each.set_aside)]
    for is_over in (True, False):
        assertions.mark_over_share(tx.db, (each.id for each in moved if (each.id in excess) == is_over), is_over)
    return moved
