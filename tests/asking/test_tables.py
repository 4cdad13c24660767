"""The tables of questions and statements, put to one graph."""

import random

import pytest

from relkg import RelkgError
from relkg.domain.config import EngineOptions
from relkg.workspace.querying import asking
from relkg.workspace.review import telling
from relkg.workspace.session import Store
from tests.asking.company import build, table

QUESTIONS = table("questions.txt")
UNVERIFIED = "its quotes are UNVERIFIED"
OUTCOMES = {"CONFIRMED": "yes", "REFUTED": "no", "CONTESTED": "contested", "UNCERTAIN": "uncertain"}


@pytest.fixture(scope="module")
def company(tmp_path_factory):
    store = Store(str(tmp_path_factory.mktemp("company") / "relkg.db"))
    build(store)
    yield store
    store.database.close()


def ask(store, question):
    return asking.ask(store, question, EngineOptions())


@pytest.mark.parametrize("row", QUESTIONS, ids=lambda row: row[0])
def test_a_question(company, row):
    question, outcome, *names = row
    found = ask(company, question)
    if not found.understood:
        assert (outcome, found.reply, found.standing) == ("unread", None, None)
        assert found.answer not in ("CONFIRMED", "REFUTED")
    else:
        assert OUTCOMES.get(found.answer, "ended" if found.ended else "none") == outcome
        assert found.reply in (None, outcome)
    if names:
        behind = [each for each in found.relations if each.answer == found.answer] + found.history * found.ended
        behind += found.history if "worked" in question else []
        ends = {end for each in behind for end in (each.subject, each.object) if end not in question}
        assert ends - {"Vault", "PostgreSQL"} <= set(names[0].split(", "))
        assert all(name in found.sentence for name in names[0].split(", "))
    assert found.relations or found.history or found.related or "no concept" in found.sentence


def test_a_not_or_an_unknown_word_never_leaves_a_question_confirmed(company):
    chance = random.Random(0)
    strange = ["rarely", "zorbly", "supposedly", "hardly", "non", "without", "Not", "un", "only", "fake", "except"]
    for question in (row[0] for row in QUESTIONS if row[1] == "yes"):
        words = question.rstrip("?").split()
        places = range(len(words) + 1)
        for at, added in (*((at, "not") for at in places), (chance.choice(places), chance.choice(strange))):
            changed = " ".join([*words[:at], added, *words[at:]]) + "?"
            assert ask(company, changed).answer != "CONFIRMED", changed


@pytest.mark.parametrize(("statement", "expected"), table("statements.txt"))
def test_a_statement(company, statement, expected):
    delete = statement.startswith("delete: ")
    try:
        steps = telling.plan(company, statement.removeprefix("delete: "), EngineOptions(), delete=delete).steps
    except RelkgError:
        steps = []
    if expected == "ends nothing":
        assert {step.action for step in steps} <= {"add"}
    else:
        assert ("; ".join(f"{step.action} {step.sentence}" for step in steps) or "nothing") == expected


@pytest.mark.parametrize(
    ("question", "headline"),
    [
        ("Does Ana work at Acme?", "Yes. Confirmed: Ana works at Acme (according to 2 independent sources)."),
        ("Has Ana left Acme?", "No. Confirmed: Ana works at Acme (according to 2 independent sources)."),
        ("Does Acme use Redis?", "No. Refuted: Acme does not use Redis (according to 2 independent sources)."),
        ("Is Ben still at Acme?", "No longer: Ben no longer works at Acme (according to Ana)."),
        (
            "What breaks if Vault goes down?",
            "Confirmed: Vault is required or used by Ledger Service; Checkout (through Ledger Service); Storefront"
            " (through Checkout and Ledger Service); and 1 more, each with its own answer.",
        ),
    ],
)
def test_the_headline_is_the_fact_as_the_graph_holds_it(company, question, headline):
    assert ask(company, question).headline.replace(f"; {UNVERIFIED}", "").replace(f" ({UNVERIFIED})", "") == headline
