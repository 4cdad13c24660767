"""Assertions from other extractors, through the same gate."""

from __future__ import annotations

import gc
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from relkg.domain.acronyms import find_acronyms
from relkg.domain.claims import Pair, pair_of
from relkg.domain.gate import Gate, Gated, once_each
from relkg.domain.names import document_id, name_key, storable
from relkg.domain.records import FLAGS, Assertion, Provenance
from relkg.domain.schema import FALLBACK, Schema
from relkg.domain.text import DocumentText
from relkg.exchange.lines import AssertionRecord
from relkg.settings import now
from relkg.store import assertions, dialects, documents, log
from relkg.store.sql import batches
from relkg.workspace import consolidate
from relkg.workspace.session import Store, Tx

_BATCH = 20_000
_LOCK = "import"


@dataclass
class ImportReport:
    kept: int = 0
    set_aside: int = 0
    known: int = 0
    """Records that the workspace already had."""
    errors: list[str] = field(default_factory=list)
    """A sentence for each malformed line."""


def import_records(store: Store, lines: Iterable[AssertionRecord | str]) -> ImportReport:
    """A file of more than one batch is stored first and weighed afterwards, so that no relation is weighed twice.

    Each batch is a short transaction, which lets reviewers go on.
    """
    report, stale = ImportReport(), set[Pair]()
    with dialects.holding(store.database.url, _LOCK, wait=True), _rare_garbage_collection():
        _recover(store)
        for batch in batches(lines, _BATCH):
            report.errors += [line for line in batch if isinstance(line, str)]
            with store.write() as tx:
                changed = _import(tx, [line for line in batch if not isinstance(line, str)], report)
                if stale or len(batch) == _BATCH:
                    stale.update(pair_of(row["subject_key"], row["object_key"]) for row in changed)
                    log.mark_unweighed(tx.db, bool(stale))
                    changed = []
                consolidate.update(tx, map(assertions.claim_of, changed))
        if stale:
            for pairs in batches(sorted(stale), _BATCH // 2):
                with store.write() as tx:
                    consolidate.catch_up(tx, pairs)
            with store.write() as tx:
                consolidate.catch_up(tx, tx.rulings.decided_pairs())
                log.mark_unweighed(tx.db, False)
    return report


@contextmanager
def _rare_garbage_collection() -> Iterator[None]:
    """A batch is a million small objects with no cycles, so looking for cycles in it is wasted work."""
    usual = gc.get_threshold()
    gc.set_threshold(1_000_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def finish_interrupted(store: Store) -> None:
    """Weigh what an import that was killed had stored."""
    with dialects.holding(store.database.url, _LOCK, wait=False) as no_import_runs:
        if no_import_runs:
            _recover(store)


def _recover(store: Store) -> None:
    with store.read() as tx:
        interrupted = log.is_unweighed(tx.db)
    if interrupted:
        with store.write() as tx:
            consolidate.rebuild(tx)


def _import(tx: Tx, records: list[AssertionRecord], report: ImportReport) -> list[dict[str, Any]]:
    """Store the records that are new, and give their rows."""
    by_name: dict[str, list[Assertion]] = defaultdict(list)
    for record in records:
        by_name[storable(record.document)].append(_assertion(record, tx.schema))
    names, at = {document_id(name): name for name in by_name}, now()
    known, with_text = documents.by_id(tx.db, names), documents.text_versions(tx.db, names)
    documents.create(tx.db, {document: name for document, name in names.items() if document not in known}, at)
    rows: dict[str, dict[str, Any]] = {}
    for document, name in names.items():
        text = documents.text(tx.db, document) if document in with_text else None
        for gated in once_each(admit(tx, name, text, by_name[name])):
            row = assertions.row_of(document, gated, text, Provenance("import"), at)
            rows[row["id"]] = row
    corrected = []
    for twin in assertions.claims_by(tx.db, "id", rows):
        if twin.set_aside and not rows[twin.id]["set_aside"]:
            corrected.append(twin)
        else:
            del rows[twin.id]
    assertions.drop(tx.db, (twin.id for twin in corrected))
    assertions.add(tx.db, list(rows.values()))
    log.add_acronyms(
        tx.db,
        (
            (row["document_id"], name_key(short), name_key(long))
            for row in rows.values()
            if row["document_id"] not in with_text
            for short, long in find_acronyms(row["evidence"])
        ),
    )
    _count(tx, rows.values(), report)
    amended = {row["document_id"] for row in rows.values() if row["id"] in tx.rulings.edits}
    for document in amended | {twin.document_id for twin in corrected}:
        consolidate.recount(tx, document)
    report.known += len(records) - len(rows)
    return list(rows.values())


def _count(tx: Tx, rows: Iterable[dict[str, Any]], report: ImportReport) -> None:
    counts: dict[str, list[int]] = defaultdict(lambda: [0, 0, 0])
    for row in rows:
        mine, kept = counts[row["document_id"]], row["set_aside"] is None
        mine[0] += kept
        mine[1] += kept and row["relation_type"] == FALLBACK
        mine[2] += not kept
    documents.add_to_counts(tx.db, counts)
    report.kept += sum(mine[0] for mine in counts.values())
    report.set_aside += sum(mine[2] for mine in counts.values())


def _assertion(record: AssertionRecord, schema: Schema) -> Assertion:
    values: dict[str, Any] = vars(record) | {flag: bool(getattr(record, flag)) for flag in FLAGS}
    del values["document"]
    if record.predicate_raw is None:
        values["predicate_raw"] = schema.reading(record.relation_type)
    return Assertion(**values)


def admit(tx: Tx, name: str, text: DocumentText | None, claims: Sequence[Assertion]) -> list[Gated]:
    gate = Gate(tx.schema, tx.config.thresholds, tx.config.glossary, text, title=(text and text.title) or name)
    return gate.admit_given(claims)


def regate(tx: Tx, name: str, text: DocumentText, rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Store again, against a new version's text, what was imported or added by a reviewer."""
    fresh = {}
    for row, gated in zip(rows, admit(tx, name, text, list(map(assertions.assertion_of, rows))), strict=True):
        if row["engine"] == "reviewer":
            if gated.assertion.start is None:
                continue
            gated = replace(gated, set_aside=row["set_aside"])
        again = assertions.row_of(row["document_id"], gated, text, Provenance(row["engine"]), row["created_at"])
        fresh[again["id"]] = again
    assertions.add(tx.db, list(fresh.values()))
    return list(fresh.values())
