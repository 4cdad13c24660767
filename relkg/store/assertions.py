"""Assertions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from sqlalchemy import Connection, bindparam, func, or_, select, update

from relkg.domain.batching import batches
from relkg.domain.gate import OVER_SHARE
from relkg.domain.schema import FALLBACK
from relkg.domain.states import SetAside
from relkg.domain.stored import NOT_EXTRACTED, StoredAssertion
from relkg.domain.triples import KeyedAssertion, Pair
from relkg.store.sql import as_records, delete_in, insert_records, pair_from, pair_text, select_in, selecting
from relkg.store.tables import assertions

_KEYED, _WHOLE = selecting(assertions, KeyedAssertion), selecting(assertions, StoredAssertion)


def add(db: Connection, new: Sequence[StoredAssertion]) -> None:
    insert_records(db, assertions, new, pair=lambda each: pair_text(each.pair))


def drop(db: Connection, ids: Iterable[str]) -> None:
    delete_in(db, assertions, assertions.c.id, ids)


def by_id(db: Connection, ids: Iterable[str]) -> list[StoredAssertion]:
    return as_records(StoredAssertion, select_in(db, _WHOLE, assertions.c.id, ids))


def of_document(db: Connection, document: str) -> list[StoredAssertion]:
    """In the order of the text."""
    query = _WHOLE.where(assertions.c.document_id == document)
    return sorted(as_records(StoredAssertion, db.execute(query)), key=lambda a: (a.passage or 0, a.start or 0, a.id))


def _keyed(db: Connection, column: str, values: Iterable[str]) -> list[KeyedAssertion]:
    return list(map(KeyedAssertion._make, select_in(db, _KEYED, assertions.c[column], values)))


def keyed(db: Connection, ids: Iterable[str]) -> list[KeyedAssertion]:
    return _keyed(db, "id", ids)


def keyed_in(db: Connection, documents: Iterable[str]) -> list[KeyedAssertion]:
    return _keyed(db, "document_id", documents)


def quote_ends(db: Connection, document: str) -> dict[str, int]:
    query = select(assertions.c.id, assertions.c.end).where(assertions.c.document_id == document)
    return {row[0]: row[1] for row in db.execute(query)}


def keyed_between(db: Connection, pairs: Iterable[Pair]) -> list[KeyedAssertion]:
    return _keyed(db, "pair", map(pair_text, pairs))


def keyed_naming(db: Connection, keys: Iterable[str]) -> list[KeyedAssertion]:
    wanted = list(keys)
    return list({each.id: each for end in ("subject_key", "object_key") for each in _keyed(db, end, wanted)}.values())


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
    tallies = (kept, kept & (assertions.c.relation_type == FALLBACK), assertions.c.set_aside != SetAside.SUPERSEDED)
    query = select(*(func.count().filter(tally) for tally in tallies)).where(assertions.c.document_id == document)
    passed, associated, aside = list(db.execute(query).one())
    return passed, associated, aside


def subject_to_share(db: Connection, document: str) -> tuple[list[KeyedAssertion], int]:
    """A document's extracted ASSOCIATED_WITH assertions that passed all else, and how many typed ones did."""
    extracted = (assertions.c.document_id == document) & assertions.c.engine.not_in(NOT_EXTRACTED)
    passed = extracted & or_(assertions.c.set_aside.is_(None), assertions.c.set_aside == SetAside.OVER_SHARE)
    loose = assertions.c.relation_type == FALLBACK
    typed = db.execute(select(func.count()).where(passed, ~loose)).scalar_one()
    return list(map(KeyedAssertion._make, db.execute(_KEYED.where(passed, loose)))), typed


def mark_over_share(db: Connection, ids: Iterable[str], is_over: bool) -> None:
    values = {"set_aside": SetAside.OVER_SHARE, "why": OVER_SHARE} if is_over else {"set_aside": None, "why": None}
    for batch in batches(ids):
        db.execute(update(assertions).where(assertions.c.id.in_(batch)).values(values))


def documents_lacking_locators(db: Connection) -> list[str]:
    lacking = assertions.c.locator.is_(None) & assertions.c.start.is_not(None)
    return list(db.scalars(select(assertions.c.document_id).where(lacking).distinct()))


def set_locators(db: Connection, locators: dict[str, str | None]) -> None:
    if rows := [{"assertion": id, "locator": locator} for id, locator in locators.items() if locator]:
        db.execute(update(assertions).where(assertions.c.id == bindparam("assertion")), rows)
