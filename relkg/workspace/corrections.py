"""Decisions on single pieces of evidence."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from relkg.domain.claims import Placed, Triple
from relkg.domain.decisions import Amendment, Verdict
from relkg.domain.gate import Gated
from relkg.domain.names import name_key
from relkg.domain.records import FLAGS, Assertion, Concept, Provenance
from relkg.domain.schema import FALLBACK
from relkg.errors import RelkgError
from relkg.settings import now
from relkg.store import assertions, documents
from relkg.workspace import imports, library, relations, review
from relkg.workspace.review import Author
from relkg.workspace.session import Store, Tx

_TAKEN_BACK = "A reviewer added it, and then took that back."


def placed(tx: Tx, ids: Sequence[str]) -> list[Placed]:
    claims = assertions.claims_by(tx.db, "id", ids)
    if not ids or len(claims) < len(set(ids)):
        raise RelkgError("That quote is no longer there, or none was chosen; choose from those shown now.")
    return [tx.rulings.place(claim) for claim in claims]


def strike(store: Store, assertion: str, by: Author) -> int:
    with store.write() as tx:
        (item,) = placed(tx, [assertion])
        return review.record(tx, [Amendment(action="strike", assertion=assertion, was=item.triple)], by)


def set_flag(store: Store, assertion: str, flag: str, value: bool, by: Author) -> int:
    if flag not in FLAGS:
        raise RelkgError(f"There is no flag '{flag}'; choose from {', '.join(FLAGS)}.")
    with store.write() as tx:
        (item,) = placed(tx, [assertion])
        fixed = Amendment(action="flag", assertion=assertion, was=item.triple, flags=((flag, value),))
        return review.record(tx, [fixed], by)


def restore(store: Store, ids: Sequence[str], by: Author) -> int:
    """Bring back assertions that were set aside or struck. One of an unknown type goes to quarantine."""
    with store.write() as tx:
        items = placed(tx, ids)
        if any(not tx.rulings.shows(item.triple) or not all(item.triple.pair) for item in items):
            raise RelkgError("One of those lacks two different concepts that are not banned; add the relation by hand.")
        return review.record(tx, [Amendment(action="restore", assertion=i.claim.id, was=i.triple) for i in items], by)


def add_missed(
    store: Store, name: str, span: tuple[int, int], subject: str, relation_type: str, target: str, by: Author
) -> int:
    """State a relation, with these words of the document as its evidence."""
    with store.write() as tx:
        document, kind = library.find(tx, name)["id"], tx.schema.known(relation_type)
        ends = review.concept_name(subject), review.concept_name(target)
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
        verdict = review.seeing(verdict, relations.case_of(tx, tx.rulings.canonical(triple)))
        restored = Amendment(action="restore", assertion=row["id"], was=triple, triple=triple)
        return review.record(tx, [verdict, restored], by)
