"""What taking some files in would do to the documents."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum, auto

from relkg.errors import RelkgError
from relkg.workspace.documents.arrivals import Arrival

_MOST_DELETED = 1 / 5


class Action(StrEnum):
    """In the order in which they are carried out."""

    RENAMED = auto()
    CHANGED = auto()
    UNFINISHED = auto()
    """The same bytes, which were not read whole."""
    UNCHANGED = auto()
    ADDED = auto()
    DELETED = auto()


_AS_TOLD = (Action.ADDED, Action.CHANGED, Action.RENAMED, Action.DELETED, Action.UNFINISHED, Action.UNCHANGED)


@dataclass(frozen=True)
class Step:
    action: Action
    name: str
    """The document's, afterwards."""
    was: str | None = None
    """Its name until now, unless it is new."""
    is_new_version: bool = False
    source: str | None = None
    """Where the document comes from, if that changes."""
    arrival: Arrival | None = field(default=None, compare=False, repr=False)

    def __str__(self) -> str:
        if self.action is not Action.RENAMED:
            return self.name
        return f"{self.was} → {self.name}{', and changed' if self.is_new_version else ''}"


@dataclass
class Plan:
    steps: list[Step]
    notes: list[str]
    errors: list[str]
    in_folder: int = 0
    """For a sync, how many documents have come from its folder."""

    def taking(self, *actions: Action) -> list[Step]:
        return [step for step in self.steps if step.action in actions]

    @property
    def deletes_many(self) -> bool:
        return len(self.taking(Action.DELETED)) > _MOST_DELETED * self.in_folder

    @property
    def alters(self) -> bool:
        """Whether it replaces, renames or deletes a document."""
        return bool(self.taking(Action.RENAMED, Action.CHANGED, Action.DELETED))

    def lines(self) -> list[str]:
        """A line for each document that something happens to."""
        return [f"{step.action:13} {step}" for step in self.steps if step.action is not Action.UNCHANGED]

    def in_words(self) -> str:
        counts = ((action, len(self.taking(action))) for action in _AS_TOLD)
        return f"Documents: {', '.join(f'{number:,} {action}' for action, number in counts if number) or 'none'}."

    def deletion_in_words(self) -> str:
        return f"This erases {len(self.taking(Action.DELETED)):,} of the {self.in_folder:,} documents from this folder"

    def files(self, *, everything: bool = False) -> Iterator[tuple[str, bytes]]:
        """Those that will be read, each under the name of the document that it is now."""
        for step in self.steps:
            if step.arrival and (everything or step.is_new_version or step.action in (Action.ADDED, Action.UNFINISHED)):
                try:
                    yield step.was or step.name, step.arrival.read()
                except RelkgError:  # Taking it in will name the cause.
                    continue
