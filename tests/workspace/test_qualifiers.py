"""Scope, exceptions and time: from the assertion to the edge."""

import csv
import io

import pytest

from relkg.domain.filters import Filter
from relkg.domain.verdicts import Choice
from relkg.workspace.documents import library
from relkg.workspace.review import queues
from tests.support import ANA, decide, derived_rows, graph, ingest, load, only, rebuilt_rows, record, run

FACT = "Zeta REQUIRES Alpha"
RESEARCH = "used solely for research"


def dated(store, **dates):
    for name, date in dates.items():
        library.set_date(store, name, date)


def edge(store):
    assert derived_rows(store) == rebuilt_rows(store)
    (found,) = derived_rows(store)["edges"].values()
    return found


def test_a_scoped_denial_is_an_exception_and_reaches_the_edge(store):
    load(store, record("a"), record("b"), record("a", is_negated=True, context_hint=RESEARCH))
    relation = only(store)
    assert (relation.maturity, relation.negated_ratio, relation.exceptions) == ("CONTEXT_DEPENDENT", 0, [RESEARCH])
    assert relation.sentence(store.config().types) == "Zeta requires Alpha, except those used solely for research"
    assert (len(relation.evidence), relation.against) == (3, [])
    decide(store, FACT, "accept")
    assert edge(store)["exceptions"] == [RESEARCH]
    (row,) = csv.DictReader(io.StringIO(run("export", "--format", "csv").out))
    assert row["exceptions"] == RESEARCH


@pytest.mark.parametrize("scopes", [(None, None), ("on Windows", "On  Windows")])
def test_a_denial_with_no_scope_or_the_same_scope_contests(store, scopes):
    load(store, record("a", context_hint=scopes[0]), record("b", is_negated=True, context_hint=scopes[1]))
    assert only(store).maturity == "CONFLICTING"


def test_edited_exceptions_stand_and_a_later_one_is_added(store):
    load(store, record("a", exception="unless it rains"))
    assert run("decide", only(store).id, "accept", "--except", "in the wet").code == 0
    assert edge(store)["exceptions"] == ["in the wet"]
    load(store, record("b", is_negated=True, context_hint="at night"))
    assert (edge(store)["exceptions"], only(store).queue) == (["in the wet", "at night"], None)


@pytest.mark.parametrize(
    ("scopes", "kept"),
    [
        (("on Linux", "on Linux"), "on Linux"),
        (("on Linux", "on BSD"), "on BSD; or on Linux"),
        (("on Linux", None), None),
    ],
)
def test_an_edge_is_no_wider_than_its_quotes(store, scopes, kept):
    load(store, *(record(name, context_hint=scope, since="v2") for name, scope in zip("ab", scopes, strict=True)))
    assert (edge(store)["scope"], edge(store)["since"]) == (kept, "v2")


def test_assertions_that_differ_only_in_a_qualifier_are_two_in_any_order(store):
    one, other = (
        record("a", evidence="Zeta requires Alpha here and there.", context_hint=hint) for hint in ("here", "there")
    )
    assert (load(store, one).kept, load(store, other).kept, load(store, other, one, one).kept) == (1, 1, 0)


@pytest.mark.parametrize(("date", "maturity"), [("2019-01-01", "VALIDATED"), ("2022-01-01", "CONFLICTING")])
def test_a_not_yet_from_before_every_affirmation_contests_nothing(store, date, maturity):
    load(store, record("a"), record("b"), record("c", is_negated=True, evidence="Zeta does not yet require Alpha."))
    dated(store, a="2021-01-01", b="2023-01-01", c=date)
    assert only(store).maturity == maturity


@pytest.mark.parametrize("kind", ["REQUIRES", "PART_OF"])
def test_one_ending_holds_back_any_number_of_sources(store, kind):
    load(store, *(record(f"d{n}", relation_type=kind) for n in range(6)))
    load(store, record("news", relation_type=kind, is_negated=True, until="v1.25"))
    relation = only(store)
    assert (relation.answer, "ENDING_PROPOSED" in relation.flags) == ("CONTESTED", True)
    assert [each.document for each in relation.against] == ["news"]
    assert derived_rows(store) == rebuilt_rows(store) and not derived_rows(store)["edges"]
    run("decide", relation.id, "end")
    assert (only(store).until, queues.items(store, "proposals", Filter())) == ("v1.25", [])


def test_an_ending_with_no_date_of_its_own_has_its_documents(store):
    load(store, record("a"), record("b", is_negated=True, evidence="Zeta no longer requires Alpha."))
    dated(store, b="2024-05-06")
    decide(store, FACT, "end")
    assert only(store).until == "2024-05-06"


@pytest.mark.parametrize("decided", ["relation", "proposal"])
def test_deciding_either_closes_both_until_another_document_ends_it(store, decided):
    load(store, record("a"), record("b"), record("c", is_negated=True, is_ending=True))
    (proposal,) = queues.items(store, "proposals", Filter())
    choice = Choice(proposal.id, "dismiss") if decided == "proposal" else Choice(only(store).id, "accept")
    queues.decide(store, [choice], ANA)
    assert (only(store).maturity, only(store).queue, queues.items(store, "proposals", Filter())) == (
        "VALIDATED",
        None,
        [],
    )
    load(store, record("d", is_negated=True, is_ending=True))
    assert (only(store).queue, len(queues.items(store, "proposals", Filter()))) == ("conflicting", 1)
    assert derived_rows(store) == rebuilt_rows(store)


def test_a_new_employer_contests_the_old_one(store):
    load(store, *(record(name, "Ana", "WORKS_AT", "Acme") for name in "ab"), record("c", "Ana", "WORKS_AT", "Globex"))
    dated(store, a="2020-01-01", b="2021-01-01", c="2024-01-01")
    assert graph(store)["Ana WORKS_AT Acme"].maturity == "CONFLICTING"
    library.remove(store, "c")
    assert edge(store)["object"] == "Acme"


def test_a_sentence_that_has_only_gained_a_clause_is_the_same_source(store):
    longer = "Zeta requires Alpha, which the platform team installs on every node during the first boot."
    load(store, record("a", evidence="Zeta requires Alpha."), record("b", evidence=longer))
    assert (only(store).maturity, only(store).independent_sources) == ("CANDIDATE", 1)


def test_two_definitions_of_a_term_do_not_confirm_each_other(store):
    quotes = (
        "‘agent’ means a person named by the controller in writing;",
        "(4) “Agent” shall mean any person who holds a mandate.",
    )
    load(
        store,
        *(
            record(name, "agent", "SUBTYPE_OF", "legal person", evidence=quote)
            for name, quote in zip("ab", quotes, strict=True)
        ),
    )
    assert (only(store).maturity, "only for itself" in only(store).reasons[-1]) == ("CANDIDATE", True)


def test_a_relation_is_unverified_until_one_quote_is_found_in_a_text(store):
    load(store, record("a"))
    assert only(store).flags == ["UNVERIFIED"]
    ingest(store, "b.md", "# Parts\n\nZeta requires Alpha.")
    assert (edge(store)["flags"], only(store).evidence[1].citation) == ([], "b.md, Parts")
