"""RDF Turtle. Every relation is described as an rdf:Statement, and only a validated one is also asserted."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import BinaryIO
from urllib.parse import quote

from relkg.domain.relation import Relation
from relkg.domain.states import Stance
from relkg.exchange import cells
from relkg.exchange.jsonl import line
from relkg.exchange.nodes import Seen, is_fact, scratch

_PREFIXES = """\
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix prov: <http://www.w3.org/ns/prov#> .
@prefix relkg: <urn:relkg:term:> .
@prefix id: <urn:relkg:id:> .
"""
_TIMES = ("decided_at", "last_seen")
_LINKS = {
    Stance.SUPPORTS: "prov:wasDerivedFrom",
    Stance.DENIES: "relkg:denied_by",
    Stance.EXCEPTS: "relkg:excepted_by",
    Stance.PREDATES: "relkg:predated_by",
    Stance.OPPOSES: "relkg:opposed_by",
    Stance.ENDS: "relkg:ended_by",
}


def write(relations: Iterable[Relation], out: BinaryIO) -> None:
    out.write(_PREFIXES.encode())
    with scratch() as db:
        seen = Seen(db)
        for relation in relations:
            out.write("".join(_blocks(relation, seen)).encode())


def _blocks(relation: Relation, seen: Seen) -> Iterator[str]:
    for node in seen.new_ends(relation):
        yield _block(node.id, f"a {_term('class', node.type)}", f"rdfs:label {line(node.name)}")
    predicate = _term("relation", relation.relation_type)
    if is_fact(relation):
        yield _block(relation.subject_id, f"{predicate} id:{relation.object_id}")
    yield _block(
        relation.id,
        "a rdf:Statement",
        f"rdf:subject id:{relation.subject_id}",
        f"rdf:predicate {predicate}",
        f"rdf:object id:{relation.object_id}",
        *_properties(relation, cells.FACTS),
        *(f"{_LINKS[item.stance]} id:{item.id}" for item in cells.cited(relation)),
    )
    for item in cells.cited(relation):
        source = item.document_id
        if seen.add(source):
            facts = _properties(item, ("document_sha256", "document_date"))
            yield _block(source, "a prov:Entity, relkg:Document", f"rdfs:label {line(item.document)}", *facts)
        yield _block(
            item.id,
            "a prov:Entity, relkg:Quote",
            f"prov:value {line(item.evidence)}",
            f"prov:wasQuotedFrom id:{source}",
            *_properties(item, cells.QUOTE_FACTS),
        )


def _block(id: str, *statements: str) -> str:
    return f"\nid:{id} " + " ;\n    ".join(statements) + " .\n"


def _term(kind: str, name: str) -> str:
    return f"<urn:relkg:{kind}:{quote(name, safe='')}>"


def _properties(owner: object, names: Iterable[str]) -> Iterator[str]:
    """JSON's strings, integers and booleans are Turtle's too."""
    for name in names:
        value = getattr(owner, name)
        if isinstance(value, float):
            yield f'relkg:{name} "{value}"^^xsd:double'
        elif isinstance(value, list):
            yield from (f"relkg:{name} {line(each)}" for each in value)
        elif value is not None:
            yield f"relkg:{name} {line(value)}{'^^xsd:dateTime' if name in _TIMES else ''}"
