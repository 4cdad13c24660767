"""Choosing relations, and writing them to a file."""

from __future__ import annotations

import os
import shutil
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date, datetime
from pathlib import Path
from typing import BinaryIO

from relkg.domain.filters import Filter
from relkg.domain.relation import Relation
from relkg.domain.states import EdgeChange
from relkg.errors import RelkgError, is_disk_full
from relkg.exchange.change import Change
from relkg.exchange.formats import Format, format_for
from relkg.store import changes, copying, documents, views
from relkg.store.changes import Logged
from relkg.workspace.graph import concepts, relations
from relkg.workspace.session import Store, Tx

VALIDATED = Filter(maturities=("VALIDATED",))


@dataclass(frozen=True)
class Selection:
    """What to export, in the user's words. What is left empty does not narrow it."""

    types: Sequence[str] = ()
    concept: str | None = None
    concept_types: Sequence[str] = ()
    documents: Sequence[str] = ()
    min_sources: int = 0
    all: bool = False
    """Every relation, whatever its maturity."""
    since: str | date | None = None
    """Only what has happened to the edges from then on."""


def to_file(store: Store, path: str | Path, format_name: str | None, selection: Selection) -> Counter[str]:
    chosen = format_for(path, format_name)
    with replacing(store, path) as out:
        return write(store, chosen, out, selection)


def _is_blank(store: Store) -> bool:
    """Whether the workspace has never had an edge and holds nothing, like one that a mistyped path has made."""
    with store.read() as tx:
        return views.is_empty(tx.db) and not changes.last(tx.db) and not documents.totals(tx.db).documents


def write(store: Store, chosen: Format, out: BinaryIO, selection: Selection) -> Counter[str]:
    """Gives how many there were of each `EdgeChange`. Without `since`, all count as added."""
    counts = Counter[str]()

    def counted_relations() -> Iterator[Relation]:
        for relation in relations.stream(store, where):
            counts[EdgeChange.ADDED] += 1
            yield relation

    def counted_changes(since: str) -> Iterator[Change]:
        with store.read() as tx:
            for change in _changes(tx, where, since):
                counts[change.change] += 1
                yield change

    with store.read() as tx:
        where, schema = _filter(tx, selection), tx.schema
    if selection.since is None:
        chosen.write(counted_relations(), out, schema)
    else:
        chosen.write_changes(counted_changes(_instant(selection.since)), out)
    return counts


def preview(store: Store, selection: Selection, size: int) -> tuple[Counter[str], Sequence[Relation | Change]]:
    """The counts that `write` would give, and what it would write first."""
    with store.read() as tx:
        where = _filter(tx, selection)
        if selection.since is None:
            return Counter(added=views.count(tx.db, where)), relations.detailed(tx, views.after(tx.db, where, "", size))
        counts, first = Counter[str](), list[Logged]()
        for batch in _logged(tx, where, _instant(selection.since)):
            counts.update(each.change for each in batch)
            first += batch[: size - len(first)]
        return counts, _described(tx, first)


def next_since(store: Store) -> str:
    """The time from which to ask for changes after an export that begins now.

    The clock would not do: a change that is not committed yet already has its time.
    """
    with store.read() as tx:
        return changes.as_text(changes.next_time(tx.db))


def in_words(counts: Counter[str]) -> str:
    """The counts of an export of changes."""
    return ", ".join(
        f"{counts[each]:,} {each}" for each in EdgeChange if counts[each] or each is not EdgeChange.REFRESHED
    )


def _filter(tx: Tx, selection: Selection) -> Filter:
    if selection.all and selection.since is not None:
        raise RelkgError("Changes are logged only for validated edges; ask for all relations or for a date, not both.")
    return Filter(
        maturities=() if selection.all else VALIDATED.maturities,
        types=tuple(map(tx.schema.known, _several(selection.types))),
        concept=concepts.find(tx, selection.concept).key if selection.concept else None,
        concept_types=tuple(_concept_type(tx, name) for name in _several(selection.concept_types)),
        documents=tuple(documents.named(tx.db, name).name for name in _several(selection.documents)),
        min_sources=selection.min_sources,
    )


def _several(names: Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


def _concept_type(tx: Tx, typed: str) -> str:
    for name in tx.schema.concepts:
        if name.casefold() == typed.strip().casefold():
            return name
    raise RelkgError(f"There is no concept type '{typed}'; choose from {', '.join(tx.schema.concepts)}.")


def _instant(since: str | date) -> str:
    try:
        return changes.as_text(datetime.fromisoformat(str(since).strip()))
    except (ValueError, OverflowError):
        raise RelkgError(f"'{since}' is not a date; write it as 2026-03-31 or 2026-03-31T14:00:00Z.") from None


def _logged(tx: Tx, where: Filter, since: str) -> Iterator[list[Logged]]:
    """No filter holds back a removal: what the edge matched by may be the very thing that is gone.

    For the same reason, a changed edge is listed as removed if it fails a filter that it may have passed before.
    """

    def passing(wanted: Filter, batch: Sequence[Logged]) -> set[str]:
        among = replace(wanted, ids=tuple(each.edge_id for each in batch))
        return {row.id for row in views.after(tx.db, among, "", len(batch))}

    lasting = replace(where, concept_types=(), documents=(), min_sources=0)
    for batch in changes.latest(tx.db, since):
        chosen = passing(where, batch)
        dropped = passing(lasting, batch) - chosen if lasting != where else set()
        yield [
            each if each.edge_id in chosen else each._replace(change=EdgeChange.REMOVED)
            for each in batch
            if each.edge_id in chosen
            or each.change is EdgeChange.REMOVED
            or (each.change is EdgeChange.CHANGED and each.edge_id in dropped)
        ]


def _described(tx: Tx, logged: Sequence[Logged]) -> list[Change]:
    rows = views.by_id(tx.db, [each.edge_id for each in logged])
    found = {relation.id: relation for relation in relations.detailed(tx, list(rows.values()))}
    gone = changes.kept_names(tx.db, (each.edge_id for each in logged if each.edge_id not in found))
    return [Change(edge, change, at, found.get(edge), gone.get(edge, {})) for edge, change, at in logged]


def _changes(tx: Tx, where: Filter, since: str) -> Iterator[Change]:
    for batch in _logged(tx, where, since):
        yield from _described(tx, batch)


@contextmanager
def replacing(store: Store, path: str | Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is whole. "-" is standard output."""
    if str(path) == "-":
        yield sys.stdout.buffer
        return
    target = Path(path).expanduser()
    if str(target.resolve()) == store.database.label:
        raise RelkgError(f"{path} is the workspace's own database; choose another path.")
    try:
        if target.exists() and not target.is_file():  # A device or a pipe cannot be replaced.
            with target.open("wb") as out:
                yield out
            return
        target = target.resolve()
        copying.refuse_to_replace_workspace(target)
        if target.exists() and _is_blank(store):
            raise RelkgError(f"{store.database.label} is empty, so {path} is left as it is; check RELKG_DB or --db.")
        draft = target.with_name(f".{target.name}.{os.getpid()}.part")
        try:
            with draft.open("wb") as out:
                if target.exists():
                    shutil.copymode(target, draft)
                yield out
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        remedy = "free some disk space" if is_disk_full(error) else "choose another path"
        raise RelkgError(f"{path} cannot be written ({error.strerror}); {remedy}.") from error
