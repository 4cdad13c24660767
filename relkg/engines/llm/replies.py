"""The shapes that replies must have, and the reading of replies that only nearly have them."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from relkg.domain.names import name_key, storable
from relkg.domain.proposals import CONCEPT_TESTS, KIND_OF_FINDING
from relkg.domain.records import DEFAULT_CONCEPT_TYPE, FLAGS, Assertion, Concept, Extraction, Finding, Qualifiers
from relkg.domain.schema import Schema
from relkg.errors import PassageError

Json = dict[str, Any]

TEXT, NUMBER, YES_NO = {"type": "string"}, {"type": "number"}, {"type": "boolean"}
MAYBE_TEXT = {"type": ["string", "null"]}
_MOST = 80


def record(**fields: Json) -> Json:
    """An object as strict mode wants it: every field required, and no other."""
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def array(items: Json, most: int = _MOST) -> Json:
    return {"type": "array", "items": items, "maxItems": most}


def one_of(names: Iterable[str]) -> Json:
    return {"type": "string", "enum": list(names)}


def extraction_shape(schema: Schema, *, may_declare: bool) -> Json:
    relation = record(
        subject_id=TEXT,
        relation_type=one_of(schema.relations),
        object_id=TEXT,
        predicate_raw=TEXT,
        evidence=TEXT,
        type_confidence=NUMBER,
        alt_type=MAYBE_TEXT,
        alt_type_confidence={"type": ["number", "null"]},
        context_hint=MAYBE_TEXT,
        **dict.fromkeys(FLAGS, YES_NO),
    )
    concepts = {"concepts": array(record(id=TEXT, name=TEXT, type=one_of(schema.concepts)))} if may_declare else {}
    return record(**concepts, relations=array(relation))


def reflection_shape() -> Json:
    finding = record(id=TEXT, finding=one_of(KIND_OF_FINDING), new_type=MAYBE_TEXT, reason=TEXT)
    return record(findings=array(finding), missed=array(TEXT, 20))


def final_json(content: str, lists: Sequence[str], texts: Sequence[str] = ()) -> Json:
    """The last JSON value that is an answer: an object with one of these lists, or a bare array of the first."""
    text = _after_thinking(content)
    values = [value for _, _, value in _json_values(text)]
    for value in reversed(values):
        if isinstance(value, dict) and any(isinstance(value.get(name), list) for name in lists):
            return {name: value[name] for name in value if isinstance(value[name], str if name in texts else list)}
        if isinstance(value, list) and (any(isinstance(item, dict) for item in value) or _is_just(text, "[]")):
            return {lists[0]: value}
    if any(isinstance(value, dict) and "properties" in value for value in values):
        raise PassageError("The model echoed the schema instead of answering; use a more capable model.")
    said = " ".join(storable(text).split())[:80]
    raise PassageError(f"The model did not answer in the JSON asked for ('{said}'); retry, or use another model.")


def _after_thinking(content: str) -> str:
    """A closing tag inside a JSON value is a document's text, and closes nothing."""
    values = [(start, end) for start, end, _ in _json_values(content)]
    closings = (tag.end() for tag in re.finditer("</think>", content))
    text = content[max((at for at in closings if not any(start < at < end for start, end in values)), default=0) :]
    return "" if text.lstrip().startswith("<think>") else text


def _is_just(text: str, value: str) -> bool:
    return re.sub(r"```\w*|\s", "", text).endswith(value)


def _json_values(text: str) -> Iterator[tuple[int, int, Any]]:
    """The outermost JSON values, each after its start and end. What lies inside a broken one is not an answer."""
    decoder, at = json.JSONDecoder(strict=False), 0
    while opening := re.compile(r'\{\s*"|\[\s*[{\]]').search(text, at):
        try:
            value, at = decoder.raw_decode(text, opening.start())
            yield opening.start(), at, value
        except json.JSONDecodeError as error:
            if not text[error.pos :].strip(" \n`") or error.msg.startswith("Unterminated"):
                return
            at = max(error.pos, _end_of_brackets(text, opening.start()))
        except RecursionError:
            return


def _end_of_brackets(text: str, start: int) -> int:
    depth = 0
    for token in re.compile(r'"(?:[^"\\]|\\.)*"|[\[\]{}]').finditer(text, start):
        depth += (token[0] in "[{") - (token[0] in "]}")
        if depth == 0:
            return token.end()
    return len(text)


class _Relation(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)

    subject_id: str
    relation_type: str
    object_id: str
    predicate_raw: str
    evidence: str
    type_confidence: float
    alt_type: str | None = None
    alt_type_confidence: float | None = None
    relation_subtype_raw: str | None = None
    context_hint: str | None = None
    is_negated: bool | None = False
    is_hedged: bool | None = False
    is_conditional: bool | None = False
    cross_sentence: bool | None = False


def read_extraction(content: str, given: Mapping[str, Concept], *, may_declare: bool) -> Extraction:
    reply = final_json(content, ["relations"])
    items = reply["relations"]
    declared = [item for item in (*reply.get("concepts", ()), *items) if isinstance(item, dict) and "name" in item]
    catalogue = {id: concept for id, concept in _with_declared(given, declared).items() if may_declare or id in given}
    found = Extraction(list(catalogue.values()))

    def name_of(id: object) -> str:
        return catalogue[str(id).strip()].name if str(id).strip() in catalogue else str(id)

    for item in (item for item in items if item not in declared):
        try:
            fields = vars(_Relation.model_validate(item))
        except ValidationError as error:
            parts = item if isinstance(item, dict) else {"evidence": item}
            ends = name_of(parts.get("subject_id", "?")), name_of(parts.get("object_id", "?"))
            wreck = Assertion(
                ends[0], str(parts.get("relation_type", "?")), ends[1], 0, str(parts.get("evidence", "")), ""
            )
            wrong = next(iter(error.errors()[0]["loc"]), "shape")
            found.malformed.append((wreck, f"The model's item has a missing or wrong '{wrong}'."))
            continue
        subject, target = name_of(fields.pop("subject_id")), name_of(fields.pop("object_id"))
        fields |= {flag: bool(fields[flag]) for flag in FLAGS} | {"relation_type": fields["relation_type"].upper()}
        found.assertions.append(
            Assertion(subject=subject, object=target, qualifiers=Qualifiers(fields.pop("context_hint")), **fields)
        )
    if found.malformed and not found.assertions:
        raise PassageError(f"{found.malformed[0][1][:-1]}, as have all the others; retry, or use another model.")
    return found


def _with_declared(given: Mapping[str, Concept], declared: list[Json]) -> dict[str, Concept]:
    """An id that is given two meanings has none, so that what uses it is set aside and not misread."""
    catalogue, clashing = dict(given), set()
    for item in declared:
        if isinstance(item["name"], str) and (name := storable(item["name"]).strip()):
            id = str(item.get("id")).strip()
            first = catalogue.setdefault(id, Concept(name, str(item.get("type") or DEFAULT_CONCEPT_TYPE)))
            if name_key(first.name) != name_key(name):
                clashing.add(id)
    return {id: concept for id, concept in catalogue.items() if id not in clashing}


def read_reflection(
    content: str, concepts: Mapping[str, Concept], facts: Mapping[str, Assertion]
) -> tuple[list[Finding], list[str]]:
    """The findings, and what was missed. One that names no id that was sent has no target."""
    reply = final_json(content, ["findings", "missed"])
    findings = []
    items = reply.get("findings", [])
    for item in (item for item in items if isinstance(item, dict) and str(item.get("finding")) in KIND_OF_FINDING):
        id, code = str(item.get("id")).strip(), item["finding"]
        about = concepts if code in (*CONCEPT_TESTS, "wrong_concept_type") else facts
        reason = storable(str(item.get("reason") or "The model gave no reason."))[:600]
        findings.append(Finding(code, about.get(id), reason, str(item.get("new_type") or "")))
    if items and not findings:
        raise PassageError("The model's findings are not in the shape asked for; retry, or use another model.")
    missed = (
        item if isinstance(item, str) else json.dumps(item, ensure_ascii=False) for item in reply.get("missed", ())
    )
    return findings, [" ".join(storable(item).split())[:300] for item in missed if re.search(r"\w", item)]
