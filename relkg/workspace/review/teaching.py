"""Taking examples for the LLM engine from reviewers' decisions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from relkg.domain.decisions import Amendment, Verdict, standing
from relkg.domain.lessons import Lesson, few_of, lesson_from
from relkg.domain.text import plural
from relkg.domain.triples import KeyedAssertion, Triple
from relkg.errors import RelkgError
from relkg.store import assertions, log
from relkg.workspace.graph.placing import placed_in
from relkg.workspace.review.proposals import AUTOMATIC
from relkg.workspace.session import Store, Tx

_LATEST = 50
"""How many decisions of each action are looked at."""


def learn(store: Store) -> str:
    """Replace the examples with ones from the latest decisions. Gives a sentence on what changed."""
    with store.write() as tx:
        lessons, earlier = few_of(_latest_lessons(tx)), tx.config.lessons
        if not lessons and not earlier:
            raise RelkgError("No decision is about a short quote yet; accept, correct or reject some relations first.")
        log.save_config(tx.db, tx.config.model_copy(update={"lessons": lessons}))
    if lessons == earlier:
        return "The examples are up to date."
    return f"Took {plural(len(lessons), 'example')}. They apply to what the LLM engine reads from now on."


def forget(store: Store) -> None:
    with store.write() as tx:
        log.save_config(tx.db, tx.config.model_copy(update={"lessons": ()}))


def _latest_lessons(tx: Tx) -> Iterator[Lesson]:
    """One for each decision, newest first. What a setting accepted would only teach the model its own opinion."""
    seen: Counter[str] = Counter()
    for entry in reversed(standing(tx.snapshot.log)):
        act = entry.act
        if isinstance(act, Verdict | Amendment) and entry.reviewer != AUTOMATIC.name and seen[act.action] < _LATEST:
            seen[act.action] += 1
            lessons = (lesson_from(assertion, tx.rulings) for assertion in _judged(tx, act))
            if lesson := next(filter(None, lessons), None):
                yield lesson


def _judged(tx: Tx, act: Verdict | Amendment) -> list[KeyedAssertion]:
    """The assertions that the reviewer had before them, the likeliest first."""
    if isinstance(act, Amendment):
        return assertions.keyed(tx.db, [act.assertion])
    triple, documents = tx.rulings.destination(act.triples[0]), {*act.seen_for, *act.seen_against}
    between = placed_in(tx, [triple.pair])[triple.pair]
    shown = (item.assertion for item in between if item.live and item.triple == triple)
    found = assertions.keyed(tx.db, (each.id for each in shown if each.document_id in documents))
    # Of a corrected relation, the assertions that had to be moved teach the most.
    moved = {tx.rulings.canonical(source) for source in act.sources}

    def rank(each: KeyedAssertion) -> tuple[bool, float, str]:
        said = tx.rulings.canonical(Triple(each.subject_key, each.relation_type, each.object_key))
        return said not in moved, -(each.likelihood or 0), each.id

    return sorted(found, key=rank)
