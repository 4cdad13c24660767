"""Assertions from other extractors, through the same gate."""

from __future__ import annotations

import gc
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from typing import Any, BinaryIO, NamedTuple

from relkg.domain.acronyms import find_acronyms
from relkg.domain.batching import batches
from relkg.domain.gate import Gate, Gated, once_each, told_apart
from relkg.domain.names import name_key, storable
from relkg.domain.records import Assertion
from relkg.domain.schema import FALLBACK
from relkg.domain.states import SetAside
from relkg.domain.stored import IMPORTED, StoredAssertion, assertion_id, to_store
from relkg.domain.text import DocumentText, plural
from relkg.domain.triples import Pair
from relkg.errors import RelkgError
from relkg.exchange import importing
from relkg.exchange.lines import as_assertion
from relkg.fault_log import CrashError
from relkg.processes import Pool
from relkg.settings import now
from relkg.store import assertions, dialects, documents, log
from relkg.workspace import opening
from relkg.workspace.graph import consolidate
from relkg.workspace.session import Store, Tx

_SMALL = 20_000
"""Fewer records than this are imported in one transaction."""
_AT_ONCE = 100_000
_TURN = 0.2
"""Seconds. A writer that waits for SQLite tries again every tenth of a second."""
_HOUR = 3600.0
_REASONS_SHOWN = 12

Given = dict[str, Any]
"""The fields that a record gives, in a form that is quick to send to another process."""


@dataclass
class ImportReport:
    kept: int = 0
    set_aside: int = 0
    known: int = 0
    """Records that the workspace already had."""
    errors: list[str] = field(default_factory=list)
    """A sentence for each malformed line."""
    reasons: Counter[str] = field(default_factory=Counter)
    """Why records were set aside, left out or changed, and how many for each reason."""

    def in_words(self) -> list[str]:
        """The counts, and then the commonest reasons."""
        lines = [
            f"Kept {plural(self.kept, 'assertion')}, set {self.set_aside:,} aside, and had {self.known:,} already."
        ]
        lines += [f"{count:,} × {reason}" for reason, count in self.reasons.most_common(_REASONS_SHOWN)]
        if len(self.reasons) > _REASONS_SHOWN:
            lines.append("There are more reasons. Each document's page lists all that was set aside.")
        return lines


class _GatedBatch(NamedTuple):
    records: int
    names: dict[str, str]
    """Of the documents, by id."""
    assertions: dict[str, StoredAssertion]
    acronyms: list[tuple[str, str, str]]


def import_stream(store: Store, file_name: str, stream: BinaryIO) -> ImportReport:
    """Import JSON Lines or a table of triples. The name tells which."""
    return import_records(store, importing.read(file_name, stream, store.config().types))


def import_records(store: Store, lines: Iterable[importing.Item]) -> ImportReport:
    report = ImportReport()
    records = _well_formed(lines, report)
    with dialects.holding(store.database.url, opening.IMPORT_LOCK, wait=True), _rare_garbage_collection():
        opening.weigh_if_due(store)
        first = list(islice(records, _SMALL))
        if len(first) == _SMALL:
            _import_large(store, chain(first, records), report)
        elif first:
            with store.write() as tx:
                consolidate.update(tx, [each.keyed() for each in _store(tx, _gate(tx, first), report)])
    return report


def _well_formed(lines: Iterable[importing.Item], report: ImportReport) -> Iterator[Given]:
    for line in lines:
        if isinstance(line, str):
            report.errors.append(line)
        elif isinstance(line, importing.Remark):
            report.reasons[line.text] += 1
        else:
            yield {name: value for name, value in vars(line).items() if value is not None}


def _import_large(store: Store, records: Iterable[Given], report: ImportReport) -> None:
    """Store everything first and weigh it afterwards, so that no relation is weighed twice.

    Child processes gate and weigh while this one writes. They see only what is committed, and the write transaction
    keeps that from changing under them. Transactions are long, because a commit rewrites most pages of each index.
    """

    def in_children(function: Callable[[Tx, Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        for result in pool.map(partial(_reader, store.database.location, function), items, limit=_HOUR):
            if isinstance(result, CrashError):
                raise RelkgError(f"The import stopped part of the way ({result}); check the free memory, and retry.")
            yield result

    stale = set[Pair]()
    with closing(Pool(2)) as pool:
        for some in batches(records, _AT_ONCE):
            with store.write() as tx:
                for gated in in_children(_gate, batches(some, 2500)):
                    new = _store(tx, gated, report)
                    stale.update(
                        a.pair for a in new if a.set_aside is not SetAside.FAILED_GATE or a.id in tx.rulings.edits
                    )
                log.mark_unweighed(tx.db, True)
                consolidate.update(tx)
            some.clear()
    with closing(Pool(2)) as pool:  # New ones, without the memory that the gate's caches took.
        for pairs in consolidate.split_by_memory(stale):
            time.sleep(_TURN)
            with store.write() as tx:
                consolidate.weigh_stored(tx, pairs, weigher=partial(in_children, consolidate.weigh_pairs))
    with store.write() as tx:
        consolidate.weigh_stored(tx, tx.rulings.decided_pairs())
        log.mark_unweighed(tx.db, False)
        dialects.gather_statistics(tx.db)


def _reader(location: str, function: Callable[[Tx, Any], Any]) -> Callable[[Any], Any]:
    store = Store(location)

    def read(item: Any) -> Any:
        # Closing gives back the memory of SQLite's page cache, and the store keeps its rulings.
        with _rare_garbage_collection(), closing(store.database), store.read() as tx:
            return function(tx, item)

    return read


@contextmanager
def _rare_garbage_collection() -> Iterator[None]:
    """A batch is a million small objects with no cycles, so looking for cycles in it is wasted work."""
    usual = gc.get_threshold()
    gc.set_threshold(1_000_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def _gate(tx: Tx, records: list[Given]) -> _GatedBatch:
    by_name: dict[str, list[Assertion]] = defaultdict(list)
    exported = assertions.keyed(tx.db, (record["exported_id"] for record in records if "exported_id" in record))
    stored = {each.id for each in exported}
    for record in records:
        if record.pop("exported_id", None) not in stored:
            by_name[storable(record.pop("document"))].append(as_assertion(record, tx.schema))
    names, at = {id: name for name, id in documents.ids_for(tx.db, by_name).items()}, now()
    with_text, known = documents.text_versions(tx.db, names), documents.by_id(tx.db, names)
    found: dict[str, StoredAssertion] = {}
    for document, name in names.items():
        text = documents.text(tx.db, document) if document in with_text else None
        admitted = admit(tx, name, text, by_name[name])
        for gated in once_each(_apart_from_stored(tx, document, admitted) if document in known else admitted):
            new = to_store(document, gated, text, IMPORTED, at)
            found[new.id] = new
    acronyms = [
        (each.document_id, name_key(short), name_key(long))
        for each in found.values()
        if each.document_id not in with_text
        for short, long in find_acronyms(each.evidence)
    ]
    return _GatedBatch(len(records), names, found, acronyms)


def _apart_from_stored(tx: Tx, document: str, admitted: list[Gated]) -> list[Gated]:
    """A record that differs from a stored one only in its qualifiers is another assertion."""
    ids = [assertion_id(document, each.fingerprint) for each in admitted]
    stored = {each.id: each.qualifiers for each in assertions.keyed(tx.db, ids) if not each.set_aside}
    return [
        told_apart(each) if id in stored and stored[id] != each.assertion.qualifiers and not each.set_aside else each
        for id, each in zip(ids, admitted, strict=True)
    ]


def _store(tx: Tx, gated: _GatedBatch, report: ImportReport) -> list[StoredAssertion]:
    """Store the assertions that are new, and give them."""
    known, new = documents.by_id(tx.db, gated.names), gated.assertions
    documents.create(tx.db, {document: name for document, name in gated.names.items() if document not in known}, now())
    corrected = []
    for twin in assertions.keyed(tx.db, (id for id, each in new.items() if each.document_id in known)):
        if twin.set_aside and not new[twin.id].set_aside:
            corrected.append(twin)
        else:
            del new[twin.id]
    assertions.drop(tx.db, (twin.id for twin in corrected))
    assertions.add(tx.db, list(new.values()))
    log.add_acronyms(tx.db, gated.acronyms)
    _count(tx, new.values(), report)
    amended = {each.document_id for each in new.values() if each.id in tx.rulings.edits}
    for document in amended | {twin.document_id for twin in corrected}:
        consolidate.recount(tx, document)
    report.known += gated.records - len(new)
    return list(new.values())


def _count(tx: Tx, new: Iterable[StoredAssertion], report: ImportReport) -> None:
    counts: dict[str, list[int]] = defaultdict(lambda: [0, 0, 0])
    for each in new:
        mine, kept = counts[each.document_id], each.set_aside is None
        mine[0] += kept
        mine[1] += kept and each.relation_type == FALLBACK
        mine[2] += not kept
        if not kept:
            report.reasons[f"Set aside: {each.why}"] += 1
        elif each.suggested_type:
            report.reasons[f"Kept as {FALLBACK}: the quote has no wording for {each.suggested_type}."] += 1
    documents.add_to_counts(tx.db, counts)
    report.kept += sum(mine[0] for mine in counts.values())
    report.set_aside += sum(mine[2] for mine in counts.values())


def admit(tx: Tx, name: str, text: DocumentText | None, given: Sequence[Assertion]) -> list[Gated]:
    gate = Gate(tx.schema, tx.config.thresholds, tx.config.glossary, text, title=(text and text.title) or name)
    return gate.admit_given(given)
