import pytest

from relkg.domain.records import Term
from relkg.domain.schema import load_schema
from relkg.engines.llm import prompts
from relkg.engines.protocol import Brief
from relkg.reading import read_text
from relkg.workspace import configuring
from tests.llm.scripted import extracting, relation
from tests.llm.steps import estimate, read
from tests.support import graph

GLOSSARY = (Term("Zeta", "Standard", ("Zed",)), Term("Alpha"), Term("Unmentioned"))


def test_the_catalogue_has_the_terms_that_occur_and_those_that_the_document_defines(store, server):
    configuring.change(store, glossary=GLOSSARY)
    read(store, "‘Gatekeeper’ means a large platform. A Data Protection Officer (DPO) likes Zed.")
    assert server.requests[0].section("TERMS").splitlines() == [
        "Zeta = Zed",
        "Gatekeeper",
        "Data Protection Officer = DPO",
    ]


def test_own_types_reach_the_prompt_and_the_schema(store, server):
    configuring.change(store, custom_types='[relations.FUNDS]\nreading = "funds"')
    read(store)
    first = server.requests[0]
    assert "FUNDS" in first.instructions and "FUNDS" in str(first.body["response_format"])


def test_glossary_only_mode_declares_nothing(store, server):
    configuring.change(store, glossary=GLOSSARY, options={"glossary_only": True})
    assert read(store).set_aside == 1
    assert set(graph(store)) == {"Zeta REQUIRES Alpha"}
    assert "only the concepts in TERMS" in server.requests[0].instructions


def test_glossary_only_mode_does_not_pay_for_a_passage_with_nothing_to_relate(store, server):
    configuring.change(store, glossary=GLOSSARY, options={"glossary_only": True})
    assert estimate(store, "Zeta uses Vega.").usage.calls == 0
    assert (read(store, "Zeta uses Vega.").status, server.requests) == ("done", [])


@pytest.mark.parametrize("name", ["Zeta", "Zed"])
def test_a_term_may_be_given_by_either_of_its_names(store, server, name):
    configuring.change(store, glossary=GLOSSARY, options={"glossary_only": True})
    server.script = extracting(relation(1, name, "REQUIRES", "Alpha"))
    read(store, "Zed needs Alpha.")
    assert set(graph(store)) == {"Zeta REQUIRES Alpha"}


@pytest.mark.parametrize("packs", [(), ("duties",)])
@pytest.mark.parametrize("task", ["extract", "reflect"])
def test_the_rules_for_duties_are_sent_only_with_their_types(packs, task):
    brief = Brief(read_text("Keepers shall feed the animals."), load_schema("", packs))
    assert ("MUST_NOT" in prompts.instructions(task, brief)) == bool(packs)
    assert ("binds" in prompts.instructions(task, brief)) == bool(packs)
