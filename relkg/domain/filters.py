"""Choosing relations."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Filter:
    """Which relations are wanted. What is left empty does not narrow them."""

    queue: str | None = None
    maturities: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    concept_types: tuple[str, ...] = ()
    documents: tuple[str, ...] = ()
    """Their names."""
    concept: str | None = None
    """The key of either end."""
    subject: str | None = None
    object: str | None = None
    """The key of that end."""
    text: str = ""
    """Part of a name of either end."""
    min_sources: int = 0
    ids: tuple[str, ...] = ()
