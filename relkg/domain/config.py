"""A workspace's settings, which are stored with it. No key is among them."""

from __future__ import annotations

from typing import Literal

from pydantic import BaseModel, ConfigDict

from relkg.domain.records import Term
from relkg.domain.schema import Schema, load_schema
from relkg.domain.thresholds import Thresholds


class EngineOptions(BaseModel):
    """How a document is read. Each job keeps a copy, so that a worker needs nothing but the database."""

    model_config = ConfigDict(frozen=True, protected_namespaces=())

    engine: Literal["embedded", "llm"] = "embedded"
    glossary_only: bool = False


class Config(BaseModel):
    model_config = ConfigDict(frozen=True)

    options: EngineOptions = EngineOptions()
    thresholds: Thresholds = Thresholds()
    custom_types: str = ""
    """TOML that extends the shipped schema."""
    glossary: tuple[Term, ...] = ()

    @property
    def types(self) -> Schema:
        return load_schema(self.custom_types)
