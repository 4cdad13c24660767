"""The export formats.

Each has a module of its name, with `write(relations, out)` and, if it can express a removal,
`write_changes(changes, out)`.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from relkg.errors import RelkgError

if TYPE_CHECKING:
    from relkg.domain.relation import Relation
    from relkg.domain.schema import Schema
    from relkg.exchange.change import Change


@dataclass(frozen=True)
class Format:
    name: str
    label: str
    suffixes: tuple[str, ...]
    """The first is given to downloads."""
    mime: str
    purpose: str
    removals: bool = False
    binary: bool = False
    worded: bool = False
    """It words each type for people, so its `write` takes the schema too."""

    def write(self, relations: Iterable[Relation], out: BinaryIO, schema: Schema) -> None:
        import_module(f"relkg.exchange.{self.name}").write(relations, out, *([schema] if self.worded else []))

    def write_changes(self, changes: Iterable[Change], out: BinaryIO) -> None:
        self.require_removals()
        import_module(f"relkg.exchange.{self.name}").write_changes(changes, out)

    def require_removals(self) -> None:
        if not self.removals:
            able = ", ".join(each.name for each in FORMATS.values() if each.removals)
            raise RelkgError(f"{self.label} cannot express a removal; export the whole graph, or choose from {able}.")


_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
FORMATS = {
    each.name: each
    for each in (
        Format("csv", "CSV", (".csv",), "text/csv", "A row for each edge, with its quotes.", removals=True),
        Format(
            "xlsx", "Excel", (".xlsx",), _XLSX, "Sheets of edges, evidence and concepts.", removals=True, binary=True
        ),
        Format("jsonl", "JSON Lines", (".jsonl",), "application/jsonl", "Whole records, for programs.", removals=True),
        Format(
            "sqlite",
            "SQLite",
            (".sqlite", ".sqlite3", ".db"),
            "application/vnd.sqlite3",
            "Tables of edges, evidence and concepts.",
            removals=True,
            binary=True,
        ),
        Format("graphml", "GraphML", (".graphml",), "application/xml", "For networkx and graph editors."),
        Format("turtle", "RDF Turtle", (".ttl",), "text/turtle", "Triples, with their provenance."),
        Format("cypher", "Cypher", (".cypher", ".cql"), "text/plain", "For Neo4j. Safe to run twice.", removals=True),
        Format("html", "HTML graph", (".html", ".htm"), "text/html", "One page that opens offline.", worded=True),
        Format("lightrag", "LightRAG", (".lightrag.json",), "application/json", "For its insert_custom_kg."),
    )
}


def known_format(name: str) -> Format:
    if name.lower() not in FORMATS:
        raise RelkgError(f"There is no format '{name}'; choose from {', '.join(FORMATS)}.")
    return FORMATS[name.lower()]


def format_for(path: str | Path, name: str | None = None) -> Format:
    """The format named, or else that of the path's suffix, or else JSON Lines."""
    if name:
        return known_format(name)
    return next((each for each in FORMATS.values() if str(path).lower().endswith(each.suffixes)), FORMATS["jsonl"])
