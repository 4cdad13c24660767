"""GraphML: a directed graph that may have parallel edges."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, BinaryIO

from lxml import etree

from relkg.domain.relation import Relation
from relkg.exchange import cells
from relkg.exchange.nodes import edge_type, with_new_ends
from relkg.exchange.xml_text import legal

_NAMESPACE = "http://graphml.graphdrawing.org/xmlns"
_TYPES = {str: "string", int: "int", float: "double"}
_KEYS: dict[str, dict[str, type]] = {
    "node": {"label": str, "name": str, "type": str},
    "edge": {
        "id": str,
        "label": str,
        "relation_type": str,
        **cells.FACTS,
        "documents": str,
        "evidence": str,
        "sha256": str,
    },
}


def write(relations: Iterable[Relation], out: BinaryIO) -> None:
    with etree.xmlfile(out, encoding="utf-8") as xml:
        xml.write_declaration()
        with xml.element("graphml", xmlns=_NAMESPACE):
            for owner, keys in _KEYS.items():
                for name, kind in keys.items():
                    key = {"id": f"{owner}_{name}", "for": owner, "attr.name": name, "attr.type": _TYPES[kind]}
                    xml.write("\n", etree.Element("key", key))
            with xml.element("graph", id="relkg", edgedefault="directed"):
                for relation, nodes in with_new_ends(relations):
                    for node in nodes:
                        xml.write("\n", _element("node", node._asdict() | {"label": node.name}))
                    values = cells.flat(relation) | dict.fromkeys(("label", "relation_type"), edge_type(relation))
                    xml.write("\n", _element("edge", values, source=relation.subject_id, target=relation.object_id))


def _element(tag: str, values: Mapping[str, Any], **attributes: str) -> etree._Element:
    element = etree.Element(tag, id=values["id"], **attributes)
    for name in _KEYS[tag]:
        if values[name] is not None:
            etree.SubElement(element, "data", key=f"{tag}_{name}").text = legal(str(values[name]))
    return element
