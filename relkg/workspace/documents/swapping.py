"""Putting a new version or a new reading of a document in the place of the last, in one transaction."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from relkg.domain.edits import Edits
from relkg.domain.records import Provenance
from relkg.domain.states import SetAside
from relkg.domain.stored import IMPORTED, StoredAssertion, StoredDocument, to_store
from relkg.domain.succession import Succession
from relkg.domain.text import DocumentText
from relkg.domain.titles import aliases_in
from relkg.store import assertions, documents, log, proposals
from relkg.workspace.documents import effects, imports, outcomes
from relkg.workspace.documents.pipeline import Outcome
from relkg.workspace.session import Tx


def swap(tx: Tx, found: StoredDocument, text: DocumentText, read: Sequence[Outcome], made_by: Provenance) -> None:
    """`read` has every passage's outcome. For a document's first text it is empty, and they follow one by one."""
    document, version = found.id, documents.text_version(tx.db, found.id)
    earlier, old_text = assertions.of_document(tx.db, document), documents.text(tx.db, document)
    log.drop_acronyms(tx.db, document)
    log.add_acronyms(tx.db, [(document, *keys) for keys in aliases_in(text)])
    with_new_acronyms = Tx(tx.db, tx.known) if earlier else tx
    succession = _succession(with_new_acronyms, earlier, old_text or text, text)
    fresh = list(outcomes.assertions_in(document, text, read, made_by).values())
    now, ids = succession.settle(earlier, fresh, _imports_found(tx, found.name, text, earlier, is_first=not version))
    touched = [each.keyed() for each in (*earlier, *now)]
    assertions.drop(tx.db, (each.id for each in earlier))
    assertions.add(tx.db, now)
    documents.save_text(tx.db, document, found.sha256 or "", text)
    documents.change(tx.db, document, rereading=False)
    watch = effects.Watch(tx, touched if earlier or version else [])
    outcomes.conclude(tx, document, read, touched, ids)
    changes, is_reread = watch.changes(), version == found.sha256
    if (version and not is_reread) or changes.lost or changes.changed or (is_reread and changes.gained):
        effects.record(tx, found, "reread" if is_reread else "replace", changes, found.queued_by)


def loses_a_sentence(tx: Tx, document: str, old: DocumentText, new: DocumentText) -> bool:
    """Whether another text of the same file lacks a sentence that a decision or an import rests on."""
    earlier = assertions.of_document(tx.db, document)
    return _succession(tx, earlier, old, new).loses_any(earlier)


def _succession(tx: Tx, earlier: Sequence[StoredAssertion], old: DocumentText, new: DocumentText) -> Succession:
    ids = {each.id for each in earlier}
    about_facts = (each for each in proposals.about(tx.db, ids) if "concept" not in each.change)
    answered = {each.assertion_id for each in about_facts if each.id in tx.rulings.closed}
    return Succession(Edits(old, new), tx.rulings, answered | {id for id in ids if id in tx.rulings.edits})


def _imports_found(
    tx: Tx, name: str, text: DocumentText, earlier: Sequence[StoredAssertion], *, is_first: bool
) -> dict[str, StoredAssertion]:
    """Imports that had no place, through the gate again: all against a first text, later those that it quotes."""
    unplaced = [
        each
        for each in earlier
        if each.engine == IMPORTED.engine and each.start is None and each.set_aside is not SetAside.SUPERSEDED
        if is_first or each.evidence in text.text
    ]
    admitted = imports.admit(tx, name, text, [each.as_extracted() for each in unplaced]) if unplaced else []
    return {
        old.id: replace(
            to_store(old.document_id, gated, text, IMPORTED, old.created_at), id=old.id, object_key=old.object_key
        )
        for old, gated in zip(unplaced, admitted, strict=True)
    }
