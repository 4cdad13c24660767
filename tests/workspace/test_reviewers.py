"""Many reviewers at once."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from relkg.domain.verdicts import Choice, Shown
from relkg.errors import StaleDecisionError
from relkg.workspace.review import decisions, history, verdicts
from relkg.workspace.session import Store
from tests.support import derived_rows, graph, load, rebuilt_rows, record


def test_of_eight_reviewers_one_decides_each_item_and_the_others_are_told(store, location):
    load(store, *(record("a", f"Unit {n}") for n in range(16)))
    items, together = sorted(relation.id for relation in graph(store).values()), threading.Barrier(8, timeout=120)

    def work_through(number):
        author = decisions.Author(f"Reviewer {number}")
        action, maturity = (("accept", "VALIDATED"), ("reject", "REJECTED"))[number % 2]
        saved, told = [], []
        with closing((own := Store(location)).database):
            door = store if number < 4 else own  # Four share an app, and four have a process each.
            together.wait()
            # All go for the same item, and then each goes its own way.
            for item in [items[0], *random.Random(number).sample(items[1:], len(items) - 1)]:
                try:
                    verdicts.decide(door, [Choice(item, action, shown=Shown())], author)
                    saved.append((item, author.name, maturity))
                except StaleDecisionError as error:
                    told.append((item, str(error)))
        return saved, told

    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(work_through, range(8)))
    saved, told = ([each for result in results for each in result[side]] for side in (0, 1))
    assert sorted(saved) == sorted((each.id, each.decided_by, each.maturity) for each in graph(store).values())
    winners = {item: name for item, name, _ in saved}
    assert len(told) == 7 * len(items) and all(message.startswith(winners[item]) for item, message in told)
    assert sorted(line.number for line in history.lines(store)) == list(range(1, len(items) + 1))
    assert derived_rows(store) == rebuilt_rows(store)
