"""How good is the graph? A reviewer judges a random sample of its edges."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from relkg.domain.precision import wilson_interval
from relkg.domain.relation import Relation
from relkg.errors import RelkgError, StaleDecisionError
from relkg.settings import now
from relkg.store import audits, changes, views
from relkg.store.sql import Record
from relkg.workspace.graph import relations
from relkg.workspace.session import Store, Tx


@dataclass(frozen=True)
class Audit:
    number: int
    drawn_at: str
    drawn_by: str
    edges: int
    """How many the graph had then."""
    right: int
    judged: int
    waiting: list[Relation]
    wrong: list[str]
    """Ids of those judged wrong that are still edges."""
    added_since: int
    removed_since: int

    def in_words(self) -> str:
        if not self.judged:
            return f"None of the sample drawn on {self.drawn_at[:10]} has been judged."
        low, high = wilson_interval(self.right, self.judged)
        return (
            f"Precision {self.right / self.judged:.0%} (95% Wilson interval {low:.0%} to {high:.0%}): "
            f"{self.right} right in a random sample of {self.judged} from {self.edges:,} edges,"
            f" drawn on {self.drawn_at[:10]}."
        )


def start(store: Store, size: int, by: str) -> None:
    with store.write() as tx:
        if not audits.draw(tx.db, size, by, now()):
            raise RelkgError("There is no edge to audit; accept some relations first.")


def recent(store: Store, limit: int = 1) -> list[Audit]:
    with store.read() as tx:
        return [_audit(tx, row) for row in audits.newest_first(tx.db)[:limit]]


def _audit(tx: Tx, row: Record) -> Audit:
    items = audits.items(tx.db, row["id"])
    # One that has since been rejected is still judged, or the sample would flatter the graph that it came from.
    present = views.by_id(tx.db, (item["edge_id"] for item in items))
    waiting = [present[i["edge_id"]] for i in items if i["is_right"] is None and i["edge_id"] in present]
    wrong = [present[i["edge_id"]] for i in items if i["is_right"] is False and i["edge_id"] in present]
    moved = Counter(change for change, _ in changes.net(tx.db, after=row["last_change"]).values())
    return Audit(
        row["id"],
        row["drawn_at"],
        row["drawn_by"],
        row["edges"],
        right=sum(item["is_right"] is True for item in items),
        judged=sum(item["is_right"] is not None for item in items),
        waiting=relations.detailed(tx, waiting),
        wrong=[each["id"] for each in wrong if each["maturity"] == "VALIDATED"],
        added_since=moved["added"],
        removed_since=moved["removed"],
    )


def judge(store: Store, audit: int, edge: str, right: bool | None, by: str) -> None:
    """None takes the judgement back. Judging changes nothing in the graph."""
    with store.write() as tx:
        other = next((item["judged_by"] for item in audits.items(tx.db, audit) if item["edge_id"] == edge), None)
        if other not in (None, by):
            raise StaleDecisionError(f"{other} judged that edge first, so yours was not saved; go on to the next.")
        audits.judge(tx.db, audit, edge, right, None if right is None else by)
