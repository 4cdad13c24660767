"""Assertions from other extractors, through the same gate."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from operator import attrgetter
from typing import Any, NamedTuple

from relkg.domain.acronyms import find_acronyms
from relkg.domain.batching import batches
from relkg.domain.claims import Pair
from relkg.domain.gate import Gate, Gated, once_each
from relkg.domain.names import document_id, name_key, storable
from relkg.domain.records import FLAGS, Assertion, Provenance, Qualifiers
from relkg.domain.schema import FALLBACK, Schema
from relkg.domain.text import DocumentText
from relkg.exchange.lines import AssertionRecord
from relkg.settings import now
from relkg.store import assertions, dialects, documents, log
from relkg.store.sql import pair_from
from relkg.workspace.graph import ahead, consolidate
from relkg.workspace.session import Store, Tx

Values = tuple[Any, ...]
"""The fields of an `AssertionRecord`, in a form that is small and quick to send."""

_FIELDS = tuple(AssertionRecord.model_fields)
_values_of = attrgetter(*_FIELDS)
_SMALL = 20_000
_AT_ONCE = 100_000
_TURN = 0.2
"""Seconds. A writer that waits for SQLite tries again every tenth of a second."""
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
    report = ImportReport()
    records = _well_formed(lines, report)
    with dialects.holding(store.database.url, _LOCK, wait=True), ahead.rare_garbage_collection():
        _recover(store)
        first = list(islice(records, _SMALL))
        if len(first) == _SMALL:
            _import_large(store, chain(first, records), report)
        elif first:
            with store.write() as tx:
                consolidate.update(tx, map(assertions.claim_of, _store(tx, _gated(tx, first), report)))
    return report


def _well_formed(lines: Iterable[AssertionRecord | str], report: ImportReport) -> Iterator[Values]:
    for line in lines:
        if isinstance(line, str):
            report.errors.append(line)
        else:
            yield _values_of(line)


def _import_large(store: Store, records: Iterable[Values], report: ImportReport) -> None:
    """Store everything first and weigh it afterwards, so that no relation is weighed twice.

    A commit rewrites most pages of each index, so the transactions are long. Other writers get in between them.
    """
    stale = set[Pair]()
    with ahead.in_processes(store) as mapper:
        for some in batches(records, _AT_ONCE):
            with store.write() as tx:
                for gated in mapper(tx, _gated, batches(some, 2500)):
                    rows = _store(tx, gated, report)
                    live = (row for row in rows if not row["set_aside"] or row["id"] in tx.rulings.edits)
                    stale.update(pair_from(row["pair"]) for row in live)
                log.mark_unweighed(tx.db, True)
                consolidate.update(tx)
            some.clear()
    with ahead.in_processes(store) as mapper:  # New ones, without the memory that the gate's caches took.
        for pairs in consolidate.portions(stale):
            time.sleep(_TURN)
            with store.write() as tx:
                consolidate.catch_up(tx, pairs, mapper=mapper)
    with store.write() as tx:
        consolidate.catch_up(tx, tx.rulings.decided_pairs())
        log.mark_unweighed(tx.db, False)
        dialects.gather_statistics(tx.db)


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


class _Gated(NamedTuple):
    records: int
    names: dict[str, str]
    """Of the documents, by id."""
    rows: dict[str, dict[str, Any]]
    acronyms: list[tuple[str, str, str]]


def _gated(tx: Tx, records: list[Values]) -> _Gated:
    by_name: dict[str, list[Assertion]] = defaultdict(list)
    for record in records:
        values = dict(zip(_FIELDS, record, strict=True))
        name = storable(values.pop("document"))
        by_name[name].append(_assertion(values, tx.schema))
    names, at, made_by = {document_id(name): name for name in by_name}, now(), Provenance("import")
    with_text = documents.text_versions(tx.db, names)
    rows: dict[str, dict[str, Any]] = {}
    for document, name in names.items():
        text = documents.text(tx.db, document) if document in with_text else None
        for gated in once_each(admit(tx, name, text, by_name[name])):
            row = assertions.row_of(document, gated, text, made_by, at)
            rows[row["id"]] = row
    acronyms = [
        (row["document_id"], name_key(short), name_key(long))
        for row in rows.values()
        if row["document_id"] not in with_text
        for short, long in find_acronyms(row["evidence"])
    ]
    return _Gated(len(records), names, rows, acronyms)


def _store(tx: Tx, gated: _Gated, report: ImportReport) -> list[dict[str, Any]]:
    """Store the records that are new, and give their rows."""
    known, rows = documents.by_id(tx.db, gated.names), gated.rows
    documents.create(tx.db, {document: name for document, name in gated.names.items() if document not in known}, now())
    corrected = []
    for twin in assertions.claims_by(tx.db, "id", (id for id, row in rows.items() if row["document_id"] in known)):
        if twin.set_aside and not rows[twin.id]["set_aside"]:
            corrected.append(twin)
        else:
            del rows[twin.id]
    assertions.drop(tx.db, (twin.id for twin in corrected))
    assertions.add(tx.db, list(rows.values()))
    log.add_acronyms(tx.db, gated.acronyms)
    _count(tx, rows.values(), report)
    amended = {row["document_id"] for row in rows.values() if row["id"] in tx.rulings.edits}
    for document in amended | {twin.document_id for twin in corrected}:
        consolidate.recount(tx, document)
    report.known += gated.records - len(rows)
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


def _assertion(values: dict[str, Any], schema: Schema) -> Assertion:
    for flag in FLAGS:
        values[flag] = bool(values[flag])
    if values["predicate_raw"] is None:
        values["predicate_raw"] = schema.reading(values["relation_type"])
    return Assertion(qualifiers=Qualifiers(values.pop("context_hint")), **values)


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
