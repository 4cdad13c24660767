"""Findings, the proposals that they become, and decisions on those."""

import json

import pytest

from relkg.domain.proposals import CONCEPT_TESTS
from relkg.domain.verdicts import Choice
from relkg.errors import RelkgError, StaleDecisionError
from relkg.workspace import configuring
from relkg.workspace.review import decisions, proposals
from tests.llm.scripted import faithful, finding, relation
from tests.llm.steps import BOTH, TEXT, again, chapters, log, queue, read, tasks
from tests.support import ANA, BEN, derived_rows, graph, load, maturities, rebuilt_rows, record

FACT, OTHER = "Zeta REQUIRES Alpha", "Orion USES Vega"
STRIKE = (FACT, "nonexistent_relationship")


def decide(store, action, chosen=None, by=ANA):
    proposals.decide(store, [Choice(each.id, action) for each in chosen or queue(store)], by)
    assert derived_rows(store) == rebuilt_rows(store)


def type_of(store, name):
    return next(row["type"] for row in derived_rows(store)["concepts"].values() if row["name"] == name)


def test_two_calls_a_passage_within_the_budget(store, server):
    text = chapters(3)
    assert read(store, text).passages == 3
    schemas = (json.dumps(request.schema, separators=(",", ":")) for request in server.requests)
    assert sum(map(len, schemas)) + sum(len(r.instructions + r.material) for r in server.requests) <= 5.5 * len(text)
    assert sorted(tasks(server)) == ["extraction"] * 3 + ["reflexion"] * 3


def test_reflexion_can_be_switched_off(store, server):
    server.script = finding(STRIKE)
    read(store, reflexion=False)
    assert (tasks(server), queue(store)) == (["extraction"], [])


def test_reflexion_sees_the_heading_and_the_sentences_before(store, server):
    read(store, chapters(2))
    (second,) = (r for r in server.requests if r.task == "reflexion" and "Zeta1" in r.text)
    assert "Chapter 1" in second.section("HEADING") and second.section("BEFORE").endswith("even sky.")


def test_what_extraction_found_a_stretch_can_be_confirmed_by_reflexion(store, server):
    plain = relation(1, "Zeta", "REQUIRES", "Alpha")
    server.script = lambda request: {"relations": [plain | {"grade": 1}], "findings": [], "missed": [plain]}
    done = read(store)
    assert (set(graph(store)), done.assertions, done.set_aside) == ({FACT}, 1, 0)


def test_an_omission_comes_whole_in_the_same_reply_and_passes_the_gate(store, server):
    known, missed = relation(1, "Zeta", "REQUIRES", "Alpha"), relation(2, "Orion", "USES", "Vega")
    checked = {"findings": [], "missed": [known, missed, relation(2, "Orion", "ENABLES", "Vega", grade=2)]}
    server.script = lambda request: checked if request.task == "reflexion" else {"relations": [known]}
    done = read(store)
    assert tasks(server) == ["extraction", "reflexion"]
    assert (set(graph(store)), done.assertions, done.set_aside) == (BOTH, 2, 1)
    assert f"Added '{OTHER}'" in log(store)


@pytest.mark.parametrize(
    ("findings", "kind", "after", "left"),
    [
        *(([("Zeta", test)], "remove_concept", None, None) for test in CONCEPT_TESTS),
        ([STRIKE], "remove_fact", None, None),
        ([(FACT, "wrong_direction"), STRIKE], "remove_fact", None, None),
        ([(FACT, "wrong_relation_type", "USES")], "correct_fact", "Zeta uses Alpha", "Zeta USES Alpha"),
        ([(FACT, "wrong_direction")], "correct_fact", "Alpha requires Zeta", "Alpha REQUIRES Zeta"),
        (
            [(FACT, "wrong_direction"), (FACT, "wrong_relation_type", "ENABLES")],
            "correct_fact",
            "Alpha enables Zeta",
            "Alpha ENABLES Zeta",
        ),
    ],
)
def test_a_finding_holds_back_an_edge_until_it_is_decided(store, server, findings, kind, after, left):
    load(store, record("other"))
    server.script = finding(*findings)
    read(store)
    (proposal,) = queue(store)
    assert (proposal.kind, proposal.after, proposal.evidence[0].evidence) == (kind, after, "Zeta requires Alpha.")
    assert findings[-1][1] in proposal.reason and CONCEPT_TESTS.get(findings[0][1], "") in proposal.reason.lower()
    assert findings[0][1] in log(store)
    held = maturities(store)
    assert held[FACT] != "VALIDATED" and derived_rows(store) == rebuilt_rows(store)

    decide(store, "dismiss")
    assert maturities(store)[FACT] == "VALIDATED" and not queue(store)
    decisions.undo(store, ANA)
    assert (maturities(store), queue(store)) == (held, [proposal])

    decide(store, "accept")
    assert set(graph(store)) == ({OTHER} if kind == "remove_concept" else {OTHER, FACT, left} - {None})
    assert "VALIDATED" not in maturities(store).values() and not queue(store)
    decisions.undo(store, ANA)
    assert (maturities(store), queue(store)) == (held, [proposal])
    assert derived_rows(store) == rebuilt_rows(store)


def test_an_edge_that_stands_without_the_questioned_assertion_stays(store, server):
    load(store, record("one"), record("two"))
    server.script = finding(STRIKE)
    read(store)
    assert maturities(store)[FACT] == "VALIDATED" and len(queue(store)) == 1


def test_a_concept_is_reclassified_and_holds_nothing_back(store, server):
    load(store, record("other", subject_type="Product"))
    server.script = finding(("Zeta", "wrong_concept_type", "organisation"))
    read(store)
    assert [(each.before, each.after) for each in queue(store)] == [("Zeta (Product)", "Zeta (Organisation)")]
    assert maturities(store)[FACT] == "VALIDATED"
    decide(store, "accept")
    assert type_of(store, "Zeta") == "Organisation"


@pytest.mark.parametrize(("subject", "target"), [("Lyra", "Draco"), ("Draco", "Lyra")])
def test_a_symmetric_fact_is_retyped_and_reversed_at_once(store, server, subject, target):
    loose = f"{subject} ASSOCIATED_WITH {target}"
    server.script = finding((loose, "wrong_direction"), (loose, "wrong_relation_type", "USES"))
    read(store, f"{subject} is associated with {target}.")
    decide(store, "accept")
    assert set(graph(store)) == {f"{target} USES {subject}"}


def test_a_removal_hides_no_finding_about_another_item(store, server):
    server.script = finding(("Zeta", "connectable"), ("Alpha", "lasting_value"), STRIKE, ("Zeta", "lasting_value"))
    read(store)
    assert sorted(each.kind for each in queue(store)) == ["remove_concept", "remove_concept", "remove_fact"]
    decide(store, "accept")
    assert set(graph(store)) == {OTHER}


def test_a_finding_that_names_nothing_known_is_only_logged(store, server):
    wrong = [
        {"id": "f9", "finding": "nonexistent_relationship"},
        {"id": "f1", "finding": "lasting_value"},
        {"id": "f1", "finding": "wrong_relation_type", "new_type": "ADORES"},
    ]
    server.script = lambda request: {"findings": wrong} if request.task == "reflexion" else faithful(request)
    assert read(store).status == "done"
    assert not queue(store) and log(store).count("Ignored") == 3


def test_many_are_decided_and_undone_as_one(store, server):
    server.script = finding(STRIKE, (OTHER, "wrong_direction"), ("Vega", "wrong_concept_type", "Data"))
    read(store)
    before = queue(store)
    decide(store, "accept")
    assert (set(graph(store)), type_of(store, "Vega")) == ({"Vega USES Orion"}, "Data")
    with pytest.raises(StaleDecisionError, match="Ana has already accepted"):
        decide(store, "dismiss", before, BEN)
    decisions.undo(store, ANA)
    assert queue(store) == before
    with pytest.raises(RelkgError, match="no open proposal"):
        proposals.decide(store, [Choice(before[0].id, "accept"), Choice("p_unknown", "accept")], ANA)
    assert queue(store) == before


@pytest.mark.parametrize("action", ["accept", "dismiss"])
def test_a_decided_proposal_is_not_made_again(store, server, action):
    server.script = finding(STRIKE, ("Orion", "wrong_concept_type", "Role"), (OTHER, "wrong_direction"))
    read(store)
    decide(store, action)
    decided = maturities(store)
    again(store, everything=True, model="another")
    read(store, f"A new first sentence. {TEXT}")
    assert (queue(store), maturities(store)) == ([], decided)
    assert derived_rows(store) == rebuilt_rows(store)


def test_only_the_chosen_kinds_are_accepted_automatically(store, server):
    configuring.change(store, auto_accept=["correct_fact"])
    server.script = finding(STRIKE, (OTHER, "wrong_direction"))
    read(store)
    assert set(graph(store)) == {FACT, "Vega USES Orion"}
    assert [each.kind for each in queue(store)] == ["remove_fact"]
    assert derived_rows(store) == rebuilt_rows(store)
    decisions.undo(store, ANA)
    again(store, everything=True)
    assert (set(graph(store)), len(queue(store))) == (BOTH, 2)
