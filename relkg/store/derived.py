"""Writing the derived tables: relations, concepts and edges."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from operator import attrgetter

from sqlalchemy import Connection, String, bindparam, delete, insert, select, update

from relkg.domain.batching import batches
from relkg.domain.concepts import Node, centrality
from relkg.domain.names import fold
from relkg.domain.states import EdgeChange, Maturity
from relkg.domain.triples import Pair, pair_of
from relkg.domain.weighing import Mentions, Weighed
from relkg.store import changes
from relkg.store.sql import as_records, delete_in, insert_records, names_of, pair_text, select_in
from relkg.store.tables import concepts, edges, endings, relation_counts, relations

_SUBJECT, _OBJECT = concepts.alias("subjects"), concepts.alias("objects")
NAMED = relations.join(_SUBJECT, _SUBJECT.c.key == relations.c.subject_key).join(
    _OBJECT, _OBJECT.c.key == relations.c.object_key
)
"""Relations with their two concepts."""
SUBJECT, OBJECT = _SUBJECT.c, _OBJECT.c
_VALIDATED = relations.c.maturity == Maturity.VALIDATED
_SORT = ("queue", "maturity", "relation_type", "decided")
_RECOUNT = (
    update(relation_counts)
    .where(*(relation_counts.c[name] == bindparam(f"this_{name}") for name in _SORT))
    .values(number=relation_counts.c.number + bindparam("more"))
)
_ENDS = {
    "subject": SUBJECT.name,
    "subject_id": SUBJECT.id,
    "subject_type": SUBJECT.type,
    "object": OBJECT.name,
    "object_id": OBJECT.id,
    "object_type": OBJECT.type,
}
_EDGE = _ENDS | {column.name: relations.c[column.name] for column in edges.c if column.name not in _ENDS}
_WANTED = bindparam("wanted", expanding=True, type_=String)
_DROP_EDGES = delete(edges).where(edges.c.id.in_(_WANTED)).returning(edges)
_MAKE_EDGES = (
    insert(edges)
    .from_select(list(_EDGE), select(*_EDGE.values()).select_from(NAMED).where(_VALIDATED, relations.c.id.in_(_WANTED)))
    .returning(edges)
)
_statement = attrgetter(*(name for name in _EDGE if name not in ("documents", "locators", "last_seen")))
"""What an edge says, apart from where and when it was found."""


def relations_between(db: Connection, pairs: Iterable[Pair]) -> list[Weighed]:
    columns = (relations.c["sources" if name == "source_ids" else name] for name in names_of(Weighed))
    found = as_records(Weighed, select_in(db, select(*columns), relations.c.pair, map(pair_text, pairs)))
    for relation in found:
        relation.mentions = list(map(Mentions._make, relation.mentions))
    return found


def degrees(db: Connection, keys: Iterable[str]) -> dict[str, int]:
    rows = select_in(db, select(concepts.c.key, concepts.c.relations), concepts.c.key, keys)
    return {row[0]: row[1] for row in rows}


def replace_relations(
    db: Connection, old: Sequence[Weighed], new: Sequence[Weighed], central: Mapping[str, int]
) -> None:
    """`central` has the centrality of the new relations' concepts."""
    delete_in(db, relations, relations.c.id, (each.id for each in old))
    insert_records(
        db,
        relations,
        new,
        pair=lambda each: pair_text(each.triple.pair),
        sources=lambda each: each.source_ids,
        priority=lambda each: each.worth * (central[each.subject_key] * central[each.object_key]),
    )
    change: Counter[tuple] = Counter(map(_sort_of, new))
    change.subtract(map(_sort_of, old))
    for sort, more in change.items():
        same = {f"this_{name}": value for name, value in zip(_SORT, sort, strict=True)}
        if more and not db.execute(_RECOUNT, same | {"more": more}).rowcount:
            db.execute(insert(relation_counts), dict(zip(_SORT, sort, strict=True), number=more))


def _sort_of(relation: Weighed) -> tuple[str, str, str, bool]:
    return str(relation.queue or ""), str(relation.maturity), relation.relation_type, relation.decision is not None


def replace_concepts(db: Connection, gone: Iterable[str], new: Sequence[Node]) -> None:
    delete_in(db, concepts, concepts.c.key, gone)
    insert_records(
        db,
        concepts,
        new,
        centrality=lambda node: centrality(node.relations),
        search=lambda node: "\n".join(sorted({fold(spelling) for spelling in (node.name, *node.spellings)})),
    )


def reprioritise(db: Connection, keys: Iterable[str]) -> None:
    """Bring up to date the priority of these concepts' relations."""
    ends = (relations.c.subject_key, relations.c.object_key)
    one, other = (select(concepts.c.centrality).where(concepts.c.key == end).scalar_subquery() for end in ends)
    # The whole numbers come first, so that the product is rounded once, as a rebuild's is.
    priority = one * other * relations.c.worth
    for batch in batches(keys):
        for end in ends:
            db.execute(
                update(relations).where(end.in_(batch), relations.c.priority != priority).values(priority=priority)
            )


def edges_of(db: Connection, concept_ids: Collection[str]) -> set[str]:
    ends = (edges.c.subject_id, edges.c.object_id)
    return {row.id for end in ends for row in select_in(db, select(edges.c.id), end, concept_ids)}


def sync_edges(db: Connection, touched: Collection[str] | None = None) -> None:
    """Make all edges, or those whose evidence was touched, what their relations say. Logs what happens to each."""
    ids = touched
    if ids is None:
        ids = db.scalars(select(edges.c.id).union(select(relations.c.id).where(_VALIDATED))).all()
    for batch in batches(sorted(ids)):
        before = {row.id: row for row in db.execute(_DROP_EDGES, {"wanted": batch})}
        after = {row.id: row for row in db.execute(_MAKE_EDGES, {"wanted": batch})}
        happened = {id: EdgeChange.ADDED for id in after if id not in before}
        happened |= {id: EdgeChange.REMOVED for id in before if id not in after}
        for id in before.keys() & after.keys():
            if _statement(before[id]) != _statement(after[id]):
                happened[id] = EdgeChange.CHANGED
            elif touched is not None or before[id] != after[id]:
                happened[id] = EdgeChange.REFRESHED
        changes.record(db, happened)
        changes.keep_names(db, [row for id, row in before.items() if id not in after])


def pairs_from(db: Connection, subject: str, relation_type: str) -> list[Pair]:
    mine = (relations.c.subject_key == subject) & (relations.c.relation_type == relation_type)
    return [pair_of(subject, target) for target in db.scalars(select(relations.c.object_key).where(mine))]


def clear(db: Connection) -> None:
    for table in (endings, relation_counts, relations, concepts):
        db.execute(delete(table))
