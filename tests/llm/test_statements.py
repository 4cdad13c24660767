"""The planner does not take a model's word where a true fact could be ended."""

import pytest

from tests.support import load, maturities, record, run


def fact(subject, kind, target, confidence=0.95, **more):
    return {"subject": subject, "relation_type": kind, "object": target, "confidence": confidence, **more}


@pytest.fixture(autouse=True)
def facts(store):
    load(
        store, *(record(source, "Ana", *rest) for source in "ab" for rest in [("WORKS_AT", "Initech"), ("USES", "Vim")])
    )


def tell(server, statement, *flags, **reply):
    server.script = lambda request: {"reasoning": "Because.", "remove": [], "add": [], **reply}
    assert run("tell", statement, "--yes", "--engine", "llm", *flags).code == 0
    (request,) = server.take()
    return request


def test_one_call_makes_the_plan_and_the_wildcard_expands(store, server):
    request = tell(
        server,
        "Ana travaille chez Hooli",
        remove=[fact("Ana", "WORKS_AT", "*")],
        add=[fact("Ana", "WORKS_AT", "Hooli")],
    )
    assert "Ana | WORKS_AT | Initech" in request.body["messages"][-1]["content"]
    assert maturities(store) == {
        "Ana WORKS_AT Initech": "ENDED",
        "Ana WORKS_AT Hooli": "VALIDATED",
        "Ana USES Vim": "VALIDATED",
    }


@pytest.mark.parametrize(
    ("statement", "remove", "add"),
    [
        ("Ana left Initech", [fact("Ana", "WORKS_AT", "Initech", 0.8)], []),
        ("Ana works at Hooli", [], [fact("Ana", "WORKS_AT", "Hooli", 0.75)]),
        ("Ana may leave Initech", [fact("Ana", "WORKS_AT", "Initech")], []),
        ("Ana works at Initech", [fact("Ana", "WORKS_AT", "*")], [fact("Ana", "WORKS_AT", "Initech")]),
        ("Bob left Initech", [fact("Ana", "WORKS_AT", "Initech")], []),
        ("Ana uses Emacs", [fact("Ana", "USES", "*"), fact("Ana", "USES", "Vim")], [fact("Ana", "USES", "Emacs")]),
        ("Ana manages Hooli", [fact("Ana", "WORKS_AT", "*")], [fact("Ana", "MANAGES", "Hooli")]),
        ("Ana left Initech", [{"subject": 7}], []),
        ("Ana did not leave Initech", [fact("Ana", "WORKS_AT", "Initech")], []),
        ("Ana works at Initech Corp", [fact("Ana", "WORKS_AT", "Initech")], [fact("Ana", "WORKS_AT", "Initech Corp")]),
        ("Ana works at Initech and Hooli", [fact("Ana", "WORKS_AT", "*")], [fact("Ana", "WORKS_AT", "Hooli")]),
        ("Ana works at the Berlin office", [fact("Ana", "WORKS_AT", "*")], [fact("Ana", "WORKS_AT", "Berlin office")]),
        ("Ana is the manager of Ledger", [], [fact("Ana", "WORKS_AT", "Ledger")]),
        ("Ana is an expert at Python", [], [fact("Ana", "WORKS_AT", "Python")]),
        ("Carla hired Ana", [], [fact("Ana", "WORKS_AT", "Carla")]),
        ("Ana joined Engineering", [], [fact("Ana", "WORKS_AT", "Engineering")]),
        ("Ana joined Ben for lunch", [], [fact("Ana", "WORKS_AT", "Ben")]),
        ("Ana joins Hooli in January", [fact("Ana", "WORKS_AT", "*")], [fact("Ana", "WORKS_AT", "Hooli")]),
        ("Ana does not only use Vim", [], [fact("Ana", "USES", "Vim", is_negated=True)]),
    ],
)
def test_a_careless_removal_ends_nothing(store, server, statement, remove, add):
    tell(server, statement, remove=remove, add=add)
    assert set(maturities(store).values()) == {"VALIDATED"}


def test_an_addition_needs_more_than_its_threshold(store, server):
    tell(server, "Ana uses Emacs", add=[fact("Ana", "USES", "Emacs", 0.7)])
    assert len(maturities(store)) == 2


def test_delete_mode_has_its_own_prompt(store, server):
    request = tell(server, "Ana utilise Vim", "--delete", remove=[fact("Ana", "USES", "Vim")])
    assert "what to delete" in request.body["messages"][0]["content"]
    assert maturities(store)["Ana USES Vim"] == "REJECTED"
    tell(server, "Supprime Ana", "--delete", concepts=[{"subject": "Ana", "confidence": 0.9}])
    assert maturities(store) == {}


def test_the_model_reads_a_question_and_the_graph_answers_it(server):
    query = {"kind": "relations", "subject": "Ana", "relation_type": "WORKS_AT", "object": None}
    server.script = lambda request: {"queries": [query], "answer": "At Hooli."}
    (found,) = run("ask", "Où travaille Ana ces jours-ci ?", "--json", "--engine", "llm").records
    assert (found["answer"], found["relations"][0]["object"]) == ("CONFIRMED", "Initech")


@pytest.mark.parametrize(
    ("question", "understood"),
    [
        ("Is Ana on the payroll of Initech?", True),
        ("Is Ana not on the payroll of Initech?", False),
        ("Is Ana zorbly on the payroll of Initech?", False),
        ("Was Ana on the payroll of Initech?", False),
        ("Does Ana rarely work at Initech?", False),
        ("Is Bob on the payroll of Initech?", False),
        ("Est-ce que Ana ne travaille pas chez Initech ?", False),
    ],
)
def test_a_reading_that_loses_a_word_gives_no_verdict(server, question, understood):
    query = {"kind": "relations", **fact("Ana", "WORKS_AT", "Initech"), "wording": "on the payroll of"}
    server.script = lambda request: {"queries": [query]}
    (found,) = run("ask", question, "--json", "--engine", "llm").records
    assert (found["understood"], found["answer"]) == (understood, "CONFIRMED" if understood else "UNCERTAIN")
