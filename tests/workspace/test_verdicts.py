"""A verdict does exactly what the reviewer saw."""

import pytest

from relkg import Workspace
from relkg.domain.filters import Filter
from relkg.domain.verdicts import AGREE, OPPOSITE, Choice, Shown
from relkg.errors import RelkgError, StaleDecisionError
from relkg.workspace.graph import concepts
from relkg.workspace.review import audit, corrections, curation, decisions, history, merges, queues
from relkg.workspace.review.decisions import Author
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

FACT = "Zeta REQUIRES Alpha"


def on_card(store, relation, action, relation_type=None, by=ANA, **more):
    """A verdict from a screen that shows this relation, however long ago it was read."""
    return queues.decide(store, [Choice(relation.id, action, relation_type, shown=Shown.of(relation), **more)], by)


def edges(store):
    rows = derived_rows(store)
    assert rows == rebuilt_rows(store)
    return {f"{e['subject']} {e['relation_type']} {e['object']}": e["scope"] for e in rows["edges"].values()}


def test_agreeing_with_a_denial_confirms_the_denial(store):
    load(store, record("a", is_negated=True))
    on_card(store, only(store), AGREE)
    assert (only(store).answer, edges(store)) == ("REFUTED", {})


def test_every_surface_keeps_the_scope_that_the_quotes_share(store, location):
    load(store, *(record("a", name, context_hint="on Windows") for name in ("Table", "Command", "Program")))
    on_card(store, graph(store)["Table REQUIRES Alpha"], AGREE)
    run("decide", graph(store)["Command REQUIRES Alpha"].id, "accept")
    with Workspace(location) as workspace:
        workspace.decide(graph(store)["Program REQUIRES Alpha"].id, "accept")
    assert list(edges(store).values()) == ["on Windows"] * 3


def test_the_command_overrules_a_denial_and_says_so(store):
    load(store, record("a", is_negated=True, context_hint="in summer"))
    assert "overrules the denial" in run("decide", only(store).id, "accept").err
    assert edges(store) == {FACT: None}


@pytest.mark.parametrize("kind", ["REQUIRES", "ASSOCIATED_WITH"])
@pytest.mark.parametrize(
    "change", [("retype", "USES", {}), ("reverse", "USES", {}), ("correct", "USES", {"object": "Beta"})]
)
def test_a_corrected_denial_stays_a_denial(store, kind, change):
    load(store, record("a", relation_type=kind, is_negated=True))
    on_card(store, only(store), *change[:2], **change[2])
    assert (only(store).relation_type, only(store).maturity, edges(store)) == ("USES", "NEGATED", {})


def test_an_acceptance_does_not_follow_a_denial_that_is_split_off(store):
    load(store, record("a"), record("b", is_negated=True))
    decide(store, FACT, "accept")
    curation.split(store, "zeta", [only(store).against[0].id], "Other Zeta", ANA)
    assert edges(store) == {FACT: None}


def test_an_acceptance_goes_with_the_affirmation_that_is_split_off(store):
    load(store, record("a"), record("b", is_negated=True))
    batch = decide(store, FACT, "accept")
    curation.split(store, "zeta", [only(store).supporting[0].id], "Other Zeta", BEN)
    assert (edges(store), graph(store)["Other Zeta REQUIRES Alpha"].decided_by) == (
        {"Other Zeta REQUIRES Alpha": None},
        "Ana",
    )
    decisions.undo(store, ANA, batch)
    assert edges(store) == {}


@pytest.mark.parametrize("denier", ["Zeta", "Zeta Two"])
def test_an_acceptance_does_not_stay_with_a_denial_when_a_merge_is_undone(store, denier):
    load(store, *(record(name, name, is_negated=name == denier) for name in ("Zeta", "Zeta Two")))
    merge = curation.merge(store, "Zeta Two", "Zeta", ANA)
    decide(store, FACT, "accept")
    decisions.undo(store, ANA, merge)
    assert len(edges(store)) == 1 and maturities(store)[f"{denier} REQUIRES Alpha"] == "NEGATED"


def test_an_acceptance_of_quotes_that_have_gone_is_refused(store):
    load(store, record("a"), record("b", is_negated=True))
    card = only(store)
    corrections.strike(store, card.supporting[0].id, BEN)
    with pytest.raises(StaleDecisionError, match="gone"):
        on_card(store, card, "accept")


def test_an_acceptance_of_a_sentence_that_has_changed_since_is_refused(store):
    ingest(store, "notes.txt", "These notes are kept by the platform team. Zeta requires Alpha.")
    shown = graph(store)[FACT]
    ingest(store, "notes.txt", "These notes are kept by the platform team. On old nodes, Zeta requires Alpha.")
    with pytest.raises(StaleDecisionError, match="new version has changed"):
        on_card(store, shown, AGREE)
    assert edges(store) == {}


def test_a_denial_that_came_after_the_card_is_new_evidence(store):
    load(store, record("a"))
    card = only(store)
    load(store, record("b", is_negated=True))
    on_card(store, card, "accept")
    assert (only(store).queue, "NEW_EVIDENCE" in only(store).flags) == ("conflicting", True)


@pytest.mark.parametrize(
    ("other", "action", "kind"),
    [(("Zeta", "USES", "Alpha"), "retype", "REQUIRES"), (("Alpha", "REQUIRES", "Zeta"), "reverse", None)],
)
def test_a_redirect_neither_overrules_a_verdict_nor_erases_its_scope(store, other, action, kind):
    load(store, record("a"), record("b", *other))
    rejection = decide(store, FACT, "reject")
    with pytest.raises(StaleDecisionError, match="Ana rejected “Zeta requires Alpha”"):
        on_card(store, graph(store)[" ".join(other)], action, kind, BEN)
    decisions.undo(store, ANA, rejection)
    decide(store, FACT, "accept", scope="in winter")
    on_card(store, graph(store)[" ".join(other)], action, kind, BEN)
    assert (edges(store), only(store).decided_by, only(store).distinct_docs) == ({FACT: "in winter"}, "Ana", 2)


def test_a_merge_of_opposite_verdicts_is_shown_and_then_queued(store):
    load(store, record("a", "e-mail gate"), record("b", "email gate"))
    decide(store, "e-mail gate REQUIRES Alpha", "reject")
    decide(store, "email gate REQUIRES Alpha", "accept", by=BEN)
    (merge,) = merges.best_first(store, Filter())
    assert merge.clashes == ["Ana rejected “e-mail gate requires Alpha”, but Ben accepted “email gate requires Alpha”"]
    queues.decide(store, [Choice(merge.id, "accept")], BEN)
    clash = only(store)
    assert (clash.maturity, clash.queue, edges(store)) == ("CONFLICTING", "conflicting", {})
    assert [(each.reviewer, each.outcome) for each in clash.verdicts] == [("Ana", "reject"), ("Ben", "accept")]
    on_card(store, clash, "accept", by=BEN)
    assert (only(store).queue, len(edges(store))) == (None, 1)


def test_a_merge_waits_until_two_different_corrections_of_one_triple_agree(store):
    load(store, record("a"), record("b", "Zed"))
    decide(store, FACT, "retype", "USES")
    decide(store, "Zed REQUIRES Alpha", "retype", "ENABLES", by=BEN)
    with pytest.raises(RelkgError, match="Ben accepted"):
        curation.merge(store, "Zed", "Zeta", ANA)
    decide(store, "Zed ENABLES Alpha", "retype", "USES", by=BEN)
    curation.merge(store, "Zed", "Zeta", ANA)
    assert (edges(store), only(store).distinct_docs) == ({"Zeta USES Alpha": None}, 2)


def test_a_merge_that_would_lead_a_rejected_quote_into_an_edge_is_refused(store):
    load(store, record("a", "Zed"), record("b", relation_type="USES"))
    decide(store, "Zeta USES Alpha", "retype", "ENABLES")
    decide(store, "Zeta ENABLES Alpha", "retype", "CAUSES")
    decide(store, "Zed REQUIRES Alpha", "retype", "ENABLES", by=BEN)
    decide(store, "Zed ENABLES Alpha", "reject", by=BEN)
    decisions.undo(store, ANA, curation.merge(store, "Zed", "Zeta", ANA))  # No quote says "Zed enables Alpha" yet.
    load(store, record("c", "Zed", "ENABLES"))
    before = maturities(store)
    with pytest.raises(RelkgError, match=r"Ben rejected .* undo decision 4"):
        curation.merge(store, "Zed", "Zeta", ANA)
    assert maturities(store) == before


def test_a_split_onto_an_opposite_verdict_is_queued(store):
    load(store, record("a"), record("b", "Omega"))
    decide(store, FACT, "reject")
    decide(store, "Omega REQUIRES Alpha", "accept", by=BEN)
    curation.split(store, "zeta", [graph(store)[FACT].evidence[0].id], "Omega", BEN)
    assert "Ana rejected it" in graph(store)["Omega REQUIRES Alpha"].reasons[0]
    assert edges(store) == {}


def test_commands_and_programs_must_ask_to_overrule(store, location):
    load(store, record("a"))
    decide(store, FACT, "reject")
    refused = run("decide", only(store).id, "accept", "--by", "Ben")
    assert (refused.code, "Ana rejected" in refused.err, "--overrule" in refused.err) == (1, True, True)
    assert "Ana's verdict" in run("decide", only(store).id, "accept", "--by", "Ben", "--overrule").err
    with Workspace(location, reviewer="Ana") as workspace:
        with pytest.raises(RelkgError, match="Ben accepted"):
            workspace.decide(only(store).id, "reject")
        workspace.decide(only(store).id, "reject", overrule=True)
        workspace.decide(only(store).id, "end")  # One's own verdict needs no overruling.
    assert only(store).maturity == "ENDED"


def test_a_proposal_does_not_overrule_a_verdict_that_its_card_did_not_show(store):
    load(store, record("a"))
    load(store, record("b", is_negated=True, is_ending=True))
    (unseen,) = queues.items(store, "proposals", Filter())
    on_card(store, only(store), "accept")
    load(store, record("c", is_negated=True, is_ending=True))
    with pytest.raises(StaleDecisionError, match="Ana accepted"):
        queues.decide(store, [Choice(unseen.id, "accept", shown=unseen.shown)], BEN)
    (seen,) = queues.items(store, "proposals", Filter())
    assert "Ana accepted" in seen.effect
    queues.decide(store, [Choice(seen.id, "accept", shown=seen.shown)], BEN)
    assert only(store).maturity == "ENDED"


def test_an_audit_is_its_reviewers_own_and_overrules_nobody_unseen(store):
    load(store, record("a"), record("b"))
    for name in ("Ana", "Ben"):
        audit.start(store, 5, name)
    (own,) = audit.recent(store, by="Ana")
    audit.judge(store, own.number, only(store).id, False, "Ana")
    (own,), (other,) = (audit.recent(store, by=name) for name in ("Ana", "Ben"))
    assert (own.judged, other.judged) == (1, 0)
    decide(store, FACT, "accept", by=BEN)
    with pytest.raises(StaleDecisionError, match="Ben accepted"):
        audit.reject_wrong(store, own.wrong, "Ana")


@pytest.mark.parametrize(("action", "holds"), [("accept", "Zeta ENABLES Alpha"), (OPPOSITE, "Zeta PREVENTS Alpha")])
def test_opposed_relations_are_one_card_and_one_decision(store, action, holds):
    load(store, record("a", relation_type="ENABLES"), record("b", relation_type="PREVENTS"))
    (card,) = queues.items(store, "conflicting", Filter())
    assert set(maturities(store).values()) == {"CONFLICTING"}
    on_card(store, card, action)
    assert (list(edges(store)), sorted(maturities(store).values())) == ([holds], ["REJECTED", "VALIDATED"])
    assert not any(each.queue for each in graph(store).values())
    decisions.undo(store, ANA)
    assert set(maturities(store).values()) == {"CONFLICTING"}


@pytest.mark.parametrize("first", ["retype", "reverse", "correct", "ban"])
def test_a_verdict_after_going_back_takes_the_place_of_the_first(store, first):
    load(store, record("a"))
    card = only(store)
    if first == "ban":
        batch = curation.ban(store, "zeta", ANA)
    else:
        batch = on_card(
            store, card, first, "USES" if first == "retype" else None, subject="Omega" * (first == "correct") or None
        )
    on_card(store, card, "reject", by=Author("Ana", instead_of=batch))
    assert (maturities(store), edges(store)) == ({FACT: "REJECTED"}, {})


def test_undoing_the_first_of_two_merges_parts_its_concept(store):
    load(store, *(record("a", name) for name in ("Aye", "Bee", "Cee")))
    first = curation.merge(store, "Aye", "Bee", ANA)
    curation.merge(store, "Bee", "Cee", ANA)
    decisions.undo(store, ANA, first)
    assert (set(graph(store)), edges(store)) == ({"Aye REQUIRES Alpha", "Cee REQUIRES Alpha"}, {})


@pytest.mark.parametrize(("name", "into", "left"), [("Aye", "New", "Bee"), ("New", "Aye", "Aye")])
def test_undoing_a_rename_before_a_merge_takes_the_name_back(store, name, into, left):
    load(store, record("a", "Aye"), record("a", "Bee"))
    rename = curation.rename(store, "bee", "New", ANA)
    curation.merge(store, name, into, ANA)
    decisions.undo(store, ANA, rename)
    assert only(store).subject == left
    with pytest.raises(RelkgError, match="no concept"):
        concepts.named(store, "New")


def test_an_undo_names_its_batch_and_can_be_redone(store):
    load(store, *(record("a", f"Unit {n}") for n in range(3)))
    run("decide", ",".join(each.id for each in graph(store).values()), "accept", "--by", "Ana")
    assert "requires Alpha, and 2 more in the same batch" in run("undo", "--by", "Ana").err
    assert run("redo", "--by", "Ana").code == 0
    assert (len(edges(store)), history.lines(store)[0].action) == (3, "redo")
    assert "no undone decision" in run("redo", "--by", "Ana").err
    run("undo", "--by", "Ana")
    decide(store, "Unit 1 REQUIRES Alpha", "reject", by=BEN)
    assert "Ben has decided that since" in run("redo", "--by", "Ana").err
