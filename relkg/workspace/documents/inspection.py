"""Looking into a document: its text as it was read, and what was kept and set aside."""

from __future__ import annotations

from dataclasses import dataclass

from relkg.domain.relation import Evidence
from relkg.domain.text import DocumentText
from relkg.errors import RelkgError
from relkg.store import assertions, documents
from relkg.workspace.documents import library
from relkg.workspace.graph import relations
from relkg.workspace.session import Store

_AROUND = 900
_STRUCK = "A reviewer struck it."


@dataclass(frozen=True)
class Finding:
    evidence: Evidence
    passage: int | None
    set_aside: str | None
    """Why it is not live: the gate's reason, unless a reviewer has restored or struck it."""


@dataclass(frozen=True)
class Context:
    """A quote between the words before and after it."""

    evidence: Evidence
    passage: int | None
    before: str
    after: str


def text_of(store: Store, name: str) -> DocumentText | None:
    with store.read() as tx:
        return documents.text(tx.db, library.find(tx, name)["id"])


def passage_notes(store: Store, name: str, number: int) -> tuple[str | None, str | None]:
    """Why the passage failed, and what reflexion found in it."""
    with store.read() as tx:
        state = documents.passage_states(tx.db, library.find(tx, name)["id"])[number]
    return state["error"], state["log"]


def findings(store: Store, name: str) -> list[Finding]:
    with store.read() as tx:
        claims = assertions.claims_by(tx.db, "document_id", [library.find(tx, name)["id"]])
        evidence = relations.evidence_of(tx, claims)
        fixed = {
            name: None if edit.live else _STRUCK for name, edit in tx.rulings.edits.items() if edit.live is not None
        }
    found = (Finding(evidence[claim.id], claim.passage, fixed.get(claim.id, claim.set_aside)) for claim in claims)
    return sorted(found, key=lambda each: (each.passage or 0, each.evidence.start or 0, each.evidence.id))


def context(store: Store, assertion: str) -> Context:
    with store.read() as tx:
        claims = assertions.claims_by(tx.db, "id", [assertion])
        if not claims:
            raise RelkgError("That quote's document has been removed or replaced; go on to the next item.")
        claim, item = claims[0], relations.evidence_of(tx, claims)[assertion]
        if item.start is None or item.end is None:
            return Context(item, None, "", "")
        before = documents.excerpt(tx.db, claim.document_id, max(0, item.start - _AROUND), item.start)
        after = documents.excerpt(tx.db, claim.document_id, item.end, item.end + _AROUND)
    before = f"… {before.partition(' ')[2] or before}" if item.start > _AROUND else before
    after = f"{after.rpartition(' ')[0] or after} …" if len(after) == _AROUND else after
    return Context(item, claim.passage, before, after)
