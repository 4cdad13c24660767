import pytest

from relkg.domain.config import Config
from relkg.domain.thresholds import Thresholds
from relkg.store import log
from relkg.workspace.documents import library
from relkg.workspace.graph import consolidate
from tests.support import decide, derived_rows, graph, ingest, load, maturities, only, record

YES, NO, IF, MAY = {}, {"is_negated": True}, {"is_conditional": True}, {"is_hedged": True}
CLOSE = {"type_confidence": 0.95, "alt_type": "USES", "alt_type_confidence": 0.81}
APART = CLOSE | {"alt_type_confidence": 0.80}
LOOSE = {"relation_type": "ASSOCIATED_WITH"}
VALIDATED, CANDIDATE = ("VALIDATED", None, "CONFIRMED"), ("CANDIDATE", "candidates", "UNCERTAIN")
CONFLICTING, AMBIGUOUS = ("CONFLICTING", "conflicting", "CONTESTED"), ("AMBIGUOUS_TYPE", "ambiguous", "UNCERTAIN")
DENIED = ("NEGATED", "candidates", "UNCERTAIN")


def said(store, *variants):
    load(store, *(record(f"d{n}", **variant) for n, variant in enumerate(variants)))


@pytest.mark.parametrize(
    ("variants", "expected"),
    [
        ([LOOSE, LOOSE, LOOSE | NO], ("CANDIDATE", "quarantine", "UNCERTAIN")),
        ([NO], DENIED),
        ([NO, NO], ("NEGATED", "candidates", "REFUTED")),
        ([NO | IF] * 2, DENIED),
        ([NO | MAY] * 2, DENIED),
        ([YES] * 3 + [NO], CONFLICTING),
        ([YES] * 4 + [NO], VALIDATED),
        ([CLOSE, NO], CONFLICTING),
        ([CLOSE, YES], AMBIGUOUS),
        ([CLOSE, YES, YES], VALIDATED),
        ([APART, APART], VALIDATED),
        ([CLOSE | IF], AMBIGUOUS),
        ([IF] * 3 + [YES], ("CONTEXT_DEPENDENT", "conditional", "UNCERTAIN")),
        ([IF] * 7 + [YES] * 3, VALIDATED),
        ([{"type_confidence": 0.7}, {"type_confidence": 0.8}], VALIDATED),
        ([{"type_confidence": 0.7}, {"type_confidence": 0.79}], CANDIDATE),
        ([MAY, YES], VALIDATED),
        ([MAY, MAY, YES], CANDIDATE),
        ([YES], CANDIDATE),
    ],
)
def test_the_first_line_that_holds_decides(store, variants, expected):
    said(store, *variants)
    relation = only(store)
    assert (relation.maturity, relation.queue, relation.answer) == expected
    assert relation.reasons
    assert list(derived_rows(store)["edges"]) == ([relation.id] if expected == VALIDATED else [])


def test_a_denial_is_no_support(store):
    said(store, {"type_confidence": 0.8}, NO | MAY)
    r = only(store)
    assert (r.confidence_p50, r.distinct_docs, r.distinct_chunks, r.independent_sources) == (0.8, 1, 1, 1)
    assert (r.negated_ratio, r.hedged_ratio, len(r.evidence)) == (0.5, 0.5, 2)


@pytest.mark.parametrize(("count", "maturity"), [(3, "CONFLICTING"), (4, "VALIDATED")])
@pytest.mark.parametrize(
    ("kind", "opposite"),
    [
        ("ENABLES", {"relation_type": "PREVENTS"}),
        ("PREVENTS", {"relation_type": "CAUSES"}),
        ("PART_OF", {"subject": "Alpha", "relation_type": "PART_OF", "object": "Zeta"}),
    ],
)
def test_opposite_relations_conflict_above_a_fifth(store, kind, opposite, count, maturity):
    said(store, opposite, *[{"relation_type": kind}] * count)
    assert maturities(store)[f"Zeta {kind} Alpha"] == maturity


@pytest.mark.parametrize("action", ["reject", "deny", "end"])
def test_a_dismissed_relation_opposes_nothing(store, action):
    said(store, {"relation_type": "PREVENTS"}, *[{"relation_type": "ENABLES"}] * 2)
    decide(store, "Zeta PREVENTS Alpha", action)
    assert maturities(store)["Zeta ENABLES Alpha"] == "VALIDATED"


@pytest.mark.parametrize(("scope", "maturity"), [(None, "CONFLICTING"), ("Alpha used for credit", "CANDIDATE")])
def test_a_kind_that_holds_of_only_some_opposes_nothing(store, scope, maturity):
    load(
        store,
        record("a", "Zeta", "SUBTYPE_OF", "Alpha"),
        record("b", "Alpha", "SUBTYPE_OF", "Zeta", context_hint=scope),
    )
    assert set(maturities(store).values()) == {maturity}


@pytest.mark.parametrize(("document", "maturity"), [("a", "CANDIDATE"), ("b", "CONFLICTING")])
def test_one_document_may_state_opposites_in_different_scopes(store, document, maturity):
    scoped = record(document, "Zeta", "PREVENTS", "Alpha", context_hint="in winter")
    load(store, record("a", "Zeta", "CAUSES", "Alpha"), scoped)
    assert set(maturities(store).values()) == {maturity}


def test_sentences_that_share_a_long_formula_are_one_source(store):
    formula = "Zeta requires Alpha for the prevention, investigation, detection or prosecution of any offence at sea or"
    endings = "on a quay, whoever owns the vessel and whatever her flag may be.", "in port. " + "Fines apply. " * 4
    said(store, *({"evidence": f"{formula} {ending}"} for ending in endings))
    assert only(store).independent_sources == 1


def test_a_symmetric_relation_is_one_either_way(store):
    load(store, record("a", "Zeta", "INTEGRATES_WITH", "Alpha"), record("b", "Alpha", "INTEGRATES_WITH", "Zeta"))
    assert only(store).maturity == "VALIDATED"


def test_thresholds_are_settings(store):
    said(store, YES)
    with store.write() as tx:
        log.save_config(tx.db, Config(thresholds=Thresholds(min_sources=1)))
        consolidate.rebuild(tx)
    assert only(store).maturity == "VALIDATED"


def test_similar_sentences_are_one_source_transitively(store):
    ends = ("aaaaaaaaaaaa", "aaaaaabbbbbb", "bbbbbbbbbbbb")
    said(store, *({"evidence": f"Zeta requires Alpha for the job {end}."} for end in ends))
    assert (only(store).maturity, only(store).flags) == ("CANDIDATE", ["SUSPECTED_COMMON_SOURCE", "UNVERIFIED"])
    library.remove(store, "d1")
    assert (only(store).maturity, only(store).flags) == ("VALIDATED", ["UNVERIFIED"])


def test_near_copies_are_one_source_however_they_word_the_fact(store):
    shared = " ".join(f"On day {n} it rained for {n * 7} minutes." for n in range(12))
    ingest(store, "a.txt", f"Kafka requires ZooKeeper. {shared}")
    ingest(store, "b.html", f"<p>ZooKeeper is required by Kafka.</p><p>{shared}</p>")
    relation = graph(store)["Kafka REQUIRES ZooKeeper"]
    assert (relation.maturity, relation.sources) == ("CANDIDATE", [["a.txt", "b.html"]])


def test_many_copies_of_a_sentence_stay_one_source(store):
    said(store, *[{"evidence": "Zeta requires Alpha."}] * 60)
    assert (only(store).distinct_docs, only(store).independent_sources) == (60, 1)


def test_an_acronym_pools_until_a_second_long_form_claims_it(store):
    defined = "Zeta requires a Certificate Authority (CA)."
    said(store, {"object": "CA"}, {"object": "Certificate Authority", "evidence": defined})
    assert only(store).maturity == "VALIDATED"
    load(store, record("law", "Beta", evidence="Beta requires Alpha, says the Competent Agency (CA)."))
    assert list(maturities(store).values()) == ["CANDIDATE"] * 3


def test_a_concept_is_shown_in_its_commonest_spelling(store):
    said(store, *({"subject": name} for name in ("KUBERNETES", "Kubernetes", "Kubernetes")))
    assert only(store).subject == "Kubernetes"
