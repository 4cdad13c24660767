from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from relkg.domain.decisions import ConceptChange
from relkg.domain.verdicts import Choice, Shown
from relkg.errors import RelkgError, StaleDecisionError
from relkg.workspace.documents import library
from relkg.workspace.review import decisions, verdicts
from relkg.workspace.session import Store
from tests.support import ANA, BEN, act, decide, derived_rows, graph, ingest, load, maturities, only, record

FACT = "Zeta REQUIRES Alpha"


@pytest.mark.parametrize(
    ("action", "name", "maturity", "answer"),
    [
        (["accept"], FACT, "VALIDATED", "CONFIRMED"),
        (["reject"], FACT, "REJECTED", "NO_EVIDENCE"),
        (["deny"], FACT, "NEGATED", "REFUTED"),
        (["end"], FACT, "ENDED", "NO_EVIDENCE"),
        (["reverse"], "Alpha REQUIRES Zeta", "VALIDATED", "CONFIRMED"),
        (["retype", "uses"], "Zeta USES Alpha", "VALIDATED", "CONFIRMED"),
    ],
)
def test_a_decision_stands_until_it_is_undone(store, action, name, maturity, answer):
    load(store, record("a"))
    before = derived_rows(store)
    decide(store, FACT, *action)
    assert maturities(store) == {name: maturity}
    assert (only(store).answer, only(store).queue, only(store).decided_by) == (answer, None, "Ana")
    decisions.undo(store, ANA)
    assert derived_rows(store) == before


def test_the_later_decision_stands_and_undo_walks_back(store):
    load(store, record("a"))
    decide(store, FACT, "accept", scope="in tests")
    decide(store, FACT, "reject")
    assert only(store).maturity == "REJECTED"
    decisions.undo(store, ANA)
    assert [edge["scope"] for edge in derived_rows(store)["edges"].values()] == ["in tests"]
    decisions.undo(store, ANA)
    with pytest.raises(RelkgError, match="no decision"):
        decisions.undo(store, ANA)


def test_redirects_carry_future_assertions_in_log_order(store):
    load(store, record("a"), record("b", relation_type="CAUSES"))
    decide(store, FACT, "retype", "USES")
    decide(store, "Zeta USES Alpha", "reverse")
    decide(store, "Zeta CAUSES Alpha", "retype", "REQUIRES")
    load(store, record("c"), record("d", relation_type="USES"), record("e", relation_type="CAUSES"))
    cited = {name: [item.document for item in relation.evidence] for name, relation in graph(store).items()}
    assert cited == {"Alpha USES Zeta": ["a", "c", "d"], FACT: ["b", "e"]}


def test_reversing_twice_comes_back(store):
    load(store, record("a"))
    decide(store, FACT, "reverse")
    decide(store, "Alpha REQUIRES Zeta", "reverse")
    assert maturities(store) == {FACT: "VALIDATED"}


@pytest.mark.parametrize(
    ("action", "maturity", "denies"), [("accept", "VALIDATED", True), ("reject", "REJECTED", False)]
)
def test_only_unseen_contrary_evidence_requeues_a_decision(store, action, maturity, denies):
    load(store, record("for"), record("against", is_negated=True))
    decide(store, FACT, action)
    load(store, record("agrees", is_negated=not denies))
    assert only(store).queue is None
    load(store, record("dissents", is_negated=denies))
    assert (only(store).maturity, only(store).queue) == (maturity, "conflicting")
    assert "new evidence" in only(store).reasons[0]
    decide(store, FACT, action)
    assert only(store).queue is None


def test_a_rejection_outlives_a_new_version(store):
    ingest(store, "a.txt", "Kafka requires ZooKeeper.")
    decide(store, "Kafka REQUIRES ZooKeeper", "reject")
    ingest(store, "a.txt", "ZooKeeper is required by Kafka.")
    assert (only(store).maturity, only(store).queue) == ("REJECTED", None)


def test_an_acceptance_returns_with_its_evidence(store):
    load(store, record("a"))
    decide(store, FACT, "accept")
    library.remove(store, "a")
    assert not any(derived_rows(store).values())
    load(store, record("b"))
    assert only(store).maturity == "VALIDATED"


@pytest.mark.parametrize(
    ("kind", "action", "message"),
    [
        ("ASSOCIATED_WITH", ["accept"], "never becomes an edge"),
        ("USES", ["retype", "ASSOCIATED_WITH"], "never becomes an edge"),
        ("USES", ["retype", "LIKES"], "no type 'LIKES'"),
        ("USES", ["retype"], "needs the new type"),
        ("INTEGRATES_WITH", ["reverse"], "both ways"),
    ],
)
def test_a_senseless_decision_is_refused(store, kind, action, message):
    load(store, record("a", relation_type=kind))
    with pytest.raises(RelkgError, match=message):
        decide(store, f"Zeta {kind} Alpha", *action)
    assert only(store).decided_by is None


@pytest.mark.parametrize("actions", [("accept", "reject"), ("reverse", "reverse")])
def test_of_two_reviewers_the_second_is_told(store, location, actions):
    load(store, record("a"))
    relation = only(store).id

    def attempt(author, action):
        own = Store(location)
        with closing(own.database):
            return verdicts.decide(own, [Choice(relation, action, shown=Shown())], author)

    with ThreadPoolExecutor() as pool:
        attempts = [pool.submit(attempt, *pair) for pair in zip((ANA, BEN), actions, strict=True)]
    (error,) = filter(None, (each.exception() for each in attempts))
    assert isinstance(error, StaleDecisionError)
    assert only(store).decided_by in str(error)


def test_a_merge_pools_sources_and_a_decision_outlives_its_undoing(store):
    load(store, record("a"), record("b", "Zeta2"))
    merge = act(store, ConceptChange(action="merge", keys=("zeta2",), into="zeta"))
    assert only(store).independent_sources == 2
    decide(store, FACT, "reject")
    decisions.undo(store, ANA, merge)
    assert [(r.maturity, r.independent_sources) for r in graph(store).values()] == [("REJECTED", 1)] * 2


def test_a_merged_concept_does_not_rename_its_target(store):
    load(store, record("a"), record("b", "Zeta2"))
    act(store, ConceptChange(action="rename", keys=("zeta2",), name="Zulu"))
    act(store, ConceptChange(action="merge", keys=("zeta2", "zulu"), into="zeta"))
    assert only(store).subject == "Zeta"
