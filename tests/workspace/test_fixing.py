"""Decisions on evidence and concepts, the merges queue, the history and the audit."""

import random

import pytest

from relkg.domain import lookalikes as comparing
from relkg.domain.filters import Filter
from relkg.domain.names import name_key
from relkg.domain.precision import wilson_interval
from relkg.domain.verdicts import Choice
from relkg.errors import RelkgError, StaleDecisionError
from relkg.workspace.documents import inspection, library, missed
from relkg.workspace.graph import concepts
from relkg.workspace.review import audit, corrections, curation, decisions, history, merges, queues, verdicts
from tests.support import (
    ANA,
    BEN,
    decide,
    derived_rows,
    graph,
    ingest,
    load,
    maturities,
    only,
    rebuilt_rows,
    record,
    run,
)


@pytest.fixture(autouse=True)
def ends_as_a_rebuild_would(store):
    yield
    assert derived_rows(store) == rebuilt_rows(store)


def test_striking_a_denial_or_fixing_its_flag_settles_a_conflict(store):
    load(store, record("a"), record("b"), record("c", is_negated=True))
    denial = next(item.id for item in only(store).evidence if item.is_negated)
    corrections.strike(store, denial, ANA)
    assert (only(store).maturity, only(store).distinct_docs) == ("VALIDATED", 2)
    decisions.undo(store, ANA)
    assert only(store).maturity == "CONFLICTING"
    corrections.set_flag(store, denial, "is_negated", False, ANA)
    assert (only(store).maturity, only(store).distinct_docs) == ("VALIDATED", 3)
    assert not any(item.is_negated for item in only(store).evidence)


def test_a_restored_assertion_is_live_and_counted(store):
    load(store, record("a", type_confidence=0.5))
    (finding,) = inspection.findings(store, "a")
    corrections.restore(store, [finding.evidence.id], ANA)
    assert list(graph(store)) == ["Zeta REQUIRES Alpha"]
    assert [(each.assertions, each.set_aside) for each in library.listed(store)] == [(1, 0)]
    decisions.undo(store, ANA)
    assert graph(store) == {}
    assert [(each.assertions, each.set_aside) for each in library.listed(store)] == [(0, 1)]


def test_a_missed_relation_has_its_quote_and_goes_with_its_document(store):
    text = "Without the key fob, the gate stays shut."
    ingest(store, "memo.txt", text)
    missed.add_missed(store, "memo.txt", (0, len(text)), missed.Said("gate", "requires", "key fob"), ANA)
    assert (only(store).maturity, only(store).evidence[0].evidence) == ("VALIDATED", text)
    decisions.undo(store, ANA)
    assert graph(store) == {}
    missed.add_missed(store, "memo.txt", (0, len(text)), missed.Said("gate", "REQUIRES", "key fob"), ANA)
    ingest(store, "memo.txt", f"A new first sentence. {text}")
    assert only(store).evidence[0].start == len("A new first sentence. ")
    library.remove(store, "memo.txt")
    assert graph(store) == {}


def test_a_corrected_end_pools_with_the_known_concept(store):
    load(store, record("a", subject="Zeta thing"), record("b"))
    decide(store, "Zeta thing REQUIRES Alpha", "correct", subject="zeta")
    assert (only(store).subject, only(store).distinct_docs, only(store).decided_by) == ("Zeta", 2, "Ana")


def test_merging_pools_sources_and_an_undo_parts_them(store):
    load(store, record("a"), record("b", subject="Zeta Two"))
    assert run("merge", "Zeta Two", "zeta").code == 0
    assert (only(store).subject, only(store).maturity) == ("Zeta", "VALIDATED")
    assert concepts.named(store, "zeta two").aliases == ["Zeta Two"]
    assert history.lines(store)[0].what == "Zeta Two → Zeta"
    decisions.undo(store, ANA)
    assert [each.independent_sources for each in graph(store).values()] == [1, 1]
    assert "did you mean Zeta" in run("merge", "Zetta", "Alpha").err


def test_a_split_keeps_its_verdict_and_outlives_a_new_version(store):
    ingest(store, "sky.txt", "Mercury requires Helios.")
    ingest(store, "lab.txt", "Mercury causes poisoning.")
    decide(store, "Mercury CAUSES poisoning", "accept")
    mention = graph(store)["Mercury CAUSES poisoning"].evidence[0].id
    with pytest.raises(RelkgError, match="tells the two apart"):
        curation.split(store, "mercury", [mention], "MERCURY", ANA)
    curation.split(store, "mercury", [mention], "Mercury (metal)", ANA)
    ingest(store, "lab.txt", "Take care. Mercury causes poisoning.")
    assert maturities(store) == {
        "Mercury REQUIRES Helios": "CANDIDATE",
        "Mercury (metal) CAUSES poisoning": "VALIDATED",
    }
    assert concepts.named(store, "Mercury (metal)").mentions == 1


@pytest.mark.parametrize(("action", "afterwards"), [(curation.remove, 1), (curation.ban, 0)])
def test_a_removed_concept_can_return_and_a_banned_one_cannot(store, action, afterwards):
    load(store, record("a"), record("a", object="Beta"))
    action(store, "zeta", ANA)
    assert graph(store) == {}
    assert history.lines(store)[0].what == "Zeta"
    load(store, record("b"))
    assert len(graph(store)) == afterwards


def test_a_rename_reaches_edges_and_later_documents(store):
    load(store, record("a"), record("b"))
    with pytest.raises(RelkgError, match="merge the two"):
        curation.rename(store, "zeta", "Alpha", ANA)
    curation.rename(store, "zeta", "Omega", ANA)
    curation.classify(store, "zeta", "Standard", ANA)
    load(store, record("c", subject="omega"))
    assert (only(store).subject_type, only(store).distinct_docs) == ("Standard", 3)
    assert [edge["subject"] for edge in derived_rows(store)["edges"].values()] == ["Omega"]


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        ("risk-management", "risk management", True),
        ("management of risks", "risk management", True),
        ("pseudonymisation", "pseudonymization", True),
        ("Kubernetes v1.24", "Kubernetes version 1.24", True),
        ("Kubernetes", "Kuberentes", True),
        ("Postgres", "PostgreSQL", True),
        ("Acme", "Acme Inc.", True),
        ("DPO", "data protection officer", True),
        ("TLS 1.2", "TLS 1.3", False),
        ("HTTP", "HTTPS", False),
        ("C", "C++", False),
        ("vitamin A", "vitamin B", False),
        ("controller", "controlled", False),
        ("数据保护", "风险管理", False),
    ],
)
def test_lookalikes(one, other, alike):
    assert bool(comparing.lookalikes({name_key(one): one, name_key(other): other})) is alike


def test_finding_duplicates_does_not_compare_all_pairs(monkeypatch):
    rng, compared = random.Random(1), []
    names = ["".join(rng.choices("abcdefghijklmnop", k=10)) for _ in range(2000)]
    monkeypatch.setattr(comparing, "_likeness", lambda *pair: compared.append(pair))
    comparing.lookalikes(dict(zip(names, names, strict=True)))
    assert 0 < len(compared) < len(names)


def test_the_merges_queue_says_what_a_merge_would_validate(store):
    load(
        store,
        record("a", "risk-management"),
        record("b", "risk management"),
        record("b", "risk management", object="Beta"),
    )
    (item,) = run("queue", "merges", "--json").records
    assert (item["name"], item["into"]) == ("risk-management", "risk management")
    assert item["would_validate"] == ["risk management requires Alpha"]
    for text, wanted in (("risk", 1), ("Beta", 0)):
        assert merges.count(store, Filter(text=text)) == len(merges.best_first(store, Filter(text=text))) == wanted
    assert run("decide", item["id"], "dismiss").code == 0
    assert merges.count(store, Filter()) == 0
    with pytest.raises(StaleDecisionError):
        merges.decide(store, [item["id"]], "accept", BEN)
    decisions.undo(store, ANA)
    assert run("decide", item["id"], "accept").code == 0
    assert maturities(store)["risk management REQUIRES Alpha"] == "VALIDATED"


def test_likelihood_sources_and_centrality_order_a_queue(store):
    spokes = [record("a", "Hub", object=f"Spoke {n}", likelihood=0.2) for n in range(8)]
    load(store, *spokes, record("a", "Hub", object="Central"), record("a", "Lone", object="Far"))
    load(store, *(record(name, "Twice", object="Said", is_hedged=True) for name in "ab"))
    order = [item.object for item in queues.items(store, "candidates", Filter())]
    assert order.index("Central") < order.index("Far") > order.index("Said")
    assert all(name.startswith("Spoke") for name in order[3:])
    for where in (Filter(documents=("b",)), Filter(concept="twice"), Filter(text="WIC")):
        assert [item.object for item in queues.items(store, "candidates", where)] == ["Said"]


def test_any_batch_of_the_history_can_be_undone(store):
    load(store, *(record("a", object=name) for name in ("Alpha", "Beta", "Gamma")))
    ids = [graph(store)[f"Zeta REQUIRES {name}"].id for name in ("Alpha", "Beta")]
    batch = verdicts.decide(store, [Choice(id, "accept") for id in ids], decisions.Author("Ben", "checked"))
    decide(store, "Zeta REQUIRES Gamma", "reject")
    decisions.undo(store, ANA, batch)
    assert sorted(maturities(store).values()) == ["CANDIDATE", "CANDIDATE", "REJECTED"]
    lines = history.lines(store)
    assert [line.status for line in lines] == ["", "standing", "undone", "undone"]
    assert [line.what for line in lines if line.matches("beta", "Ben", "accept", "2020")] == ["Zeta requires Beta"]
    library.remove(store, "a")
    assert not any("zeta" in line.what.lower() for line in history.lines(store))


def test_the_wilson_interval():
    assert wilson_interval(45, 50) == pytest.approx((0.7864, 0.9565), abs=1e-4)
    assert wilson_interval(10, 10) == pytest.approx((0.7225, 1.0), abs=1e-4)


def test_an_audit_reports_its_sample_and_knows_when_the_graph_has_changed(store):
    with pytest.raises(RelkgError, match="no edge"):
        audit.start(store, 5, "Ana")
    load(store, *(record(source, object=f"Part No {n}") for source in "ab" for n in range(12)))
    audit.start(store, 5, "Ana")
    (drawn,) = audit.recent(store)
    for at, edge in enumerate(drawn.waiting):
        audit.judge(store, drawn.number, edge.id, at > 0, "Ana")
    with pytest.raises(StaleDecisionError):
        audit.judge(store, drawn.number, edge.id, False, "Ben")
    run("consolidate")
    (done,) = audit.recent(store)
    assert "Precision 80% (95% Wilson interval 38% to 96%): 4 right in a random sample of 5 from 12" in done.in_words()
    assert (done.added_since, done.removed_since) == (0, 0)
    audit.reject_wrong(store, done.wrong, "Ana")
    assert audit.recent(store)[0].removed_since == 1
    decisions.undo(store, ANA)
    assert audit.recent(store)[0].removed_since == 0
