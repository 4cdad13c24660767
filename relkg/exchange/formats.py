"""The export formats. Each has a module of its name, with `write(relations, out)`."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from importlib import import_module
from typing import BinaryIO

from relkg.domain.relation import Relation
from relkg.errors import RelkgError


@dataclass(frozen=True)
class Format:
    name: str
    label: str
    suffix: str
    mime: str
    purpose: str

    def write(self, relations: Iterable[Relation], out: BinaryIO) -> None:
        import_module(f"relkg.exchange.{self.name}").write(relations, out)


FORMATS = {
    each.name: each
    for each in (
        Format("csv", "CSV", ".csv", "text/csv", "A row for each edge, with its quotes."),
        Format("jsonl", "JSON Lines", ".jsonl", "application/jsonl", "Whole relation records, for programs."),
    )
}


def known_format(name: str) -> Format:
    if name.lower() not in FORMATS:
        raise RelkgError(f"There is no format '{name}'; choose from {', '.join(FORMATS)}.")
    return FORMATS[name.lower()]
