"""Decisions on single pieces of evidence."""

from __future__ import annotations

from collections.abc import Sequence

from relkg.domain.decisions import Amendment
from relkg.domain.records import FLAGS
from relkg.domain.triples import Placed
from relkg.errors import RelkgError
from relkg.store import assertions
from relkg.workspace.review import decisions
from relkg.workspace.review.decisions import Author
from relkg.workspace.session import Store, Tx


def placed(tx: Tx, ids: Sequence[str]) -> list[Placed]:
    found = assertions.keyed(tx.db, ids)
    if not ids or len(found) < len(set(ids)):
        raise RelkgError("That quote is no longer there, or none was chosen; choose from those shown now.")
    return list(map(tx.rulings.place, found))


def strike(store: Store, assertion: str, by: Author) -> int:
    with decisions.deciding(store, by) as tx:
        (item,) = placed(tx, [assertion])
        return decisions.record(tx, [Amendment(action="strike", assertion=assertion, was=item.triple)], by)


def set_flag(store: Store, assertion: str, flag: str, value: bool, by: Author) -> int:
    if flag not in FLAGS:
        raise RelkgError(f"There is no flag '{flag}'; choose from {', '.join(FLAGS)}.")
    with decisions.deciding(store, by) as tx:
        (item,) = placed(tx, [assertion])
        fixed = Amendment(action="flag", assertion=assertion, was=item.triple, flags=((flag, value),))
        return decisions.record(tx, [fixed], by)


def restore(store: Store, ids: Sequence[str], by: Author) -> int:
    """Bring back assertions that were set aside or struck. One of an unknown type goes to quarantine."""
    with decisions.deciding(store, by) as tx:
        items = placed(tx, ids)
        if any(not tx.rulings.shows(item.triple) or not all(item.triple.pair) for item in items):
            raise RelkgError("One of those lacks two different concepts that are not banned; add the relation by hand.")
        return decisions.record(
            tx, [Amendment(action="restore", assertion=i.assertion.id, was=i.triple) for i in items], by
        )
