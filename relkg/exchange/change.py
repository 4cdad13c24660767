"""An edge that came or went, as a line of an export."""

from __future__ import annotations

from dataclasses import dataclass

from relkg.domain.relation import Relation

COLUMNS = ("change", "changed_at")


@dataclass(frozen=True)
class Change:
    id: str
    change: str
    """Either "added" or "removed"."""
    changed_at: str
    relation: Relation | None
    """As it is now. None if nothing but the id is left."""

    @property
    def added(self) -> Relation | None:
        return self.relation if self.change == "added" else None

    def fields(self) -> dict[str, str]:
        return {"change": self.change, "changed_at": self.changed_at, "id": self.id}
