"""From a sentence's number to an assertion with the document's own words."""

from dataclasses import fields

import pytest

from relkg.domain.records import Qualifiers
from relkg.workspace.documents import pipeline
from tests.llm.scripted import extracting, relation
from tests.llm.steps import options, read, stored


@pytest.fixture
def extract(store, server):
    def run(text, *relations):
        server.script = extracting(*relations)
        return pipeline.extract(text, store.config(), options(store))

    return run


def test_a_repeated_sentence_is_quoted_where_it_was_cited(extract):
    text = "Zeta needs Alpha. The sky is pale. Zeta needs Alpha."
    (found,) = extract(text, relation(3, "Zeta", "REQUIRES", "Alpha"))
    assert (found.evidence, found.end, found.cross_sentence) == ("Zeta needs Alpha.", len(text), False)


def test_the_quote_takes_in_a_pronouns_antecedent(extract):
    (found,) = extract("The sky is pale. Zeta is new. It needs Alpha.", relation(3, "Zeta", "REQUIRES", "Alpha"))
    assert (found.evidence, found.cross_sentence) == ("Zeta is new. It needs Alpha.", True)


def test_a_list_item_is_quoted_with_its_lead_in(store, server):
    server.script = extracting(relation(3, "Zeta", "REQUIRES", "Beta"))
    read(store, "Zeta needs:\n\n- Alpha\n- Beta")
    assert [(row.evidence, row.cross_sentence) for row in stored(store)] == [("Zeta needs:\nAlpha\nBeta", False)]


def test_a_long_list_keeps_its_lead_in_in_every_passage_and_its_quotes_short(store, server):
    def script(request):
        last = max(request.sentences)
        assert request.sentences[1] == "Zeta needs:"
        return extracting(relation(last, "Zeta", "REQUIRES", request.sentences[last].split()[1]))(request)

    server.script = script
    done = read(store, "Zeta needs:\n\n" + "\n".join(f"- Alpha{n} in its pale and even form" for n in range(300)))
    assert done.assertions == done.passages > 1
    assert all(row.evidence.startswith("Alpha") and row.cross_sentence for row in stored(store))


def test_a_name_may_have_another_ending_than_in_the_text(extract):
    assert extract("Zeta needs block or page blobs.", relation(1, "Zeta", "REQUIRES", "block blob"))


def test_an_ending_is_a_denial_with_its_date(extract):
    ending = relation(1, "Zeta", "USES", "Alpha", flags=["ending"], details=[{"field": "until", "value": "2024"}])
    (found,) = extract("Zeta used Alpha until 2024.", ending)
    assert (found.is_negated, found.is_ending, found.qualifiers) == (True, True, Qualifiers(until="2024"))


@pytest.mark.parametrize("name", [field.name for field in fields(Qualifiers)])
def test_every_qualifier_is_offered_and_comes_through(extract, server, name):
    given = relation(1, "Zeta", "REQUIRES", "Alpha", details=[{"field": name, "value": "in winter"}])
    (found,) = extract("Zeta needs Alpha in winter.", given)
    assert found.qualifiers == Qualifiers(**{name: "in winter"})
    assert all(f"'{name}'" in str(request.body["response_format"]) for request in server.requests)
    assert f"{name}=in winter" in server.requests[1].section("FACTS")


@pytest.mark.parametrize(
    "written",
    [
        {"flags": "negated", "details": {"context_hint": "on Mars"}},
        {"is_negated": True, "context_hint": "on Mars", "until": None, "flags": None},
        {"flags": ["is_negated"], "details": {"field": "context_hint", "value": "on Mars"}, "grade": "3"},
    ],
)
def test_a_denial_survives_a_server_that_enforces_no_schema(extract, written):
    (found,) = extract("Zeta needs no Alpha on Mars.", relation(1, "Zeta", "REQUIRES", "Alpha") | written)
    assert (found.is_negated, found.qualifiers) == (True, Qualifiers(context_hint="on Mars"))


def test_the_grade_orders_and_a_second_type_is_a_real_doubt(extract):
    doubted = relation(2, "Orion", "USES", "Vega", grade=2, details=[{"field": "alt_type", "value": "REQUIRES"}])
    plain, loose = extract("Zeta needs Alpha. Orion runs on Vega.", relation(1, "Zeta", "REQUIRES", "Alpha"), doubted)
    assert plain.likelihood > loose.likelihood and (plain.alt_type, loose.alt_type) == (None, "REQUIRES")
    assert loose.type_confidence - loose.alt_type_confidence < 0.15
