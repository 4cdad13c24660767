"""The shapes of replies. One model both reads a reply and gives the JSON schema that the server enforces."""

from __future__ import annotations

from dataclasses import fields
from functools import lru_cache
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, WithJsonSchema, field_validator, model_validator

from relkg.domain.proposals import KIND_OF_FINDING
from relkg.domain.records import DEFAULT_CONCEPT_TYPE, Qualifiers
from relkg.domain.schema import Schema

FLAGS = ("negated", "ending", "hedged", "conditional")
"""Each stands for the assertion's field of that name with "is_" before it."""
DETAILS = (*(field.name for field in fields(Qualifiers)), "alt_type")
_MOST_ITEMS = 120
_KEYWORDS = ("type", "enum", "minItems", "maxItems")

# Any text is read for these, so that the gate can say what is wrong with it. `json_schema` lists the choices.
RelationName = Annotated[str, WithJsonSchema({"type": "string", "choices": "relations"})]
ConceptTypeName = Annotated[str, WithJsonSchema({"type": "string", "choices": "concepts"})]


class Shape(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True, str_strip_whitespace=True)


class Detail(Shape):
    field: Literal[DETAILS]  # type: ignore[valid-type]
    value: str | None


class Relation(Shape):
    """Strict schemas allow no optional field, so all that is usually absent goes in two lists."""

    sentences: list[int] = Field(min_length=1, max_length=6)
    subject: str
    subject_type: ConceptTypeName = DEFAULT_CONCEPT_TYPE
    type: RelationName
    object: str
    object_type: ConceptTypeName = DEFAULT_CONCEPT_TYPE
    wording: str
    grade: Literal[1, 2, 3]
    flags: list[Literal[FLAGS]] = Field(default=[], max_length=len(FLAGS))  # type: ignore[valid-type]
    details: list[Detail] = Field(default=[], max_length=2 * len(DETAILS))

    @model_validator(mode="before")
    @classmethod
    def _from_near_shapes(cls, item: Any) -> Any:
        """Read what models write when no schema is enforced. A flag that was overlooked would affirm a denial."""
        if not isinstance(item, dict):
            return item
        item = {name: value for name, value in item.items() if value is not None}
        flags, details = _listed(item.get("flags")), item.get("details")
        flags = flags + [flag for flag in FLAGS if True in (item.get(flag), item.get(f"is_{flag}"))]
        if isinstance(details, dict) and "field" not in details:
            details = [{"field": name, "value": value} for name, value in details.items()]
        details = _listed(details) + [{"field": name, "value": item[name]} for name in DETAILS if name in item]
        return item | {
            "sentences": _listed(item.get("sentences", item.get("sentence"))),
            "flags": sorted({str(flag).strip().lower().removeprefix("is_") for flag in flags}),
            "details": details,
        }

    @field_validator("grade", mode="before")
    @classmethod
    def _from_text(cls, grade: Any) -> Any:
        return int(grade) if grade in ("1", "2", "3") else grade


class Mistake(Shape):
    id: str
    finding: Literal[tuple(KIND_OF_FINDING)]  # type: ignore[valid-type]
    new_type: str | None = None
    reason: str | None = None


class ExtractionReply(Shape):
    relations: list[Relation] = Field(max_length=_MOST_ITEMS)


class ReflexionReply(Shape):
    findings: list[Mistake] = Field(max_length=_MOST_ITEMS)
    missed: list[Relation] = Field(max_length=_MOST_ITEMS)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value in (None, "", {}) else [value]


@lru_cache(maxsize=32)
def json_schema(shape: type[BaseModel], types: Schema) -> dict[str, Any]:
    """The shape as strict mode wants it: every field required, no other allowed, and nothing referred to."""
    whole = shape.model_json_schema()

    def strict(node: dict[str, Any]) -> dict[str, Any]:
        if "$ref" in node:
            return strict(whole["$defs"][node["$ref"].rpartition("/")[2]])
        if "anyOf" in node:  # Servers spell "or null" in different ways, so the model writes "" instead.
            return strict(node["anyOf"][0])
        kept = {keyword: node[keyword] for keyword in _KEYWORDS if keyword in node}
        if "choices" in node:
            kept["enum"] = list(getattr(types, node["choices"]))
        if "items" in node:
            kept["items"] = strict(node["items"])
        if "properties" in node:
            properties = {name: strict(part) for name, part in node["properties"].items()}
            kept |= {"properties": properties, "required": list(properties), "additionalProperties": False}
        return kept

    return strict(whole)
