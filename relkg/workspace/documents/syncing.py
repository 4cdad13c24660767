"""Making the documents that came from a folder match it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from relkg.domain.config import EngineOptions
from relkg.domain.effects import Edge, EdgeChanges, Risk
from relkg.errors import RelkgError
from relkg.store import document_log
from relkg.workspace.documents import ingest
from relkg.workspace.documents.ingest import IngestReport, Progress
from relkg.workspace.documents.plans import Action, Plan
from relkg.workspace.session import Store


@dataclass
class SyncReport(IngestReport):
    added: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    """A document that was renamed and edited is both here, under its new name, and in `renamed`."""
    renamed: dict[str, str] = field(default_factory=dict)
    """The new names, by the old."""
    deleted: list[str] = field(default_factory=list)
    unchanged: int = 0
    edges: EdgeChanges = field(default_factory=EdgeChanges)
    at_risk: list[Edge] = field(default_factory=list)
    """In a dry run, the accepted edges that may go."""
    dry_run: bool = False

    @classmethod
    def of(cls, plan: Plan, **more: Any) -> SyncReport:
        return cls(
            added=[step.name for step in plan.taking(Action.ADDED)],
            changed=sorted(step.name for step in plan.steps if step.is_new_version),
            renamed={step.was or "": step.name for step in plan.taking(Action.RENAMED)},
            deleted=[step.name for step in plan.taking(Action.DELETED)],
            unchanged=len(plan.taking(Action.UNCHANGED, Action.UNFINISHED)),
            **more,
        )

    def to_dict(self) -> dict[str, Any]:
        plain = {name: value for name, value in vars(self).items() if name != "documents"}
        return plain | {"edges": self.edges.to_dict(), "at_risk": [edge._asdict() for edge in self.at_risk]}


def preview(plan: Plan, risk: Risk) -> SyncReport:
    return SyncReport.of(plan, notes=plan.notes, errors=plan.errors, at_risk=risk.accepted, dry_run=True)


def sync(
    store: Store, plan: Plan, options: EngineOptions, by: str, progress: Progress | None = None, *, confirmed: bool
) -> SyncReport:
    if plan.deletes_many and not confirmed:
        raise RelkgError(
            f"{plan.deletion_in_words()}, and was not confirmed; check the folder, or give --yes (yes=True)."
        )
    before = edges_now(store)
    done = ingest.carry_out(store, plan, options, by, progress)
    edges = EdgeChanges.between(before, edges_now(store))
    return SyncReport.of(plan, **vars(done), edges=edges)


def edges_now(store: Store) -> dict[str, Edge]:
    with store.read() as tx:
        return document_log.edges(tx.db)
