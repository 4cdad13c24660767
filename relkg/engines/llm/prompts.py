"""The prompts. Fixed text goes first, so that servers can cache it, and the document last."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from string import Template

from relkg.domain.names import digest, name_key
from relkg.domain.records import Assertion, Concept
from relkg.domain.schema import Schema
from relkg.settings import BUNDLE


@cache
def _template(name: str) -> str:
    return (BUNDLE / "prompts" / f"{name}.md").read_text(encoding="utf-8").strip()


def fill(name: str, schema: Schema, **more: str) -> str:
    relations = (f"{k.name}: {k.meaning or f'A {k.reading} B'}" for k in schema.relations.values())
    return Template(_template(name)).safe_substitute(
        relation_types="\n".join(relations),
        concept_types="\n".join(f"{kind}: {definition}" for kind, definition in schema.concepts.items()),
        concept_names=", ".join(schema.concepts),
        **more,
    )


def version(*prompts: str) -> str:
    return digest("v", *prompts)[2:]


def sections(**named: str) -> str:
    """Named parts of a message, in order, without the empty ones."""
    return "\n\n".join(f"{name.upper()}:\n{content}" for name, content in named.items() if content)


def concept_lines(catalogue: Mapping[str, Concept]) -> str:
    return "\n".join(f"{id} {' '.join(concept.name.split())} ({concept.type})" for id, concept in catalogue.items())


def fact_lines(facts: Mapping[str, Assertion], catalogue: Mapping[str, Concept]) -> str:
    """The quotes are in the text already, so a fact has only its wording."""
    ids = {name_key(concept.name): id for id, concept in catalogue.items()}

    def line(id: str, fact: Assertion) -> str:
        subject, target = (f"{ids[name_key(name)]} {name}" for name in (fact.subject, fact.object))
        denied = "NOT " if fact.is_negated else ""
        return " ".join(f'{id} {subject} {denied}{fact.relation_type} {target} "{fact.predicate_raw}"'.split())

    return "\n".join(line(id, fact) for id, fact in facts.items())


def numbered(prefix: str, items: Sequence) -> dict:
    return {f"{prefix}{number}": item for number, item in enumerate(items, 1)}
