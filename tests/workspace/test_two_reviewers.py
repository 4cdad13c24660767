"""Two reviewers with stale screens do anything, through every way in, and no promise about verdicts breaks.

RELKG_TEST_SEEDS and RELKG_TEST_STEPS set the number of runs and the steps of each, for a long run.
"""

import os
import random
from contextlib import suppress

import pytest

from relkg import Workspace
from relkg.domain.decisions import Verdict, standing
from relkg.domain.filters import Filter
from relkg.domain.relation import Relation
from relkg.domain.verdicts import AGREE, Choice
from relkg.errors import RelkgError
from relkg.ui.review import cards
from relkg.ui.review.desk import Desk
from relkg.workspace.documents import library
from relkg.workspace.graph import concepts
from relkg.workspace.review import audit, corrections, curation, decisions, queues
from relkg.workspace.review.decisions import Author
from tests.support import derived_rows, graph, ingest, load, rebuilt_rows, record, run

STEPS = int(os.environ.get("RELKG_TEST_STEPS", 250))
NAMES = ["Zeta", "Alpha", "Vega", "Orion"]
TYPES = ["REQUIRES", "USES", "ENABLES", "PREVENTS", "PART_OF"]
WORDINGS = ["requires", "uses", "does not require", "no longer uses", "prevents", "enables"]


class Reviewer:
    def __init__(self, name, store, rng):
        self.name, self.store, self.rng, self.by = name, store, rng, Author(name)
        self.desk, self.sent = Desk(store, name), 0
        self.screen, self.passed = [], []
        self.workspace = Workspace(store.database.location, reviewer=name)

    def look(self):
        self.screen = [*graph(self.store).values(), *queues.items(self.store, "proposals", Filter())]

    def pick(self, kind=object):
        if not (items := [item for item in self.screen if isinstance(item, kind)]) or self.rng.random() < 0.4:
            self.look()
            items = [item for item in self.screen if isinstance(item, kind)]
        if not items:
            raise RelkgError("There is nothing to pick.")
        return self.rng.choice(items)

    def send(self, event):
        """Twice, as a browser does until the server acknowledges it."""
        self.sent += 1
        for _ in range(2):
            self.desk.receive({"client": "tab", "events": [event | {"seq": self.sent}]})

    # Each action gives the verdicts that were on the screen, and whether it said in so many words that a denial holds.

    def card(self, item=None, after=None):
        item = item or self.pick()
        card = cards.of_item(self.store, item, self.store.config().types)
        buttons = [*card["verdicts"], *card.get("readings", ())]
        if isinstance(item, Relation):
            changes = ({"relation_type": self.rng.choice(TYPES)}, {"subject": self.rng.choice(NAMES)})
            buttons += [{"key": "c", "event": {"action": "correct", **change}} for change in changes]
        button = self.rng.choice(buttons)
        self.send({"id": card["id"], "shown": card["shown"], "after": after, **button["event"]})
        self.passed.append((item, self.sent))
        return set(card["shown"]["verdicts"]), button["key"] == "y"

    def back(self):
        return self.card(*self.passed.pop()) if self.passed else None

    def table(self):
        items, action = (
            {item.id: item for item in (self.pick(Relation), self.pick(Relation))},
            self.rng.choice([AGREE, "reject", "reverse"]),
        )
        queues.decide(self.store, [Choice(id, action, shown=queues.shown(item)) for id, item in items.items()], self.by)
        return {each.number for item in items.values() for each in item.verdicts}, False

    def command(self):
        action = self.rng.choice([["accept"], ["reject"], ["deny"], ["end"], ["retype", self.rng.choice(TYPES)]])
        run("decide", self.pick().id, *action, "--by", self.name)
        return set(), action == ["accept"]

    def program(self):
        action = self.rng.choice(["accept", "reject", "reverse", "dismiss"])
        self.workspace.decide(self.pick().id, action)
        return set(), action == "accept"

    def audit(self):
        judged_wrong = [item for item in [self.pick(Relation)] if item.maturity == "VALIDATED"]
        audit.reject_wrong(self.store, judged_wrong, self.name)
        return {each.number for item in judged_wrong for each in item.verdicts}, False

    def fix(self):
        for quote in self.pick(Relation).evidence[:1]:
            if self.rng.random() < 0.5:
                corrections.strike(self.store, quote.id, self.by)
            else:
                corrections.set_flag(self.store, quote.id, "is_negated", not quote.is_negated, self.by)

    def merge(self):
        curation.merge(self.store, *self.rng.sample(NAMES, 2), self.by)

    def split(self):
        relation = self.pick(Relation)
        key = concepts.named(self.store, relation.subject).key
        leaving = relation.evidence[:1]
        with self.store.read() as tx:
            given = [ruling for rulings in tx.rulings.verdicts.values() for ruling in rulings]
        curation.split(self.store, key, [each.id for each in leaving], self.rng.choice(NAMES), self.by)
        # An acceptance stays behind, unless the quote is an affirmation that it saw.
        seen = {quote.document_id for quote in leaving if not quote.is_negated}
        return {
            e.id for verdict, e in given if verdict.outcome == "accept" and seen.isdisjoint(verdict.seen_for)
        }, False

    def undo(self):
        with self.store.read() as tx:
            own = [entry for entry in standing(tx.snapshot.log) if entry.reviewer == self.name]
        merges = [entry for entry in own if entry.act.action == "merge"]
        decisions.undo(self.store, self.by, self.rng.choice(merges or own).batch if own else None)

    def redo(self):
        decisions.redo(self.store, self.by)

    def add(self):
        subject, target = self.rng.sample(NAMES, 2)
        said = {"is_negated": self.rng.random() < 0.35, "context_hint": self.rng.choice([None, None, "at night"])}
        said["is_ending"] = said["is_negated"] and self.rng.random() < 0.4
        load(self.store, record(self.rng.choice("abcd"), subject, self.rng.choice(TYPES), target, **said))

    def new_version(self):
        facts = (f" {self.rng.choice(WORDINGS)} ".join(self.rng.sample(NAMES, 2)) + "." for _ in range(3))
        ingest(self.store, "notes.txt", " ".join(["These are the notes that the team keeps on its tools.", *facts]))

    def remove(self):
        library.remove(self.store, self.rng.choice("abcd"))


WEIGHTS = {
    "card": 12, "back": 3, "table": 3, "command": 2, "program": 3, "audit": 1, "fix": 2, "merge": 2, "split": 2,
    "undo": 5, "redo": 1, "add": 8, "new_version": 0.3, "remove": 1,
}  # fmt: skip


def verdicts_by_quote(relations):
    """Which verdicts stand over each quote, since a relation's id changes with every merge and retype."""
    return {
        quote.id: {each.number: each for each in relation.verdicts if not each.on_opposite}
        for relation in relations.values()
        for quote in relation.evidence
    }


def check_edges(store, relations, overruled):
    rows = derived_rows(store)
    assert rows == rebuilt_rows(store)
    assert rows["edges"].keys() == {each.id for each in relations.values() if each.maturity == "VALIDATED"}
    with store.read() as tx:
        log, rulings = tx.snapshot.log, tx.rulings
    for entry in log:
        assert not (isinstance(entry.act, Verdict) and entry.act.stated) or entry.batch in overruled, entry
    for edge in (each for each in relations.values() if each.id in rows["edges"]):
        assert edge.supporting or edge.stated_at, edge
        own = [each for each in edge.verdicts if not each.on_opposite]
        if own:
            assert {each.outcome for each in own} == {"accept"}, edge
            verdict = rulings.verdicts[rulings.canonical(edge.triple)][-1].verdict
            joined_a_statement = any(log[number - 1].act.stated for number in verdict.replaces)
            assert verdict.seen_for or edge.stated_at or joined_a_statement, edge
        else:
            assert edge.independent_sources >= 2 and edge.confidence_p50 >= 0.75 and edge.hedged_ratio <= 0.5, edge
            assert max(edge.negated_ratio, edge.opposed_ratio) <= 0.2 and "ENDING_PROPOSED" not in edge.flags, edge


def check_nobody_overruled(before, after, reviewer, shown):
    """Another's verdict that no one has seen and replaced still stands over each quote that is still there."""
    for quote in before.keys() & after.keys():
        for number, verdict in before[quote].items():
            assert verdict.reviewer == reviewer or number in shown or number in after[quote], (quote, verdict)


@pytest.mark.parametrize("seed", range(int(os.environ.get("RELKG_TEST_SEEDS", 4))))
def test_no_edge_that_nobody_accepted_and_nobody_overruled_unseen(store, seed):
    rng = random.Random(f"{seed} {store.database.is_file}")
    reviewers = [Reviewer(name, store, rng) for name in ("Ana", "Ben")]
    relations, overruled, logged = {}, set(), 0
    for action in ["add"] * 8 + rng.choices(list(WEIGHTS), list(WEIGHTS.values()), k=STEPS):
        reviewer, seen = rng.choice(reviewers), None
        with suppress(RelkgError):
            seen = getattr(reviewer, action)()
        shown, in_so_many_words = seen or (set(), False)
        before, relations = relations, graph(store)
        with store.read() as tx:
            # A verdict that was replaced during a merge stands again while that merge is undone.
            earlier = (entry.act for entry in standing(tx.snapshot.log[:logged]) if isinstance(entry.act, Verdict))
            replaced_earlier = {number for verdict in earlier for number in verdict.replaces if action == "merge"}
            new, logged = tx.snapshot.log[logged:], len(tx.snapshot.log)
        overruled.update(entry.batch for entry in new if in_so_many_words)
        check_edges(store, relations, overruled)
        # Taking back one's own merge or retype moves quotes out from under later verdicts, which replaces none.
        if not any(entry.act.action == "undo" for entry in new):
            shown |= replaced_earlier
            check_nobody_overruled(verdicts_by_quote(before), verdicts_by_quote(relations), reviewer.name, shown)
    assert logged > STEPS / 4
    for reviewer in reviewers:
        reviewer.workspace.close()
