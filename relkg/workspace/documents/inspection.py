"""Looking into a document: its text as it was read, and what was kept and set aside."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass

from relkg.domain.relation import Evidence
from relkg.domain.states import SetAside, Stance
from relkg.domain.text import DocumentText
from relkg.errors import RelkgError
from relkg.store import assertions, documents
from relkg.workspace.graph import relations
from relkg.workspace.session import Store, Tx

_AROUND, _NEARBY = 900, 200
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
        return documents.text(tx.db, documents.named(tx.db, name).id)


def passage_notes(store: Store, name: str, number: int) -> tuple[str | None, str | None]:
    """Why the passage failed, and what reflexion found in it."""
    with store.read() as tx:
        state = documents.passage_states(tx.db, documents.named(tx.db, name).id)[number]
    return state.error, state.log


def findings(store: Store, name: str) -> list[Finding]:
    with store.read() as tx:
        stored = assertions.of_document(tx.db, documents.named(tx.db, name).id)
        stored = [each for each in stored if each.set_aside is not SetAside.SUPERSEDED]
        evidence = relations.evidence_of(tx, (tx.rulings.place(each.keyed()).assertion for each in stored))
        fixed = {id: None if edit.live else _STRUCK for id, edit in tx.rulings.edits.items() if edit.live is not None}
    return [Finding(evidence[each.id], each.passage, fixed.get(each.id, each.why)) for each in stored]


def context(store: Store, assertion: str) -> Context:
    with store.read() as tx:
        found = assertions.keyed(tx.db, [assertion])
        if not found:
            raise RelkgError("That quote's document has been removed or replaced; go on to the next item.")
        item = relations.evidence_of(tx, found)[assertion]
        around = None if found[0].set_aside is SetAside.SUPERSEDED else _around(tx, item, _AROUND)
    return Context(item, found[0].passage, *around) if around else Context(item, None, "", "")


def neighbouring(store: Store, quotes: Iterable[Evidence]) -> dict[str, tuple[str, str]]:
    """By assertion id, the sentence or so before and after each quote."""
    with store.read() as tx:
        found = ((item.id, _around(tx, item, _NEARBY)) for item in quotes if item.stance is not Stance.SUPERSEDED)
        return {id: (_in_one_line(around[0]), _in_one_line(around[1])) for id, around in found if around}


def _in_one_line(text: str) -> str:
    """A heading would otherwise read as the start of the next sentence."""
    return re.sub(r"\s*\n\s*", " ¶ ", text)


def _around(tx: Tx, item: Evidence, reach: int) -> tuple[str, str] | None:
    if item.start is None or item.end is None:
        return None
    start = max(0, item.start - reach)
    text = documents.excerpt(tx.db, item.document_id, start, item.end + reach)
    before, after = text[: item.start - start], text[item.end - start :]
    before = f"… {before.partition(' ')[2] or before}" if start else before
    return before, f"{after.rpartition(' ')[0] or after} …" if len(after) == reach else after
