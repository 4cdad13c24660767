"""The prompts. Fixed text goes first, so that servers can cache it, and the document last."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from functools import cache
from string import Template
from typing import TypeVar

from relkg.domain.lessons import Lesson
from relkg.domain.names import digest, name_key
from relkg.domain.records import Assertion, Concept
from relkg.domain.schema import Schema
from relkg.engines.llm.numbering import NumberedText
from relkg.engines.llm.replies import qualifiers_of
from relkg.engines.llm.shapes import FLAGS
from relkg.engines.protocol import Brief
from relkg.settings import BUNDLE

T = TypeVar("T")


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


def instructions(name: str, brief: Brief) -> str:
    """The rules for extraction or reflexion, then the workspace's examples. They are the same for every passage."""
    rules = fill(
        name,
        brief.schema,
        types=fill("types", brief.schema),
        duties=f"\n{_template('duties')}\n" if brief.schema.has_duties else "",
        catalogue_rule=_template("glossary_only") if brief.glossary_only else "Prefer a name in TERMS.",
    )
    lessons = [_lesson_line(each) for each in brief.lessons if each.types <= brief.schema.relations.keys()]
    return "\n".join([rules, "", _template("lessons"), *lessons]) if lessons else rules


def _lesson_line(lesson: Lesson) -> str:
    readings = (
        f"{verdict}: {'|'.join((each.subject, each.type, each.object, *each.flags))}"
        for verdict, each in (("wrong", lesson.wrong), ("right", lesson.right))
        if each
    )
    return " ".join(f"{json.dumps(lesson.sentence, ensure_ascii=False)} => {'; '.join(readings)}".split())


def version(*prompts: str) -> str:
    return digest("v", *prompts)[2:]


def sections(**named: str) -> str:
    """Named parts of a message, in order, without the empty ones."""
    return "\n\n".join(f"{name.upper()}:\n{content}" for name, content in named.items() if content)


def fact_lines(facts: Mapping[str, Assertion], concepts: Mapping[str, Concept], text: NumberedText) -> str:
    """Each fact with its sentence's number. A concept has its id and type where it first appears."""
    unseen = {name_key(concept.name): f" ({id} {concept.type})" for id, concept in concepts.items()}
    lines = []
    for id, fact in facts.items():
        subject, target = (name + unseen.pop(name_key(name), "") for name in (fact.subject, fact.object))
        flags = [flag for flag in FLAGS if getattr(fact, f"is_{flag}")]
        details = [f"{name}={words}" for name, words in qualifiers_of(fact).items()]
        parts = "|".join((subject, fact.relation_type, target, *flags, *details))
        lines.append(" ".join(f"{id} [{text.number_at(fact.end or 0)}] {parts}".split()))
    return "\n".join(lines)


def with_ids(prefix: str, items: Iterable[T]) -> dict[str, T]:
    return {f"{prefix}{number}": item for number, item in enumerate(items, 1)}
