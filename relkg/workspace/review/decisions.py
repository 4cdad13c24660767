"""The log that every decision goes to, and taking decisions back."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

from relkg.domain.decisions import Act, Entry, Undo, Verdict, newest_standing, standing, undone_batches
from relkg.domain.names import storable
from relkg.domain.triples import Triple
from relkg.errors import RelkgError, StaleDecisionError
from relkg.settings import now
from relkg.store import log
from relkg.workspace.graph import consolidate
from relkg.workspace.session import Store, Tx


@dataclass(frozen=True)
class Author:
    """Who decides, and why."""

    name: str
    note: str = ""
    instead_of: int | None = None
    """A batch of their own that this decision takes the place of, as when they go back to a card."""


@contextmanager
def deciding(store: Store, by: Author) -> Iterator[Tx]:
    """The transaction of one decision. If that is refused, the batch that it was to replace stays."""
    with store.write() as tx:
        if by.instead_of and by.instead_of not in undone_batches(tx.snapshot.log):
            record(tx, [Undo(batch=by.instead_of)], Author(by.name))
        yield tx


def record(tx: Tx, acts: Sequence[Act], by: Author, proposals: Sequence[str | None] = ()) -> int:
    """Log acts as one batch, and let the graph follow. Gives the batch's number."""
    first, at = len(tx.snapshot.log) + 1, now()
    name, note = storable(by.name).strip(), storable(by.note).strip()
    if not name:
        raise RelkgError("A decision needs the reviewer's name; give one.")
    closing = proposals or [None] * len(acts)
    entries = [Entry(first + i, first, act, name, at, note, closing[i]) for i, act in enumerate(acts)]
    log.append(tx.db, entries)
    consolidate.update(tx)
    return first


def undo(store: Store, by: Author, batch: int | None = None, *, own: bool = False) -> list[Entry]:
    """Take back a batch: the one named, else the last that stands, or the author's own last. Gives its entries."""
    with store.write() as tx:
        entries = (entry for entry in newest_standing(tx.snapshot.log) if not own or entry.reviewer == by.name)
        batches = groupby(entries, attrgetter("batch"))
        undone = next((list(some)[::-1] for number, some in batches if not batch or number == batch), [])
        if not undone:
            raise RelkgError("That decision is already undone." if batch else "There is no decision to undo.")
        record(tx, [Undo(batch=undone[0].batch)], by)
    return undone


def redo(store: Store, by: Author, batch: int | None = None) -> list[Entry]:
    """Bring back an undone batch: the one named, else the last that the author took back. Gives its entries."""
    with store.write() as tx:
        whole, undone = tx.snapshot.log, undone_batches(tx.snapshot.log)
        undos = {
            entry.act.batch: entry
            for entry in whole
            if isinstance(entry.act, Undo)
            and entry.batch not in undone
            and not isinstance(whole[entry.act.batch - 1].act, Undo)
        }
        wanted = batch or max((b for b in undos if undos[b].reviewer == by.name), key=lambda b: undos[b].id, default=0)
        if wanted not in undos:
            raise RelkgError("There is no undone decision to bring back.")
        entries = [entry for entry in whole if entry.batch == wanted]
        _check_not_decided_since(tx, entries)
        record(tx, [Undo(batch=undos[wanted].batch)], by)
    return entries


def _check_not_decided_since(tx: Tx, entries: Sequence[Entry]) -> None:
    def triples(entry: Entry) -> set[Triple | str | None]:
        named = (*entry.act.triples, *entry.act.sources) if isinstance(entry.act, Verdict) else ()
        return {*map(tx.rulings.canonical, named), entry.proposal} - {None}

    concerned = set().union(*map(triples, entries))
    for later in standing(tx.snapshot.log):
        if later.id > entries[-1].id and not concerned.isdisjoint(triples(later)):
            raise StaleDecisionError(f"{later.reviewer} has decided that since; open it, and give a new verdict.")
