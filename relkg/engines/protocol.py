"""What every engine is given, and what it gives back."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from relkg.domain.records import Extraction, Provenance, Term
from relkg.domain.schema import Schema
from relkg.domain.text import DocumentText, Passage


@dataclass(frozen=True)
class Brief:
    """All that an extraction may depend on. No other document is in it."""

    document: DocumentText
    schema: Schema
    glossary: tuple[Term, ...] = ()
    glossary_only: bool = False
    """The glossary is the whole catalogue: the engine declares no concept of its own."""


class Engine(Protocol):
    """Made from a `Brief`, for one document. It raises `RelkgError` for a document that it cannot read."""

    provenance: Provenance

    def extract(self, passages: Sequence[Passage]) -> list[Extraction]:
        """One extraction for each passage, the same however the passages are batched."""
        ...
