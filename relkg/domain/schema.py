"""Relation and concept types, which are data: TOML that a workspace can extend."""

from __future__ import annotations

import re
import tomllib
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from relkg.errors import RelkgError

FALLBACK = "ASSOCIATED_WITH"
DUTY_TYPES = ("MUST", "MUST_NOT", "MAY", "PROHIBITS")
ACTION = "Action"
"""The concept type of a duty's object."""


class RelationType(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str = Field(pattern=r"^[A-Z][A-Z0-9_]*$")
    reading: str = Field(min_length=1)
    """The words between subject and object: "is part of"."""
    denial: str = ""
    """The reading, denied: "is not part of"."""
    meaning: str = ""
    family: str = "custom"
    cues: tuple[str, ...] = ()
    """Phrases for "A <cue> B". One that two types share is two-way, and gives an `alt_type`."""
    reverse_cues: tuple[str, ...] = ()
    """Phrases for "B <cue> A"."""
    ending_cues: tuple[str, ...] = ()
    reverse_ending_cues: tuple[str, ...] = ()
    """Phrases that say that the relation is over: "resign from", and the other way round, "dismiss"."""
    evidence_cues: dict[str, tuple[str, ...]] = {}
    """By language, beginnings of words or phrases, of which the evidence must hold one."""
    symmetric: bool = False
    one_way: bool = False
    """Never true both ways, so the reverse opposes it."""
    opposite: tuple[str, ...] = ()
    exclusive: bool = False
    """A subject has one current object."""


@dataclass(frozen=True, eq=False)
class Schema:
    """Equal sources give the same object, so it can key a cache."""

    relations: dict[str, RelationType]
    concepts: dict[str, str]
    """Concept types and their definitions."""

    def reading(self, name: str, *, negated: bool = False) -> str:
        kind = self.relations.get(name)
        reading = kind.reading if kind else name.lower().replace("_", " ")
        if negated:
            return kind.denial if kind and kind.denial else f"not: {reading}"
        return reading

    def known(self, typed: str) -> str:
        """The relation type that a user's spelling stands for."""
        name = typed.strip().upper().replace(" ", "_").replace("-", "_")
        if name not in self.relations:
            raise RelkgError(f"There is no type '{typed}'; choose from {', '.join(self.relations)}.")
        return name

    @property
    def has_duties(self) -> bool:
        """Whether the duties pack is among the types, which tells an engine to read for duties."""
        return ACTION in self.concepts and all(name in self.relations for name in DUTY_TYPES)

    def is_symmetric(self, name: str) -> bool:
        return name in self.relations and self.relations[name].symmetric

    def opposites(self, name: str) -> list[str]:
        """Opposition holds both ways, whichever of the two types declares it."""
        declared = self.relations[name].opposite if name in self.relations else ()
        return [other for other, kind in self.relations.items() if other in declared or name in kind.opposite]


@lru_cache(maxsize=16)
def load_schema(custom: str = "", packs: tuple[str, ...] = ()) -> Schema:
    """The core types, then the named packs, then a workspace's own TOML, whose fields override."""
    shipped = files("relkg.domain") / "schemas"
    sources = [(shipped / f"{name}.toml").read_text(encoding="utf-8") for name in ("core", *packs)]
    relations: dict[str, RelationType] = {}
    concepts: dict[str, str] = {}
    for source in (*sources, custom):
        tables = _parse(source)
        concepts |= {name: str(definition) for name, definition in tables.get("concepts", {}).items()}
        for name, fields in tables.get("relations", {}).items():
            relations[name] = _relation_type(name, fields, relations.get(name))
    for kind in relations.values():
        if unknown := set(kind.opposite) - set(relations):
            raise RelkgError(f"{kind.name} is opposed to {min(unknown)}, which is no type; add or remove it.")
    return Schema(relations, concepts)


def _parse(source: str) -> dict[str, dict]:
    try:
        tables = tomllib.loads(source)
    except tomllib.TOMLDecodeError as error:
        raise RelkgError(f"The types are not valid TOML: {error}; correct that line.") from error
    for name, table in tables.items():
        if name not in ("relations", "concepts") or not isinstance(table, dict):
            raise RelkgError(f"'{name}' means nothing here; use [relations.NAME] or [concepts].")
    return tables


def _relation_type(name: str, fields: object, shipped: RelationType | None) -> RelationType:
    if not re.fullmatch(r"[A-Z][A-Z0-9_]*", name) or not isinstance(fields, dict):
        raise RelkgError(f"'{name}' is no relation type; write a table such as [relations.REPORTS_TO].")
    try:
        return RelationType(**{**(shipped.model_dump() if shipped else {}), **fields, "name": name})
    except ValidationError as error:
        first = error.errors()[0]
        raise RelkgError(f"Correct '{first['loc'][0]}' of the type {name}: {first['msg']}.") from error
