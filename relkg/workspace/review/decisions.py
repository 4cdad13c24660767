"""The log that every decision goes to, and taking decisions back."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from relkg.domain.decisions import Act, Entry, Undo, standing
from relkg.domain.names import storable
from relkg.errors import RelkgError
from relkg.settings import now
from relkg.store import log
from relkg.workspace.graph import consolidate
from relkg.workspace.session import Store, Tx


@dataclass(frozen=True)
class Author:
    """Who decides, and why."""

    name: str
    note: str = ""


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
    """Take back a batch: the one named, else the last that stands, or the author's own last."""
    with store.write() as tx:
        entries = [entry for entry in standing(tx.snapshot.log) if not own or entry.reviewer == by.name]
        wanted = batch or (entries[-1].batch if entries else None)
        undone = [entry for entry in entries if entry.batch == wanted]
        if not undone:
            raise RelkgError("That decision is already undone." if batch else "There is no decision to undo.")
        record(tx, [Undo(batch=undone[0].batch)], by)
    return undone
