"""What reviewers say. Decisions hold name keys and ids, never a quote; their fields are the stored format."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from relkg.domain.records import Concept
from relkg.domain.triples import Triple


class Outcome(StrEnum):
    """What a verdict says of a relation."""

    ACCEPT = auto()
    DENY = auto()
    REJECT = auto()
    END = auto()


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """On a relation. A redirect has `sources`, whose assertions pool with those of `triples`."""

    action: Literal["accept", "reject", "deny", "end", "retype", "reverse", "correct"]
    triples: tuple[Triple, ...]
    """The relation as shown, then under each other key that its assertions had, to outlive an unmerge."""
    sources: tuple[Triple, ...] = ()
    """For a redirect, what each of `triples` was before."""
    denied: bool = False
    """The redirect was of a denial, which stays one."""
    scope: str | None = None
    exceptions: tuple[str, ...] | None = None
    """As the reviewer edited them. None keeps those that the quotes give."""
    until: str | None = None
    seen_for: tuple[str, ...] = ()
    seen_against: tuple[str, ...] = ()
    """The documents that the reviewer saw on each side."""
    seen_superseded: tuple[str, ...] = ()
    """The assertions of earlier versions that the reviewer has compared with the new ones."""
    replaces: tuple[int, ...] = ()
    """The numbers of the verdicts that the reviewer saw standing."""
    carried: int | None = None
    """The number of the verdict that this one only carries along, through a split or a redirect."""
    stated: bool = False
    """The reviewer vouches for it, so it stays without evidence."""
    concepts: tuple[Concept, ...] = ()
    """Names that the reviewer typed."""

    @property
    def outcome(self) -> Outcome:
        if self.sources:
            return Outcome.DENY if self.denied else Outcome.ACCEPT
        return Outcome(self.action)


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
    documents: tuple[str, ...] | None = None
    """For an ending, the documents that proposed it. None stands for any."""


@dataclass(frozen=True, kw_only=True)
class Undo:
    """Of a batch. Undoing an undo redoes its batch."""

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


def undone_batches(log: tuple[Entry, ...]) -> set[int]:
    undone: set[int] = set()
    for entry in reversed(log):
        if isinstance(entry.act, Undo) and entry.batch not in undone:
            undone.add(entry.act.batch)
    return undone


def standing(log: tuple[Entry, ...]) -> list[Entry]:
    return list(newest_standing(log))[::-1]


def newest_standing(log: tuple[Entry, ...]) -> Iterator[Entry]:
    """The entries that stand, from the last one back. It reads no more of the log than is asked for."""
    undone: set[int] = set()
    for entry in reversed(log):
        if entry.batch in undone:
            continue
        if isinstance(entry.act, Undo):
            undone.add(entry.act.batch)
        else:
            yield entry
