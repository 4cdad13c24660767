"""Adding a relation that the engine missed, with words of the document as its quote."""

from __future__ import annotations

from dataclasses import replace

from relkg.domain.claims import Triple
from relkg.domain.decisions import Amendment, Verdict
from relkg.domain.gate import Gated
from relkg.domain.names import name_key
from relkg.domain.records import Assertion, Concept, Provenance
from relkg.domain.schema import FALLBACK
from relkg.errors import RelkgError
from relkg.settings import now
from relkg.store import assertions, documents
from relkg.workspace.documents import imports, library
from relkg.workspace.graph import relations
from relkg.workspace.review import decisions, verdicts
from relkg.workspace.review.decisions import Author
from relkg.workspace.session import Store

_TAKEN_BACK = "A reviewer added it, and then took that back."


def add_missed(
    store: Store, name: str, span: tuple[int, int], subject: str, relation_type: str, target: str, by: Author
) -> int:
    """State a relation, with these words of the document as its evidence."""
    with store.write() as tx:
        document, kind = library.find(tx, name)["id"], tx.schema.known(relation_type)
        ends = verdicts.concept_name(subject), verdicts.concept_name(target)
        text = documents.text(tx.db, document)
        if text is None or not (quote := text.text[span[0] : span[1]]).strip():
            raise RelkgError("The document has changed; open the passage again.")
        said = Assertion(ends[0], kind, ends[1], 1.0, quote, tx.schema.reading(kind), start=span[0], end=span[1])
        (gated,) = imports.admit(tx, name, text, [said])
        # The reviewer overrules the gate. The assertion is live only through the decision, so an undo removes it.
        claim = replace(gated.assertion, relation_type=kind, suggested_type=None)
        triple = Triple(name_key(claim.subject), kind, name_key(claim.object))
        if kind == FALLBACK or not tx.rulings.shows(tx.rulings.canonical(triple)):
            raise RelkgError("A relation needs a real type and two different concepts that are not banned; correct it.")
        row = assertions.row_of(
            document, Gated(claim, gated.fingerprint, _TAKEN_BACK), text, Provenance("reviewer"), now()
        )
        if not assertions.by_id(tx.db, [row["id"]]):
            assertions.add(tx.db, [row])
        named = Concept(claim.subject), Concept(claim.object)
        verdict = Verdict(action="accept", triples=(triple,), stated=True, concepts=named, seen_for=(document,))
        verdict = verdicts.seeing(verdict, relations.case_of(tx, tx.rulings.canonical(triple)))
        restored = Amendment(action="restore", assertion=row["id"], was=triple, triple=triple)
        return decisions.record(tx, [verdict, restored], by)
