"""The JSON that LightRAG's `insert_custom_kg` takes.

LightRAG keeps one undirected edge between two entities, the last one given. So all relations of a pair of concepts
become one relationship, whose description states each with its direction, and one chunk with their quotes.
It stores the graph as XML, and refuses names, descriptions and paths that XML cannot hold.
"""

from __future__ import annotations

import html
import json
import re
import sqlite3
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any, BinaryIO

from relkg.domain.relation import Relation
from relkg.domain.states import Flag
from relkg.exchange import cells
from relkg.exchange.jsonl import line
from relkg.exchange.nodes import Node, edge_type, ends, is_fact, scratch
from relkg.exchange.xml_text import legal

_TABLES = """
CREATE TABLE entities (id TEXT PRIMARY KEY, name TEXT, essence TEXT UNIQUE, record TEXT);
CREATE TABLE parts (pair TEXT, id TEXT, record TEXT, PRIMARY KEY (pair, id));
"""
_DROPPED = re.compile(r"</?(?:p|br)\s*/?>|[\s\x00-\x1f\x7f-\x9f'\"“”‘’《》—-]", re.IGNORECASE)
"""What LightRAG may drop from a name, or make alike."""


def write(relations: Iterable[Relation], out: BinaryIO) -> None:
    with scratch() as db:
        db.executescript(_TABLES)
        for relation in relations:
            _stage(db, relation)
        out.write(b'{"chunks": [')
        _items((line(_chunk(*each)) for each in _pairs(db)), out)
        out.write(b'], "entities": [')
        _items((record for (record,) in db.execute("SELECT record FROM entities")), out)
        out.write(b'], "relationships": [')
        _items((line(_relationship(*each)) for each in _pairs(db)), out)
        out.write(b"]}\n")


def _items(records: Iterable[str], out: BinaryIO) -> None:
    for number, record in enumerate(records):
        out.write(f"{',' if number else ''}\n{record}".encode())


def _stage(db: sqlite3.Connection, relation: Relation) -> None:
    pair, documents = "-".join(sorted((relation.subject_id, relation.object_id))), cells.documents(relation)
    part = {
        "ends": [_entity(db, node, pair, documents) for node in ends(relation)],
        "sentence": _sentence(relation),
        "quotes": cells.quotes(relation),
        "documents": documents,
        "weight": relation.independent_sources if is_fact(relation) else 0,
        "edge": {"id": relation.id, "relation_type": edge_type(relation), "sha256": cells.checksums(relation)}
        | {name: getattr(relation, name) for name in ("subject_id", "object_id", *cells.FACTS)},
    }
    db.execute("INSERT INTO parts VALUES (?, ?, ?)", (pair, relation.id, json.dumps(part)))


def _entity(db: sqlite3.Connection, node: Node, chunk: str, documents: list[str]) -> str:
    """Its name in LightRAG. The id is added to one that LightRAG would refuse, or would confuse with another."""
    if known := db.execute("SELECT name FROM entities WHERE id = ?", (node.id,)).fetchone():
        return str(known[0])
    name = legal(node.name)
    essence = _DROPPED.sub("", unicodedata.normalize("NFKC", html.unescape(name)))
    taken = db.execute("SELECT 1 FROM entities WHERE essence = ?", (essence,)).fetchone()
    if taken or re.fullmatch(r"[\d.]*", essence):
        name, essence = f"{name} ({node.id})", node.id
    record = {
        "entity_name": name,
        "entity_type": node.type,
        "description": legal(f"{node.name} ({node.type})"),
        "source_id": chunk,
        "file_path": _file_path(documents),
        "id": node.id,
    }
    db.execute("INSERT INTO entities VALUES (?, ?, ?, ?)", (node.id, name, essence, line(record)))
    return name


def _sentence(relation: Relation) -> str:
    sentence = f"{relation.subject} {relation.relation_type} {relation.object}{relation.qualification}"
    notes = [relation.id, f"independent sources: {relation.independent_sources}"]
    notes += [f"confidence: {relation.confidence_p50:.2f}"]
    notes += [f"reviewer: {relation.decided_by}"] if relation.decided_by else []
    notes += [f"note: {relation.note}"] if relation.note else []
    notes += ["quotes unverified"] if Flag.UNVERIFIED in relation.flags else []
    warning = "" if is_fact(relation) else f"Not an established fact ({relation.maturity}): "
    return legal(f"{warning}{sentence} [{'; '.join(notes)}]")


def _pairs(db: sqlite3.Connection) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    for pair, rows in groupby(db.execute("SELECT pair, record FROM parts ORDER BY pair, id"), itemgetter(0)):
        yield pair, [json.loads(record) for _, record in rows]


def _file_path(documents: Iterable[str]) -> str:
    return legal(next(iter(documents), "relkg"))


def _chunk(pair: str, parts: list[dict[str, Any]]) -> dict[str, Any]:
    content = "\n\n".join("\n".join((part["sentence"], *part["quotes"])) for part in parts)
    return {"content": content, "source_id": pair, "file_path": _file_path(parts[0]["documents"])}


def _relationship(pair: str, parts: list[dict[str, Any]]) -> dict[str, Any]:
    return {
        "src_id": parts[0]["ends"][0],
        "tgt_id": parts[0]["ends"][1],
        "description": "\n".join(part["sentence"] for part in parts),
        "keywords": ", ".join(dict.fromkeys(part["edge"]["relation_type"] for part in parts)),
        "weight": float(max(1, sum(part["weight"] for part in parts))),
        "source_id": pair,
        "file_path": _file_path(parts[0]["documents"]),
        "edges": [part["edge"] for part in parts],
    }
