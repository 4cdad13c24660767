"""A workspace's settings, which are stored with it. No key is among them."""

from __future__ import annotations

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from relkg.domain.duties.wording import is_normative
from relkg.domain.lessons import Lesson
from relkg.domain.records import Term
from relkg.domain.schema import Schema, load_schema
from relkg.domain.text import DocumentText
from relkg.domain.thresholds import Thresholds


class EngineOptions(BaseModel):
    """How a document is read. Each job keeps a copy, so that a worker needs nothing but the database."""

    model_config = ConfigDict(frozen=True, protected_namespaces=(), extra="forbid")

    engine: str = "embedded"
    """A name in the table of engines."""
    glossary_only: bool = False
    reflexion: bool = True
    base_url: str = ""
    """Empty means OpenAI."""
    model: str = ""
    concurrency: int = Field(default=8, ge=1, le=256)
    timeout: float = Field(default=180, gt=0, le=86400)
    token_cap: int = Field(default=0, ge=0)
    """For all the documents of one run together. 0 means none."""
    duties: bool | None = None
    """Whether the document is read for duties. None leaves that to an earlier choice, or else to its wording."""
    run: str = ""
    """The same for documents that were started together."""
    edition: int = 0
    """Of the engine, when the job was queued."""


class Config(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    options: EngineOptions = EngineOptions()
    thresholds: Thresholds = Thresholds()
    custom_types: str = ""
    """TOML that extends the shipped schema."""
    people: bool = False
    """Whether documents are read for the people pack. Statements, imports and decisions always know it."""
    glossary: tuple[Term, ...] = ()
    lessons: tuple[Lesson, ...] = ()
    """Examples for a model. They quote documents, so each goes when its quote does."""
    auto_accept: tuple[Literal["remove_concept", "remove_fact", "reclassify_concept", "correct_fact"], ...] = ()
    input_price: float = Field(default=0, ge=0)
    output_price: float = Field(default=0, ge=0)
    """Both are for a million tokens."""
    currency: str = "USD"

    @property
    def types(self) -> Schema:
        return load_schema(self.custom_types, ("people", "duties"))

    @property
    def extracted_types(self) -> Schema:
        return load_schema(self.custom_types, ("people",) * self.people)

    def types_for(self, document: DocumentText, options: EngineOptions) -> Schema:
        """The types that this document is read for."""
        by_wording = options.duties is None and not options.glossary_only and is_normative(document)
        packs = ("people",) * self.people + ("duties",) * bool(options.duties or by_wording)
        return load_schema(self.custom_types, packs)

    def with_lessons_borne_out(self, document: str, text: str) -> Config:
        """The settings without the lessons whose quote this text of their document lacks."""
        kept = tuple(each for each in self.lessons if each.document_id != document or each.quote in text)
        return self.model_copy(update={"lessons": kept})

    def flat(self) -> dict[str, Any]:
        """The settings that are one value each."""
        rest = self.model_dump(exclude={"options", "thresholds", "custom_types", "glossary", "lessons"})
        return self.options.model_dump(exclude={"run", "duties"}) | self.thresholds.model_dump() | rest
