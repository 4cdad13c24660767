"""The steps of a document's job. Each can run twice, and does nothing once the job is no longer wanted."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from relkg.domain.acronyms import find_acronyms
from relkg.domain.claims import Claim, pair_of
from relkg.domain.config import EngineOptions
from relkg.domain.gate import OVER_SHARE, fingerprint, over_share
from relkg.domain.names import name_key
from relkg.domain.records import Provenance
from relkg.domain.text import DocumentText
from relkg.reading import unread_pages_note
from relkg.reading.isolated import read_in_isolation
from relkg.settings import now
from relkg.store import assertions, documents, log
from relkg.workspace import consolidate, imports, library
from relkg.workspace.pipeline import Outcome, Pipeline
from relkg.workspace.session import Store, Tx


def _wanted(tx: Tx, document: str, job: str) -> dict[str, Any] | None:
    row = documents.get(tx.db, document)
    return row if row and row["job"] == job else None


def read(store: Store, document: str, job: str) -> None:
    """Turn the newest bytes into text. Only then does the earlier version go."""
    with store.write() as tx:
        if not (row := _wanted(tx, document, job)):
            return
        documents.change(tx.db, document, status="running")
        version, config = documents.text_version(tx.db, document), tx.config
        if version == row["sha256"]:
            return
        data = documents.file(tx.db, document, row["sha256"]) or b""
    text = read_in_isolation(row["name"], data)
    if version:
        # An engine that cannot read the new text must say so while the earlier version is still here.
        Pipeline(text, config, EngineOptions.model_validate_json(row["options"]))
    defined = [(document, name_key(short), name_key(long)) for short, long in find_acronyms(text.text)]
    with store.write() as tx:
        if not _wanted(tx, document, job):
            return
        earlier = assertions.of_document(tx.db, document)
        assertions.drop(tx.db, (each["id"] for each in earlier))
        documents.save_text(tx.db, document, row["sha256"], text)
        log.drop_acronyms(tx.db, document)
        log.add_acronyms(tx.db, defined)
        given = imports.regate(tx, row["name"], text, [each for each in earlier if each["engine"] in assertions.GIVEN])
        consolidate.update(tx, map(assertions.claim_of, earlier + given))
        consolidate.recount(tx, document)


def extract(store: Store, document: str, job: str) -> None:
    """Extract the passages that are not done, committing a few at a time, and finish the job."""
    with store.read() as tx:
        if not (row := _wanted(tx, document, job)) or not (text := documents.text(tx.db, document)):
            return
        config, states = tx.config, documents.passage_states(tx.db, document)
    options = EngineOptions.model_validate_json(row["options"])
    pipeline = Pipeline(text, config, options, title=text.title or row["name"])
    for outcomes in pipeline.run([text.passages[state["number"]] for state in states if state["status"] != "done"]):
        with store.write() as tx:
            if not _wanted(tx, document, job):
                return
            _save(tx, document, text, outcomes, pipeline.engine.provenance)
    with store.write() as tx:
        if _wanted(tx, document, job):
            note = unread_pages_note(text.unread_pages) or None
            documents.change(tx.db, document, status="partial" if note else "done", error=note, job=None)


def fail(store: Store, document: str, job: str, error: str) -> None:
    with store.write() as tx:
        if row := _wanted(tx, document, job):
            library.stop(tx, row, error)


def _save(tx: Tx, document: str, text: DocumentText, outcomes: Sequence[Outcome], made_by: Provenance) -> None:
    """Put these passages' assertions in the place of those of any earlier reading."""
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
    documents.mark_passages(tx.db, document, numbers, "done")
    changed = [assertions.claim_of(row) for row in (*stale.values(), *fresh.values())]
    consolidate.update(tx, changed + _limit_associated(tx, document))
    consolidate.recount(tx, document)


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
