"""Reviewers' decisions become examples in the prompts, when the user asks."""

from pathlib import Path

import pytest

from relkg.errors import RelkgError
from relkg.workspace import configuring
from relkg.workspace.documents import library
from relkg.workspace.review import corrections, decisions, teaching
from tests.llm.scripted import finding
from tests.llm.steps import again, options, read, stored
from tests.support import ANA, decide, graph, load, record, run

THREE = "Zeta requires Alpha. Orion uses Vega. Lyra uses Draco."


def learnt(store):
    teaching.learn(store)
    return [lesson.in_words() for lesson in store.config().lessons]


def test_decisions_reach_both_prompts_only_when_asked_for(store, server):
    read(store, THREE)
    rules = [request.instructions for request in server.take()]
    decide(store, "Zeta REQUIRES Alpha", "accept")
    decide(store, "Orion USES Vega", "reverse")
    decide(store, "Lyra USES Draco", "reject")
    again(store, everything=True)
    assert server.take() == []
    assert "decisions are not sent" in configuring.what_leaves(options(store), store.config())

    teaching.learn(store)
    read(store, "Mira uses Sirius.", "b.md")
    for fixed, request in zip(rules, server.take(), strict=True):
        assert request.instructions.startswith(fixed)
        assert request.instructions.splitlines()[-3:] == [
            '"Zeta requires Alpha." => right: Zeta|REQUIRES|Alpha',
            '"Orion uses Vega." => wrong: Orion|USES|Vega; right: Vega|USES|Orion',
            '"Lyra uses Draco." => wrong: Lyra|USES|Draco',
        ]
    assert "3 examples from your decisions" in configuring.what_leaves(options(store), store.config())

    assert teaching.learn(store) == "The examples are up to date."
    decide(store, "Mira USES Sirius", "accept")
    configuring.change(store, input_price=1)
    again(store, "b.md", everything=True)
    assert server.take() == []


def test_an_example_goes_with_its_sentence_and_its_document(store, server, location):
    read(store, THREE)
    read(store, "Mira uses Sirius.", "b.md")
    for name in ("Zeta REQUIRES Alpha", "Orion USES Vega", "Mira USES Sirius"):
        decide(store, name, "accept")
    teaching.learn(store)
    server.take()

    read(store, "Zeta requires Alpha. Lyra uses Draco.")
    assert {lesson.quote for lesson in store.config().lessons} == {"Zeta requires Alpha.", "Mira uses Sirius."}
    assert "Orion" not in server.take()[0].instructions

    library.remove(store, "b.md")
    read(store, "Hydra uses Pavo.", "c.md")
    assert ["Mira" in request.instructions for request in server.take()] == [False, False]
    assert learnt(store) == ["Accepted: Zeta REQUIRES Alpha"]
    assert "://" in location or b"Mira uses Sirius" not in Path(location).read_bytes()


def test_decisions_on_single_quotes_teach_too(store):
    read(store, THREE)
    first, second, _ = stored(store)
    corrections.strike(store, first.id, ANA)
    corrections.set_flag(store, second.id, "is_hedged", True, ANA)
    assert learnt(store) == ["Corrected: Orion USES Vega → Orion USES Vega (hedged)", "Rejected: Zeta REQUIRES Alpha"]
    decisions.undo(store, ANA)
    assert learnt(store) == ["Rejected: Zeta REQUIRES Alpha"]


def test_what_no_person_judged_a_reading_teaches_nothing(store, server):
    configuring.change(store, auto_accept=["remove_fact"])
    server.script = finding(("Lyra USES Draco", "nonexistent_relationship"))
    read(store, THREE)
    assert "Lyra USES Draco" not in graph(store)
    decide(store, "Orion USES Vega", "end")
    load(store, record("denial", "Mira", is_negated=True))
    decide(store, "Mira REQUIRES Alpha", "accept")  # It overrules the quote.
    load(store, record("later", "Mira"))
    with pytest.raises(RelkgError, match="accept, correct or reject some relations first"):
        teaching.learn(store)


def test_a_few_are_taken_with_the_most_types_among_them(store):
    load(store, record("a", "Mira", "USES"), *(record("a", f"Zeta{n}") for n in range(5)))
    for name in sorted(graph(store)):
        decide(store, name, "accept")
    assert learnt(store) == [
        "Accepted: Zeta4 REQUIRES Alpha",
        "Accepted: Mira USES Alpha",
        "Accepted: Zeta3 REQUIRES Alpha",
    ]


def test_the_command_prints_the_examples_and_forgets_them(store):
    read(store)
    decide(store, "Zeta REQUIRES Alpha", "retype", "USES")
    assert run("learn").out == "Corrected: Zeta REQUIRES Alpha → Zeta USES Alpha\n  “Zeta requires Alpha.”\n"
    assert "Zeta" not in run("settings").out
    assert run("learn", "--forget").code == 0
    assert store.config().lessons == ()
