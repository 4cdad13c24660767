"""Adding a relation that the engine missed, with words of the document as its quote."""

from __future__ import annotations

from dataclasses import replace

from relkg.domain.decisions import Amendment
from relkg.domain.gate import Gated
from relkg.domain.names import concept_name
from relkg.domain.qualifying import shared_scope
from relkg.domain.records import UNQUALIFIED, Assertion, Concept, Qualifiers
from relkg.domain.schema import FALLBACK
from relkg.domain.states import SetAside
from relkg.domain.stored import ADDED_BY_REVIEWER, to_store
from relkg.domain.triples import Triple
from relkg.errors import RelkgError
from relkg.settings import now
from relkg.store import assertions, documents
from relkg.workspace.documents import imports
from relkg.workspace.review import decisions, verdicts
from relkg.workspace.review.decisions import Author
from relkg.workspace.session import Store

_TAKEN_BACK = "A reviewer added it, and then took that back."


def add_missed(
    store: Store,
    name: str,
    span: tuple[int, int],
    subject: str,
    relation_type: str,
    target: str,
    by: Author,
    qualifiers: Qualifiers = UNQUALIFIED,
) -> int:
    """Accept a relation, with these words of the document as its evidence. It goes when they do."""
    with decisions.deciding(store, by) as tx:
        document, kind = documents.named(tx.db, name).id, tx.schema.known(relation_type)
        text = documents.text(tx.db, document)
        if text is None or not (quote := text.text[span[0] : span[1]]).strip():
            raise RelkgError("The document has changed; open the passage again.")
        said = Assertion(concept_name(subject), kind, concept_name(target), 1.0, quote, tx.schema.reading(kind))
        (gated,) = imports.admit(tx, name, text, [replace(said, start=span[0], end=span[1], qualifiers=qualifiers)])
        said = replace(gated.assertion, relation_type=kind, suggested_type=None)  # The reviewer overrules the gate.
        triple = Triple(tx.rulings.namesakes.key_of(said.subject), kind, tx.rulings.namesakes.key_of(said.object))
        if kind == FALLBACK or not tx.rulings.shows(tx.rulings.canonical(triple)):
            raise RelkgError("A relation needs a real type and two different concepts that are not banned; correct it.")
        if tx.rulings.destination(triple) != tx.rulings.canonical(triple):
            raise RelkgError("That relation has been corrected to another; add that one, or undo the correction.")
        gated = Gated(said, gated.fingerprint, SetAside.ADDED_BY_REVIEWER, _TAKEN_BACK)
        added = to_store(document, gated, text, ADDED_BY_REVIEWER, now())
        if not assertions.by_id(tx.db, [added.id]):
            assertions.add(tx.db, [added])
        verdict = verdicts.stating(tx, "accept", triple, by.name)
        verdict = replace(
            verdict,
            scope=verdict.scope if verdict.replaces else shared_scope([added.keyed()]),
            concepts=(Concept(said.subject), Concept(said.object)),
            seen_for=tuple(sorted({*verdict.seen_for, document})),
        )
        return decisions.record(
            tx, [verdict, Amendment(action="restore", assertion=added.id, was=triple, triple=triple)], by
        )
