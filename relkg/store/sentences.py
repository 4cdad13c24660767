"""The search index: a row for each sentence, under the database's own full-text index.

Terms are made in Python, so both databases find the same sentences. SQLite's FTS5 table follows the rows by triggers,
and PostgreSQL has a GIN index on their tsvector. So the rows alone need writing, deleting and copying.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import Connection, delete, func, select, text

from relkg.domain.batching import batches
from relkg.domain.search.entries import Entry, entries_of
from relkg.domain.text import DocumentText
from relkg.store import dialects
from relkg.store.sql import insert_records, select_in, selecting
from relkg.store.tables import documents, sentences, texts

_IN_SQLITE = text("SELECT group_concat(rowid) FROM (SELECT rowid FROM sentence_index(:terms) LIMIT :most)")
_IN_POSTGRESQL = text(
    "SELECT string_agg(CAST(id AS text), ',') FROM (SELECT id FROM sentences"
    " WHERE array_to_tsvector(string_to_array(terms, ' ')) @@ CAST(:terms AS tsquery) LIMIT :most) AS found"
)


def index(db: Connection, document: str, read: DocumentText) -> None:
    """Put a document's text in the index, in place of any that it had."""
    db.execute(delete(sentences).where(sentences.c.document_id == document))
    name = db.execute(select(documents.c.name).where(documents.c.id == document)).scalar_one()
    first = (db.scalar(select(func.max(sentences.c.id))) or 0) + 1
    for batch in batches(entries_of(document, name, read, first)):
        insert_records(db, sentences, batch)


def unindexed(db: Connection) -> Sequence[str]:
    """The ids of the documents that have a text and no entry."""
    has_entry = select(sentences.c.id).where(sentences.c.document_id == texts.c.document_id).exists()
    return db.scalars(select(texts.c.document_id).where(~has_entry)).all()


def size(db: Connection) -> int:
    """About how many sentences there are. Counting them would take longer as the text grows."""
    lowest, highest = (db.scalar(select(bound(sentences.c.id))) for bound in (func.min, func.max))
    return 0 if highest is None else highest - lowest + 1


def having(db: Connection, terms: Sequence[str], most: int) -> list[int]:
    """The ids of the sentences that have all of these terms. No term holds a quote or a backslash."""
    given: dict[str, Any] = {"most": most}
    if dialects.is_file(db.engine.url):
        found = db.scalar(_IN_SQLITE, given | {"terms": " AND ".join(f'"{term}"' for term in terms)})
    else:
        found = db.scalar(_IN_POSTGRESQL, given | {"terms": " & ".join(f"'{term}'" for term in terms)})
    return list(map(int, found.split(","))) if found else []


def by_id(db: Connection, ids: Iterable[int]) -> dict[int, Entry]:
    query = selecting(sentences, Entry)
    return {row.id: Entry(*row) for row in select_in(db, query, sentences.c.id, ids)}
