"""Statements and questions read by a model, in one call each. It never answers a question."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, Literal

from pydantic import Field, ValidationError

from relkg.domain.config import EngineOptions
from relkg.domain.names import storable
from relkg.domain.records import DEFAULT_CONCEPT_TYPE
from relkg.domain.schema import Schema
from relkg.domain.statements import Interpretation, Known, Move, Pattern, Query
from relkg.engines.grammar.accounting import is_whole_reading
from relkg.engines.llm import prompts
from relkg.engines.llm.client import Client
from relkg.engines.llm.dialect import Question
from relkg.engines.llm.final_json import final_json
from relkg.engines.llm.shapes import ConceptTypeName, RelationName, Shape, json_schema
from relkg.engines.protocol import Ledger

_MOST = 12


class _Name(Shape):
    subject: str = Field(min_length=1)
    confidence: float = Field(ge=0, le=1)


class _Triple(Shape):
    subject: str = Field(min_length=1)
    relation_type: RelationName = ""
    object: str = ""
    confidence: float = Field(ge=0, le=1)


class _Item(_Triple):
    subject_type: ConceptTypeName = DEFAULT_CONCEPT_TYPE
    object_type: ConceptTypeName = DEFAULT_CONCEPT_TYPE
    context_hint: str | None = None
    is_negated: bool = False
    alongside: bool = False


class _TellReply(Shape):
    reasoning: str
    remove: list[_Triple] = Field(max_length=_MOST)
    add: list[_Item] = Field(max_length=_MOST)


class _DeleteReply(Shape):
    reasoning: str
    remove: list[_Triple] = Field(max_length=_MOST)
    concepts: list[_Name] = Field(max_length=_MOST)


class _Query(Shape):
    kind: Literal["relations", "about", "path", "none"]
    subject: str | None = None
    relation_type: str | None = None
    object: str | None = None
    wording: str = ""


class _QuestionReply(Shape):
    queries: list[_Query] = Field(max_length=1)


class LlmInterpreter:
    def __init__(self, schema: Schema, known: Known, options: EngineOptions) -> None:
        self._schema, self._known, self._client = schema, known, Client(options, Ledger())

    def interpret(self, statement: str, *, delete: bool) -> Interpretation:
        shape = json_schema(_DeleteReply if delete else _TellReply, self._schema)
        lists = ["remove", "concepts" if delete else "add"]
        exclusive = ", ".join(name for name, kind in self._schema.relations.items() if kind.exclusive)
        task = "delete" if delete else "tell"
        facts = "\n".join(
            " | ".join(" ".join(part.split()) for part in fact) for fact in self._known.facts_about(statement)
        )
        material = prompts.sections(facts=facts or "(none)", statement=statement)
        question = Question(task, prompts.fill(task, self._schema, exclusive_types=exclusive), material, shape)
        reply = self._client.ask(question, lambda content: final_json(content, lists, texts=["reasoning"]))
        found = Interpretation([], [storable(reply["reasoning"])[:600]] if reply.get("reasoning") else [])
        actions = {"remove": "reject" if delete else "end", "concepts": "remove_concept", "add": "add"}
        for name in lists:
            for item in reply.get(name, ()):
                if move := _move(actions[name], item):
                    found.moves.append(move)
                else:
                    found.reasoning.append("One of the model's items was malformed, and is left out.")
        found.understood = bool(found.moves or reply.get("reasoning"))
        return found

    def read_question(self, text: str) -> Query | None:
        instructions, shape = prompts.fill("question", self._schema), json_schema(_QuestionReply, self._schema)
        question = Question("question", instructions, prompts.sections(question=text), shape)
        try:
            found = _Query.model_validate(
                self._client.ask(question, lambda c: final_json(c, ["queries"]))["queries"][0]
            )
        except (IndexError, ValidationError):
            return None
        pattern = Pattern(found.subject or None, found.relation_type, found.object or None)
        ends = [end for end in (pattern.subject, pattern.object) if end]
        if found.kind == "none" or not ends or not is_whole_reading(text, ends, found.wording, self._known):
            return None
        if found.kind == "relations":
            query = replace(Query.single(pattern), yes_or_no=len(ends) == 2)
            return query if pattern.type in self._schema.relations else None
        if found.kind == "path":
            return Query.single(pattern._replace(type=None), "path") if len(ends) == 2 else None
        return Query.single(Pattern(ends[0]), "about") if len(ends) == 1 else None


def _move(action: Any, item: object) -> Move | None:
    try:
        said = _Item.model_validate(item)
    except ValidationError:
        return None
    return Move(
        "deny" if action == "add" and said.is_negated else action,
        said.subject,
        said.relation_type.upper(),
        said.object,
        said.confidence,
        storable(said.context_hint or "") or None,
        said.subject_type,
        said.object_type,
        said.alongside,
    )
