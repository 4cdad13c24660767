"""Saying beforehand which edges a change to the documents may take away, and logging what it did."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence

from relkg.domain.edits import Edits
from relkg.domain.effects import DocumentAction, DocumentEvent, EdgeChanges, Risk
from relkg.domain.names import document_id
from relkg.domain.stored import StoredDocument
from relkg.domain.text import DocumentText
from relkg.domain.triples import KeyedAssertion, Placed
from relkg.settings import now
from relkg.store import assertions, document_log, documents
from relkg.workspace.graph import placing
from relkg.workspace.session import Store, Tx

NewText = Callable[[], DocumentText | None]
"""Reads a document's new version, or gives None if that cannot be read."""


class Watch:
    """Sees what a transaction does to the edges of some assertions. Make it just before the graph follows them."""

    def __init__(self, tx: Tx, touched: Sequence[KeyedAssertion]) -> None:
        self._db, later = tx.db, Tx(tx.db, tx.known, writing=False)  # Acronyms come and go with their documents.
        self._pairs = {side.rulings.place(each).triple.pair for each in touched for side in (tx, later)}
        self._before = document_log.edges(tx.db, self._pairs)

    def changes(self) -> EdgeChanges:
        return EdgeChanges.between(self._before, document_log.edges(self._db, self._pairs))


def record(
    tx: Tx, document: StoredDocument, action: DocumentAction, changes: EdgeChanges, by: str, earlier_name: str = ""
) -> None:
    event = DocumentEvent(
        id=document_log.last(tx.db) + 1,
        document_id=document.id,
        name_digest=document_id(document.name),
        action=action,
        earlier_name=earlier_name,
        made_at=now(),
        made_by=by,
        gained=len(changes.gained),
        lost=len(changes.lost),
        changed=len(changes.changed),
        accepted_lost=[edge.decision for edge in changes.accepted_lost if edge.decision],
        to_review=[edge.decision for edge in changes.to_review if edge.decision],
    )
    document_log.append(tx.db, event)


def risk_of(store: Store, going: Mapping[str, NewText | None]) -> Risk:
    """Of giving these documents, by name, their new versions, and of removing those that have None."""
    with store.read() as tx:
        names = {each.id: name for name, each in documents.by_name(tx.db, going).items()}
        affirming = _affirming(tx, names)
        edges = document_log.edges(tx.db, {item.triple.pair for item in affirming})
        affirming = [item for item in affirming if item.triple.id in edges]
        at_stake = {item.assertion.id for item in affirming}
        for document in {item.assertion.document_id for item in affirming}:
            if read := going[names[document]]:
                at_stake -= _staying(tx, document, read())
        touched = {item.triple.id: item.triple for item in affirming if item.assertion.id in at_stake}
        cases, _ = placing.cases_of(tx, (triple for id, triple in touched.items() if edges[id].decision))
    accepted = [
        edges[id]
        for id in touched
        if edges[id].decision and not cases[id].is_stated and all(each.id in at_stake for each in cases[id].affirming)
    ]
    return Risk(sorted(accepted, key=str), sum(not edges[id].decision for id in touched))


def risk_of_rereading(store: Store, names: Iterable[str]) -> Risk:
    """What a reviewer has accepted stays, but another reading need not find the rest."""
    with store.read() as tx:
        affirming = _affirming(tx, (each.id for each in documents.by_name(tx.db, names).values()))
        edges = document_log.edges(tx.db, {item.triple.pair for item in affirming})
    return Risk(unreviewed=sum(not edges[id].decision for id in edges.keys() & {each.triple.id for each in affirming}))


def _affirming(tx: Tx, ids: Iterable[str]) -> list[Placed]:
    placed = map(tx.rulings.place, assertions.keyed_in(tx.db, ids))
    return [item for item in placed if item.live and not item.assertion.is_negated]


def _staying(tx: Tx, document: str, new: DocumentText | None) -> set[str]:
    """The ids of the assertions whose sentences the new version has too. One that cannot be read changes nothing."""
    stored, old = assertions.of_document(tx.db, document), documents.text(tx.db, document)
    if new is None:
        return {each.id for each in stored}
    edits = Edits(old or new, new)
    return {
        each.id
        for each in stored
        if (each.evidence in new.text if each.start is None else edits.quote_now(each, (each.start, each.end or 0)))
    }
