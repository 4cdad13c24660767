"""What happened to an edge, as a line of an export."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from relkg.domain.relation import Relation
from relkg.domain.states import EdgeChange

COLUMNS = ("change", "changed_at")


@dataclass(frozen=True)
class Change:
    id: str
    change: EdgeChange
    changed_at: str
    relation: Relation | None
    """As it is now. None if it has gone altogether."""
    triple: Mapping[str, str] = field(default_factory=dict)
    """The subject, type and object of one that has gone, unless they were erased with its documents."""

    @property
    def edge(self) -> Relation | None:
        """What a reader is to store. None tells it to delete the edge."""
        return None if self.change is EdgeChange.REMOVED else self.relation

    def fields(self) -> dict[str, str]:
        return {"change": self.change.value, "changed_at": self.changed_at, "id": self.id, **self.triple}
