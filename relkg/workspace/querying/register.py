"""The register of duties."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from relkg.domain.duties.identity import order_in_text
from relkg.domain.duties.register import ACCEPTED, Entry, Register, Selection, Source, entries_of
from relkg.domain.filters import Filter
from relkg.domain.names import name_key
from relkg.domain.schema import DUTY_TYPES
from relkg.errors import RelkgError
from relkg.exchange.register import WRITERS
from relkg.settings import now
from relkg.store import documents, views
from relkg.workspace.graph import relations
from relkg.workspace.graph.remembering import remembered
from relkg.workspace.querying.export import replacing
from relkg.workspace.session import Store, Tx


def select(store: Store, selection: Selection) -> Register:
    """The duties that pass the filters, in the order of their documents."""
    with store.read() as tx:
        selection = replace(selection, types=tuple(_reading(tx, typed) for typed in selection.types))
        names = {documents.named(tx.db, name).name for name in selection.documents}
        passing = covered_by(tx, selection)
        counts = Counter((entry.document, entry.verdict == ACCEPTED) for entry in passing)
        covered = documents.by_name(tx.db, names | {entry.document for entry in passing}).values()
        hashes = documents.text_versions(tx.db, [each.id for each in covered])
    sources = [
        Source(each.name, hashes.get(each.id, ""), each.date, counts[each.name, True], counts[each.name, False])
        for each in sorted(covered, key=lambda each: each.name)
    ]
    entries = [entry for entry in passing if selection.unreviewed or entry.verdict == ACCEPTED]
    return Register(entries, selection, sum(source.unreviewed for source in sources), now(), sources)


def covered_by(tx: Tx, selection: Selection) -> list[Entry]:
    """Reviewed or not. The selection's types are readings."""
    return [entry for entry in _entries(tx) if selection.covers(entry)]


def choices(store: Store) -> tuple[list[str], list[str], list[str]]:
    """The parties, the most bound first; the documents; and the types, as the register words them."""
    with store.read() as tx:
        entries = _entries(tx)
    parties = Counter(entry.party for entry in entries)
    names, types = sorted({entry.document for entry in entries}), sorted({entry.type for entry in entries})
    return [party for party, _ in parties.most_common()], names, types


def write(register: Register, format_name: str, out: BinaryIO) -> None:
    WRITERS[format_name](register, out)


def to_file(store: Store, register: Register, path: str | Path, format_name: str | None = None) -> None:
    """The format is that of the file's suffix, unless one is named. "-" is the standard output."""
    chosen = format_name or Path(path).suffix.lower().lstrip(".")
    if chosen not in WRITERS:
        raise RelkgError(f"The register is written as {' or '.join(WRITERS)}; give the file such a suffix.")
    with replacing(store, path) as out:
        write(register, chosen, out)


def _reading(tx: Tx, typed: str) -> str:
    readings = [tx.schema.reading(name, negated=negated) for negated in (False, True) for name in DUTY_TYPES]
    for reading in readings:
        if name_key(reading) == name_key(typed.replace("_", " ").replace("-", " ").lower()):
            return reading
    raise RelkgError(f"A duty has no type '{typed}'; choose from {', '.join(readings[:5])}.")


def _entries(tx: Tx) -> list[Entry]:
    def read() -> list[Entry]:
        found = [
            each for rows in views.in_batches(tx.db, Filter(types=DUTY_TYPES)) for each in relations.detailed(tx, rows)
        ]
        quoted = documents.by_id(tx.db, {quote.document_id for each in found for quote in each.evidence})
        titles = {each.name: each.title for each in quoted.values()}
        found = [each for each in found if each.evidence]
        found.sort(key=lambda each: (each.evidence[0].document, order_in_text(each.evidence[0])))
        return [entry for each in found for entry in entries_of(each, tx.schema, titles)]

    return remembered(tx, "register", read)
