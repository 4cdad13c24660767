"""Adding a relation that the engine missed or misread, with words of the document as its quote."""

from __future__ import annotations

from dataclasses import dataclass, replace

from relkg.domain.decisions import Act, Amendment, Verdict
from relkg.domain.duties.exceptions import CarriedExceptions
from relkg.domain.duties.identity import order_in_text, reworded
from relkg.domain.gate import Gated, told_apart
from relkg.domain.names import concept_name
from relkg.domain.qualifying import shared_scope
from relkg.domain.records import UNQUALIFIED, Assertion, Concept, Qualifiers
from relkg.domain.schema import DUTY_TYPES, FALLBACK
from relkg.domain.states import SetAside
from relkg.domain.stored import ADDED_BY_REVIEWER, StoredAssertion, to_store
from relkg.domain.triples import Triple
from relkg.domain.verdicts import Choice, Shown, check_unopposed
from relkg.errors import RelkgError
from relkg.settings import now
from relkg.store import assertions, documents
from relkg.workspace.documents import imports
from relkg.workspace.graph import placing
from relkg.workspace.review import decisions, verdicts
from relkg.workspace.review.decisions import Author
from relkg.workspace.session import Store, Tx

_TAKEN_BACK = "A reviewer added it, and then took that back."


@dataclass(frozen=True)
class Said:
    """A relation as a reviewer words it."""

    subject: str
    relation_type: str
    object: str
    qualifiers: Qualifiers = UNQUALIFIED
    is_negated: bool = False


def add_missed(store: Store, name: str, span: tuple[int, int], said: Said, by: Author, opening: str = "") -> int:
    """Accept a relation, with these words of the document as its evidence. It goes when they do.

    `opening` is how the quote began on the reviewer's screen, in case a new version has come in since.
    """
    with decisions.deciding(store, by) as tx:
        added = _assertion(tx, name, span, said, is_new=True)
        if documents.excerpt(tx.db, added.document_id, span[0], span[0] + len(opening)) != opening:
            raise RelkgError("The document has changed; open the section again.")
        return decisions.record(tx, _accepting(tx, _stored(tx, added), by), by)


def correct_duty(store: Store, choice: Choice, said: Said, by: Author) -> int:
    """Put the reviewer's wording of a duty in the place of the engine's, with the same quote, and accept it."""
    with decisions.deciding(store, by) as tx:
        (rejection,) = verdicts.verdicts_for(tx, [replace(choice, action="reject")], by.name)
        old = placing.case_of(tx, rejection.triples[0])
        quoted = min(assertions.by_id(tx.db, [each.id for each in old.live]), key=order_in_text, default=None)
        if quoted is None or quoted.start is None or not {said.relation_type, old.triple.type} <= set(DUTY_TYPES):
            raise RelkgError(
                "Only a duty that is quoted from a text can be reworded; reject it, and add the right one."
            )
        name = documents.by_id(tx.db, [quoted.document_id])[quoted.document_id].name
        added = _assertion(tx, name, (quoted.start, quoted.end or 0), said)
        added = _stored(tx, replace(added, object_key=reworded(old.triple.object, added.object)))
        others = (each.id for each in old.live if each.id != added.id)
        strikes = [Amendment(action="strike", assertion=id, was=old.triple) for id in others]
        verdict, restored = _accepting(tx, added, by, seen=old.triple)
        is_same = tx.rulings.canonical(_triple(tx, added)) == old.triple
        return decisions.record(tx, [verdict, restored, *strikes, *([] if is_same else [rejection])], by)


def _assertion(tx: Tx, name: str, span: tuple[int, int], said: Said, *, is_new: bool = False) -> StoredAssertion:
    """A new duty gains the exceptions that other provisions make. A corrected one has them in its form already."""
    document, kind = documents.named(tx.db, name).id, tx.schema.known(said.relation_type)
    text = documents.text(tx.db, document)
    if text is None or not text.text[span[0] : span[1]].strip():
        raise RelkgError("The document has changed; open the section again.")
    start, end = text.with_lead_in(span[0]), span[1]
    if not (said.subject.strip() and said.object.strip()):
        ends = "party and its action" if kind in DUTY_TYPES else "subject and its object"
        raise RelkgError(f"A finding needs its {ends}; fill in both.")
    subject, target, wording = concept_name(said.subject), concept_name(said.object), tx.schema.reading(kind)
    worded = Assertion(subject, kind, target, 1.0, text.text[start:end], wording, start=start, end=end)
    (gated,) = imports.admit(tx, name, text, [replace(worded, qualifiers=said.qualifiers, is_negated=said.is_negated)])
    worded = replace(gated.assertion, relation_type=kind, suggested_type=None)  # The reviewer overrules the gate.
    if is_new and kind in DUTY_TYPES:
        worded = CarriedExceptions(text).added_to(worded)
    gated = Gated(worded, gated.fingerprint, SetAside.ADDED_BY_REVIEWER, _TAKEN_BACK)
    added = to_store(document, gated, text, ADDED_BY_REVIEWER, now())
    if any(twin.qualifiers != added.qualifiers for twin in assertions.by_id(tx.db, [added.id])):
        added = to_store(document, told_apart(gated), text, ADDED_BY_REVIEWER, now())
    return added


def _stored(tx: Tx, added: StoredAssertion) -> StoredAssertion:
    triple = _triple(tx, added)
    if triple.type == FALLBACK or not tx.rulings.shows(tx.rulings.canonical(triple)):
        raise RelkgError("A relation needs a real type and two different concepts that are not banned; correct it.")
    if tx.rulings.destination(triple) != tx.rulings.canonical(triple):
        raise RelkgError("That relation has been corrected to another; add that one, or undo the correction.")
    if not assertions.by_id(tx.db, [added.id]):
        assertions.add(tx.db, [added])
    return added


def _triple(tx: Tx, added: StoredAssertion) -> Triple:
    key_of = tx.rulings.namesakes.key_of
    return Triple(key_of(added.subject, added.subject_key), added.relation_type, key_of(added.object, added.object_key))


def _accepting(tx: Tx, added: StoredAssertion, by: Author, seen: Triple | None = None) -> tuple[Verdict, Act]:
    """`seen` is a relation whose verdict the reviewer had before them, and whose scope they are rewriting."""
    triple = _triple(tx, added)
    is_rewritten = tx.rulings.canonical(triple) == seen
    action = "deny" if added.is_negated else "accept"
    standing = () if is_rewritten else placing.case_of(tx, triple).verdicts
    opposed = [each for each in standing if each.entry.reviewer != by.name and each.verdict.outcome != action]
    sentence = f"{added.subject} {tx.schema.reading(added.relation_type)} {added.object}"
    check_unopposed(opposed, Choice(triple.id, action, shown=Shown()), by.name, sentence)
    verdict = verdicts.stating(tx, action, triple, by.name, overrule=is_rewritten)
    keeps_scope = verdict.replaces and not seen
    verdict = replace(
        verdict,
        scope=verdict.scope if keeps_scope else shared_scope([added.keyed()]),
        exceptions=verdict.exceptions if keeps_scope else None,
        concepts=(Concept(added.subject), Concept(added.object)),
        seen_for=verdict.seen_for if added.is_negated else tuple(sorted({*verdict.seen_for, added.document_id})),
    )
    return verdict, Amendment(action="restore", assertion=added.id, was=triple, triple=triple)
