"""Relations as rows of several tables, for the formats that hold more than one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from relkg.domain.relation import Relation
from relkg.exchange import cells
from relkg.exchange.change import Change
from relkg.exchange.nodes import Seen, scratch

Tables = dict[str, dict[str, type]]
"""By table, its columns and their types."""
Row = tuple[str, Iterable[Any]]
"""A table's name, and the values."""

_NOW = ("subject", "relation_type", "object", "maturity")
TABLES: Tables = {
    "edges": {name: cells.FACTS.get(name, str) for name in cells.COLUMNS},
    "evidence": {"edge_id": str, "id": str, "stance": str, "quote": str, **cells.QUOTE_FACTS},
    "concepts": {"id": str, "name": str, "type": str},
    "documents": {"name": str, "sha256": str, "date": str},
}
CHANGE_TABLES: Tables = {"changes": dict.fromkeys(("change", "changed_at", "id", *_NOW), str), **TABLES}


def rows(relations: Iterable[Relation]) -> Iterator[Row]:
    with scratch() as db:
        seen = Seen(db)
        for relation in relations:
            yield from _rows_of(relation, seen)


def change_rows(changes: Iterable[Change]) -> Iterator[Row]:
    """An edge that was removed is in no other table than `changes`."""
    with scratch() as db:
        seen = Seen(db)
        for each in changes:
            values = each.fields() | (vars(each.relation) if each.relation else {})
            yield "changes", [cells.cell(values.get(name)) for name in CHANGE_TABLES["changes"]]
            if each.edge:
                yield from _rows_of(each.edge, seen)


def _rows_of(relation: Relation, seen: Seen) -> Iterator[Row]:
    yield "edges", cells.flat(relation).values()
    for item in cells.cited(relation):
        facts = (getattr(item, name) for name in cells.QUOTE_FACTS)
        yield "evidence", (relation.id, item.id, str(item.stance), item.evidence, *facts)
        if seen.add(item.document_id):
            yield "documents", (item.document, item.document_sha256, item.document_date)
    for node in seen.new_ends(relation):
        yield "concepts", node
