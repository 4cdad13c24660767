"""A Cypher script for Neo4j, a statement a line. It merges by id, so a second run changes nothing."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, BinaryIO

from relkg.domain.batching import batches
from relkg.domain.relation import Relation
from relkg.exchange import cells
from relkg.exchange.change import Change
from relkg.exchange.nodes import edge_type, ends

_BATCH = 500
_CONSTRAINT = b"CREATE CONSTRAINT relkg_concept_id IF NOT EXISTS FOR (c:Concept) REQUIRE c.id IS UNIQUE;\n"
# An edge keeps its id when its maturity changes, and with that its type here, so the one loaded earlier must go.
_MERGE = (
    "UNWIND {rows} AS row "
    "MERGE (s:Concept {{id: row.subject.id}}) SET s += row.subject "
    "MERGE (o:Concept {{id: row.object.id}}) SET o += row.object "
    "MERGE (s)-[r:`{type}` {{id: row.edge.id}}]->(o) SET r += row.edge "
    "WITH s, o, r MATCH (s)-[old]-(o) WHERE old.id = r.id AND old <> r DELETE old;\n"
)
_DELETE = (
    "MATCH (s:Concept)-[r]->(o:Concept) WHERE r.id IN {ids} DELETE r "
    "WITH collect(s) + collect(o) AS touched UNWIND touched AS c "
    "WITH DISTINCT c WHERE NOT (c)--() DELETE c;\n"
)
# Neo4j decodes \uXXXX before it finds where a string ends, so that form is never written.
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t", "\f": "\\f", "\b": "\\b"})


def write(relations: Iterable[Relation], out: BinaryIO) -> None:
    out.write(_CONSTRAINT)
    for batch in batches(relations, _BATCH):
        _merge(batch, out)


def write_changes(changes: Iterable[Change], out: BinaryIO) -> None:
    """A concept that a removal leaves with no relationship is deleted too."""
    out.write(_CONSTRAINT)
    for batch in batches(changes, _BATCH):
        _merge((each.edge for each in batch if each.edge), out)
        if removed := [each.id for each in batch if not each.edge]:
            out.write(_DELETE.format(ids=_literal(removed)).encode())


def _merge(relations: Iterable[Relation], out: BinaryIO) -> None:
    by_type = defaultdict(list)
    for relation in relations:
        subject, target = ends(relation)
        edge = {name: getattr(relation, name) for name in ("id", *cells.FACTS)}
        edge |= {"documents": cells.documents(relation), "evidence": cells.quotes(relation)}
        edge["sha256"] = cells.checksums(relation)
        by_type[edge_type(relation)].append({"subject": subject._asdict(), "object": target._asdict(), "edge": edge})
    for kind, rows in by_type.items():
        out.write(_MERGE.format(rows=_literal(rows), type=kind.replace("`", "``")).encode())


def _literal(value: Any) -> str:
    if isinstance(value, str):
        return f'"{value.translate(_ESCAPES)}"'
    if isinstance(value, dict):
        return "{" + ", ".join(f"{name}: {_literal(each)}" for name, each in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    return "null" if value is None else repr(value)
