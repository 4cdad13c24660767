"""Assertions, and the proposals about them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from operator import attrgetter
from typing import Any

from sqlalchemy import Connection, bindparam, func, or_, select, update

from relkg.domain.batching import batches
from relkg.domain.claims import Claim, Pair, pair_of
from relkg.domain.gate import OVER_SHARE, Gated
from relkg.domain.names import digest, name_key
from relkg.domain.records import Assertion, Provenance, Qualifiers
from relkg.domain.schema import FALLBACK
from relkg.domain.text import DocumentText
from relkg.store.sql import Record, delete_in, insert_all, pair_from, pair_text, records, records_in, select_in
from relkg.store.tables import assertions, proposals

GIVEN = ("import", "reviewer")
"""The "engines" whose assertions no reading of the document replaces."""

_CLAIMS = select(*(assertions.c[name] for name in Claim._fields))
_FIELDS = [field.name for field in fields(Assertion) if field.name not in ("qualifiers", "is_ending")]
_values_of = attrgetter(*_FIELDS)


def id_of(document: str, fingerprint: str) -> str:
    """The same after a re-reading or a new version, so that decisions about the assertion still hold.

    A document's ids begin alike, which keeps them together in the index.
    """
    return f"a_{document[2:8]}{digest('a', document, fingerprint, length=16)[2:]}"


def row_of(document: str, gated: Gated, text: DocumentText | None, made_by: Provenance, at: str) -> dict[str, Any]:
    claim = gated.assertion
    subject_key, object_key = name_key(claim.subject), name_key(claim.object)
    row = dict(zip(_FIELDS, _values_of(claim), strict=True))
    row.update(
        id=id_of(document, gated.fingerprint),
        document_id=document,
        context_hint=claim.qualifiers.context_hint,
        pair=pair_text(pair_of(subject_key, object_key)),
        subject_key=subject_key,
        object_key=object_key,
        engine=made_by.engine,
        model=made_by.model,
        prompt_version=made_by.prompt_version,
        set_aside=gated.set_aside,
        created_at=at,
        passage=None,
        page=None,
        heading=None,
    )
    if text and claim.start is not None and claim.end is not None:
        # A quote that runs from a lead-in belongs to the passage of its last item.
        row.update(
            passage=text.passage_at(claim.end - 1),
            page=text.page_at(claim.start),
            heading=text.heading_at(claim.start),
        )
    return row


def assertion_of(row: Record) -> Assertion:
    return Assertion(**{name: row[name] for name in _FIELDS}, qualifiers=Qualifiers(row["context_hint"]))


def claim_of(row: Record) -> Claim:
    return Claim._make(row[name] for name in Claim._fields)


def add(db: Connection, rows: Sequence[Record]) -> None:
    insert_all(db, assertions, rows)


def drop(db: Connection, ids: Iterable[str]) -> None:
    delete_in(db, assertions, assertions.c.id, ids)


def by_id(db: Connection, ids: Iterable[str]) -> list[dict[str, Any]]:
    return records_in(db, select(assertions), assertions.c.id, ids)


def of_document(db: Connection, document: str, passages: Sequence[int] | None = None) -> list[dict[str, Any]]:
    query = select(assertions).where(assertions.c.document_id == document)
    if passages is not None:
        query = query.where(assertions.c.passage.in_(passages))
    return sorted(records(db, query), key=lambda row: (row["passage"] or 0, row["start"] or 0, row["id"]))


def claims_by(db: Connection, column: str, values: Iterable[str]) -> list[Claim]:
    return list(map(Claim._make, select_in(db, _CLAIMS, assertions.c[column], values)))


def claims_naming(db: Connection, keys: Iterable[str]) -> list[Claim]:
    wanted = list(keys)
    return list({c.id: c for end in ("subject_key", "object_key") for c in claims_by(db, end, wanted)}.values())


def stored_pairs(db: Connection, size: int) -> Iterator[list[Pair]]:
    """Every pair of keys that an assertion has, a batch at a time."""
    query = select(assertions.c.pair).distinct().order_by(assertions.c.pair).limit(size)
    last = ""
    while found := db.scalars(query.where(assertions.c.pair > last)).all():
        yield list(map(pair_from, found))
        last = found[-1]


def counts(db: Connection, document: str) -> tuple[int, int, int]:
    """How many of a document's assertions the gate kept, kept as ASSOCIATED_WITH, and set aside."""
    kept = assertions.c.set_aside.is_(None)
    tallies = (kept, kept & (assertions.c.relation_type == FALLBACK), ~kept)
    query = select(*(func.count().filter(tally) for tally in tallies)).where(assertions.c.document_id == document)
    passed, associated, aside = list(db.execute(query).one())
    return passed, associated, aside


def subject_to_share(db: Connection, document: str) -> tuple[list[Claim], int]:
    """A document's extracted ASSOCIATED_WITH assertions that passed all else, and how many typed ones did."""
    extracted = (assertions.c.document_id == document) & assertions.c.engine.not_in(GIVEN)
    passed = extracted & or_(assertions.c.set_aside.is_(None), assertions.c.set_aside == OVER_SHARE)
    loose = assertions.c.relation_type == FALLBACK
    typed = db.execute(select(func.count()).where(passed, ~loose)).scalar_one()
    return list(map(Claim._make, db.execute(_CLAIMS.where(passed, loose)))), typed


def set_aside(db: Connection, ids: Iterable[str], reason: str | None) -> None:
    for batch in batches(ids):
        db.execute(update(assertions).where(assertions.c.id.in_(batch)).values(set_aside=reason))


def add_proposals(db: Connection, rows: Sequence[Record]) -> None:
    insert_all(db, proposals, rows)


def proposals_by(db: Connection, column: str, values: Iterable[str]) -> list[dict[str, Any]]:
    return records_in(db, select(proposals), proposals.c[column], values)


def has_proposals(db: Connection) -> bool:
    return db.scalar(select(proposals.c.id).limit(1)) is not None


def link_proposals(db: Connection, links: Sequence[tuple[str, str, str | None]]) -> None:
    """Set the relation of each (proposal id, assertion id, relation id)."""
    same = (proposals.c.id == bindparam("proposal")) & (proposals.c.assertion_id == bindparam("assertion"))
    rows = [{"proposal": proposal, "assertion": assertion, "relation_id": to} for proposal, assertion, to in links]
    if rows:
        db.execute(update(proposals).where(same), rows)
