import io
import sys

import pytest

from relkg import RelkgError, Workspace
from relkg.errors import StaleDecisionError
from relkg.workspace.graph import concepts
from relkg.workspace.review.decisions import Author
from tests.support import decide, derived_rows, graph, load, maturities, only, rebuilt_rows, record, run

PEOPLE = [
    ("Ana", "Google", "Microsoft"),
    ("Will O'Brien", "Johnson & Johnson", "Procter and Gamble"),
    ("May Lee", "AT&T", "University of Texas at Austin"),
    ("Dr. J. R. Support", "Acme Inc.", "adidas"),
    ("李明", "3M", "Center for Internet Security"),
    ("james", "the Bank of England", "Yahoo!"),
]


@pytest.fixture
def told(store):
    with Workspace(reviewer="Ben") as workspace:

        def tell(*statements, delete=False):
            for statement in statements:
                plan = workspace.plan(statement, delete=delete)
                if plan.steps:
                    workspace.apply(plan)
            return [(step.action, step.sentence) for step in plan.steps]

        tell.workspace = workspace
        yield tell
    assert derived_rows(store) == rebuilt_rows(store)


@pytest.mark.parametrize(("name", "first", "second"), PEOPLE)
def test_a_career(store, told, name, first, second):
    def jobs():
        found = told.workspace.ask(f"{name}'s job")
        return found.answer, [each.object for each in found.relations], [each.maturity for each in found.history]

    shown = first.removeprefix("the ")
    told(f"{name} is a ML engineer at {first}")
    assert jobs() == ("CONFIRMED", [shown], [])
    assert told.workspace.ask(f"{name}'s job").relations[0].to_dict()["context_hint"] == "ML engineer"
    told(f"{name} left {first}")
    assert jobs() == ("NO_EVIDENCE", [], ["ENDED"])
    told(f"{name} is a ML engineer at {second}", f"{name} is a ML engineer at {first}")
    assert jobs() == ("CONFIRMED", [shown], ["ENDED"])
    told(f"{name} is a ML engineer at {first}", delete=True)
    assert jobs()[:2] == ("NO_EVIDENCE", [])
    assert {name, shown} <= {each.name for each in concepts.search(store)}
    told(f"Delete {name}", delete=True)
    assert name not in {each.name for each in concepts.search(store)}
    told(f"{name} works at {second}")
    assert jobs() == ("CONFIRMED", [second], [])


ENDINGS = """Ana quit Initech.
Ana has left Initech
Ana resigned from Initech last week.
Ana no longer works at Initech
Ana doesn't work for Initech anymore
Ana is no longer an auditor at Initech
Ana is no longer with Initech
Ana was fired from Initech
Ana was laid off by Initech two weeks ago
Ana got let go from Initech
Initech fired Ana
Initech no longer employs Ana
Ana is no longer employed by Initech
Ana stopped working at Initech
Ana used to work at Initech
Ana is a former auditor at Initech
Ana quit her job at Initech
Ana stepped down as auditor at Initech
Ana retired
ana left initech
Ana works at Hooli
Ana now works for Hooli as a manager
Ana joined Hooli
Ana was hired by Hooli
Ana is the CTO of Hooli
Ana left Initech for Hooli
Ana left Initech to join Hooli
Ana left Initech and now works at Hooli
Ana moved from Initech to Hooli
Ana left Initech. She is a manager at Hooli.""".splitlines()


@pytest.mark.parametrize("statement", ENDINGS)
def test_wordings_that_end_a_job(told, statement):
    told("Ana is an auditor at Initech", "Ana lives in Lyon")
    steps = told(statement)
    assert steps[0] == ("end", "Ana works at Initech")
    assert [(action, text.partition(" (")[0]) for action, text in steps[1:]] == [("add", "Ana works at Hooli")] * (
        "Hooli" in statement
    )


HARMLESS = """Ana works at Initech
Ana is a manager at Initech
Ana still works at Initech
Ana visited Hooli
Ana may leave Initech
Ana might join Hooli
Ana will leave Initech
Ana is leaving Initech
Ana leaves Initech next month
Ana is thinking of leaving Initech
Ana wants to work at Hooli
Ana did not leave Initech
Ana never left Initech
Ana hasn't quit Initech
Ana almost left Initech
I think Ana left Initech
Bob said Ana works at Hooli
Did Ana leave Initech?
If Ana leaves Initech, tell me
Ana left Initech a review
Ana left Initech's office
Ana's brother left Initech
Bob left Initech
Bob works at Hooli
Ana left Hooli
Ana runs Initech's code hosting
Ana manages Hooli
Ana worked at Hooli
Ana was an intern at Hooli
Ana joined Hooli in 2001
Ana also works at Hooli
Ana works at Hooli on Fridays
Ana works with Hooli
Ana works at home
Ana joined the chess club
Ana is a speaker at HooliCon
Ana is interviewing at Hooli
Ana is joining Hooli
Ana does not work at Hooli
Ana can work at Hooli
Ana moved to Oslo
Initech uses Pulsar
Initech no longer uses Kafka for logging
Initech does not use Kafka on weekends
Initech has not stopped using Kafka
Initech should stop using Kafka
Initech must stop using Kafka
Delete Ana""".splitlines()


@pytest.mark.parametrize("statement", HARMLESS)
def test_wordings_that_end_nothing(store, told, statement):
    told("Ana is an auditor at Initech", "Initech uses Kafka")
    assert run("tell", statement, "--yes").code in (0, 1)
    now = maturities(store)
    assert now["Ana WORKS_AT Initech"] == now["Initech USES Kafka"] == "VALIDATED"


@pytest.mark.parametrize(
    ("statement", "steps"),
    [
        ("Acme does not use Kafka", [("deny", "Acme does not use Kafka")]),
        ("Acme no longer uses Redis.", [("end", "Acme uses Redis")]),
        ("Acme migrated from Redis to Valkey", [("end", "Acme uses Redis"), ("add", "Acme uses Valkey")]),
        ("MFA is required by NIS2", [("add", "NIS2 requires MFA")]),
        ("Zeta PART_OF Alpha", [("add", "Zeta is part of Alpha")]),
        ("Kafka is a message broker", [("add", "Kafka is a kind of message broker")]),
        (
            "access control requires MFA and audit logs",
            [("add", "access control requires MFA"), ("add", "access control requires audit logs")],
        ),
        ("NIS2 requires risk management for banks", [("add", "NIS2 requires risk management (for banks)")]),
        ("Zeta may require Alpha", []),
    ],
)
def test_other_types(told, statement, steps):
    told("Acme uses Redis")
    assert told(statement) == steps


def test_the_plan_is_shown_first_and_one_undo_takes_it_all_back(store, monkeypatch):
    load(store, record("cv", "Ana", "WORKS_AT", "Initech"))
    monkeypatch.setattr(sys, "stdin", io.StringIO("n\ny\n"))
    assert run("tell", "Ana works at Hooli").out.splitlines()[:2] == [
        "End: Ana works at Initech",
        "Add: Ana works at Hooli",
    ]
    assert maturities(store) == {"Ana WORKS_AT Initech": "CANDIDATE"}
    run("tell", "Ana works at Hooli")
    assert maturities(store) == {"Ana WORKS_AT Initech": "ENDED", "Ana WORKS_AT Hooli": "VALIDATED"}
    run("undo")
    assert maturities(store) == {"Ana WORKS_AT Initech": "CANDIDATE"}


def test_what_is_not_understood_says_so(store, told):
    with pytest.raises(RelkgError, match="not understood"):
        told("Lovely weather today")
    assert graph(store) == {}


def test_a_plan_is_not_applied_to_a_graph_that_has_changed(told):
    plan = told.workspace.plan("Ana works at Hooli")
    told("Ana works at Initech")
    with pytest.raises(StaleDecisionError):
        told.workspace.apply(plan)


@pytest.mark.parametrize(
    ("statement", "flags"),
    [
        ("Ana works at Hooli", ()),
        ("Ana does not work at Initech", ()),
        ("Ana is an auditor at Initech", ()),
        ("Ana works at Initech", ("--delete",)),
        ("Delete Ana", ("--delete",)),
    ],
)
def test_another_reviewer_is_never_overruled_unseen(store, told, statement, flags):
    load(store, record("cv", "Ana", "WORKS_AT", "Initech"))
    early = told.workspace.plan(statement, delete=bool(flags))
    decide(store, "Ana WORKS_AT Initech", "accept", by=Author("Carla"))
    before = graph(store)
    with pytest.raises(StaleDecisionError, match="Carla has decided that since"):
        told.workspace.apply(early)
    refused = run("tell", statement, *flags, "--yes", "--by", "Ben")
    assert "Carla accepted “Ana works at Initech”" in refused.out
    assert (refused.code, graph(store)) == (1, before)
    assert run("tell", statement, *flags, "--yes", "--by", "Ben", "--overrule").code == 0
    assert graph(store) != before


def test_a_verdict_that_says_the_same_stays_its_authors(store):
    load(store, record("cv", "Ana", "WORKS_AT", "Initech"))
    decide(store, "Ana WORKS_AT Initech", "accept", by=Author("Carla"), scope="auditor")
    assert run("tell", "Ana works at Initech", "--yes", "--by", "Ben").code == 0
    assert (only(store).decided_by, only(store).scope) == ("Carla", "auditor")


def test_an_ending_is_dated_by_the_statement_and_never_by_the_click(told):
    told("Acme uses Kafka and Redis", "Acme dropped Kafka in March 2024", "Acme dropped Redis on Friday")
    assert [told.workspace.ask(f"Does Acme use {name}?").headline for name in ("Kafka", "Redis")] == [
        "No longer: Acme no longer uses Kafka, since March 2024 (according to Ben).",
        "No longer: Acme no longer uses Redis (according to Ben).",
    ]
