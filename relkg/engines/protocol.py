"""What every engine is given, and what it gives back."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from typing import Protocol

from relkg.domain.lessons import Lesson
from relkg.domain.records import Assertion, Extraction, Provenance, Reflection, Term
from relkg.domain.schema import Schema
from relkg.domain.statements import Interpretation
from relkg.domain.text import DocumentText, Passage


@dataclass(frozen=True)
class Brief:
    """All that an extraction may depend on. Of other documents it holds only the lessons."""

    document: DocumentText
    schema: Schema
    glossary: tuple[Term, ...] = ()
    glossary_only: bool = False
    """The glossary is the whole catalogue: the engine declares no concept of its own."""
    title: str = ""
    """The name that "this Regulation" has in what the gate kept."""
    lessons: tuple[Lesson, ...] = ()


class Engine(Protocol):
    """Made from a `Brief`, for one document. It raises `RelkgError` for a document that it cannot read."""

    provenance: Provenance
    concurrency: int
    """How many passages are worth running at once. 0 is for an engine that only computes."""

    def extract(self, passage: Passage) -> Extraction:
        """Raises `PassageError` if this passage alone cannot be read."""
        ...

    def reflect(self, passage: Passage, kept: Sequence[Assertion]) -> Reflection:
        """Look for mistakes in what the gate kept of the passage, and for omissions."""
        ...


@dataclass(frozen=True)
class Usage:
    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens

    def __add__(self, other: Usage) -> Usage:
        return Usage(*map(sum, zip(astuple(self), astuple(other), strict=True)))


class PaidEngine(Engine, Protocol):
    def estimate(self, passage: Passage) -> Usage:
        """What reading the passage would use."""
        ...


class Ledger:
    """Where an engine keeps good replies and counts its calls. This one keeps nothing."""

    def recall(self, key: str) -> str | None:
        return None

    def remember(self, key: str, content: str) -> None:
        pass

    def spend(self, usage: Usage) -> None:
        pass

    def check(self) -> None:
        """Raises if no further call may be made."""


class Interpreter(Protocol):
    def interpret(self, statement: str, *, delete: bool) -> Interpretation:
        """What a typed statement asks to add and to remove."""
        ...
