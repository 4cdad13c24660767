"""What reviewers say. Decisions hold name keys and ids, never a quote; their fields are the stored format."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from relkg.domain.claims import Triple
from relkg.domain.records import Concept


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """On a relation. A redirect has `sources`, whose assertions pool with the accepted `triples`."""

    action: Literal["accept", "reject", "deny", "end", "retype", "reverse", "correct"]
    triples: tuple[Triple, ...]
    """The relation as shown, then under each other key that its assertions had, to outlive an unmerge."""
    sources: tuple[Triple, ...] = ()
    """For a redirect, what each of `triples` was before."""
    scope: str | None = None
    seen_for: tuple[str, ...] = ()
    seen_against: tuple[str, ...] = ()
    stated: bool = False
    """The reviewer vouches for it, so it stays without evidence."""
    concepts: tuple[Concept, ...] = ()
    """Names that the reviewer typed."""

    @property
    def outcome(self) -> str:
        return "accept" if self.sources else self.action


@dataclass(frozen=True, kw_only=True)
class Amendment:
    """On one piece of evidence."""

    action: Literal["strike", "restore", "flag", "amend", "split"]
    assertion: str
    was: Triple
    triple: Triple | None = None
    flags: tuple[tuple[str, bool], ...] = ()
    concepts: tuple[Concept, ...] = ()


@dataclass(frozen=True, kw_only=True)
class ConceptChange:
    action: Literal["rename", "classify", "merge", "remove", "ban"]
    keys: tuple[str, ...]
    """The concept's key, then its aliases' keys."""
    name: str = ""
    type: str = ""
    into: str = ""
    documents: tuple[str, ...] = ()
    """A removal hides what these documents say. A ban hides what any says."""


@dataclass(frozen=True, kw_only=True)
class Dismissal:
    """Of the proposal that the entry names."""

    action: Literal["dismiss"] = "dismiss"
    keys: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Undo:
    action: Literal["undo"] = "undo"
    batch: int


Act = Verdict | Amendment | ConceptChange | Dismissal | Undo
ACTS: TypeAdapter[Act] = TypeAdapter(Annotated[Act, Field(discriminator="action")])


@dataclass(frozen=True)
class Entry:
    """A line of the append-only log. The entries of one batch are undone together."""

    id: int
    batch: int
    act: Act
    reviewer: str
    made_at: str
    note: str = ""
    proposal: str | None = None
    """The proposal that this accepts or dismisses."""


def standing(log: tuple[Entry, ...]) -> list[Entry]:
    undone = {entry.act.batch for entry in log if isinstance(entry.act, Undo)}
    return [entry for entry in log if entry.batch not in undone and not isinstance(entry.act, Undo)]
