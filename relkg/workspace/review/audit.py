"""How good is the graph? A reviewer judges a random sample of its edges."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from relkg.domain.precision import wilson_interval
from relkg.domain.relation import Relation
from relkg.domain.states import Maturity
from relkg.domain.verdicts import Choice, Shown
from relkg.errors import RelkgError, StaleDecisionError
from relkg.settings import now
from relkg.store import audits, changes, views
from relkg.workspace.graph import relations
from relkg.workspace.review import verdicts
from relkg.workspace.review.decisions import Author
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
    wrong: list[Relation]
    """Those judged wrong that are still edges."""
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


def recent(store: Store, limit: int = 1, by: str | None = None) -> list[Audit]:
    """The newest audits: anyone's, or those that this reviewer drew."""
    with store.read() as tx:
        samples = [each for each in audits.newest_first(tx.db) if by in (None, each.drawn_by)]
        return [_audit(tx, each) for each in samples[:limit]]


def _audit(tx: Tx, sample: audits.Sample) -> Audit:
    items = audits.items(tx.db, sample.id)
    # One that has since been rejected is still judged, or the sample would flatter the graph that it came from.
    present = views.by_id(tx.db, (item.edge_id for item in items))
    waiting = [present[item.edge_id] for item in items if item.is_right is None and item.edge_id in present]
    wrong = [present[item.edge_id] for item in items if item.is_right is False and item.edge_id in present]
    moved = Counter[str](changes.net(tx.db, after=sample.last_change).values())
    return Audit(
        sample.id,
        sample.drawn_at,
        sample.drawn_by,
        sample.edges,
        right=sum(item.is_right is True for item in items),
        judged=sum(item.is_right is not None for item in items),
        waiting=relations.detailed(tx, waiting),
        wrong=relations.detailed(tx, [each for each in wrong if each.maturity is Maturity.VALIDATED]),
        added_since=moved["added"],
        removed_since=moved["removed"],
    )


def judge(store: Store, audit: int, edge: str, right: bool | None, by: str) -> None:
    """None takes the judgement back. Judging changes nothing in the graph."""
    with store.write() as tx:
        owner = next((each.drawn_by for each in audits.newest_first(tx.db) if each.id == audit), by)
        if owner != by:
            raise StaleDecisionError(f"That audit is {owner}'s, so yours was not saved; draw a sample of your own.")
        audits.judge(tx.db, audit, edge, right, None if right is None else by)


def reject_wrong(store: Store, shown: Sequence[Relation], by: str) -> int:
    """Reject edges that were judged wrong. They were shown with their verdicts, so a newer one is not overruled."""
    choices = [Choice(each.id, "reject", shown=Shown.of(each)) for each in shown]
    return verdicts.decide(store, choices, Author(by, "Judged wrong in an audit."))
