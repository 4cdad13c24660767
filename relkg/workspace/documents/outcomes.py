"""Storing what came of a batch of passages: their assertions and proposals together."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from relkg.domain.claims import Claim, pair_of
from relkg.domain.gate import OVER_SHARE, fingerprint, over_share
from relkg.domain.names import digest
from relkg.domain.proposals import Draft
from relkg.domain.records import Provenance
from relkg.domain.text import DocumentText
from relkg.settings import now
from relkg.store import assertions, documents
from relkg.workspace.documents.pipeline import Outcome
from relkg.workspace.graph import consolidate
from relkg.workspace.review import proposals
from relkg.workspace.session import Tx


def save(tx: Tx, document: str, text: DocumentText, outcomes: Sequence[Outcome], made_by: Provenance) -> None:
    """Put these passages' assertions in the place of those of any earlier reading."""
    for outcome in outcomes:
        if outcome.error:
            documents.mark_passages(tx.db, document, [outcome.passage.index], "failed", error=outcome.error)
    outcomes = [outcome for outcome in outcomes if not outcome.error]
    numbers, at = [outcome.passage.index for outcome in outcomes], now()
    fresh: dict[str, dict[str, Any]] = {}
    for outcome in outcomes:
        for gated in outcome.gated:
            row = assertions.row_of(document, gated, text, made_by, at)
            row["passage"] = outcome.passage.index
            fresh[row["id"]] = min(fresh.get(row["id"], row), row, key=_precedence)
    stale = {
        r["id"]: r for r in assertions.of_document(tx.db, document, numbers) if r["engine"] not in assertions.GIVEN
    }
    done = {state["number"] for state in documents.passage_states(tx.db, document) if state["status"] == "done"}
    for twin in assertions.by_id(tx.db, fresh.keys() - stale.keys()):
        current = twin["engine"] in assertions.GIVEN or twin["passage"] in done
        if current and _precedence(twin) <= _precedence(fresh[twin["id"]]):
            del fresh[twin["id"]]
        else:
            stale[twin["id"]] = twin
    assertions.drop(tx.db, stale)
    assertions.add(tx.db, list(fresh.values()))
    for outcome in outcomes:
        findings = "\n".join(outcome.log) or None
        documents.mark_passages(tx.db, document, [outcome.passage.index], "done", error=None, log=findings)
    proposed = _propose(tx, document, [draft for outcome in outcomes for draft in outcome.proposals])
    changed = [assertions.claim_of(row) for row in (*stale.values(), *fresh.values())]
    changed += assertions.claims_by(tx.db, "id", {assertion for _, assertion in proposed} - fresh.keys())
    consolidate.update(tx, changed + _limit_associated(tx, document))
    proposals.auto_accept(tx, (proposal for proposal, _ in proposed))
    consolidate.recount(tx, document)


def _propose(tx: Tx, document: str, drafts: Sequence[Draft]) -> set[tuple[str, str]]:
    """Store proposals, and give their (id, assertion id). An id hashes the change, so a dismissed one stays so."""
    rows = {}
    for draft in drafts:
        for assertion in (assertions.id_of(document, each) for each in draft.concerns):
            id = digest("p", draft.kind, "" if "concept" in draft.change else assertion, sorted(draft.change.items()))
            told = {"kind": draft.kind, "finding": draft.finding, "reason": draft.reason, "change": draft.change}
            rows[id, assertion] = {"id": id, "assertion_id": assertion, **told}
    for row in assertions.proposals_by(tx.db, "assertion_id", {assertion for _, assertion in rows}):
        rows.pop((row["id"], row["assertion_id"]), None)
    assertions.add_proposals(tx.db, list(rows.values()))
    return set(rows)


def _precedence(row: dict[str, Any]) -> tuple[bool, int]:
    """Of equal assertions, one that passed the gate is stored, and of those the first."""
    return row["set_aside"] not in (None, OVER_SHARE), row["passage"] or 0


def _limit_associated(tx: Tx, document: str) -> list[Claim]:
    """Apply the gate's limit on ASSOCIATED_WITH to the document so far. Gives the assertions that it moved."""
    loose, typed = assertions.subject_to_share(tx.db, document)
    # Ties break by fingerprint, as in `relkg extract`: an id depends on the document's name.
    by_print = {
        fingerprint(pair_of(c.subject_key, c.object_key), c.relation_type, c.is_negated, c.evidence): c for c in loose
    }
    ranked = ((key, claim.type_confidence) for key, claim in by_print.items())
    excess = {by_print[key].id for key in over_share(ranked, typed, tx.config.thresholds)}
    moved = [claim for claim in loose if (claim.id in excess) != bool(claim.set_aside)]
    assertions.set_aside(tx.db, (claim.id for claim in moved if claim.id in excess), OVER_SHARE)
    assertions.set_aside(tx.db, (claim.id for claim in moved if claim.id not in excess), None)
    return moved
